// Finds the point at which a press would reach an element.

/* global Problem, closest, controlAround, cut, drawingOf, editorAround,
   elementAt, elementOf, faceOf, givenNameOf, hoverAreaOf, identify, isDisabled,
   isShown, isWithin, labelOf, labelsOf, lastMotion, openModal, receiverOf,
   isInSomeMenu, roleOf */
/* exported aim, approach, isHovered, nextFrame, outOfReach, pointsOn, reach,
   surfacesOf */

/** How long a target gets to stop moving, be enabled or be uncovered. */
const READY_MS = 1000;

/** The spots of a box that are tried, as fractions of its width and height. */
const SPOTS = [
  { across: 0.5, down: 0.5 },
  { across: 0.15, down: 0.5 },
  { across: 0.85, down: 0.5 },
  { across: 0.5, down: 0.15 },
  { across: 0.5, down: 0.85 },
  { across: 0.05, down: 0.1 },
];

/** @typedef {{ x: number, y: number }} Point */

/** A frame that is out of view gets no animation frames, hence the timer. */
function nextFrame() {
  return new Promise((resolve) => {
    requestAnimationFrame(resolve);
    setTimeout(resolve, 40);
  });
}

/** @param {Element} element */
async function isStill(element) {
  const isAnimated = document
    .getAnimations()
    .some(
      ({ effect, playState }) =>
        playState === "running" &&
        effect instanceof KeyframeEffect &&
        effect.target &&
        isWithin(element, effect.target),
    );
  if (!isAnimated && performance.now() - lastMotion > 60) return true;

  await nextFrame();
  const before = element.getBoundingClientRect();
  await nextFrame();
  const after = element.getBoundingClientRect();
  const movedAcross = after.x + after.width / 2 - before.x - before.width / 2;
  const movedDown = after.y + after.height / 2 - before.y - before.height / 2;
  return Math.abs(movedAcross) < 1 && Math.abs(movedDown) < 1;
}

/**
 * Points on the element that lie in the viewport, the middle first.
 * @param {Element} element
 * @returns {Point[]}
 */
function pointsOn(element) {
  const range = document.createRange();
  range.selectNodeContents(element);
  const contentBoxes = [...range.getClientRects()];

  // A wide block of plain text is pressed on its words.
  const isWideText =
    identify(element).role === "text" && element.clientWidth > 200;
  const wordBoxes = isWideText ? contentBoxes.slice(0, 1) : [];
  // A link around floated content has no box of its own, so the content's boxes are tried too.
  const boxes = [
    ...wordBoxes,
    ...element.getClientRects(),
    ...contentBoxes.slice(0, 3),
  ];
  return boxes.slice(0, 8).flatMap(pointsIn);
}

/**
 * @param {DOMRect} box
 * @returns {Point[]}
 */
function pointsIn(box) {
  // Without a doctype, the root's size is the document's and not the viewport's.
  const viewport =
    document.compatMode === "CSS1Compat"
      ? document.documentElement
      : { clientWidth: innerWidth, clientHeight: innerHeight };
  const left = Math.max(box.left, 0);
  const top = Math.max(box.top, 0);
  const width = Math.min(box.right, viewport.clientWidth) - left;
  const height = Math.min(box.bottom, viewport.clientHeight) - top;
  if (width < 1 || height < 1) return [];

  return SPOTS.map(({ across, down }) => ({
    x: left + width * across,
    y: top + height * down,
  }));
}

/**
 * Finds a point at which a press reaches the element, or else what covers it.
 * @param {Element} element
 * @param {boolean} lenient Whether a field's own decoration may lie over it.
 * @returns {{ point: Point, hit: Element } | { cover: Element | null }}
 */
function reach(element, lenient) {
  /** @type {Element | null} */
  let cover = null;
  for (const surface of surfacesOf(element)) {
    /** @type {{ point: Point, hit: Element } | null} */
    let onInnerControl = null;
    for (const point of pointsOn(surface)) {
      const hit = elementAt(point.x, point.y);
      if (!hit) continue;

      const isOwn =
        isWithin(hit, surface) ||
        labelsOf(element).some((label) => isWithin(hit, label));
      const receiver = closest(
        hit,
        (each) => each === surface || each === element || roleOf(each),
      );
      const isOtherControl =
        receiver && receiver !== surface && receiver !== element;
      if (isOwn && !isOtherControl) return { point, hit };
      if (lenient && isDecorationOf(element, hit)) return { point, hit };
      if (letsPointerThrough(element, hit)) return { point, hit };

      if (isOwn && surface === element) onInnerControl ??= { point, hit };
      else if (!isOwn && covers(hit, surface)) cover ??= hit;
    }
    if (onInnerControl) return onInnerControl;
  }
  return { cover };
}

/**
 * The elements on which a press works this one.
 * @param {Element} element
 */
