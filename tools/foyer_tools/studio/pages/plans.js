// The Plans tab: its tools, and what each does with a click, a drag or a key.
import { button, byId, setText } from "/dom.js";
import { sentence } from "./api.js";
import { paragraph } from "./parts.js";
import { removeSelected, routeTo, showDetails, showRoute, showToDo } from "./plan-details.js";
import { addPlan, nameMark } from "./plan-dialogs.js";
import { distance, draw, drawLines, guide, hit, nudged, put, spotAt, zoomBy } from "./plan-sheet.js";
import { MEANS, act, attempt, inTurn, nameOf, selectedMark, selectedPath, spotOf, state, titleOf } from "./plan-state.js";

const DRAG_FROM = 5; // pixels
const ZOOM_STEP = 1.5;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const sheet = byId("sheet");
const tools = byId("tools").querySelectorAll("input");
const opened = new Set(JSON.parse(sessionStorage.plans ?? "[]")); // listed even while nothing is on them
let cross = { x: 50, y: 50 };
let pressed;

const isListed = (plan) => plan.used || opened.has(plan.name);
const isActive = () => !byId("plans").hidden && !document.querySelector("dialog[open]");

export const focus = () => byId("plans-title").focus();
export const follow = (_, changed) => changed && open();
export const open = () =>
  inTurn(async () => {
    const before = JSON.stringify(state.view);
    if (pressed?.dragged) return;
    await act("plans");
    if (JSON.stringify(state.view) !== before) state.show();
  });

state.show = () => {
  const { errors, plans, marks, undo, redo } = state.view;
  const listed = plans.filter(isListed).map((plan) => plan.name);
  if (!listed.includes(state.plan)) state.plan = marks.find((mark) => mark.role === "kiosk")?.map || (listed[0] ?? "");
  if (state.plan) sessionStorage.plans = JSON.stringify([...opened.add(state.plan)]);
  showPlans(listed);
  for (const [verb, words] of [["undo", undo], ["redo", redo]]) {
    Object.assign(byId(`${verb}-plan`), { disabled: !words, title: words && `${titleOf(verb)} ${words}` });
  }
  byId("plan-errors").hidden = !errors.length;
  byId("plan-errors").lastChild.replaceChildren(...errors.map((error) => paragraph(sentence(error), "warning")));
  byId("no-plans").hidden = Boolean(errors.length || listed.length);
  byId("plan-work").hidden = !listed.length;
  if (!listed.length) return;
  for (const tool of tools) tool.checked = tool.value === state.tool;
  const [title, hint] = advice();
  setText("tool-title", title);
  setText("hint", hint);
  byId("join-options").hidden = state.tool !== "join";
  byId("finish-line").hidden = !state.from;
  showRoute();
  draw();
  showDetails();
  showToDo();
};

function showPlans(names) {
  const list = byId("plan-list");
  if (list.dataset.names !== names.join("/")) {
    list.replaceChildren(...names.map((name) => button(titleOf(name), () => attempt(() => Object.assign(state, { plan: name, selected: null })))));
    list.dataset.names = names.join("/");
  }
  names.forEach((name, at) => (list.children[at].ariaPressed = name === state.plan));
}

function advice() {
  const [mark, path, from] = [selectedMark(), selectedPath(), spotOf(state.from)];
  if (mark) return [mark.name, "Drag it, or move it with the arrow keys."];
  if (path?.metres && state.tool === "scale") return ["The scale is set", "The other corridors of this plan are measured by this one."];
  if (path && state.tool === "scale") return ["How long is it?", "The other corridors of this plan will be measured by it."];
  if (path) return [MEANS[path.by], `From ${path.start} to ${path.end}.`];
  const elsewhere = from?.map === state.plan ? "Now choose the other plan above, and click where it comes out. For a few steps or a ramp, stay on this plan." : "Now click where it comes out.";
  return {
    select: [titleOf(state.plan), "Click a point or a path to change it: to close a path, or make it one-way. Drag a point to move it."],
    place: ["Place a room", "Click just inside its door."],
    kiosk: ["Place a kiosk", "Click where it stands."],
    corridor: ["Draw a corridor", from ? "Click each corner in turn. It ends at a room, or when you finish." : "Click where it starts: a kiosk, a room, another corridor or anywhere. Corridors join only where you click."],
    join: ["Join floors", from ? elsewhere : "Click where it starts: on a corridor, or at the end of one."],
    scale: ["Set the scale", "Click a corridor whose length you know. A long one is best."],
    route: ["Try a route", "Click a place, or choose one."],
  }[state.tool];
}

const chooseTool = (tool) => attempt(() => Object.assign(state, { tool, from: null, selected: null }));

/** What it hit is found only when its turn comes, among what the clicks before it drew. */
const click = (at, known) =>
  attempt(async () => {
    const { mark, path, spot } = known ? { mark: state.marks.get(known) } : hit(at);
    if (state.tool === "select") state.selected = mark ? { mark: mark.name } : path ? { path: nameOf(path) } : null;
    else if (state.tool === "scale") state.selected = path ? { path: nameOf(path) } : null;
    else if (state.tool === "route") mark && mark.role !== "waypoint" && routeTo(mark.name);
    else if (["corridor", "join"].includes(state.tool)) await extend(mark, mark?.name ?? spot);
    else if (mark) throw new Error(`${mark.name} is there already. Click beside it.`);
    else nameMark(state.tool, spot);
  });

