// The venue's name and colours, and the words that meet a visitor.
import { byId, element, fit, setText, showEnd } from "./dom.js";
import { hasTouch, layout } from "./layout.js";
import { scene, watch } from "./link.js";
import { hasFault, isAsleep, isDeaf } from "./moments.js";
import { asDate, fill, asWritten, words } from "./words.js";

export function startWelcome() {
  watch(["venue", "visitorLanguage"], () => scene.venue && showVenue());
  watch(["venue", "visitorLanguage", "keepsWords", "knowsAsOf"], () => scene.venue && showSmallPrint());
  watch(["venue", "visitorLanguage", "languages", "ready", "open", "state", "visitor", "faults", "notice", "provisional", "bell", "view", "size", "has", "topics"], showWelcome);
}

function showVenue() {
  const { name, agentName, palette, logo } = scene.venue;
  for (const [role, colour] of Object.entries(palette)) document.documentElement.style.setProperty(`--${role}`, colour);
  document.title = name || agentName;
  setText("venue-name", document.title);
  byId("figure").ariaLabel = fill(words.labels.agent, { agent: agentName });
  byId("logo").hidden = !logo;
  if (logo) byId("logo").src = logo;
}

function showSmallPrint() {
  const { small_print: print } = words;
  const sound = scene.venue.recordsSound ? element("b", {}, print.sound_recorded) : "";
  const kept = scene.keepsWords ? [print.words_kept, " ", sound] : [print.nothing_kept];
  const age = scene.knowsAsOf ? [" ", fill(print.knows_as_of, { date: asDate(scene.knowsAsOf) })] : [];
  byId("privacy").replaceChildren(...kept, ...age);
}

function showWelcome() {
  const { classList, dataset } = document.body;
  dataset.state = scene.state;
  classList.toggle("visitor", scene.visitor);
  classList.toggle("starting", !scene.ready);
  classList.toggle("asleep", isAsleep());
  classList.toggle("deaf", isDeaf());
  byId("open").hidden = scene.open === null || !scene.ready || isAsleep();
  byId("open").classList.toggle("closed", !scene.open);
  setText("open", scene.open ? words.welcome.open_now : words.welcome.closed_now);
  setText("talk-label", words.talk[scene.state]);
  const [hello, invitation] = chooseWelcome();
  setText("hello", hello);
  setText("invitation", invitation);
  const firstWords = asWritten(scene.provisional);
  setText("first-words", firstWords);
  if (scene.view !== "home") return;
  fit(byId("welcome"), 0.55);
  showEnd("first-words", firstWords, byId("welcome"));
}

function chooseWelcome() {
  const { welcome, invitation } = words;
  if (!scene.ready && scene.bell === "called") return [welcome.called, invitation.called];
  if (!scene.ready && hasFault("bundle")) return [welcome.no_venue, invitation.no_venue];
  if (!scene.ready) return [welcome.one_moment, invitation.offline];
  const { name: venue, agentName: agent } = scene.venue;
  const hello = layout === "information" ? words.topics.title : fill(welcome.hello, { agent });
  if (isAsleep()) return [welcome.closed, invitation.closed];
  if (isDeaf()) return [hello, hasTouch ? invitation.deaf : invitation.deaf_with_no_touch];
  if (scene.state === "listening") return [welcome.listening, invitation.listening];
  return [hello, venue ? fill(invitation.idle, { venue }) : invitation.idle_with_no_name];
}
