// Finds the point at which a press would reach an element, and says what would receive it.

/** How long a target gets to stop moving, be enabled or be uncovered. */
const READY_MS = 1000;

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
  const animated = document.getAnimations().some(({ effect, playState }) => {
    return (
      playState === "running" &&
      effect instanceof KeyframeEffect &&
      effect.target &&
      isWithin(element, effect.target)
    );
  });
  if (!animated && performance.now() - lastMotion > 60) return true;
  await nextFrame();
  const before = element.getBoundingClientRect();
  await nextFrame();
  const after = element.getBoundingClientRect();
  return (
    Math.abs(after.x + after.width / 2 - before.x - before.width / 2) < 1 &&
    Math.abs(after.y + after.height / 2 - before.y - before.height / 2) < 1
  );
}

/**
 * Points on the element that lie in the viewport, the middle first.
 * @param {Element} element
 * @returns {Point[]}
 */
function pointsOn(element) {
  const range = document.createRange();
  range.selectNodeContents(element);
  // A wide block of plain text is pressed on its words, and a link around floated content has no box of its own.
  const words =
    identify(element).role === "text" && element.clientWidth > 200
      ? [...range.getClientRects()].slice(0, 1)
      : [];
  const boxes = [
    ...words,
    ...element.getClientRects(),
    ...[...range.getClientRects()].slice(0, 3),
  ];
  const { clientWidth, clientHeight } =
    document.compatMode === "CSS1Compat"
      ? document.documentElement
      : { clientWidth: innerWidth, clientHeight: innerHeight };
  return boxes.slice(0, 8).flatMap((box) => {
    const [left, top] = [Math.max(box.left, 0), Math.max(box.top, 0)];
    const [width, height] = [
      Math.min(box.right, clientWidth) - left,
      Math.min(box.bottom, clientHeight) - top,
    ];
    if (width < 1 || height < 1) return [];
    return [
      [0.5, 0.5],
      [0.15, 0.5],
      [0.85, 0.5],
      [0.5, 0.15],
      [0.5, 0.85],
      [0.05, 0.1],
    ].map(([across, down]) => ({
      x: left + width * across,
      y: top + height * down,
    }));
  });
}

/**
 * The control that a press on this element works, or the element itself.
 * @param {Element} element
 */
function controlAround(element) {
  const marked = closest(
    element,
    (each) =>
      roleOf(each) || (each instanceof HTMLLabelElement && each.control),
  );
  const control =
    marked instanceof HTMLLabelElement && marked.control
      ? marked.control
      : marked;
  const scripted = () =>
    closest(element, (each) => {
      const parent = parentOf(each);
      return scriptedRoleOf(
        each,
        getComputedStyle(each).cursor === "pointer" &&
          !(parent && getComputedStyle(parent).cursor === "pointer"),
        true,
      );
    });
  return control ?? scripted() ?? element;
}

/**
 * @param {Element} element
 * @param {boolean} lenient Whether a field's own decoration may lie over it.
 * @returns {{ point: Point, hit: Element } | { cover: Element | null }}
 */
function reach(element, lenient) {
  /** @type {Element | null} */
  let cover = null;
  for (const surface of [
    editorAround(element) ?? element,
    ...labelsOf(element),
  ]) {
    /** @type {{ point: Point, hit: Element } | null} */
    let onInnerControl = null;
    for (const point of pointsOn(surface)) {
      const hit = elementAt(point.x, point.y);
      if (!hit) continue;
      const own =
        isWithin(hit, surface) ||
        labelsOf(element).some((label) => isWithin(hit, label));
      const inner = closest(
        hit,
        (each) => each === surface || each === element || roleOf(each),
      );
      if (own && (inner === surface || inner === element || !inner))
        return { point, hit };
      const wrapper = element.parentElement?.parentElement;
      const decoration =
        lenient &&
        wrapper &&
        wrapper !== document.body &&
        wrapper.contains(hit) &&
        hit.clientHeight < 120 &&
        !roleOf(hit);
      // Text that lets the pointer through is part of what lies under it.
      const passesThrough =
        !roleOf(element) &&
        getComputedStyle(element).pointerEvents === "none" &&
        isWithin(element, hit);
      if (decoration || passesThrough) return { point, hit };
      if (own && surface === element) onInnerControl ??= { point, hit };
      else if (
        !own &&
        (!isWithin(surface, hit) ||
          getComputedStyle(hit, "::after").content !== "none")
      )
        cover ??= hit;
    }
    if (onInnerControl) return onInnerControl;
  }
  return { cover };
}

