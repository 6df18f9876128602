// The words of the kiosk's language, from its screen.toml. They load with the page, so they stay when the kiosk is away.
import language from "/language.js";

export const { tag, words } = language;

export const fill = (message, values) => message.replace(/\{(\w+)\}/g, (_, name) => values[name]);
export const asList = (names) => new Intl.ListFormat(tag, { type: "unit", style: "short" }).format(names);
export const asDate = (isoDate, form = { dateStyle: "long" }) => new Date(isoDate).toLocaleDateString(tag, { ...form, timeZone: "UTC" });

/** As they are compared with what a visitor types: with no capitals, accents or punctuation. */
export const plainWords = (text) => text.normalize("NFKD").toLowerCase().replace(/[\p{M}'’]/gu, "").match(/[\p{L}\p{N}]+/gu) ?? [];
export const beginsWords = (typed, own) => typed.every((start) => own.some((word) => word.startsWith(start)));

const capitals = new Map(Object.entries(words.capitals));
export const withCapitals = (text) => text.replace(/[\p{L}\p{M}\p{N}]+/gu, (word) => capitals.get(word) ?? word);

/** Gives the page's fixed elements their words. Each names its own, such as data-text="buttons.done". */
export function showFixedWords() {
  document.documentElement.lang = tag;
  document.documentElement.style.setProperty("--more", JSON.stringify(`${words.buttons.more} ↓`));
  for (const [name, property] of Object.entries({ text: "textContent", label: "ariaLabel", title: "title", placeholder: "placeholder" })) {
    for (const node of document.querySelectorAll(`[data-${name}]`)) {
      const [table, key] = node.dataset[name].split(".");
      node[property] = words[table][key];
    }
  }
}
