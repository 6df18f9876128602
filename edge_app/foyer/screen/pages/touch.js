// The buttons that are always there, and which view the main area shows.
import { button, byId, element } from "./dom.js";
import { change, scene, send, watch } from "./link.js";

const STILL_HERE_MS = 2000;
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

let touchedAt = -Infinity;

export function startTouch() {
  byId("talk").onclick = () => {
    send("talk");
    showConversation();
  };
  byId("done").onclick = () => send("finish");
  byId("show-topics").onclick = () => toggleView("topics");
  byId("show-keyboard").onclick = () => toggleView("keyboard");
  byId("still").onclick = () => pause(byId("still").ariaPressed !== "true");
  reducedMotion.onchange = () => pause(false);
  for (const close of document.querySelectorAll("dialog .close")) close.onclick = () => close.closest("dialog").close();

  for (const name of ["pointerdown", "keydown", "click"]) addEventListener(name, sayStillHere, { capture: true });
  addEventListener("keydown", ({ key, target, repeat }) => {
    if (key === "Enter" && target === document.body && !repeat) send("talk");
  });
  for (const name of ["contextmenu", "dragstart"]) addEventListener(name, (event) => event.preventDefault());
  addEventListener("resize", () => change({ size: [innerWidth, innerHeight] }));

  watch(["visitor", "reply"], (parts) => {
    if (parts.visitor === false) pause(false);
    const isBrowsing = scene.view === "topics" || scene.view === "keyboard";
    const isNews = parts.reply && parts.reply.outcome !== "noise";
    if (!isBrowsing || isNews || parts.visitor === false) showConversation();
  });
}

export const ask = (text) => send("ask", { text });

export const questionItem = (question) => element("li", {}, button(question, () => ask(question)));

function showView(view) {
  document.body.dataset.view = view;
  if (scene.view !== view) change({ view });
}

const showConversation = () => showView(scene.reply ? "answer" : "home");

function toggleView(view) {
  if (scene.view === view) showConversation();
  else if (scene.ready) showView(view);
}

function pause(paused) {
  byId("still").ariaPressed = paused;
  byId("still").hidden = reducedMotion.matches;
  document.body.classList.toggle("still", paused || reducedMotion.matches);
}

/** Begins or prolongs a visit. Staff at work are not visitors, and the talk button begins a visit of its own. */
function sayStillHere({ target, key }) {
  const isTalk = target.closest?.("#talk") || (key === "Enter" && target === document.body);
  if (isTalk || key === "F2" || target.closest?.("#venue, #staff, #notice")) return;
  if (scene.visitor && performance.now() - touchedAt < STILL_HERE_MS) return;
  touchedAt = performance.now();
  send("touch");
}
