// Tells whether a drag had any effect.

/* global Problem, elementOf, parentOf */
/* exported readDrag, watchDrag */

/**
 * @typedef {object} WatchedDrag
 * @property {Element[]} ends What is dragged and where to, as far as they are in this document.
 * @property {string[]} states
 * @property {string} markup
 * @property {string} content
 * @property {boolean} isDropped
 * @property {boolean} hasScrolled
 * @property {AbortController} watching
 */

/** @type {WatchedDrag | null} */
let watchedDrag = null;

/** @param {{ numbers: number[] }} request */
function watchDrag({ numbers }) {
  watchedDrag?.watching.abort();
  const ends = numbers.map((number) => elementOf(number));
  /** @type {WatchedDrag} */
  const drag = {
    ends,
    states: ends.map(placeAndContentOf),
    markup: markupAround(ends),
    content: contentOfPage(),
    isDropped: false,
    hasScrolled: false,
    watching: new AbortController(),
  };
  watchedDrag = drag;

  const options = { capture: true, signal: drag.watching.signal };
  addEventListener("drop", () => (drag.isDropped = true), options);
  addEventListener("scroll", () => (drag.hasScrolled = true), options);
}

/**
 * Its place does not depend on how the page is scrolled.
 * @param {Element} element
 */
function placeAndContentOf(element) {
  let { x, y, width, height } = element.getBoundingClientRect();
  for (let each = parentOf(element); each; each = parentOf(each)) {
    x += each.scrollLeft;
    y += each.scrollTop;
  }
  return JSON.stringify([
    [x, y, width, height].map(Math.round),
    "value" in element ? element.value : element.ariaValueNow,
    element.textContent,
    element.getElementsByTagName("*").length,
  ]);
}

/** @param {Element[]} elements */
function markupAround(elements) {
  const roots = new Set(elements.map((element) => element.getRootNode()));
  const inShadows = [...roots].map((root) =>
    root instanceof ShadowRoot ? root.innerHTML : "",
  );
  // A drag that snaps back leaves empty attributes behind.
  return [document.documentElement.outerHTML, ...inShadows]
    .join("")
    .replace(/ (class=""|style=""|draggable="false")/g, "");
}

/** The page's words and elements in their order, without the attributes that a drag may leave behind. */
function contentOfPage() {
  return document.documentElement.outerHTML.replace(/<([\w-]+)[^>]*>/g, "<$1>");
}

function readDrag() {
  if (!watchedDrag) throw new Problem("gone");
  const { ends, states, markup, content, isDropped, hasScrolled } = watchedDrag;
  watchedDrag.watching.abort();
  watchedDrag = null;

  const hasOtherMarkup = markupAround(ends) !== markup;
  const hasOtherContent = contentOfPage() !== content;
  // An element that is gone may only have been drawn anew, as it was.
  const hasMoved = ends.some((end, index) =>
    end.isConnected
      ? placeAndContentOf(end) !== states[index]
      : hasOtherContent,
  );
  return {
    hasMoved,
    hasOtherContent,
    hasPageChanged: hasOtherMarkup || hasScrolled,
    isDropped,
    isOnCanvas: ends.some(
      (end) =>
        end.matches("canvas, video, embed") || end.querySelector("canvas"),
    ),
    hasSelection: getSelection()?.isCollapsed === false,
  };
}
