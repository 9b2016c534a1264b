// Finds what a control is called.

/* global CELLS, NEVER_SHOWN, cachedForNow, childrenOf, clean, cut,
   editorNameOf, guessedNameOf, iconInCell, iconWordIn, isIconWord, isPermalink,
   isShown, isStruck, isTextField, labelBeside, placeholderDrawnFor, roleOf,
   shiftOf, swatchOf, switchSideOf, tooltipOf, withMarks */
/* exported LONGEST_NAME, faceOf, givenNameOf, labelTextOf, labelsOf, nameOf, namingOf,
   regionNameOf, seenWordsOf, wordsOf */

/**
 * @typedef {object} Naming
 * @property {string} text
 * @property {"label" | "face" | "hint" | "nearby" | "guess"} source
 *   A `hint` is a tooltip, a placeholder or what an icon shows.
 *   `nearby` words belong to what is around the control, and a `guess` comes from its markup.
 */

const LONGEST_NAME = 120;
const TOGGLE_ROLE = /^(checkbox|radio|switch)$/;
const FIELD_ROLE = /^(combobox|listbox|searchbox|slider|spinbutton|textbox)$/;
/** A sign, one Latin letter, or a picture with a count says less than a tooltip does. */
const GLYPH = /^([^\p{L}\p{N}]*|[A-Za-z]|\p{So}\S? ?\d+)$/u;

/**
 * The hidden `<select>` whose place a scripted list has taken. The page's label still belongs to that.
 * @param {Element} element
 */
function replacedSelect(element) {
  if (
    !element.matches("[role=combobox], [role=listbox]") ||
    element.localName === "select"
  ) {
    return null;
  }
  const wrappers = [
    element,
    element.parentElement,
    element.parentElement?.parentElement,
  ];
  const near = [
    element.querySelector("select"),
    ...wrappers.map((wrapper) => wrapper?.previousElementSibling),
  ];
  return (
    near.find((each) => each?.localName === "select" && !isShown(each)) ?? null
  );
}

/**
 * The words that an element shows, with pictures by their descriptions.
 * @param {Element} element
 * @param {(part: Element) => boolean} isLeftOut Says which of its parts do not count.
 */
function wordsOf(element, isLeftOut = () => false) {
  return collectWords(element, { isLeftOut, asSeen: false }, 0);
}

/**
 * Like `wordsOf`, but with powers and struck-out words marked, and without what is see-through.
 * @param {Element} element
 * @param {(part: Element) => boolean} isLeftOut
 */
function seenWordsOf(element, isLeftOut = () => false) {
  return collectWords(element, { isLeftOut, asSeen: true }, 0);
}

/**
 * @param {Element} element
 * @param {{ isLeftOut: (part: Element) => boolean, asSeen: boolean }} how
 * @param {number} depth
 * @returns {string}
 */
function collectWords(element, how, depth) {
  let words = "";
  for (const child of childrenOf(element)) {
    if (words.length > LONGEST_NAME * 4) break;
    if (child instanceof Text && !isIconWord(child, element)) {
      words += child.data;
    }
    if (!(child instanceof Element) || depth > 30 || how.isLeftOut(child)) {
      continue;
    }
    if (NEVER_SHOWN.has(child.localName) || child.matches("select, textarea")) {
      continue;
    }
    const style = getComputedStyle(child);
    const display = style.display;
    // A control that waits for the pointer is hidden with all its parts, and still has its name.
    const hidesItself =
      style.visibility === "hidden" &&
      getComputedStyle(element).visibility !== "hidden";
    if (display === "none" || hidesItself) continue;

    const description =
      child.getAttribute("aria-label") ?? child.getAttribute("alt");
    let inner = collectWords(child, how, depth + 1);
    if (how.asSeen && inner) {
      if (style.opacity === "0" && !child.getAnimations().length) continue;
      const shift = shiftOf(child, style);
      inner = withMarks(inner, { struck: isStruck(style), shift });
    }
    if (description && !inner.trim()) words += ` ${description} `;
    else if (display === "inline" && child.localName !== "br") words += inner;
    else words += ` ${inner} `;
  }
  return words;
}

/**
 * @param {Element} element
 * @returns {HTMLLabelElement[]}
 */
function labelsOf(element) {
  return "labels" in element && element.labels instanceof NodeList
    ? [.../** @type {NodeListOf<HTMLLabelElement>} */ (element.labels)]
    : [];
}

/**
 * The words on the control itself.
 * @param {Element} element
 */
