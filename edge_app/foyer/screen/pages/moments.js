// Readings of the scene that several parts of the page share.
import { scene } from "./link.js";

// The demo stays awake: someone is always looking at it.
export const isAsleep = () => scene.open === false && scene.ready && !(scene.visitor || scene.notice || scene.browserSound);
export const hasFault = (name) => scene.faults.some(({ part }) => part === name);
export const isDeaf = () => hasFault("microphone");
export const routeOf = (reply) => reply?.panels.find(({ kind }) => kind === "route");
export const allQuestions = () => scene.topics.flatMap(([, questions]) => questions);
