// Recognises headings, lists, rows and cells, which the outline writes as Markdown does.

/* global isShort, roleOf */
/* exported bulletOf, fitsOnOneLine, headingLevelOf, isCell, isInline,
   isRowOfData, isStruckText */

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
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 */
function isStruckText(element, style) {
  return (
    style.textDecorationLine === "line-through" &&
    !roleOf(element) &&
    !isShort(element, 0)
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

/**
 * @param {string} display
 * @param {string | null} role
 */
function isCell(display, role) {
  return (
    display === "table-cell" ||
    role === "cell" ||
    role === "gridcell" ||
    role === "columnheader"
  );
}

/**
 * Tables also lay out whole pages, and such a row must not become one line.
 * @param {Element} row
 */
function isRowOfData(row) {
  return isShort(row, 600) && !row.querySelector("table, h1, h2, iframe");
}

/** @param {Element} flexRow */
function fitsOnOneLine(flexRow) {
  return (
    flexRow !== document.body &&
    isShort(flexRow, 160) &&
    !flexRow.querySelector("h1, h2, h3, h4, li, tr, p, iframe")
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
