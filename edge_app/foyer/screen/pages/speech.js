// Moves the lips and the caption in time with the sound. It draws only while there is some.
import { markSaid } from "./answer.js";
import { pageTime, scene, watch } from "./link.js";
import { drawMouth } from "./mouth.js";

const BLEND_MS = 60; // one shape melts into the next over this long, centred on the change of sound
const DISPLAY_LAG_MS = 20; // a frame reaches the glass about one refresh after it is drawn
const LONGEST_WAIT_MS = 120_000; // any more, and the clock was set while the message was on its way

let shapes = [];
let cues = [];
let frame = null;

export function startSpeech() {
  watch(["state", "reply"], hush);
  watch(["speech"], () => add(scene.speech));
}

function add(speech) {
  const start = pageTime(speech.startsAt);
  if (start - performance.now() > LONGEST_WAIT_MS) return;
  const timed = (list) => list.map(([ms, value]) => ({ at: start + ms, value }));
  if (!shapes.length) shapes.push({ at: -Infinity, value: "rest" });
  else if (shapes.length > 1 && shapes.at(-1).at > start - BLEND_MS) shapes.pop(); // it runs on from the last piece
  shapes.push(...timed([...speech.shapes, [speech.duration, "rest"]]));
  cues.push(...timed(speech.cues));
  frame ??= requestAnimationFrame(draw);
}

function hush() {
  cancelAnimationFrame(frame);
  [shapes, cues, frame] = [[], [], null];
  drawMouth("rest", "rest", 0);
}

function draw() {
  const now = performance.now() + DISPLAY_LAG_MS;
  while (cues.length && cues[0].at <= now) markSaid(cues.shift().value);
  while (shapes.length > 1 && now >= shapes[1].at + blendMs() / 2) shapes.shift();
  if (shapes.length < 2) return hush();
  const [from, to] = shapes;
  drawMouth(from.value, to.value, Math.max(0, 0.5 + (now - to.at) / blendMs()));
  frame = requestAnimationFrame(draw);
}

// A short sound still gets its whole shape, or the lips would never meet for a "b".
function blendMs() {
  const [from, to, next] = shapes;
  return Math.max(1, Math.min(BLEND_MS, to.at - from.at, (next?.at ?? Infinity) - to.at));
}
