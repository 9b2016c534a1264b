// Describes one element as a developer's tools would: its box, its attributes and its styles.

/* global Problem, elementAt, elementOf, isShown, isTextField, isWholePage, isWithin,
   labelOf, numberOf, parentOf, stateOf */
/* exported describeElement, shownElement */

/** These are always given. */
const MAIN_STYLES = [
  "display",
  "box-sizing",
  "width",
  "height",
  "color",
  "background-color",
  "font-family",
  "font-size",
  "font-weight",
  "line-height",
];
/** These are given unless they have the value beside them. */
const OTHER_STYLES = {
  position: "static",
  inset: "auto",
  "z-index": "auto",
  float: "none",
  margin: "0px",
  padding: "0px",
  "min-width": "0px",
  "max-width": "none",
  "min-height": "0px",
  "max-height": "none",
  "border-width": "0px",
  "border-style": "none",
  "border-radius": "0px",
  "outline-style": "none",
  "box-shadow": "none",
  "background-image": "none",
  opacity: "1",
  visibility: "visible",
  overflow: "visible",
  transform: "none",
  flex: "0 1 auto",
  "flex-flow": "row nowrap",
  "align-items": "normal",
  "justify-content": "normal",
  gap: "normal",
  "grid-template-columns": "none",
  "grid-area": "auto",
  "font-style": "normal",
  "letter-spacing": "normal",
  "text-align": "start",
  "text-decoration-line": "none",
  "text-transform": "none",
  "text-overflow": "clip",
  "white-space": "normal",
  "object-fit": "fill",
  cursor: "auto",
  "pointer-events": "auto",
};
const MOST_ANCESTORS = 6;

/** @param {number} number */
function shownElement(number) {
  const element = elementOf(number);
  const hasNoBox = getComputedStyle(element).display === "contents";
  if (hasNoBox || isShown(element)) return element;
  throw new Problem("hidden", { subject: labelOf(element) });
}

/** @param {{ number: number }} request */
function describeElement({ number }) {
  const element = elementOf(number);
  const label = labelOf(element);
  const { x, y, width, height } = element.getBoundingClientRect();
  const inFront = elementAt(x + width / 2, y + height / 2);
  const isCovered =
    inFront && !isWithin(inFront, element) && !isWithin(element, inFront);

  const ancestors = [];
  let parent = parentOf(element);
  while (parent && !isWholePage(parent) && ancestors.length < MOST_ANCESTORS) {
    ancestors.push([numberOf(parent), selectorOf(parent)]);
    parent = parentOf(parent);
  }
  // Only Errand's guard shows what a field holds.
  const attributes = [...element.attributes]
    .filter(({ name }) => name !== "value" || !isTextField(element))
    .map(({ name, value }) => [name, value.slice(0, 5000).toWellFormed()]);
  return {
    label,
    state: stateOf(element, label.role),
    tag: element.localName,
    place: [x, y, width, height],
    viewport: [innerWidth, innerHeight],
    content: [element.scrollWidth, element.scrollHeight],
    isShown: isShown(element),
    cover: isCovered ? [numberOf(inFront), selectorOf(inFront)] : null,
    attributes,
    styles: stylesThatMatter(getComputedStyle(element)),
    ancestors,
  };
}

/** @param {CSSStyleDeclaration} style */
function stylesThatMatter(style) {
  const others = Object.entries(OTHER_STYLES)
    .filter(
      ([name, usual]) =>
        ![usual, "auto", ""].includes(style.getPropertyValue(name)),
    )
    .map(([name]) => name);
  if (others.includes("border-width")) {
    others.splice(others.indexOf("border-width"), 0, "border-color");
  }
  return [...MAIN_STYLES, ...others].map((name) => [
    name,
    style.getPropertyValue(name),
  ]);
}

/** @param {Element} element */
function selectorOf(element) {
  const id = element.getAttribute("id");
  const classes = [...element.classList].slice(0, 3).map((name) => `.${name}`);
  return element.localName + (id ? `#${id}` : "") + classes.join("");
}
