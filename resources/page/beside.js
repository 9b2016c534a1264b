// Finds the words that a person reads as a field's label, where the markup ties none to it.

/* global CELLS, FORM_COPY, NEVER_SHOWN, ROWS, clean, closest, columnHeadingOf,
   hidesAll, isInline, isShort, isShown, isWholePage, parentOf, phrasesIn,
   rowNameOf, seenWordsOf */
/* exported labelBeside */

const LABELLED_CONTROLS =
  "input:not([type=hidden]), select, textarea, [contenteditable], [role=switch], [role=checkbox], [role=radio], [role=slider], [role=combobox], [role=textbox]";
const WRAPPERS_BELOW_LABEL = 7;
const LONGEST_FIELD_LABEL = 80;
/** What is ticked is often a whole sentence. */
const LONGEST_TOGGLE_LABEL = 300;
/** A label stands no further above its field, in pixels. */
const WIDEST_LABEL_GAP = 40;
const MOST_SIBLINGS_READ = 12;

/**
 * @param {Element} field
 * @param {boolean} isToggle A checkbox's label mostly follows it, and any other field's precedes it.
 */
function labelBeside(field, isToggle) {
  const wrappers = wrappersOf(field);
  const untied = untiedLabelIn(wrappers);
  if (untied) return untied;

  for (const part of wrappers) {
    if (part.matches(CELLS)) return labelInTable(field, part, isToggle);
    const words = isToggle ? toggleLabelAt(part) : fieldLabelAt(part, field);
    if (words) return words;
  }
  const cell = closest(wrappers.at(-1) ?? null, (each) => each.matches(CELLS));
  return cell && isShort(cell, 0) ? labelInTable(field, cell, isToggle) : "";
}

/**
 * The field, and then each element around it that holds no other.
 * @param {Element} field
 */
function wrappersOf(field) {
  const wrappers = [field];
  let part = parentOf(field);
  while (part && wrappers.length <= WRAPPERS_BELOW_LABEL) {
    const isOwn =
      !isWholePage(part) &&
      isShort(part, LONGEST_TOGGLE_LABEL) &&
      !holdsOtherField(part, field);
    if (!isOwn) break;
    wrappers.push(part);
    if (part.matches(`form, li, ${CELLS}`)) break;
    part = parentOf(part);
  }
  return wrappers;
}

/**
 * @param {Element} part
 * @param {Element} field
 */
function holdsOtherField(part, field) {
  const isOther = (/** @type {Element} */ each) =>
    !each.contains(field) &&
    !field.contains(each) &&
    !each.matches(FORM_COPY) &&
    each.checkVisibility();
  const first = part.querySelector(LABELLED_CONTROLS);
  if (first && isOther(first)) return true;
  return [...part.querySelectorAll(LABELLED_CONTROLS)].some(isOther);
}

/** @param {Element[]} wrappers */
function untiedLabelIn(wrappers) {
  const labels = [...(wrappers.at(-1)?.querySelectorAll("label") ?? [])];
  const untied = labels.filter((label) => !label.control && isShown(label));
  if (untied.length !== 1) return "";
  // A label further down starts what comes after the field. Only a small control has its own there.
  const { bottom, height } = wrappers[0].getBoundingClientRect();
  const isBelow =
    height > WIDEST_LABEL_GAP &&
    untied[0].getBoundingClientRect().top >= bottom;
  return isBelow ? "" : clean(seenWordsOf(untied[0]));
}

/**
 * @param {Element} field
 * @param {Element} cell
 * @param {boolean} isToggle
 */
function labelInTable(field, cell, isToggle) {
  const row = cell.closest(ROWS);
  if (!row) return "";
  const isHeading = cell.matches("thead *, [role=columnheader]");
  if (isToggle && (isHeading || !row.querySelector("td, [role*=cell]"))) {
    return "all rows";
  }

  const togglesInRow = row.querySelectorAll(
    "[type=checkbox], [type=radio], [role=checkbox], [role=switch]",
  );
  if (isToggle && togglesInRow.length <= 1) return rowNameOf(row, field);
  return (
    columnHeadingOf(cell) ||
    wordsNextTo(cell, "previousSibling").words ||
    rowNameOf(row, field)
  );
}

/** @param {Element} part */
function toggleLabelAt(part) {
  const before = wordsNextTo(part, "previousSibling").words;
  const after = wordsNextTo(part, "nextSibling").words;
  const words = before && (!after || labelsLead(part, after)) ? before : after;
  return words.length <= LONGEST_TOGGLE_LABEL ? words : "";
}

