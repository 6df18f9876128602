// Forgets a visitor. The page keeps its own time, so their words go even if the kiosk has frozen.
import { isAdjusted } from "./access.js";
import { byId } from "./dom.js";
import { hasTouch } from "./layout.js";
import { change, pageTime, scene, send, watch } from "./link.js";
import { isVisitorsTouch } from "./touch.js";

const AHEAD_OF_KIOSK_MS = 5000;
const TO_ANSWER_MS = 20_000; // the least that WCAG allows
const LONGEST_SPEECH_MS = 600_000; // any more, and the clock was set meanwhile

const question = byId("more-time");
let touched = false; // in this visit
let voiceEndsAt = 0;
let timer = null;

export function startLeaving() {
  // Not on pointerdown: the question must stay under the finger until the tap is over.
  for (const name of ["pointerup", "pointercancel", "click", "keydown", "wheel"]) addEventListener(name, noteTouch, { capture: true });
  question.onmousedown = (event) => event.preventDefault(); // the caret stays in the field
  byId("done").onclick = finish;
  watch(["visitor"], () => scene.visitor || forget());
  watch(["reply", "state"], (parts) => {
    const fellSilent = voiceEndsAt && scene.state !== "speaking";
    if (parts.reply || fellSilent) voiceEndsAt = 0;
    if (parts.reply || (fellSilent && scene.reply)) wait();
  });
  watch(["provisional"], () => scene.provisional && timer === null && wait());
  watch(["speech"], () => {
    voiceEndsAt = pageTime(scene.speech.startsAt) + scene.speech.duration;
    if (scene.reply) wait();
  });
}

function noteTouch(event) {
  if (!isVisitorsTouch(event)) return;
  touched = true;
  wait();
}

function wait() {
  const speakingMs = Math.min(Math.max(voiceEndsAt - performance.now(), 0), LONGEST_SPEECH_MS);
  const readingMs = 1000 * (scene.reply?.urgent ? scene.urgentReadingS : scene.readingS);
  clearTimeout(timer);
  timer = setTimeout(ask, speakingMs + readingMs - AHEAD_OF_KIOSK_MS);
  question.hidePopover();
}

function ask() {
  const hasSomethingToLose = scene.view !== "home" || byId("question").value || byId("place-search").value || byId("remedies").open || byId("access").open || isAdjusted();
  if (hasTouch && touched && hasSomethingToLose) {
    send("touch"); // the kiosk waits for the answer too
    question.showPopover();
  }
  timer = setTimeout(giveUp, TO_ANSWER_MS);
}

const giveUp = () => (question.matches(":popover-open") && scene.state === "idle" ? finish() : forget());

function finish() {
  send("finish");
  forget();
}

function forget() {
  clearTimeout(timer);
  [touched, timer] = [false, null];
  question.hidePopover();
  change({ forgotten: true, reply: null, provisional: "" });
}
