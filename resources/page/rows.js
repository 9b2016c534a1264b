// Names a row of a list or a table, to tell its controls from their twins in the other rows.

/* global CELLS, cachedForNow, clean, closest, cut, isIconWord, isShort,
   isWholePage, nameOf, parentOf, sharesClass */
/* exported likeNeighboursOf, phrasesIn, rowNameOf, twinRowNameOf */

const LONGEST_ROW_NAME = 40;
const LONGEST_NAMED_ROW = 800;
const WRAPPERS_IN_ROW = 7;
const MOST_PHRASES = 4;
const MOST_TWINS_TRIED = 30;
const NOT_A_ROWS_WORDS =
  "button, [role=button], select, textarea, [contenteditable], script, style";

const MOST_KINDS = 1000;

/** @type {Set<string>} The last row of a list keeps its name, so that its line does not seem to change. */
const kindsWithTwins = new Set();

/**
 * The nearest two elements of its kind on each side.
 * @param {Element} element
 */
function likeNeighboursOf(element) {
  const before = element.previousElementSibling;
  const after = element.nextElementSibling;
  const near = [
    before,
    after,
    before?.previousElementSibling,
    after?.nextElementSibling,
  ];
  return /** @type {Element[]} */ (
    near.filter((each) => each?.localName === element.localName)
  );
}

/** The first runs of text that an element shows outside its buttons, each with what holds it. */
const phrasesIn = cachedForNow((/** @type {Element} */ element) => {
  /** @type {{ holder: Element | null, words: string }[]} */
  const phrases = [];
  const texts = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  while (phrases.length <= MOST_PHRASES && texts.nextNode()) {
    const node = /** @type {Text} */ (texts.currentNode);
    const last = phrases.at(-1);
    if (!node.data.trim()) {
      if (last) last.words += " ";
    } else if (isOwnText(node, element)) {
      const holder = closest(node.parentElement, startsPhrase);
      if (last?.holder === holder) last.words += node.data;
      else phrases.push({ holder, words: node.data });
    }
  }
  return phrases
    .map(({ holder, words }) => ({ holder, words: clean(words) }))
    .filter(({ words }) => /[\p{L}\p{N}]/u.test(words));
});

/**
 * @param {Text} node
 * @param {Element} row
 */
function isOwnText(node, row) {
  const parent = node.parentElement;
  const isDrawn = parent?.checkVisibility({
    visibilityProperty: true,
    opacityProperty: true,
  });
  if (!parent || !isDrawn || isIconWord(node, parent)) return false;
  const control = parent.closest(NOT_A_ROWS_WORDS);
  return !control || control.contains(row);
}

/** @param {Element} element */
function startsPhrase(element) {
  return (
    element.matches("a, label, [onclick]") ||
    getComputedStyle(element).display !== "inline"
  );
}

/**
 * A row's heading or first words, and more of them where the rows next to it start the same.
 * @param {Element} row
 * @param {Element} control Its own words are not the row's.
 */
function rowNameOf(row, control) {
  const neighbours = likeNeighboursOf(row);
  const isShared = (/** @type {string} */ words) =>
    neighbours.some((other) =>
      phrasesIn(other).some((each) => each.words === words),
    );
  const isAction = (/** @type {Element | null} */ holder) =>
    holder !== row && holder?.matches("a, label, [onclick]");
  const own = phrasesIn(row)
    .filter(({ holder }) => !control.contains(holder) && !isRadioLabel(holder))
    .filter(({ holder, words }) => !(isAction(holder) && isShared(words)));
  const title = own.find(({ holder }) =>
    row.contains(holder?.closest("h1, h2, h3, h4, h5, h6, th") ?? null),
  );
  const phrases = own.map(({ words }) => words);

  const first =
    title?.words ?? phrases.find((words) => /\p{L}/u.test(words)) ?? phrases[0];
  if (!first) return "";
  const telling = isShared(first) && phrases.find((words) => !isShared(words));
  const parts = telling ? [first, telling] : [first];
  return parts.map(cutAfterWord).join(" ");
}

/**
 * Errand can only recognise a secret that is whole, so the cut comes after a long word and not in it.
 * @param {string} words
 */
function cutAfterWord(words) {
  const restOfWord = /^[!-~]*/.exec(words.slice(LONGEST_ROW_NAME))?.[0] ?? "";
  const endsBeforeWord =
    words.lastIndexOf(" ", LONGEST_ROW_NAME) > LONGEST_ROW_NAME / 2;
  return cut(
    words,
    LONGEST_ROW_NAME + (endsBeforeWord ? 0 : restOfWord.length),
  );
}

/**
 * The labels of radio buttons are a row's answers, and not what it is about.
 * @param {Element | null} holder
 */
function isRadioLabel(holder) {
  return holder?.closest("label")?.control?.matches("[type=radio]") ?? false;
}

/** The name of a control's row, if a row next to that has a control of the same name. Otherwise "". */
const twinRowNameOf = cachedForNow((/** @type {Element} */ control) => {
  const name = nameOf(control);
  if (name.length > LONGEST_ROW_NAME || control.matches(CELLS)) return "";

  let row = parentOf(control);
  for (let level = 0; row && level < WRAPPERS_IN_ROW; level++) {
    if (isWholePage(row)) break;
    const kind = [name, level, row.localName, row.classList[0]].join("\n");
    const hasTwin =
      kindsWithTwins.has(kind) ||
      rowsNextTo(row).some((other) => holdsTwin(other, control));
    if (hasTwin && !isShort(row, LONGEST_NAMED_ROW)) break;
    const rowName = hasTwin ? rowNameOf(row, control) : "";
    if (rowName && kindsWithTwins.size < MOST_KINDS) kindsWithTwins.add(kind);
    if (rowName) return rowName === name ? "" : rowName;
    row = parentOf(row);
  }
  return "";
});

/**
 * Any page is made of `<div>`s, so only those of one class count as rows of one list.
 * @param {Element} row
 */
function rowsNextTo(row) {
  const tag = row.localName;
  if (tag === "td" || tag === "th" || /cell/.test(row.role ?? "")) return [];
  const isPlain = tag === "div" || tag === "span";
  return likeNeighboursOf(row).filter(
    (other) => !isPlain || sharesClass(row, other),
  );
}

/**
 * @param {Element} row
 * @param {Element} control
 */
function holdsTwin(row, control) {
  const alike = row.getElementsByTagName(control.localName);
  for (let index = 0; index < MOST_TWINS_TRIED && alike[index]; index++) {
    const other = alike[index];
    // Finding a name is slow, so the markup is compared first.
    const isTwin =
      other.childElementCount === control.childElementCount &&
      other.firstElementChild?.localName ===
        control.firstElementChild?.localName &&
      other.getAttribute("aria-label") === control.getAttribute("aria-label") &&
      isShort(other, 2 * LONGEST_ROW_NAME) &&
      (other.localName === "select" ||
        other.textContent === control.textContent) &&
      nameOf(other) === nameOf(control) &&
      row.checkVisibility();
    if (isTwin) return true;
  }
  return false;
}
