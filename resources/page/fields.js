// Reads what fields hold. No value is put into text here, because Errand's guard decides whether
// it shows.

/* global clean, closest, errandReport, expected, focusedElement, isShort,
   nameOf, textBeside,
   editorTextIn, isEditor, elementOf, numberOf */
/* exported factsOf, forgetMentionedFields, isTextField,
   mentionedFields, onEdit, report, reportFields, textIn, typedByPerson,
   valueMark,
   mentionField, fieldsForCode */

/**
 * @typedef {object} Field
 * @property {string} kind The input's type.
 * @property {string} autocomplete
 * @property {string} hints Its label, name, id and placeholder.
 * @property {boolean} masked Whether it shows dots, or once did.
 * @property {boolean} byPerson Whether the person or their vault filled it.
 * @property {string} value
 * @property {{ values: string[], index: number, ofCharacters: boolean }} [row] The row of small boxes that it is one of.
 * @property {string} around The text near it, where its hints may not be enough.
 */

const NOT_TYPED_INTO =
  /^(button|checkbox|file|hidden|image|radio|reset|submit)$/;
const MOST_FIELDS = 1000;
const MOST_BOXES = 24;
const LONGEST_BOX_VALUE = 6;
/** No wider box, in pixels, is meant for one character. */
const CHARACTER_BOX_WIDTH = 64;

/** @type {WeakSet<Element>} */
const onceMasked = new WeakSet();
/** @type {WeakSet<Element>} */
const typedByPerson = new WeakSet();
/** @type {WeakSet<Element>} The fields that were given a one-time code from the vault. */
const givenCode = new WeakSet();
/** @type {WeakMap<Element, string>} */
const lastReported = new WeakMap();
/** @type {Field[]} The fields that the answer to this call refers to. */
let mentionedFields = [];

function forgetMentionedFields() {
  mentionedFields = [];
}

/** @param {Element} element */
function isTextField(element) {
  if (element instanceof HTMLInputElement) {
    return !NOT_TYPED_INTO.test(element.type);
  }
  return element instanceof HTMLTextAreaElement || isEditor(element);
}

/** @param {Element} field */
function textIn(field) {
  if (isEditor(field)) return editorTextIn(field).text;
  if (
    field instanceof HTMLInputElement ||
    field instanceof HTMLTextAreaElement
  ) {
    return field.value;
  }
  if (field instanceof HTMLSelectElement) {
    return field.selectedOptions[0]?.label ?? "";
  }
  return field instanceof HTMLElement ? field.innerText.replace(/\n$/, "") : "";
}

/**
 * @param {Element} field
 * @returns {Field}
 */
function factsOf(field) {
  const kind = kindOf(field);
  if (kind === "password" || showsDots(field)) onceMasked.add(field);

  const boxes = boxesBeside(field);
  const hints = [
    nameOf(field),
    ...["name", "id", "placeholder"].map((name) => field.getAttribute(name)),
    isDigitBox(field, boxes) ? "digit code" : "",
  ]
    .filter(Boolean)
    .join(" | ");
  return {
    kind,
    autocomplete: field.getAttribute("autocomplete") ?? "",
    hints,
    masked: onceMasked.has(field),
    byPerson: typedByPerson.has(field) || givenCode.has(field),
    value: textIn(field).slice(0, 20000).toWellFormed(),
    row: boxes.length
      ? {
          values: boxes.map((box) => box.value),
          index: boxes.findIndex((box) => box === field),
          ofCharacters: areCharacterBoxes(boxes),
        }
      : undefined,
    around: textAroundField(field, hints, boxes),
  };
}

/** @param {Element} field */
function kindOf(field) {
  if (field instanceof HTMLInputElement) return field.type;
  return field.localName === "select" ? "select" : "textarea";
}

/** @param {Element} field */
function showsDots(field) {
  const mask = getComputedStyle(field).getPropertyValue(
    "-webkit-text-security",
  );
  return mask !== "" && mask !== "none";
}

/**
 * A code or a card number is often asked for in a row of boxes. This gives all of the row, or none.
 * @param {Element} field
 */
function boxesBeside(field) {
  if (!isBox(field)) return [];
  let holder = field.parentElement;
  /** @type {HTMLInputElement[]} */
  let boxes = [];
  // The boxes may each have a wrapper, and be grouped in halves.
  for (let level = 0; holder && level < 4 && boxes.length < 4; level++) {
    const inputs = holder.getElementsByTagName("input");
    if (inputs.item(MOST_BOXES)) break;
    boxes = [...inputs].filter(isBox);
    holder = holder.parentElement;
  }
  if (boxes.length < 2) return [];

  const { top, bottom } = field.getBoundingClientRect();
  const inRow = boxes.filter((box) => {
    const place = box.getBoundingClientRect();
    return place.top < bottom && place.bottom > top;
  });
  const alike = boxes.filter(takesOneCharacter);
  const isStacked =
    field.matches("[maxlength='1']") && alike.length > inRow.length;
  const row = isStacked ? alike : inRow;
  const characters = row.filter(takesOneCharacter);
  if (characters.length >= 4 && characters.some((box) => box === field)) {
    return characters;
  }
  return row.length >= 2 ? row : [];
}

