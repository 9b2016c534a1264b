// Says where things are in a screenshot: what to number, and what Errand may have to paint over.

/* global Problem, Walk, elementOf, factsOf, frameNumbersIn, isOutside, isShown,
   isTextField, labelOf, labelsOf, numberOf, reach, surfacesOf, textIn,
   touchesViewport,
   editorAround */
/* exported boxesOfText, measure, survey */

/** @typedef {[number, number, number, number]} Box Left, top, width and height in the viewport. */

/**
 * @param {DOMRect} rect
 * @returns {Box}
 */
function boxOf({ x, y, width, height }) {
  return [x, y, width, height];
}

/**
 * A code editor's text is drawn all over the editor, and not in its field.
 * @param {Element} control
 */
function boxOfControl(control) {
  return boxOf((editorAround(control) ?? control).getBoundingClientRect());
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

/** A secret's label may lie this many pixels outside the picture. */
const LABEL_DISTANCE = 400;

/** @typedef {{ text: string, node?: Text, control?: Element }} Bit Some text, and the node or the control that draws it. */

/**
 * The text in a picture, bit by bit, with where each bit is drawn. Errand says which spans of it are secret.
 * @type {Bit[]}
 */
let pictured = [];

/** @param {{ top: number, bottom: number, numbers: boolean }} request */
function survey({ top, bottom, numbers }) {
  const walk = new Walk({
    listeners: numbers,
    skips: (element) =>
      isOutside(element, top - LABEL_DISTANCE, bottom + LABEL_DISTANCE),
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
  pictured = bitsOfLines(lines);
  return {
    marks,
    fields: filledFields.map((field) => [factsOf(field), boxOfControl(field)]),
    text: pictured.map((bit) => bit.text).join(""),
    frames: frameNumbersIn(lines),
  };
}

/** @param {Element} control */
function uncoveredBoxOf(control) {
  const surface =
    editorAround(control) ??
    [control, ...surfacesOf(control)].find(isShown) ??
    control;
  const box = surface.getClientRects()[0];
  if (!box) return null;
  const isCovered = touchesViewport(box) && !("point" in reach(control, true));
  return isCovered ? null : box;
}

/** @param {Line[]} lines */
function bitsOfLines(lines) {
  /** @type {Bit[]} */
  const bits = [];
  /** @type {Set<Text>} A node that runs over several lines is listed once. */
  const listed = new Set();
  for (const { pieces, preformatted } of lines) {
    for (const piece of pieces) {
      const { text, role, node } = piece;
      if (role) bits.push(...bitsOfControl(piece));
      else if (!node) bits.push({ text });
      else if (!listed.has(node)) {
        listed.add(node);
        const spaces = preformatted ? /[^\S\n]/g : /\s/g;
        bits.push({ text: node.data.replace(spaces, " "), node });
      }
    }
    if (bits.at(-1)?.text !== "\n") bits.push({ text: "\n" });
  }
  return bits;
}

/**
 * @param {Piece} piece
 * @returns {Bit[]}
 */
function bitsOfControl({ text, element, role }) {
  if (role === "region") return [];
  const labels = labelsOf(element).flatMap(bitsInside);
  if (isTextField(element) || element.localName === "select") {
    const name = labels.length ? labels : [{ text: ` ${text} ` }];
    return [
      ...name,
      { text: textIn(element), control: element },
      { text: " " },
    ];
  }
  const bits = [...bitsInside(element), ...labels];
  const hasText = bits.some((bit) => bit.text.trim());
  return hasText ? bits : [{ text: ` ${text} `, control: element }];
}

/** @param {Element} holder */
function bitsInside(holder) {
  const walker = document.createTreeWalker(holder, NodeFilter.SHOW_TEXT);
  const bits = [];
  while (bits.length < 50 && walker.nextNode()) {
    const node = /** @type {Text} */ (walker.currentNode);
    if (node.parentElement?.matches("textarea, option")) continue;
    bits.push({ text: node.data.replace(/\s/g, " "), node });
  }
  return [{ text: " " }, ...bits, { text: " " }];
}

/** @param {{ spans: [number, number][] }} request Starts and ends in the survey's text. */
function boxesOfText({ spans }) {
  const boxes = [];
  let offset = 0;
  for (const { text, node, control } of pictured) {
    const start = offset;
    offset += text.length;

    for (const [spanStart, spanEnd] of spans) {
      const from = Math.max(spanStart - start, 0);
      const to = Math.min(spanEnd - start, text.length);
      if (from >= to) continue;
      if (control) boxes.push(boxOfControl(control));
      if (!node) continue;
      // The page may have shortened the text since the survey.
      const range = document.createRange();
      range.setStart(node, Math.min(from, node.length));
      range.setEnd(node, Math.min(to, node.length));
      for (const rect of range.getClientRects()) boxes.push(boxOf(rect));
    }
  }
  return boxes;
}
