// What the page's address asks for.
export const layout = location.pathname.match(/^\/(agent|information)$/)?.[1] ?? "one";
export const hasTouch = new URLSearchParams(location.search).get("touch") !== "no";
