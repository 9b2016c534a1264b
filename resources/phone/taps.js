// A button's tap often puts something else under the finger, so the second half of a double tap is dropped.

/** People also tap again when the first tap seems to have done nothing. */
const DOUBLE_TAP_MS = 1_200;
const DOUBLE_TAP_PIXELS = 40;

let last = { timeStamp: -Infinity, clientX: 0, clientY: 0 };

/** @param {MouseEvent} event */
export function isSecondTap({ timeStamp, clientX, clientY }) {
  const distance = Math.hypot(clientX - last.clientX, clientY - last.clientY);
  return (
    timeStamp - last.timeStamp < DOUBLE_TAP_MS && distance < DOUBLE_TAP_PIXELS
  );
}

/** On a slow connection, the page comes under the finger long after the tap that asked for it. */
export function restartDoubleTap() {
  last = {
    clientX: last.clientX,
    clientY: last.clientY,
    timeStamp: performance.now(),
  };
}

/** @param {MouseEvent} event */
function dropSecondTap(event) {
  const button =
    event.target instanceof Element && event.target.closest("button");
  // Keys are meant to be tapped quickly. A keyboard's click has no detail.
  if (!button || !event.detail || button.matches("#keys *, #bar *")) return;
  // Stop must always work, but its neighbour takes its place once it has.
  if (isSecondTap(event) && !button.matches(".stop")) {
    event.preventDefault();
    event.stopPropagation();
  } else {
    last = event;
  }
}

addEventListener("click", dropSecondTap, { capture: true });
