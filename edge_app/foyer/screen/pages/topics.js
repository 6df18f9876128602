// Browsing: the A to Z, the days and the departures, and the topics, each of which opens to its questions.
import { button, byId, element, iconButton, setText } from "./dom.js";
import { scene, watch } from "./link.js";
import { openView, questionItem } from "./touch.js";
import { words } from "./words.js";

export function startTopics() {
  byId("all-topics").onclick = showTopics;
  watch(["view", "visitorLanguage"], () => (scene.view === "topics" ? showTopics() : show("", [], {})));
  watch(["has", "visitorLanguage", "board", "ready"], showShortcuts);
}

export function openList(title, items) {
  openView("topics");
  show(title, items, { canGoBack: true });
}

export function openTopic(name) {
  const [topic, questions = []] = scene.topics.find(([topic]) => topic === name) ?? [name];
  openList(nameOf(topic), questions.map(questionItem));
}

const nameOf = (topic) => (topic ? topic[0].toUpperCase() + topic.slice(1) : words.topics.other);

function shortcuts(prefix) {
  const { places, events, hours } = scene.has;
  const labels = { places: places && "places", days: events ? "events" : hours && "hours", departures: scene.board && "departures" };
  const shortcut = ([view, label]) => iconButton(view, words.buttons[label], () => openView(view), { id: `${prefix}-${view}` });
  return Object.entries(labels).filter(([, label]) => label).map((pair) => element("li", { class: "shortcut" }, shortcut(pair)));
}

function showShortcuts() {
  const items = scene.ready ? shortcuts("show") : [];
  // A button that is replaced under a finger loses the tap, and the board changes every minute.
  if (items.map((item) => item.textContent).join("") !== byId("shortcuts").textContent) byId("shortcuts").replaceChildren(...items);
}

function showTopics() {
  const ofTopics = scene.topics.length > 1;
  const topicItem = ([topic]) => element("li", {}, button(nameOf(topic), () => openTopic(topic)));
  const items = ofTopics ? scene.topics.map(topicItem) : (scene.topics[0]?.[1].map(questionItem) ?? []);
  show(words.topics.title, [...shortcuts("browse"), ...items], { ofTopics });
}

function show(title, items, { ofTopics = false, canGoBack = false }) {
  setText("topic-title", title);
  byId("all-topics").hidden = !canGoBack;
  byId("topic-list").classList.toggle("all", ofTopics);
  byId("topic-list").replaceChildren(...items);
  byId("topic-list").scrollTop = 0;
  if (title) byId("topic-title").focus();
}
