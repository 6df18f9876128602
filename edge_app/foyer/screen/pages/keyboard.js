// The on-screen keyboard, which offers the venue's own questions as soon as a few letters match one.
import { button, byId, element, icon } from "./dom.js";
import { scene, watch } from "./link.js";
import { allQuestions } from "./moments.js";
import { ask, questionItem } from "./touch.js";
import { words } from "./words.js";

const COMPLETIONS = 2;

const field = byId("question");

export function startKeyboard() {
  const key = (character) => button(character, () => type(character));
  const space = button(words.keyboard.space, () => type(" "), { class: "space" });
  const rubOut = button(icon("rub-out"), () => type(""), { class: "rub-out", "aria-label": words.keyboard.rub_out });
  const rows = words.keyboard.rows.map((row) => element("div", {}, ...[...row].map(key)));
  byId("keys").append(...rows, element("div", {}, space, rubOut));
  byId("keys").onmousedown = (event) => event.preventDefault(); // the caret stays in the field
  field.oninput = complete;
  byId("question-form").onsubmit = (event) => {
    event.preventDefault();
    if (field.value.trim()) ask(field.value);
    clear();
  };
  byId("completions").onclick = ({ target }) => target.closest("button") && clear();
  // The undo history and the clipboard outlast a visit, so each would hand one visitor's words to the next.
  field.addEventListener("beforeinput", (event) => event.inputType.startsWith("history") && event.preventDefault());
  for (const name of ["copy", "cut", "paste", "drop"]) addEventListener(name, (event) => event.preventDefault());
  watch(["forgotten", "reply"], (parts) => (parts.forgotten || parts.reply?.urgent) && clear());
  watch(["view"], () => scene.view === "keyboard" && field.focus());
}

function clear() {
  field.value = "";
  complete();
}

/** Typing nothing rubs out. */
function type(character) {
  const { selectionStart: start, selectionEnd: end, value, maxLength } = field;
  if (character && value.length >= maxLength) return;
  field.setRangeText(character, !character && start === end ? Math.max(0, start - 1) : start, end, "end");
  if (field.selectionEnd === field.value.length) field.scrollLeft = field.scrollWidth;
  complete();
}

const wordsOf = (text) => text.normalize("NFD").toLowerCase().replace(/[\p{M}'’]/gu, "").match(/[\p{L}\p{N}]+/gu) ?? [];

function complete() {
  const typed = wordsOf(field.value);
  const matches = (question) => {
    const own = wordsOf(question);
    return typed.every((start) => own.some((word) => word.startsWith(start)));
  };
  const found = typed.join("").length < 2 ? [] : allQuestions().filter(matches);
  byId("completions").replaceChildren(...found.slice(0, COMPLETIONS).map(questionItem));
}
