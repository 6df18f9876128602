// What the Plans tab knows, and the one way in which its parts change the tables.
import { call, complain } from "./api.js";

export const state = {
  view: { errors: [], plans: [], marks: [], paths: [] },
  marks: new Map(), // by name
  plan: "", // the one that is shown
  tool: "select",
  selected: null, // { mark: name } or { path: its name }
  from: null, // where the path being drawn starts: a mark's name, or a spot
  route: null, // the one being tried
  show() {},
};

let queue = Promise.resolve();

/** Clicks may come faster than they are saved, so each waits for those before it. */
export function inTurn(work) {
  const done = queue.then(work);
  queue = done.catch(() => {});
  return done;
}

/** For a handler: what goes wrong is shown, and the plan goes back to what the tables hold. */
export const attempt = (work) =>
  inTurn(async () => {
    complain("");
    try {
      await work();
    } catch (error) {
      complain(error.message);
    }
    state.show();
  });

export async function act(action, values) {
  const { last, ...view } = await call(action, values);
  state.view = { plans: [], marks: [], paths: [], ...view };
  state.marks = new Map(state.view.marks.map((mark) => [mark.name, mark]));
  if (!selectedMark() && !selectedPath()) state.selected = null;
  if (typeof state.from === "string" && !state.marks.get(state.from)?.map) state.from = null;
  return last;
}

export const nameOf = ({ start, end, by }) => ({ start, end, by });
export const selectedMark = () => state.view.marks.find((mark) => mark.map && mark.name === state.selected?.mark);
export const isSelected = (path) => ["start", "end", "by"].every((key) => path[key] === state.selected?.path?.[key]);
export const selectedPath = () => state.view.paths.find(isSelected);
export const endsOf = (path) => [path.start, path.end].map((name) => state.marks.get(name));
export const spotOf = (end) => (typeof end === "string" ? state.marks.get(end) : end);
export const titleOf = (plan) => plan.replace(/\.\w+$/, "").replace(/[-_]+/g, " ").replace(/^./, (letter) => letter.toUpperCase());
export const today = () => new Date().toLocaleDateString("sv"); // which is written as ISO dates are
export const MEANS = { walk: "Corridor", stairs: "Stairs", lift: "Lift", ramp: "Ramp", escalator: "Escalator" };

/** Whether it is closed now, or will be. */
export const closes = (path) => Boolean(path.closed_until ? path.closed_until >= today() : path.closed_from);
