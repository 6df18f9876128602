// Choosing a language. Each one's own name is on the welcome, and one tap away from any other view.
import { button, byId, element, setText } from "./dom.js";
import { scene, send, watch } from "./link.js";
import { tag, words } from "./words.js";

const dialog = byId("languages");

export function startLanguages() {
  byId("show-languages").onclick = () => (theOther() ? choose(theOther()) : dialog.showModal());
  watch(["languages"], () => {
    document.body.dataset.languages = scene.languages.length;
    for (const list of document.querySelectorAll("ul.languages")) list.replaceChildren(...scene.languages.map(languageItem));
  });
  watch(["languages", "visitorLanguage"], showChosen);
  watch(["forgotten", "reply"], (parts) => (parts.forgotten || (parts.reply && parts.reply.outcome !== "noise")) && dialog.close());
}

/** With only two, there is nothing to choose among. */
const theOther = () => scene.languages.length === 2 && scene.languages.find(({ lang }) => lang !== tag);

function choose(language) {
  send("language", { tag: language.tag });
  dialog.close();
}

function languageItem(language) {
  const node = button(element("b", {}, language.name), () => choose(language), { lang: language.lang });
  node.append(" ", element("small", {}, language.invitation));
  return element("li", {}, node);
}

function showChosen() {
  const { name = words.buttons.language, lang = tag } = theOther() || {};
  Object.assign(byId("show-languages"), { hidden: !scene.languages.length, ariaHasPopup: theOther() ? null : "dialog", lang });
  setText("language-label", name);
  for (const node of document.querySelectorAll("ul.languages button")) node.ariaCurrent = node.lang === tag ? "true" : null;
}
