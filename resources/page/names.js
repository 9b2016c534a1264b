// Finds what a control is called.

/* global NEVER_SHOWN, childrenOf, clean, cut, editorAround, iconNameOf,
   isShown, isTextField */
/* exported LONGEST_NAME, faceOf, givenNameOf, labelsOf, nameOf, regionNameOf,
   wordsOf */

const LONGEST_NAME = 120;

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
 * @param {number} depth
 * @returns {string}
 */
function wordsOf(element, isLeftOut = () => false, depth = 0) {
  let words = "";
  for (const child of childrenOf(element)) {
    if (words.length > LONGEST_NAME * 4) break;
    if (child instanceof Text) words += child.data;
    if (!(child instanceof Element) || depth > 30 || isLeftOut(child)) {
      continue;
    }
    if (NEVER_SHOWN.has(child.localName) || child.matches("select, textarea")) {
      continue;
    }
    const style = getComputedStyle(child);
    if (style.display === "none" || style.visibility === "hidden") continue;

    const description =
      child.getAttribute("aria-label") ?? child.getAttribute("alt");
    const inner = wordsOf(child, isLeftOut, depth + 1);
    if (description && !inner.trim()) words += ` ${description} `;
    else if (style.display === "inline" && child.localName !== "br") {
      words += inner;
    } else words += ` ${inner} `;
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
  const words = labels.map((label) => (label ? wordsOf(label) : ""));
  return clean(words.join(" ")) || clean(element.getAttribute("aria-label"));
}

/** @type {Map<Element, string>} A step asks for one name many times. These hold until the page can next run. */
const namesFound = new Map();

/** @param {Element} element */
function nameOf(element) {
  if (!namesFound.size) queueMicrotask(() => namesFound.clear());
  const name = namesFound.get(element) ?? findName(element);
  namesFound.set(element, name);
  return name;
}

/** @param {Element} element */
function findName(element) {
  const attribute = (/** @type {string} */ name) =>
    clean(element.getAttribute(name));
  // Icon fonts draw with private-use characters, which say nothing.
  const face = () => faceOf(element).replace(/^[\p{Co}\s]+|[\p{Co}\s]+$/gu, "");
  const replaced =
    replacedSelect(element) ?? editorAround(element)?.previousElementSibling;

  const name =
    (replaced && labelTextOf(replaced)) ||
    givenNameOf(element) ||
    (element.localName === "button" && face()) ||
    labelTextOf(element) ||
    face() ||
    attribute("alt") ||
    attribute("placeholder") ||
    attribute("title") ||
    attribute("aria-placeholder") ||
    attribute("data-placeholder");
  if (name) return cut(name, LONGEST_NAME);

  const isField = element.matches("input, select, textarea");
  const madeUp = isField
    ? attribute("name") || attribute("id")
    : iconNameOf(element);
  return cut(madeUp, LONGEST_NAME);
}

/** @param {Element} control */
function labelTextOf(control) {
  const words = labelsOf(control).map((label) =>
    wordsOf(label, (part) => part === control),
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
