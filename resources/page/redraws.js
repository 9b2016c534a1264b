// Many apps replace their elements at each change, or shift their rows' contents through the same
// elements. This moves each number to the one element that now fits its control's locator.

/* global MARKED_ROWS, childrenOf, holderOf, isSamePlacement, moveNumber, nameOf,
   numberOf, numbers, parentOf, placementOf, regionNameOf, remember, roleOf, scrollHint,
   sharesWords */
/* exported followRedraws, forgetLostLocators, locators, noteLocator */

/**
 * @typedef {object} Locator
 * @property {Element} element
 * @property {string} path The tags from the top of the page down to it.
 * @property {string} key Its path, its name, and the attributes that say what it does.
 * @property {Placement} placement
 * @property {string} words The placement's texts in one.
 * @property {number} drawing The value of `drawings` when it was made.
 */

/** A number's control is not looked for among more elements than this. */
const MOST_REDRAWN = 50000;
/** With more changed rows than this, it is another list and not the same one with new amounts. */
const MOST_CHANGED_ROWS = 50;
const MOST_LOCATORS = 20000;

/** @type {Map<number, Locator>} */
const locators = new Map();
/** @type {Set<Element>} What the page has added since numbers were last moved. */
const addedElements = new Set();
/** @type {Set<Node>} The nodes whose children or text it has changed since then. */
const changedNodes = new Set();
/** @type {WeakSet<Node>} */
const watchedRoots = new WeakSet();
/** @type {Map<Element, string>} These hold until the page can next run. */
const pathsFound = new Map();
/** Counts the page's changes. */
let drawings = 0;
let sizeToPruneAt = 0;

const redrawing = new MutationObserver((records) => {
  drawings++;
  for (const { target, addedNodes } of records) {
    changedNodes.add(target);
    for (const node of addedNodes) {
      if (node instanceof Element) addedElements.add(node);
    }
  }
  if (changedNodes.size + addedElements.size > sizeToPruneAt) pruneChanges();
});

/** A page can redraw for hours between two calls, and what it has dropped must be freed. */
function pruneChanges() {
  for (const nodes of [addedElements, changedNodes]) {
    for (const node of nodes) {
      if (!node.isConnected) nodes.delete(/** @type {Element} */ (node));
    }
  }
  sizeToPruneAt = 2 * (changedNodes.size + addedElements.size);
}

/** @param {Node} root */
function watchForRedraws(root) {
  if (watchedRoots.has(root)) return;
  watchedRoots.add(root);
  const options = { subtree: true, childList: true, characterData: true };
  const watch = () => redrawing.observe(root, options);
  // A record for every element that is parsed would slow down a long page.
  if (document.readyState !== "loading") watch();
  else document.addEventListener("readystatechange", watch, { once: true });
}

/**
 * Notes how to know the element again. This is for each one whose number is shown.
 * @param {Element} element
 */
function noteLocator(element) {
  const number = numberOf(element);
  const known = locators.get(number);
  if (known?.drawing === drawings) return;
  if (!known && locators.size >= MOST_LOCATORS) return;
  watchForRedraws(element.getRootNode());
  locators.set(number, locatorOf(element));
}

/** Once the agent has seen the page without a control, its number is over. */
function forgetLostLocators() {
  followRedraws();
  for (const [number, locator] of locators) {
    if (isLost(number, locator)) locators.delete(number);
  }
}

/**
 * @param {number} number
 * @param {Locator} locator
 */
function isLost(number, { element }) {
  return !element.isConnected || holderOf(number) !== element;
}

/**
 * @param {Element} element
 * @returns {Locator}
 */
function locatorOf(element) {
  const isRegion =
    !roleOf(element) && scrollHint(element, getComputedStyle(element));
  const name = isRegion ? regionNameOf(element) : nameOf(element);
  const attributes = ["role", "type", "name", "href"].map((attribute) =>
    element.getAttribute(attribute),
  );
  const path = pathOf(element);
  const key = [path, name, element.checkVisibility(), ...attributes].join("\n");
  const placement = placementOf(element);
  const words = placement.texts.join("\n");
  return { element, path, key, placement, words, drawing: drawings };
}

/**
 * @param {Element | null} element
 * @returns {string}
 */
function pathOf(element) {
  if (!element) return "";
  if (!pathsFound.size) queueMicrotask(() => pathsFound.clear());
  const path =
    pathsFound.get(element) ??
    `${pathOf(parentOf(element))}/${element.localName}`;
  pathsFound.set(element, path);
  return path;
}

