// Tells what a person would see of the page.

/* global closest, elementAt, isShort, isWholePage, isWithin, parentOf */
/* exported DIALOGS, hidesAll, isOffPage, isOutOfView, isOutside, isSetToFadeIn,
   isShown, openModal, touchesViewport, touchesViewportColumn */

const MODAL_DIALOGS = "dialog:modal, [aria-modal=true]";
const EMPTY_CLIP = /^rect\(([0-2]px[, ]*){4}\)$/;
/** Nobody scrolls this many pixels through nothing. */
const FAR_AWAY = 4000;
const LONGEST_FADE_DELAY_MS = 2000;
const LONGEST_WAITING_MESSAGE = 80;
const SECTION_CONTENT = "h1, h2, h3, h4, img, [data-aos]";
const DIALOGS = `${MODAL_DIALOGS}, [role=dialog], [role=alertdialog]`;

/**
 * Whether the element hides itself and all that it holds.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 */
function hidesAll(element, style) {
  const display = style.display;
  if (display === "none" || display === "") return true;
  if (display === "contents" || isWholePage(element)) return false;
  if (style.opacity === "0" && !isAboutToShow(element, style)) return true;
  if (display === "inline") return false;

  // Measuring is slow, so it is kept for the elements that can hide by their size or their place.
  const position = style.position;
  const isPositioned = position === "absolute" || position === "fixed";
  const clips = style.overflow !== "visible";
  if (!isPositioned && !clips) return style.contentVisibility === "hidden";

  const box = element.getBoundingClientRect();
  if (clips && (box.width <= 1 || box.height <= 1)) {
    return !letsAllEscape(element, style);
  }
  if (!isPositioned || !box.width || !box.height) return false;
  if (EMPTY_CLIP.test(style.clip)) return true;
  if (style.clipPath === "inset(50%)") return true;
  if (position === "fixed") return !touchesViewport(box);
  return isOffPage(element, box) || isFarFromTheRest(element, box);
}

/**
 * A box does not clip what is placed against something outside it. So a wrapper around such panes
 * has no height, and hides nothing.
 * @param {Element} box
 * @param {CSSStyleDeclaration} style
 */
function letsAllEscape(box, style) {
  const panes = [...box.querySelectorAll(":scope > *, :scope > * > *")].filter(
    (each) => {
      const position = getComputedStyle(each).position;
      if (position !== "absolute" && position !== "fixed") return false;
      const anchor = each instanceof HTMLElement ? each.offsetParent : box;
      return each.clientHeight > 1 && !box.contains(anchor);
    },
  );
  if (!panes.length || style.transform !== "none") return false;

  /** @type {(node: Node) => boolean} */
  const escapes = (node) => {
    if (!(node instanceof Element)) {
      return !(node instanceof Text) || !node.data.trim();
    }
    if (panes.includes(node) || !node.checkVisibility()) return true;
    return (
      !node.matches("input, select, textarea, button, img") &&
      [...node.childNodes].every(escapes)
    );
  };
  return [...box.childNodes].every(escapes);
}

/**
 * Whether it is placed far to the right of, or below, all that stands next to it.
 * @param {Element} element
 * @param {DOMRect} box
 */
function isFarFromTheRest(element, box) {
  if (Math.max(box.left + scrollX, box.top + scrollY) < FAR_AWAY) return false;
  const isFarFrom = (/** @type {Element | null} */ other) => {
    if (!other) return true;
    const { right, bottom } = other.getBoundingClientRect();
    return box.left - right > FAR_AWAY || box.top - bottom > FAR_AWAY;
  };
  const scrolls = (/** @type {Element} */ each) =>
    /auto|scroll/.test(getComputedStyle(each).overflow) && !isWholePage(each);
  const isPlacedBeside =
    !isFarFrom(element.previousElementSibling) ||
    !isFarFrom(element.nextElementSibling);
  if (isPlacedBeside || !isFarFrom(parentOf(element))) return false;
  // What lies in the viewport is seen, however it came there.
  return !touchesViewport(box) && !closest(parentOf(element), scrolls);
}

/**
 * Whether a see-through element is fading in now, or will as soon as it is scrolled to.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 */
