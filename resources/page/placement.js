// Finds the words among which a control stands. They tell it from its twins in other rows.

/* global NEVER_SHOWN, childrenOf, clean, isWholePage, parentOf */
/* exported MARKED_ROWS, isSamePlacement, placementOf, sharesWords */

/**
 * @typedef {object} Placement
 * @property {Element | null} container Its row, or else the nearest element with other words in it.
 * @property {boolean} isRow
 * @property {string[]} texts The container's first texts. Those on buttons follow a state, and are left out.
 */

const MARKED_ROWS = "li, tr, article, [role=row], [role=listitem]";
const CHARACTERS_OF_CONTAINER = 400;
const NODES_OF_CONTAINER = 200;
const LEVELS_TO_ROW = 8;
/** A quantity or a price. A longer whole number may be an id. */
const AMOUNT =
  /^\P{L}*?(?<!\d)(\d{1,2}|\d[\d ,.']*[.,]\d\d)(?!\d)[^\p{L}\d]*$|^\p{Sc} ?[\d ,.']+$|^[\d ,.']+\p{Sc}$/u;

/** @type {Map<Element, string[]>} Controls share containers. These hold until the page can next run. */
const textsFound = new Map();

/**
 * @param {Element} control
 * @returns {Placement}
 */
function placementOf(control) {
  const ownCount = textsIn(control).length;
  let nearest = null;
  let around = parentOf(control);
  for (let level = 0; around && level < LEVELS_TO_ROW; level++) {
    const isRow = !isWholePage(around) && isRowFor(around, control);
    if (isRow || !nearest) {
      const texts = textsIn(around);
      const hasOtherWords = texts.length > ownCount;
      if (isRow && hasOtherWords) return { container: around, isRow, texts };
      if (hasOtherWords) nearest = around;

      const values = isRow ? valuesIn(around) : null;
      if (values) return { container: around, isRow, texts: values };
    }
    around = parentOf(around);
  }
  const texts = nearest ? textsIn(nearest) : [];
  return { container: nearest, isRow: false, texts };
}

/**
 * Whether it is marked as a row, or has a neighbour of its kind with a control of the same kind.
 * @param {Element} around
 * @param {Element} control
 */
function isRowFor(around, control) {
  if (around.matches(MARKED_ROWS)) return true;
  const kind = selectorOfKind(around);
  return [around.previousElementSibling, around.nextElementSibling].some(
    (neighbour) =>
      neighbour &&
      selectorOfKind(neighbour) === kind &&
      neighbour.querySelector(selectorOfKind(control)),
  );
}

/**
 * A selector for its tag and first class. Later classes often stand for a state.
 * @param {Element} element
 */
function selectorOfKind(element) {
  const first = element.getAttribute("class")?.trim().split(" ", 1)[0];
  return CSS.escape(element.localName) + (first ? `.${CSS.escape(first)}` : "");
}

/** @param {Element} container */
function textsIn(container) {
  if (!textsFound.size) queueMicrotask(() => textsFound.clear());
  const texts = textsFound.get(container) ?? gatherTexts(container);
  textsFound.set(container, texts);
  return texts;
}

/** @param {Element} container */
function gatherTexts(container) {
  /** @type {string[]} */
  const texts = [];
  let characters = 0;
  let nodes = 0;
  /** @param {Node} node */
  function gather(node) {
    const text = node instanceof Text ? node.data : "";
    const picture = node instanceof HTMLImageElement ? node.src : "";
    const words = clean((text || picture).slice(0, CHARACTERS_OF_CONTAINER));
    if (words) texts.push(words);
    if (text) characters += words.length;

    if (!(node instanceof Element) || NEVER_SHOWN.has(node.localName)) return;
    if (node.matches("button, select, textarea, [contenteditable]")) return;
    for (const child of childrenOf(node)) {
      if (characters > CHARACTERS_OF_CONTAINER) return;
      if (nodes++ > NODES_OF_CONTAINER) return;
      gather(child);
    }
  }
  gather(container);
  return texts;
}

/**
 * What is in the fields of a row that has several controls, and `null` for any other row.
 * @param {Element} row
 */
function valuesIn(row) {
  const fields = row.querySelectorAll("input:not([type=hidden])");
  if (!fields.length || row.querySelectorAll("input, button").length < 2) {
    return null;
  }
  const values = [...fields].map((field) => Reflect.get(field, "value"));
  return values.filter(Boolean);
}

/**
 * Whether a control stands where it stood, although some words around it have changed.
 * @param {Placement} before
 * @param {Placement} now
 */
function isSamePlacement(before, now) {
  if (before.isRow || now.isRow) return isSameRow(before.texts, now.texts);
  if (before.container && before.container === now.container) return true;

  const old = wordsAmong(before.texts);
  const current = wordsAmong(now.texts);
  const kept = old.filter((words) => current.includes(words));
  return old[0] === current[0] || kept.length > old.length * 0.7;
}

/**
 * A row may change its amounts, and gain or lose a note at its end. Other words may mean another row.
 * @param {string[]} before
 * @param {string[]} now
 */
function isSameRow(before, now) {
  return before.slice(0, now.length).every((text, index) => {
    const isAmount = index > 0 && AMOUNT.test(text) && AMOUNT.test(now[index]);
    return isAmount || text === now[index];
  });
}

/**
 * @param {string[]} before
 * @param {string[]} now
 */
function sharesWords(before, now) {
  return before.some((text) => /\p{L}/u.test(text) && now.includes(text));
}

/**
 * The texts that have letters, without their digits.
 * @param {string[]} texts
 */
function wordsAmong(texts) {
  const worded = texts.filter((text) => /\p{L}/u.test(text));
  return worded.map((text) => text.replace(/\d+/g, ""));
}