/** @param {Element} cover */
function describeCover(cover) {
  const layer =
    closest(
      cover,
      (each) =>
        each.matches("dialog, [role=dialog]") ||
        /fixed|sticky|absolute/.test(getComputedStyle(each).position),
    ) ?? cover;
  const top = faceOf(layer) ? layer : (openModal() ?? layer);
  const controls = [...top.querySelectorAll("button, a[href], [role=button]")]
    .filter(isShown)
    .slice(0, 4)
    .map(labelOf);
  const words = cut(givenNameOf(top) || faceOf(top), 80);
  return { words, tag: top.localName, controls };
}

/**
 * Scrolls to an element, and says where it can be pressed or why it cannot.
 * @param {Element} element
 * @param {boolean} needsEnabled
 * @param {boolean} lenient
 * @returns {Promise<{ point: Point, hit: Element } | Problem>}
 */
async function approach(element, needsEnabled, lenient) {
  if (needsEnabled && isDisabled(controlAround(element)))
    return new Problem("disabled", { subject: labelOf(element) });
  if (!(await isStill(element)))
    return new Problem("moving", { subject: labelOf(element) });
  /** @type {Element | null} */
  let cover = null;
  for (const block of /** @type {const} */ ([null, "center", "start", "end"])) {
    if (block)
      (
        [editorAround(element) ?? element, ...labelsOf(element)].find(
          isShown,
        ) ?? element
      ).scrollIntoView({ block, inline: "nearest", behavior: "instant" });
    const found = reach(element, lenient);
    if ("point" in found) return found;
    cover = found.cover ?? cover;
  }
  return cover
    ? new Problem("covered", {
        subject: labelOf(element),
        cover: describeCover(cover),
      })
    : new Problem("hidden", { subject: labelOf(element) });
}

/** @param {{ number: number, needsEnabled: boolean, lenient: boolean }} request */
async function aim({ number, needsEnabled, lenient }) {
  const giveUp = performance.now() + READY_MS;
  for (;;) {
    const element = elementOf(number);
    const found = await approach(element, needsEnabled, lenient);
    if ("point" in found)
      return {
        ...found.point,
        label: labelOf(element),
        receiver: receiverOf(found.hit),
      };
    if (performance.now() > giveUp) throw found;
    await nextFrame();
  }
}

/**
 * Where a frame's content starts in this viewport, and how it is scaled.
 * @param {{ number: number }} request
 */
function frameOrigin({ number }) {
  const frame = /** @type {HTMLElement} */ (elementOf(number));
  const [box, style] = [frame.getBoundingClientRect(), getComputedStyle(frame)];
  const scale = frame.offsetWidth ? box.width / frame.offsetWidth : 1;
  const [left, top] = [
    frame.clientLeft + parseFloat(style.paddingLeft),
    frame.clientTop + parseFloat(style.paddingTop),
  ];
  return {
    x: box.left + left * scale,
    y: box.top + top * scale,
    scale,
    width: frame.clientWidth,
    height: frame.clientHeight,
  };
}

/**
 * Carries a point of a frame into this viewport.
 * @param {Point & { number: number, label: Label }} request
 */
function aimThrough({ number, x, y, label }) {
  const frame = elementOf(number);
  const place = () => {
    const origin = frameOrigin({ number });
    return { x: origin.x + x * origin.scale, y: origin.y + y * origin.scale };
  };
  const reached = () => elementAt(place().x, place().y) === frame;
  if (!reached())
    frame.scrollIntoView({
      block: "center",
      inline: "nearest",
      behavior: "instant",
    });
  if (!reached())
    scrollerOf(frame, true).scrollBy({
      top: place().y - innerHeight / 2,
      behavior: "instant",
    });
  if (reached()) return place();
  const cover = elementAt(place().x, place().y);
  throw cover
    ? new Problem("covered", { subject: label, cover: describeCover(cover) })
    : new Problem("hidden", { subject: label });
}

/**
 * What lies at a point: an element, or a frame and the point inside it.
 * @param {Point} point
 */
function pointAt({ x, y }) {
  const hit = elementAt(x, y);
  if (!hit) throw new Problem("outside");
  if (!hit.matches("iframe, frame"))
    return {
      number: numberOf(hit),
      x,
      y,
      label: labelOf(controlAround(hit)),
      receiver: receiverOf(hit),
    };
  const origin = frameOrigin({ number: numberOf(hit) });
  return {
    number: numberOf(hit),
    x: (x - origin.x) / origin.scale,
    y: (y - origin.y) / origin.scale,
  };
}

/** @param {{ number: number }} request */
async function isHovered({ number }) {
  const element = elementOf(number);
  await nextFrame();
  // Without a doctype, a bare :hover matches only links.
  return [element, ...labelsOf(element)].some((surface) =>
    surface.matches(`${CSS.escape(surface.localName)}:hover`),
  );
}
