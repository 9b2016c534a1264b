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
  if (element && !isShown(element)) throw new Problem("hidden", labelOf(element));
  element?.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
  const height = (document.scrollingElement ?? document.documentElement).scrollHeight;
  return { viewport: [scrollX, scrollY, innerWidth, innerHeight], height, element: element && boxOf(element.getBoundingClientRect()) };
}

/**
 * The texts in a part of the viewport's plane. Errand says which hold a secret, and asks where those are.
 * @type {Text[][]}
 */
let pictured = [];

/** @param {{ top: number, bottom: number, numbers: boolean }} request */
function survey({ top, bottom, numbers }) {
  const inPicture = (/** @type {DOMRect} */ box) => box.bottom > top && box.top < bottom && box.width > 0;
  const skips = (/** @type {Element} */ element) => {
    const box = element.getBoundingClientRect();
    return box.height > 0 && (box.top >= bottom || box.top + Math.max(box.height, element.scrollHeight) <= top);
  };
  const lines = new Walk({ listeners: numbers, skips }).take(200000);
  const pieces = lines.flatMap((line) => line.pieces);
  const controls = pieces.filter((piece) => piece.role && piece.role !== "image");
  const marks = (numbers ? controls : []).flatMap(({ element }) => {
    const surface = [element, ...labelsOf(element)].find(isShown) ?? element;
    const box = surface.getClientRects()[0];
    const covered = box && touchesViewport(box) && !("point" in reach(element, true));
    return box && inPicture(box) && !covered ? [[numberOf(element), boxOf(box)]] : [];
  });
  const fields = controls.filter(({ element }) => isTextField(element) && textIn(element));
  pictured = lines.map((line) => [...new Set(line.pieces.flatMap((piece) => textsOf(piece)))]).filter((texts) => texts.length);
  return {
    marks,
    fields: fields.map(({ element }) => [factsOf(element), boxOf(element.getBoundingClientRect())]),
    texts: pictured.map((texts) => texts.map((text) => text.data).join("")),
    frames: lines.flatMap((line) => (line.frame ? [numberOf(line.frame)] : [])),
  };
}

/** @param {Piece} piece */
function textsOf({ element, role }) {
  if (!role) return [...childrenOf(element)].filter((node) => node instanceof Text);
  if (role === "region") return [];
  return [element, ...labelsOf(element)].flatMap((holder) => {
    const walker = document.createTreeWalker(holder, NodeFilter.SHOW_TEXT);
    const texts = [];
    while (texts.length < 50 && walker.nextNode()) texts.push(/** @type {Text} */ (walker.currentNode));
    return texts;
  });
}

/** @param {{ spans: [number, number, number][] }} request Each is a text of the survey, and a start and end in it. */
function boxesOfText({ spans }) {
  return spans.flatMap(([index, start, end]) => {
    let offset = 0;
    return pictured[index].flatMap((text) => {
      const [from, to] = [Math.max(start - offset, 0), Math.min(end - offset, text.length)];
      offset += text.length;
      if (from >= to) return [];
      const range = document.createRange();
      range.setStart(text, from);
      range.setEnd(text, to);
      return [...range.getClientRects()].map(boxOf);
    });
  });
}
