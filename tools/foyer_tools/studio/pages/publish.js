import { byId, element, setText } from "/dom.js";
import { call, guarded, sentence } from "./api.js";
import { counted, offerDrives, outcomeOf, paragraph, serviceStick } from "./parts.js";

const MOST_PROBLEMS = 30;
const KINDS = {
  lost: "No longer answered",
  different: "Given another answer",
  gained: "Now answered",
  reworded: "The same answer, reworded",
};

let standing = {};
let job = {};

export async function open() {
  job = await call("progress");
  standing = await call("standing");
  show();
  await offerDrives(byId("stick-out"));
}

export const focus = () => byId("build").focus();

export async function follow(_, changed) {
  if (job.state === "running") {
    const next = await call("progress");
    if (next.state !== "running") return open();
    job = next;
    show();
  } else if (changed) await open();
}

byId("build").onclick = guarded(async () => {
  job = await call("build");
  byId("written").replaceChildren();
  show();
  byId("stop").focus();
});

byId("stop").onclick = guarded(async () => {
  await call("stop");
  await open();
  focus();
});

byId("writing").onsubmit = guarded(async (event) => {
  event.preventDefault();
  await open(); // the venue may have changed while this tab was on show
  const although_behind = !standing.current;
  if (although_behind && !confirm("The venue has changed since the last build. Write that older build to the stick?")) return;
  const values = { stick: byId("stick-out").value, set_clock: byId("set-clock").checked, although_behind };
  await serviceStick("write-stick", values, byId("written"));
});

function show() {
  const running = job.state === "running";
  const { bundle, errors, warnings } = standing;
  byId("stop").hidden = byId("progress").hidden = !running;
  byId("build").disabled = running || errors.length > 0;
  byId("write").disabled = running || !bundle || standing.catching_up;
  setText("standing", describeStanding());
  setText("step", `${job.step}…`);
  const bar = byId("progress").querySelector("progress");
  if (job.percent === null) bar.removeAttribute("value");
  else bar.value = job.percent;
  const problems = errors.length ? errors : warnings;
  const more = problems.length > MOST_PROBLEMS ? [`And ${problems.length - MOST_PROBLEMS} more; “foyer check” lists them all.`] : [];
  byId("problems").replaceChildren(...[...problems.slice(0, MOST_PROBLEMS), ...more].map((text) => paragraph(sentence(text), "warning")));
  const lines = job.lines.filter((text) => !warnings.includes(text));
  byId("build-log").replaceChildren(...lines.map((text) => paragraph(sentence(text), job.state === "failed" ? "warning" : "")));
  setText("compared", describeComparison());
  byId("changes").replaceChildren(...Object.keys(KINDS).filter((kind) => job.counts[kind]).map(changesOf));
}

function describeStanding() {
  const { bundle, current, errors, catching_up, failure } = standing;
  if (job.state === "running") return "Building. You can go on working meanwhile.";
  if (errors.length) return `The venue has ${counted(errors.length, "error")} to mend first.`;
  if (job.state === "failed") return "The build failed, and nothing has changed.";
  if (!bundle) return "This venue has not been built here yet. The first build takes longest.";
  if (catching_up) return "Learning the latest changes…";
  if (failure) return `The venue has changed, and building it again failed: ${sentence(failure)}`;
  return current ? `Build ${bundle.version} is up to date.` : `The venue has changed since build ${bundle.version}.`;
}

function describeComparison() {
  if (job.state !== "done") return "Choose Build to ask past questions again, and compare with what visitors were told.";
  if (!job.replayed) return "There are no past questions to compare.";
  const changed = Object.values(job.counts).reduce((sum, count) => sum + count, 0);
  const among = job.replayed < job.asked ? `, the labelled and most asked of ${job.asked.toLocaleString("en")}` : "";
  return `Of ${counted(job.replayed, "past question")}${among}, ${changed ? changed.toLocaleString("en") : "none"} would now be answered differently.`;
}

function changesOf(kind) {
  const row = (tag, cells) => element("tr", {}, ...cells.map((cell) => element(tag, {}, cell)));
  const changes = job.changes.filter((change) => change.kind === kind);
  const rows = changes.map((change) => {
    const before = outcomeOf({ outcome: change.outcome_before, id: change.id_before });
    return row("td", [change.question, change.count.toLocaleString("en"), before, change.text]);
  });
  const head = element("thead", {}, row("th", ["Question", "Asked", "Before", "Now"]));
  const shown = changes.length < job.counts[kind] ? `, of which ${changes.length} are shown` : "";
  const summary = element("summary", {}, element("b", {}, KINDS[kind]), `: ${job.counts[kind].toLocaleString("en")}${shown}`);
  const table = element("table", { class: "changes" }, head, element("tbody", {}, ...rows));
  return element("details", changes.length <= 12 ? { open: "" } : {}, summary, table);
}
