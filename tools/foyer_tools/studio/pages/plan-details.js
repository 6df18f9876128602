// The side of the Plans tab: what is selected, the route being tried, and what is still to do.
import { button, byId, element } from "/dom.js";
import { call, sentence } from "./api.js";
import { counted, line, paragraph } from "./parts.js";
import { MEANS, act, attempt, endsOf, nameOf, selectedMark, selectedPath, state, titleOf, today } from "./plan-state.js";

const MOST_TO_DO = 8;
const FACINGS = { "": "Not given", up: "Up the plan", down: "Down the plan", left: "To the left", right: "To the right" };

const routeForm = byId("route-options");
const options = (choices) => choices.map(([value, text]) => element("option", { value }, text));
let shownDetails;
let triedFor;

/** A field that is saved when it changes. A date changes with each digit typed, so it is saved when it is left. */
function field(label, control, value, save) {
  control.value = value ?? "";
  control.dataset.label = label;
  const submit = () => control.value !== String(value ?? "") && control.reportValidity() && attempt(() => save((value = control.value)).finally(() => (shownDetails = null)));
  const onkeydown = ({ key }) => void (key === "Enter" && submit());
  Object.assign(control, control.type === "date" ? { onblur: submit, onkeydown } : { onchange: submit });
  return element("label", { class: "field" }, label, control);
}

const choice = (label, choices, value, save) => field(label, element("select", {}, ...options(Object.entries(choices))), value, save);
const text = (label, value, save, more = {}) => field(label, element("input", { maxlength: 200, autocomplete: "off", ...more }), value, save);

export function removeSelected() {
  const [mark, path] = [selectedMark(), selectedPath()];
  if (mark) return act("remove-mark", { name: mark.name });
  if (path) return act("remove-path", { path: nameOf(path) });
}

const remover = (caption) => element("p", {}, button(caption, () => attempt(removeSelected)));

function markDetails({ name, role, facing }) {
  const parts = [];
  if (role === "waypoint") parts.push(text("Name", name, async (to) => (state.selected = { mark: await act("rename-mark", { name, to }) })));
  if (role === "kiosk") parts.push(choice("A visitor who uses it faces", FACINGS, facing, (way) => act("turn-mark", { name, facing: way })));
  const lines = state.view.paths
    .filter((path) => [path.start, path.end].includes(name))
    .map((path) => {
      const other = endsOf(path).find((end) => end.name !== name);
      const words = `${MEANS[path.by]} to ${other.name}`;
      const choose = button("Select", () => attempt(() => (state.selected = { path: nameOf(path) })), { class: "small", "aria-label": `Select: ${words}` });
      return line(words, other.map !== state.plan && titleOf(other.map), choose);
    });
  return [...parts, element("ul", { class: "lines" }, ...lines), remover(role === "waypoint" ? "Remove it and its paths" : "Take it off the plan")];
}

function pathDetails(path) {
  const save = async (details) => {
    await act("edit-path", { path: nameOf(path), details });
    const ends = details.direction === "backwards" && { start: path.end, end: path.start };
    state.selected = { path: nameOf({ ...path, ...details, ...ends }) };
  };
  const placeholder = path.length ? `About ${Math.max(1, Math.round(path.length))}, by the scale` : "Not known";
  const length = text("Length in metres", path.metres, (typed) => save({ metres: Number(typed) || null }), { type: "number", min: 0.1, step: "any", placeholder });
  if (state.tool === "scale") return [length];
  const directions = { both: "Both ways", forwards: `Only towards ${path.end}`, backwards: `Only towards ${path.start}` };
  const day = (label, column) => text(label, path[column], (typed) => save({ [column]: typed || null }), { type: "date" });
  return [
    choice("By", MEANS, path.by, (by) => save({ by })),
    choice("Direction", directions, path.one_way ? "forwards" : "both", (direction) => save({ direction })),
    length,
    element("div", { class: "pair" }, day("Closed from", "closed_from"), day("Closed until", "closed_until")),
    remover("Remove this path"),
  ];
}

function planDetails({ name, floor }) {
  if (state.tool !== "select" || !state.view.marks.some((mark) => mark.map === name && mark.role === "waypoint")) return [];
  return [text("This plan’s floor", floor, (typed) => act("name-floor", { plan: name, floor: typed }), { placeholder: "Such as ground, or 2" })];
}

