// Keeps the focus in sight for someone who uses the keys, when the thing that had it goes away.
import { byId } from "./dom.js";
import { scene } from "./link.js";

const FIRST_IN_VIEW = { answer: "caption-space", topics: "topic-title", keyboard: "question", places: "place-search", days: "day-sheet", departures: "board" };

let usesKeys = false;

export function startFocus() {
  // Enter alone is the talk button, and moves nothing.
  addEventListener("keydown", ({ key, target }) => (usesKeys ||= key !== "Enter" || target !== document.body), { capture: true });
  addEventListener("pointerdown", () => (usesKeys = false), { capture: true });
  const attributeFilter = ["class", "data-view", "hidden", "open"];
  new MutationObserver(keepFocus).observe(document.body, { subtree: true, childList: true, attributeFilter });
}

const isShown = (node) => node?.checkVisibility({ visibilityProperty: true }) && !node.disabled;

function keepFocus() {
  const focused = document.activeElement;
  if (!usesKeys || !document.hasFocus() || (focused !== document.body && isShown(focused))) return;
  const dialog = document.querySelector("dialog[open]");
  const next = dialog ? [dialog.querySelector(".close"), dialog] : [FIRST_IN_VIEW[scene.view], "talk", "show-topics", "call"].map(byId);
  if (scene.view === "answer" && !dialog) next.splice(1, 0, document.querySelector("#steps button")); // when they are the whole caption
  next.find(isShown)?.focus({ preventScroll: true });
}
