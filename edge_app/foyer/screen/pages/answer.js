// Shows a reply: what was heard, the caption, the panels and what to ask next.
import { drawPanels, drawTakeaway, fitPage } from "./panels.js";
import { byId, element, fit, fitOrScroll, overflows, setText, showEnd } from "./dom.js";
import { closeEnlarged } from "./enlarged.js";
import { layout } from "./layout.js";
import { scene, watch } from "./link.js";
import { routeOf } from "./moments.js";
import { drawRoute, dropRoute, followVoice } from "./route.js";
import { questionItem } from "./touch.js";
import { asWritten, defaultTag, tag } from "./words.js";

let captionWords = [];

export function startAnswers() {
  watch(["reply"], showReply);
  watch(["reply", "provisional", "view", "size"], showHeard);
  watch(["reply", "view", "size"], fitText);
  new ResizeObserver(fitText).observe(byId("heard"));
}

export function markSaid(count) {
  followVoice(count);
  captionWords.slice(0, count).forEach((word, at) => (word.className = at === count - 1 ? "said now" : "said"));
  if (byId("caption").contains(captionWords[count - 1] ?? null)) captionWords[count - 1].scrollIntoView({ block: "nearest" });
}

function showHeard() {
  byId("heard").classList.toggle("provisional", Boolean(scene.provisional));
  showEnd("heard", asWritten(scene.provisional) || (scene.reply?.heard ?? ""));
}

function showReply() {
  const { text = "", words = [], language = tag, kept, mood = "", outcome = "", panels = [], suggestions = [], takeaway } = scene.reply ?? {};
  Object.assign(document.body.dataset, { mood, outcome });
  captionWords = words.map(([word, , untranslated]) => element("span", { ...(untranslated && { lang: defaultTag }), ...(kept && { class: "said" }) }, word));
  const withSpaces = (start, end) => captionWords.slice(start, end).flatMap((word, at) => [word, words[start + at][1]]);
  byId("caption").replaceChildren(...withSpaces(0));
  for (const id of ["heard", "caption", "panels", "announcer"]) byId(id).lang = language; // it stays when the visitor chooses another
  byId("caption-space").scrollTop = 0;
  const inParts = words.map(([word, space, untranslated]) => (untranslated ? element("span", { lang: defaultTag }, word + space) : word + space));
  if (byId("announcer").textContent !== text.trimStart()) byId("announcer").replaceChildren(...inParts);
  byId("announcer").normalize();
  byId("suggestions").replaceChildren(...suggestions.map(questionItem));
  if (layout === "agent") return;
  const route = routeOf(scene.reply);
  dropRoute();
  byId("panels").replaceChildren(...(route ? [drawRoute(route, withSpaces)] : drawPanels(panels)));
  byId("takeaway").replaceChildren(...(takeaway ? [drawTakeaway(takeaway)] : []));
  closeEnlarged();
}

/** A caption shrinks first, then takes room from the panels, and last from the agent. */
function fitCaption() {
  const space = byId("caption-space");
  const besidePanels = byId("panels").childElementCount > 0;
  byId("result").classList.remove("wordy");
  fitOrScroll(space, besidePanels ? 0.72 : 0.48);
  byId("result").classList.toggle("wordy", besidePanels && overflows(space));
  if (overflows(space) && !document.body.matches(".roomy, .urgent")) {
    document.body.classList.add("roomy");
    fitCaption();
  }
}

function fitText() {
  if (scene.view !== "answer") return;
  fit(byId("suggestions"), 0.75);
  fitCaption();
  document.querySelectorAll("#panels iframe[style]").forEach(fitPage);
  for (const panel of document.querySelectorAll(".panel.text:not(.board)")) {
    fitOrScroll(panel, 0.76);
    panel.querySelector("mark")?.scrollIntoView({ block: "nearest" });
  }
}
