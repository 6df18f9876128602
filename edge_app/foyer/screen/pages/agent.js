// Chooses the character's pose, and keeps it blinking and looking about. The poses are in agent.css.
import { byId, isStill } from "./dom.js";
import { scene, watch } from "./link.js";
import { setExpression } from "./mouth.js";
import { isAsleep } from "./moments.js";

const BLINK_MS = 130;
const WAVE_MS = 2400;
const EXPRESSIONS = {
  greeting: ["grin", 1],
  pleased: ["rest", 1.3],
  thinking: ["hmm", 0.1],
  puzzled: ["hmm", -0.25],
  sorry: ["hmm", -0.4],
  urgent: ["hmm", -0.2],
  asleep: ["hmm", 0.4],
};

const agent = byId("agent");
let waving = null;

export async function startAgent() {
  const [doorway, figure] = await Promise.all(["/doorway.svg", "/agent.svg"].map(loadDrawing));
  byId("doorway").append(doorway);
  agent.append(figure);
  watch(["visitor"], wave);
  watch(["state", "reply", "provisional", "open", "ready", "notice"], strikePose);
  everySoOften(2500, 6000, blink);
  everySoOften(4000, 9000, lookAbout);
}

// Not fetch: parsing a string as markup is forbidden to this page.
function loadDrawing(address) {
  return new Promise((resolve) => {
    const request = new XMLHttpRequest();
    request.open("GET", address);
    request.onload = () => resolve(request.responseXML.documentElement);
    request.onerror = () => setTimeout(() => resolve(loadDrawing(address)), 1000);
    request.send();
  });
}

function choosePose() {
  const { state, reply } = scene;
  if (isAsleep()) return "asleep";
  if (state === "thinking" || !scene.ready) return "thinking";
  if (waving && !reply && !scene.provisional && state !== "speaking") return "greeting";
  if (state === "listening") return "listening";
  if (!reply) return "neutral";
  if (reply.mood !== "neutral" && (reply.mood !== "pleased" || state === "speaking")) return reply.mood;
  return reply.panels.length ? "showing" : "neutral";
}

function strikePose() {
  const pose = choosePose();
  if (scene.visitor || pose !== "neutral") agent.dataset.facing = pose === "showing" ? "right" : "front";
  agent.dataset.pose = pose;
  setExpression(...(EXPRESSIONS[pose] ?? ["rest", 1]));
}

function wave() {
  clearTimeout(waving);
  waving = scene.visitor && setTimeout(stopWaving, WAVE_MS);
  strikePose();
}

function stopWaving() {
  waving = null;
  strikePose();
}

function blink() {
  agent.classList.add("blinking");
  setTimeout(() => agent.classList.remove("blinking"), BLINK_MS);
}

function lookAbout() {
  if (!scene.visitor) agent.dataset.facing = ["left", "front", "right"][Math.floor(Math.random() * 3)];
}

function everySoOften(leastMs, mostMs, act) {
  setTimeout(() => {
    if (!isStill() && !isAsleep()) act();
    everySoOften(leastMs, mostMs, act);
  }, leastMs + Math.random() * (mostMs - leastMs));
}
