// Finds the control that a routine's step was recorded on. It gives all that fit, and never the nearest.

/* global Walk, closest, fold, frameNumbersIn, identify, isWithin,
   linesToSearch, numberOf, openModal, optionsOf, parentOf, placeOf, remember,
   textMatches */
/* exported refind */

/** @typedef {{ role: string, name: string, row?: string, section?: string, link?: string, is_exact?: boolean }} Recorded */

const WRAPPERS_AROUND_WORDS = 6;
const COUNT_IN_BRACKETS = /[([]\s*\d[\d\s.,+]*[)\]]/g;

/** @param {{ locator: Recorded, isThorough: boolean }} request A thorough search also reads listeners. */
function refind({ locator, isThorough }) {
  const words = fold(locator.name.split(/\d|…|\[hidden\]/)[0]);
  const lines = isThorough
    ? new Walk({ images: locator.role === "image" }).take(Infinity)
    : linesToSearch(words);
  const ofRole = candidatesIn(lines, words, locator).filter(
    (element) => identify(element).role === locator.role,
  );
  let found = ofRole.filter((element) =>
    readsAs(identify(element).name, locator.name),
  );
  if (!found.length && !locator.is_exact) {
    found = ofRole.filter((element) => hasAnotherCount(element, locator));
  }
  found = narrowDown(
    found.filter((element) => isInItsPlace(element, locator)),
    locator,
  );

  for (const element of found) remember(element, identify(element).name);
  return { numbers: found.map(numberOf), frames: frameNumbersIn(lines) };
}

/**
 * The controls of these lines, and what is around each text that has the words.
 * @param {Line[]} lines
 * @param {string} words
 * @param {Recorded} locator
 */
function candidatesIn(lines, words, { role }) {
  /** @type {Set<Element>} */
  const elements = new Set();
  for (const line of lines) {
    for (const piece of [...line.pieces, ...line.pieces.flatMap(optionsOf)]) {
      if (piece.role) elements.add(piece.element);
    }
    for (const match of words ? textMatches(line, words) : []) {
      /** @type {Element | null} */
      let element = match.element;
      // Everything around a text has its words, so only the innermost can be that text.
      const levels = role === "text" ? 1 : WRAPPERS_AROUND_WORDS;
      for (let level = 0; element && level < levels; level++) {
        elements.add(element);
        element = parentOf(element);
      }
    }
  }
  return [...elements];
}

/**
 * A recorded text may have been cut short, and has a mark in the place of each secret.
 * @param {string} text
 * @param {string} recorded
 */
function readsAs(text, recorded) {
  if (fold(text) === fold(recorded)) return true;
  const parts = recorded.split(/\[hidden\]|…$/);
  if (parts.length === 1) return false;
  const literal = (/** @type {string} */ part) =>
    fold(part).replace(/[^\p{L}\p{N} ]/gu, ".");
  return new RegExp(`^${parts.map(literal).join(".+")}$`, "u").test(fold(text));
}

/**
 * "Inbox (3)" is "Inbox (4)" a day later. Any other number may tell two things apart, so it may
 * differ only in a link that leads to the same place.
 * @param {Element} element
 * @param {Recorded} locator
 */
function hasAnotherCount(element, { name, link }) {
  const leadsToSamePlace = link && readsAs(placeOf(element).link, link);
  const count = leadsToSamePlace ? /\d[\d.,]*/g : COUNT_IN_BRACKETS;
  const plain = (/** @type {string} */ text) =>
    fold(text.replace(COUNT_IN_BRACKETS, "").replace(count, ""));
  return plain(name) !== "" && plain(identify(element).name) === plain(name);
}

/**
 * A control of the same name in another row or another section does something else.
 * @param {Element} element
 * @param {Recorded} locator
 */
function isInItsPlace(element, { row, section, is_exact }) {
  const place = placeOf(element);
  if (row && !readsAs(place.row, row)) return false;
  const withoutNumbers = (/** @type {string} */ text) =>
    is_exact ? text : text.replace(/\d+/g, "");
  return (
    !section ||
    !place.section ||
    readsAs(withoutNumbers(place.section), withoutNumbers(section))
  );
}

/**
 * @param {Element[]} found
 * @param {Recorded} locator
 */
function narrowDown(found, { row, section, link }) {
  const modal = openModal();
  /** @type {((element: Element) => unknown)[]} */
  const preferences = [
    (element) => !modal || isWithin(element, modal),
    (element) => readsAs(placeOf(element).section, section ?? ""),
    (element) => readsAs(placeOf(element).row, row ?? ""),
    (element) => link && readsAs(placeOf(element).link, link),
    (element) =>
      !found.some((other) => other !== element && isWithin(other, element)),
  ];
  for (const isPreferred of preferences) {
    const preferred = found.length > 1 ? found.filter(isPreferred) : [];
    if (preferred.length) found = preferred;
  }
  return found.every((element) => doesTheSame(element, found[0]))
    ? found.slice(0, 1)
    : found;
}

/**
 * Pages repeat their links to the next page, and forms their Save button.
 * @param {Element} one
 * @param {Element} other
 */
function doesTheSame(one, other) {
  if (one instanceof HTMLAnchorElement && other instanceof HTMLAnchorElement) {
    return (
      one.href === other.href &&
      /^[^#]/.test(one.getAttribute("href") ?? "") &&
      one.protocol.startsWith("http")
    );
  }
  const form = closest(one, (each) => each.localName === "form");
  return (
    form !== null &&
    form.contains(other) &&
    one.matches("[type=submit]") &&
    one.isEqualNode(other) &&
    !placeOf(one).row
  );
}
