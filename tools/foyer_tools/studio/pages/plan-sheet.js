// Draws the plan with its marks and paths, and says what a click on it has hit.
import { byId, drawing, element } from "/dom.js";
import { call, complain } from "./api.js";
import { MEANS, closes, endsOf, isSelected, nameOf, spotOf, state } from "./plan-state.js";

const MARK_REACH = 13; // pixels
const PATH_REACH = 8;
const SQUARE_WITHIN = 9; // a corridor that is this near to straight across, or straight down, is made so
const MOST_ZOOM = 8;
const REACH = { steps: ", only by steps", none: ", cannot be reached" };

const sheet = byId("sheet");
const picture = byId("plan-picture");
const addresses = new Map();
let zoom = 1;
let shown;

const per = (value) => `${value}%`;
const clamp = (value) => Math.min(100, Math.max(0, value));
const isHere = (mark) => mark?.map === state.plan;
const pathsHere = () => state.view.paths.filter((path) => endsOf(path).every(isHere));
const line = (a, b, style) => drawing("line", { x1: per(a.x), y1: per(a.y), x2: per(b.x), y2: per(b.y), class: style });
const ring = (at, r, style) => drawing("circle", { cx: per(at.x), cy: per(at.y), r, class: style });
const inPixels = (from, to) => [((to.x - from.x) * sheet.clientWidth) / 100, ((to.y - from.y) * sheet.clientHeight) / 100];
export const distance = (from, to) => Math.hypot(...inPixels(from, to));

export function spotAt({ clientX, clientY }) {
  const box = sheet.getBoundingClientRect();
  return { map: state.plan, x: clamp((100 * (clientX - box.left)) / box.width), y: clamp((100 * (clientY - box.top)) / box.height) };
}

export const nudged = ({ x, y }, [right, down], step) => ({ map: state.plan, x: clamp(x + right * step), y: clamp(y + down * step) });

/** A mark, or else a path and the spot on it, or else the spot, squared up with where the path being drawn starts. */
export function hit(spot) {
  const nearest = (found) => found.reduce((best, one) => (one.far < (best?.far ?? Infinity) ? one : best), null);
  const mark = nearest(state.view.marks.filter(isHere).map((one) => ({ mark: one, far: distance(spot, one) })));
  if (mark?.far <= MARK_REACH) return { mark: mark.mark, spot: mark.mark };
  const squared = { ...spot };
  if (isHere(spotOf(state.from))) {
    const from = spotOf(state.from);
    const [across, down] = inPixels(from, spot).map(Math.abs);
    if (Math.min(across, down) < SQUARE_WITHIN) Object.assign(squared, across < down ? { x: from.x } : { y: from.y });
  }
  const path = nearest(pathsHere().map((one) => ({ path: one, far: distance(spot, footOn(one, spot)) })));
  if (path?.far <= PATH_REACH) return { path: path.path, spot: { ...footOn(path.path, squared), on: nameOf(path.path) } };
  return { spot: squared };
}

function footOn(path, spot) {
  const [start, end] = endsOf(path);
  const [[x, y], [towardsX, towardsY]] = [inPixels(start, end), inPixels(start, spot)];
  const share = Math.min(1, Math.max(0, (x * towardsX + y * towardsY) / (x * x + y * y || 1)));
  return { map: state.plan, x: start.x + share * (end.x - start.x), y: start.y + share * (end.y - start.y) };
}

export function draw() {
  showPicture();
  const focused = document.activeElement.dataset.name;
  const links = new Map(); // the ways to other plans, by the mark that they leave from
  for (const path of state.view.paths.filter((one) => !endsOf(one).every(isHere))) {
    for (const { name } of endsOf(path).filter(isHere)) links.set(name, [...(links.get(name) ?? []), path]);
  }
  const marks = state.view.marks.filter(isHere).map((mark) => markButton(mark, links.get(mark.name) ?? []));
  byId("plan-marks").replaceChildren(...marks);
  marks.find((mark) => mark.dataset.name === focused)?.focus({ preventScroll: true });
  drawLines();
  sheet.dataset.tool = state.tool;
  guide();
}

export function drawLines() {
  const steps = state.route?.steps?.filter((step) => step.map === state.plan) ?? [];
  const walked = steps.flatMap((step) => {
    const points = step.line.map(([x, y]) => ({ x, y }));
    return points.slice(1).map((point, at) => line(points[at], point, "walked"));
  });
  const head = drawing("path", { d: "M-4-6 5 0-4 6z" });
  const arrow = drawing("marker", { id: "arrow", orient: "auto", markerUnits: "userSpaceOnUse", overflow: "visible" }, head);
  byId("plan-lines").replaceChildren(arrow, ...pathsHere().flatMap(pathLines), ...walked);
}

