// The frame: changes between the tabs, and follows the server's state.
import { byId, setText } from "/dom.js";
import * as answers from "./answers.js";
import { call, enter, guarded, sentence } from "./api.js";
import * as needs from "./needs.js";
import { counted, loadVenue, paragraph } from "./parts.js";
import * as plans from "./plans.js";
import * as publish from "./publish.js";
import * as report from "./report.js";
import * as review from "./review.js";
import * as translations from "./translations.js";
import * as trying from "./try.js";

const POLL_MS = 700;
const TABS = { try: trying, review, report, publish, answers, needs, plans, translations };
const FOLLOWED = ["revision", "edits", "build", "catching_up"]; // a tab shows afresh when one changes
const names = Object.keys(TABS);
const shownNames = () => names.filter((name) => !byId(`${name}-tab`).hidden);
let current;
let state = {};

const choose = guarded(async (name, moveFocus = true) => {
  TABS[current]?.close?.();
  current = sessionStorage.tab = name;
  for (const other of names) {
    byId(other).hidden = other !== name;
    Object.assign(byId(`${other}-tab`), { ariaSelected: other === name, tabIndex: other === name ? 0 : -1 });
  }
  showState();
  const focused = document.activeElement;
  await TABS[name].open();
  await TABS[name].follow?.(state, false);
  if (moveFocus && current === name && [focused, document.body].includes(document.activeElement)) TABS[name].focus();
});

function showTroubles(texts) {
  if (byId("troubles").textContent !== texts.join("")) byId("troubles").replaceChildren(...texts.map((text) => paragraph(text, "warning")));
}

function showState() {
  document.title = `${state.name} · Foyer studio`;
  setText("name", state.name);
  setText("busy", state.busy && `${state.busy}…`);
  setText("waiting", state.unlabelled.toLocaleString("en"));
  byId("translations-tab").hidden = !state.is_translated && current !== "translations";
  byId("waiting").hidden = !state.unlabelled;
  for (const [name, colour] of Object.entries(state.palette)) document.documentElement.style.setProperty(`--${name}`, colour);
  const listsErrors = ["publish", "plans"].includes(current); // a notice that came and went would move the plan under the hand
  const errors = state.errors && !listsErrors && `The venue has ${counted(state.errors, "error")}, listed under Publish.`;
  showTroubles([state.trouble, state.clock_doubt, current !== "try" && state.key_trouble, errors].filter(Boolean).map(sentence));
}

async function refresh(look = false) {
  const next = await call("state", { look });
  const changed = FOLLOWED.some((name) => next[name] !== state[name]);
  if (next.revision !== state.revision) await loadVenue();
  state = next;
  showState();
  await TABS[current]?.follow?.(state, changed);
}

async function poll() {
  if (!document.hidden) await refresh().catch((error) => showTroubles([error.message]));
  setTimeout(poll, POLL_MS);
}

/** What opened a dialog may have gone by the time that it closes. */
function refocus() {
  const isLost = current === "review" || document.activeElement === document.body;
  if (isLost && !document.querySelector("dialog[open]")) TABS[current].focus();
}

function listenForKeys() {
  for (const name of names) byId(`${name}-tab`).onclick = () => choose(name);
  document.querySelector("[role=tablist]").onkeydown = (event) => {
    const step = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 }[event.key];
    if (!step) return;
    const shown = shownNames();
    const name = shown.at((shown.indexOf(current) + step) % shown.length);
    byId(`${name}-tab`).focus();
    choose(name, false);
  };
  addEventListener("keydown", (event) => {
    const name = event.altKey && !event.ctrlKey && shownNames()[Number(event.code.replace("Digit", "")) - 1];
    if (!name || document.querySelector("dialog[open]")) return;
    event.preventDefault();
    choose(name);
  });
}

addEventListener("hashchange", () => location.reload()); // a new address, pasted over the old
try {
  await enter();
  await refresh(true);
  listenForKeys();
  choose(sessionStorage.tab ?? "try");
  addEventListener("focus", () => refresh(true).catch(() => {}));
  for (const dialog of document.querySelectorAll("dialog")) dialog.onclose = refocus;
  poll();
} catch (error) {
  showTroubles([error.message]);
}
