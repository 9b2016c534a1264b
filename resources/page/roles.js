// Tells what kind of control an element is, from its markup or from how it behaves.

/* global askPage, closest, isShort, isTextField, isWholePage, parentOf */
/* exported NESTED_CONTROLS, controlAround, hasPointerCursor, roleOf,
   scriptedRoleOf */

const CONTROL_ROLES = new Set([
  "button",
  "checkbox",
  "combobox",
  "link",
  "menuitem",
  "menuitemcheckbox",
  "menuitemradio",
  "option",
  "radio",
  "searchbox",
  "slider",
  "spinbutton",
  "switch",
  "tab",
  "textbox",
  "treeitem",
]);
const TAGS_THAT_ARE_ROLES = new Set(["audio", "canvas", "option", "video"]);
const NESTED_CONTROLS = [
  "a[href], button, input, select, textarea, iframe",
  ...[...CONTROL_ROLES].map((role) => `[role=${role}]`),
].join(", ");
/** @type {Record<string, string>} */
const INPUT_ROLES = {
  button: "button",
  checkbox: "checkbox",
  color: "color",
  date: "date",
  "datetime-local": "datetime",
  file: "file",
  image: "button",
  month: "month",
  number: "spinbutton",
  password: "password",
  radio: "radio",
  range: "slider",
  reset: "button",
  search: "searchbox",
  submit: "button",
  time: "time",
  week: "week",
};
/**
 * The role that markup gives it, or "".
 * @param {Element} element
 */
function roleOf(element) {
  const tag = element.localName;
  const given = element.getAttribute("role")?.split(" ")[0] ?? "";
  if (element instanceof HTMLInputElement) {
    if (element.type === "hidden") return "";
    if (CONTROL_ROLES.has(given) && element.type !== "password") return given;
    return INPUT_ROLES[element.type] ?? "textbox";
  }
  if (element instanceof HTMLSelectElement) {
    return element.multiple || element.size > 1 ? "listbox" : "combobox";
  }

  if (CONTROL_ROLES.has(given)) return given;
  if (tag === "a" || tag === "area") {
    return element.hasAttribute("href") ? "link" : "";
  }
  if (tag === "button" || tag === "summary") return "button";
  if (tag === "textarea") return "textbox";
  if (tag === "progress" || tag === "meter" || given === "progressbar") {
    return "progress";
  }
  if (TAGS_THAT_ARE_ROLES.has(tag)) return tag;
  return isEditableRoot(element) ? "textbox" : "";
}

/** @param {Element} element */
function isEditableRoot(element) {
  const mayBeEditable =
    element.hasAttribute("contenteditable") || element === document.body;
  return (
    mayBeEditable &&
    isTextField(element) &&
    !element.parentElement?.isContentEditable
  );
}

/**
 * The role of an element that only its behaviour marks as a control, or "".
 * @param {Element} element
 * @param {boolean} startsPointer Whether it has the pointer cursor, and its parent has not.
 * @param {boolean} askForListeners
 */
function scriptedRoleOf(element, startsPointer, askForListeners) {
  if (isWholePage(element)) return "";
  if (element instanceof HTMLLabelElement && element.control) return "";
  if (element.getAttribute("draggable") === "true") return "draggable";
  if (startsPointer && !(element.matches("ul, ol") && isList(element))) {
    return "clickable";
  }
  if (!takesPresses(element, askForListeners)) return "";

  // A listener on something large, or on something that holds controls, serves what is inside it.
  if (!isShort(element, 200) || element.querySelector(NESTED_CONTROLS)) {
    return "";
  }
  const descendants = [...element.querySelectorAll("*")].slice(0, 60);
  const holdsControl = descendants.some(
    (each) =>
      (hasPointerCursor(each) && !hasPointerCursor(element)) ||
      hasPressListener(each, askForListeners),
  );
  return holdsControl ? "" : "clickable";
}

/**
 * Whether a press on it is handled, by itself or by the list that it is an item of.
 * @param {Element} element
 * @param {boolean} askForListeners
 */
function takesPresses(element, askForListeners) {
  const isInteractive =
    hasPressListener(element, askForListeners) ||
    element.getAttribute("tabindex") === "0";
  if (isInteractive) return !isList(element);

  const list = element.parentElement;
  if (!list || !isList(list)) return false;
  if (hasPressListener(list, askForListeners)) return true;
  return list.matches("ul, ol") && hasPointerCursor(list);
}

/**
 * @param {Element} element
 * @param {boolean} askForListeners
 */
function hasPressListener(element, askForListeners) {
  if (element.hasAttribute("onclick")) return true;
  return askForListeners && askPage("presses", element);
}

/** @param {Element} element */
function hasPointerCursor(element) {
  return getComputedStyle(element).cursor === "pointer";
}

/**
 * Whether its children are items of one kind, so that a listener on it is for them.
 * @param {Element} element
 */
function isList(element) {
  const first = element.firstElementChild;
  const second = first?.nextElementSibling;
  if (!first || !second || first.localName !== second.localName) return false;
  if (first.localName === "li") return true;
  return (
    first.classList.length > 0 && first.classList[0] === second.classList[0]
  );
}

/**
 * The control that a press on this element works, or the element itself.
 * @param {Element} element
 */
function controlAround(element) {
  const marked = closest(
    element,
    (each) =>
      roleOf(each) || (each instanceof HTMLLabelElement && each.control),
  );
  if (marked instanceof HTMLLabelElement && marked.control) {
    return marked.control;
  }
  if (marked) return marked;

  const scripted = closest(element, (each) =>
    scriptedRoleOf(each, startsPointerCursor(each), true),
  );
  return scripted ?? element;
}

/** @param {Element} element */
function startsPointerCursor(element) {
  if (!hasPointerCursor(element)) return false;
  const parent = parentOf(element);
  return !parent || !hasPointerCursor(parent);
}
