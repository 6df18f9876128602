// A picture, which is a map when it has places or "you are here" marked on it.
import { element } from "./dom.js";
import { asList, fill, words } from "./words.js";

const SIDES = { place: ["above", "right", "left", "below"], here: ["below", "right", "left", "above"] };

/** `overlay` has a function that draws on the picture once its shape is known, and the words for that. */
export function drawPicture({ address, places, here }, overlay) {
  const marks = places.map((place) => mark("place", place, place.name));
  if (here) marks.push(mark("here", here, words.map.here));
  const names = asList(places.map(({ name }) => name));
  const alt = overlay?.alt ?? (places.length ? fill(words.labels.map, { places: names }) : words.labels.picture);
  const image = element("img", { src: address, alt });
  const frame = element("div", { class: "frame", hidden: "" }, image, ...marks);
  const space = element("div", { class: "picture-space" }, frame);
  image.onerror = () => space.closest(".panel")?.remove();
  image.onload = () => {
    const ratio = image.naturalWidth / image.naturalHeight || 1;
    frame.style.setProperty("--ratio", ratio);
    overlay?.draw(frame, ratio);
    frame.hidden = false;
    new ResizeObserver(() => placeLabels(marks, space)).observe(space);
  };
  return space;
}

function mark(kind, { x, y }, name) {
  const node = element("div", { class: `mark ${kind}` }, element("span", {}, name));
  node.style.setProperty("--x", x);
  node.style.setProperty("--y", y);
  return node;
}

/** Puts each label on the side of its mark where it hides least of the other marks and strays least from the panel.
 * Of a route's badges that would hide one another, a change of floor is kept first. */
function placeLabels(marks, space) {
  const bounds = space.getBoundingClientRect();
  const rem = parseFloat(getComputedStyle(document.documentElement).fontSize);
  const taken = marks.map((node) => {
    const { x, y } = node.getBoundingClientRect();
    return new DOMRect(x - 0.7 * rem, y - (node.matches(".place") ? 1.8 : 0.7) * rem, 1.4 * rem, 1.6 * rem);
  });
  for (const badge of [...space.querySelectorAll(".badge:has(.icon)"), ...space.querySelectorAll(".badge:not(:has(.icon))")]) {
    const box = badge.getBoundingClientRect();
    const isCrowded = taken.some((other) => overlap(box, other) > 0.1 * box.width * box.height);
    if (!badge.classList.toggle("crowded", isCrowded)) taken.push(box);
  }
  for (const line of space.querySelectorAll(".line")) taken.push(...stretches(line, rem));
  for (const node of marks) {
    const label = node.firstChild;
    const trials = SIDES[node.classList[1]].map((side) => {
      label.dataset.side = side;
      const box = label.getBoundingClientRect();
      const outside = box.width * box.height - overlap(box, bounds);
      return { side, box, cost: Math.round(taken.reduce((sum, other) => sum + overlap(box, other), outside)) };
    });
    const [best] = trials.sort((one, other) => one.cost - other.cost);
    label.dataset.side = best.side;
    taken.push(best.box);
  }
}

/** A box round each stretch of a route's line. */
function stretches(line, rem) {
  const points = [...line.points].map((point) => point.matrixTransform(line.getScreenCTM() ?? line.ownerSVGElement.createSVGMatrix()));
  return points.slice(1).map(({ x, y }, at) => {
    const [width, height] = [Math.abs(x - points[at].x), Math.abs(y - points[at].y)];
    return new DOMRect(Math.min(x, points[at].x) - rem / 2, Math.min(y, points[at].y) - rem / 2, width + rem, height + rem);
  });
}

function overlap(one, other) {
  const width = Math.min(one.right, other.right) - Math.max(one.left, other.left);
  const height = Math.min(one.bottom, other.bottom) - Math.max(one.top, other.top);
  return Math.max(0, width) * Math.max(0, height);
}
