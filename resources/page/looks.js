// Reads the states that a page shows only by how it draws something: a bold row, the side that a
// switch's knob is on, the place of a slider's handle, and a swatch's colour.

/* global cachedForNow, colourOf, isShort, labelsOf, likeNeighboursOf */
/* exported emphasisOf, handlePlaceOf, isListedRow, sharesClass, swatchOf,
   switchSideOf */

const UNREAD_CLASS = /(^|\s)(?!\S*mark)(\S*[-_]|is)?(unread|unseen)(\s|$)/i;
const TEXTS_WEIGHED = 5;
const ROWS_COMPARED = 15;
const LONGEST_WEIGHED_ROW = 400;
const LARGEST_SWATCH = 80;
/** Each colour's name holds up to this hue. */
const HUES = /** @type {const} */ ([
  [15, "red"],
  [42, "orange"],
  [68, "yellow"],
  [165, "green"],
  [195, "teal"],
  [255, "blue"],
  [305, "purple"],
  [345, "pink"],
  [360, "red"],
]);

/**
 * Whether a block is one of several of its kind, as the rows of a list are.
 * @param {Element} block
 * @param {string | null} role
 */
function isListedRow(block, role) {
  const tag = block.localName;
  if (tag === "li" || tag === "tr") return true;
  if (role === "row" || role === "listitem") return true;
  if (tag !== "div" || block.childElementCount < 2 || !block.className) {
    return false;
  }
  return [block.previousElementSibling, block.nextElementSibling].some(
    (other) => other?.localName === tag && sharesClass(block, other),
  );
}

/**
 * @param {Element} one
 * @param {Element} other
 */
function sharesClass(one, other) {
  if (one.className === other.className) return true;
  return [...one.classList].some((name) => other.classList.contains(name));
}

/**
 * How a row stands out from those like it, or "".
 * @param {Element} row
 */
function emphasisOf(row) {
  const isUnread =
    UNREAD_CLASS.test(row.getAttribute("class") ?? "") &&
    row.localName !== "button" &&
    !isShort(row, 3);
  if (isUnread) return "unread";
  if (!likeNeighboursOf(row).length) return "";
  const own = weightOf(row);
  if (!own.bold || !isShort(row, LONGEST_WEIGHED_ROW)) return "";

  const isLighter = (/** @type {Element} */ other) => {
    if (other.localName !== row.localName) return false;
    if (row.className && other.className && !sharesClass(row, other)) {
      return false;
    }
    const { bold, texts } = weightOf(other);
    return texts > 0 && Math.abs(texts - own.texts) <= 1 && bold < own.bold;
  };
  for (const side of /** @type {const} */ ([
    "nextElementSibling",
    "previousElementSibling",
  ])) {
    let other = row[side];
    for (let count = 0; other && count < ROWS_COMPARED; count++) {
      if (isLighter(other)) return "bold";
      other = other[side];
    }
  }
  return "";
}

/** How many of a row's first texts there are, and how many of them are bold words. */
const weightOf = cachedForNow((/** @type {Element} */ row) => {
  const weight = { texts: 0, bold: 0 };
  const walker = document.createTreeWalker(row, NodeFilter.SHOW_TEXT);
  while (weight.texts < TEXTS_WEIGHED && walker.nextNode()) {
    const { data, parentElement } = /** @type {Text} */ (walker.currentNode);
    if (!parentElement || !data.trim()) continue;
    const isBold = Number(getComputedStyle(parentElement).fontWeight) >= 600;
    if (isBold && parentElement.closest("th, dt, h1, h2, h3, h4, h5, h6")) {
      continue;
    }
    weight.texts++;
    const isWords = isBold && /\p{L}{2}/u.test(data);
    if (isWords && (parentElement === row || !isAmidWords(parentElement))) {
      weight.bold++;
    }
  }
  return weight;
});

/** @param {Element} element */
function isAmidWords(element) {
  return [element.previousSibling, element.nextSibling].some(
    (node) => node instanceof Text && /\p{L}/u.test(node.data),
  );
}

/**
 * Whether a control that is drawn as a switch is on or off, or "" if it is not drawn as one.
 * @param {Element} control
 */
function switchSideOf(control) {
  if (control.childElementCount > 2 || !isShort(control, 0)) return "";
  const track = control.getBoundingClientRect();
  const isPill =
    track.height >= 10 &&
    track.height <= 48 &&
    track.width >= track.height * 1.4 &&
    track.width <= track.height * 2.8 &&
    parseFloat(getComputedStyle(control).borderRadius) >= track.height / 3;
  const knob = isPill ? knobMiddleIn(control, track) : null;
  if (knob !== null && Math.abs(knob - 0.5) > 0.1) {
    const isAtEnd = knob > 0.5 !== control.matches(":dir(rtl)");
    return isAtEnd ? "on" : "off";
  }

  const words = (control.getAttribute("class") ?? "").split(/[\s_-]+/);
  if (!isPill && !words.includes("switch") && !words.includes("toggle")) {
    return "";
  }
  if (words.includes("on") || words.includes("checked")) return "on";
  return words.includes("off") ? "off" : "";
}

