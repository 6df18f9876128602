// Draws each kind of panel that panels.py chooses, except a route, which has route.js.
import { drawBoard } from "./board.js";
import { button, element, icon } from "./dom.js";
import { drawCode, enlarge } from "./enlarged.js";
import { drawPicture } from "./picture.js";
import { fill, words } from "./words.js";

const PICTURES_AT_ONCE = 2; // any more would each be too small to read

export function drawPanels(panels) {
  const drawn = panels.map((panel) => ({ picture, page, table, passage, board })[panel.kind](panel));
  const pictures = drawn.filter((node) => node.matches(".picture"));
  if (pictures.length <= PICTURES_AT_ONCE) return drawn;
  const others = drawn.filter((node) => !pictures.includes(node));
  const screenfuls = [];
  while (pictures.length) screenfuls.push(element("div", {}, ...pictures.splice(0, PICTURES_AT_ONCE)));
  return [scrollingPanel("pictures", words.labels.pictures, ...screenfuls), ...others];
}

function scrollingPanel(kind, label, ...children) {
  return element("div", { class: `panel scrolls ${kind}`, tabindex: 0, role: "group", "aria-label": label }, ...children);
}

const heading = (title) => (title ? element("h2", {}, title) : "");

function table({ table: { title, header, rows, more } }) {
  const top = [heading(title), more && element("p", { class: "cut" }, more)];
  if (rows.every((row) => row.length === 1)) {
    const items = rows.map(([text]) => element("li", {}, text));
    return scrollingPanel("text", title, ...top, element("ul", {}, ...items));
  }
  const cell = (text, scope) => (text && scope ? element("th", { scope }, text) : element("td", {}, text));
  const row = (texts, scopeOf) => element("tr", {}, ...texts.map((text, column) => cell(text, scopeOf(column))));
  const head = header.length ? element("thead", {}, row(header, () => "col")) : "";
  const body = element("tbody", {}, ...rows.map((texts) => row(texts, (column) => column === 0 && "row")));
  return scrollingPanel("text", title, ...top, element("table", {}, head, body));
}

function board({ board }) {
  return scrollingPanel("text board", board.title, ...drawBoard(board));
}

function passage({ passage: { title, before, text, after } }) {
  const paragraph = element("p", {}, `${before} `, element("mark", {}, text), ` ${after}`);
  return scrollingPanel("text passage", title, heading(title), paragraph);
}

function page({ address }) {
  const frame = element("iframe", { sandbox: "allow-same-origin", src: address, title: words.labels.page, tabindex: -1 });
  frame.onload = async () => {
    const inner = frame.contentDocument;
    if (!inner) return;
    const cut = inner.querySelector("template.cut");
    if (cut) frame.before(element("p", { class: "cut" }, fill(words.page.cut, cut.dataset)));
    fitPage(frame);
    await inner.fonts.ready;
    fitPage(frame);
  };
  return scrollingPanel("page", words.labels.page, frame);
}

export function fitPage(frame) {
  const [outer, inner] = [getComputedStyle(document.documentElement), frame.contentDocument?.documentElement];
  if (!inner) return;
  inner.style.fontSize = outer.fontSize;
  inner.style.setProperty("--deep", outer.getPropertyValue("--deep"));
  frame.style.height = 0; // or it could only ever grow
  frame.style.height = `${inner.scrollHeight}px`;
}

function picture(panel) {
  const node = button(drawPicture(panel), () => enlarge(drawPicture(panel)), { class: "panel picture" });
  node.append(icon("enlarge"));
  return node;
}

export function drawTakeaway({ isLink, rows }) {
  const node = button(isLink ? words.buttons.scan_link : words.buttons.scan_text, () => enlarge(drawCode(rows)));
  node.prepend(drawCode(rows));
  return node;
}
