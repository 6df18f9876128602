import { button, byId, element, setText } from "/dom.js";
import { call, fetchSound, guarded } from "./api.js";
import { line, outcomeOf, paragraph, perCent, tag, titleOf } from "./parts.js";
import { listen, play } from "./sound.js";

let listening;

// The question can be typed meanwhile: on a large venue this reads every table.
export const open = () => void showStanding();

const showStanding = guarded(async () => {
  const { bundle, current } = await call("standing");
  byId("talk").disabled = !bundle;
  byId("try-note").hidden = current;
  const stale = "The venue has changed since its last build, and answers here come from that build. Build again under Publish.";
  setText("try-note", bundle ? stale : "This venue has not been built yet, so you see only the nearest examples. Build it under Publish.");
});

export const focus = () => byId("question").focus();
export const close = () => listening?.abort();

byId("asking").onsubmit = guarded(async (event) => {
  event.preventDefault();
  const text = byId("question").value;
  byId("question").select();
  await show(await call("ask", { text, same_visitor: byId("same-visitor").checked }));
});

byId("talk").onclick = guarded(async () => {
  if (listening) return listening.abort();
  listening = new AbortController();
  setText("talk", "Cancel");
  const showWords = (words) => {
    const text = words || "Listening…";
    if (byId("reply").textContent !== text) byId("reply").replaceChildren(paragraph(text, "said"));
  };
  byId("why").replaceChildren();
  const result = await listen(byId("same-visitor").checked, showWords, listening.signal).finally(() => {
    listening = null;
    setText("talk", "Speak");
    byId("reply").replaceChildren();
  });
  if (result) await show(result);
});

async function show({ reply, readings = [], advice }) {
  const say = () => play(fetchSound("speech"));
  byId("reply").replaceChildren(reply ? replyCard(reply, guarded(say)) : "");
  const slots = Object.entries(reply?.slots ?? advice?.slots ?? {}).map(([kind, name]) => line(name, "", tag(kind)));
  const heard = readings.slice(0, 4).map((text, index) => line(text, index ? "" : `In ${reply.speaker === "child" ? "a child" : "an adult"}’s voice`));
  const nearest = (advice?.nearest ?? []).map(({ text, id, likeness }) => line(text, id ?? "off topic", tag(perCent(likeness))));
  const candidates = (reply?.candidates ?? []).slice(0, 4).map(({ id, score }) => line(titleOf(id), id, tag(perCent(score))));
  byId("why").replaceChildren(
    heard.length ? listCard("What was heard", heard) : "",
    candidates.length ? listCard("The kiosk’s best answers", candidates) : "",
    listCard("Nearest examples", nearest, "None yet."),
    listCard("Slots", slots, "It names nothing from the lexicon."),
  );
  if (reply?.outcome === "clarify") byId("same-visitor").checked = true;
  if (reply && byId("aloud").checked) await say();
}

function replyCard(reply, say) {
  const rows = (reply.table?.rows ?? []).map((cells) => element("tr", {}, ...cells.map((cell) => element("td", {}, cell))));
  const outcome = tag(outcomeOf(reply), ["unknown", "noise"].includes(reply.outcome));
  return element(
    "div",
    { class: "card" },
    reply.heard ? paragraph(reply.heard, "said") : "",
    paragraph(reply.text, "large"),
    rows.length ? element("table", {}, ...rows) : "",
    element("p", { class: "row" }, element("span", { class: "grows" }, outcome), button("Hear it", say)),
  );
}

function listCard(title, lines, otherwise) {
  const body = lines.length ? element("ul", { class: "lines" }, ...lines) : paragraph(otherwise, "muted");
  return element("section", { class: "card" }, element("h3", {}, title), body);
}