/**
 * How far along its track the middle of a switch's knob lies, from 0 to 1.
 * @param {Element} control
 * @param {DOMRect} track
 */
function knobMiddleIn(control, track) {
  const isKnob = (/** @type {number} */ width) =>
    width >= track.height / 2 && width <= track.height * 1.3;
  for (const child of control.children) {
    const { left, width } = child.getBoundingClientRect();
    if (isKnob(width) && !child.matches("svg, img")) {
      return (left + width / 2 - track.left) / track.width;
    }
  }
  for (const pseudo of ["::before", "::after"]) {
    const style = getComputedStyle(control, pseudo);
    const width = parseFloat(style.width);
    if (style.content === "none" || !isKnob(width)) continue;
    const left = (parseFloat(style.left) || 0) + parseFloat(style.marginLeft);
    const shift = new DOMMatrix(style.transform).e;
    const moved = shift + (parseFloat(style.translate) || 0);
    return (left + moved + width / 2) / track.width;
  }
  return null;
}

/**
 * Where a slider that states no value has its handle, or "".
 * @param {Element} control
 * @param {string} role
 */
function handlePlaceOf(control, role) {
  const isSlider =
    role === "slider" ||
    /slider|handle|thumb/i.test(control.getAttribute("class") ?? "");
  if (!isSlider || !isShort(control, 0)) return "";
  const parts = [control, ...control.querySelectorAll("[style]")].slice(0, 4);
  for (const part of parts) {
    const place = /(?:^|[;\s])(?:left|bottom): *([\d.]+)%/.exec(
      part.getAttribute("style") ?? "",
    );
    if (place) return `at ${Math.round(Number(place[1]))}%`;
  }
  return "";
}

/**
 * The colour of a control that shows nothing else, as a word and as a code, or null.
 * @param {Element} control
 */
function swatchOf(control) {
  const surface = control.matches("[type=radio], [type=checkbox]")
    ? labelsOf(control)[0]
    : control;
  const colour = surface && patchColourOf(surface);
  if (!colour) return null;

  const differs = likeNeighboursOf(surface).some((other) => {
    const otherColour = patchColourOf(other);
    return otherColour && String(otherColour) !== String(colour);
  });
  const isCalledSwatch = surface.matches(
    "[class*=swatch i], [class*=color i], [class*=colour i], [style*=background], :has(> [style*=background])",
  );
  if (!differs && !isCalledSwatch) return null;

  const channels = colour.slice(0, 3).map(Math.round);
  const digits = channels.map((each) => each.toString(16).padStart(2, "0"));
  return { word: colourWordFor(channels), code: `#${digits.join("")}` };
}

/**
 * The colour of a small element that is one plain patch, or null.
 * @param {Element} element
 */
function patchColourOf(element) {
  if (element.childElementCount > 2 || !isShort(element, 0)) return null;
  if (element.matches("input, select, textarea, img, canvas")) return null;
  if (element.querySelector("svg, img, i")) return null;

  const patch = element.querySelector("span, div") ?? element;
  const style = getComputedStyle(patch);
  const colour = colourOf(style.backgroundColor);
  if (colour[3] < 1) return null;
  const { width, height } = patch.getBoundingClientRect();
  const isPlain =
    Math.min(width, height) >= 8 &&
    Math.max(width, height) <= LARGEST_SWATCH &&
    style.backgroundImage === "none" &&
    style.maskImage === "none" &&
    /^(none|"")$/.test(getComputedStyle(patch, "::before").content);
  return isPlain && !switchSideOf(element) ? colour : null;
}

/** @param {number[]} channels */
function colourWordFor([red, green, blue]) {
  const most = Math.max(red, green, blue);
  const spread = most - Math.min(red, green, blue);
  if (spread < 24) {
    if (most < 48) return "black";
    return most > 240 ? "white" : "grey";
  }

  const angle = Math.atan2(
    Math.sqrt(3) * (green - blue),
    2 * red - green - blue,
  );
  const hue = ((angle * 180) / Math.PI + 360) % 360;
  const word = HUES.find(([last]) => hue <= last)?.[1] ?? "red";
  if (word === "orange" && most < 170) return "brown";
  return word === "red" && most - spread > 160 ? "pink" : word;
}
