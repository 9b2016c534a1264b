// Finds the picture that a see-through or tiny input stands for. Pages draw their own lists, switches
// and sliders, and keep a real input in them for the keyboard.

/* global NESTED_CONTROLS, clean, closest, colourOf, hidesAll, isShort, isShown,
   isWholePage, parentOf, wordsOf */
/* exported FORM_COPY, choiceDrawnFor, drawingOf, isOnlyADrawing, listBoxIn,
   placeholderDrawnFor, standInAt */

const REAL_FIELDS = "input:not([type=hidden]), select, textarea";
/** Libraries keep such a copy of a value for forms, beside a control of their own. */
const FORM_COPY = "[aria-hidden=true][tabindex='-1']";
const WRAPPERS_AROUND_FIELD = 6;
/** A box that is taller, in pixels, is a part of the page and not one field. */
const TALLEST_DRAWING = 240;
const SMALLEST_DRAWING = 6;

/**
 * The field that a hidden element is or wraps, if that field stands for something that is drawn.
 * @param {Element} hidden
 */
function standInAt(hidden) {
  const field = hidden.matches(REAL_FIELDS)
    ? hidden
    : isShort(hidden, 0) && hidden.querySelector(REAL_FIELDS);
  return field && drawingOf(field) ? field : null;
}

/**
 * What a person sees in place of a field that they cannot see, or null.
 * @param {Element} field
 */
function drawingOf(field) {
  const mayStandIn =
    field.matches(REAL_FIELDS) &&
    !field.matches(FORM_COPY) &&
    field.checkVisibility({ visibilityProperty: true }) &&
    !isShown(field);
  if (!mayStandIn || isTrap(field)) return null;

  let part = closest(field, (each) => {
    const parent = parentOf(each);
    return !parent || isShown(parent);
  });
  if (!part || (part !== field && !holdsOnly(part, field, 0))) return null;

  const isToggle = field.matches("[type=checkbox], [type=radio]");
  for (let level = 0; part && level < WRAPPERS_AROUND_FIELD; level++) {
    const beside = [part.nextElementSibling, part.previousElementSibling].find(
      (each) => each && isDrawnFor(each, field),
    );
    if (beside && isToggle) return beside;

    part = parentOf(part);
    const isWrapper = part && !isWholePage(part) && holdsOnly(part, field, 300);
    if (part && isWrapper && isDrawnFor(part, field)) return part;
    if (beside || !isWrapper) return beside ?? null;
  }
  return null;
}

/**
 * Whether it has no words, and is or wraps the drawing of a field that is listed in its place.
 * @param {Element} element
 */
function isOnlyADrawing(element) {
  if (!isShort(element, 0)) return false;
  return [element.previousElementSibling, element.querySelector("input")].some(
    (field) => field && element.contains(drawingOf(field)),
  );
}

/**
 * Forms hide a field that only a robot would fill in, and keep the keyboard or the pointer from it.
 * @param {Element} field
 */
function isTrap(field) {
  if (field.matches("[role], [type=checkbox], [type=radio], [type=range]")) {
    return false;
  }
  return (
    field.matches("[tabindex='-1'], [aria-hidden=true]") ||
    Number(getComputedStyle(field).zIndex) < 0
  );
}

/**
 * Whether a wrapper holds no other field, and at most this many characters.
 * @param {Element} wrapper
 * @param {Element} field
 * @param {number} characters
 */
function holdsOnly(wrapper, field, characters) {
  if (!isShort(wrapper, characters)) return false;
  return [...wrapper.querySelectorAll(REAL_FIELDS)].every(
    (each) => each === field || each.matches(FORM_COPY),
  );
}

/**
 * @param {Element} element
 * @param {Element} field
 */
