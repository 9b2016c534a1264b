// Searches the page for words.

/* global ROW_PREFIX, Walk, askPage, choiceDrawnFor, clean, closest,
   contextAfter, contextBefore, faceOf, fold, guessedNameOf, hasManyElements,
   isWithin, leadOf, namingOf, numberMark, numberOf, placeholderDrawnFor,
   showLine, sizeOf, twinRowNameOf,
   findInFields */
/* exported MOST_MATCHES, controlMatch, findWords, linesToSearch, optionsOf,
   textMatches */

const MOST_MATCHES = 40;
/** Nobody means these as part of a name: a colon, a star, or a shortcut such as `[e]` or `(Ctrl+S)`. */
const AFTER_A_NAME =
  /[\s:*]+$| [[(]([a-z]|(alt|ctrl|shift|[⌘⌥⇧]).{1,12})[\])]$/;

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
  if (element.hasAttribute("contenteditable")) return true;

  const label = element.getAttribute("aria-label") ?? "";
  const alt = element.getAttribute("alt") ?? "";
  const title = element.getAttribute("title") ?? "";
  return pattern.test(`${label} ${alt} ${title}`);
}

/**
 * Each place where the line has the words: the smallest element that holds them, and the piece
 * where they start.
 * @param {Line} line
 * @param {string} wanted
 */
function textMatches({ pieces }, wanted) {
  /** @type {(from: number, to: number) => string} */
  const textOf = (from, to) => foldPieces(pieces.slice(from, to));
  const matches = [];
  let from = 0;
  while (
    from < pieces.length &&
    matches.length < MOST_MATCHES &&
    textOf(from, pieces.length).includes(wanted)
  ) {
    let to = from + 1;
    while (!textOf(from, to).includes(wanted)) to++;
    let start = to - 1;
    while (!textOf(start, to).includes(wanted)) start--;
    from = to;

    const isControl = pieces
      .slice(start, to)
      .every((piece) => piece.role || piece.isEcho);
    const holder = closest(
      pieces[start].element,
      (each) =>
        isWithin(pieces[to - 1].element, each) &&
        getComputedStyle(each).display !== "contents",
    );
    if (holder && !isControl) {
      matches.push({
        element: holder,
        exact: textOf(start, to) === wanted,
        from: start,
      });
    }
  }
  return matches;
}

/** @param {Piece[]} pieces */
function foldPieces(pieces) {
  const texts = pieces.map(({ text, role, lead }) => {
    if (lead) return " ";
    return role ? ` ${text} ` : text;
  });
  return fold(texts.join(""));
}

/**
 * @param {Piece} piece
 * @param {string} wanted
 * @returns {"exact" | "partial" | null}
 */
function controlMatch(piece, wanted) {
  const { text, element, role, lead } = piece;
  if (!role) return null;
  // The rest of such a control's words are in the outline, and are matched where they stand.
  if (lead && fold(text) === wanted) return "exact";

  const name = fold(lead ? leadOf(piece) : text);
  const isNamed = !lead && role !== "region" && role !== "image";
  const names = [name, ...(isNamed ? otherNamesOf(element).map(fold) : [])];
  const isExact = names.some(
    (each) => each === wanted || each.replace(AFTER_A_NAME, "") === wanted,
  );
  if (isExact) return "exact";

  if (role === "combobox" && element.localName === "input") {
    names.push(
      fold(choiceDrawnFor(element)),
      fold(placeholderDrawnFor(element)),
    );
  }
  if (names.some((each) => each.includes(wanted))) return "partial";
  return isNamed ? matchWithRow(element, name, wanted) : null;
}

/**
 * What else a control may be called: its face, its placeholder, or what its markup calls it.
 * @param {Element} control
 */