/** Fields are rebuilt only when what they show has changed, and never under the hand of someone typing. */
export function showDetails() {
  const [mark, path, plan] = [selectedMark(), selectedPath(), state.view.plans.find((one) => one.name === state.plan)];
  const wanted = JSON.stringify([state.tool, mark, path, plan, state.view.as_of]);
  const subject = JSON.stringify([state.tool, state.selected, state.plan]);
  const box = byId("details");
  if (wanted === shownDetails || (subject === box.dataset.subject && box.querySelector("input:focus"))) return;
  [shownDetails, box.dataset.subject] = [wanted, subject];
  const [hadFocus, label] = [box.contains(document.activeElement), document.activeElement.dataset.label];
  for (const control of box.querySelectorAll("input")) control.onblur = control.onchange = null;
  box.replaceChildren(...(mark ? markDetails(mark) : path ? pathDetails(path) : planDetails(plan)));
  const controls = [...box.querySelectorAll("input, select")];
  if (hadFocus || (path && state.tool === "scale")) (controls.find((one) => one.dataset.label === label) ?? controls[0] ?? byId("sheet")).focus();
}

export function routeTo(name) {
  routeForm.elements.end.value = name;
}

export async function showRoute() {
  routeForm.hidden = state.tool !== "route";
  if (routeForm.hidden) return void (state.route = triedFor = null);
  const { start, end, step_free, day } = routeForm.elements;
  const named = state.view.marks.filter((mark) => mark.role !== "waypoint").sort((a, b) => a.name.localeCompare(b.name));
  const choices = [["", "Choose…"], ...named.map(({ name }) => [name, name])];
  for (const select of [start, end].filter((one) => one.textContent !== choices.map(([, words]) => words).join(""))) {
    const { value } = select;
    select.replaceChildren(...options(choices));
    select.value = state.marks.has(value) ? value : "";
  }
  start.value ||= state.view.marks.find((mark) => mark.role === "kiosk")?.name ?? "";
  day.value ||= document.activeElement === day ? "" : today();
  const asked = { start: start.value, end: end.value, step_free: step_free.checked, day: day.value || null };
  const wanted = JSON.stringify([asked, state.view]);
  if (wanted === triedFor) return;
  triedFor = wanted;
  const route = asked.start && asked.end ? await call("try-route", asked).catch((error) => error.message) : null;
  if (triedFor !== wanted) return;
  state.route = route;
  const stepLine = (step) => element("li", {}, button(step.text, () => attempt(() => (state.plan = step.map || state.plan))));
  byId("route-found").replaceChildren(route?.steps ? element("ol", {}, ...route.steps.map(stepLine)) : route ? paragraph(route, "warning") : "");
  state.show();
}

export function showToDo() {
  const { marks, paths, plans, warnings, other_errors } = state.view;
  const waiting = marks.filter((mark) => !mark.map && mark.role === "place").map((mark) => mark.name);
  const jobs = [
    !marks.some((mark) => mark.map && mark.role === "kiosk") && ["Put the kiosk on its plan", "Routes start there."],
    waiting.length && [`${counted(waiting.length, "place")} on no plan`, waiting.slice(0, 6).join(", ") + (waiting.length > 6 ? "…" : "")],
    !paths.length && ["Draw corridors from the kiosk to each place"],
    ...warnings.slice(0, MOST_TO_DO).map((warning) => [sentence(warning)]),
    warnings.length > MOST_TO_DO && [`${warnings.length - MOST_TO_DO} more, listed under Publish`],
    other_errors && [`${counted(other_errors, "error")} in the venue, listed under Publish`],
    paths.length && !plans.find((plan) => plan.name === state.plan).scaled && ["Measure one corridor of this plan", "Then the kiosk can say how far it is."],
  ].filter(Boolean);
  const lines = (jobs.length ? jobs : [["Nothing. Every place can be reached, without steps too."]]).map(([words, note]) => line(words, note));
  byId("to-do").replaceChildren(...lines);
}

routeForm.onchange = () => state.show();
routeForm.onsubmit = (event) => event.preventDefault();
