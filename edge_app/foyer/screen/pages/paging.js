// Turns the pages of a long panel or caption for a visitor who has not touched the screen, and perhaps cannot.
import { isStill, overflows } from "./dom.js";
import { scene, watch } from "./link.js";
import { turnRoute } from "./route.js";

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
  if (scene.state !== "speaking" && !isStill()) turnRoute();
  const scrolling = `.panel.scrolls:not(.passage, .board)${scene.state === "speaking" ? "" : ", #caption-space"}`;
  for (const panel of [...document.querySelectorAll(scrolling)].filter(overflows)) {
    const atEnd = panel.scrollTop + panel.clientHeight >= panel.scrollHeight - 2;
    if (!isStill()) panel.scrollTo({ top: atEnd ? 0 : panel.scrollTop + 0.8 * panel.clientHeight, behavior: "smooth" });
  }
}