function otherNamesOf(control) {
  if (control.localName === "option") return [];
  const { source } = namingOf(control);
  if (source === "face") return [];
  const isField = control.matches("input, select, textarea");
  return [
    faceOf(control),
    control.getAttribute("placeholder") ?? "",
    isField && source === "nearby" ? guessedNameOf(control) : "",
  ];
}

/**
 * Matches a name that comes with its row's, such as `Edit in Kale` or `Kale Edit`.
 * @param {Element} control
 * @param {string} name
 * @param {string} wanted
 */
function matchWithRow(control, name, wanted) {
  if (!name || !wanted.includes(name)) return null;
  const bare = (/** @type {string} */ text) =>
    clean(text.replace(/[^\p{L}\p{N}]+/gu, " "));
  const rest = bare(wanted.replace(name, " ")).replace(/^(in|for) /, "");
  const row = rest && bare(fold(twinRowNameOf(control)));
  if (!row) return null;
  if (row === rest) return "exact";
  return ` ${row} `.includes(` ${rest} `) ? "partial" : null;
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

/** @param {{ words: string, shownOnly?: boolean }} request */
function findWords({ words, shownOnly = false }) {
  const wanted = fold(words);
  /** @type {Shown[]} */
  const lines = [];
  let matches = 0;
  for (const line of linesToSearch(wanted)) {
    if (line.frame) lines.push(showLine(line));
    lines.push(...findInFields(line, words, shownOnly));
    const controls = line.pieces.filter((piece) => controlMatch(piece, wanted));
    const options = line.pieces
      .flatMap(optionsOf)
      .filter((piece) => controlMatch(piece, wanted))
      .slice(0, MOST_MATCHES);
    const isRow = line.prefix === ROW_PREFIX;
    const texts = controls.length && !isRow ? [] : textMatches(line, wanted);
    if (!controls.length && !texts.length && !options.length) continue;
    matches++;
    if (matches > MOST_MATCHES) continue;

    for (const { element } of controls) numberOf(element);
    const [text] = texts;
    const marked = isRow ? withNumberedCells(line, texts) : line;
    const at = text?.from ?? Math.max(0, line.pieces.indexOf(controls[0]));
    const near = piecesNear(marked, at, controls);
    const prefix =
      text && !isRow
        ? `${numberMark(text.element)} text: ${line.prefix}`
        : line.prefix;
    lines.push(
      ...contextBefore(near),
      showLine({ ...line, prefix, pieces: [...near, ...options] }),
      ...contextAfter(near),
    );
  }
  return { lines, more: Math.max(0, matches - MOST_MATCHES) };
}

/**
 * A row with a number in each cell that matches.
 * @param {Line} row
 * @param {{ element: Element, from: number }[]} matches
 * @returns {Line}
 */
function withNumberedCells(row, matches) {
  const pieces = [...row.pieces];
  for (const { element, from } of matches.toReversed()) {
    pieces.splice(from, 0, { text: "", element, found: element });
  }
  return { ...row, pieces };
}

/**
 * All of a short line. Of a long one, the controls that match and what is around the matches.
 * A row keeps its first cell and all its bars, so that each match stays in its column.
 * @param {Line} line
 * @param {number} at
 * @param {Piece[]} controls
 */
function piecesNear({ pieces }, at, controls) {
  const size = pieces.reduce((sum, piece) => sum + sizeOf(piece), 0);
  const firstEdge = pieces.findIndex((piece) => piece.isCellEdge);
  if (size <= (firstEdge < 0 ? 400 : 1000)) return pieces;

  return pieces.flatMap((piece, index) => {
    const isKept =
      Math.abs(index - at) <= 3 ||
      index < firstEdge ||
      piece.isCellEdge ||
      piece.found ||
      pieces[index - 1]?.found ||
      controls.includes(piece);
    if (isKept) return [piece];
    // A cell that is left out must not read as empty.
    const hasWords = firstEdge >= 0 && piece.text.trim();
    return hasWords ? [{ text: "…", element: piece.element }] : [];
  });
}
