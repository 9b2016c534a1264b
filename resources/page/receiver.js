// Gathers the facts about what a press would set off, for Errand's guard to judge.

/* global LONGEST_NAME, PAGE_LABEL, askPage, clean, closest, controlAround, cut,
   faceOf, factsOf, focusedElement, identify, isFrame, isShort, isShown,
   isTextField, labelOf, nameOf, numberOf */
/* exported focusAt, judged, receiverOf */

const BUTTONS = "button, [role=button]";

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
  const entersInput =
    enter &&
    judged instanceof HTMLInputElement &&
    !/^(button|submit|image|reset|file)$/.test(judged.type);
  const submitsForm = entersInput && form !== null;
  const control = submitsForm ? (defaultButtonOf(form) ?? judged) : judged;
  const { role, name } = identify(control);
  const near = fieldsAndFramesNear(control, form);
  const buttonsNear = entersInput && !form ? buttonsNearField(judged) : [];
  const method =
    control.getAttribute("formmethod") ?? form?.getAttribute("method") ?? "";

  return {
    role: sortsColumn(control, name) ? "columnheader" : role,
    buttonsNear: buttonsNear.map(nameOf),
    names:
      role !== "text" || isShort(control, 60) ? allNamesOf(control, name) : [],
    submits: isSubmitButton(control) || submitsForm,
    entersField: enter && isTextField(judged),
    searches: Boolean(
      closest(control, (each) => each.matches("search, [role=search]")),
    ),
    posts: method.toLowerCase() === "post",
    fields: near
      .filter((each) => isTextField(each) && each.checkVisibility())
      .map(factsOf),
    frames: near
      .filter((each) => each.localName === "iframe")
      .map(hintsForFrame),
    surroundings: textAround(control),
    address: location.href,
  };
}

/**
 * The button that Enter in one of the form's fields presses. It may lie outside the form.
 * @param {HTMLFormElement} form
 */
function defaultButtonOf(form) {
  const root = /** @type {ParentNode} */ (form.getRootNode());
  const buttons = [...root.querySelectorAll("button, input")];
  return buttons.find((each) => isSubmitButton(each) && formOf(each) === form);
}

/**
 * Scripted checkouts have no form, so the nearest part of the page that has fields stands in for one.
 * @param {Element} control
 * @param {HTMLFormElement | null} form
 */
function fieldsAndFramesNear(control, form) {
  const group =
    form ??
    closest(
      control,
      (each) => !isShort(each, 1500) || each.querySelector("input, iframe"),
    );
  if (!group || (!form && !isShort(group, 1500))) return [];
  return [...group.querySelectorAll("input, textarea, iframe")].slice(0, 60);
}

/**
 * The buttons that a script may press when Enter is typed in a field without a form.
 * @param {Element} field
 */
function buttonsNearField(field) {
  if (!askPage("typing", field)) return [];
  const group = closest(field, (each) => each.querySelector(BUTTONS));
  if (!group || !isShort(group, 1500)) return [];
  return [...group.querySelectorAll(BUTTONS)].filter(isShown).slice(0, 8);
}

/**
 * @param {Element} control
 * @param {string} name
 */
function sortsColumn(control, name) {
  const isInHeader = control.closest("th, [role=columnheader]") !== null;
  return isInHeader && !isSubmitButton(control) && !/\d/.test(name);
}

/**
 * @param {Element} control
 * @param {string} name
 */
function allNamesOf(control, name) {
  const face = cut(faceOf(control), LONGEST_NAME);
  const title = clean(control.getAttribute("title"));
  return [...new Set([name, face, title])].filter(Boolean);
}

/** @param {Element} frame */
function hintsForFrame(frame) {
  const hints = ["title", "name", "src"].map((name) =>
    frame.getAttribute(name)?.slice(0, 200),
  );
  return hints.join(" | ");
}

/**
 * The text of the control's dialog, or of the largest part around it that is still short.
 * @param {Element} control
 */
function textAround(control) {
  const part =
    closest(
      control,
      (each) =>
        !each.parentElement ||
        each.matches("dialog, [role=dialog]") ||
        !isShort(each.parentElement, 1000),
    ) ?? control;
  if (!(part instanceof HTMLElement) || !isShort(part, 1000)) return "";
  return clean(part.innerText);
}

/**
 * What has the keyboard: an element, or a frame to ask next.
 * @param {{ enter: boolean }} request
 */
function focusAt({ enter }) {
  const element = focusedElement() ?? document.documentElement;
  if (isFrame(element)) return { number: numberOf(element) };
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
