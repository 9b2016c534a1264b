// The line that tells of failures and of a lost connection, and Stop, which outlasts one.

import { byId } from "./dom.js";
import { isConnected, on, sendIfConnected } from "./link.js";
import { closeSheet } from "./sheet.js";

const BRIEFLY_MS = 6_000;
/** A connection that has died silently is noticed much later than this. */
const STOP_CONFIRMED_MS = 1_000;

let timer = 0;
/** Stop was pressed, and the hub has not confirmed it. */
let isStopOwed = sessionStorage.getItem("stop") !== null;

/** @param {string} [text] It shows for a while. Without it, the line tells of the connection. */
export function showStatus(text) {
  clearTimeout(timer);
  if (text) timer = setTimeout(showStatus, BRIEFLY_MS);
  const lost = isStopOwed
    ? "Not connected. Stop will be sent when the connection is back."
    : "Not connected. Trying again…";
  const waiting = isStopOwed ? "The computer has not confirmed Stop yet." : "";
  const shown = text ?? (isConnected() ? waiting : lost);
  byId("status").textContent = shown;
  byId("status").hidden = !shown;
  document.body.classList.toggle("lost", !isConnected());
}

for (const button of document.querySelectorAll(".stop")) {
  button.addEventListener("click", () => {
    isStopOwed = true;
    sessionStorage.setItem("stop", "");
    sendIfConnected("stop");
    clearTimeout(timer);
    timer = setTimeout(showStatus, isConnected() ? STOP_CONFIRMED_MS : 0);
  });
}
on("state", ({ canStop }) => document.body.classList.toggle("idle", !canStop));
on("stopped", () => {
  isStopOwed = false;
  sessionStorage.removeItem("stop");
  showStatus();
});
on("welcome", () => {
  if (isStopOwed) sendIfConnected("stop");
  showStatus();
});
on("lost", () => showStatus());
on("failed", ({ cause }) => {
  // A sheet would lie over the line.
  closeSheet();
  showStatus(cause);
});
on("refused", () => (byId("status").hidden = true));