async function extend(mark, end) {
  const start = state.from;
  const isCorridor = state.tool === "corridor";
  const isElsewhere = spotOf(start)?.map !== state.plan;
  if (!start || (isCorridor && isElsewhere)) return void (state.from = end);
  state.from = null;
  if (!isElsewhere && distance(spotOf(start), spotOf(end)) < DRAG_FROM) return;
  const last = await act("add-path", { start, end, by: isCorridor ? "walk" : byId("join-by").value });
  if (isCorridor && (mark?.role ?? "waypoint") === "waypoint") state.from = last;
}

const move = (name, where) => attempt(() => act("move-mark", { name, to: where(state.marks.get(name)) }).catch(putBack));

async function putBack(error) {
  await act("plans");
  throw error;
}

sheet.onpointerdown = (event) => {
  if (event.button || sheet.ariaBusy === "true") return;
  pressed = { spot: spotAt(event), mark: state.tool === "select" && hit(spotAt(event)).mark, x: event.clientX, y: event.clientY };
  sheet.setPointerCapture(event.pointerId);
};

sheet.onpointermove = (event) => {
  const spot = spotAt(event);
  if (!pressed) return guide(spot);
  const [right, down] = [event.clientX - pressed.x, event.clientY - pressed.y];
  if (!(pressed.dragged ||= Math.hypot(right, down) > DRAG_FROM)) return;
  if (pressed.mark) {
    put(sheet.querySelector(`[data-name="${CSS.escape(pressed.mark.name)}"]`), Object.assign(state.marks.get(pressed.mark.name), spot));
    drawLines();
  } else {
    byId("viewport").scrollBy(-right, -down);
    Object.assign(pressed, { x: event.clientX, y: event.clientY });
  }
};

sheet.onpointerup = (event) => {
  const [was, spot] = [pressed, spotAt(event)];
  pressed = null;
  if (was?.dragged && was.mark) move(was.mark.name, () => spot);
  else if (was && !was.dragged) click(was.spot);
};

sheet.onpointercancel = () => (pressed = null);
sheet.onpointerleave = sheet.onblur = () => guide();
sheet.onclick = ({ detail, target }) => !detail && target.dataset.name && click(null, target.dataset.name); // by a key

sheet.onkeydown = (event) => {
  const [way, step] = [ARROWS[event.key], event.shiftKey ? 5 : 0.5];
  if (way && selectedMark()) move(selectedMark().name, (mark) => nudged(mark, way, step));
  else if (way && event.target === sheet) guide((cross = nudged(cross, way, step)), true);
  else if (event.key === "Enter" && event.target === sheet) click({ ...cross, map: state.plan });
  else return;
  event.preventDefault();
};

const reverse = (verb) => attempt(() => state.view[verb] && ((state.from = null), act(`${verb}-plan`, { as_of: state.view.as_of })));
const finish = () => attempt(() => Object.assign(state, { from: null, selected: null }));

addEventListener("keydown", (event) => {
  if (!isActive() || event.altKey || event.target.matches("input:not([type=radio], [type=checkbox]), select")) return;
  const key = event.key.toUpperCase();
  const tool = [...tools].find((one) => one.ariaKeyShortcuts === key);
  if (event.ctrlKey || event.metaKey) {
    if (!["Y", "Z"].includes(key)) return;
    reverse(key === "Y" || event.shiftKey ? "redo" : "undo");
  } else if (key === "ESCAPE") finish();
  else if (["DELETE", "BACKSPACE"].includes(key)) attempt(removeSelected);
  else if (tool) chooseTool(tool.value);
  else return;
  event.preventDefault();
});

function offerNewPlan(dropped) {
  const spare = state.view.plans.filter((plan) => !isListed(plan)).map((plan) => plan.name);
  const show = async (name) => {
    await inTurn(() => act("plans"));
    opened.add((state.plan = name));
    state.show();
  };
  addPlan(spare, show, dropped);
}

addEventListener("dragover", (event) => isActive() && event.preventDefault());
addEventListener("drop", (event) => {
  if (!isActive() || !event.dataTransfer.files.length) return;
  event.preventDefault();
  offerNewPlan(event.dataTransfer.files);
});

for (const tool of tools) tool.onchange = () => chooseTool(tool.value);
byId("add-plan").onclick = byId("first-plan").onclick = () => offerNewPlan();
byId("undo-plan").onclick = () => reverse("undo");
byId("redo-plan").onclick = () => reverse("redo");
byId("finish").onclick = () => finish().then(() => sheet.focus());
byId("zoom-in").onclick = () => zoomBy(ZOOM_STEP);
byId("zoom-out").onclick = () => zoomBy(1 / ZOOM_STEP);
byId("viewport").onwheel = (event) => {
  if (!event.ctrlKey) return; // a pinch on a touchpad comes with it too
  event.preventDefault();
  zoomBy(ZOOM_STEP ** (-event.deltaY / 100), event);
};
