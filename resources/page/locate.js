// Finds the element that an agent means by a name.

/* global CELLS, MOST_MATCHES, ROWS, ROW_PREFIX, clean, columnHeadingOf,
   controlAround, controlMatch, cut, fold, frameNumbersIn, isTextField,
   isWithin, labelOf, linesToSearch, markOf, nameOf, namingOf, numberOf,
   openModal, optionsOf, roleOf, rowOf, textMatches */
/* exported locate */

/** What each shortcoming adds to a match's rank. */
const PENALTY = {
  behindDialog: 1,
  otherControl: 2,
  minorControl: 4,
  text: 6,
  partial: 10,
  /** The words lie in several parts of a row or a card. */
  scattered: 8,
};

/**
 * The elements that a name may mean. A lower rank is a better match.
 * @param {{ name: string, prefers: string }} request
 */
function locate({ name, prefers }) {
  const wanted = fold(name);
  const lines = linesToSearch(wanted);
  const ranks = rankMatches(lines, wanted, prefers);
  const best = Math.min(...new Set(ranks.values()));
  const tied = [...ranks.keys()].filter(
    (element) => ranks.get(element) === best,
  );
  const chosen = breakTie(tied, name);
  return {
    candidates: chosen.slice(0, 8).map((element) => candidateOf(element, best)),
    count: chosen.length,
    frames: frameNumbersIn(lines),
  };
}

/**
 * @param {Line[]} lines
 * @param {string} wanted
 * @param {string} action
 */
function rankMatches(lines, wanted, action) {
  /** @type {Map<Element, number>} */
  const ranks = new Map();
  const modal = openModal();
  /** @type {(element: Element, exact: boolean, penalty: number) => void} */
  const rank = (element, exact, penalty) => {
    if (ranks.has(element)) return;
    if (!exact) penalty += PENALTY.partial;
    if (modal && !isWithin(element, modal)) penalty += PENALTY.behindDialog;
    ranks.set(element, penalty);
  };

  /** @type {Element[]} */
  const cells = [];
  let namesRow = false;
  for (const line of lines) {
    for (const piece of [...line.pieces, ...line.pieces.flatMap(optionsOf)]) {
      const match = controlMatch(piece, wanted);
      if (match) {
        rank(piece.element, match === "exact", penaltyOf(piece, action));
      }
      const isRowsCell =
        match === "exact" && piece.lead && piece.element.matches(ROWS);
      if (isRowsCell) namesRow = true;
      if (!match && piece.lead && fold(piece.text).includes(wanted)) {
        rank(piece.element, false, PENALTY.scattered);
      }
    }

    for (const text of textMatches(line, wanted)) {
      const element =
        ranks.size < MOST_MATCHES ? controlShowing(text.element) : text.element;
      rank(element, text.exact, PENALTY.text);
      if (text.exact && line.prefix === ROW_PREFIX) cells.push(element);
    }
  }

  // A row goes by one of its cells, which has no more claim to the words than any other cell.
  for (const cell of namesRow ? cells : []) {
    ranks.delete(cell);
    rank(cell, true, PENALTY.otherControl);
  }
  return ranks;
}

/**
 * @param {Piece} piece
 * @param {string} action
 */
function penaltyOf(piece, action) {
  if (suits(piece, action)) return 0;
  const isMinor =
    piece.role === "region" ||
    piece.role === "image" ||
    piece.element.localName === "option" ||
    namingOf(piece.element).source === "nearby";
  return isMinor ? PENALTY.minorControl : PENALTY.otherControl;
}

/**
 * Prefers the names in the same case, and of a control inside another the inner one.
 * @param {Element[]} tied
 * @param {string} name
 */
function breakTie(tied, name) {
  if (tied.length > MOST_MATCHES) return tied;

  const sameCase = tied.filter((element) => nameOf(element) === clean(name));
  const left = sameCase.length ? sameCase : tied;
  return left.filter(
    (element) =>
      !left.some((other) => other !== element && isWithin(other, element)),
  );
}

/**
 * @param {Element} element
 * @param {number} rank
 */
function candidateOf(element, rank) {
  const row = rowOf(element);
  const cell = element.closest(CELLS);
  return {
    number: numberOf(element),
    rank,
    label: labelOf(element),
    row: row && markOf(row),
    column: (cell && cut(columnHeadingOf(cell), 40)) || null,
    address: destinationOf(element),
  };
}

/**
 * The web page that a link leads to, or "".
 * @param {Element} element
 */
function destinationOf(element) {
  if (!(element instanceof HTMLAnchorElement) || roleOf(element) !== "link") {
    return "";
  }
  if (element.getAttribute("href")?.startsWith("#")) return "";
  return element.href.startsWith("http") ? element.href : "";
}

/**
 * The control whose only words these are, or the words' own element.
 * @param {Element} words
 */
function controlShowing(words) {
  const control = controlAround(words);
  const hasSameWords = clean(control.textContent) === clean(words.textContent);
  return hasSameWords && !isTextField(control) ? control : words;
}

/**
 * @param {Piece} piece
 * @param {string} action
 */
function suits({ element, role }, action) {
  switch (action) {
    case "type":
      return isTextField(element);
    case "select":
      return role === "combobox" || role === "listbox";
    case "scroll":
      return role === "region";
    case "upload":
      return role === "file";
    default:
      return false;
  }
}
