// Turns the pages of a long card for a visitor who has not touched the screen, and perhaps cannot.
import { isStill, overflows } from "./dom.js";
import { scene, watch } from "./link.js";

const PAGE_MS = 9000;

let timer;

export function startPaging() {
  watch(["reply"], () => {
    clearInterval(timer);
    if (scene.reply) timer = setInterval(turnPages, PAGE_MS);
  });
  for (const name of ["pointerdown", "keydown", "wheel"]) addEventListener(name, () => clearInterval(timer));
}

function turnPages() {
  for (const card of [...document.querySelectorAll(".card.scrolls:not(.passage)")].filter(overflows)) {
    const atEnd = card.scrollTop + card.clientHeight >= card.scrollHeight - 2;
    if (!isStill()) card.scrollTo({ top: atEnd ? 0 : card.scrollTop + 0.8 * card.clientHeight, behavior: "smooth" });
  }
}
