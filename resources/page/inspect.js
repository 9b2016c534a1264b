// Tells Errand about the control that a step is aimed at.

/* global checkName, checkUnchanged, drawingOf, editorAround, elementOf, factsOf, hasFlag, identify,
   isChecked, isDisabled, isShort, isShown, isTextField, labelOf, numberOf,
   roleOf, stateOf */
/* exported inspect, showControl */

/**
 * What kind of control a step has to deal with.
 * @param {{ number: number, action?: string, mustBeAsSeen?: boolean, name?: string }} request
 */
function inspect({ number, action = "", mustBeAsSeen = false, name = "" }) {
  if (mustBeAsSeen) checkUnchanged(number);
  const element = fieldMeantBy(elementOf(number), action);
  if (name) checkName(name, elementOf(number), element);
  const list =
    element.localName === "option" ? element.closest("select") : null;
  const { role } = identify(element);
  return {
    number: numberOf(element),
    label: labelOf(element),
    role,
    tag: element.localName,
    field: isTextField(element) ? factsOf(element) : null,
    readOnly: hasFlag(element, "readonly"),
    disabled: isDisabled(element),
    checked: isChecked(element),
    multiple: element.hasAttribute("multiple"),
    list: list && numberOf(list),
    sliderValue: element.hasAttribute("aria-valuenow")
      ? Number(element.getAttribute("aria-valuenow"))
      : null,
    address: location.href,
  };
}

/**
 * Words beside a field, or a box around it, stand for the field.
 * @param {Element} element
 * @param {string} action
 */
function fieldMeantBy(element, action) {
  if (!/^(type|select|upload)$/.test(action)) return element;
  if (takesAction(element, action)) return element;
  const isControl = Boolean(roleOf(element));
  if (action === "select" && isControl) return element;

  const parent = element.parentElement;
  const scopes = isControl
    ? [element]
    : [element, parent, parent?.parentElement];
  for (const scope of scopes) {
    if (!scope) break;
    const fields = scope.querySelectorAll(
      "input, textarea, select, [contenteditable]",
    );
    const usable = [...fields].filter(
      (field) =>
        takesAction(field, action) &&
        (action === "upload" ||
          isShown(field) ||
          editorAround(field) ||
          drawingOf(field)),
    );
    if (usable.length === 1 && isShort(scope, 200)) return usable[0];
  }
  return element;
}

/**
 * @param {Element} element
 * @param {string} action
 */
function takesAction(element, action) {
  if (action === "type") return isTextField(element);
  return element.matches(action === "select" ? "select" : "[type=file]");
}

/**
 * A control as the outline would show it now.
 * @param {{ number: number }} request
 */
function showControl({ number }) {
  const element = elementOf(number);
  const label = labelOf(element);
  return { label, state: stateOf(element, label.role) };
}
