// The venue's name and colours, and the words that meet a visitor.
import { byId, element, fit, setText } from "./dom.js";
import { words } from "./english.js";
import { hasTouch, layout } from "./layout.js";
import { scene, watch } from "./link.js";
import { hasFault, isAsleep, isDeaf } from "./moments.js";

export function startWelcome() {
  watch(["venue"], showVenue);
  watch(["venue", "keepsWords", "knowsAsOf"], showSmallPrint);
  watch(["venue", "ready", "open", "state", "visitor", "faults", "notice", "provisional", "view", "size"], showWelcome);
}

function showVenue() {
  const { name, agentName, palette, logo } = scene.venue;
  for (const [role, colour] of Object.entries(palette)) document.documentElement.style.setProperty(`--${role}`, colour);
  document.title = name || agentName;
  setText("venue-name", document.title);
  byId("figure").ariaLabel = words.guide(agentName);
  byId("logo").hidden = !logo;
  if (logo) byId("logo").src = logo;
}

function showSmallPrint() {
  const sound = scene.venue.recordsSound ? element("b", {}, words.recording) : "";
  const kept = scene.keepsWords ? [words.privacy, " ", sound] : [words.nothingKept];
  byId("privacy").replaceChildren(...kept, scene.knowsAsOf ? ` ${words.knowsAsOf(new Date(scene.knowsAsOf))}` : "");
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
  setText("open", scene.open ? words.open : words.shut);
  setText("talk-label", words.talk[scene.state]);
  const [hello, invitation] = chooseWelcome();
  setText("hello", hello);
  setText("invitation", invitation);
  setText("first-words", words.provisional(scene.provisional));
  if (scene.view === "home") fit(byId("welcome"), 0.55);
}

function chooseWelcome() {
  const { invitation } = words;
  if (!scene.ready && hasFault("bundle")) return [words.noVenue, invitation.noVenue];
  if (!scene.ready) return [words.oneMoment, invitation.offline];
  const hello = layout === "information" ? words.topics : words.hello(scene.venue.agentName);
  if (isAsleep()) return [words.closed, invitation.closed];
  if (isDeaf()) return [hello, hasTouch ? invitation.deaf : invitation.deafWithNoTouch];
  if (scene.state === "listening") return [words.listening, invitation.listening];
  return [hello, invitation.idle(scene.venue.name)];
}
