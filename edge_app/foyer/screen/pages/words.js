// The words on show, from a screen.toml. The default language's load with the page, so they stay when the kiosk is away.
import language from "/language.js";

export const defaultTag = language.tag;
export let { tag, words } = language;

/** Null is the default one. */
export function useLanguage(visitors) {
  ({ tag, words } = visitors ?? language);
  showFixedWords();
}

export const fill = (message, values) => message.replace(/\{(\w+)\}/g, (_, name) => values[name]);
export const asList = (names) => new Intl.ListFormat(tag, { type: "unit", style: "short" }).format(names);
export const asDate = (isoDate, form = { dateStyle: "long" }) => new Date(isoDate).toLocaleDateString(tag, { ...form, timeZone: "UTC" });

export const isUnspaced = (text) => /[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}]/u.test(text);

const SPELT_OUT = { ß: "ss", œ: "oe", æ: "ae" };
const SMALL_KANA = "ぁぃぅぇぉっゃゅょゎ"; // each comes just before its large form
const shifted = (letter, by) => String.fromCharCode(letter.charCodeAt(0) + by);
const folded = new Map(); // by language and letter

/** A letter keeps its accent only where it is a letter of its own, with a key: å in Swedish, but not ä in German. */
function fold(letter) {
  const kana = letter.replace(/[ァ-ヶ]/, (katakana) => shifted(katakana, -0x60));
  const bare = SMALL_KANA.includes(kana) ? shifted(kana, 1) : (SPELT_OUT[kana] ?? kana.normalize("NFKD").replace(/\p{M}/gu, ""));
  return words.keyboard.rows.join("").includes(letter) && letter.localeCompare(bare, tag, { sensitivity: "base" }) ? letter : bare;
}

function foldOnce(letter) {
  if (!folded.has(tag + letter)) folded.set(tag + letter, fold(letter));
  return folded.get(tag + letter);
}

/** As they are compared with what a visitor types: with no capitals, accents or punctuation, and in one kind of kana. */
export function plainWords(text) {
  const parted = text.normalize("NFKC").toLowerCase().replace(/(?<=(?<!\p{L})\p{L})['’](?=\p{L}{3})/gu, " "); // l’accueil is found by "acc"
  return parted.replace(/['’]/g, "").replace(/[^\0-\x7f]/gu, foldOnce).match(/[\p{L}\p{N}]+/gu) ?? [];
}

export const beginsWords = (typed, own) => typed.every((start) => own.some((word) => word.startsWith(start)));

/** A live caption comes in lower case, with a space between any two words. */
export const asWritten = (text) =>
  text
    .replace(/[\p{L}\p{M}\p{N}]+/gu, (word) => (Object.hasOwn(words.capitals, word) ? words.capitals[word] : word))
    .replace(/(?<=[\p{scx=Han}\p{scx=Hira}\p{scx=Kana}]) (?=[\p{scx=Han}\p{scx=Hira}\p{scx=Kana}])/gu, "");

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
