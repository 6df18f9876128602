// The Plans tab's dialogs: a new plan, and the name of what was clicked.
import { button, byId, element } from "/dom.js";
import { call } from "./api.js";
import { open } from "./dialogs.js";
import { holdsWords } from "./parts.js";
import { act, inTurn, state, titleOf } from "./plan-state.js";

const MOST_OFFERED = 24;
const MOST_MEGABYTES = 48;

let previews = 0; // only the latest is shown

function contentOf(file) {
  if (file.size > MOST_MEGABYTES * 2 ** 20) throw new Error(`${file.name} is larger than the limit of ${MOST_MEGABYTES} MB. Save the one page, or a smaller picture.`);
  return new Promise((resolve, reject) => {
    const onload = ({ target }) => resolve(target.result.split(",")[1] ?? "");
    Object.assign(new FileReader(), { onload, onerror: () => reject(new Error(`${file.name} cannot be read.`)) }).readAsDataURL(file);
  });
}

/** `dropped` is a list of files. `spare` names the venue's pictures that are not shown as plans. */
export function addPlan(spare, onAdded, dropped) {
  const { form, attempt } = open("plan-dialog", "", async (values) => {
    if (!values.spare && !file.files.length) throw new Error("Choose a file first.");
    await onAdded(values.spare || (await call("add-plan", { title: values.title, ...(await chosen()) })));
  });
  const { file, page, title } = form.elements;
  const chosen = async () => ({ file: file.files[0].name, content: await contentOf(file.files[0]), page: Number(page.value) || 1 });
  const showPicture = (address, isNew) => {
    Object.assign(byId("plan-preview"), { hidden: !address }, address && { src: address });
    byId("plan-fields").hidden = !isNew;
    form.querySelector("[role=alert]")?.remove();
    return false; // the dialog stays open
  };
  const preview = async () => {
    const number = ++previews;
    try {
      const { picture, pages } = await call("preview-plan", await chosen());
      if (number !== previews) return;
      page.max = pages;
      byId("page-field").hidden = pages === 1;
      showPicture(picture, true);
    } catch (error) {
      if (number === previews) attempt(() => Promise.reject(error));
    }
  };
  file.onchange = async () => {
    Object.assign(form.elements.spare, { value: "" });
    page.value = 1;
    showPicture("", false);
    if (!file.files.length) return;
    title.value = titleOf(file.files[0].name);
    await preview();
    title.select();
  };
  page.oninput = () => page.validity.valid && page.value && preview();
  form.elements.spare.replaceChildren(...["", ...spare].map((name) => element("option", { value: name }, name)));
  form.elements.spare.onchange = ({ target }) => {
    file.value = "";
    previews += 1;
    attempt(async () => showPicture(target.value && (await call("plan-picture", { plan: target.value })), false));
  };
  byId("spare-field").hidden = !spare.length;
  showPicture("", false);
  if (dropped) {
    file.files = dropped;
    file.onchange();
  }
}

export function nameMark(role, at) {
  const place = async (name) => {
    await inTurn(() => act("place-mark", { name, role, at }));
    state.show();
  };
  const { form, attempt } = open("mark-dialog", "", ({ name }) => place(name));
  const { name } = form.elements;
  byId("mark-title").textContent = role === "kiosk" ? "Which kiosk stands here?" : "Which place is here?";
  name.placeholder = role === "kiosk" ? "Such as Entrance" : "As visitors know it, such as Café";
  name.oninput = () => {
    const waiting = state.view.marks.filter((mark) => !mark.map && mark.role === role && holdsWords(mark.name, name.value));
    byId("unplaced").replaceChildren(...waiting.slice(0, MOST_OFFERED).map((mark) => button(mark.name, () => attempt(() => place(mark.name)), { class: "small" })));
    byId("unplaced").hidden = !waiting.length;
  };
  name.oninput();
}
