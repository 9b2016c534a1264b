// Finds what an icon means: from its tooltip, from the word that its font draws, or by a guess.

/* global clean, isShort, isShown, parentOf, swatchOf */
/* exported guessedNameOf, iconInCell, iconWordIn, isIconWord, tooltipOf */

const TOOLTIP_ATTRIBUTES = [
  "title",
  "data-tooltip-content",
  "data-tooltip",
  "data-bs-title",
  "data-bs-original-title",
  "data-original-title",
  "data-tippy-content",
  "data-tip",
  "data-title",
  "mattooltip",
];
const HAS_TOOLTIP = TOOLTIP_ATTRIBUTES.map((name) => `[${name}]`).join();
/** An icon font draws such a word as one picture. */
const ICON_WORD = /^\s*[a-z\d][a-z\d_]{1,40}\s*$/;
const ICON_FONT = /^[^,]*(icon|(material|google) symbols|awesome)/i;
const ICON_FONT_CLASS = /material-(icons|symbols)|google-symbols/;
const ICON_ATTRIBUTES = ["data-icon", "data-action", "data-testid"];
const ICON_CLASS = /icon|^(fa|bi|mdi|lucide|feather)-/i;
/** Class names that say how an icon is drawn, and not what it means. */
const STYLE_WORDS =
  /^(fa[bslr]?|bi|mdi|ui|js|is|btn|button|icons?|glyphicon|material|symbols|outlined?|solid|regular|lucide|feather|svg|png|gif|jpg|img|image|sm|md|lg|xs|xl|fw|primary|secondary|default|flex|inline|block|items|center|justify|rounded|text|bg|hover|focus|\w|.*\d.*)$/i;

/**
 * Whether the text is drawn as an icon, and not as the letters that it holds.
 * @param {Text} node
 * @param {Element} holder
 */
function isIconWord(node, holder) {
  if (node.length > 100 || holder.firstElementChild) return false;
  if (!ICON_WORD.test(node.data)) return /^\s*\p{Co}+\s*$/u.test(node.data);
  if (!/[a-z]/.test(node.data)) return false;
  return (
    ICON_FONT_CLASS.test(holder.getAttribute("class") ?? "") ||
    ICON_FONT.test(getComputedStyle(holder).fontFamily)
  );
}

/**
 * The first word in it that an icon font draws, or "".
 * @param {Element} element
 */
function iconWordIn(element) {
  const texts = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  for (let count = 0; count < 10 && texts.nextNode(); count++) {
    const node = /** @type {Text} */ (texts.currentNode);
    const holder = node.parentElement;
    if (ICON_WORD.test(node.data) && holder && isIconWord(node, holder)) {
      return clean(node.data.replaceAll("_", " "));
    }
  }
  return "";
}

/**
 * What pointing at it would show, or "". The tooltip may be its icon's, or its wrapper's.
 * @param {Element} element
 */
function tooltipOf(element) {
  const wrapper = parentOf(element);
  const holders = [
    element,
    element.localName === "select" ? null : element.querySelector(HAS_TOOLTIP),
    wrapper?.childElementCount === 1 && isShort(wrapper, 24) ? wrapper : null,
  ];
  for (const holder of holders) {
    for (const name of TOOLTIP_ATTRIBUTES) {
      const words = clean(holder?.getAttribute(name));
      if (words && words !== "true") return words;
    }
  }
  const described = element.ariaDescribedByElements?.find((each) =>
    each.matches("[role=tooltip]"),
  );
  return clean((described ?? element.querySelector("svg title"))?.textContent);
}

/**
 * What a table's cell says with an icon or a colour alone, or null.
 * @param {Element} cell
 */
function iconInCell(cell) {
  const icon = cell.querySelector("svg, i, mat-icon, span:not(:has(*))");
  if (!icon || !isShown(icon)) return null;

  const words = tooltipOf(icon) || iconWordIn(icon) || swatchOf(icon)?.word;
  if (words) return { text: words, element: icon };
  const classes = [...icon.classList].filter((name) => ICON_CLASS.test(name));
  const hint = icon.getAttribute("data-icon") ?? classes.join(" ");
  const guess = meaningfulWordsIn(hint).slice(0, 4).join(" ");
  return guess ? { text: guess, element: icon, isGuess: true } : null;
}

/**
 * A name for a control without words, from what its makers called its parts.
 * @param {Element} element
 */
function guessedNameOf(element) {
  if (element.matches("input, select, textarea")) {
    return clean(element.getAttribute("name") || element.getAttribute("id"));
  }
  for (const hint of iconHintsOf(element)) {
    const words = meaningfulWordsIn(hint);
    if (/\p{L}|[^\0-~]/u.test(words.join(""))) {
      return words.slice(0, 4).join(" ").toLowerCase();
    }
  }

  const id = clean(element.getAttribute("id"));
  return id.length <= 16 ? id : "";
}

/**
 * The places where an icon's meaning may be written, the most reliable first.
 * @param {Element} element
 */
function iconHintsOf(element) {
  const inner = [...element.querySelectorAll("svg, use, img, i, span")];
  const parts = [element, ...inner.slice(0, 5)].reverse();

  const dataAttributes = parts.flatMap((part) =>
    ICON_ATTRIBUTES.map((name) => part.getAttribute(name)),
  );
  const files = parts.map((part) => fileNameIn(pictureAddressOf(part)));
  const iconClasses = parts.map((part) =>
    [...part.classList].filter((name) => ICON_CLASS.test(name)).join(" "),
  );
  const generatedText = ["::before", "::after"].map(
    (pseudo) => /^"(.*)"$/.exec(getComputedStyle(element, pseudo).content)?.[1],
  );
  const ownNames = ["name", "id", "class"].map((name) =>
    element.getAttribute(name),
  );
  const background = /url\("(.*?)"\)/.exec(
    getComputedStyle(element).backgroundImage,
  )?.[1];

  return [
    ...dataAttributes,
    ...files,
    ...iconClasses,
    ...generatedText,
    ...ownNames,
    fileNameIn(background),
  ];
}

/** @param {Element} part */
function pictureAddressOf(part) {
  if (part.localName !== "use") return part.getAttribute("src");
  return part.getAttribute("href") ?? part.getAttribute("xlink:href");
}

/** @param {string | null | undefined} address */
function fileNameIn(address) {
  if (!address || address.includes("data:")) return "";
  return address.split("?")[0].split(/[/#]/).at(-1);
}

/** @param {string | null | undefined} identifier */
function meaningfulWordsIn(identifier) {
  const spaced = clean(identifier).replace(/([a-z])([A-Z])/g, "$1 $2");
  const words = spaced.split(/[\s\-_.:\p{Co}]+/u);
  return [...new Set(words.filter((word) => word && !STYLE_WORDS.test(word)))];
}