/**
 * The fields among which a code of this length is shared out, each with how much of it that takes.
 * From now on they show only that they are filled.
 * @param {{ number: number, length: number }} request
 */
function fieldsForCode({ number, length }) {
  const field = elementOf(number);
  const boxes = boxesBeside(field);
  const shares = boxes.map((box) =>
    takesOneCharacter(box) ? 1 : box.maxLength,
  );
  const fits =
    shares.every((share) => share > 0) &&
    shares.reduce((sum, share) => sum + share, 0) === length;
  const fields = fits ? boxes : [field];
  for (const each of fields) givenCode.add(each);
  return fields.map((each, index) => [
    numberOf(each),
    fits ? shares[index] : length,
  ]);
}

/** @param {Element} field */
function isBox(field) {
  return (
    field instanceof HTMLInputElement &&
    /^(text|tel|number|password)$/.test(field.type) &&
    field.value.length <= LONGEST_BOX_VALUE
  );
}

/** @param {HTMLInputElement} box */
function takesOneCharacter(box) {
  if (box.maxLength > 0) return box.maxLength === 1;
  return (
    box.value.length === 1 ||
    (!box.value && box.offsetWidth <= CHARACTER_BOX_WIDTH)
  );
}

/** @param {HTMLInputElement[]} boxes */
function areCharacterBoxes(boxes) {
  return boxes.length >= 4 && boxes.every(takesOneCharacter);
}

/**
 * A short row of boxes that each take one digit asks for a code, whatever the page calls it.
 * @param {Element} field
 * @param {HTMLInputElement[]} boxes
 */
function isDigitBox(field, boxes) {
  return (
    areCharacterBoxes(boxes) &&
    boxes.length <= 8 &&
    field.matches(
      "[maxlength='1']:is([inputmode=numeric], [type=tel], [type=number])",
    )
  );
}

/**
 * Only a row of boxes has a label, and only its form shows what a "PIN code" is.
 * @param {Element} field
 * @param {string} hints
 * @param {HTMLInputElement[]} boxes
 */
function textAroundField(field, hints, boxes) {
  const [first] = boxes;
  const areGroups =
    first?.maxLength > 1 &&
    first.maxLength <= 4 &&
    boxes.every((box) => box.maxLength === first.maxLength);
  if (areGroups) return textBeside(first, "before", 40);
  if (areCharacterBoxes(boxes)) {
    const labelled = closest(first, (each) => !isShort(each, 0));
    const group = first.closest(
      "[role=group][aria-label], fieldset[aria-label]",
    );
    const words =
      labelled && isShort(labelled, 300) ? labelled.textContent : "";
    return clean(
      `${group?.ariaLabel ?? ""} ${textBeside(first, "before", 160)} ${words}`,
    );
  }
  if (!/pin.?code/i.test(hints)) return "";
  return `${textBeside(field, "before", 200)} ${textBeside(field, "after", 100)}`;
}

/**
 * A mark that Errand replaces with the value, or with "(filled)".
 * @param {Element} field
 */
function valueMark(field) {
  return `\x01${mentionField(field)}\x02`;
}

/**
 * Gives the index by which the answer to this call can refer to the field.
 * @param {Element} field
 */
function mentionField(field) {
  return mentionedFields.push(factsOf(field)) - 1;
}

/**
 * @param {Element} field
 * @param {boolean} typing Whether more keys may follow.
 */
function reportField(field, typing = false) {
  const value = textIn(field);
  if (value === (lastReported.get(field) ?? "")) return;
  lastReported.set(field, value);
  report({ field: factsOf(field), typing });
}

/** @param {{ field: Field, typing: boolean } | { title: string } | { picker: object, area: object | null, press: Point | null } | { copied: string } | { download: true } | { submitted: true } | { message: object } | { gone: number, wasMessage: boolean }} news */
function report(news) {
  errandReport(
    JSON.stringify(news, (_, each) =>
      typeof each === "string" ? each.toWellFormed() : each,
    ),
  );
}

/** Tells Errand every value that it has not heard of, so that a secret is known wherever the page repeats it. */
function reportFields() {
  const fields = [...document.querySelectorAll("input")].slice(0, MOST_FIELDS);
  for (const field of fields) {
    if (field.type === "password") onceMasked.add(field);
    if (isTextField(field)) reportField(field);
  }
}

/** @param {Event} event */
function onEdit(event) {
  const field = focusedElement();
  if (!event.isTrusted || !field || !isTextField(field)) return;
  // Errand announces its own input, so any other is the person's.
  if (expected) {
    typedByPerson.delete(field);
    return;
  }
  typedByPerson.add(field);
  reportField(field, true);
}
