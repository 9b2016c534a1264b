// Finds which part of the page scrolls, and how far it has gone.

/* global PAGE_LABEL, closest, elementAt, elementOf, isShown, isVirtualList,
   labelOf, moreIn, nextFrame, numberOf, openModal, pointBeforeUnfolding,
   pointsOn, scrollHint, watchStep */
/* exported mainScroller, moveScroller, revealPoint, scrollEnd, scrollOffset,
   scrollOn, scrollState, scrollWithoutWheel, scrollerOf, spareOf, wheelPoint */

/**
 * How much longer its content is than its view.
 * @param {Element} element
 * @param {boolean} vertical
 */
function spareOf(element, vertical) {
  return vertical
    ? element.scrollHeight - element.clientHeight
    : element.scrollWidth - element.clientWidth;
}

/**
 * How much of its content lies above its view, or to the left of it, whichever end it starts at.
 * @param {Element} scroller
 * @param {boolean} vertical
 */
function scrollOffset(scroller, vertical) {
  const spare = spareOf(scroller, vertical);
  const position = vertical ? scroller.scrollTop : scroller.scrollLeft;
  // What starts at its far end counts from there, in negative numbers.
  const isReversed =
    position < 0 || (position === 0 && startsAtFarEnd(scroller, vertical));
  const offset = isReversed ? spare + position : position;
  return vertical && isUpsideDown(scroller) ? spare - offset : offset;
}

/**
 * @param {Element} scroller
 * @param {boolean} vertical
 */
function startsAtFarEnd(scroller, vertical) {
  const isPage = scroller === document.scrollingElement;
  const style = getComputedStyle((isPage && document.body) || scroller);
  const flow =
    !isPage && style.display.endsWith("flex") ? style.flexDirection : "";
  if (vertical) return flow === "column-reverse";
  if (style.writingMode === "vertical-rl") return true;
  return (style.direction === "rtl") !== (flow === "row-reverse");
}

/**
 * Some chats mirror their pane, and each message in it again.
 * @param {Element} scroller
 */
function isUpsideDown(scroller) {
  const { transform } = getComputedStyle(scroller);
  return transform.startsWith("matrix") && new DOMMatrix(transform).d < 0;
}

/**
 * @param {Element} scroller
 * @param {number} offset As `scrollOffset` gives it.
 */
function moveScroller(scroller, offset) {
  scrollAsSeen(scroller, 0, offset - scrollOffset(scroller, true));
}

/**
 * @param {Element} scroller
 * @param {number} right
 * @param {number} down
 */
function scrollAsSeen(scroller, right, down) {
  const top = isUpsideDown(scroller) ? -down : down;
  scroller.scrollBy({ left: right, top, behavior: "instant" });
}

/**
 * @param {Element} element
 * @param {boolean} vertical
 */
function scrolls(element, vertical) {
  const spare = spareOf(element, vertical);
  if (element === document.scrollingElement) return spare > 1;
  return (
    spare > 1 &&
    element !== document.documentElement &&
    Boolean(scrollHint(element, getComputedStyle(element)))
  );
}

/**
 * @param {Element | null} element
 * @param {boolean} vertical
 */
function scrollerOf(element, vertical) {
  return (
    closest(element, (each) => scrolls(each, vertical)) ??
    document.scrollingElement ??
    document.documentElement
  );
}

/**
 * What scrolls when no target is given: the open dialog, else the page, else the largest region.
 * @param {boolean} vertical
 * @param {boolean} prefersPage
 */
function mainScroller(vertical, prefersPage = true) {
  const page = document.scrollingElement ?? document.documentElement;
  const modal = openModal();
  if (prefersPage && !modal && scrolls(page, vertical)) return page;
  const regions = [...(modal ?? page).querySelectorAll("*")].filter(
    (each) => scrolls(each, vertical) && isShown(each),
  );
  const area = (/** @type {Element} */ each) =>
    each.clientWidth * each.clientHeight;
  return (
    regions.sort((one, other) => area(other) - area(one))[0] ??
    scrollerOf(modal, vertical)
  );
}

