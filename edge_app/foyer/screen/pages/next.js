// The buttons under an answer: a route's own, and the questions that naturally follow.
import { stepFreeButton } from "./access.js";
import { button, byId, element, iconButton, overflows } from "./dom.js";
import { enlargeCodes } from "./enlarged.js";
import { fetchData, scene, send, watch } from "./link.js";
import { routeOf } from "./moments.js";
import { openList, openTopic } from "./topics.js";
import { ask, openView } from "./touch.js";
import { words } from "./words.js";

const row = byId("next");

export function startNext() {
  watch(["reply", "view", "size", "stepFree"], showNext);
}

const item = (node) => element("li", {}, node);

function nextItem({ label, tap, ask: question, view, topic }) {
  return item(button(label, () => (tap ? send("tap", tap) : question ? ask(question) : view ? openView(view) : openTopic(topic))));
}

async function takeAway() {
  const { reply } = scene;
  const codes = await fetchData("route-codes");
  if (codes?.length && scene.reply === reply) enlargeCodes(codes);
}

/** Those that do not fit are listed behind one more button. */
function showNext() {
  const { next = [], urgent } = (scene.view === "answer" && scene.reply) || {};
  const hasRoute = scene.view === "answer" && routeOf(scene.reply) && !urgent;
  const own = hasRoute ? [stepFreeButton(words.route.step_free, "step-free"), iconButton("code", words.route.take_away, takeAway, { id: "take-route" })] : [];
  const items = next.map(nextItem);
  row.replaceChildren(...own.map(item), ...items);
  if (!items.length || !overflows(row)) return;
  row.append(item(button(words.next.more, () => openList(words.next.title, next.map(nextItem)), { class: "more" })));
  while (items.length && overflows(row)) items.pop().remove();
}
