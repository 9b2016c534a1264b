// Says what a control holds and what state it is in.

/* global LONGEST_NAME, choiceDrawnFor, clean, cut, emphasisOf, faceOf, fold,
   handlePlaceOf, isTextField, nameOf, namingOf, quote, shortAddress, swatchOf,
   scrollOffset, spareOf, switchSideOf, textIn, valueMark */
/* exported chosenOptionsOf, complaintOf, hasFlag, isChecked, isDisabled,
   moreIn, optionList, scrollHint, stateOf */

const OPTIONS_LISTED = 12;
const MAY_BE_ROW =
  /^(button|clickable|draggable|link|menuitem|option|treeitem)$/;
const MAY_BE_SWATCH =
  /^(button|checkbox|clickable|link|menuitemradio|menuitem|option|radio)$/;
const SCROLLING_OVERFLOW = /auto|scroll/;

/** @param {Element} element */
function isDisabled(element) {
  if (element.matches(":disabled")) return true;
  if (element.closest("[aria-disabled=true]")) return true;
  return (
    element.classList.contains("disabled") &&
    getComputedStyle(element).pointerEvents === "none"
  );
}

/**
 * Which way a region that scrolls holds more, or "".
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 */
function scrollHint(element, style) {
  if (!SCROLLING_OVERFLOW.test(style.overflow)) return "";
  if (element === document.documentElement || element.clientHeight < 20) {
    return "";
  }
  // The body's overflow belongs to the viewport unless the root has one of its own.
  const isViewport =
    element === document.body &&
    getComputedStyle(document.documentElement).overflow === "visible";
  if (isViewport) return "";

  return moreIn(element, {
    vertical: SCROLLING_OVERFLOW.test(style.overflowY),
    horizontal:
      SCROLLING_OVERFLOW.test(style.overflowX) && element.localName !== "pre",
  });
}

/**
 * @param {Element} element
 * @param {{ vertical: boolean, horizontal: boolean }} axes
 */
function moreIn(element, { vertical, horizontal }) {
  const SLACK = 4;
  const ways = [];
  if (vertical) {
    const above = scrollOffset(element, true);
    if (above > SLACK) ways.push("above");
    if (spareOf(element, true) - above > SLACK) ways.push("below");
  }
  if (horizontal) {
    const left = scrollOffset(element, false);
    if (left > SLACK) ways.push("to the left");
    if (spareOf(element, false) - left > SLACK) ways.push("to the right");
  }
  return ways.length ? `more ${ways.join(" and ")}` : "";
}

/**
 * What follows a control's name in the outline.
 * @param {Element} element
 * @param {string} role
 */
function stateOf(element, role) {
  const address =
    role === "link" && shortAddress(element.getAttribute("href") ?? "");
  const states = [
    ...contentOf(element, role),
    checkedStateOf(element, role),
    MAY_BE_ROW.test(role) && emphasisOf(element),
    MAY_BE_SWATCH.test(role) && colourStateOf(element),
    isSelected(element) && "selected",
    element.getAttribute("aria-pressed") === "true" && "pressed",
    element.getAttribute("aria-pressed") === "false" && "not pressed",
    (element.getAttribute("aria-current") ?? "false") !== "false" && "current",
    expandedStateOf(element),
    isDisabled(element) && "disabled",
    // A list that takes no typing still takes a choice.
    hasFlag(element, "readonly") && role !== "combobox" && "read-only",
    hasFlag(element, "required") && "required",
    complaintOf(element),
    address && `→ ${address}`,
  ];
  return states.filter(Boolean).join(" ");
}

/**
 * Whether it has this attribute, in HTML's form or in ARIA's.
 * @param {Element} element
 * @param {"readonly" | "required"} name
 */
function hasFlag(element, name) {
  return (
    element.hasAttribute(name) ||
    element.getAttribute(`aria-${name}`) === "true"
  );
}

/**
 * @param {Element} element
 * @param {string} role
 */
function checkedStateOf(element, role) {
  const isNative =
    element instanceof HTMLInputElement &&
    /^(checkbox|radio)$/.test(element.type);
  const stated = isNative
    ? String(element.indeterminate ? "mixed" : element.checked)
    : element.getAttribute("aria-checked");
  if (stated === "mixed") return "mixed";
  if (stated === "true") return "checked";
  if (stated) {
    return role === "switch" || isStyledAsSwitch(element) ? "off" : "";
  }

  if (role === "switch") return switchSideOf(element) || "off";
  const mayBeSwitch = role === "clickable" || role === "button";
  return mayBeSwitch && !element.hasAttribute("aria-pressed")
    ? switchSideOf(element)
    : "";
}

/** @param {Element} checkbox */
function isStyledAsSwitch(checkbox) {
  const classes = `${checkbox.className} ${checkbox.parentElement?.className}`;
  const track = checkbox.nextElementSibling;
  return (
    /switch/i.test(classes) || (track !== null && switchSideOf(track) !== "")
  );
}

/** @param {Element} element */
function colourStateOf(element) {
  const swatch = swatchOf(element);
  if (!swatch) return "";
  const isNamedSo = fold(nameOf(element)).includes(swatch.word);
  return `colour ${isNamedSo ? "" : `${swatch.word} `}${swatch.code}`;
}

