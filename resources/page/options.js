// Finds an option in the menu of a scripted list.

/* global MenuWatch, OPTION_ROLES, Problem, SWEEP_SLICE_MS, Sweep, clean,
   closest, cut, elementOf, faceOf, fold, hasPointerCursor, isDisabled,
   isInline, isShort, isWholePage, isWithin, labelOf, moveScroller, nextFrame,
   numberOf, ownWordsOf, parentOf, reach, scriptedListMeantBy, scrollOffset,
   shownPartsOf, spareOf */
/* exported beforeOpening, lookInMenu, readSelecting, searchMenu,
   startSelecting */

const OPTIONS_NAMED = 20;
const FRAMES_TO_REACH_OPTION = 60;
/** How well an option fits what was asked for. Lower is better. */
const FIT = { exact: 0, otherCase: 1, onePart: 2, partial: 3, none: 4 };

/**
 * @typedef {{ element: Element, label: string, fit: number }} MenuOption
 *
 * @typedef {object} Selecting One `select` step.
 * @property {MenuWatch} watch
 * @property {string} text
 * @property {Sweep | null} sweep
 * @property {Map<string, { fit: number, offset: number }>} seen The options so far, by label.
 * @property {string} label That of the option which was found.
 */

/** @type {Selecting | null} */
let selecting = null;

function currentSelecting() {
  if (!selecting) throw new Problem("gone");
  return selecting;
}

/**
 * Gives the number of the list that is meant.
 * @param {{ number: number, text: string }} request
 */
function startSelecting({ number, text }) {
  const control = scriptedListMeantBy(elementOf(number));
  const watch = new MenuWatch(control);
  selecting = { watch, text, sweep: null, seen: new Map(), label: "" };
  return { number: numberOf(control), isOpen: watch.menu() !== null };
}

function beforeOpening() {
  currentSelecting().watch.noteWhatShows();
}

/**
 * The option that some words belong to, and whether anything marks it as one.
 * @param {Element} part
 * @param {Element} menu
 */
function optionAround(part, menu) {
  /** @param {(element: Element) => unknown} test */
  const inMenu = (test) => {
    const found = closest(part, (each) => each === menu || test(each));
    return found === menu ? null : found;
  };
  const marked =
    inMenu((each) => each.matches(OPTION_ROLES)) ??
    inMenu((each) => each.matches("a, button, label, li, [role=radio]")) ??
    inMenu(
      (each) =>
        isOptionDisabled(each) !== isOptionDisabled(parentOf(each) ?? menu) ||
        (hasPointerCursor(each) && !hasPointerCursor(parentOf(each) ?? menu)),
    );
  const block = () =>
    inMenu((each) => !isInline(getComputedStyle(each).display));
  return { element: marked ?? block() ?? part, isMarked: marked !== null };
}

/** @param {Element} option */
function isOptionDisabled(option) {
  return (
    isDisabled(option) || getComputedStyle(option).cursor === "not-allowed"
  );
}

/**
 * @param {Element} menu
 * @returns {MenuOption[]}
 */
function optionsIn(menu) {
  const { watch, text } = currentSelecting();
  const all = watch
    .partsOf(menu)
    .map((part) => ({ part, ...optionAround(part, menu) }));
  // Among real options, other words are headings and hints.
  const hasMostMarked =
    2 * all.filter(({ isMarked }) => isMarked).length >= all.length;
  const choices = all.filter(
    ({ part, isMarked }) =>
      isMarked || !hasMostMarked || hasPointerCursor(part),
  );
  const groups = Map.groupBy(choices, ({ element }) => element);
  return [...groups].map(([element, members]) => {
    const label = optionLabelOf(element);
    const parts = members.map(({ part }) => ownWordsOf(part));
    parts.push(clean(element.ariaLabel), clean(element.getAttribute("title")));
    return { element, label, fit: fitOf(text, label, parts) };
  });
}

/**
 * A tick that marks an option as chosen must not change its label, so pictures count only without words.
 * @param {Element} option
 */
function optionLabelOf(option) {
  const words = option instanceof HTMLElement ? clean(option.innerText) : "";
  return words || faceOf(option) || clean(option.ariaLabel);
}

/**
 * @param {string} text
 * @param {string} label
 * @param {string[]} parts The option's several texts, such as a name and a description.
 */
function fitOf(text, label, parts) {
  const wanted = fold(text);
  if (label === clean(text)) return FIT.exact;
  if (fold(label) === wanted) return FIT.otherCase;
  // 'No results for "Oslo"' and 'Create "Oslo"' only repeat what was typed.
  if (!wanted || fold(label).includes(`'${wanted}'`)) return FIT.none;
  if (parts.some((part) => fold(part) === wanted)) return FIT.onePart;
  return fold(label).includes(wanted) ? FIT.partial : FIT.none;
}

/** @param {MenuOption[]} options */
function exactAmong(options) {
  return (
    options.find(({ fit }) => fit === FIT.exact) ??
    options.find(({ fit }) => fit === FIT.otherCase)
  );
}

function currentMenu() {
  const { watch } = currentSelecting();
  const hasOption = (/** @type {Element} */ menu) =>
    optionsIn(menu).some(({ fit }) => fit < FIT.none);
  return watch.menu() ?? watch.standingMenus().find(hasOption) ?? null;
}

/**
 * What the list shows now.
 * @param {{ waitMs: number }} request How long a menu gets to open.
 */
