// Draws the mouth from a few numbers, so that any shape can melt into any other.
import { byId } from "./dom.js";

// Half the width, the opening, how round it is, and how far the teeth and the tongue show. The names are lips.py's.
const SHAPES = {
  rest: [21, 0, 0, 0, 0],
  closed: [19, 0, 0.3, 0, 0],
  "lip-bite": [20, 7, 0.1, 9, 0],
  tongue: [20, 16, 0.2, 5, 1],
  teeth: [23, 10, 0.1, 7, 0],
  pursed: [15, 15, 0.8, 6, 0],
  ajar: [20, 18, 0.3, 3, 0.3],
  wide: [24, 33, 0.35, 5, 0.4],
  half: [25, 23, 0.15, 5, 0.4],
  spread: [27, 14, 0, 6, 0.2],
  round: [16, 28, 1, 0, 0.3],
  "small-round": [10, 16, 1, 0, 0],
  grin: [26, 22, 0, 4, 0.5],
  hmm: [11, 0, 0, 0, 0],
};

let expression = { shape: "rest", smile: 1 };

/** Sets how the mouth looks between words. `smile` runs from -1 to 1. */
export function setExpression(shape, smile) {
  expression = { shape, smile };
  drawMouth("rest", "rest", 0);
}

export function drawMouth(from, to, blend) {
  const [start, end] = [from, to].map((name) => SHAPES[name === "rest" ? expression.shape : name]);
  const [width, open, round, teeth, tongue] = start.map((value, index) => value + (end[index] - value) * blend);
  const curve = expression.smile * (1 - round) * Math.max(3, 11 - open / 2);
  const corner = 4 + open * round * 0.35 - curve / 2;
  const top = corner + curve - open * round * 0.45;
  const bottom = top + open;
  const lip = (middle, x) => {
    const [reach, pull] = [x * (0.55 + 0.45 * Math.min(1, round + open / 45)), corner + ((middle - corner) * 4) / 3];
    return `C${-reach} ${pull} ${reach} ${pull} ${x} ${corner}`;
  };
  byId("mouth").setAttribute("d", `M${-width} ${corner}${lip(top, width)}${lip(bottom, -width)}z`);
  byId("teeth").setAttribute("height", teeth > 0.5 ? 21.5 + top + teeth : 0);
  byId("tongue").setAttribute("cy", bottom + 6 - tongue * 11);
}