function isAboutToShow(element, style) {
  return (
    element.getAnimations().some(fadesSoon) || awaitsScroll(element, style)
  );
}

/** @param {Animation} animation */
function fadesSoon({ effect, playState }) {
  return (
    playState === "running" &&
    effect instanceof KeyframeEffect &&
    Number(effect.getComputedTiming().delay) <= LONGEST_FADE_DELAY_MS &&
    effect.getKeyframes().some((frame) => Number(frame.opacity) > 0)
  );
}

/** @param {CSSStyleDeclaration} style */
function isSetToFadeIn(style) {
  return (
    style.opacity === "0" &&
    style.pointerEvents !== "none" &&
    (style.transitionDuration !== "0s" || style.animationName !== "none")
  );
}

/**
 * Tells a section that fades in further down the page from a message that waits for its moment.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 */
function awaitsScroll(element, style) {
  const isInFlow = style.position === "static" || style.position === "relative";
  if (!isSetToFadeIn(style) || !isInFlow) return false;
  if (element.matches("[role=status], [role=alert], [aria-live]")) return false;
  const { top, bottom } = element.getBoundingClientRect();
  if (bottom > 0 && top < innerHeight * 0.75) return false;

  const isSection =
    style.transform !== "none" ||
    element.matches(SECTION_CONTENT) ||
    element.querySelector(SECTION_CONTENT) ||
    !isShort(element, LONGEST_WAITING_MESSAGE);
  const isFixed = (/** @type {Element} */ each) =>
    getComputedStyle(each).position === "fixed";
  return Boolean(isSection) && !closest(element, isFixed);
}

/**
 * Whether it lies above or before the page, where no scrolling reaches it.
 * @param {Element} element
 * @param {DOMRect} box
 */
function isOffPage(element, box) {
  const scrolledRegion = closest(
    parentOf(element),
    (each) =>
      each !== document.scrollingElement && (each.scrollTop || each.scrollLeft),
  );
  if (scrolledRegion) return false;
  if (box.bottom + scrollY <= 0) return true;
  return box.right + scrollX <= 0 && document.dir !== "rtl";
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

/** The dialog that is in front of the page, whether or not it is marked as one. */
function openModal() {
  const layers = document.elementsFromPoint(innerWidth / 2, innerHeight / 2);
  const inMiddle = layers.length
    ? elementAt(innerWidth / 2, innerHeight / 2)
    : null;
  const marked = closest(inMiddle, (each) => each.matches(DIALOGS));
  if (marked) return marked;

  const offCentre = [...document.querySelectorAll(MODAL_DIALOGS)].findLast(
    isShown,
  );
  if (offCentre) return offCentre;

  const backdrop = layers.find(isBackdrop);
  if (!backdrop) return null;
  if (isWithin(layers[0], backdrop)) {
    return isShort(backdrop, 0) ? null : backdrop;
  }
  return closest(layers[0], (each) =>
    /fixed|absolute/.test(getComputedStyle(each).position),
  );
}

/**
 * Whether it dims the page, as the layer behind a dialog does.
 * @param {Element} layer
 */
function isBackdrop(layer) {
  const style = getComputedStyle(layer);
  const isTranslucent =
    /^rgba\(.*, 0\.\d+\)$/.test(style.backgroundColor) ||
    Number(style.opacity) < 1;
  return (
    style.position === "fixed" &&
    isTranslucent &&
    layer.clientWidth >= innerWidth * 0.9 &&
    layer.clientHeight >= innerHeight * 0.9
  );
}

/** @param {Element} element */
function touchesViewportColumn(element) {
  const box = element.getBoundingClientRect();
  return box.right > 0 && box.left < innerWidth;
}

/** @param {Element} element */
function isOutOfView(element) {
  return isOutside(element, 0, innerHeight);
}

/**
 * Whether it lies wholly above or below a band of the viewport.
 * @param {Element} element
 * @param {number} top
 * @param {number} bottom
 */
function isOutside(element, top, bottom) {
  const box = element.getBoundingClientRect();
  if (box.height <= 0) return false;
  if (box.top >= bottom) return true;
  // An element can be smaller than what it holds.
  return box.top + Math.max(box.height, element.scrollHeight) <= top;
}
