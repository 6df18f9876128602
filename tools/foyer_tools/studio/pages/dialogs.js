// The dialogs. Each stays open, with what was typed, until its work has succeeded.
import { button, byId, element } from "/dom.js";
import { folded, holdsWords, offer, offerDrives, paragraph, serviceStick, titleOf, venue } from "./parts.js";

const MOST_FOUND = 40;
const INSIDE_A_WORD = String.raw`[[\p{L}\p{N}]--[\p{scx=Han}\p{scx=Hira}\p{scx=Kana}]]`; // Japanese shows no ends of words

export function open(id, said, submit) {
  const dialog = byId(id);
  const form = dialog.querySelector("form");
  const trouble = element("p", { class: "warning", role: "alert" });
  let working = false;
  const attempt = async (work) => {
    if (working) return;
    working = true;
    try {
      if ((await work()) !== false) dialog.close();
    } catch (error) {
      trouble.textContent = error.message;
      form.lastElementChild.before(trouble);
    }
    working = false;
  };
  form.reset();
  form.querySelector("[role=alert]")?.remove();
  form.querySelector(".said")?.replaceChildren(said);
  form.querySelector(".cancel").onclick = () => dialog.close();
  form.onsubmit = (event) => {
    event.preventDefault();
    attempt(() => submit(Object.fromEntries(new FormData(form))));
  };
  dialog.showModal();
  return { form, attempt };
}

export function choice(id, onPick, ...keys) {
  const text = id ? venue.answers.get(id)?.text : "The kiosk should not answer this.";
  const label = element("span", {}, titleOf(id), element("small", { class: "clipped" }, text ?? ""));
  const node = button(label, onPick, { class: "choice" });
  node.append(...keys.map((key) => element("kbd", {}, key)));
  return node;
}

export function pickAnswer(onPick, isOffered = () => true) {
  let found = [];
  const { form, attempt } = open("pick-dialog", "", () => found.length > 0 && onPick(found[0].id));
  const list = () => {
    const matches = (text) => holdsWords(text, form.search.value);
    const all = [...venue.answers.values()].filter(isOffered).filter(({ id, title, text, topic }) => matches(`${id} ${title} ${text} ${topic}`));
    const named = ({ id, title }) => matches(`${id} ${title}`);
    found = all.sort((one, other) => named(other) - named(one)).slice(0, MOST_FOUND);
    const choices = found.map(({ id }, index) => choice(id, () => attempt(() => onPick(id)), ...(index ? [] : ["Enter"])));
    byId("found").replaceChildren(...(choices.length ? choices : [paragraph("No answer has those words.", "muted")]));
  };
  form.oninput = list;
  form.onkeydown = (event) => {
    const stops = [form.search, ...byId("found").querySelectorAll("button")];
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    stops[stops.indexOf(document.activeElement) + step]?.focus();
  };
  list();
}

export function writeAnswer(said, onWritten, filled = {}) {
  offer("topics", [...new Set([...venue.answers.values()].map(({ topic }) => topic).filter(Boolean))]);
  const { form } = open("new-dialog", said, onWritten);
  for (const [name, value] of Object.entries(filled)) form[name].value = value;
  form.onkeydown = (event) => {
    if (event.key !== "Enter") return;
    if (event.target === form.answer) form.question.focus(); // an answer is one paragraph
    else if (event.target === form.question && !event.shiftKey) form.requestSubmit();
    else return;
    event.preventDefault();
  };
}

export function correctWords(said, onCorrected) {
  open("words-dialog", said, ({ words }) => onCorrected(words)).form.words.value = said;
}

export function correctSlot(said, onCorrected, onNamed) {
  const caption = ({ kind, name }) => `${name} (${kind})`;
  offer("entries", venue.entries.map(caption));
  open("slot-dialog", said, (fields) => {
    const typed = folded(fields.entry).trim();
    const [entry, other] = venue.entries.filter((one) => [caption(one), one.name].map(folded).includes(typed));
    const words = fields.said.trim();
    const pattern = new RegExp(`(?<!${INSIDE_A_WORD})${words.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")}(?!${INSIDE_A_WORD})`, "iv");
    if (!words || !pattern.test(said)) throw new Error("Those words are not in the question.");
    if (!entry || other) throw new Error("Pick a name from the list. A new one goes in the venue’s lexicon.");
    return fields.why === "called" ? onNamed(entry, words) : onCorrected(said.replace(pattern, () => entry.name));
  });
}

export function readStick() {
  const log = byId("import-dialog").querySelector(".log");
  log.replaceChildren();
  const { form } = open("import-dialog", "", async ({ stick }) => {
    await serviceStick("read-stick", { stick }, log);
    return false;
  });
  return offerDrives(form.stick);
}
