// Tells whether a person could read a text that the page draws. In doubt, they could.

/* global LONGEST_NAME, childrenOf, clean, closest, cut, isOffPage, isShort,
   isWholePage, parentOf */
/* exported colourOf, isLegible, screenReaderLabelOf, withoutUnseenText */

/**
 * @typedef {[number, number, number, number]} Colour Red, green and blue up to 255, and opacity up to 1.
 *
 * @typedef {object} Backdrop What an element and those around it do to the text inside.
 * @property {Colour | null} colour What lies behind the text, or null for a picture.
 * @property {Element | null} owner The nearest element with a solid background.
 * @property {number} opacity
 * @property {boolean} clipped
 */

/** A label for screen readers is at most this long. `unseen.rs` has the same limit. */
const LONGEST_LABEL = 40;
const SMALLEST_TEXT = 5;
const FAINTEST = 0.05;
/** Colours whose channels all differ by no more than this look the same. */
const SAME_COLOUR = 12;
const MOST_LAYERS_SEARCHED = 1500;
const PICTURES = "img, picture, video, canvas, svg, iframe, object, embed";
const EMPTY_CLIP_PATH =
  /^(inset\((([5-9]\d|100)%\)|.*100%)|(circle|ellipse)\(0(px|%)|polygon\((0(px|%)[ ,]*)+\))/;

/** @type {Map<string, Colour>} */
const colours = new Map();
/** @type {Map<Element, Backdrop>} These hold until the page can next run. */
const backdrops = new Map();
const measured = document.createRange();

/**
 * @param {Text} node
 * @param {Element} element The element that it is drawn in.
 */
function isLegible(node, element) {
  const style = getComputedStyle(element);
  const backdrop = backdropOf(element, style);
  measured.selectNodeContents(node);
  const box = measured.getBoundingClientRect();

  const isUnseen =
    backdrop.clipped ||
    backdrop.opacity < FAINTEST ||
    box.height < SMALLEST_TEXT ||
    (box.width < 1 && node.length > 2) ||
    isPushedAway(element, style, box) ||
    blendsIn(element, style, backdrop, box);
  return !isUnseen || isOnItsWayIn(element);
}

/** @param {Element} element */
function isOnItsWayIn(element) {
  const isArriving = (/** @type {Animation} */ animation) =>
    animation.playState === "running" &&
    Number(animation.effect?.getComputedTiming().endTime) <= 10000;
  return Boolean(
    closest(element, (each) => each.getAnimations().some(isArriving)),
  );
}

/**
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 * @param {DOMRect} box The text's own.
 */
function isPushedAway(element, style, box) {
  if (box.right <= 0 || box.bottom <= 0) return isOffPage(element, box);
  if (style.overflowX !== "hidden" || style.textIndent === "0px") return false;
  return box.left >= element.getBoundingClientRect().right;
}

/**
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 * @returns {Backdrop}
 */
function backdropOf(element, style = getComputedStyle(element)) {
  const known = backdrops.get(element);
  if (known) return known;
  if (!backdrops.size) queueMicrotask(() => backdrops.clear());

  const parent = parentOf(element);
  const backdrop = { ...(parent ? backdropOf(parent) : canvasOf(style)) };
  const own = colourOf(style.backgroundColor);
  if (own[3] === 1) {
    backdrop.colour = own;
    backdrop.owner = element;
  } else if (own[3] > 0 && backdrop.colour) {
    backdrop.colour = blend(own, backdrop.colour);
  }
  if (style.backgroundImage !== "none") backdrop.colour = null;

  const opacity = Number(style.opacity);
  const isCutOff = !isWholePage(element) && clipsAll(element, style);
  if ((opacity < 1 || isCutOff) && !mayFadeIn(style)) {
    backdrop.opacity *= isWholePage(element) ? 1 : opacity;
    backdrop.clipped ||= isCutOff;
  }
  backdrops.set(element, backdrop);
  return backdrop;
}

/**
 * @param {CSSStyleDeclaration} rootStyle
 * @returns {Backdrop}
 */
function canvasOf(rootStyle) {
  // The page around a frame shows through it, and a dark scheme has a canvas of its own.
  const isWhite =
    window === top &&
    !rootStyle.colorScheme.includes("dark") &&
    !document.querySelector("meta[name=color-scheme][content*=dark]");
  const colour = isWhite ? colourOf("rgb(255, 255, 255)") : null;
  return { colour, owner: null, opacity: 1, clipped: false };
}

/** @param {CSSStyleDeclaration} style */
function mayFadeIn(style) {
  return style.transitionDuration !== "0s" || style.animationName !== "none";
}

/**
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 */
function clipsAll(element, style) {
  const path = style.clipPath;
  if (path !== "none" && EMPTY_CLIP_PATH.test(path)) return true;
  if (style.overflowY === "visible") return false;
  if (style.display === "inline" || style.display === "contents") return false;
  const { width, height } = element.getBoundingClientRect();
  return Math.min(width, height) < SMALLEST_TEXT;
}

/**
 * Whether the text is transparent, or has the colour of what lies behind it.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 * @param {Backdrop} backdrop
 * @param {DOMRect} box
 */
function blendsIn(element, style, backdrop, box) {
  if (element instanceof SVGElement) return false;
  const colour = colourOf(style.webkitTextFillColor);
  const isTransparent = colour[3] * backdrop.opacity < FAINTEST;
  const behind = backdrop.colour;
  const isAlike = behind && looksLike(blend(colour, behind), behind);
  if (!isTransparent && !isAlike) return false;

  // Few texts come this far, so the slower checks are kept for them.
  if (style.textShadow !== "none" || style.webkitTextStrokeWidth !== "0px") {
    return false;
  }
  if (closest(element, paintsItsText)) return false;
  // A viewer of documents lays transparent text over the canvas that shows it.
  if (isTransparent) {
    return !hasLayerBehind(element, backdrop, box, (layer) =>
      layer.matches("canvas"),
    );
  }
  return !hasLayerBehind(element, backdrop, box, (layer) =>
    standsOutFrom(layer, colour),
  );
}

/** @param {Element} element */
function paintsItsText(element) {
  const style = getComputedStyle(element);
  return (
    style.backgroundClip.includes("text") || style.mixBlendMode !== "normal"
  );
}

/**
 * Searches the elements at the middle of the text, down from the one whose background it lies on.
 * @param {Element} element
 * @param {Backdrop} backdrop
 * @param {DOMRect} box
 * @param {(layer: Element) => boolean} counts
 */
function hasLayerBehind(element, { owner }, box, counts) {
  const x = box.left + box.width / 2;
  const y = box.top + box.height / 2;
  const liesAt = (/** @type {DOMRect} */ { left, right, top, bottom }) =>
    left <= x && x <= right && top <= y && y <= bottom;
  const isOnOwner = owner && liesAt(owner.getBoundingClientRect());

  const waiting = [isOnOwner ? owner : document.documentElement];
  for (let count = 0; count < MOST_LAYERS_SEARCHED; count++) {
    const layer = waiting.pop();
    if (!layer) return false;
    const place = layer.getBoundingClientRect();
    const isThere = liesAt(place);
    if (isThere && counts(layer)) return true;

    // An element can be smaller than what it holds.
    const overflows = layer.scrollHeight > place.height + 1 || !place.height;
    const mayHoldMore =
      isThere ||
      layer.contains(element) ||
      (overflows && layer.checkVisibility());
    if (!mayHoldMore) continue;
    for (const child of childrenOf(layer)) {
      if (child instanceof Element) waiting.push(child);
    }
  }
  return false;
}

/**
 * Whether the layer draws something against which this colour could be read.
 * @param {Element} layer
 * @param {Colour} colour
 */
function standsOutFrom(layer, colour) {
  if (layer.matches(PICTURES)) return true;
  const paints = (/** @type {CSSStyleDeclaration} */ style) => {
    const background = colourOf(style.backgroundColor);
    return (
      style.backgroundImage !== "none" ||
      style.boxShadow.includes("inset") ||
      (background[3] > 0 && !looksLike(blend(background, colour), colour))
    );
  };
  const decorations = ["::before", "::after"]
    .map((name) => getComputedStyle(layer, name))
    .filter((style) => style.content !== "none");
  return [getComputedStyle(layer), ...decorations].some(paints);
}

/**
 * @param {string} value A computed colour.
 * @returns {Colour}
 */
function colourOf(value) {
  const known = colours.get(value);
  if (known) return known;
  if (colours.size > 1000) colours.clear();

  const [red, green, blue, opacity = 1] = value.startsWith("rgb")
    ? (value.match(/[\d.]+/g) ?? []).map(Number)
    : drawnColourOf(value);
  /** @type {Colour} */
  const colour = [red, green, blue, opacity];
  colours.set(value, colour);
  return colour;
}

/**
 * A canvas converts from the other colour spaces.
 * @param {string} value
 */
function drawnColourOf(value) {
  const context = new OffscreenCanvas(1, 1).getContext("2d", {
    willReadFrequently: true,
  });
  if (!context) return [0, 0, 0];
  context.fillStyle = value;
  context.fillRect(0, 0, 1, 1);
  const [red, green, blue, alpha] = context.getImageData(0, 0, 1, 1).data;
  return [red, green, blue, alpha / 255];
}

/**
 * @param {Colour} front
 * @param {Colour} behind
 * @returns {Colour}
 */
function blend(front, behind) {
  const mix = (/** @type {number} */ channel) =>
    front[channel] * front[3] + behind[channel] * (1 - front[3]);
  return [mix(0), mix(1), mix(2), 1];
}

/**
 * @param {Colour} one
 * @param {Colour} other
 */
function looksLike(one, other) {
  return [0, 1, 2].every(
    (channel) => Math.abs(one[channel] - other[channel]) <= SAME_COLOUR,
  );
}

/**
 * The words of a hidden element that is a short label for screen readers, or "".
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 */
function screenReaderLabelOf(element, style) {
  const isLabel =
    style.display !== "none" &&
    style.position === "absolute" &&
    style.visibility === "visible" &&
    (style.clip !== "auto" || style.clipPath !== "none") &&
    !element.firstElementChild &&
    !element.matches("a, button, label, textarea") &&
    isShort(element, LONGEST_LABEL);
  return isLabel ? clean(element.textContent) : "";
}

/**
 * A control's name as it is shown. Unseen text in it goes when it is too long for a label.
 * @param {string} name
 * @param {Element} control
 */
function withoutUnseenText(name, control) {
  if (name.length <= LONGEST_LABEL) return name;

  let seen = "";
  let unseen = "";
  const texts = document.createTreeWalker(control, NodeFilter.SHOW_TEXT);
  while (seen.length + unseen.length < 4 * LONGEST_NAME && texts.nextNode()) {
    const node = /** @type {Text} */ (texts.currentNode);
    const holder = node.parentElement;
    if (!holder?.checkVisibility() || holder.matches("textarea, option")) {
      continue;
    }
    if (!node.data.trim() || isLegible(node, holder)) seen += node.data;
    else unseen += node.data;
  }
  if (clean(unseen).length <= LONGEST_LABEL) return name;
  if (clean(seen)) return cut(clean(seen), LONGEST_NAME);
  // An icon has no other name.
  return control.querySelector(PICTURES) ? cut(name, LONGEST_LABEL) : "";
}