/** @param {{ number: number | null, vertical: boolean }} request */
function scrollState({ number, vertical }) {
  const scroller =
    number === null
      ? mainScroller(vertical)
      : scrollerMeantBy(elementOf(number), vertical);
  const isPage = scroller === document.scrollingElement;
  return {
    number: numberOf(scroller),
    label: isPage ? PAGE_LABEL : labelOf(scroller),
    at: scrollOffset(scroller, vertical),
    size: vertical ? scroller.clientHeight : scroller.clientWidth,
    whole: vertical ? scroller.scrollHeight : scroller.scrollWidth,
    more: moreIn(scroller, { vertical, horizontal: !vertical }),
  };
}

/**
 * The target itself, else a child of it that scrolls, else what scrolls around it.
 * @param {Element} target
 * @param {boolean} vertical
 */
function scrollerMeantBy(target, vertical) {
  // A virtual list may hide its overflow, and draw a scroll bar of its own.
  const canScroll = (/** @type {Element} */ each) =>
    scrolls(each, vertical) || (vertical && isVirtualList(each));
  if (canScroll(target)) return target;
  const children = [...target.querySelectorAll(":scope > *")];
  const inside = children.find(canScroll);
  return inside ?? closest(target, canScroll) ?? scrollerOf(target, vertical);
}

/**
 * A point where the wheel turns this scroller and not one inside it.
 * @param {{ number: number, vertical: boolean }} request
 */
function wheelPoint({ number, vertical }) {
  const scroller = elementOf(number);
  const page = scroller === document.scrollingElement;
  if (!page) scroller.scrollIntoView({ block: "nearest", behavior: "instant" });
  const points = page
    ? [0.5, 0.02, 0.97].map((across) => ({
        x: innerWidth * across,
        y: innerHeight / 2,
      }))
    : pointsOn(scroller);
  watchStep();
  if (isUpsideDown(scroller)) return null;
  return points.find(({ x, y }) => {
    const hit = elementAt(x, y);
    return (
      hit &&
      !hit.matches("iframe, frame, canvas") &&
      scrollerOf(hit, vertical) === scroller
    );
  });
}

/**
 * Waits until a wheel's turn has played out.
 * @param {{ number: number, from: number, vertical: boolean }} request
 */
async function scrollEnd({ number, from, vertical }) {
  const scroller = elementOf(number);
  const position = () => scrollOffset(scroller, vertical);
  let last = from;
  for (let frames = 0; frames < 60; frames++) {
    await nextFrame();
    const isAtRest = position() === last;
    // Scrolling can take a few frames to start.
    if (isAtRest && (last !== from || frames > 8)) break;
    last = position();
  }
}

/** @param {{ number: number, x: number, y: number }} request */
function scrollWithoutWheel({ number, x, y }) {
  scrollAsSeen(elementOf(number), x, y);
}

/**
 * Brings a point of the page into the viewport, and says where it is there.
 * @param {Point & { wasUnfolded: boolean }} point
 */
async function revealPoint(point) {
  const { x, y } = point.wasUnfolded
    ? await pointBeforeUnfolding(point)
    : point;
  const outside =
    x < scrollX ||
    x >= scrollX + innerWidth ||
    y < scrollY ||
    y >= scrollY + innerHeight;
  if (outside) {
    scrollTo({
      left: x - innerWidth / 2,
      top: y - innerHeight / 2,
      behavior: "instant",
    });
  }
  return { x: x - scrollX, y: y - scrollY };
}

/** Goes one screen down, for content that loads when it nears the viewport. Says whether there was more. */
async function scrollOn() {
  const scroller = mainScroller(true);
  const from = scroller.scrollTop;
  watchStep();
  scroller.scrollBy({ top: scroller.clientHeight, behavior: "instant" });
  await nextFrame();
  await nextFrame();
  return scroller.scrollTop !== from;
}
