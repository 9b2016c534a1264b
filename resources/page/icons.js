// Makes up a name for a control that shows only an icon.

/* global clean */
/* exported iconNameOf */

const ICON_ATTRIBUTES = [
  "data-tooltip",
  "data-icon",
  "data-action",
  "data-testid",
];
const ICON_CLASS = /icon|^(fa|bi|mdi|lucide|feather)-/i;
/** Class names that say how an icon is drawn, and not what it means. */
const STYLE_WORDS =
  /^(fa[bslr]?|bi|mdi|ui|js|is|btn|button|icons?|glyphicon|material|symbols|outlined?|solid|regular|lucide|feather|svg|png|gif|jpg|img|image|sm|md|lg|xs|xl|fw|primary|secondary|default|flex|inline|block|items|center|justify|rounded|text|bg|hover|focus|\w|.*\d.*)$/i;

/**
 * A name for a control without words, from what its makers called its parts.
 * @param {Element} element
 */
function iconNameOf(element) {
  const title = clean(
    element.querySelector("svg title")?.textContent ??
      element.querySelector("[title]")?.getAttribute("title"),
  );
  if (title) return title;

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
