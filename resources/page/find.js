// Searches the page for words.

/* global Walk, askPage, clean, closest, contextAfter, contextBefore, faceOf,
   fold, hasManyElements, isWithin, numberMark, numberOf, showLine, sizeOf */
/* exported MOST_MATCHES, controlMatch, findWords, linesToSearch, optionsOf,
   textMatch */

const MOST_MATCHES = 40;

/**
 * Every line that may hold these words.
 * @param {string} wanted Folded.
 */
function linesToSearch(wanted) {
  return new Walk({ listeners: false, skips: skipsFor(wanted) }).take(Infinity);
}

/**
 * Styles are what makes a walk slow, so on a large page a first pass without them rules most blocks out.
 * @param {string} wanted
 * @returns {(element: Element) => boolean}
 */
function skipsFor(wanted) {
  const word = longestWordIn(wanted);
  if (!word || !hasManyElements() || askPage("closedRoots")) return () => false;

  // A page may have a soft hyphen or a zero-width space between any two letters.
  const pattern = new RegExp([...word].join("[\\u00ad\\u200b]?"), "i");
  /** @type {Set<Element>} Elements at or above something whose name is not in the page's text. */
  const kept = new Set();
  for (const element of document.querySelectorAll("*")) {
    if (!mayMatchOutsideText(element, pattern)) continue;
    /** @type {Element | null} */
    let ancestor = element;
    while (ancestor && !kept.has(ancestor)) {
      kept.add(ancestor);
      ancestor = ancestor.parentElement;
    }
  }
  return (element) =>
    !kept.has(element) &&
    element.getRootNode() === document &&
    !pattern.test(element.textContent ?? "");
}

/** @param {string} text */
function longestWordIn(text) {
  let longest = "";
  for (const word of text.match(/[a-z0-9]+/g) ?? []) {
    if (word.length > longest.length) longest = word;
  }
  return longest;
}

/**
 * @param {Element} element
 * @param {RegExp} pattern
 */
function mayMatchOutsideText(element, pattern) {
  const tag = element.localName;
  if (element.shadowRoot || tag.includes("-")) return true;
  if (/^(input|select|textarea|button|iframe|frame)$/.test(tag)) return true;
  if (element.hasAttribute("aria-labelledby")) return true;

  const label = element.getAttribute("aria-label") ?? "";
  const alt = element.getAttribute("alt") ?? "";
  const title = element.getAttribute("title") ?? "";
  return pattern.test(`${label} ${alt} ${title}`);
}

/**
 * The smallest element that holds the words, if the line has them, and the piece where they start.
 * @param {Line} line
 * @param {string} wanted
 */
function textMatch({ pieces }, wanted) {
  /** @type {(from: number, to: number) => string} */
  const textOf = (from, to) => foldPieces(pieces.slice(from, to));
  let from = 0;
  let to = pieces.length;
  if (!textOf(from, to).includes(wanted)) return null;
  while (to - from > 1 && textOf(from + 1, to).includes(wanted)) from++;
  while (to - from > 1 && textOf(from, to - 1).includes(wanted)) to--;
  if (to - from === 1 && pieces[from].role) return null;

  const holder = closest(
    pieces[from].element,
    (each) =>
      isWithin(pieces[to - 1].element, each) &&
      getComputedStyle(each).display !== "contents",
  );
  if (!holder) return null;
  return { element: holder, exact: textOf(from, to) === wanted, from };
}

/** @param {Piece[]} pieces */
function foldPieces(pieces) {
  const texts = pieces.map(({ text, role }) => (role ? ` ${text} ` : text));
  return fold(texts.join(""));
}

/**
 * @param {Piece} piece
 * @param {string} wanted
 * @returns {"exact" | "partial" | null}
 */
function controlMatch({ text, element, role }, wanted) {
  if (!role) return null;

  const names = [fold(text)];
  if (role !== "region") {
    const face = element.hasAttribute("aria-label") ? faceOf(element) : "";
    const placeholder = element.getAttribute("placeholder") ?? "";
    names.push(fold(face), fold(placeholder));
  }

  // Labels end in a colon or a star that nobody means as part of the name.
  const isExact = names.some(
    (name) => name === wanted || name.replace(/[\s:*]+$/, "") === wanted,
  );
  if (isExact) return "exact";
  return names.some((name) => name.includes(wanted)) ? "partial" : null;
}

/**
 * The options of a closed list are not in the outline, but they can be found.
 * @param {Piece} piece
 * @returns {Piece[]}
 */
function optionsOf({ element, role }) {
  if (!role || !(element instanceof HTMLSelectElement)) return [];
  return [...element.options]
    .filter((option) => !option.hidden)
    .map((option) => ({
      text: clean(option.label),
      element: option,
      role: "option",
    }));
}

/** @param {{ words: string }} request */
function findWords({ words }) {
  const wanted = fold(words);
  /** @type {Shown[]} */
  const lines = [];
  let matches = 0;
  for (const line of linesToSearch(wanted)) {
    if (line.frame) lines.push(showLine(line));
    const controls = line.pieces.filter((piece) => controlMatch(piece, wanted));
    const options = line.pieces
      .flatMap(optionsOf)
      .filter((piece) => controlMatch(piece, wanted))
      .slice(0, MOST_MATCHES);
    const text = controls.length ? null : textMatch(line, wanted);
    if (!controls.length && !text && !options.length) continue;
    matches++;
    if (matches > MOST_MATCHES) continue;

    for (const { element } of controls) numberOf(element);
    const at = text?.from ?? Math.max(0, line.pieces.indexOf(controls[0]));
    const near = piecesNear(line, at, controls);
    const prefix = text
      ? `${numberMark(text.element)} text: ${line.prefix}`
      : line.prefix;
    lines.push(
      ...contextBefore(near),
      showLine({ prefix, pieces: [...near, ...options] }),
      ...contextAfter(near),
    );
  }
  return { lines, more: Math.max(0, matches - MOST_MATCHES) };
}

/**
 * All of a short line. Of a long one, the controls that match and what is around the first match.
 * @param {Line} line
 * @param {number} at
 * @param {Piece[]} controls
 */
function piecesNear({ pieces }, at, controls) {
  const size = pieces.reduce((sum, piece) => sum + sizeOf(piece), 0);
  if (size <= 400) return pieces;
  return pieces.filter(
    (piece, index) => Math.abs(index - at) <= 3 || controls.includes(piece),
  );
}
