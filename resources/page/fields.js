// Reads what fields hold. No value is put into text here, because Errand's guard decides whether
// it shows.

/* global clean, closest, errandReport, expected, focusedElement, isShort,
   isShown, nameOf */
/* exported editorAround, factsOf, forgetMentionedFields, isTextField,
   mentionedFields, onEdit, report, reportFields, textIn, typedByPerson,
   valueMark */

/**
 * @typedef {object} Field
 * @property {string} kind The input's type.
 * @property {string} autocomplete
 * @property {string} hints Its label, name, id and placeholder.
 * @property {boolean} masked Whether it shows dots, or once did.
 * @property {boolean} byPerson
 * @property {string} value
 */

const NOT_TYPED_INTO =
  /^(button|checkbox|file|hidden|image|radio|reset|submit)$/;
const MOST_FIELDS = 1000;

/** @type {WeakSet<Element>} */
const onceMasked = new WeakSet();
/** @type {WeakSet<Element>} */
const typedByPerson = new WeakSet();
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
  return (
    element instanceof HTMLTextAreaElement ||
    (element instanceof HTMLElement && element.isContentEditable)
  );
}

/** @param {Element} field */
function textIn(field) {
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

  const hints = [
    nameOf(field),
    ...["name", "id", "placeholder"].map((name) => field.getAttribute(name)),
    ...hintsForBox(field),
  ];
  return {
    kind,
    autocomplete: field.getAttribute("autocomplete") ?? "",
    hints: hints.filter(Boolean).join(" | "),
    masked: onceMasked.has(field),
    byPerson: typedByPerson.has(field),
    value: textIn(field).slice(0, 20000),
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
 * A code is often asked for in a row of one-character boxes, and only the row has a label.
 * @param {Element} field
 */
function hintsForBox(field) {
  const BOX = "input[maxlength='1']";
  const row = field.matches(BOX)
    ? closest(field, (each) => each.querySelectorAll(BOX).length >= 4)
    : null;
  if (!row || row.querySelectorAll(BOX).length > 8) return [];
  const labelled = closest(row, (each) => !isShort(each, 0));
  const takesDigits = field.matches(
    "[inputmode=numeric], [type=tel], [type=number]",
  );
  return [
    takesDigits ? "digit code" : "",
    labelled && isShort(labelled, 300) ? clean(labelled.textContent) : "",
  ];
}

/**
 * Code editors draw their text themselves, and take keys in a field that is hidden inside them.
 * @param {Element} field
 */
function editorAround(field) {
  const isHiddenTextarea =
    field.localName === "textarea" &&
    field.checkVisibility() &&
    !isShown(field);
  if (!isHiddenTextarea) return null;

  const holder = field.parentElement?.parentElement;
  if (!holder || holder === document.body) return null;
  const isEditor =
    holder.clientHeight > 20 &&
    isShown(holder) &&
    !holder.querySelector("input, button, a");
  return isEditor ? holder : null;
}

/**
 * A mark that Errand replaces with the value, or with "(filled)".
 * @param {Element} field
 */
function valueMark(field) {
  mentionedFields.push(factsOf(field));
  return `\x01${mentionedFields.length - 1}\x02`;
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

/** @param {{ field: Field, typing: boolean } | { title: string } | { options: object[] } | { copied: string } | { download: true }} news */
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
