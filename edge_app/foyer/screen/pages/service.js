// What the kiosk tells of its faults, to visitors and to staff, and notices such as a stick's progress.
import { button, byId, element, fit, icon, setText } from "./dom.js";
import { scene, send, watch } from "./link.js";
import { defaultTag, words } from "./words.js";

const LONG_NOTICE = 240; // characters

export function startService() {
  byId("notice-text").lang = byId("notice-choices").lang = defaultTag;
  byId("remedy-lines").lang = "en";
  watch(["faults", "visitorLanguage", "view", "size"], showFaults);
  watch(["notice"], showNotice);
  watch(["forgotten"], () => byId("remedies").close());
  byId("show-remedies").onclick = () => {
    byId("remedies").showModal();
    fit(byId("remedies"), 0.7);
  };
}

const sentence = (text) => text && text[0].toUpperCase() + text.slice(1).replaceAll("`", "").replace(/[^.!?]$/, "$&.");

function showFaults() {
  const line = (...parts) => element("p", {}, icon("fault"), ...parts);
  const inFull = ({ part, cause, remedy }) => line(element("b", {}, `${part}:`), ` ${sentence(cause)} ${sentence(remedy)}`);
  const plain = new Set(scene.faults.map(({ part }) => words.faults[part] ?? words.faults.other));
  // Whoever sits at the demo can mend its faults.
  byId("fault-lines").replaceChildren(...(scene.browserSound ? scene.faults.map(inFull) : [...plain].map((text) => line(text))));
  byId("remedy-lines").replaceChildren(...(scene.browserSound ? [] : scene.faults.map(inFull)));
  byId("show-remedies").hidden = scene.browserSound;
  byId("faults").hidden = !plain.size;
  if (plain.size) fit(byId("faults"), 0.8);
}

function showNotice() {
  const dialog = byId("notice");
  const { text = "", choices = [] } = scene.notice ?? {};
  setText("notice-text", text);
  dialog.classList.toggle("long", text.length > LONG_NOTICE);
  const shown = [...byId("notice-choices").children].map((choice) => choice.textContent);
  if (shown.join("\n") !== choices.join("\n")) { // a button that is replaced under a finger loses the tap
    byId("notice-choices").replaceChildren(...choices.map((choice) => button(choice, () => send("choose", { choice }))));
  }
  if (!text) return dialog.close();
  if (!dialog.open) dialog.showModal();
  fit(dialog, 0.65);
}
