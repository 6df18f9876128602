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

  /** A mark such as ゛ turns the letter before the caret into its partner, and back. */
  function mark(pairs) {
    const { selectionEnd: end, value } = field;
    const before = value[end - 1];
    const pair = pairs.find((letters) => letters.includes(before));
    if (!before || !pair) return;
    field.setRangeText(pair.at(-1) === before ? pair[0] : pair.at(-1), end - 1, end, "end");
    onChange();
  }

  function key(character, page, isWide) {
    const { space, rub_out: rubOut, marks = {}, pages = [] } = words.keyboard;
    if (character === "␣") return button(isWide ? space : icon("space"), () => type(" "), { class: "space", ...(!isWide && { "aria-label": space }) });
    if (character === "⌫") return button(icon("rub-out"), () => type(""), { class: "rub-out", "aria-label": rubOut });
    if (character === "⇄") return button(pages[1 - page], () => draw(1 - page), { class: "turn" });
    if (character in marks) return button(character, () => mark(marks[character].split(" ")), { class: /\p{Sk}/u.test(character) ? "mark-key accent" : "mark-key" });
    return button(character, () => type(character));
  }

  function draw(page) {
    const rows = page ? words.keyboard.other_rows : words.keyboard.rows;
    const rowOf = (row) => {
      const isWide = row.endsWith("␣⌫") && row.length <= 3;
      return element("div", isWide ? { class: "wide" } : {}, ...[...row].map((character) => key(character, page, isWide)));
    };
    board.replaceChildren(...[...rows, ...(rows.join("").includes("⌫") ? [] : ["␣⌫"])].map(rowOf));
  }

  watch(["visitorLanguage", "forgotten"], () => draw(0));
  board.onmousedown = (event) => event.preventDefault(); // the caret stays in the field
  field.oninput = onChange;
  // The undo history outlasts a visit, so it would hand one visitor's words to the next.
  field.addEventListener("beforeinput", (event) => event.inputType.startsWith("history") && event.preventDefault());
  watch(["forgotten", "reply"], (parts) => (parts.forgotten || parts.reply?.urgent) && clear());
  return clear;
}
