// Calls the studio's server, with the secret that came in the address.
import { byId } from "/dom.js";

const ALERT_MS = 10000;
let alertTimer;

async function post(action, values) {
  const headers = { "Foyer-Secret": sessionStorage.secret ?? "" };
  const response = await fetch(`/api/${action}`, { method: "POST", headers, body: JSON.stringify(values) }).catch(() => {
    throw new Error("The studio has stopped. Start it again with “foyer studio”, and open its new address.");
  });
  if (!response.ok) throw new Error(sentence(await response.text()));
  return response;
}

export const call = async (action, values = {}) => (await post(action, values)).json();
export const fetchSound = async (action, values = {}) => (await post(action, values)).arrayBuffer();

/** Takes the secret out of the address. It may be a ticket that works once, for which the server gives the real one. */
export async function enter() {
  if (location.hash) sessionStorage.secret = location.hash.slice(1);
  history.replaceState(null, "", "/");
  sessionStorage.secret = await call("enter");
}

/** The server words its messages for a terminal. One that starts with a path keeps its letter case. */
export const sentence = (text) => text.replace(/`([^`]*)`/g, "“$1”").replace(/^[a-z](?=[a-z]* )/, (letter) => letter.toUpperCase());

export function complain(text) {
  byId("alert").textContent = text;
  clearTimeout(alertTimer);
  alertTimer = setTimeout(() => (byId("alert").textContent = ""), ALERT_MS);
}

/** Wraps a handler, so that what goes wrong in it is shown. */
export const guarded = (handler) => async (...values) => {
  complain("");
  try {
    await handler(...values);
  } catch (error) {
    complain(error.message);
  }
};
