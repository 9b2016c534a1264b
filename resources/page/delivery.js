// Checks that input reaches the element that the guard judged, and holds it back otherwise.

/* global Problem, clean, controlAround, elementAt, elementOf, focusedElement,
   identify, isTextField, isWithin, judged, labelOf, nameOf, remember, roleOf,
   watchStep */
/* exported KEY_EVENTS, POINTER_EVENTS, expect, expected, onInputEvent, outcome,
   stopExpecting */

const POINTER_EVENTS = [
  "pointerdown",
  "mousedown",
  "pointerup",
  "mouseup",
  "click",
  "auxclick",
  "dblclick",
  "contextmenu",
];
const KEY_EVENTS = [
  "keydown",
  "keypress",
  "keyup",
  "beforeinput",
  "input",
  "change",
];

/**
 * @typedef {object} Expectation Input that Errand is about to send.
 * @property {"pointer" | "key" | "typing" | "unseen" | "any"} kind
 * @property {Element} element
 * @property {string} name What the guard judged.
 * @property {Element} control
 * @property {boolean} arrived
 * @property {boolean} changed
 * @property {Element | null} missed What got in the way, so that the input was held back.
 * @property {boolean} submitted
 * @property {Element[]} invalid
 */

/** @type {Expectation | null} */
let expected = null;

/** @param {{ number: number, kind: Expectation["kind"] }} request */
function expect({ number, kind }) {
  const element = elementOf(number);
  const control = judged ?? element;
  expected = {
    kind,
    element,
    control,
    name: nameOf(control),
    arrived: false,
    changed: false,
    missed: null,
    submitted: false,
    invalid: [],
  };
  const root = element.getRootNode();
  // These two do not leave a shadow root.
  for (const type of ["submit", "invalid"]) {
    root.addEventListener(type, onFormEvent, true);
  }
  watchStep();
}

/** @param {Event} event */
function onFormEvent(event) {
  if (!expected) return;
  if (event.type === "submit") expected.submitted = true;
  else if (
    event.target instanceof Element &&
    !expected.invalid.includes(event.target)
  ) {
    expected.invalid.push(event.target);
  }
}

/**
 * The page can change between the aim and the press. This runs before any of its listeners, and holds back input
 * that would reach something else than what was judged.
 * @param {Event} event
 */
function onInputEvent(event) {
  if (!expected || !event.isTrusted) return;
  const { kind } = expected;
  const isPointer = POINTER_EVENTS.includes(event.type);
  if (kind === "unseen" && !isPointer) return event.stopImmediatePropagation();

  // Typing is checked at every key, and a press only at its first event.
  if (kind === "typing" && !isPointer) {
    expected.missed ??= wrongTargetOfTyping(event, expected);
  } else if (!expected.arrived && kind === (isPointer ? "pointer" : "key")) {
    expected.missed ??= wrongTargetOfPress(event, expected);
  }

  if (expected.missed) {
    event.preventDefault();
    event.stopImmediatePropagation();
  } else {
    expected.arrived = true;
    expected.changed ||= event.type === "change";
  }
}

/**
 * A page may move the focus to another field during typing, but not to a password field. Enter in
 * an input would submit its form, which the guard has not judged.
 * @param {Event} event
 * @param {Expectation} expectation
 */
function wrongTargetOfTyping(event, { element }) {
  if (event.type !== "keydown" && event.type !== "beforeinput") return null;
  const field = focusedElement();
  if (!field) return element;
  if (!isTextField(field)) return field;
  if (!(field instanceof HTMLInputElement)) return null;

  const isEnter = event instanceof KeyboardEvent && event.key === "Enter";
  const isOtherPassword = field.type === "password" && field !== element;
  return isEnter || isOtherPassword ? field : null;
}

/**
 * @param {Event} event
 * @param {Expectation} expectation
 */
function wrongTargetOfPress(event, { element, control, name }) {
  const hit =
    event instanceof MouseEvent
      ? elementAt(event.clientX, event.clientY)
      : focusedElement();
  if (!hit) return element;

  const receiver = controlAround(hit);
  if (roleOf(control)) {
    return receiver === control && nameOf(control) === name ? null : hit;
  }
  const isPlainPart = isWithin(hit, control) && !roleOf(receiver);
  return receiver === control || isPlainPart ? null : hit;
}

/** What came of the input that was expected. */
function outcome() {
  if (!expected) throw new Problem("gone");
  const { element, arrived, missed, submitted, invalid } = expected;
  expected = null;
  if (element.isConnected && !missed) remember(element, identify(element).name);
  const complaint = (/** @type {Element} */ field) => ({
    field: labelOf(field),
    message: clean(
      "validationMessage" in field ? String(field.validationMessage) : "",
    ),
  });
  return {
    arrived,
    missed: missed && labelOf(controlAround(missed)),
    blocked: submitted ? [] : invalid.slice(0, 5).map(complaint),
  };
}

function stopExpecting() {
  expected = null;
}
