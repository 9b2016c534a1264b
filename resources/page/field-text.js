// Gives the text of fields with several lines to the views. Errand's guard decides whether it shows,
// and Errand makes the lines: see src/browser/script/field_text.rs.

/* global contextAfter, contextBefore, editorAround, editorTextIn, fold,
   isAllDrawn, isEditor, mentionField, nameOf, numberMark, wholeTextOf */
/* exported findInFields, showFieldTexts, takesLines */

/**
 * @typedef {"start" | "whole" | { matching: string }} Extent
 * @typedef {{ fieldText: { field: number, mark: string, text: string, lines: number, isExact: boolean, extent: Extent } }} FieldText
 */

/** Errand shows less than this in the outline, and needs what follows to recognise a secret. */
const START_OF_TEXT = 10_000;
const LONGEST_TEXT = 1_000_000;

/**
 * Whether it is a field whose text can be read, and can have several lines.
 * @param {Element} element
 */
function takesLines(element) {
  if (isEditor(element)) return true;
  return element.localName === "textarea" && !editorAround(element);
}

/**
 * @param {Element} field
 * @param {boolean} whole
 */
function readField(field, whole) {
  if (isEditor(field)) return whole ? wholeTextOf(field) : editorTextIn(field);
  const text = field instanceof HTMLTextAreaElement ? field.value : "";
  return { text, isExact: true };
}

/** @param {Line} line */
function fieldPiecesIn({ pieces }) {
  return pieces.filter(({ role, element }) => role && takesLines(element));
}

/**
 * @param {Element} field
 * @param {{ text: string, isExact: boolean }} reading
 * @param {Extent} extent
 * @returns {FieldText}
 */
function fieldTextOf(field, { text, isExact }, extent) {
  const most = extent === "start" ? START_OF_TEXT : LONGEST_TEXT;
  return {
    fieldText: {
      field: mentionField(field),
      mark: numberMark(field),
      text: text.slice(0, most).toWellFormed(),
      lines: text.split("\n").length,
      isExact,
      extent,
    },
  };
}

/**
 * What follows a line: in the text view all of a field's text, and in the outline the start of
 * each text that is more than the one line beside the field's name.
 * @param {Line} line
 * @returns {FieldText[]}
 */
function showFieldTexts(line) {
  if (line.field) {
    const reading = readField(line.field, true);
    return reading.text.trim()
      ? [fieldTextOf(line.field, reading, "whole")]
      : [];
  }
  return fieldPiecesIn(line).flatMap(({ element }) => {
    const reading = readField(element, false);
    const hasLines = reading.text.includes("\n") && reading.text.trim();
    return hasLines ? [fieldTextOf(element, reading, "start")] : [];
  });
}

/**
 * The texts of a line's fields that have these words.
 * @param {Line} line
 * @param {string} words
 * @param {boolean} shownOnly Whether to look only at what code editors draw, and not at what was entered elsewhere.
 * @returns {Shown[]}
 */
function findInFields(line, words, shownOnly) {
  return fieldPiecesIn(line).flatMap((piece) => {
    const field = piece.element;
    if (shownOnly && !editorAround(field)) return [];
    const reading = readField(field, !shownOnly && !isAllDrawn(field));
    if (!fold(reading.text).includes(fold(words))) return [];
    return [
      ...contextBefore([piece]),
      { context: nameOf(field) },
      fieldTextOf(field, reading, { matching: words }),
      ...contextAfter([piece]),
    ];
  });
}
