import { button, byId, element, setText } from "/dom.js";
import { call, complain, fetchSound, guarded, sentence } from "./api.js";
import { inLanguage, languageName, line, outcomeOf, paragraph, perCent, tag, titleOf, venue } from "./parts.js";
import { listen, play } from "./sound.js";

let listening;
let state = {};
let last = null; // the question on show, and the build that answered it
let latestLook = 0;

// The question can be typed meanwhile: on a large venue this reads every table.
export const open = () => void showStanding().catch((error) => complain(error.message));

/** The question on show is asked again of each new build, so that a label's effect appears by itself. */
export async function follow(next, changed) {
  state = next;
  if (changed) open();
  if (!last || last.build === state.build || listening) return;
  const again = Object.assign(last, { build: state.build });
  const result = await call("ask", { text: again.text, language: again.language });
  if (last === again && !listening) await show(result, false);
}

const visitor = () => ({ same_visitor: byId("same-visitor").checked, language: byId("try-language").value });

function offerLanguages() {
  const list = byId("try-language");
  const codes = ["", ...venue.languages];
  list.hidden = venue.languages.length < 2;
  if ([...list.options].map(({ value }) => value).join() === codes.join()) return;
  list.replaceChildren(...codes.map((value) => element("option", { value }, value ? languageName(value) : "Any language")));
}

async function showStanding() {
  const look = (latestLook += 1);
  const standing = await call("standing");
  if (look !== latestLook) return;
  offerLanguages();
  byId("talk").disabled = !standing.bundle;
  byId("try-note").hidden = standing.current;
  setText("try-note", standing.current ? "" : noteOn(standing));
}

function noteOn({ bundle, catching_up, errors, failure }) {
  if (!bundle) return "This venue has not been built yet, so you see only the nearest examples. Build it under Publish.";
  if (catching_up) return "Learning the latest changes. Until this note goes, answers come from before them.";
  const old = "The venue has changed since its last build, and answers here come from that build.";
  if (errors.length) return `${old} It is built again once its errors are mended.`;
  return failure ? `${old} Building again failed: ${sentence(failure)}` : `${old} Build again under Publish.`;
}

export const focus = () => byId("question").focus();
export const close = () => listening?.abort();

byId("asking").onsubmit = guarded(async (event) => {
  event.preventDefault();
  const text = byId("question").value;
  byId("question").select();
  const { same_visitor, language } = visitor();
  last = same_visitor ? null : { text, language, build: state.build };
  await show(await call("ask", { text, same_visitor, language }));
});

byId("talk").onclick = guarded(async () => {
  if (listening) return listening.abort();
  listening = new AbortController();
  last = null;
  setText("talk", "Cancel");
  const showWords = (words) => {
    const text = words || "Listening…";
    if (byId("reply").textContent !== text) byId("reply").replaceChildren(paragraph(text, "said"));
  };
  byId("why").replaceChildren();
  const result = await listen(visitor(), showWords, listening.signal).finally(() => {
    listening = null;
    setText("talk", "Speak");
    byId("reply").replaceChildren();
  });
  if (result) await show(result);
});

async function show({ reply, readings = [], advice }, aloud = true) {
  const say = () => play(fetchSound("speech"));
  byId("reply").replaceChildren(reply ? replyCard(reply, guarded(say)) : "");
  const slots = Object.entries(reply?.slots ?? advice?.slots ?? {}).map(([kind, name]) => line(name, "", tag(kind)));
  const heard = readings.slice(0, 4).map((text, index) => line(inLanguage(text, reply.language), index ? "" : `In ${reply.speaker === "child" ? "a child" : "an adult"}’s voice`));
  const nearest = (advice?.nearest ?? []).map(({ text, id, likeness, language }) => line(inLanguage(text, language), `→ ${titleOf(id)}`, tag(perCent(likeness))));
  const candidates = (reply?.candidates ?? []).slice(0, 4).map(({ id, score }) => line(titleOf(id), "", tag(perCent(score))));
  byId("why").replaceChildren(
    heard.length ? listCard("What was heard", heard) : "",
    candidates.length ? listCard("The kiosk’s best answers", candidates) : "",
    listCard("Nearest examples", nearest, "None yet."),
    listCard("Names in the question", slots, "It names nothing from the lexicon."),
  );
  if (aloud && reply?.outcome === "clarify") byId("same-visitor").checked = true;
  if (aloud && reply && byId("aloud").checked) await say();
}

function replyCard(reply, say) {
  const rows = (reply.table?.rows ?? []).map((cells) => element("tr", {}, ...cells.map((cell) => element("td", {}, cell))));
  const outcome = tag(outcomeOf(reply), reply.urgent || ["unknown", "noise"].includes(reply.outcome));
  const language = venue.languages.length > 1 ? tag(languageName(reply.language) + (reply.untranslated.length ? ", not translated" : ""), reply.untranslated.length) : "";
  const titled = ({ id, slots = {} }) => [`“${titleOf(id)}”`, ...Object.values(slots)].join(" about ");
  const listed = (caption, answers) => (answers.length ? paragraph(`${caption}: ${answers.map(titled).join(", ")}`, "muted") : "");
  return element(
    "div",
    { class: "card" },
    reply.heard ? paragraph(inLanguage(reply.heard, reply.language), "said") : "",
    element("p", { class: "large", lang: reply.language }, ...markedText(reply)),
    rows.length ? element("table", { lang: reply.language }, ...rows) : "",
    reply.table?.more ? paragraph(reply.table.more, "muted") : "",
    listed("It also answered", reply.also),
    listed("It offered a choice of", reply.choices.map((id) => ({ id }))),
    element("p", { class: "row" }, element("span", { class: "grows" }, outcome, " ", language), button("Hear it", say)),
  );
}

function markedText({ text, untranslated }) {
  const pieces = [text];
  for (const part of untranslated) {
    const [before, ...after] = pieces.pop().split(part);
    pieces.push(before, ...(after.length ? [inLanguage(part), after.join(part)] : []));
  }
  return pieces;
}

function listCard(title, lines, otherwise) {
  const body = lines.length ? element("ul", { class: "lines" }, ...lines) : paragraph(otherwise, "muted");
  return element("section", { class: "card" }, element("h3", {}, title), body);
}
