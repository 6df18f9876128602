// Any day's events and opening hours, from today onwards.
import { button, byId, element, icon, setText } from "./dom.js";
import { fetchData, scene, send, watch } from "./link.js";
import { asDate, fill, words } from "./words.js";

const WEEK = 7;
const DAY_MS = 86_400_000;
const IN_FULL = { weekday: "long", day: "numeric", month: "long" };

let ahead = 0; // days after the first that can be chosen

export function startDays() {
  byId("week-before").onclick = () => choose(Math.max(0, ahead - WEEK));
  byId("week-after").onclick = () => choose(ahead + WEEK);
  byId("week").append(...Array.from({ length: WEEK }, (_, place) => button("", () => choose(weekStart() + place))));
  watch(["view", "today", "firstDay"], () => scene.view === "days" && choose(0));
  watch(["visitorLanguage"], () => scene.view === "days" && choose(ahead));
  watch(["view"], () => scene.view === "days" || byId("day-sheet").replaceChildren());
}

const weekStart = () => ahead - (ahead % WEEK);
const dayAt = (count) => new Date(Date.parse(scene.firstDay) + count * DAY_MS).toISOString().slice(0, 10);
const inFull = (day) => asDate(day, day.slice(0, 4) === scene.today?.slice(0, 4) ? IN_FULL : { ...IN_FULL, year: "numeric" });

async function choose(count) {
  ahead = count;
  byId("week-before").disabled = ahead < WEEK;
  [...byId("week").children].forEach((node, place) => {
    const day = dayAt(weekStart() + place);
    node.replaceChildren(element("small", {}, asDate(day, { weekday: "short" })), " ", String(Number(day.slice(8))));
    node.ariaPressed = day === dayAt(ahead);
  });
  const sheet = await fetchData(`days/${dayAt(ahead)}`);
  if (scene.view === "days" && sheet?.day === dayAt(ahead)) show(sheet);
}

function show({ day, events, nextEventDay, hours }) {
  setText("day-title", day === scene.today ? fill(words.days.today, { day: inFull(day) }) : inFull(day));
  byId("day-doubt").hidden = Boolean(scene.today);
  const section = (title, ...content) => element("section", { class: "panel" }, element("h3", {}, title), ...content);
  const nothing = (text) => element("p", { class: "nothing" }, text);
  const skip = () => choose((Date.parse(nextEventDay) - Date.parse(scene.firstDay)) / DAY_MS);
  const onwards = nextEventDay ? button(fill(words.days.next_event, { day: inFull(nextEventDay) }), skip) : "";
  const programme = events?.length ? [element("ul", {}, ...events.map(eventItem))] : [nothing(words.days.no_events), onwards];
  const opening = hours.length ? element("dl", {}, ...hours.map(hoursItem)) : nothing(words.days.no_hours);
  byId("day-sheet").replaceChildren(
    ...(events ? [section(words.days.events, ...programme)] : []),
    ...(scene.has.hours ? [section(words.days.hours, opening)] : []),
  );
  byId("day-sheet").scrollTop = 0;
}

function eventItem({ when, title, description, place, way }) {
  const about = element("div", {}, element("small", {}, when), element("b", {}, title), description && element("p", {}, description));
  const where = way ? button(place, () => send("tap", way.tap)) : element("span", {}, place);
  if (way) where.prepend(icon("places"));
  return element("li", {}, about, where);
}

function hoursItem({ name, times, closed, note }) {
  const remark = note ? element("small", {}, words.days[note]) : "";
  const term = element("dt", {}, name ?? (scene.venue.name || words.days.venue));
  return element("div", {}, term, element("dd", { class: closed ? "closed" : "" }, times, remark));
}
