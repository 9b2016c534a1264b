// Follows the page's tree as it is drawn, through shadow roots and slots.

/* exported NEVER_SHOWN, askPage, cachedForNow, childrenOf, closedRoots,
   closest, elementAt, focusedElement, isFrame, isShort, isWholePage, isWithin,
   noteIfPossibleHost, parentOf, possibleHosts, takePossibleHosts */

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
  "wbr",
]);
const MAY_HOST =
  /^(article|aside|blockquote|body|div|footer|h[1-6]|header|main|nav|p|section|span)$/;

/** @type {WeakMap<Element, ShadowRoot>} Closed roots, which Errand hands in through DevTools. */
const closedRoots = new WeakMap();
/** @type {WeakMap<Element, string>} The state in which Errand last checked each for a root. */
const askedAbout = new WeakMap();
/** @type {Element[]} Elements that may have a closed root, until Errand fetches them. */
let possibleHosts = [];

/**
 * Asks `main-world.js`, which says yes by cancelling the event.
 * @param {"presses" | "typing" | "timers" | "closedRoots" | "routine" | "plans" | "acting" | "model"} question
 * @param {EventTarget} about
 */
function askPage(question, about = window) {
  const event = new Event(`errand:${question}`, {
    cancelable: true,
    composed: true,
  });
  return !about.dispatchEvent(event);
}

/** @param {Element} element */
function rootOf(element) {
  return element.shadowRoot ?? closedRoots.get(element);
}

/**
 * Script cannot see a closed shadow root, so this notes the elements that Errand should check.
 * @param {Element} element
 * @param {boolean} pageHasClosedRoots
 */
function noteIfPossibleHost(element, pageHasClosedRoots) {
  if (!isLikelyHost(element, pageHasClosedRoots) || rootOf(element)) return;

  // A custom element may get its root when it is defined, and any other once the page makes such roots.
  const state = `${element.matches(":defined")} ${pageHasClosedRoots}`;
  if (askedAbout.get(element) === state) return;
  askedAbout.set(element, state);
  possibleHosts.push(element);
}

/**
 * @param {Element} element
 * @param {boolean} pageHasClosedRoots
 */
function isLikelyHost(element, pageHasClosedRoots) {
  const tag = element.localName;
  if (tag.includes("-")) return true;
  if (pageHasClosedRoots) return MAY_HOST.test(tag);
  // An empty element that takes up room draws something that cannot be seen from here.
  return tag === "div" && !element.firstChild && element.clientHeight > 0;
}

function takePossibleHosts() {
  const hosts = possibleHosts;
  possibleHosts = [];
  return hosts;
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
  if (element instanceof HTMLDetailsElement && !element.open) {
    return element.querySelectorAll(":scope > summary");
  }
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

  // `assignedSlot` is null for a slot in a closed root.
  const slots = closedRoots.get(parent)?.querySelectorAll("slot") ?? [];
  const slot = [...slots].find((each) =>
    each.assignedElements().includes(element),
  );
  return slot ?? parent;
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
 * Whether it holds at most this many characters. Stops counting there, so it is cheap on any element.
 * @param {Element} element
 * @param {number} most
 */
function isShort(element, most) {
  const texts = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  let length = 0;
  while (length <= most && texts.nextNode()) {
    length += texts.currentNode.nodeValue?.trim().length ?? 0;
  }
  return length <= most;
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
  while (element) {
    const inner = rootOf(element)?.activeElement;
    if (!inner) break;
    element = inner;
  }
  return element;
}

/**
 * Whether it is the `<html>` or the `<body>`.
 * @param {Element} element
 */
function isWholePage(element) {
  return element === document.body || element === document.documentElement;
}

/** @param {Element} element */
function isFrame(element) {
  return element.matches("iframe, frame");
}

/**
 * Keeps a function's answers until the page can next run, since one call asks the same thing many times.
 * @template Key, Answer
 * @param {(key: Key) => Answer} find
 * @returns {(key: Key) => Answer}
 */
function cachedForNow(find) {
  /** @type {Map<Key, Answer>} */
  const answers = new Map();
  return (key) => {
    const known = answers.get(key);
    if (known !== undefined) return known;
    const answer = find(key);
    if (!answers.size) queueMicrotask(() => answers.clear());
    answers.set(key, answer);
    return answer;
  };
}
