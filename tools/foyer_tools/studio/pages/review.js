import { button, byId, element, setText } from "/dom.js";
import { call, fetchSound, guarded } from "./api.js";
import { choice, correctSlot, correctWords, pickAnswer, readStick, writeAnswer } from "./dialogs.js";
import { counted, inLanguage, languageName, line, loadVenue, outcomeOf, tag, titleOf, venue } from "./parts.js";
import { hush, play } from "./sound.js";

let view = { groups: [], steps: [] };
let state = {};
let corrected = null;
let working = false;
let turn = 0; // rises with each act
let ownStep = null; // the last that was made on this page

const group = () => view.groups[0] ?? [];
const lead = () => group()[0];
const words = () => corrected ?? lead().text;
const ticked = () => [lead().seen, ...[...byId("alike").querySelectorAll(":checked")].map((box) => box.value)];

// By key: a caption, what it does, and whether it applies to this question.
const ACTIONS = {
  a: ["Another answer", () => pickAnswer(labelWith)],
  n: ["New answer", () => writeAnswer(words(), (answer) => label("answer", { new: answer }))],
  e: ["Correct words", () => correctWords(words(), correct)],
  s: ["Correct a name", () => correctSlot(words(), correct, teachName), () => venue.entries.length > 0],
  o: ["Off topic", () => label("off topic")],
  g: ["Garbled", () => label("garbled")],
  x: ["Noise", () => label("noise")],
  k: ["Skip", () => act("skip", { seen: ticked() })],
  p: ["Play", () => play(fetchSound("recording", { seen: lead().seen })), () => lead().recorded],
  u: ["Undo", () => undo(view.steps[0]), () => view.steps.length > 0],
};

export const open = () => act("review");
export const focus = () => byId(lead() ? "card" : "nothing").focus();
export const close = hush;

/** Someone may be reading the question, so it gives way to another only if it no longer needs a label. */
export async function follow(next, changed) {
  state = next;
  if (!lead()) showNothing();
  if (!changed || working) return;
  const asked = turn;
  const fresh = await call("review", { first: lead()?.seen });
  const stays = Boolean(lead()) && fresh.groups[0]?.[0].seen === lead().seen;
  if (stays && corrected) fresh.advice = await call("advise", { text: corrected, language: lead().language });
  if (asked === turn && JSON.stringify(fresh) !== JSON.stringify(view)) take(fresh, stays);
}

function take(next, stays) {
  const focused = document.activeElement;
  const hadFocus = byId("review").contains(focused) || focused === document.body;
  const wasWritingFor = !stays && lead() && document.querySelector("dialog[open]:not(#import-dialog)");
  if (wasWritingFor && !working) wasWritingFor.close();
  if (!stays) corrected = null;
  view = next;
  show(stays);
  if (hadFocus && (working || !stays || !focused.isConnected)) focus();
}

/** A key that is pressed before the next question shows must not label it unseen. */
async function act(action, values) {
  if (working) return false;
  working = true;
  turn += 1;
  try {
    const next = await call(action, values);
    if (values?.new || action === "undo") await loadVenue();
    const stays = ["name", "earlier"].includes(action) && next.groups[0]?.[0].seen === lead()?.seen;
    if (stays && corrected) next.advice = await call("advise", { text: corrected, language: lead().language });
    if (action === "label") ownStep = next.steps[0].step;
    take(next, stays);
  } finally {
    working = false;
  }
}

const label = (verdict, more = {}) => act("label", { seen: ticked(), verdict, corrected, ...more });
const labelWith = (id) => (id ? label("answer", { id }) : label("off topic"));
const teachName = ({ kind, name }, also_called) => act("name", { seen: lead().seen, kind, name, also_called });

async function undo({ step, answers }) {
  const { as_of } = view;
  const isSlight = !answers.length || answers[0].edited || (step === ownStep && step === view.steps[0].step);
  const warning = () => `This deletes the answer “${answers[0].answer}”, and every label that leads to it.`;
  if (isSlight || confirm(warning())) await act("undo", { step, first: lead()?.seen, as_of });
}

async function correct(text) {
  turn += 1;
  view.advice = await call("correct", { seen: ticked(), text });
  corrected = text;
  showQuestion();
}

function accept() {
  return view.advice.confident && view.advice.suggestions.length ? labelWith(view.advice.suggestions[0].id) : undefined;
}

function show(keepTicks) {
  if (!keepTicks) hush();
  setText("tally", `${view.unlabelled.toLocaleString("en")} to go · ${view.labelled.toLocaleString("en")} labelled`);
  byId("card").hidden = !lead();
  byId("nothing").hidden = Boolean(lead());
  byId("next-card").hidden = view.groups.length < 2;
  byId("steps-card").hidden = !view.steps.length;
  byId("earlier").hidden = !view.more_steps;
  byId("next").replaceChildren(...view.groups.slice(1).map(nextLine));
  byId("steps").replaceChildren(...view.steps.map(stepLine));
  byId("failing-card").hidden = !view.failing.length;
  setText("failing-title", `Labelled, but still failing: ${view.failing_count.toLocaleString("en")}`);
  byId("failing").replaceChildren(...view.failing.map(failingLine));
  if (!lead()) return showNothing();
  const kept = keepTicks && [...byId("alike").querySelectorAll(":checked")].map((box) => box.value); // nothing joins unseen
  byId("alike").hidden = group().length < 2;
  byId("alike").replaceChildren(
    element("legend", { class: "muted" }, "These get the same label, and any correction, unless you untick them"),
    ...group().slice(1).map((other) => tickBox(other, !kept || kept.includes(other.seen))),
  );
  showQuestion();
}