function faceOf(element) {
  if (element instanceof HTMLInputElement) {
    if (element.type === "image") return clean(element.alt);
    if (element.type === "button") return clean(element.value);
    if (element.type === "submit") return clean(element.value) || "Submit";
    if (element.type === "reset") return clean(element.value) || "Reset";
    return "";
  }
  if (element instanceof HTMLOptionElement) return clean(element.label);
  if (isTextField(element) || element.matches("select, iframe, frame")) {
    return "";
  }
  return clean(wordsOf(element));
}

/**
 * The name that ARIA attributes give it, or "".
 * @param {Element} element
 */
function givenNameOf(element) {
  const root = /** @type {Document | ShadowRoot} */ (element.getRootNode());
  const ids = element.getAttribute("aria-labelledby")?.split(/\s+/) ?? [];
  const labels = ids.map((id) => root.getElementById?.(id));
  const words = labels.map((label) =>
    label ? label.getAttribute("aria-label") || wordsOf(label) : "",
  );
  return clean(words.join(" ")) || clean(element.getAttribute("aria-label"));
}

const namingOf = cachedForNow((/** @type {Element} */ element) => {
  const { text, source } = ownNameOf(element) ?? lentNameOf(element);
  return { text: cut(text, LONGEST_NAME), source };
});

/** @param {Element} element */
function nameOf(element) {
  return namingOf(element).text;
}

/**
 * The name that its label or its own words give it.
 * @param {Element} element
 * @returns {Naming | null}
 */
function ownNameOf(element) {
  const editorName = editorNameOf(element);
  if (editorName) return { text: editorName, source: "label" };

  const replaced = replacedSelect(element);
  const given = (replaced && labelTextOf(replaced)) || givenNameOf(element);
  if (given) return { text: given, source: "label" };

  const isButton = element.localName === "button";
  const label = labelTextOf(element);
  const face = label && !isButton ? "" : seenFaceOf(element);
  if (!GLYPH.test(face)) return { text: face, source: "face" };
  if (label) return { text: label, source: "label" };
  if (!face) return null;

  const tooltip = isPermalink(element) ? "" : tooltipOf(element);
  if (tooltip) return { text: tooltip, source: "hint" };
  return { text: face, source: "face" };
}

/**
 * A row's buttons are left out of its name, which would otherwise change as they come and go.
 * @param {Element} element
 */
function seenFaceOf(element) {
  const holdsWords =
    element.firstElementChild &&
    !isTextField(element) &&
    !element.matches("select, option");
  const isButton = (/** @type {Element} */ part) =>
    part.matches("button, [role=button]");
  const seen = holdsWords ? clean(seenWordsOf(element, isButton)) : "";

  const isBare = holdsWords && !element.textContent?.trim();
  const face = seen || isBare ? seen : faceOf(element);
  // Icon fonts draw with private-use characters, which say nothing.
  return face.replace(/^[\p{Co}\s]+|[\p{Co}\s]+$/gu, "");
}

/**
 * A name for a control that has no label and no words.
 * @param {Element} element
 * @returns {Naming}
 */
function lentNameOf(element) {
  if (element.matches(CELLS)) {
    const icon = iconInCell(element);
    const source = icon?.isGuess ? "guess" : "hint";
    return { text: icon?.text ?? tooltipOf(element), source };
  }

  const attribute = (/** @type {string} */ name) =>
    clean(element.getAttribute(name));
  const placeholder =
    attribute("placeholder") ||
    attribute("aria-placeholder") ||
    attribute("data-placeholder");
  const tooltip = attribute("alt") || tooltipOf(element);
  if (tooltip && !attribute("placeholder")) {
    return { text: tooltip, source: "hint" };
  }

  const role = roleOf(element);
  const isField = FIELD_ROLE.test(role) || element.matches("input");
  const isToggle =
    TOGGLE_ROLE.test(role) || (!isField && switchSideOf(element) !== "");
  const colour = swatchOf(element)?.word;
  if (colour) return { text: colour, source: "hint" };
  const nearby = isField || isToggle ? labelBeside(element, isToggle) : "";
  if (nearby) return { text: nearby, source: "nearby" };

  const shown =
    placeholder || placeholderDrawnFor(element) || iconWordIn(element);
  if (shown) return { text: shown, source: "hint" };
  return { text: guessedNameOf(element), source: "guess" };
}

/** @param {Element} control */
function labelTextOf(control) {
  const words = labelsOf(control).map((label) =>
    seenWordsOf(label, (part) => part === control),
  );
  return clean(words.join(" "));
}

/** @param {Element} element */
function regionNameOf(element) {
  return cut(
    givenNameOf(element) ||
      clean(element.getAttribute("title") ?? element.getAttribute("id")),
    LONGEST_NAME,
  );
}