/** Brings the numbers up to date. It costs nothing if the page has not changed. */
function followRedraws() {
  if (!changedNodes.size && !addedElements.size) return;
  const changed = ancestorsOf(changedNodes);
  const added = [...addedElements];
  changedNodes.clear();
  addedElements.clear();

  const reused = releaseReusedElements(changed);
  const lost = [...locators].filter(([number, old]) => isLost(number, old));
  if (!lost.length) return;
  const paths = new Set(lost.map(([, old]) => old.path));
  const arrivals = [...elementsIn(added), ...reused].filter(
    (element) => !numbers.has(element) && paths.has(pathOf(element)),
  );

  const olds = Map.groupBy(locators.values(), (old) => old.key);
  const news = Map.groupBy(
    [...new Set(arrivals)].map(locatorOf),
    (each) => each.key,
  );
  const lostNumbers = new Map(lost.map(([number, old]) => [old, number]));
  for (const [key, fitting] of news) {
    for (const [old, heir] of pairUp(olds.get(key) ?? [], fitting)) {
      const number = lostNumbers.get(old);
      if (number === undefined) continue;
      moveNumber(number, heir.element);
      remember(heir.element, nameOf(heir.element));
      locators.set(number, heir);
    }
  }
}

/** @param {Iterable<Node>} nodes */
function ancestorsOf(nodes) {
  /** @type {Set<Element | null>} */
  const found = new Set();
  for (const node of nodes) {
    const start = node instanceof ShadowRoot ? node.host : node;
    let element = start instanceof Element ? start : start.parentElement;
    while (element && !found.has(element)) {
      found.add(element);
      element = parentOf(element);
    }
  }
  return found;
}

/** @param {Element[]} roots */
function elementsIn(roots) {
  const found = new Set(roots.filter((root) => root.isConnected));
  // A set's loop also visits what is added to it meanwhile.
  for (const element of found) {
    if (found.size > MOST_REDRAWN) return [];
    for (const child of childrenOf(element)) {
      if (child instanceof Element) found.add(child);
    }
  }
  return found;
}

/**
 * Takes their numbers from the controls whose row now stands for something else, and gives those controls.
 * @param {Set<Element | null>} changed
 */
function releaseReusedElements(changed) {
  /** @type {Set<string>} What the rows read that have gone or changed. */
  const departed = new Set();
  const altered = [];
  for (const [number, old] of locators) {
    if (!old.placement.isRow) continue;
    if (isLost(number, old)) departed.add(old.words);
    else if (changed.has(old.placement.container)) {
      const now = locatorOf(old.element);
      if (now.words === old.words) continue;
      departed.add(old.words);
      altered.push({ number, old, now });
    }
  }

  const arrived = new Set(altered.map(({ now }) => now.words));
  const released = [];
  for (const { number, old, now } of altered) {
    const hasShifted = departed.has(now.words) || arrived.has(old.words);
    if (hasShifted || isRefilled(old.placement, now.placement)) {
      moveNumber(number, null);
      released.push(old.element);
    } else locators.set(number, now);
  }
  return released;
}

/**
 * @param {Placement} before
 * @param {Placement} now
 */
function isRefilled(before, now) {
  return (
    Boolean(before.container?.matches(MARKED_ROWS)) &&
    !isSamePlacement(before, now) &&
    !sharesWords(before.texts, now.texts)
  );
}

/**
 * Pairs locators that have one key. A pair is made only if neither fits any other.
 * @param {Locator[]} olds
 * @param {Locator[]} news
 */
function pairUp(olds, news) {
  const oldsByWords = Map.groupBy(olds, (old) => old.words);
  const newsByWords = Map.groupBy(news, (each) => each.words);
  /** @type {Locator[][]} */
  const pairs = [];
  const changed = [];
  for (const [words, fitting] of newsByWords) {
    const former = oldsByWords.get(words);
    if (former) pairs.push(...pairTwins(former, fitting));
    else changed.push(...fitting);
  }
  if (changed.length > MOST_CHANGED_ROWS) return pairs;

  /** @type {(old: Locator, heir: Locator) => boolean} */
  const fits = (old, heir) => isSamePlacement(old.placement, heir.placement);
  for (const heir of changed) {
    const former = olds.filter((old) => fits(old, heir));
    if (former.length !== 1) continue;
    const rivals = news.filter((other) => fits(former[0], other));
    if (rivals.length === 1) pairs.push([former[0], heir]);
  }
  return pairs;
}

/**
 * Controls that read alike are told apart by their order in one row, or by the page's own marks.
 * @param {Locator[]} olds
 * @param {Locator[]} news
 */
function pairTwins(olds, news) {
  if (olds.length !== news.length) return [];
  if (olds.length === 1 || (shareRow(olds) && shareRow(news))) {
    return olds.map((old, index) => [old, news[index]]);
  }

  const oldsByMark = Map.groupBy(olds, ownMarksOf);
  return [...Map.groupBy(news, ownMarksOf)].flatMap(([mark, heirs]) => {
    const former = oldsByMark.get(mark) ?? [];
    const isOnlyFit = former.length === 1 && heirs.length === 1;
    return isOnlyFit ? [[former[0], heirs[0]]] : [];
  });
}

/** @param {Locator[]} twins */
function shareRow(twins) {
  const row = twins[0].placement.container;
  return twins.every(
    ({ placement }) => placement.isRow && placement.container === row,
  );
}

/** @param {Locator} locator */
function ownMarksOf({ element }) {
  const names = element.getAttributeNames();
  const marks = names.filter((name) => /^(id|data-.*|onclick)$/.test(name));
  return marks.map((name) => element.getAttribute(name)).join("\n");
}
