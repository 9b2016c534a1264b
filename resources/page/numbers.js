// Gives elements the numbers by which an agent names them. Errand says where the numbers of each
// call start, so that no two frames share one.

/* global clean, cut, followRedraws, identify, isShort, isTextField, locators */
/* exported Problem, checkUnchanged, elementOf, holderOf, lastSeen, markOf,
   moveNumber, nextNumber, numberOf, numbers, remember, resumeNumbers, rowOf */

/** How much of a row's text tells it from its neighbours. */
const ROW_MARK = 24;

/** @type {WeakMap<Element, number>} */
const numbers = new WeakMap();
/** @type {Map<number, WeakRef<Element>>} */
const numbered = new Map();
/** @type {WeakMap<Element, string>} What each control was called when the agent last saw it. */
const lastSeen = new WeakMap();
/** @type {WeakMap<Element, string>} How each row began then. A row can be a control too. */
const rowsSeen = new WeakMap();
const collected = new FinalizationRegistry((/** @type {number} */ number) => {
  if (!numbered.get(number)?.deref()) numbered.delete(number);
});
let nextNumber = 1;

/** A refusal that Errand puts into words. */
class Problem {
  /**
   * @param {string} kind A variant of `Problem` in src/browser/error/problem.rs.
   * @param {object} facts The fields of that variant.
   */
  constructor(kind, facts = {}) {
    this.kind = kind;
    Object.assign(this, facts);
  }
}

/**
 * Drops the numbers of a call whose answer never arrived, since Errand may have given them to another frame.
 * @param {number} next
 * @param {number} confirmed One past the last number that Errand knows to be this document's.
 */
function resumeNumbers(next, confirmed) {
  if (nextNumber > confirmed) {
    for (const [number, reference] of numbered) {
      if (number < confirmed) continue;
      const element = reference.deref();
      if (element) numbers.delete(element);
      numbered.delete(number);
      locators.delete(number);
    }
  }
  nextNumber = next;
}

/** @param {Element} element */
function numberOf(element) {
  followRedraws();
  let number = numbers.get(element);
  if (number === undefined) {
    number = nextNumber++;
    moveNumber(number, element);
  }
  return number;
}

/**
 * Gives the number to this element, or to none.
 * @param {number} number
 * @param {Element | null} element
 */
function moveNumber(number, element) {
  const former = holderOf(number);
  if (former) numbers.delete(former);
  numbered.delete(number);
  if (!element) return;

  numbers.set(element, number);
  numbered.set(number, new WeakRef(element));
  collected.register(element, number);
}

/** @param {number} number */
function holderOf(number) {
  return numbered.get(number)?.deref();
}

/** @param {number} number */
function elementOf(number) {
  followRedraws();
  const element = holderOf(number);
  if (!element?.isConnected) throw new Problem("gone", { number });
  return element;
}

/** @param {Element} element */
function rowOf(element) {
  const row = element.parentElement?.closest(
    "li, tr, [role=row], [role=listitem]",
  );
  return row && isShort(row, 400) ? row : null;
}

/** @param {Element} row */
function markOf(row) {
  return cut(clean(row.textContent), ROW_MARK);
}

/**
 * @param {Element} element
 * @param {string} name
 */
function remember(element, name) {
  lastSeen.set(element, name);
  const row = rowOf(element);
  if (row) rowsSeen.set(row, markOf(row));
}

/**
 * Lists reuse their elements for other rows, so a number is good only while it reads as the agent saw it.
 * @param {number} number
 */
function checkUnchanged(number) {
  const element = elementOf(number);
  const { name } = identify(element);
  const isRenamed =
    lastSeen.has(element) &&
    significantPart(lastSeen.get(element)) !== significantPart(name) &&
    !isTextField(element);
  if (isRenamed) throw new Problem("renamed", { number, name });

  const row = rowOf(element);
  const isInOtherRow =
    row && rowsSeen.has(row) && rowsSeen.get(row) !== markOf(row);
  if (isInOtherRow) {
    throw new Problem("inOtherRow", { number, row: markOf(row) });
  }
}

/**
 * A blinking cursor or a spinner is no change of meaning, so only letters and digits are compared.
 * @param {string | undefined} name
 */
function significantPart(name) {
  return name?.replace(/[^\p{L}\p{N}]/gu, "") || name;
}
