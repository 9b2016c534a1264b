// Shows the page as its outline, text, links, images or markup.

/* global Walk, childrenOf, clean, cut, givenNameOf, isShort, numberOf, numbers,
   quote, remember, restyled, scrollHint, shortAddress, stateOf */
/* exported frameNumbersIn, hasManyElements, markup, read, showLine, snapshot */

/** @typedef {string | { withPassword: string } | { frame: number, name: string }} Shown A line, one with a password field, or the place of a frame's lines. */

/** A page with more elements than this is compared, before and after a step, only where it is in view. */
const SMALL_PAGE = 3000;

/** @type {{ walk: Walk, view: string, listed: Set<string> } | null} */
let reading = null;

/**
 * @param {Piece} piece
 * @param {boolean} seen Whether the agent will see it.
 */
function showPiece({ text, element, role }, seen) {
  if (!role) return text;
  if (role === "image" && !numbers.has(element)) {
    return ` image ${quote(text)} `;
  }
  if (seen && role !== "region" && role !== "image") remember(element, text);
  const state =
    role === "region"
      ? `(scrolls: ${scrollHint(element, getComputedStyle(element))})`
      : stateOf(element, role);
  return ` [${numberOf(element)}] ${role} ${quote(text)} ${state} `;
}

/**
 * @param {Line} line
 * @param {boolean} seen
 * @returns {Shown}
 */
function showLine({ prefix, pieces, preformatted, frame }, seen = true) {
  if (frame) {
    const name = givenNameOf(frame) || clean(frame.getAttribute("title"));
    return { frame: numberOf(frame), name: cut(name, 60) };
  }

  const text = pieces.map((piece) => showPiece(piece, seen)).join("");
  const trimmed = preformatted
    ? text.trimEnd()
    : text.replace(/ {2,}/g, " ").trim();
  const shown = prefix + trimmed;
  const hasPassword = pieces.some((piece) => piece.role === "password");
  return hasPassword ? { withPassword: shown } : shown;
}

/**
 * @param {Line} line
 * @param {string} view
 * @param {Set<string>} listed
 * @returns {Shown[]}
 */
function showInView(line, view, listed) {
  if (line.frame || view === "outline" || view === "text") {
    return [showLine(line)];
  }

  const shown = [];
  for (const piece of line.pieces) {
    const { text, element, role } = piece;
    const address = addressInView(piece, view);
    if (!address || address.startsWith("javascript:")) continue;
    if (listed.has(text + address)) continue;
    listed.add(text + address);

    const isUnwieldy = address.startsWith("data:") || address.length > 2000;
    const target = isUnwieldy ? shortAddress(address) : address;
    const size =
      view === "images" && element instanceof HTMLImageElement
        ? ` ${dimensionsOf(element)}`
        : "";
    shown.push(
      `[${numberOf(element)}] ${role} ${quote(text)}${size} → ${target}`,
    );
  }
  return shown;
}

/**
 * The address of a piece that the view of links, or of images, lists.
 * @param {Piece} piece
 * @param {string} view
 */
function addressInView({ element, role }, view) {
  if (
    view === "images" &&
    role === "image" &&
    element instanceof HTMLImageElement
  ) {
    return element.currentSrc || element.src;
  }
  if (view === "links" && role === "link") {
    return URL.parse(element.getAttribute("href") ?? "", document.baseURI)
      ?.href;
  }
  return "";
}

/** @param {HTMLImageElement} image */
function dimensionsOf(image) {
  const width = image.naturalWidth || image.width;
  const height = image.naturalHeight || image.height;
  return `${width}×${height}`;
}

function hasManyElements() {
  return document.getElementsByTagName("*").item(SMALL_PAGE) !== null;
}

/** @param {Line[]} lines */
function frameNumbersIn(lines) {
  return lines.flatMap((line) => (line.frame ? [numberOf(line.frame)] : []));
}

/** @param {{ view: string, budget: number, fresh: boolean }} request */
function read({ view, budget, fresh }) {
  if (fresh || !reading) {
    const walk = new Walk({
      controls: view !== "text",
      listeners: view === "outline",
      images: view === "images",
    });
    reading = { walk, view, listed: new Set() };
  }
  const { walk, listed } = reading;
  const lines = walk
    .take(budget)
    .flatMap((line) => showInView(line, view, listed));
  return { lines, done: walk.done };
}

/** @param {{ inView: boolean, seen: boolean, budget: number }} request */
function snapshot({ inView, seen, budget }) {
  const large =
    hasManyElements() || !isShort(document.documentElement, budget / 2);
  const walk = new Walk({ inView: inView || large });
  return {
    lines: walk.take(budget).map((line) => showLine(line, seen)),
    whole: walk.done && !inView && !large,
    scrolled: scrollY,
    restyled: seen ? restyled.splice(0) : [],
  };
}

/** The page as it stands, for a browser that is closed afterwards. Shadow trees are written in place of their hosts' children. */
function markup() {
  const inert = document.implementation.createHTMLDocument();
  /** @type {(node: Node) => Node} */
  const copy = (node) => {
    const made = inert.importNode(node, false);
    if (
      !(node instanceof Element) ||
      node.matches("script:not([type*=json]), style")
    ) {
      return made;
    }
    const children =
      node instanceof HTMLDetailsElement ? node.childNodes : childrenOf(node);
    const isHidden =
      node.closest("body") &&
      getComputedStyle(node).display === "none" &&
      node.localName !== "script";
    if (!isHidden) for (const child of children) made.appendChild(copy(child));
    return made;
  };
  const page = /** @type {Element} */ (copy(document.documentElement));
  return page.outerHTML.slice(0, 10_000_000);
}
