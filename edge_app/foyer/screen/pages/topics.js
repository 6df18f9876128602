// Browsing: the topics, then one topic's questions.
import { button, byId, element, setText } from "./dom.js";
import { scene, watch } from "./link.js";
import { questionItem } from "./touch.js";
import { words } from "./words.js";

export function startTopics() {
  byId("all-topics").onclick = showTopics;
  watch(["view"], () => (scene.view === "topics" ? showTopics() : show("", [], {})));
}

const nameOf = (topic) => (topic ? topic[0].toUpperCase() + topic.slice(1) : words.topics.other);

function showTopics() {
  if (scene.topics.length === 1) return show(words.topics.title, scene.topics[0][1].map(questionItem), {});
  const items = scene.topics.map(([topic, questions]) => {
    const open = () => show(nameOf(topic), questions.map(questionItem), { canGoBack: true });
    return element("li", {}, button(nameOf(topic), open));
  });
  show(words.topics.title, items, { ofTopics: true });
}

function show(title, items, { ofTopics = false, canGoBack = false }) {
  setText("topic-title", title);
  byId("all-topics").hidden = !canGoBack;
  byId("topic-list").classList.toggle("all", ofTopics);
  byId("topic-list").replaceChildren(...items);
  byId("topic-list").scrollTop = 0;
  if (title) byId("topic-title").focus();
}
