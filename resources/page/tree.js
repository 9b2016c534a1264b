// The page's tree as it is drawn: through shadow roots and slots, without what is hidden.

const NEVER_SHOWN = new Set([
  "script",
  "style",
  "noscript",
  "template",
  "head",
  "title",
  "defs",
  "desc",
  "metadata",
  "datalist",
]);
const MAY_HOST =
  /^(article|aside|blockquote|body|div|footer|h[1-6]|header|main|nav|p|section|span)$/;

/** @type {WeakMap<Element, ShadowRoot>} Closed roots, which Errand hands in through DevTools. */
const closedRoots = new WeakMap();
/** @type {WeakMap<Element, string>} */
const askedAbout = new WeakMap();
/** @type {Element[]} Elements that may have a closed root, until Errand fetches them. */
let possibleHosts = [];

/**
 * Asks `main-world.js`.
 * @param {"presses" | "typing" | "timers" | "closedRoots"} question
 * @param {EventTarget} about
 */
function askPage(question, about = window) {
  return !about.dispatchEvent(
    new Event(`errand:${question}`, { cancelable: true, composed: true }),
  );
}

/** @param {Element} element */
function rootOf(element) {
  return element.shadowRoot ?? closedRoots.get(element);
}

/**
 * @param {Element} element
 * @param {boolean} thorough Whether the page is known to make closed roots.
 */
function noteIfPossibleHost(element, thorough) {
  const tag = element.localName;
  const likely =
    tag.includes("-") ||
    ((thorough ||
      (tag === "div" && !element.firstChild && element.clientHeight > 0)) &&
      MAY_HOST.test(tag));
  if (!likely || rootOf(element)) return;
  // A custom element may get its root when it is defined, and any other once the page makes such roots.
  const moment = `${element.matches(":defined")} ${thorough}`;
  if (askedAbout.get(element) === moment) return;
  askedAbout.set(element, moment);
  possibleHosts.push(element);
}

/**
 * @param {Element} element
 * @returns {ArrayLike<Node> & Iterable<Node>}
 */
function childrenOf(element) {
  const root = rootOf(element);
  if (root) return root.childNodes;
  if (element instanceof HTMLSlotElement) {
    const assigned = element.assignedNodes();
    if (assigned.length) return assigned;
  }
  if (element instanceof HTMLDetailsElement && !element.open)
    return element.querySelectorAll(":scope > summary");
  return element.childNodes;
}

/**
 * @param {Element} element
 * @returns {Element | null}
 */
function parentOf(element) {
  const parent = element.assignedSlot ?? element.parentNode;
  if (parent instanceof ShadowRoot) return parent.host;
  if (!(parent instanceof Element)) return null;
  const slots = closedRoots.get(parent)?.querySelectorAll("slot") ?? [];
  return (
    [...slots].find((slot) => slot.assignedElements().includes(element)) ??
    parent
  );
}

/**
 * The element itself, or its nearest ancestor, that passes the test.
 * @param {Element | null} element
 * @param {(element: Element) => unknown} test
 */
function closest(element, test) {
  while (element && !test(element)) element = parentOf(element);
  return element;
}

/**
 * @param {Element | null} element
 * @param {Element} ancestor
 */
function isWithin(element, ancestor) {
  return closest(element, (each) => each === ancestor) !== null;
}

/**
 * Whether the element hides itself and all that it holds.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 */
function hidesAll(element, style) {
  const display = style.display;
  if (display === "none" || display === "") return true;
  if (
    display === "contents" ||
    element === document.body ||
    element === document.documentElement
  )
    return false;
  // What fades in on scrolling or hovering is part of the page; what is only transparent is not.
  const fades = () =>
    style.transitionDuration !== "0s" || style.animationName !== "none";
  if (style.opacity === "0" && (style.pointerEvents === "none" || !fades()))
    return true;
  if (display === "inline") return false;
  const position = style.position;
  const placed = position === "absolute" || position === "fixed";
  const clips = style.overflow !== "visible";
  if (!placed && !clips) return style.contentVisibility === "hidden";
  const box = element.getBoundingClientRect();
  if (clips && (box.width <= 1 || box.height <= 1)) return true;
  if (!placed || !box.width || !box.height) return false;
  if (
    style.clip === "rect(0px, 0px, 0px, 0px)" ||
    style.clipPath === "inset(50%)"
  )
    return true;
  if (position === "fixed") return !touchesViewport(box);
  const scrolled = closest(
    parentOf(element),
    (each) =>
      each !== document.scrollingElement && (each.scrollTop || each.scrollLeft),
  );
  return (
    !scrolled &&
    (box.bottom + scrollY <= 0 ||
      (box.right + scrollX <= 0 && document.dir !== "rtl"))
  );
}

/** @param {Element} element */
function isShown(element) {
  return (
    element.checkVisibility({ visibilityProperty: true }) &&
    !closest(element, (each) => hidesAll(each, getComputedStyle(each)))
  );
}

/** @param {DOMRect} box */
function touchesViewport(box) {
  return (
    box.bottom > 0 &&
    box.right > 0 &&
    box.top < innerHeight &&
    box.left < innerWidth
  );
}

/**
 * Whether it holds at most this many characters. Stops counting there, so it is cheap on any element.
 * @param {Element} element
 * @param {number} most
 */
function isShort(element, most) {
  const texts = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  while (most >= 0 && texts.nextNode())
    most -= texts.currentNode.nodeValue?.trim().length ?? 0;
  return most >= 0;
}

/**
 * @param {number} x
 * @param {number} y
 */
function elementAt(x, y) {
  let element = document.elementFromPoint(x, y);
  while (element) {
    const inner = rootOf(element)?.elementFromPoint(x, y);
    if (!inner || inner === element || !isWithin(inner, element)) break;
    element = inner;
  }
  return element;
}

function focusedElement() {
  let element = document.activeElement;
  for (let inner; element && (inner = rootOf(element)?.activeElement);)
    element = inner;
  return element;
}

/** The dialog that is in front of the page, whether or not it is marked as one. */
function openModal() {
  const MARKED =
    "dialog:modal, [aria-modal=true], [role=dialog], [role=alertdialog]";
  const layers = document.elementsFromPoint(innerWidth / 2, innerHeight / 2);
  const marked = closest(
    layers.length ? elementAt(innerWidth / 2, innerHeight / 2) : null,
    (each) => each.matches(MARKED),
  );
  if (marked) return marked;
  const aside = [
    ...document.querySelectorAll("dialog:modal, [aria-modal=true]"),
  ].findLast(isShown);
  if (aside) return aside;
  const veil = layers.find((layer) => {
    const style = getComputedStyle(layer);
    const seeThrough =
      /^rgba\(.*, 0\.\d+\)$/.test(style.backgroundColor) ||
      Number(style.opacity) < 1;
    return (
      style.position === "fixed" &&
      seeThrough &&
      layer.clientWidth >= innerWidth * 0.9 &&
      layer.clientHeight >= innerHeight * 0.9
    );
  });
  if (!veil) return null;
  if (isWithin(layers[0], veil)) return isShort(veil, 0) ? null : veil;
  return closest(layers[0], (each) =>
    /fixed|absolute/.test(getComputedStyle(each).position),
  );
}