function surfacesOf(element) {
  const own = editorAround(element) ?? element;
  const drawing = drawingOf(element);
  const labels = labelsOf(element);
  if (!drawing) return [own, ...labels];
  // A label works a checkbox as surely as its picture does, but it opens no list.
  return element.matches("[type=checkbox], [type=radio], [type=file]")
    ? [own, ...labels, drawing]
    : [own, drawing, ...labels];
}

/**
 * @param {Element} field
 * @param {Element} hit
 */
function isDecorationOf(field, hit) {
  const wrapper = field.parentElement?.parentElement;
  if (!wrapper || wrapper === document.body) return false;
  if (isInSomeMenu(hit, field)) return false;
  return wrapper.contains(hit) && hit.clientHeight < 120 && !roleOf(hit);
}

/**
 * Text that lets the pointer through is part of what lies under it.
 * @param {Element} text
 * @param {Element} hit
 */
function letsPointerThrough(text, hit) {
  // A drawing is painted in the order of its shapes.
  const isPaintedOver =
    text instanceof SVGElement &&
    text.ownerSVGElement?.contains(hit) &&
    hit.compareDocumentPosition(text) & Node.DOCUMENT_POSITION_FOLLOWING;
  return (
    !roleOf(text) &&
    getComputedStyle(text).pointerEvents === "none" &&
    (isWithin(text, hit) || Boolean(isPaintedOver))
  );
}

/**
 * An ancestor lies under the surface, unless it draws something over it with `::after`.
 * @param {Element} hit
 * @param {Element} surface
 */
function covers(hit, surface) {
  return (
    !isWithin(surface, hit) ||
    getComputedStyle(hit, "::after").content !== "none"
  );
}

/** @param {Element} cover */
function describeCover(cover) {
  const layer = closest(cover, isLayer) ?? cover;
  // A layer without words is the backdrop of a dialog.
  const front = faceOf(layer) ? layer : (openModal() ?? layer);
  const buttons = [...front.querySelectorAll("button, a[href], [role=button]")];
  const controls = buttons.filter(isShown).slice(0, 4).map(labelOf);
  const words = cut(givenNameOf(front) || faceOf(front), 80);
  return { words, tag: front.localName, controls };
}

/** @param {Element} element */
function isLayer(element) {
  return (
    element.matches("dialog, [role=dialog]") ||
    /fixed|sticky|absolute/.test(getComputedStyle(element).position)
  );
}

/**
 * The problem of an element that no press reaches.
 * @param {Label} subject
 * @param {Element | null} cover
 */
function outOfReach(subject, cover) {
  if (!cover) return new Problem("hidden", { subject });
  return new Problem("covered", { subject, cover: describeCover(cover) });
}

/**
 * Scrolls to an element, and says where it can be pressed or why it cannot.
 * @param {Element} element
 * @param {{ needsEnabled: boolean, lenient: boolean }} options
 * @returns {Promise<{ point: Point, hit: Element } | Problem>}
 */
async function approach(element, { needsEnabled, lenient }) {
  if (needsEnabled && isDisabled(controlAround(element))) {
    return new Problem("disabled", { subject: labelOf(element) });
  }
  if (!(await isStill(element))) {
    return new Problem("moving", { subject: labelOf(element) });
  }

  /** @type {Element | null} */
  let cover = null;
  // It is tried where it is, then at other heights, which can bring it out from under a fixed bar.
  for (const block of /** @type {const} */ ([null, "center", "start", "end"])) {
    if (block) {
      const surface = surfacesOf(element).find(isShown) ?? element;
      surface.scrollIntoView({ block, inline: "nearest", behavior: "instant" });
    }
    const found = reach(element, lenient);
    if ("point" in found) return found;
    cover = found.cover ?? cover;
  }
  return outOfReach(labelOf(element), cover);
}

/**
 * For a control that shows only on hover, the first answer is where the pointer brings it out.
 * @param {{ number: number, needsEnabled: boolean, lenient: boolean, hasHovered?: boolean }} request
 */
async function aim({ number, needsEnabled, lenient, hasHovered }) {
  const deadline = performance.now() + READY_MS;
  const hoverArea = hasHovered ? null : hoverAreaOf(elementOf(number));
  for (;;) {
    const element = hoverArea ?? elementOf(number);
    const found = await approach(element, { needsEnabled, lenient });
    if ("point" in found) {
      return {
        ...found.point,
        onlyReveals: hoverArea !== null,
        label: labelOf(element),
        receiver: receiverOf(found.hit),
      };
    }
    if (performance.now() > deadline) throw found;
    await nextFrame();
  }
}

/** @param {{ number: number }} request */
async function isHovered({ number }) {
  const element = elementOf(number);
  await nextFrame();
  // Without a doctype, a bare :hover matches only links.
  return [element, ...surfacesOf(element)].some((surface) =>
    surface.matches(`${CSS.escape(surface.localName)}:hover`),
  );
}
