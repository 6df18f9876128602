// What the kiosk tells staff and technicians: its faults, and notices such as a stick's progress.
import { button, byId, element, fit, icon, setText } from "./dom.js";
import { scene, send, watch } from "./link.js";

const LONG_NOTICE = 240; // characters

export function startService() {
  watch(["faults", "view", "size"], showFaults);
  watch(["notice"], showNotice);
  byId("notice").oncancel = (event) => event.preventDefault();
}

const sentence = (text) => text && text[0].toUpperCase() + text.slice(1).replaceAll("`", "").replace(/[^.!?]$/, "$&.");

function showFaults() {
  const lines = scene.faults.map(({ part, cause, remedy }) =>
    element("p", {}, icon("fault"), element("b", {}, `${part}:`), ` ${sentence(cause)} ${sentence(remedy)}`),
  );
  byId("faults").replaceChildren(...lines);
  if (lines.length) fit(byId("faults"), 0.8);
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
