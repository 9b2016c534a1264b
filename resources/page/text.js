// Text as the outline shows it.

/**
 * On one line, without invisible characters. Control characters go too, since they mark field values.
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
 * For comparing what an agent typed with what the page says.
 * @param {string} text
 */
function fold(text) {
  return clean(text)
    .normalize("NFKC")
    .toLowerCase()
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
  return `${text.slice(0, space > most / 2 ? space : most).replace(/[\d -]+$/, "")}…`;
}

/** @param {string} text */
function quote(text) {
  return `"${text.replaceAll('"', "'")}"`;
}

/**
 * An address as short as it can be while still telling where it leads.
 * @param {string} address
 */
function shortAddress(address) {
  const url = URL.parse(address, document.baseURI);
  if (!url || url.protocol === "javascript:") return "";
  if (url.protocol === "data:" || url.protocol === "blob:") return url.protocol;
  const here = url.origin === location.origin;
  if (
    here &&
    url.pathname === location.pathname &&
    url.search === location.search
  )
    return "";
  const place = here ? url.pathname : url.href.split(/[?#]/)[0];
  const whole = place + url.search;
  if (whole.length <= 80) return whole;
  return place.length <= 80
    ? `${place}?…`
    : `${place.slice(0, place.lastIndexOf("/", 80) + 1)}…`;
}
