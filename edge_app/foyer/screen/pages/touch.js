// The buttons that are always there, and which view the main area shows.
import { button, byId, element, setText } from "./dom.js";
import { change, scene, send, watch } from "./link.js";
import { routeOf } from "./moments.js";
import { words } from "./words.js";

const STILL_HERE_MS = 2000;
const ROOMY_VIEWS = ["places", "days", "departures"];

let touchedAt = -Infinity;

export function startTouch() {
  byId("talk").onclick = () => {
    send("talk");
    showConversation();
  };
  byId("call").onclick = () => send("call");
  byId("show-topics").onclick = () => toggleView("topics");
  byId("show-keyboard").onclick = () => toggleView("keyboard");
  for (const close of document.querySelectorAll("dialog .close")) close.onclick = () => close.closest("dialog").close();

  for (const name of ["pointerdown", "keydown", "click", "wheel"]) addEventListener(name, sayStillHere, { capture: true });
  addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    if (event.repeat) event.preventDefault(); // or a held key presses whatever takes the focus next
    else if (event.target === document.body) send("talk");
  });
  // The clipboard would carry one visitor's words to the next.
  for (const name of ["contextmenu", "dragstart", "copy", "cut", "paste", "drop"]) addEventListener(name, (event) => event.preventDefault());
  addEventListener("resize", () => change({ size: [innerWidth, innerHeight] }));

  watch(["view", "reply", "size"], makeRoom);
  watch(["bell", "visitorLanguage"], showBell);
  watch(["bell", "visitorLanguage", "languages"], () => requestAnimationFrame(fitButtons));
  new ResizeObserver(() => requestAnimationFrame(fitButtons)).observe(document.querySelector("main"));
  watch(["size"], () => requestAnimationFrame(fitButtons));
  watch(["forgotten", "reply"], (parts) => {
    document.body.classList.toggle("urgent", Boolean(scene.reply?.urgent));
    const isBrowsing = scene.view && scene.view !== "home" && scene.view !== "answer";
    const isNews = parts.reply && parts.reply.outcome !== "noise" && !parts.reply.kept;
    if (!isBrowsing || isNews || parts.forgotten) showConversation();
  });
}

export const ask = (text) => send("ask", { text });

export const questionItem = (question) => element("li", {}, button(question, () => ask(question)));

function showBell() {
  byId("call").hidden = scene.bell === "absent";
  byId("call").classList.toggle("called", scene.bell === "called");
  setText("call-label", words.bell[scene.bell] ?? "");
}

/** Where longer words, or a button for the languages, make the row too long, they go under the icons and then shrink. */
function fitButtons() {
  const row = document.querySelector("nav");
  for (const scale of [null, 1, 0.9, 0.8]) {
    row.classList.toggle("tight", scale !== null);
    row.style.setProperty("--fit", scale ?? 1);
    if (row.scrollWidth <= row.clientWidth + 1) return;
  }
  row.style.setProperty("--fit", 0.72);
}

function showView(view) {
  document.body.dataset.view = view;
  if (scene.view !== view) change({ view });
}

const showConversation = () => showView(scene.reply ? "answer" : "home");

function toggleView(view) {
  if (scene.view === view) showConversation();
  else openView(view);
}

export const openView = (view) => scene.ready && showView(view);

/** The agent makes way for what needs the room. */
function makeRoom() {
  const { classList } = document.body;
  const showsRoute = scene.view === "answer" && Boolean(routeOf(scene.reply));
  const isAdjusted = classList.contains("large") || classList.contains("lowered");
  classList.toggle("shows-route", showsRoute);
  classList.toggle("roomy", !scene.reply?.urgent && (showsRoute || isAdjusted || ROOMY_VIEWS.includes(scene.view)));
}

/** Staff at work are not visitors, and the talk button begins a visit of its own. */
export function isVisitorsTouch({ target, key }) {
  const isTalk = (target.closest?.("#talk") && key !== "Tab") || (key === "Enter" && target === document.body);
  return !(isTalk || key === "F2" || target.closest?.("#venue, #staff, #notice"));
}

/** Begins or prolongs a visit. */
function sayStillHere(event) {
  if (!isVisitorsTouch(event)) return;
  if (scene.visitor && performance.now() - touchedAt < STILL_HERE_MS) return;
  touchedAt = performance.now();
  send("touch");
}
