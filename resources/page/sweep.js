// Looks through virtual lists, which draw only the rows near their view, by scrolling them.

/* global NEVER_SHOWN, childrenOf, closest, elementOf, fold, hasManyElements,
   isOutOfView, isShown, isWithin, moveScroller, nextFrame, numberOf,
   scrollOffset, spareOf */
/* exported SWEEP_SLICE_MS, Sweep, drawnIn, isVirtualList, partlyDrawnLists, sweepFor */

/** One call scrolls for no longer than this, so that Errand can stop between two. */
const SWEEP_SLICE_MS = 500;
/** Rows get both this long and this many frames to be drawn. */
const ROWS_WAIT = { ms: 600, frames: 20 };
/** What holds more nodes than this evidently draws them all. */
const MOST_DRAWN_NODES = 12000;
/** The space around a row's words, in pixels. */
const ROW_MARGIN = 40;
/** No list that scrolls is lower than this. */
const LOWEST_LIST = 50;
const MOST_PARTLY_DRAWN = 3;
const DRAWN_WITHOUT_TEXT = "img, svg, canvas, video, iframe, input, textarea";

/**
 * @typedef {object} Drawn A text or picture, and how far from the start of its scroller's content it lies.
 * @property {number} top
 * @property {number} bottom
 * @property {string} text
 * @property {Element} element
 */

/**
 * What a scroller holds. It is empty if there is too much to be a virtual list.
 * @param {Element} scroller
 * @returns {Drawn[]}
 */
function drawnIn(scroller) {
  const isPage = scroller === document.scrollingElement;
  const viewTop = isPage ? 0 : scroller.getBoundingClientRect().top;
  const origin = viewTop - scrollOffset(scroller, true);
  const range = document.createRange();
  /** @type {Drawn[]} */
  const drawn = [];
  /** @type {(box: DOMRect, text: string, element: Element) => void} */
  const note = ({ top, bottom }, text, element) => {
    if (bottom <= top) return;
    drawn.push({ top: top - origin, bottom: bottom - origin, text, element });
  };

  let count = 0;
  /** @param {Element} element */
  const visit = (element) => {
    if (NEVER_SHOWN.has(element.localName)) return;
    if (element.matches(DRAWN_WITHOUT_TEXT)) {
      const value = "value" in element ? element.value : "";
      const name = element.ariaLabel ?? element.getAttribute("alt") ?? "";
      return note(element.getBoundingClientRect(), name + value, element);
    }
    for (const child of childrenOf(element)) {
      if (++count > MOST_DRAWN_NODES) return;
      if (child instanceof Element) visit(child);
      else if (child instanceof Text && child.data.trim()) {
        range.selectNode(child);
        note(range.getBoundingClientRect(), child.data, element);
      }
    }
  };
  visit(scroller);
  return count > MOST_DRAWN_NODES ? [] : drawn;
}

/** @param {Drawn[]} drawn */
function fromTheTop(drawn) {
  return drawn.toSorted((one, other) => one.top - other.top);
}

/**
 * Whether its rows end, outside its view, in a stretch where nothing is drawn.
 * @param {Element} element
 */
function isVirtualList(element) {
  const view = element.clientHeight;
  if (view < LOWEST_LIST || spareOf(element, true) < ROW_MARGIN) return false;
  const isPage = element === document.scrollingElement;
  const style = getComputedStyle(element);
  if (!isPage && !/auto|scroll|hidden/.test(style.overflowY)) return false;
  if (isPage && hasManyElements()) return false;

  const at = scrollOffset(element, true);
  const padding = parseFloat(style.paddingBottom) + ROW_MARGIN;
  const leastAtEnds = isPage ? 2 * view : Math.max(padding, view / 4);
  const leastBetween = Math.max(leastAtEnds, view);
  /** @type {Drawn | null} */
  let last = null;
  for (const next of [...fromTheTop(drawnIn(element)), null]) {
    const start = last?.bottom ?? 0;
    const end = next?.top ?? element.scrollHeight;
    if (end - start > (last && next ? leastBetween : leastAtEnds)) {
      if (last && start > at + view - ROW_MARGIN && isInRow(last, element)) {
        return true;
      }
      if (next && end < at + ROW_MARGIN && isInRow(next, element)) return true;
    }
    if (next && next.bottom > start) last = next;
  }
  return false;
}

