// Makes a field ready for real keys, and reads back what it holds.

/* global approach, askPage, clean, closest, complaintOf, editorAround,
   elementOf, expect, focusedElement, inspect, isCalm, isWithin, labelOf,
   outcome, textIn, valueMark */
/* exported finishTyping, inspectForTyping, readBack, startTyping, takeFocus */

/** @param {{ number: number }} request */
function takeFocus({ number }) {
  const element = elementOf(number);
  const focusable = closest(
    element,
    (each) =>
      each instanceof HTMLElement &&
      (each.tabIndex >= 0 ||
        each.hasAttribute("tabindex") ||
        each.isContentEditable),
  );
  if (focusable instanceof HTMLElement) {
    focusable.focus({ preventScroll: true });
  }

  const focused = focusedElement();
  if (!focused || focused === document.body) return element === document.body;
  return isWithin(element, focused) || isWithin(focused, element);
}

/**
 * Focuses a field and selects what the new text replaces.
 * @param {{ number: number, clicked: boolean }} request
 */
function startTyping({ number, clicked }) {
  const field = elementOf(number);
  const wantsClick =
    !clicked && focusedElement() !== field && askPage("presses", field);
  if (wantsClick || !takeFocus({ number })) return null;
  if (
    field instanceof HTMLInputElement ||
    field instanceof HTMLTextAreaElement
  ) {
    field.select();
  } else getSelection()?.selectAllChildren(field);
  expect({ number, kind: "typing" });
  return {
    needsKeys: askPage("typing", field),
    hadText: textIn(field) !== "",
    isEditor: editorAround(field) !== null,
  };
}

/**
 * Every call costs a trip through Chromium, so an empty, plain field that is within reach is made ready as it is inspected.
 * @param {{ number: number, action: string, mustBeAsSeen: boolean }} request
 */
async function inspectForTyping(request) {
  const control = inspect(request);
  const { number, field } = control;
  const isPlain =
    field &&
    /^(email|number|search|tel|text|textarea|url)$/.test(field.kind) &&
    !field.masked &&
    !field.value &&
    !control.readOnly;
  if (!isPlain || window !== top) return { ...control, ready: null };

  const found = await approach(elementOf(number), {
    needsEnabled: true,
    lenient: true,
  });
  const ready =
    "point" in found ? startTyping({ number, clicked: false }) : null;
  return { ...control, ready };
}

/**
 * What came of the typing. If it set nothing off in the page, the field is read back in the same call.
 * @param {{ number: number, text: string, before: string }} request
 */
async function finishTyping(request) {
  const delivery = outcome();
  return { delivery, early: (await isCalm()) ? readBack(request) : null };
}

/** @param {{ number: number, text: string, before: string }} request */
function readBack({ number, text, before }) {
  const field = elementOf(number);
  const value = textIn(field);
  const editor = editorAround(field);
  const isAtLimit =
    value !== "" &&
    value.length === Number(field.getAttribute("maxlength")) &&
    text.startsWith(value);
  return {
    same: editor ? editorShows(editor, text) : fieldHolds(field, text),
    unchanged: value === before && !editor,
    empty: !value.trim() && !editor,
    holds: editor ? "what the page shows" : valueMark(field),
    label: labelOf(field),
    limit: isAtLimit ? value.length : null,
    complaint: complaintOf(field),
  };
}

/**
 * A code editor draws only the lines that are in view, so only the last ones are compared.
 * @param {Element} editor
 * @param {string} text
 */
function editorShows(editor, text) {
  const shown = clean(editor.textContent);
  const lastLines = text.split("\n").slice(-20);
  return lastLines.every((line) => shown.includes(clean(line)));
}

/**
 * @param {Element} field
 * @param {string} text
 */
function fieldHolds(field, text) {
  if (field.matches("input, textarea")) return textIn(field) === text;
  return clean(textIn(field)) === clean(text);
}
