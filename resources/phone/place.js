// Which screen shows. It is kept in the browser's history, so that Back and a reload work.

import { dispatch } from "./link.js";

/** @returns {Place} */
export function place() {
  return history.state ?? { route: "home", watched: null, depth: 0 };
}

/**
 * @param {Route} route
 * @param {BrowserId | null} watched The browser whose live view lies over that screen.
 */
export function goTo(route, watched = null) {
  const now = place();
  if (
    JSON.stringify([route, watched]) ===
    JSON.stringify([now.route, now.watched])
  )
    return;
  history.pushState({ route, watched, depth: now.depth + 1 }, "");
  dispatch({ type: "moved" });
}

export function goHome() {
  if (place().depth > 0) history.go(-place().depth);
}

addEventListener("popstate", () => {
  dispatch({ type: "moved" });
});
