// Where things are, for a screenshot: what to number, and what Errand may have to paint over.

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
  if (element && !isShown(element))
    throw new Problem("hidden", { subject: labelOf(element) });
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
  const inPicture = (/** @type {DOMRect} */ box) =>
    box.bottom > top && box.top < bottom && box.width > 0;
  const skips = (/** @type {Element} */ element) => {
    const box = element.getBoundingClientRect();
    return (
      box.height > 0 &&
      (box.top >= bottom ||
        box.top + Math.max(box.height, element.scrollHeight) <= top)
    );
  };
  const lines = new Walk({ listeners: numbers, skips }).take(200000);
  const pieces = lines.flatMap((line) => line.pieces);
  const controls = pieces.filter(
    (piece) => piece.role && piece.role !== "image",
  );
  const marks = (numbers ? controls : []).flatMap(({ element }) => {
    const surface = [element, ...labelsOf(element)].find(isShown) ?? element;
    const box = surface.getClientRects()[0];
    const covered =
      box && touchesViewport(box) && !("point" in reach(element, true));
    return box && inPicture(box) && !covered
      ? [[numberOf(element), boxOf(box)]]
      : [];
  });
  const fields = controls.filter(
    ({ element }) =>
      (isTextField(element) || element.localName === "select") &&
      textIn(element),
  );
  pictured = lines
    .flatMap((line) => [...line.pieces.flatMap(bitsOf), { text: "\n" }])
    .filter(
      (bit, index, all) => !bit.node || bit.node !== all[index - 1]?.node,
    );
  return {
    marks,
    fields: fields.map(({ element }) => [
      factsOf(element),
      boxOf(element.getBoundingClientRect()),
    ]),
    text: pictured.map((bit) => bit.text).join(""),
    frames: lines.flatMap((line) => (line.frame ? [numberOf(line.frame)] : [])),
  };
}

/**
 * @param {Piece} piece
 * @returns {{ text: string, node?: Text }[]}
 */
function bitsOf({ text, element, role, node }) {
  if (!role) return [{ text: node?.data.replace(/\s/g, " ") ?? text, node }];
  return (role === "region" ? [] : [element, ...labelsOf(element)]).flatMap(
    (holder) => {
      const walker = document.createTreeWalker(holder, NodeFilter.SHOW_TEXT);
      const nodes = [];
      while (nodes.length < 50 && walker.nextNode())
        nodes.push(/** @type {Text} */ (walker.currentNode));
      return [
        { text: " " },
        ...nodes.map((each) => ({ text: each.data, node: each })),
        { text: " " },
      ];
    },
  );
}

/** @param {{ spans: [number, number][] }} request Starts and ends in the survey's text. */
function boxesOfText({ spans }) {
  let offset = 0;
  return pictured.flatMap(({ text, node }) => {
    const start = offset;
    offset += text.length;
    return spans.flatMap((span) => {
      const [from, to] = [
        Math.max(span[0] - start, 0),
        Math.min(span[1] - start, node?.length ?? 0, text.length),
      ];
      if (!node || from >= to) return [];
      const range = document.createRange();
      range.setStart(node, from);
      range.setEnd(node, to);
      return [...range.getClientRects()].map(boxOf);
    });
  });
}
