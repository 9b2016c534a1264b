// Marks the control that the guard stopped, so that the person finds it in the live view.

/* global judgedUnder */
/* exported clearMark, markStopped */

/** The white ring keeps the mark visible on a page of its own colour. */
const MARK = {
  outline: "3px solid #f59e0b",
  outlineOffset: "3px",
  boxShadow: "0 0 0 8px #ffffff",
};

/** @type {Animation | null} An animation changes how an element looks without changing the page. */
let stopMark = null;

/** @param {{ ticket: number }} request */
function markStopped({ ticket }) {
  clearMark();
  const { control } = judgedUnder(ticket);
  stopMark = control.animate([MARK, MARK], { fill: "forwards" });
}

function clearMark() {
  stopMark?.cancel();
  stopMark = null;
}
