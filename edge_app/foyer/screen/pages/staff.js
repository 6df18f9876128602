// The volume dialog. Nothing on the screen hints at it: staff hold the venue's name, or press F2.
import { button, byId, icon, setText } from "./dom.js";
import { scene, send, watch } from "./link.js";
import { words } from "./words.js";

const HOLD_MS = 4000;
const LINGER_MS = 20_000;
const STEP_PERCENT = 10;
const LONGEST_CODE = 8;

const dialog = byId("staff");
const submit = button("", () => send("unlock", { code }), { "data-text": "staff.enter", class: "primary", autofocus: "" });
let code = "";
let holding;
let lingering;

export function startStaffDialog() {
  byId("venue").onpointerdown = () => {
    clearTimeout(holding);
    holding = setTimeout(open, HOLD_MS);
  };
  for (const name of ["pointerup", "pointercancel", "pointerleave"]) byId("venue").addEventListener(name, () => clearTimeout(holding));
  addEventListener("keydown", ({ key }) => {
    if (key === "F2") open();
    if (!dialog.open || scene.unlocked || !/^(\d|Backspace)$/.test(key)) return;
    enter(key === "Backspace" ? code.slice(0, -1) : code + key);
    submit.focus(); // so that Enter sends the code
  });
  for (const name of ["click", "keydown"]) dialog.addEventListener(name, linger);

  const digit = (label) => button(label, () => enter(code + label));
  byId("staff-keys").append(
    ...[..."123456789"].map(digit),
    button(icon("rub-out"), () => enter(code.slice(0, -1)), { "data-label": "keyboard.rub_out" }),
    digit("0"),
    submit,
  );
  dialog.onclose = () => enter("");
  byId("quieter").onclick = () => step(-STEP_PERCENT);
  byId("louder").onclick = () => step(STEP_PERCENT);
  watch(["volume"], () => setText("volume", `${scene.volume ?? 100}%`));
  watch(["unlocked"], showLock);
}

function open() {
  code = "";
  send("unlock", { code });
}

function showLock() {
  const refused = code && !scene.unlocked;
  enter("");
  if (refused) setText("staff-code", words.staff.wrong_code);
  byId("staff-lock").hidden = scene.unlocked;
  byId("staff-volume").hidden = !scene.unlocked;
  if (!dialog.open) dialog.showModal();
  linger();
}

function enter(digits) {
  code = digits.slice(0, LONGEST_CODE);
  setText("staff-code", "●".repeat(code.length) || words.staff.code);
}

function step(by) {
  send("volume", { percent: Math.min(100, Math.max(STEP_PERCENT, (scene.volume ?? 100) + by)) });
}

function linger() {
  clearTimeout(lingering);
  lingering = setTimeout(() => dialog.close(), LINGER_MS);
}
