// Lets a picture of the whole page take in the pane that scrolls in the page's place.

/* global Problem, drawnIn, isVirtualList, mainScroller, moveScroller, nextFrame, parentOf,
   scrollOffset, spareOf */
/* exported foldPane, pointBeforeUnfolding, unfoldPane */

/** A pane folds by itself after this long, should Errand never ask it to. */
const UNFOLDED_MS = 30000;
/** A smaller share of the viewport is a box on the page, and not the page's own pane. */
const LEAST_PANE_SHARE = 0.2;

/**
 * @typedef {object} Unfolded
 * @property {Element} pane
 * @property {number} growth
 * @property {Animation[]} animations
 * @property {number} offsetBefore
 * @property {number} offsetInPicture
 * @property {DOMRect} box Where the picture has the pane.
 */

/** @type {Unfolded | null} It outlives the picture, for steps that name a pixel of it. */
let unfolded = null;

/**
 * Makes the pane and all around it taller. Animations do that without a change to the page's markup.
 * @param {{ tallest: number }} request
 */
async function unfoldPane({ tallest }) {
  const page = document.scrollingElement ?? document.documentElement;
  if (spareOf(page, true) > innerHeight / 4) return null;
  const pane = mainScroller(true, false);
  const share =
    (pane.clientWidth * pane.clientHeight) / (innerWidth * innerHeight);
  if (pane === page || share < LEAST_PANE_SHARE) return null;

  const growth = Math.min(spareOf(pane, true), tallest - page.scrollHeight);
  const boxes = [];
  for (let each = /** @type {Element | null} */ (pane); each;) {
    const least = each === document.documentElement ? innerHeight : 0;
    const height = parseFloat(getComputedStyle(each).height) || 0;
    boxes.push({ element: each, height: Math.max(height, least) + growth });
    each = parentOf(each);
  }
  const offsetBefore = scrollOffset(pane, true);
  const isVirtual = isVirtualList(pane);
  const animations = boxes.map(({ element, height }) => {
    const size = { minHeight: `${height}px`, maxHeight: `${height}px` };
    return element.animate([size, size], UNFOLDED_MS);
  });
  pane.scrollTo({ top: 0, behavior: "instant" });
  const box = new DOMRect();
  unfolded = {
    pane,
    growth,
    animations,
    offsetBefore,
    offsetInPicture: 0,
    box,
  };

  // A virtual list draws further rows once it has seen its new size.
  const lacksRows = () => isVirtual && endsInBlank(pane);
  for (let frame = 0; frame < 2 || (frame < 30 && lacksRows()); frame++) {
    await nextFrame();
  }
  const { x, y, width, height } = pane.getBoundingClientRect();
  unfolded.box = new DOMRect(x + scrollX, y + scrollY, width, height);
  unfolded.offsetInPicture = scrollOffset(pane, true);
  const isCut = spareOf(pane, true) > 4 || unfolded.box.top < 0 || lacksRows();
  return { isCut };
}

/**
 * Whether its rows stop far above its end, as in a virtual list that ignores its new size.
 * @param {Element} pane
 */
function endsInBlank(pane) {
  const drawn = drawnIn(pane);
  const end = Math.max(...drawn.map(({ bottom }) => bottom));
  return pane.clientHeight - end > innerHeight / 4;
}

function foldPane() {
  if (!unfolded?.animations.length) return;
  for (const animation of unfolded.animations.splice(0)) animation.cancel();
  moveScroller(unfolded.pane, unfolded.offsetBefore);
}

/**
 * Where on the page a point of the unfolded picture is now. The pane is scrolled to show it.
 * @param {Point} point
 * @returns {Promise<Point>}
 */
async function pointBeforeUnfolding({ x, y }) {
  if (!unfolded?.pane.isConnected) throw new Problem("outside");
  const { pane, growth, box, offsetInPicture } = unfolded;
  if (y < box.top) return { x, y };
  if (y >= box.bottom) return { x, y: y - growth };

  const view = pane.clientHeight;
  if (x < box.left || x >= box.right) {
    // What is beside the pane keeps to its top or to its bottom.
    if (y < box.top + view) return { x, y };
    if (y >= box.bottom - view) return { x, y: y - growth };
    throw new Problem("outside");
  }

  const inContent = y - box.top + offsetInPicture;
  moveScroller(pane, inContent - view / 2);
  await nextFrame();
  const paneTop = pane.getBoundingClientRect().top + scrollY;
  return { x, y: paneTop + inContent - scrollOffset(pane, true) };
}
