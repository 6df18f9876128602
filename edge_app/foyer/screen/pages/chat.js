// The chat loop: things to ask, and the thought balloon's facts and tips. It is silent.
import { byId, element, fit, isStill } from "./dom.js";
import { hasTouch } from "./layout.js";
import { scene, watch } from "./link.js";
import { allQuestions, isAsleep, isDeaf } from "./moments.js";
import { questionItem } from "./touch.js";
import { isUnspaced, words } from "./words.js";

const BEAT_MS = 10_000;
const IDEAS = 4;
const LONGEST_IDEA = 60; // characters

let beat = 0;

export function startChat() {
  watch(["topics", "openings", "ready"], showIdeas);
  watch(["visitorLanguage", "venue", "ready", "open", "state", "visitor", "reply", "faults", "notice", "size"], showThought);
  setInterval(() => {
    if (scene.visitor || isStill() || isAsleep()) return;
    beat += 1;
    if (beat % 2 === 0) showIdeas();
    showThought();
  }, BEAT_MS);
}

/** Takes the topics in turn, and each topic's questions in turn. */
function showIdeas() {
  const isShort = (question) => question.length * (isUnspaced(question) ? 2 : 1) <= LONGEST_IDEA && !scene.openings.includes(question);
  const topics = scene.topics.map(([, questions]) => questions.filter(isShort)).filter(({ length }) => length);
  const ideas = new Set();
  const first = Math.floor(beat / 2) * IDEAS;
  for (let turn = first; scene.ready && topics.length && ideas.size < IDEAS && turn < first + allQuestions().length; turn++) {
    const questions = topics[turn % topics.length];
    ideas.add(questions[Math.floor(turn / topics.length) % questions.length]);
  }
  byId("idea-list").replaceChildren(...[...ideas].map(questionItem));
}

function showThought() {
  const [thought, title = ""] = scene.visitor ? [thoughtForVisitor()] : idleThought();
  byId("balloon").hidden = !thought && scene.state !== "thinking";
  if (byId("thought").textContent !== title + thought) {
    byId("thought").replaceChildren(title && element("b", {}, title), thought);
    if (!isStill()) byId("balloon").animate({ opacity: [0, 1] }, 300);
  }
  fit(byId("thought"), 0.72);
}

function idleThought() {
  if (!scene.ready || isAsleep()) return [""];
  const { facts } = scene.venue;
  if (facts.length && beat % 3 !== 2) return [facts[(beat - Math.floor(beat / 3)) % facts.length], words.tips.did_you_know];
  const { talk, plain, repeat, touch } = words.tips;
  const tips = [...(isDeaf() ? [] : [talk, repeat]), ...(hasTouch ? [touch] : []), plain];
  return [tips[(facts.length ? Math.floor(beat / 3) : beat) % tips.length]];
}

function thoughtForVisitor() {
  const { reply, state } = scene;
  const { thoughts } = words;
  if (!reply) return state === "listening" ? thoughts.listening : thoughts.greeting;
  if (reply.urgent || reply.mood === "urgent") return "";
  if (reply.outcome in thoughts) return thoughts[reply.outcome];
  if (state === "listening") return thoughts.follow_up;
  return reply.panels.some(({ places }) => places?.length) ? thoughts.map : "";
}
