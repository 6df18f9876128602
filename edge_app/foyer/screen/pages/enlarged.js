// The dialog in which a picture or a QR code has the whole screen.
import { button, byId, drawing, element, setText } from "./dom.js";
import { fill, words } from "./words.js";

const QUIET_ZONE = 4; // the blank modules that the QR standard asks for on each side

export function enlarge(content, ...beside) {
  byId("enlarged-space").replaceChildren(content);
  byId("enlarged-beside").replaceChildren(...beside);
  byId("enlarged").showModal();
}

export function closeEnlarged() {
  byId("enlarged").close();
  for (const id of ["enlarged-space", "enlarged-beside"]) byId(id).replaceChildren();
}

/** A long route takes several codes, which are shown in turn. */
export function enlargeCodes(codes) {
  let at = 0;
  const turn = (by) => {
    at = (at + by) % codes.length;
    byId("enlarged-space").replaceChildren(drawCode(codes[at]));
    setText("code-number", codes.length > 1 ? fill(words.route.code_number, { number: at + 1, count: codes.length }) : "");
  };
  const next = codes.length > 1 ? button(words.route.next_code, () => turn(1), { class: "primary" }) : "";
  enlarge("", element("p", {}, words.route.how_to_scan), element("p", { id: "code-number", role: "status" }), next);
  turn(0);
}

export function drawCode(rows) {
  const runs = rows.flatMap((row, y) => [...row.matchAll(/1+/g)].map((run) => `M${run.index} ${y}h${run[0].length}v1H${run.index}z`));
  const side = rows.length + 2 * QUIET_ZONE;
  const viewBox = `${-QUIET_ZONE} ${-QUIET_ZONE} ${side} ${side}`;
  return drawing("svg", { class: "code", viewBox, "aria-hidden": true }, drawing("path", { d: runs.join("") }));
}