/** @param {Element} element */
function isSelected(element) {
  if (element instanceof HTMLOptionElement) return element.selected;
  return (
    element.getAttribute("aria-selected") === "true" ||
    element.matches(".active, .selected, .is-active, .is-selected")
  );
}

/** @param {Element} element */
function expandedStateOf(element) {
  const expanded =
    element.localName === "summary"
      ? String(element.parentElement?.hasAttribute("open"))
      : element.getAttribute("aria-expanded");
  if (expanded === "true") return "expanded";
  return expanded === "false" ? "collapsed" : "";
}

/**
 * What a control holds, in parts of which some may be empty.
 * @param {Element} element
 * @param {string} role
 * @returns {string[]}
 */
function contentOf(element, role) {
  if (element instanceof HTMLSelectElement) {
    const chosen = chosenOptionsOf(element);
    const options = optionList(element, OPTIONS_LISTED);
    return [chosen && `= ${chosen}`, `(options: ${options})`];
  }
  if (element instanceof HTMLInputElement && element.type === "file") {
    const names = [...(element.files ?? [])].map((file) =>
      quote(clean(file.name)),
    );
    return names.length ? [`= ${names.join(", ")}`] : [];
  }

  const range =
    role === "slider" || role === "progress" ? rangeOf(element) : "";
  if (isTextField(element)) {
    const spoken = range && clean(element.getAttribute("aria-valuetext"));
    const shows =
      spoken && spoken !== textIn(element)
        ? `shows ${quote(cut(spoken, 60))}`
        : "";
    return [fieldContentOf(element), shows, range];
  }

  const value = clean(
    element.getAttribute("aria-valuetext") ??
      element.getAttribute("aria-valuenow") ??
      (role === "progress" ? element.getAttribute("value") : ""),
  );
  if (value) return [`= ${quote(cut(value, LONGEST_NAME))}`, range];
  const mayBeHandle = /^(slider|clickable|draggable)$/.test(role);
  return [
    faceBesideName(element, role),
    mayBeHandle ? handlePlaceOf(element, role) : "",
  ];
}

/** @param {HTMLSelectElement} select */
function chosenOptionsOf(select) {
  const labels = [...select.selectedOptions].map((option) =>
    quote(clean(option.label)),
  );
  return labels.join(", ");
}

/** @param {Element} element */
function rangeOf(element) {
  const limit = (/** @type {string} */ name) =>
    clean(
      element.getAttribute(name) ?? element.getAttribute(`aria-value${name}`),
    );
  return `(${limit("min") || 0} to ${limit("max") || 100})`;
}

/** @param {Element} field */
function fieldContentOf(field) {
  if (textIn(field).trim()) return valueMark(field);
  const choice = field.matches("input[role=combobox]") && choiceDrawnFor(field);
  if (choice) return `= ${quote(cut(choice, LONGEST_NAME))}`;

  const hint = clean(field.getAttribute("placeholder"));
  return hint && hint !== nameOf(field) ? `(hint: ${cut(hint, 60)})` : "";
}

/**
 * The words on a control, where its name does not already say them.
 * @param {Element} element
 * @param {string} role
 */
function faceBesideName(element, role) {
  const { source } = namingOf(element);
  const mayShowMore =
    source === "label" || (source === "hint" && element.textContent);
  if (!mayShowMore && role !== "combobox") return "";

  const face = faceOf(element);
  const saysMore =
    /[\p{L}\p{N}]/u.test(face) &&
    !fold(nameOf(element)).includes(fold(face)) &&
    face.length <= LONGEST_NAME;
  if (!saysMore) return "";
  return `${role === "combobox" ? "=" : "shows"} ${quote(face)}`;
}

/**
 * @param {HTMLSelectElement} select
 * @param {number} most
 */
function optionList(select, most) {
  const labels = [...select.options]
    .filter((option) => !option.hidden && !isDisabled(option))
    .map((option) => cut(clean(option.label), 60));
  const listed = labels.slice(0, most).join(" | ");
  if (labels.length <= most) return listed;
  return `${listed} | and ${labels.length - most} more`;
}

/**
 * What the browser or the page finds wrong with a field's value, or "".
 * @param {Element} element
 */
function complaintOf(element) {
  // An empty field that nobody has touched is not wrong yet.
  const isValidated =
    "validationMessage" in element &&
    (element.matches(":user-invalid") ||
      (isTextField(element) && textIn(element)));
  const message = isValidated ? clean(String(element.validationMessage)) : "";
  if (message) return `invalid: ${quote(message)}`;
  if ((element.getAttribute("aria-invalid") ?? "false") === "false") return "";

  const ids =
    element.getAttribute("aria-errormessage") ??
    element.getAttribute("aria-describedby") ??
    "";
  const root = /** @type {Document | ShadowRoot} */ (element.getRootNode());
  const texts = ids
    .split(" ")
    .map((id) => root.getElementById(id)?.textContent);
  const given = clean(texts.join(" "));
  return given ? `invalid: ${quote(cut(given, LONGEST_NAME))}` : "invalid";
}

/** @param {Element} element */
function isChecked(element) {
  return element instanceof HTMLInputElement
    ? element.checked
    : element.getAttribute("aria-checked") === "true";
}
