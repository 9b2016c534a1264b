// Recognises headings and lists, which the outline writes as Markdown does.

/* global holdsCodeBlock, isShort */
/* exported bulletOf, fitsOnOneLine, headingLevelOf, isInline */

/** @param {string} display */
function isInline(display) {
  return (
    display.startsWith("inline") ||
    display === "contents" ||
    display.startsWith("ruby") ||
    display === "math"
  );
}

/**
 * From 1 to 6, or 0 for what is not a heading.
 * @param {Element} element
 * @param {string | null} role
 */
function headingLevelOf(element, role) {
  const inTag = /^h([1-6])$/.exec(element.localName);
  if (inTag) return Number(inTag[1]);
  if (role !== "heading") return 0;

  const given = element.getAttribute("aria-level") ?? "2";
  if (!given) return 0;
  return Math.min(6, Math.max(1, Number(given) || 2));
}

/** @param {Element} flexRow */
function fitsOnOneLine(flexRow) {
  return (
    flexRow !== document.body &&
    isShort(flexRow, 160) &&
    !holdsCodeBlock(flexRow) &&
    !flexRow.querySelector("h1, h2, h3, h4, li, tr, [role=row], p, iframe")
  );
}

/**
 * @param {Element} item
 * @param {CSSStyleDeclaration} style
 */
function bulletOf(item, style) {
  const list = item.parentElement;
  if (
    !(list instanceof HTMLOListElement) ||
    style.listStyleType !== "decimal" ||
    list.childElementCount > 500
  ) {
    return "- ";
  }
  return `${list.start + [...list.children].indexOf(item)}. `;
}
