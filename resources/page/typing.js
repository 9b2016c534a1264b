// Makes a field ready for real keys, pastes into editors, and reads back what a field holds.

/* global Problem, approach, askPage, closest, codeEditorOf, complaintOf,
   drawnTextIn, editorAround, elementOf, expect, expected, focusedElement,
   inspect, isEditor, isCalm, isTextField, isWithin, labelOf, nextFrame, nextTask, outcome,
   sleep, textIn, typedByPerson, valueMark, wholeTextOf */
/* exported finishTyping, inspectForTyping, pasteText, readBack, startTyping,
   takeFocus */

/** @typedef {{ number: number, text: string, append: boolean }} Typing */

/** The timers that a field starts as it gets the focus are waited for this often, and this long each time. */
const FOCUS_PAUSES = 100;
const FOCUS_PAUSE_MS = 5;

/** What the field that was last made ready held before that. */
let textBefore = "";

/** @param {{ number: number }} request */
function takeFocus({ number }) {
  const element = elementOf(number);
  const focusable = closest(
    element,
    (each) =>
      each instanceof HTMLElement &&
      (each.tabIndex >= 0 ||
        each.hasAttribute("tabindex") ||
        each.isContentEditable ||
        isEditor(each)),
  );
  if (focusable instanceof HTMLElement) {
    focusable.focus({ preventScroll: true });
  }

  const focused = focusedElement();
  if (!focused || focused === document.body) return element === document.body;
  return isWithin(element, focused) || isWithin(focused, element);
}

/**
 * Focuses a field and, unless it is an editor, selects what the new text replaces.
 * @param {{ number: number, clicked: boolean }} request
 */
async function startTyping({ number, clicked }) {
  const field = elementOf(number);
  if (!clicked) {
    textBefore = readText(field).text;
    if (focusedElement() !== field && askPage("presses", field)) return null;
  }
  askPage("acting");
  if (!takeFocus({ number })) return null;

  const kind = typingKindOf(field);
  // A code editor's cursor blinks by timers, which never end.
  if (kind !== "code") await waitForTimers();
  const hadText =
    kind === "plain" ? selectOldText(field) : textBefore + textIn(field) !== "";
  expect({ number, kind: "typing" });
  return { kind, hadText, needsKeys: askPage("typing", field) };
}

/**
 * @param {Element} field
 * @returns {"plain" | "rich" | "code"}
 */
function typingKindOf(field) {
  if (editorAround(field)) return "code";
  return field.matches("input, textarea") ? "plain" : "rich";
}

/**
 * A mask lays itself out a moment after it gets the focus, and would wipe what was typed by then.
 * Pauses are counted, not timed, so that a slow machine does not use up the wait.
 */
async function waitForTimers() {
  for (let turn = 0; turn < 4 && askPage("timers"); turn++) await nextTask();
  for (let pause = 0; pause < FOCUS_PAUSES && askPage("timers"); pause++) {
    await sleep(FOCUS_PAUSE_MS);
  }
}

/**
 * Says whether there was any. A mask that an empty field has just laid out is no old text, and its
 * cursor stays where the page put it.
 * @param {Element} field
 */
function selectOldText(field) {
  const isPlain =
    field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement;
  if (!isPlain) return false;
  const cursor = field.selectionEnd ?? Infinity;
  if (textBefore === "" && cursor < field.value.length) return false;
  field.select();
  return field.value !== "";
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
    "point" in found ? await startTyping({ number, clicked: false }) : null;
  return { ...control, ready };
}

/**
 * Offers an editor the text as a paste, which it takes without indenting it or closing its brackets,
 * and says whether it did. The event is scripted, so the clipboard is not touched.
 * @param {{ number: number, text: string }} request
 */
