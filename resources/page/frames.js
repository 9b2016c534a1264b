// Carries points between a frame and the document that holds it.

/* global Problem, controlAround, elementAt, elementOf, isFrame, labelOf,
   numberOf, outOfReach, receiverOf, scrollerOf */
/* exported aimThrough, frameOrigin, pointAt */

/**
 * Where a frame's content starts in this viewport, and how it is scaled.
 * @param {{ number: number }} request
 */
function frameOrigin({ number }) {
  const frame = /** @type {HTMLElement} */ (elementOf(number));
  const box = frame.getBoundingClientRect();
  const style = getComputedStyle(frame);
  const scale = frame.offsetWidth ? box.width / frame.offsetWidth : 1;
  const left = frame.clientLeft + parseFloat(style.paddingLeft);
  const top = frame.clientTop + parseFloat(style.paddingTop);
  return {
    x: box.left + left * scale,
    y: box.top + top * scale,
    scale,
    width: frame.clientWidth,
    height: frame.clientHeight,
  };
}

/**
 * Carries a point of a frame into this viewport.
 * @param {Point & { number: number, label: Label }} request
 */
function aimThrough({ number, x, y, label }) {
  const frame = elementOf(number);
  const place = () => {
    const origin = frameOrigin({ number });
    return { x: origin.x + x * origin.scale, y: origin.y + y * origin.scale };
  };
  const reached = () => elementAt(place().x, place().y) === frame;
  if (!reached()) {
    frame.scrollIntoView({
      block: "center",
      inline: "nearest",
      behavior: "instant",
    });
  }
  if (!reached()) {
    scrollerOf(frame, true).scrollBy({
      top: place().y - innerHeight / 2,
      behavior: "instant",
    });
  }
  if (reached()) return place();
  throw outOfReach(label, elementAt(place().x, place().y));
}

/**
 * What lies at a point: an element, or a frame and the point inside it.
 * @param {Point} point
 */
function pointAt({ x, y }) {
  const hit = elementAt(x, y);
  if (!hit) throw new Problem("outside");
  if (!isFrame(hit)) {
    return {
      number: numberOf(hit),
      x,
      y,
      label: labelOf(controlAround(hit)),
      receiver: receiverOf(hit),
    };
  }
  const origin = frameOrigin({ number: numberOf(hit) });
  return {
    number: numberOf(hit),
    x: (x - origin.x) / origin.scale,
    y: (y - origin.y) / origin.scale,
  };
}
