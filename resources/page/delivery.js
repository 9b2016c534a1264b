// Holds back all input but that which Errand has announced for one element, or the person's.

/* global Problem, clean, clearMark, controlAround, elementAt, elementOf,
   focusedElement, identify, isTextField, isWithin, judgedUnder, labelOf, nameOf,
   remember, report, roleOf, watchStep, endsHold, forgetHold */
/* exported INPUT_EVENTS, admitPerson, expect, expected, onInputEvent, outcome,
   holdBack, stopExpecting, strays */

const POINTER_EVENTS = [
  "pointerdown",
  "mousedown",
  "pointerup",
  "mouseup",
  "click",
  "auxclick",
  "dblclick",
  "contextmenu",
  "drop",
];
const KEY_EVENTS = ["keydown", "keypress", "keyup", "beforeinput"];
/** A page's own script can bring these about too, so they are never taken for stray input. */
const EDIT_EVENTS = ["input", "change"];
const INPUT_EVENTS = [...POINTER_EVENTS, ...KEY_EVENTS, ...EDIT_EVENTS];

/**
 * @typedef {"nothing" | "pointer" | "key" | "typing" | "unseen" | "stepping" | "drop"} InputKind
 *   `unseen` keys change a field without the page hearing of it, and `stepping` keys move a slider
 *   or a list.
 *
 * @typedef {object} Expectation Input that Errand is about to send.
 * @property {InputKind} kind
 * @property {Element} element
 * @property {Element} control What the guard judged.
 * @property {string} name The control's name at that time.
 * @property {boolean} arrived
 * @property {boolean} changed
 * @property {Element | null} missed What got in the way, so that the input was held back.
 * @property {boolean} submitted
 * @property {Element[]} invalid
 */

/** @type {Expectation | null} */
let expected = null;
/** Whether input that Errand has not announced is the person's. */
let admitsPerson = false;

/** @param {boolean} admits */
function admitPerson(admits) {
  admitsPerson = admits;
}

/**
 * @param {{ number: number, kind: InputKind, ticket?: number }} request
 *   A press comes with the ticket of the guard's permit.
 */
function expect({ number, kind, ticket }) {
  const element = elementOf(number);
  const isPress = kind === "pointer" || kind === "key";
  const { control, name } = isPress
    ? judgedUnder(ticket ?? 0)
    : { control: element, name: "" };
  if (isPress) clearMark();
  forgetHold();
  expected = {
    kind,
    element,
    control,
    name,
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
  const isSubmission =
    event.type === "submit" &&
    event.target instanceof Element &&
    !event.target.matches("[method=dialog i]");
  if (isSubmission) report({ submitted: true });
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
 * The page can change between the aim and the press, and the focus can move to another frame. This
 * runs before any of the page's listeners, in every frame.
 * @param {Event} event
 */
function onInputEvent(event) {
  if (!event.isTrusted || endsHold(event)) return;
  const isEdit = EDIT_EVENTS.includes(event.type);
  if (!expected) {
    if (!admitsPerson && !isEdit) holdBack(event);
    return;
  }
  if (expected.kind === "unseen" && !POINTER_EVENTS.includes(event.type)) {
    return event.stopImmediatePropagation();
  }

  if (!isEdit) {
    if (!isOfKind(event, expected.kind)) return holdBack(event);
    expected.missed ??= wrongTarget(event, expected);
    if (expected.arrived && strays(event, expected)) return holdBack(event);
  }
  if (expected.missed) return holdBack(event);
  expected.arrived = true;
  expected.changed ||= event.type === "change";
}

/** @param {Event} event */
function holdBack(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

/**
 * @param {Event} event
 * @param {InputKind} kind
 */
function isOfKind(event, kind) {
  if (kind === "nothing") return false;
  if (kind === "pointer" || kind === "drop") {
    return !(event instanceof KeyboardEvent);
  }
  // A key that works a button makes a click.
  return kind === "key" || KEY_EVENTS.includes(event.type);
}

/**
 * What would get the event in place of what was meant, if that makes the step fail.
 * @param {Event} event
 * @param {Expectation} expectation
 */
function wrongTarget(event, expectation) {
  switch (expectation.kind) {
    case "typing":
      return wrongTargetOfTyping(event, expectation);
    case "stepping": {
      const focused = focusedElement() ?? document.documentElement;
      const isOwn =
        isWithin(focused, expectation.element) ||
        (isWithin(expectation.element, focused) && focused !== document.body);
      return isOwn || event.type === "keyup" ? null : focused;
    }
    case "drop":
      return null;
    default:
      return expectation.arrived
        ? null
        : wrongTargetOfPress(event, expectation);
  }
}

/**
 * A page may move the focus to another field during typing, but not to a password field. Enter in
 * an input would submit its form, which the guard has not judged.
 * @param {Event} event
 * @param {Expectation} expectation
 */
function wrongTargetOfTyping(event, { element }) {
  if (event.type === "keyup") return null;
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
  const hit = hitBy(event);
  if (!hit) return element;

  const receiver = controlAround(hit);
  if (roleOf(control)) {
    return receiver === control && nameOf(control) === name ? null : hit;
  }
  const isPlainPart = isWithin(hit, control) && !roleOf(receiver);
  return receiver === control || isPlainPart ? null : hit;
}

/**
 * Whether the rest of a press that has arrived would work another control. That happens when the
 * page moves the focus as the key goes down, or puts something under the pointer.
 * @param {Event} event
 * @param {Expectation} expectation
 */
function strays(event, { kind, control, name }) {
  const isEndOfKey = kind === "key" && event.type === "keypress";
  const isRelease =
    kind === "pointer" && /^(pointer|mouse)up$/.test(event.type);
  const hit = isEndOfKey || isRelease ? hitBy(event) : null;
  if (!hit) return false;

  const receiver = controlAround(hit);
  if (receiver === control) return false;
  if (event instanceof KeyboardEvent && event.key === "Enter") return true;
  // A control that was only drawn anew is the same one.
  return (
    /^(button|link|menuitem)$/.test(roleOf(receiver)) &&
    nameOf(receiver) !== name
  );
}

/** @param {Event} event */
function hitBy(event) {
  return event instanceof MouseEvent
    ? elementAt(event.clientX, event.clientY)
    : focusedElement();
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