function pathLines(path) {
  const [start, end] = endsOf(path);
  const middle = { x: (start.x + end.x) / 2, y: (start.y + end.y) / 2 };
  const parts = [line(start, end, isSelected(path) ? "edge chosen" : "edge"), line(start, end, `way ${path.by} ${closes(path) ? "closed" : ""}`)];
  if (path.one_way) parts.push(line(start, middle, "one-way"));
  const words = [path.by !== "walk" && MEANS[path.by], closes(path) && "Closed", state.tool === "scale" && path.metres && `${Math.round(path.metres * 10) / 10} m`];
  if (words.some(Boolean)) parts.push(drawing("text", { x: per(middle.x), y: per(middle.y), dy: -10 }, words.filter(Boolean).join(" · ")));
  return parts;
}

function markButton(mark, links) {
  const means = [...new Set(links.map((path) => (path.by === "walk" ? "Door" : MEANS[path.by]) + (closes(path) ? ", closed" : "")))];
  const isNamed = mark.role !== "waypoint";
  const isAnEnd = state.tool === "select" && [state.selected?.path?.start, state.selected?.path?.end].includes(mark.name);
  const caption = isNamed || isAnEnd ? mark.name : means.join(" · ");
  const label = [...new Set([caption, mark.name])].filter(Boolean).join(": ") + (REACH[mark.reach] ?? "");
  const isChosen = [state.selected?.mark, state.from].includes(mark.name);
  const reach = isNamed || mark.reach === "none" ? mark.reach : "";
  const node = element("button", { type: "button", class: "mark", "aria-label": label, "aria-pressed": isChosen, "data-name": mark.name });
  node.append(element("i", { class: `dot ${mark.role} ${reach} ${links.length ? "link" : ""}`, "data-facing": mark.facing }));
  if (caption) node.append(element("span", { class: mark.y < 8 || !isNamed || mark.facing === "up" ? "below" : "" }, caption));
  put(node, mark);
  return node;
}

export const put = (node, { x, y }) => Object.assign(node.style, { left: per(x), top: per(y) });

/** What a click at `spot` would do. */
export function guide(spot, isCross = false) {
  const parts = [];
  const from = spotOf(state.from);
  if (isHere(from)) parts.push(ring(from, 6, "start"));
  if (spot && ["corridor", "join", "place", "kiosk"].includes(state.tool)) {
    const to = hit(spot).spot;
    if (isHere(from)) parts.push(line(from, to, "next"));
    parts.push(ring(to, 9, "aim"));
  }
  if (isCross) parts.push(line({ ...spot, x: 0 }, { ...spot, x: 100 }, "cross"), line({ ...spot, y: 0 }, { ...spot, y: 100 }, "cross"));
  byId("plan-guide").replaceChildren(...parts);
}

async function showPicture() {
  const key = `${state.plan} ${state.view.plans.find((plan) => plan.name === state.plan).edition}`;
  if (key === shown) return;
  shown = key;
  sheet.ariaBusy = true;
  try {
    if (!addresses.has(key)) addresses.set(key, await call("plan-picture", { plan: state.plan }));
    if (shown !== key) return;
    picture.src = addresses.get(key);
    await picture.decode();
    sheet.style.setProperty("--shape", picture.naturalWidth / picture.naturalHeight);
    zoomBy(0);
    sheet.ariaBusy = false;
  } catch (error) {
    if (shown === key) complain(error.message);
  }
}

/** It keeps the same spot under the pointer, or in the middle. */
export function zoomBy(factor, pointer) {
  const viewport = byId("viewport");
  const frame = viewport.getBoundingClientRect();
  const fixed = pointer ?? { clientX: frame.left + frame.width / 2, clientY: frame.top + frame.height / 2 };
  const spot = spotAt(fixed);
  zoom = Math.min(MOST_ZOOM, Math.max(1, zoom * factor));
  sheet.style.setProperty("--zoom", zoom);
  const box = sheet.getBoundingClientRect();
  viewport.scrollBy(box.left + (box.width * spot.x) / 100 - fixed.clientX, box.top + (box.height * spot.y) / 100 - fixed.clientY);
}