async function lookInMenu({ waitMs }) {
  const current = currentSelecting();
  const { watch } = current;
  const deadline = performance.now() + waitMs;
  let menu = currentMenu();
  while (!menu && !watch.filter(null) && performance.now() < deadline) {
    await nextFrame();
    menu = currentMenu();
  }

  current.sweep = null;
  current.seen.clear();
  const filter = watch.filter(menu);
  return {
    isOpen: menu !== null,
    isExpanded: watch.control.ariaExpanded === "true",
    hasOption: Boolean(menu && exactAmong(optionsIn(menu))),
    filter: filter && numberOf(filter),
    hasClosedMenu: !menu && watch.hasClosedMenu(),
  };
}

/**
 * What scrolls the options. Virtual lists often hide their overflow and draw a scroll bar of their own.
 * @param {Element} option
 * @param {Element} menu
 */
function scrollerOfOptions(option, menu) {
  const { control } = currentSelecting().watch;
  const isTooFar = (/** @type {Element} */ each) =>
    isWholePage(each) || (!isWithin(each, menu) && isWithin(control, each));
  const scroller = closest(
    parentOf(option),
    (each) =>
      isTooFar(each) ||
      (spareOf(each, true) > 4 &&
        /auto|scroll|hidden/.test(getComputedStyle(each).overflowY)),
  );
  return scroller && !isTooFar(scroller) ? scroller : null;
}

/** Scrolls through the menu for a while. An option that fits only in part counts once all are seen. */
async function searchMenu() {
  const current = currentSelecting();
  const deadline = performance.now() + SWEEP_SLICE_MS;
  let hasScrolled = false;
  for (;;) {
    const menu = currentMenu();
    const options = menu ? optionsIn(menu) : [];
    const exact = exactAmong(options);
    if (exact) return presentOption(exact.label);

    const scroller =
      menu && options.length
        ? scrollerOfOptions(options[options.length >> 1].element, menu)
        : null;
    if (scroller) current.sweep ??= new Sweep(scroller);
    const offset = scroller ? scrollOffset(scroller, true) : 0;
    for (const { label, fit } of options) {
      if (!current.seen.has(label)) current.seen.set(label, { fit, offset });
    }

    if (performance.now() > deadline && hasScrolled) break;
    if (!(await current.sweep?.advance())) {
      // A list may fetch more options at its end, so Errand lets it settle and asks again.
      if (hasScrolled) break;
      return concludeSearch(current);
    }
    hasScrolled = true;
  }
  return { kind: "paused", ...optionsSeen(current) };
}

/** @param {Selecting} current */
function optionsSeen({ seen }) {
  const labels = [...seen.keys()].slice(0, OPTIONS_NAMED);
  return { some: labels.map((label) => cut(label, 60)), count: seen.size };
}

/** @param {Selecting} current */
function concludeSearch(current) {
  const { seen, sweep } = current;
  for (const wanted of [FIT.onePart, FIT.partial]) {
    const similar = new Map([...seen].filter(([, { fit }]) => fit === wanted));
    if (similar.size > 1) {
      return { kind: "several", ...optionsSeen({ ...current, seen: similar }) };
    }
    for (const [label, { offset }] of similar) {
      if (sweep) moveScroller(sweep.scroller, offset);
      return presentOption(label);
    }
  }
  return { kind: "missing", ...optionsSeen(current) };
}

/**
 * Brings the option within reach. A virtual list gives it another element as it scrolls, so it goes by its label.
 * @param {string} label
 */
async function presentOption(label) {
  const current = currentSelecting();
  current.label = label;
  let option = null;
  let hasScrolled = false;
  let framesInReach = 0;
  for (let frames = 0; frames < FRAMES_TO_REACH_OPTION; frames++) {
    const menu = currentMenu();
    const namesakes = (menu ? optionsIn(menu) : [])
      .filter((each) => each.label === label)
      .sort((one, other) => one.fit - other.fit);
    option = namesakes[0]?.element;
    if (option && isOptionDisabled(option)) {
      throw new Problem("disabled", { subject: labelOf(option) });
    }

    framesInReach =
      option && "point" in reach(option, false) ? framesInReach + 1 : 0;
    const isAtRest = frames === 0 && !current.sweep;
    if (framesInReach > (isAtRest ? 0 : 2)) break;
    if (option && !framesInReach && !hasScrolled) {
      option.scrollIntoView({ block: "center", behavior: "instant" });
      hasScrolled = true;
    }
    await nextFrame();
  }
  if (!option) throw new Problem("gone");
  return {
    kind: "found",
    number: numberOf(option),
    isTicked: isTicked(option),
    isOnFace: readSelecting().isOnFace,
  };
}

/**
 * Whether it is one of several choices, which a press would take back. `aria-selected` alone may
 * only mean that it is highlighted.
 * @param {Element} option
 */
function isTicked(option) {
  return (
    option.matches(
      ".checked, [aria-checked=true]:not([role$=radio]), [aria-multiselectable=true] [aria-selected=true]",
    ) ||
    option.querySelector(
      "[type=checkbox]:checked, [role=checkbox][aria-checked=true]",
    ) !== null
  );
}

/** Whether the menu is open, and whether the list shows the option outside it, as chosen. */
function readSelecting() {
  const { watch, label } = currentSelecting();
  const menu = watch.menu();
  let face = watch.control;
  // The field of a searchable list stands beside the words that show its choice.
  for (let level = 0; level < 3 && watch.control.matches("input"); level++) {
    const parent = parentOf(face);
    if (!parent || isWholePage(parent) || !isShort(parent, 400)) break;
    if (parent.querySelectorAll("input").length > 1) break;
    face = parent;
  }
  const parts = face.isConnected
    ? shownPartsOf(face, (each) => each === menu)
    : [];
  return {
    staysOpen:
      menu !== null &&
      watch.control.ariaExpanded !== "false" &&
      !isWithin(watch.control, menu),
    isOnFace: parts.some((part) => ownWordsOf(part) === label),
  };
}