/**
 * Whether a checkbox with words on both sides belongs to those before it.
 * @param {Element} part
 * @param {string} after
 */
function labelsLead(part, after) {
  let last = part;
  for (let count = 0; count < MOST_SIBLINGS_READ; count++) {
    const next = wordsNextTo(last, "nextSibling");
    if (!next.stop) return !next.words || (last === part && isOnOrOff(after));
    last = next.stop;
  }
  return false;
}

/** @param {string} words */
function isOnOrOff(words) {
  return /^(on|off|enabled|disabled)$/i.test(words);
}

/**
 * @param {Element} part
 * @param {Element} field
 */
function fieldLabelAt(part, field) {
  const { words, holder } = wordsNextTo(part, "previousSibling");
  if (words.length > LONGEST_FIELD_LABEL || holder?.matches("h1, h2")) {
    return "";
  }
  // A placeholder names the field well, so only what is plainly a label comes before it.
  const placeholder = field.getAttribute("placeholder");
  const isPlainlyLabel =
    /[:*：]$/.test(words) ||
    holder?.matches("label, dt, [class*=label i]") ||
    /[\d@]|^e\.g\./i.test(placeholder ?? "") ||
    isRowOfForm(parentOf(part));
  return !placeholder || isPlainlyLabel ? words : "";
}

/** @param {Element | null} row */
function isRowOfForm(row) {
  return [row?.previousElementSibling, row?.nextElementSibling].some(
    (other) =>
      other &&
      other.localName === row?.localName &&
      other.classList[0] === row.classList[0] &&
      other.querySelector(LABELLED_CONTROLS),
  );
}

/**
 * The run of words on one side of an element, what holds them, and the field at which they end.
 * @param {Element} part
 * @param {"previousSibling" | "nextSibling"} side
 * @returns {{ words: string, holder?: Element, stop?: Element }}
 */
function wordsNextTo(part, side) {
  let words = "";
  /** @type {Element | undefined} */
  let holder;
  const found = () => ({
    words: /[\p{L}\p{N}]/u.test(words) ? clean(words) : "",
    holder,
  });
  const add = (/** @type {string} */ more) => {
    words = side === "nextSibling" ? words + more : more + words;
  };

  let node = part[side];
  for (let count = 0; node && count < MOST_SIBLINGS_READ; count++) {
    const sibling = node;
    node = node[side];
    if (sibling instanceof Text) add(sibling.data);
    if (!(sibling instanceof Element) || NEVER_SHOWN.has(sibling.localName)) {
      continue;
    }
    const style = getComputedStyle(sibling);
    if (style.display === "none" || sibling.matches(FORM_COPY)) continue;
    if (isOrHolds(sibling, LABELLED_CONTROLS)) {
      return { ...found(), stop: sibling };
    }
    if (hidesAll(sibling, style) || style.visibility !== "visible") continue;
    if (sibling.matches("button, [role=button], label[for]")) {
      if (found().words) break;
      if (!(sibling instanceof HTMLLabelElement) || sibling.control) break;
    }

    const endsLine = sibling.localName === "br" || !isInline(style.display);
    if (endsLine && found().words) break;
    if (sibling.localName === "br" && side === "nextSibling") break;
    if (isShort(sibling, 0)) continue;
    if (!isNear(sibling, part, side)) break;
    holder ??= sibling;
    add(endsLine ? titleOf(sibling) : seenWordsOf(sibling));
    if (endsLine && found().words) break;
  }
  return found();
}

/**
 * @param {Element} element
 * @param {string} selector
 */
function isOrHolds(element, selector) {
  return element.matches(selector) || element.querySelector(selector) !== null;
}

/**
 * A block may have a line of explanation under its first words. A longer one is no label.
 * @param {Element} block
 */
function titleOf(block) {
  if (!isShort(block, LONGEST_TOGGLE_LABEL)) return "";
  const phrases = phrasesIn(block);
  const isOneLine = phrases.every(
    ({ holder }) => holder === block || holder?.matches("a"),
  );
  if (isOneLine && !block.querySelector("button")) return seenWordsOf(block);
  return phrases[0]?.words ?? "";
}

/**
 * Words after a field must be on its line. Words before it may also be just above.
 * @param {Element} words
 * @param {Element} part
 * @param {"previousSibling" | "nextSibling"} side
 */
function isNear(words, part, side) {
  const box = words.getBoundingClientRect();
  const own = part.getBoundingClientRect();
  if (!own.height) return true;
  if (side === "nextSibling") return box.top < own.bottom;
  return own.top - box.bottom <= WIDEST_LABEL_GAP;
}
