import { showFixedWords } from "./words.js";

showFixedWords();
const frames = [...document.querySelectorAll("iframe")];
for (const frame of frames) frame.src = `/${frame.name}${location.search}`;

// Each frame covers one monitor. Where the browser may not tell their sizes, the style sheet halves the window.
function cover(screens) {
  const monitors = screens.length === frames.length ? screens.toSorted((one, other) => one.left - other.left) : [];
  frames.forEach((frame, index) => {
    for (const side of ["width", "height"]) frame.style[side] = monitors.length ? `${monitors[index][side]}px` : "";
  });
}

const permission = await navigator.permissions.query({ name: "window-management" }).catch(() => null);
if (permission?.state === "granted") {
  const details = await getScreenDetails();
  const follow = () => cover(details.screens);
  details.onscreenschange = window.onresize = follow;
  follow();
}
