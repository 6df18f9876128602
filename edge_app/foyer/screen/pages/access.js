// What a visitor can change for the length of their visit: the text's size, where the controls are, steps, and movement.
import { byId, iconButton } from "./dom.js";
import { change, scene, send, watch } from "./link.js";

const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");
const SWITCHES = ["large", "lowered", "still"]; // each is a button's id, its icon, and a class of the body

export function startAccess() {
  const switches = SWITCHES.map((name) => worded(iconButton(name, "", () => set(name, !isOn(name)), { id: name }), name));
  switches.splice(2, 0, worded(stepFreeButton("", "always-step-free"), "step_free"));
  byId("switches").append(...switches);
  byId("show-access").onclick = () => byId("access").showModal();
  reducedMotion.onchange = () => set("still", false);
  watch(["forgotten"], () => {
    byId("access").close();
    for (const name of SWITCHES) set(name, false);
  });
  watch(["reply"], () => scene.reply && scene.reply.outcome !== "noise" && byId("access").close());
  watch(["has", "stepFree", "reply"], () => {
    byId("always-step-free").hidden = !scene.has.routes || scene.reply?.urgent; // its reply would replace what to do
    byId("always-step-free").ariaPressed = scene.stepFree;
  });
}

function worded(node, key) {
  node.lastChild.dataset.text = `access.${key}`;
  return node;
}

const isOn = (name) => byId(name).ariaPressed === "true";

export const isAdjusted = () => SWITCHES.some(isOn) || scene.stepFree;

/** The kiosk keeps this choice, since it can be made by voice too. */
export function stepFreeButton(label, id) {
  const flip = () => send("stepfree", { wanted: !scene.stepFree });
  return iconButton("step-free", label, flip, { id, "aria-pressed": Boolean(scene.stepFree) });
}

function set(name, on) {
  const was = isOn(name);
  byId(name).ariaPressed = on;
  byId("still").hidden = reducedMotion.matches;
  document.body.classList.toggle(name, on || (name === "still" && reducedMotion.matches));
  if (was !== on) change({ size: [innerWidth, innerHeight] });
}
