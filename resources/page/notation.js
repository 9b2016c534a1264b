// Writes powers, indices, fractions and struck-out words so that they keep their meaning as plain text.
// `src/read/write/notation.rs` writes them in the same way for `web_read`.

/* global clean */
/* exported formulaOf, isStruck, shiftOf, withMarks, writePieces */

/** @typedef {"raised" | "lowered" | ""} Shift */

const PLAIN_SIGNS = "0123456789+-−=()";
const SHIFTED_SIGNS = {
  raised: "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾",
  lowered: "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎",
};
const SHIFT_MARKS = { raised: "^", lowered: "_" };
/** These read the same on the line as above it: signs, notes in brackets and the ends of ordinals. */
const NEEDS_NO_MARK = /^([^\p{L}\p{N}]*|\[.*\]|st|nd|rd|th|er|re|ème|TM)$/u;
const LONGEST_SHIFTED = 24;

/** @param {CSSStyleDeclaration} style */
function isStruck(style) {
  return style.textDecorationLine.includes("line-through");
}

/**
 * @param {Element} element An inline one.
 * @param {CSSStyleDeclaration} style
 * @returns {Shift}
 */
function shiftOf(element, style) {
  const tag = element.localName;
  const place = tag === "span" ? style.verticalAlign : tag;
  if (place === "sup" || place === "super") return "raised";
  return place === "sub" ? "lowered" : "";
}

/**
 * @param {string} text
 * @param {{ struck?: boolean, shift?: Shift }} marks
 */
function withMarks(text, { struck, shift }) {
  const words = text.trim();
  if (!words) return text;
  const placed = shift ? shifted(words, shift) : words;
  return text.replace(words, () => (struck ? `~~${placed}~~` : placed));
}

/**
 * @param {string} words
 * @param {"raised" | "lowered"} shift
 */
function shifted(words, shift) {
  if (NEEDS_NO_MARK.test(words)) return words;
  // Small print is sometimes set this way, and is no power.
  if (words.length > LONGEST_SHIFTED) return ` ${words} `;

  const signs = [...words].map(
    (sign) => SHIFTED_SIGNS[shift][PLAIN_SIGNS.indexOf(sign)],
  );
  if (signs.every(Boolean)) return signs.join("");
  return SHIFT_MARKS[shift] + grouped(words);
}

/** @param {string} term */
function grouped(term) {
  return /^(.|[\d.]+)$/u.test(term) ? term : `(${term})`;
}

/**
 * Joins pieces, with one set of marks around each run of text that is drawn alike.
 * @param {Piece[]} pieces
 * @param {(piece: Piece) => string} write
 */
function writePieces(pieces, write) {
  let written = "";
  let run = "";
  for (const [index, piece] of pieces.entries()) {
    if (!piece.struck && !piece.shift) {
      written += write(piece);
      continue;
    }
    run += write(piece);
    const next = pieces[index + 1];
    if (next?.struck === piece.struck && next?.shift === piece.shift) continue;
    written += withMarks(run, piece);
    run = "";
  }
  return written;
}

/**
 * MathML on one line.
 * @param {Element} element
 * @returns {string}
 */
function formulaOf(element, depth = 0) {
  if (!element.firstElementChild || depth > 30) {
    return clean(element.textContent);
  }
  const parts = [...element.children].map((child) =>
    formulaOf(child, depth + 1),
  );
  const [first, second = "", third = ""] = parts;
  switch (element.localName) {
    case "semantics":
      return first;
    case "mphantom":
      return "";
    case "mfenced": {
      const open = element.getAttribute("open") ?? "(";
      return open + parts.join(", ") + (element.getAttribute("close") ?? ")");
    }
    case "mover":
    case "msup":
      return grouped(first) + shifted(second, "raised");
    case "msub":
    case "munder":
      return first + shifted(second, "lowered");
    case "msubsup":
    case "munderover":
      return first + shifted(second, "lowered") + shifted(third, "raised");
    case "mfrac":
      return fractionOf(element, first, second);
    case "msqrt":
      return `√${grouped(parts.join(""))}`;
    case "mroot":
      return `${grouped(first)}^(1/${grouped(second)})`;
    case "mtr":
      return `[${parts.join(", ")}]`;
    default:
      return parts.join("");
  }
}

/**
 * @param {Element} element
 * @param {string} above
 * @param {string} below
 */
function fractionOf(element, above, below) {
  // Without its line it is no division, as in a binomial coefficient.
  if (parseFloat(element.getAttribute("linethickness") ?? "") === 0) {
    return `${above} over ${below}`;
  }
  const fraction = `${grouped(above)}/${grouped(below)}`;
  // 1 and ½ must not read as 11/2, nor ½ and x as 1/2x.
  const touches = (/** @type {Element | null} */ other) =>
    other &&
    !(other.localName === "mo" && /[=+−<>()-]/.test(other.textContent));
  const isCrowded =
    element.parentElement?.matches("math, mrow, mstyle") &&
    (touches(element.previousElementSibling) ||
      touches(element.nextElementSibling));
  return isCrowded ? `(${fraction})` : fraction;
}
