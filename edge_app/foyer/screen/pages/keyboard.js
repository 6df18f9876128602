// Typing a question. The venue's own are offered as soon as a few letters match one.
import { byId } from "./dom.js";
import { startKeys } from "./keys.js";
import { scene, watch } from "./link.js";
import { allQuestions } from "./moments.js";
import { ask, questionItem } from "./touch.js";
import { beginsWords, isUnspaced, plainWords } from "./words.js";

const COMPLETIONS = 2;

const field = byId("question");

export function startKeyboard() {
  const clear = startKeys(byId("keys"), field, complete);
  byId("question-form").onsubmit = (event) => {
    event.preventDefault();
    if (field.value.trim()) ask(field.value);
    clear();
  };
  byId("completions").onclick = ({ target }) => target.closest("button") && clear();
  watch(["visitorLanguage"], complete);
  watch(["view"], () => scene.view === "keyboard" && field.focus());
}

function complete() {
  const typed = plainWords(field.value);
  const holdsTyped = (text = "") => typed.every((letters) => plainWords(text).join("").includes(letters));
  const matches = (question) => beginsWords(typed, plainWords(question)) || (isUnspaced(question) && [question, scene.readings[question]].some(holdsTyped));
  const found = typed.join("").length < 2 ? [] : allQuestions().filter(matches);
  byId("completions").replaceChildren(...found.slice(0, COMPLETIONS).map(questionItem));
}
