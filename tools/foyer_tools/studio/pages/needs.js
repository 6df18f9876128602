// What visitors ask everywhere: the needs that have no answer, and those that each answer inherits.
import { button, byId, element, setText } from "/dom.js";
import { call, guarded } from "./api.js";
import { pickAnswer, writeAnswer } from "./dialogs.js";
import { counted, holdsWords, line, loadVenue, paragraph, tag, titleOf, venue } from "./parts.js";

const UNMET_SHOWN = 8;
const ANSWERS_SHOWN = 100;
const unfolded = new Set();
let view = null;
let showsAll = false;
let working = false;
let turn = 0; // rises with each request, so that a slow reply never replaces a later one. The first is always shown, to take the focus

export const focus = () => (byId("unmet").querySelector("button") ?? byId("needs-title")).focus();
export const follow = (_, changed) => void (changed && !working && guarded(open)()); // the frame must not wait for it

export async function open() {
  try {
    await ask("needs");
  } catch (error) {
    if (!view) setText("needs-note", error.message);
    throw error;
  }
}

async function ask(action, values) {
  const asked = ++turn;
  const next = await call(action, values);
  await loadVenue();
  const titles = [...venue.answers.values()]; // these are shown too
  if ((asked !== turn && view) || JSON.stringify({ ...next, titles }) === JSON.stringify(view)) return;
  view = { ...next, titles };
  show();
}

/** A second press, made before the list has moved up, must not act on it again. */
async function act(action, values) {
  if (working) return false;
  working = true;
  try {
    await ask(action, values);
  } finally {
    working = false;
  }
}

/** The focus keeps its place in a list, so that staff can work down one by keyboard. */
function show() {
  const list = document.activeElement.closest("#needs [data-list]");
  const stops = () => [...list.querySelectorAll("summary, button")].filter((node) => node.checkVisibility());
  const place = list && stops().indexOf(document.activeElement);
  setText("needs-note", view.paused ? "This waits until the venue’s errors are mended." : "");
  byId("needs-note").hidden = !view.paused;
  byId("needs-lists").hidden = view.paused;
  const unmet = showsAll ? view.unmet : view.unmet.slice(0, UNMET_SHOWN);
  setText("unmet-title", `No answer yet: ${view.unmet.length.toLocaleString("en")}`);
  byId("unmet").replaceChildren(...unmet.map(unmetLine));
  byId("all-unmet").hidden = unmet.length === view.unmet.length;
  byId("rulings-card").hidden = !view.rulings.length;
  byId("rulings").replaceChildren(...view.rulings.map(rulingLine));
  showInherited();
  if (list) (stops()[place] ?? stops().at(-1) ?? byId("needs-title")).focus();
}

function showInherited() {
  const search = byId("needs-search").value.trim();
  const found = view.answers
    .map(({ id, needs }) => ({ id, needs: needs.filter(({ question }) => holdsWords(`${titleOf(id)} ${question}`, search)) }))
    .filter(({ needs }) => needs.length);
  const notes = [];
  if (!found.length) notes.push(search ? "Nothing has those words." : "No answer has inherited anything.");
  if (found.length > ANSWERS_SHOWN) notes.push(`And ${counted(found.length - ANSWERS_SHOWN, "more answer")}: search to find one.`);
  const folds = found.slice(0, ANSWERS_SHOWN).map((answer) => answerFold(answer, Boolean(search)));
  byId("inherited").replaceChildren(...folds, ...notes.map((text) => paragraph(text, "muted")));
}

const control = (caption, { question }, action) => button(caption, guarded(action), { class: "small", "aria-label": `${caption}: ${question}` });
const controls = (...nodes) => element("span", { class: "row" }, ...nodes);
const rule = ({ need }, id = "") => act("rule-need", { need, id });
const pickFor = (need) => pickAnswer((id) => rule(need, id), ({ builtin }) => !builtin);

function unmetLine(need) {
  const save = (written) => act("answer-need", { need: need.need, written });
  const write = () => writeAnswer(need.question, save, { question: need.question });
  return line(need.question, "", controls(
    control("Write an answer", need, write),
    control("Pick an answer", need, () => pickFor(need)),
    control("Not wanted", need, () => rule(need)),
  ));
}

function answerFold({ id, needs }, isFound) {
  const summary = element("summary", {}, titleOf(id), " ", tag(counted(needs.length, "need")));
  const text = paragraph(venue.answers.get(id)?.text ?? "", "muted");
  const fold = element("details", {}, summary, text, element("ul", { class: "lines" }, ...needs.map(inheritedLine)));
  fold.open = isFound || unfolded.has(id);
  summary.onclick = () => (fold.open ? unfolded.delete(id) : unfolded.add(id));
  return fold;
}

function inheritedLine(need) {
  const end = need.in_workbook
    ? tag("Set in the workbook")
    : controls(control("Another answer", need, () => pickFor(need)), control("No answer", need, () => rule(need)));
  return line(need.question, need.weak ? "A weak match" : "", end);
}

function rulingLine(ruling) {
  const { id, step, wrote_answer, in_workbook } = ruling;
  const { as_of } = view;
  const warning = "This deletes the answer, and every label that leads to it.";
  const undo = () => (!wrote_answer || confirm(warning)) && act("undo-need", { step, as_of });
  const outcome = id ? (venue.answers.get(id)?.text ?? titleOf(id)) : "No answer";
  const end = in_workbook ? tag("Workbook") : step ? control("Undo", ruling, undo) : "";
  return line(ruling.question, element("span", { class: "clipped" }, `→ ${outcome}`), end);
}

byId("needs-search").oninput = showInherited;
byId("all-unmet").onclick = () => {
  showsAll = true;
  show();
  byId("unmet").children[UNMET_SHOWN].querySelector("button").focus();
};