function isDrawnFor(element, field) {
  const box = element.getBoundingClientRect();
  const fits =
    Math.min(box.width, box.height) >= SMALLEST_DRAWING &&
    box.height <= TALLEST_DRAWING &&
    !hidesAll(element, getComputedStyle(element));
  if (!fits || element.matches(NESTED_CONTROLS)) return false;

  const isAround = element.contains(field);
  if (field.matches("[role=combobox]") && isAround) return paintsBox(element);
  if (element.querySelector(isAround ? "button" : NESTED_CONTROLS)) {
    return false;
  }
  if (field.matches("[type=checkbox], [type=radio]")) {
    return isShort(element, 8) && paints(element, 2);
  }

  const own = field.getBoundingClientRect();
  const overlaps =
    own.left <= box.right + 1 &&
    own.right >= box.left - 1 &&
    own.top < box.bottom &&
    own.bottom >= box.top;
  if (!overlaps) return false;
  const liesOver =
    own.height >= SMALLEST_DRAWING &&
    getComputedStyle(field).position === "absolute";
  return paints(element, 2) || (liesOver && !isShort(element, 0));
}

/** @param {Element} element */
function paintsBox(element) {
  const style = getComputedStyle(element);
  return (
    style.borderBottomWidth !== "0px" ||
    style.boxShadow !== "none" ||
    style.backgroundImage !== "none" ||
    colourOf(style.backgroundColor)[3] > 0
  );
}

/**
 * Whether it, or something this many levels down in it, draws more than text.
 * @param {Element} element
 * @param {number} depth
 * @returns {boolean}
 */
function paints(element, depth) {
  if (element.matches(REAL_FIELDS)) return false;
  if (element.matches("svg, img, canvas") || paintsBox(element)) return true;
  const isDecorated = ["::before", "::after"].some(
    (pseudo) => getComputedStyle(element, pseudo).content !== "none",
  );
  if (isDecorated || depth === 0) return isDecorated;
  const parts = [...element.children].slice(0, 4);
  return parts.some((part) => paints(part, depth - 1));
}

/**
 * The box in which a scripted list draws its choice, next to its input.
 * @param {Element} input
 */
function boxOfList(input) {
  let box = parentOf(input);
  for (let level = 0; box && level < WRAPPERS_AROUND_FIELD; level++) {
    if (isWholePage(box) || !holdsOnly(box, input, 300)) break;
    if (paintsBox(box)) return isDrawnFor(box, input) ? box : null;
    box = parentOf(box);
  }
  return null;
}

/**
 * The box of the one scripted list that a wrapper holds, if the wrapper says nothing else.
 * @param {Element} wrapper
 */
function listBoxIn(wrapper) {
  if (!wrapper.firstElementChild) return null;
  const input = wrapper.querySelector("input[role=combobox]");
  const box = input && boxOfList(input);
  if (!box) return null;
  // An arrow beside the box may be a character.
  const saysTheSame = isShort(wrapper, clean(box.textContent).length + 1);
  return saysTheSame && !box.querySelector("[role=option]") ? box : null;
}

/**
 * The choice that a scripted list shows while its input is empty, or "".
 * @param {Element} input
 */
function choiceDrawnFor(input) {
  // An input that draws its own box also shows its own value.
  if (isShown(input) && paintsBox(input)) return "";
  const box = boxOfList(input);
  if (!box) return "";

  const NO_CHOICE =
    "label, legend, button, svg, [role=img], [role=listbox], [role=option], [aria-live], [aria-hidden=true], [class*=placeholder i]";
  const isLeftOut = (/** @type {Element} */ part) =>
    part.matches(NO_CHOICE) || hidesAll(part, getComputedStyle(part));
  const words = clean(wordsOf(box, isLeftOut));
  return /[\p{L}\p{N}]/u.test(words) ? words : "";
}

/**
 * The hint that a scripted list shows until something is chosen, or "".
 * @param {Element} input
 */
function placeholderDrawnFor(input) {
  if (!input.matches("input[role=combobox]")) return "";
  const hint = boxOfList(input)?.querySelector("[class*=placeholder i]");
  return hint ? clean(wordsOf(hint)) : "";
}