async function pasteText({ number, text }) {
  // An editor hears of a new selection only a moment after the key that made it.
  await nextFrame();
  const field = elementOf(number);
  if (!expected) throw new Problem("gone");
  const focused = focusedElement();
  const hasFocus = focused && isTextField(focused) && isWithin(field, focused);
  if (expected.missed || !hasFocus) return false;

  const clipboardData = new DataTransfer();
  clipboardData.setData("text/plain", text);
  if (field.closest(".ProseMirror")) {
    clipboardData.setData("text/html", asProseMirrorSlice(text));
  }
  const event = new ClipboardEvent("paste", {
    clipboardData,
    bubbles: true,
    cancelable: true,
    composed: true,
  });
  const before = drawnTextIn(editorAround(field) ?? field);
  askPage("acting");
  let isTaken = !field.dispatchEvent(event);
  if (!isTaken) {
    await waitForTimers();
    isTaken = drawnTextIn(editorAround(field) ?? field) !== before;
  }

  if (isTaken && expected) {
    expected.arrived = true;
    typedByPerson.delete(field);
  }
  return isTaken;
}

/**
 * ProseMirror drops the blank lines of plain text, and keeps white space only in what it takes for its own copy.
 * @param {string} text
 */
function asProseMirrorSlice(text) {
  const paragraphs = text.split("\n").map((line) => {
    const paragraph = document.createElement("p");
    paragraph.textContent = line;
    return paragraph;
  });
  paragraphs[0].setAttribute("data-pm-slice", "1 1 []");
  return paragraphs.map((paragraph) => paragraph.outerHTML).join("");
}

/**
 * What came of the typing. If it set nothing off in the page, the field is read back in the same call.
 * @param {Typing} request
 */
async function finishTyping(request) {
  const delivery = outcome();
  const isReadable =
    (await isCalm()) && !editorAround(elementOf(request.number));
  return { delivery, early: isReadable ? readBack(request) : null };
}

/** @param {Typing} request */
function readBack({ number, text, append }) {
  const field = elementOf(number);
  const verdict = verdictOn(field, append ? textBefore + text : text);
  return {
    verdict,
    holds: textIn(field).trim() ? valueMark(field) : null,
    label: labelOf(field),
    complaint: complaintOf(field),
  };
}

/**
 * All of a field's text. An editor of an unknown make can be read only by what it draws.
 * @param {Element} field
 */
function readText(field) {
  if (isEditor(field)) return wholeTextOf(field);
  const box = editorAround(field);
  if (box) return { text: drawnTextIn(box), isExact: false };
  return { text: textIn(field), isExact: true };
}

/**
 * @param {Element} field
 * @param {string} wanted
 * @returns {object} A variant of `Verdict` in src/browser/action/text_reading.rs.
 */
function verdictOn(field, wanted) {
  const { text, isExact } = readText(field);
  const isRich = typingKindOf(field) === "rich";
  const isSame = isRich ? readsAlike(text, wanted) : text === wanted;
  if (isSame) return { kind: "same" };
  if (!isExact) return { kind: "unreadable" };

  const limit = Number(field.getAttribute("maxlength"));
  const isCut = text !== "" && text.length === limit && wanted.startsWith(text);
  if (isCut) return { kind: "cut", limit };
  if (text === textBefore) return { kind: "unchanged" };

  const line = firstDifferentLine(text, wanted);
  if (codeEditorOf(field)) return { kind: "wrongCode", line };
  return { kind: "reworked", line: wanted.includes("\n") ? line : null };
}

/**
 * A rich editor may keep an empty paragraph at its end, or drop one.
 * @param {string} text
 * @param {string} wanted
 */
function readsAlike(text, wanted) {
  return text.trimEnd() === wanted.replaceAll("\u00a0", " ").trimEnd();
}

/**
 * @param {string} text
 * @param {string} wanted
 */
function firstDifferentLine(text, wanted) {
  const lines = text.split("\n");
  const wantedLines = wanted.split("\n");
  const index = wantedLines.findIndex((line, at) => line !== lines[at]);
  return (index < 0 ? wantedLines.length : index) + 1;
}
