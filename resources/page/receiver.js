// What a press would set off, as facts for Errand's guard, and the check that the press lands there.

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
/** @type {Element | null} The element that the guard was last told of. */
let judged = null;

/** @param {Element} control */
function formOf(control) {
  return "form" in control && control.form instanceof HTMLFormElement
    ? control.form
    : control.closest("form");
}

/** @param {Element} control */
function isSubmitButton(control) {
  return (
    (control instanceof HTMLButtonElement ||
      control instanceof HTMLInputElement) &&
    /^(submit|image)$/.test(control.type) &&
    control.form !== null
  );
}

/**
 * @param {Element} hit
 * @param {boolean} enter Whether the press is Enter, which in a field submits its form.
 */
function receiverOf(hit, enter = false) {
  judged = controlAround(hit);
  const form = formOf(judged);
  const inField =
    enter &&
    judged instanceof HTMLInputElement &&
    !/^(button|submit|image|reset|file)$/.test(judged.type);
  const buttons =
    inField && form
      ? /** @type {ParentNode} */ (form.getRootNode()).querySelectorAll(
          "button, input",
        )
      : [];
  const control =
    [...buttons].find(
      (each) => isSubmitButton(each) && formOf(each) === form,
    ) ?? judged;
  const { role, name } = identify(control);
  // Scripted checkouts have no form, so the nearest part of the page that has fields stands in for one.
  const group =
    form ??
    closest(
      control,
      (each) => !isShort(each, 1500) || each.querySelector("input, iframe"),
    );
  const near =
    group && (form || isShort(group, 1500))
      ? [...group.querySelectorAll("input, textarea, iframe")].slice(0, 60)
      : [];
  const around =
    closest(
      control,
      (each) =>
        !each.parentElement ||
        each.matches("dialog, [role=dialog]") ||
        !isShort(each.parentElement, 1000),
    ) ?? control;
  const withButtons =
    inField && !form && askPage("typing", judged)
      ? closest(judged, (each) => each.querySelector("button, [role=button]"))
      : null;
  const buttonsNear =
    withButtons && isShort(withButtons, 1500)
      ? [...withButtons.querySelectorAll("button, [role=button]")]
          .filter(isShown)
          .slice(0, 8)
      : [];
  const whole = role !== "text" || isShort(control, 60);
  return {
    role:
      control.closest("th, [role=columnheader]") &&
      !isSubmitButton(control) &&
      !/\d/.test(name)
        ? "columnheader"
        : role,
    buttonsNear: buttonsNear.map(nameOf),
    names: whole
      ? [
          ...new Set([
            name,
            cut(faceOf(control), LONGEST_NAME),
            clean(control.getAttribute("title")),
          ]),
        ].filter(Boolean)
      : [],
    submits: isSubmitButton(control) || (inField && form !== null),
    entersField: enter && isTextField(judged),
    searches: Boolean(
      closest(control, (each) => each.matches("search, [role=search]")),
    ),
    posts:
      (
        control.getAttribute("formmethod") ??
        form?.getAttribute("method") ??
        ""
      ).toLowerCase() === "post",
    fields: near
      .filter((each) => isTextField(each) && each.checkVisibility())
      .map(factsOf),
    frames: near
      .filter((each) => each.localName === "iframe")
      .map((frame) =>
        ["title", "name", "src"]
          .map((key) => frame.getAttribute(key)?.slice(0, 200))
          .join(" | "),
      ),
    surroundings:
      around instanceof HTMLElement && isShort(around, 1000)
        ? clean(around.innerText)
        : "",
    address: location.href,
  };
}

/**
 * What has the keyboard: an element, or a frame to ask next.
 * @param {{ enter: boolean }} request
 */
function focusAt({ enter }) {
  const element = focusedElement() ?? document.documentElement;
  if (element.matches("iframe, frame")) return { number: numberOf(element) };
  const page = element === document.body && !isTextField(element);
  const field = isTextField(element) ? factsOf(element) : null;
  return {
    number: numberOf(element),
    label: page ? PAGE_LABEL : labelOf(element),
    receiver: receiverOf(element, enter),
    field,
    address: location.href,
  };
}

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
  for (const type of ["submit", "invalid"])
    root.addEventListener(type, onFormEvent, true);
  watchStep();
}

/** @param {Event} event */
function onFormEvent(event) {
  if (!expected) return;
  if (event.type === "submit") expected.submitted = true;
  else if (
    event.target instanceof Element &&
    !expected.invalid.includes(event.target)
  )
    expected.invalid.push(event.target);
}

/**
 * The page can change between the aim and the press. This runs before any of its listeners, and holds back input
 * that would reach something else than what was judged.
 * @param {Event} event
 */
function onInputEvent(event) {
  if (!expected || !event.isTrusted) return;
  const { kind, element, control, name } = expected;
  const pointer = POINTER_EVENTS.includes(event.type);
  if (kind === "unseen" && !pointer) return event.stopImmediatePropagation();
  if (kind === "typing" && !pointer && !expected.missed) {
    const field = focusedElement();
    const isEnter = event instanceof KeyboardEvent && event.key === "Enter";
    const isUnsafe =
      field instanceof HTMLInputElement &&
      (isEnter || (field.type === "password" && field !== element));
    if (
      /^(keydown|beforeinput)$/.test(event.type) &&
      (!field || !isTextField(field) || isUnsafe)
    )
      expected.missed = field ?? element;
  } else if (
    !expected.arrived &&
    !expected.missed &&
    kind === (pointer ? "pointer" : "key")
  ) {
    const hit =
      event instanceof MouseEvent
        ? elementAt(event.clientX, event.clientY)
        : focusedElement();
    const same =
      hit &&
      (controlAround(hit) === control ||
        (!roleOf(control) &&
          isWithin(hit, control) &&
          !roleOf(controlAround(hit))));
    const sameName = nameOf(control) === name || !roleOf(control);
    if (!same || !sameName) expected.missed = hit ?? element;
  }
  if (expected.missed) {
    event.preventDefault();
    event.stopImmediatePropagation();
  } else {
    expected.arrived = true;
    expected.changed ||= event.type === "change";
  }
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

/** @param {Element} element */
function isChecked(element) {
  return element instanceof HTMLInputElement
    ? element.checked
    : element.getAttribute("aria-checked") === "true";
}
