// What several tabs show: the venue's answers by name, outcomes in words, lists, and sticks.
import { byId, element } from "/dom.js";
import { call, sentence } from "./api.js";

export const venue = { answers: new Map(), entries: [], languages: [] };

export async function loadVenue() {
  const { answers, entries, languages } = await call("choices");
  Object.assign(venue, { answers: new Map(answers.map((answer) => [answer.id, answer])), entries, languages });
}

export const titleOf = (id) => (id ? (venue.answers.get(id)?.title ?? id.replaceAll("_", " ")) : "Off topic");
export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
export const perCent = (share) => `${Math.round(100 * share)}%`;
export const tag = (text, bad = false) => element("span", { class: bad ? "tag bad" : "tag" }, text);
export const paragraph = (text, style = "") => element("p", { class: style }, text);
export const languageName = (code) => new Intl.DisplayNames("en", { type: "language" }).of(code);
/** With no `language`, the text is in the venue's default one. */
export const inLanguage = (text, language, style = "") => element("span", { lang: language || venue.languages[0], class: style }, text);
export const offer = (id, values) => byId(id).replaceChildren(...values.map((value) => element("option", { value })));

export const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
export const holdsWords = (text, search) => folded(search).split(/\s+/).every((word) => folded(text).includes(word));

/** A row of a list: some text, a note under it, and something at its end. */
export function line(text, note, ...end) {
  return element("li", {}, element("span", {}, text, note ? element("small", {}, note) : ""), ...end);
}

const OUTCOMES = {
  answered: "Answered",
  builtin: "Built-in answer",
  clarify: "Asked back",
  found: "Read from a document",
  unknown: "Declined",
  noise: "Taken for noise",
};
const REASONS = {
  "low-score": "no answer was close enough",
  "off-topic": "it seemed off topic",
  misheard: "it was not heard clearly",
  "unknown-name": "it names something unknown",
  "missing-slot": "it does not say which",
  "out-of-date": "the answer has expired",
};

export function outcomeOf({ outcome, reason, id, urgent }) {
  if (urgent) return "Sent to help, since someone may be in danger";
  const detail = id ? `as “${titleOf(id)}”` : REASONS[reason] && `since ${REASONS[reason]}`;
  return [OUTCOMES[outcome], detail].filter(Boolean).join(" ");
}

export async function offerDrives(input) {
  const drives = await call("drives");
  offer("drives", drives);
  input.value ||= drives.length === 1 ? drives[0] : (sessionStorage.stick ?? "");
}

export async function serviceStick(action, values, log) {
  log.replaceChildren(paragraph("Working. Leave the stick in."));
  try {
    const { lines, warnings } = await call(action, values);
    sessionStorage.stick = values.stick;
    log.replaceChildren(...lines.map((text) => paragraph(sentence(text))), ...warnings.map((text) => paragraph(sentence(text), "warning")));
  } catch (error) {
    log.replaceChildren(paragraph(error.message, "warning"));
  }
}
