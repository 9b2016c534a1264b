// Says where things are in a screenshot: what to number, and what Errand may have to paint over.

/* global Problem, Walk, elementOf, factsOf, frameNumbersIn, isOutside, isShown,
   isTextField, labelOf, labelsOf, numberOf, reach, textIn, touchesViewport */
/* exported boxesOfText, measure, survey */

/** @typedef {[number, number, number, number]} Box Left, top, width and height in the viewport. */

/**
 * @param {DOMRect} rect
 * @returns {Box}
 */
function boxOf({ x, y, width, height }) {
  return [x, y, width, height];
}

/** @param {{ number: number | null }} request */
function measure({ number }) {
  const element = number === null ? null : elementOf(number);
  if (element && !isShown(element)) {
    throw new Problem("hidden", { subject: labelOf(element) });
  }
  element?.scrollIntoView({
    block: "nearest",
    inline: "nearest",
    behavior: "instant",
  });
  const height = (document.scrollingElement ?? document.documentElement)
    .scrollHeight;
  return {
    viewport: [scrollX, scrollY, innerWidth, innerHeight],
    height,
    element: element && boxOf(element.getBoundingClientRect()),
  };
}

/**
 * The text in a picture, bit by bit, with where each bit is drawn. Errand says which spans of it are secret.
 * @type {{ text: string, node?: Text }[]}
 */
let pictured = [];

/** @param {{ top: number, bottom: number, numbers: boolean }} request */
function survey({ top, bottom, numbers }) {
  const walk = new Walk({
    listeners: numbers,
    skips: (element) => isOutside(element, top, bottom),
  });
  const lines = walk.take(200000);
  const controls = lines
    .flatMap((line) => line.pieces)
    .filter((piece) => piece.role && piece.role !== "image")
    .map((piece) => piece.element);

  const marks = [];
  for (const control of numbers ? controls : []) {
    const box = uncoveredBoxOf(control);
    const isInPicture =
      box && box.bottom > top && box.top < bottom && box.width > 0;
    if (isInPicture) marks.push([numberOf(control), boxOf(box)]);
  }

  const filledFields = controls.filter(
    (control) =>
      (isTextField(control) || control.localName === "select") &&
      textIn(control),
  );
  const bits = lines.flatMap((line) => [
    ...line.pieces.flatMap(bitsOf),
    { text: "\n" },
  ]);
  // A node that was wrapped into several pieces is listed once.
  pictured = bits.filter(
    (bit, index) => !bit.node || bit.node !== bits[index - 1]?.node,
  );
  return {
    marks,
    fields: filledFields.map((field) => [
      factsOf(field),
      boxOf(field.getBoundingClientRect()),
    ]),
    text: pictured.map((bit) => bit.text).join(""),
    frames: frameNumbersIn(lines),
  };
}

/** @param {Element} control */
function uncoveredBoxOf(control) {
  const surface = [control, ...labelsOf(control)].find(isShown) ?? control;
  const box = surface.getClientRects()[0];
  if (!box) return null;
  const isCovered = touchesViewport(box) && !("point" in reach(control, true));
  return isCovered ? null : box;
}

/**
 * @param {Piece} piece
 * @returns {{ text: string, node?: Text }[]}
 */
function bitsOf({ text, element, role, node }) {
  if (!role) return [{ text: node?.data.replace(/\s/g, " ") ?? text, node }];
  if (role === "region") return [];
  return [element, ...labelsOf(element)].flatMap(bitsInside);
}

/** @param {Element} holder */
function bitsInside(holder) {
  const walker = document.createTreeWalker(holder, NodeFilter.SHOW_TEXT);
  const bits = [];
  while (bits.length < 50 && walker.nextNode()) {
    const node = /** @type {Text} */ (walker.currentNode);
    bits.push({ text: node.data, node });
  }
  return [{ text: " " }, ...bits, { text: " " }];
}

/** @param {{ spans: [number, number][] }} request Starts and ends in the survey's text. */
function boxesOfText({ spans }) {
  const boxes = [];
  let offset = 0;
  for (const { text, node } of pictured) {
    const start = offset;
    offset += text.length;
    if (!node) continue;

    for (const [spanStart, spanEnd] of spans) {
      const from = Math.max(spanStart - start, 0);
      const to = Math.min(spanEnd - start, node.length, text.length);
      if (from >= to) continue;
      const range = document.createRange();
      range.setStart(node, from);
      range.setEnd(node, to);
      for (const rect of range.getClientRects()) boxes.push(boxOf(rect));
    }
  }
  return boxes;
}
