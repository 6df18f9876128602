// The keys on the screen, for any field that a visitor types in.
import { button, element, icon } from "./dom.js";
import { watch } from "./link.js";
import { words } from "./words.js";

/** Fills `board` with keys that type in `field`. Returns a function that empties the field, as a visit's end does. */
export function startKeys(board, field, onChange) {
  /** Typing nothing rubs out. */
  function type(character) {
    const { selectionStart: start, selectionEnd: end, value, maxLength } = field;
    if (character && value.length >= maxLength) return;
    field.setRangeText(character, !character && start === end ? Math.max(0, start - 1) : start, end, "end");
    if (field.selectionEnd === field.value.length) field.scrollLeft = field.scrollWidth;
    onChange();
  }

  function clear() {
    field.value = "";
    onChange();
  }

  const key = (character) => button(character, () => type(character));
  const space = button(words.keyboard.space, () => type(" "), { class: "space" });
  const rubOut = button(icon("rub-out"), () => type(""), { class: "rub-out", "aria-label": words.keyboard.rub_out });
  const rows = words.keyboard.rows.map((row) => element("div", {}, ...[...row].map(key)));
  board.append(...rows, element("div", {}, space, rubOut));
  board.onmousedown = (event) => event.preventDefault(); // the caret stays in the field
  field.oninput = onChange;
  // The undo history outlasts a visit, so it would hand one visitor's words to the next.
  field.addEventListener("beforeinput", (event) => event.inputType.startsWith("history") && event.preventDefault());
  watch(["forgotten", "reply"], (parts) => (parts.forgotten || parts.reply?.urgent) && clear());
  return clear;
}
