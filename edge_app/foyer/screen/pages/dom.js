// Builds elements. Strings only ever become text: the server's policy forbids the ways to make them markup.
const LONGEST_WORD = 20; // letters

export const byId = (id) => document.getElementById(id);

export function element(tag, attributes = {}, ...children) {
  return dress(document.createElement(tag), attributes, children);
}

export function drawing(tag, attributes = {}, ...children) {
  return dress(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

function dress(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

export function icon(name) {
  return drawing("svg", { class: "icon", "aria-hidden": true }, drawing("use", { href: `#icon-${name}` }));
}

export function button(label, onTap, attributes = {}) {
  const node = element("button", { type: "button", ...attributes }, label);
  node.onclick = onTap;
  return node;
}

export function iconButton(name, label, onTap, attributes = {}) {
  const node = button(icon(name), onTap, attributes);
  node.append(element("span", {}, label));
  return node;
}

export function setText(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

export const overflows = (box) => box.scrollHeight > box.clientHeight + 1;

/** Shrinks a box's text, by way of --fit, until it is all in view or is as small as `least` allows. */
export function fit(box, least = 0.7) {
  for (const scale of [1, (2 + least) / 3, (1 + 2 * least) / 3, least]) {
    box.style.setProperty("--fit", scale);
    if (!overflows(box)) return;
  }
}

/** Shows as much of the end of `text` as `box` has room for. A long question ends with its point. */
export function showEnd(id, text, box = byId(id)) {
  setText(id, text);
  const letters = [...text];
  for (let first = 0; first < letters.length && overflows(box); ) {
    const space = letters.slice(first, first + LONGEST_WORD).indexOf(" ");
    first += space < 0 ? LONGEST_WORD : space + 1;
    setText(id, `… ${letters.slice(first).join("")}`);
  }
}

/** For text that can scroll instead: it shrinks less for a visitor who has asked for it larger. */
export const fitOrScroll = (box, least) => fit(box, document.body.classList.contains("large") ? (1 + 2 * least) / 3 : least);

export const isStill = () => document.body.classList.contains("still");