function showNothing() {
  const done = "Nothing is left to review. Publish to take what you have taught to the kiosks.";
  const none = "No visits have been collected yet. Take a service stick to each kiosk, then read it here.";
  const paused = "Review waits until the venue’s errors are mended. Your labels are safe.";
  setText("nothing", view.paused ? paused : state.busy ? `${state.busy}…` : state.turns ? done : none);
}

function showQuestion() {
  const { suggestions, confident, slots } = view.advice;
  const { count, readings, outcome, language } = lead();
  byId("about").replaceChildren(
    tag(outcomeOf(lead()), outcome === "unknown"),
    tag(count === 1 ? "Asked once" : `Asked ${counted(count, "time")}`),
    venue.languages.every((own) => own === language) ? "" : tag(languageName(language)),
    ...Object.entries(slots).map(([kind, name]) => tag(`${kind}: ${name}`)),
  );
  setText("words", words());
  for (const node of [byId("words"), ...document.querySelectorAll("#words-dialog [name=words], #slot-dialog [name=said], dialog .said")]) node.lang = language;
  byId("readings").replaceChildren(...(corrected ? ["Corrected from “", inLanguage(lead().text, language), "”"] : ["Or perhaps: ", inLanguage(readings.join(" · "), language)]));
  byId("readings").hidden = !corrected && !readings.length;
  setText("prompt", confident ? "Suggested" : "No answer is clearly right. Pick one, write a new one, or mark it off topic.");
  const choices = suggestions.map(({ id }, index) => choice(id, guarded(() => labelWith(id)), confident && !index ? "Enter" : `${index + 1}`));
  choices[0]?.classList.toggle("primary", confident);
  byId("suggestions").replaceChildren(...choices);
  byId("keys").replaceChildren(
    ...Object.entries(ACTIONS)
      .filter(([, [, , applies]]) => applies?.() ?? true)
      .map(([key, [caption, action]]) => {
        const node = button(caption, guarded(action), { "aria-keyshortcuts": key });
        node.prepend(element("kbd", { "aria-hidden": true }, key.toUpperCase()));
        return node;
      }),
  );
}

function tickBox({ seen, text, language, count }, checked) {
  const box = Object.assign(element("input", { type: "checkbox", value: seen }), { checked });
  return element("label", { class: "tick" }, box, inLanguage(text, language), count > 1 ? tag(`×${count}`) : "");
}

function nextLine(questions) {
  const count = questions.reduce((sum, question) => sum + question.count, 0);
  return line(inLanguage(questions[0].text, questions[0].language, "clipped"), "", count > 1 ? tag(`×${count}`) : "");
}

function failingLine({ question, language, id, step, cause }) {
  const made = view.steps.find((one) => one.step === Number(step));
  const undoing = made ? [button("Undo", guarded(() => undo(made)), { class: "small", "aria-label": `Undo the label of: ${question}` })] : [];
  return line(inLanguage(question, language), `→ ${titleOf(id)} ${cause}`, ...undoing);
}

function stepLine(step) {
  const [[first, ...others], [name], [answer], [ruling]] = [step.labels, step.names, step.answers, step.needs];
  const what = name?.also_called || first?.question || answer?.answer || ruling?.need.replaceAll("_", " ") || "Words not kept";
  const verdict = (first ?? ruling)?.id ? titleOf((first ?? ruling).id) : (first?.verdict ?? "no answer");
  const note = name ? `a name for ${name.name}` : answer ? (answer.edited ? "an edited answer" : "a new answer") : verdict;
  const undoing = button("Undo", guarded(() => undo(step)), { class: "small", "aria-label": `Undo: ${what}` });
  return line(inLanguage(what, (name ?? first)?.language, "clipped"), `${others.length ? `and ${others.length} more ` : ""}→ ${note}`, undoing);
}

function actionFor({ key, ctrlKey, metaKey, target }) {
  const letter = ctrlKey || metaKey ? { z: "u" }[key] : key.toLowerCase();
  if (!letter || (!lead() && letter !== "u")) return undefined;
  if (key === "Enter") return target.closest("button") ? undefined : accept;
  const suggestion = view.advice?.suggestions[Number(letter) - 1];
  const [, action, applies] = ACTIONS[letter] ?? [];
  return suggestion ? () => labelWith(suggestion.id) : (applies?.() ?? true) && action;
}

addEventListener("keydown", (event) => {
  if (byId("review").hidden || event.altKey || document.querySelector("dialog[open]")) return;
  const action = actionFor(event);
  if (!action) return;
  event.preventDefault();
  if (!event.repeat && !working) guarded(action)();
});
byId("import").onclick = guarded(readStick);
byId("earlier").onclick = guarded(() => act("earlier", { first: lead()?.seen }));
