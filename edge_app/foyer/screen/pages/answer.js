// Shows a reply: what was heard, the caption, the panels and what to ask next.
import { drawPanels, drawTakeaway } from "./panels.js";
import { byId, element, fit, overflows, setText, showEnd } from "./dom.js";
import { layout } from "./layout.js";
import { scene, watch } from "./link.js";
import { questionItem } from "./touch.js";
import { withCapitals } from "./words.js";

let captionWords = [];

export function startAnswers() {
  watch(["reply", "provisional", "view", "size"], showHeard);
  watch(["reply"], showReply);
  watch(["reply", "view", "size"], fitText);
  new ResizeObserver(fitText).observe(byId("heard"));
}

export function markSaid(count) {
  for (const word of captionWords.slice(0, count)) word.className ||= "said";
  captionWords[count - 1]?.scrollIntoView({ block: "nearest" });
}

function showHeard() {
  byId("heard").classList.toggle("provisional", Boolean(scene.provisional));
  showEnd("heard", withCapitals(scene.provisional) || (scene.reply?.heard ?? ""));
}

function showReply() {
  const { text = "", mood = "", outcome = "", panels = [], suggestions = [], takeaway } = scene.reply ?? {};
  Object.assign(document.body.dataset, { mood, outcome });
  const pieces = text.match(/\S+|\s+/g) ?? [];
  byId("caption").replaceChildren(...pieces.map((piece) => (piece.trim() ? element("span", {}, piece) : piece)));
  captionWords = [...byId("caption").children];
  byId("caption-space").scrollTop = 0;
  setText("announcer", text);
  byId("suggestions").replaceChildren(...suggestions.map(questionItem));
  if (layout === "agent") return;
  byId("panels").replaceChildren(...drawPanels(panels));
  byId("takeaway").replaceChildren(...(takeaway ? [drawTakeaway(takeaway)] : []));
  byId("enlarged").close();
  byId("enlarged-space").replaceChildren();
}

/** A caption shrinks first, and then takes room from the panels. */
function fitCaption() {
  const space = byId("caption-space");
  const besidePanels = byId("panels").childElementCount > 0;
  byId("result").classList.remove("wordy");
  fit(space, besidePanels ? 0.72 : 0.48);
  byId("result").classList.toggle("wordy", besidePanels && overflows(space));
}

function fitText() {
  if (scene.view !== "answer") return;
  fit(byId("suggestions"), 0.75);
  fitCaption();
  for (const panel of document.querySelectorAll(".panel.text")) {
    fit(panel, 0.76);
    panel.querySelector("mark")?.scrollIntoView({ block: "nearest" });
  }
}
