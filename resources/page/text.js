// Prepares text for the outline, and for comparing.

/* exported clean, cut, fold, quote, shortAddress, squeeze */

/**
 * Puts text on one line, without invisible characters. Control characters go too, because they
 * mark field values.
 * @param {string | null | undefined} text
 */
function clean(text) {
  return squeeze(text ?? "").trim();
}

/** @param {string} text */
function squeeze(text) {
  return text
    .replace(/[\s\p{Cc}]+/gu, " ")
    .replace(
      /[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\u{e0000}-\u{e007f}]/gu,
      "",
    );
}

/**
 * Drops the differences that do not matter when an agent's words are compared with the page's.
 * @param {string} text
 */
function fold(text) {
  return clean(text)
    .normalize("NFKC")
    .toLowerCase()
    .replace(/~~|\\(?=\|)/g, "")
    .replace(/[‘’“”"]/g, "'");
}

/**
 * Cuts between words, so that a secret is whole or absent, and can be recognised.
 * @param {string} text
 * @param {number} most
 */
function cut(text, most) {
  if (text.length <= most) return text;

  const space = text.lastIndexOf(" ", most);
  const kept = text.slice(0, space > most / 2 ? space : most);
  // Digits at the end could be the start of a card number.
  return `${kept.replace(/[\d -]+$/, "")}…`;
}

/** @param {string} text */
function quote(text) {
  return `"${text.replaceAll('"', "'")}"`;
}

/**
 * Makes an address as short as it can be while it still tells where it leads.
 * @param {string} address
 */
function shortAddress(address) {
  const LONGEST = 80;
  const url = URL.parse(address, document.baseURI);
  if (!url || url.protocol === "javascript:") return "";
  if (url.protocol === "data:" || url.protocol === "blob:") return url.protocol;

  const isThisSite = url.origin === location.origin;
  const isThisPage =
    isThisSite &&
    url.pathname === location.pathname &&
    url.search === location.search;
  if (isThisPage) return "";

  const path = isThisSite ? url.pathname : url.href.split(/[?#]/)[0];
  const whole = path + url.search;
  if (whole.length <= LONGEST) return whole;
  if (path.length <= LONGEST) return `${path}?…`;
  return `${path.slice(0, path.lastIndexOf("/", LONGEST) + 1)}…`;
}
