import { byId, element } from "/dom.js";
import { call, guarded } from "./api.js";

// The one place where text becomes markup: the server's template has escaped all that it quotes.
const asMarkup = { createHTML: (text) => text };
const policy = window.trustedTypes?.createPolicy("report", asMarkup) ?? asMarkup;
const days = () => Number(byId("period").value) || null;

export async function open() {
  byId("figures").innerHTML = policy.createHTML(await call("report", { days: days() }));
}

export const focus = () => byId("period").focus();
export const follow = (_, changed) => changed && open();

byId("period").onchange = guarded(open);
byId("save").onclick = guarded(async () => {
  const href = URL.createObjectURL(new Blob([await call("report", { days: days(), to_keep: true })], { type: "text/html" }));
  element("a", { href, download: `kiosk-report-${new Date().toLocaleDateString("sv")}.html` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
});
