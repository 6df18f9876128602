// A route: its steps, and the plan of the floor that the lit step is on. The voice or a tap lights a step.
import { button, byId, drawing, element, icon } from "./dom.js";
import { enlarge } from "./enlarged.js";
import { drawPicture } from "./picture.js";
import { words } from "./words.js";

const CHANGES_FLOOR = { stairs: "stairs", escalator: "stairs", lift: "lift" };

let shown = null; // { steps, items, plans, lit, followsVoice }

/** `said` gives a stretch of the caption's words. Each step takes its own, so that they darken there as they are spoken. */
export function drawRoute({ title, steps, floors }, said) {
  const items = steps.map(({ text, words: span }, at) => {
    const own = span ? said(...span) : [text];
    const item = button(badge(steps[at], at), () => choose(at));
    item.append(element("span", { class: "step-text" }, ...own));
    return item;
  });
  const plans = floors.map((floor, number) => drawPlan(floor, steps, number));
  const enlargeLit = () => {
    const number = plans.findIndex((plan) => plan.matches(".shown"));
    enlarge(drawPlan(floors[number], steps, number));
  };
  const map = plans.length ? button(icon("enlarge"), enlargeLit, { class: "panel picture" }) : "";
  if (map) map.prepend(...plans);
  const list = element("ol", { id: "steps", class: "scrolls", "aria-label": title }, ...items.map((item) => element("li", {}, item)));
  shown = { steps, items, plans, lit: -1, followsVoice: true };
  plans[0]?.classList.add("shown");
  return element("div", { class: "route" }, map, list);
}

export function dropRoute() {
  shown = null;
}

/** `count` words of the caption have been said. */
export function followVoice(count) {
  const at = shown?.followsVoice ? shown.steps.findLastIndex(({ words: span }) => span && span[0] < count) : -1;
  if (at >= 0 && at !== shown.lit) light(at);
}

/** For a visitor who cannot tap: the first step on the next floor, or of the next screenful of steps. */
export function turnRoute() {
  if (!shown) return;
  const { steps, items, lit } = shown;
  const { bottom } = byId("steps").getBoundingClientRect();
  const isElsewhere = (at) => steps[at].floor !== steps[Math.max(lit, 0)].floor || items[at].getBoundingClientRect().bottom > bottom + 1;
  const next = steps.findIndex((_, at) => at > lit && isElsewhere(at));
  if (next >= 0 || lit > 0) light(Math.max(next, 0), "start");
}

function choose(at) {
  shown.followsVoice = false;
  light(at);
}

function light(at, block = "nearest") {
  const { steps, items, plans } = shown;
  shown.lit = at;
  items.forEach((item, number) => (item.ariaCurrent = number === at ? "step" : null));
  items[at].scrollIntoView({ block });
  const floor = steps.slice(0, at + 1).findLast((step) => step.floor !== null)?.floor ?? 0;
  plans.forEach((plan, number) => plan.classList.toggle("shown", number === floor));
  for (const part of document.querySelectorAll(".route [data-step]")) {
    part.dataset.progress = ["done", "now", "to-come"][Math.sign(part.dataset.step - at) + 1];
  }
}

function badge({ by }, at) {
  return element("span", { class: "badge" }, String(at + 1), by in CHANGES_FLOOR ? icon(CHANGES_FLOOR[by]) : "");
}

function drawPlan(floor, steps, number) {
  const own = [...steps.entries()].filter(([, step]) => step.floor === number && step.line.length);
  const draw = (frame, ratio) => {
    // The longer side is 100 units, so that lines are equally bold on any plan.
    const [width, height] = ratio > 1 ? [100, 100 / ratio] : [100 * ratio, 100];
    const lines = (name) =>
      own.map(([at, { line }]) => {
        const points = line.map(([x, y]) => `${(x * width) / 100},${(y * height) / 100}`).join(" ");
        return drawing("polyline", { class: name, points, "data-step": at, ...(name === "line" && { pathLength: 1 }) });
      });
    const layers = ["casing", "dots", "line"].flatMap(lines);
    const badges = own.map(([at, step]) => {
      const node = badge(step, at);
      const [x, y] = middleOf(step.line);
      node.style.setProperty("--x", x);
      node.style.setProperty("--y", y);
      Object.assign(node, { ariaHidden: true }).dataset.step = at;
      return node;
    });
    frame.firstChild.after(drawing("svg", { viewBox: `0 0 ${width} ${height}`, "aria-hidden": true }, ...layers), ...badges);
    if (shown?.lit >= 0 && frame.closest(".route")) light(shown.lit);
  };
  return drawPicture(floor, { draw, alt: words.labels.route });
}

/** Halfway along its longest stretch, where the marks at a line's ends will not hide a badge. */
function middleOf(line) {
  const stretches = line.map((start, at) => [start, line[at + 1] ?? start]);
  const length = ([[x1, y1], [x2, y2]]) => Math.hypot(x2 - x1, y2 - y1);
  const [start, end] = stretches.reduce((longest, one) => (length(one) > length(longest) ? one : longest));
  return start.map((value, axis) => (value + end[axis]) / 2);
}
