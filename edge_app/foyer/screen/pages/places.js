// The A to Z, which narrows with each letter. What is typed here stays in the page.
import { button, byId, element } from "./dom.js";
import { startKeys } from "./keys.js";
import { fetchData, scene, send, watch } from "./link.js";
import { ask } from "./touch.js";
import { beginsWords, fill, isUnspaced, plainWords, tag, words } from "./words.js";

const AT_ONCE = 40; // rows; more are added as the list is scrolled
const FEWEST_LETTERS_INSIDE = 3; // fewer are inside nearly every name

const [field, list] = [byId("place-search"), byId("place-list")];
let places = [];
let loadedFrom = null; // the bundle's version, and the language
let found = [];

export function startPlaces() {
  const clear = startKeys(byId("place-keys"), field, search);
  byId("place-form").onsubmit = (event) => {
    event.preventDefault();
    list.querySelector("button")?.[found.length === 1 ? "click" : "focus"]();
  };
  list.onclick = ({ target }) => target.closest("button") && (field.value = "");
  list.onscroll = () => list.scrollTop + 3 * list.clientHeight > list.scrollHeight && showMore();
  watch(["view", "visitorLanguage"], async () => {
    if (scene.view !== "places") return search();
    field.focus();
    await load();
    search();
  });
  watch(["bundle"], clear);
}

const source = () => `${scene.bundle} ${tag}`;

async function load() {
  const wanted = source();
  if (loadedFrom === wanted) return;
  const rows = (await fetchData("places")) ?? [];
  if (wanted !== source()) return;
  const { compare } = new Intl.Collator(tag, { numeric: true });
  const sortedBy = ([name, , , , readings]) => readings[0] ?? name;
  const searchable = (typed, text) => ({ text, words: plainWords(typed), letters: plainWords(typed).join("") });
  places = rows.sort((one, other) => compare(sortedBy(one), sortedBy(other))).map(([name, kind, others, plainName, readings], at) => {
    const isShared = name === rows[at - 1]?.[0] || name === rows[at + 1]?.[0];
    const [own, ...rest] = [name, ...others].map((text, number) => [text, ...readings.slice(number, number + 1)].map((typed) => searchable(typed, text)));
    return { name, kind, plainName, hint: isShared ? kind : "", own, others: rest.flat() };
  });
  loadedFrom = rows.length ? wanted : null;
}

/** Names that begin so come first, then those with such a word, and at each stage a place's own before its others. */
function matching(typed) {
  const letters = typed.join("");
  if (!letters) return places;
  const begins = (name) => name.letters.startsWith(letters);
  const hasWords = (name) => beginsWords(typed, name.words);
  // Some languages have no spaces, and one character of theirs may be a word.
  const isLongEnough = letters.length >= FEWEST_LETTERS_INSIDE || /\p{Ideographic}/u.test(letters) || (letters.length > 1 && isUnspaced(letters));
  const contains = (name) => isLongEnough && name.letters.includes(letters);
  const stages = [[begins, "own"], [hasWords, "own"], [begins, "others"], [hasWords, "others"], [contains, "own"], [contains, "others"]];
  const ranks = stages.map(() => []);
  for (const place of places) {
    for (const [rank, [test, names]] of stages.entries()) {
      const name = place[names].find(test);
      if (!name) continue;
      ranks[rank].push(names === "own" ? place : { ...place, hint: name.text });
      break;
    }
  }
  return ranks.flat();
}

function search() {
  const isShown = scene.view === "places";
  const text = isShown ? field.value.trim() : "";
  found = isShown ? matching(plainWords(text)) : [];
  list.replaceChildren();
  list.scrollTop = 0;
  showMore();
  byId("place-count").textContent = text ? fill(words.places.count, { count: found.length }) : "";
  if (!text || found.length) return;
  const instead = button(fill(words.places.ask_instead, { text }), () => ask(text), { class: "primary" });
  list.append(element("li", { class: "none" }, element("p", {}, words.places.none), instead));
}

function showMore() {
  const shown = list.childElementCount;
  for (const { name, kind, plainName, hint } of found.slice(shown, shown + AT_ONCE)) {
    const label = element("span", {}, name, hint && element("small", {}, " ", hint));
    list.append(element("li", {}, button(label, () => send("tap", { kind, name: plainName }))));
  }
}