/**
 * Whether it is part of one of three or more like things that lie under each other.
 * @param {Drawn} drawn
 * @param {Element} scroller
 */
function isInRow({ element }, scroller) {
  const row = closest(element, (each) => {
    if (each === scroller) return true;
    if (each.localName === "p") return false;
    const alike = [...(each.parentElement?.children ?? [])].filter(
      (other) =>
        other.localName === each.localName && isOfOneClass(other, each),
    );
    const tops = alike.map((other) => other.getBoundingClientRect().top);
    return new Set(tops).size >= 3;
  });
  return row !== scroller;
}

/**
 * @param {Element} one
 * @param {Element} other
 */
function isOfOneClass(one, other) {
  if (!one.classList.length) return !other.classList.length;
  return [...one.classList].some((name) => other.classList.contains(name));
}

/** One pass over a list: from where it stands to its end, and then from its start. */
class Sweep {
  /**
   * @param {Element} scroller
   * @param {number} overlap The share of the view that is shown again after each scroll.
   */
  constructor(scroller, overlap = 0) {
    this.scroller = scroller;
    this.overlap = overlap * scroller.clientHeight;
    this.origin = scrollOffset(scroller, true);
    this.at = this.origin;
    this.hasWrapped = false;
    this.drawn = drawnIn(scroller);
    this.firstText = this.text();
    /** Whether scrolling has brought any other rows. */
    this.hasRedrawn = false;
    /** Whether some stretch stayed empty, or could not be reached. */
    this.hasMissedRows = false;
  }

  /** @param {string} separator */
  text(separator = " ") {
    return this.drawn.map(({ text }) => text).join(separator);
  }

  /** How much of the list has been passed, from 0 to 100. */
  percent() {
    const whole = this.scroller.scrollHeight;
    const passed = this.at - this.origin + (this.hasWrapped ? whole : 0);
    return Math.floor((100 * passed) / whole);
  }

  /** Scrolls to the next rows and waits for them. Says whether there were any. */
  async advance() {
    const goal = this.nextGoal();
    if (goal === null) return false;
    const from = this.at;
    moveScroller(this.scroller, goal);
    await this.waitForRows();

    this.hasRedrawn ||= this.text() !== this.firstText;
    const isStuck = Math.abs(this.at - from) < 1;
    const isBlank = this.drawnUntil() === this.at;
    this.hasMissedRows ||= isStuck || isBlank;
    return !isStuck && (this.hasRedrawn || !isBlank);
  }

  nextGoal() {
    if (!this.drawn.length && !this.hasRedrawn) return null;
    if (this.at >= spareOf(this.scroller, true) - 1) {
      if (this.hasWrapped || this.origin < 1) return null;
      this.hasWrapped = true;
      return 0;
    }
    const shortest = this.at + this.scroller.clientHeight / 4;
    const goal = Math.max(this.drawnUntil() - this.overlap, shortest);
    return this.hasWrapped && goal >= this.origin ? null : goal;
  }

  /** Where the rows that start in view end. */
  drawnUntil() {
    let end = this.at;
    for (const { top, bottom } of fromTheTop(this.drawn)) {
      if (top - end > this.scroller.clientHeight / 2) break;
      end = Math.max(end, bottom);
    }
    return end;
  }

  /** A grid fills its rows over several frames, so they must also have stopped changing. */
  async waitForRows() {
    const deadline = performance.now() + ROWS_WAIT.ms;
    let before = null;
    for (
      let frames = 0;
      frames < ROWS_WAIT.frames || performance.now() < deadline;
      frames++
    ) {
      await nextFrame();
      this.at = scrollOffset(this.scroller, true);
      this.drawn = drawnIn(this.scroller);
      const text = this.text();
      const isFilled =
        this.drawnUntil() >= this.at + this.scroller.clientHeight / 2 &&
        !this.drawn.some((each) => /^\s*loading\W*$/i.test(each.text));
      if (isFilled && text === before) return;
      before = text;
    }
  }
}

