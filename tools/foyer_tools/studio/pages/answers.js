// The answers that were written in the studio.
import { button, byId, element } from "/dom.js";
import { call, guarded } from "./api.js";
import { writeAnswer } from "./dialogs.js";
import { line, loadVenue, paragraph, tag } from "./parts.js";

let view = { written: [] };

export const open = () => act("answers");
export const focus = () => byId("add-answer").focus();
export const follow = (_, changed) => changed && open();

async function act(action, values) {
  const next = await call(action, values);
  if (values) await loadVenue();
  if (JSON.stringify(next) === JSON.stringify(view) && byId("written-answers").childElementCount) return;
  const hadFocus = byId("answers").contains(document.activeElement);
  view = next;
  show();
  if (hadFocus && document.activeElement === document.body) focus();
}

function show() {
  const lines = view.written.map(writtenLine);
  const none = paragraph("None yet. Answers in the workbook are edited there.", "muted");
  byId("written-answers").replaceChildren(lines.length ? element("ul", { class: "lines" }, ...lines) : none);
}

function writtenLine({ number, answer, questions, topic, step, edited, overruled }) {
  const { as_of } = view;
  const edit = () => writeAnswer("", (written) => act("edit-answer", { number, written, as_of }), { answer, question: questions, topic });
  const warning = "This deletes the answer, and every label that leads to it.";
  const undo = () => (edited || confirm(warning)) && act("undo-answer", { step: Number(step), as_of });
  const control = (caption, action) => button(caption, guarded(action), { class: "small", "aria-label": `${caption}: ${answer}` });
  const controls = [overruled ? tag("The workbook’s is used instead") : control("Edit", edit)];
  if (Number(step)) controls.push(control(edited ? "Undo the edit" : "Delete", undo));
  return line(answer, questions.replaceAll("\n", " · "), element("span", { class: "row" }, ...controls));
}

byId("add-answer").onclick = () => writeAnswer("", (written) => act("write-answer", { written }));
