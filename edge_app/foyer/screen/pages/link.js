// The connection to the kiosk, which mends itself, and the scene that comes over it.
import { defaultTag, useLanguage } from "./words.js";

const RETRY_MS = 1000;
const REPORT_MS = 5000;
const OFFLINE = { ready: false, state: "idle", visitor: false, provisional: "", reply: null, notice: null, faults: [], bell: "absent", stepFree: false, visitorLanguage: null, languages: [] };

export const scene = { ...OFFLINE, topics: [], openings: [], readings: {}, open: null, has: {} };
const watchers = [];
let socket;

/** Calls `watcher` whenever one of the named parts of the scene changes. */
export function watch(names, watcher) {
  watchers.push({ names, watcher });
}

export function change(parts) {
  Object.assign(scene, parts);
  if ("visitorLanguage" in parts) useLanguage(scene.visitorLanguage);
  for (const { names, watcher } of watchers) {
    if (names.some((name) => name in parts)) watcher(parts);
  }
}

export function send(type, fields = {}) {
  if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify({ type, ...fields }));
}

/** Null while the kiosk is away. */
export const fetchData = (name) => fetch(`/data/${name}`).then((response) => response.json()).catch(() => null);

/** The page's own time, which never jumps, for a moment that the kiosk gave by the wall clock. */
export const pageTime = (wallClockMs) => performance.now() + wallClockMs - Date.now();

export function connect() {
  change(OFFLINE);
  reconnect();
  setInterval(reportDrawing, REPORT_MS);
}

function reconnect() {
  socket = new WebSocket(`ws://${location.host}/scene`);
  let greeted = false;
  socket.onmessage = ({ data }) => {
    const parts = JSON.parse(data);
    if (parts.language && parts.language !== defaultTag) return location.reload();
    if (greeted) return change(parts);
    if (scene.release && scene.release !== parts.release) return location.reload();
    greeted = true;
    change(parts);
    reportDrawing();
  };
  socket.onclose = () => {
    if (greeted) change(OFFLINE);
    setTimeout(reconnect, RETRY_MS);
  };
}

// Timers still run in a page that has stopped drawing; animation frames do not.
let report;
function reportDrawing() {
  cancelAnimationFrame(report);
  report = requestAnimationFrame(() => send("drawn"));
}