/**
 * The lists and grids of which a search has seen only a part.
 * @param {{ everywhere: boolean }} request Without it, a large page is looked at only where it is in view.
 */
function partlyDrawnLists({ everywhere }) {
  const onlyInView = !everywhere && hasManyElements();
  /** @type {Element[]} */
  const lists = [];
  /** @param {Element} element */
  const visit = (element) => {
    const height = element.clientHeight;
    if (height > 0 && element.scrollHeight < LOWEST_LIST) return;
    if (NEVER_SHOWN.has(element.localName)) return;
    if (element.matches("p, pre, a, svg, select")) return;
    if (onlyInView && isOutOfView(element)) return;
    for (const child of childrenOf(element)) {
      if (child instanceof Element) visit(child);
    }
    const holdsList = lists.some((list) => isWithin(list, element));
    if (!holdsList && isVirtualList(element) && isShown(element)) {
      lists.push(element);
    }
  };
  visit(document.documentElement);

  const grids = [
    ...document.querySelectorAll("[aria-rowcount], [aria-colcount]"),
  ].filter(isShown);
  /** @type {(grid: Element, list: Element) => boolean} */
  const isGridOf = (grid, list) => isWithin(list, grid) || isWithin(grid, list);
  const found = lists.map((list) => ({
    number: numberOf(list),
    scrolls: true,
    lacksColumns: grids.some(
      (grid) => isGridOf(grid, list) && lacksPartOf(grid, "col"),
    ),
  }));
  for (const grid of grids) {
    if (lists.some((list) => isGridOf(grid, list))) continue;
    const lacksColumns = lacksPartOf(grid, "col");
    if (lacksColumns || lacksPartOf(grid, "row")) {
      found.push({ number: numberOf(grid), scrolls: false, lacksColumns });
    }
  }
  return found.slice(0, MOST_PARTLY_DRAWN);
}

/**
 * Whether a grid states that it has more rows or columns than it draws.
 * @param {Element} grid
 * @param {"row" | "col"} kind
 */
function lacksPartOf(grid, kind) {
  const attribute = `aria-${kind}index`;
  const indexes = [...grid.querySelectorAll(`[${attribute}]`)].map((part) =>
    part.getAttribute(attribute),
  );
  const count = new Set(indexes).size;
  // Some grids count a header that has no index.
  const slack = kind === "row" ? 1 : 0;
  const stated = Number(grid.getAttribute(`aria-${kind}count`));
  return count > 0 && stated > count + slack;
}

/** @type {{ sweep: Sweep, wanted: string } | null} It is kept so that the same search can go on. */
let lastSweep = null;

/**
 * Scrolls a list on until it draws the words. A list without them is put back where it was.
 * @param {{ number: number, words: string }} request
 */
async function sweepFor({ number, words }) {
  const scroller = elementOf(number);
  const wanted = fold(words);
  if (
    lastSweep?.wanted !== wanted ||
    lastSweep.sweep.scroller !== scroller ||
    Math.abs(lastSweep.sweep.at - scrollOffset(scroller, true)) > ROW_MARGIN
  ) {
    // A frame that is out of view gets no scroll events.
    if (window !== top) scroller.scrollIntoView({ block: "nearest" });
    lastSweep = { sweep: new Sweep(scroller), wanted };
  }

  const { sweep } = lastSweep;
  const deadline = performance.now() + SWEEP_SLICE_MS;
  while (await sweep.advance()) {
    // A word may be split over several elements, or each may be a cell of its own.
    const mayMatch = [" ", ""].some((separator) =>
      fold(sweep.text(separator)).includes(wanted),
    );
    if (mayMatch || performance.now() > deadline) {
      return { kind: "paused", percent: sweep.percent(), mayMatch };
    }
  }

  lastSweep = null;
  moveScroller(scroller, sweep.origin);
  await sweep.waitForRows();
  const { hasRedrawn, hasMissedRows } = sweep;
  return { kind: "ended", hasRedrawn, hasMissedRows };
}
