// The departure board. The kiosk sends it afresh each minute.
import { byId, element, icon } from "./dom.js";
import { scene, watch } from "./link.js";
import { words } from "./words.js";

export function startBoard() {
  watch(["view", "board", "time", "visitorLanguage"], () => {
    const { view, board, time } = scene;
    byId("board").replaceChildren(...(view === "departures" && board ? drawBoard(board, time) : []));
  });
}

export function drawBoard({ title, departures, note }, time) {
  const heading = element("div", { class: "board-title" }, element("h2", {}, title), time ? element("p", {}, time) : "");
  const remark = note ? element("p", { class: "board-note" }, icon("fault"), note) : "";
  if (!departures.length) return [heading, remark];
  const head = element("tr", {}, ...["time", "route", "to"].map((name) => element("th", { scope: "col" }, words.board[name])));
  const aside = (text) => (text ? [" ", element("small", {}, text)] : []);
  const rows = departures.map(({ time, route, to, stop, day }) =>
    element(
      "tr",
      {},
      element("th", { scope: "row" }, time, ...aside(day)),
      element("td", {}, route && element("b", {}, route)),
      element("td", {}, to, ...aside(stop)),
    ),
  );
  return [heading, remark, element("table", {}, element("thead", {}, head), element("tbody", {}, ...rows))];
}
