// A double tap is one tap. Otherwise the second lands on whatever the first brought up.
const DOUBLE_TAP_MS = 600; // generous, for a hand that shakes
const SAME_SPOT_PX = 32;
const TAPPED_REPEATEDLY = ".keys, input, #week-before, #week-after, #staff-keys, #staff-volume";

let last = { at: -Infinity };

export function startTapGuard() {
  addEventListener("click", guard, { capture: true });
}

function guard(event) {
  if (!event.detail) return; // made by a key
  const tap = { at: performance.now(), x: event.clientX, y: event.clientY, group: event.target.closest(TAPPED_REPEATEDLY) };
  const isDouble = tap.at - last.at < DOUBLE_TAP_MS && Math.hypot(tap.x - last.x, tap.y - last.y) < SAME_SPOT_PX;
  if (isDouble && !(tap.group && tap.group === last.group)) {
    event.preventDefault();
    event.stopImmediatePropagation();
  } else {
    last = tap;
  }
}
