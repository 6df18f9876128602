// Each text of the venue beside its translation, with what is missing or out of date first.
import { button, byId, element, setText } from "/dom.js";
import { call, guarded } from "./api.js";
import { counted, paragraph, tag } from "./parts.js";

const TAGS = { emergency: "Emergency", notice: "Notice", old: "The original has changed, so this is not said", optional: "Optional" };
const list = byId("translation-list");
let view = null;
let lines = new Map(); // kept from one view to the next, with whatever has been typed into them
let language = "";
let turn = 0; // so that a slow reply never replaces a later one

export const focus = () => (list.querySelector("textarea") ?? byId("translations-title")).focus();
export const follow = (_, changed) => void (changed && guarded(open)());

export async function open() {
  const asked = ++turn;
  const shown = { language, search: byId("translation-search").value, everything: byId("all-translations").checked };
  const next = await call("translations", { shown });
  if ((asked !== turn && view) || JSON.stringify(next) === JSON.stringify(view)) return;
  view = next;
  show();
}

function show() {
  const focused = document.activeElement;
  const place = [...list.children].findIndex((line) => line.contains(focused));
  const wasOnLanguage = byId("translation-languages").contains(focused);
  const chosen = view.languages.find(({ tag }) => tag === view.language);
  byId("translation-languages").replaceChildren(...view.languages.map(languageButton));
  setText("translations-note", summary(chosen));
  const identity = (text) => [view.language, text.key, text.state].join();
  const unsaved = [...lines].filter(([, line]) => line.isEdited()); // a search must not lose them
  const shown = view.texts.map((text) => [identity(text), lines.get(identity(text)) ?? textLine(text, chosen.name)]);
  lines = new Map([...unsaved, ...shown]);
  list.replaceChildren(...shown.map(([, line]) => line));
  setText("more-translations", `And ${view.more.toLocaleString("en")} more. Work down the list, or search.`);
  byId("more-translations").hidden = !view.more;
  if (wasOnLanguage) byId("translation-languages").querySelector(".primary").focus();
  if (place < 0) return;
  const next = focused.isConnected ? focused : (list.children[place] ?? list.lastChild)?.querySelector("textarea");
  (next ?? byId("translations-title")).focus();
}

function summary(chosen) {
  if (!chosen) return "This venue has one language. List more under “languages” in venue.toml.";
  if (byId("translation-search").value.trim() && !view.texts.length) return "Nothing has those words.";
  return chosen.waiting ? `${counted(chosen.waiting, "text")} to do in ${chosen.name}` : `Everything is translated into ${chosen.name}`;
}

function languageButton({ tag, name, waiting }) {
  const isChosen = tag === view.language;
  const choose = () => ((language = tag), open());
  return button(waiting ? `${name} (${waiting})` : name, guarded(choose), { class: isChosen ? "primary" : "", "aria-pressed": String(isChosen) });
}

function textLine(text, languageName) {
  const { key, state, column, subject, original, translation } = text;
  const { language } = view;
  const title = `${subject}: ${column.replaceAll("_", " ")}`;
  const box = element("textarea", { lang: language, rows: 2, maxlength: 4000, "aria-label": `${title}, in ${languageName}` }, translation);
  const isSetting = text.table === "settings";
  const act = async (action, values = {}) => {
    await call(action, { language, key, ...values });
    box.value = translation; // it is saved, and this line is about to be replaced
    await open();
  };
  const control = (caption, action, style = "") => button(caption, guarded(action), { class: `small ${style}`, "aria-label": `${caption}: ${title}` });
  const save = () => act("translate", { translation: box.value });
  const controls = element("p", { class: "row" });
  if (!isSetting) controls.append(control("Save", save, "primary"));
  if (state === "old") controls.append(control("Still right", () => act("still-right")));
  if (state === "missing" && !isSetting && !column.endsWith("answer")) controls.append(control("Keep as it is", () => act("translate", { translation: original })));
  if (isSetting) controls.append(element("small", { class: "muted" }, `Type this into venue.toml, as ${column}:${language} = …`));
  box.readOnly = isSetting;
  box.onkeydown = (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && !isSetting && guarded(save)();
  const tags = [text.priority, state].filter((name) => TAGS[name]).map((name) => tag(TAGS[name], ["emergency", "old"].includes(name)));
  const heading = element("p", { class: "row" }, element("b", { title: text.place }, title), ...tags);
  const source = Object.assign(paragraph(original, "original"), { lang: view.default });
  const line = element("li", {}, heading, source, element("form", {}, box, controls));
  return Object.assign(line, { isEdited: () => box.value !== translation });
}

byId("translation-search").oninput = byId("all-translations").onchange = guarded(open);
