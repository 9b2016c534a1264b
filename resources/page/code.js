// Keeps the white space of code, where it has a meaning.

/* global squeeze */
/* exported KEEP_SPACE, codeInLine, holdsCodeBlock, keepsSpaces, verbatim */

/** It stands before white space that must survive when the spaces of a line are tidied. */
const KEEP_SPACE = "\x06";

/**
 * One row of text with its spaces and tabs, and without invisible characters.
 * @param {string} row
 */
function verbatim(row) {
  return row.replaceAll("\u00a0", " ").replace(/[^ \t]+/g, squeeze);
}

/**
 * Code that shares its line with other things, such as its number in a listing.
 * @param {string} text
 */
function codeInLine(text) {
  const row = verbatim(text.replace(/\n$/, ""));
  return row.replace(/^[ \t]+|[ \t]{2,}/g, (run) =>
    run.replace(/[ \t]/g, `${KEEP_SPACE}$&`),
  );
}

/**
 * Whether an element with this style draws code with all its spaces.
 * @param {CSSStyleDeclaration} style
 */
function keepsSpaces(style) {
  return (
    /^(preserve|break-spaces)$/.test(style.whiteSpaceCollapse) &&
    style.fontFamily.includes("monospace")
  );
}

/**
 * Whether it holds several lines of code, which must not be joined into one.
 * @param {Element} element
 */
function holdsCodeBlock(element) {
  return Boolean(
    element.querySelector("pre")?.textContent?.trim().includes("\n"),
  );
}
