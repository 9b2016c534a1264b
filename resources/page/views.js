// Shows the page as its outline, text, links, images or markup.

/* global ROW_PREFIX, Walk, childrenOf, clean, contextAfter, contextBefore, cut,
   forgetLostLocators, givenNameOf, hidesAll, isLegible, isSetToFadeIn, isShort,
   leadOf, namingOf, noteLocator, noteShownState, numberOf, numbers, quote,
   remember, screenReaderLabelOf, scrollHint, shortAddress, stateOf,
   takeRestyled, twinRowNameOf, withoutUnseenText, writePieces,
   KEEP_SPACE, showFieldTexts, shownElement */
/* exported frameNumbersIn, hasManyElements, markup, numberMark, read, showLine,
   snapshot */

/** @typedef {string | { withPassword: string } | { context: string } | { frame: number, name: string } | FieldText} Shown A line, one with a password field, text that is not shown, the place of a frame's lines, or a field's text. */

/** A line changes between the page's text and Errand's own words at each of these. See `wording.rs`. */
const EDGE = "\x03";
/** It stands for the bar between two cells. Errand escapes all other bars in such a line. */
const OWN_BAR = "\x05";
const NAMED_BY_ROW = new Set([
  "button",
  "checkbox",
  "clickable",
  "combobox",
  "radio",
  "slider",
  "spinbutton",
  "switch",
  "textbox",
]);

/** A page with more elements than this is compared, before and after a step, only where it is in view. */
const SMALL_PAGE = 3000;

/** @type {{ walk: Walk, view: string, listed: Set<string> } | null} */
let reading = null;

/**
 * An element's number. Errand puts the first bracket in, after it has escaped the page's own.
 * @param {Element} element
 */
function numberMark(element) {
  noteLocator(element);
  return `\x04${numberOf(element)}]`;
}

/**
 * A control's name in quotes, as the page's text among Errand's words.
 * @param {string} name
 * @param {Element} element
 */
function showName(name, element) {
  return quote(EDGE + withoutUnseenText(name, element) + EDGE);
}

/**
 * @param {Piece} piece
 * @param {boolean} seen Whether the agent will see it.
 */
function showPiece(piece, seen) {
  const { text, element, role } = piece;
  if (piece.isCellEdge) return ` ${EDGE}${OWN_BAR}${EDGE} `;
  if (piece.isEcho) return "";
  if (piece.found) return ` ${EDGE}${numberMark(piece.found)} text:${EDGE} `;
  if (!role) return text;
  if (role === "image" && !numbers.has(element)) {
    const doubt = piece.isGuess ? " (guessed)" : "";
    return ` ${EDGE}image ${showName(text, element)}${doubt}${EDGE} `;
  }

  const state =
    role === "region"
      ? `(scrolls: ${scrollHint(element, getComputedStyle(element))})`
      : stateOf(element, role);
  if (seen && role !== "region" && role !== "image") {
    remember(element, text);
    noteShownState(element, state);
  }
  const words = `${numberMark(element)} ${role} ${showNaming(piece)} ${state}`;
  return ` ${EDGE}${words.trimEnd()}${EDGE} `;
}

/**
 * A control's name, whether that is a guess, and the row that tells it from its twins.
 * @param {Piece} piece
 */
function showNaming(piece) {
  const { text, element, role = "" } = piece;
  if (piece.lead) return quote(EDGE + leadOf(piece) + EDGE);
  const name = showName(text, element);
  if (role === "region" || role === "image") return name;

  const isGuess = text && namingOf(element).source === "guess";
  // A link's address tells it from its twins.
  const needsRow =
    role === "link" ? leadsNowhere(element) : NAMED_BY_ROW.has(role);
  const row = needsRow && twinRowNameOf(element);
  const doubt = isGuess ? " (guessed)" : "";
  return row ? `${name}${doubt} in ${quote(EDGE + row + EDGE)}` : name + doubt;
}

/** @param {Element} link */
function leadsNowhere(link) {
  return /^(#?$|javascript:)/.test(link.getAttribute("href") ?? "");
}

/**
 * @param {Line} line
 * @param {boolean} seen
 * @returns {Shown}
 */
function showLine(
  { prefix, pieces, preformatted, frame, remark },
  seen = true,
) {
  if (frame) {
    const name = givenNameOf(frame) || clean(frame.getAttribute("title"));
    return { frame: numberOf(frame), name: cut(name, 60) };
  }

  const text = writePieces(pieces, (piece) => showPiece(piece, seen));
  const trimmed = preformatted
    ? text.trimEnd()
    : text.replace(/ {2,}/g, " ").trim().replaceAll(KEEP_SPACE, "");
  if (!trimmed && pieces.some((piece) => piece.isEcho)) return { context: "" };
  const start =
    prefix && EDGE + prefix.replace(ROW_PREFIX, `${OWN_BAR} `) + EDGE;
  const end = remark ? `${EDGE} (${remark})${EDGE}` : "";
  const shown = start + trimmed + end;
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
  if (line.field) return showFieldTexts(line);
  if (line.frame || view === "outline" || view === "text") {
    return [showLine(line), ...showFieldTexts(line)];
  }

  /** @type {Shown[]} */
  const shown = [];
  for (const piece of line.pieces) {
    const { text, element, role } = piece;
    const address = addressInView(piece, view);
    if (!address || address.startsWith("javascript:")) {
      // The text beside a link may say that its name is a secret.
      if (text.trim()) shown.push({ context: text });
      continue;
    }
    if (listed.has(text + address)) continue;
    listed.add(text + address);

    const isUnwieldy = address.startsWith("data:") || address.length > 2000;
    const target = isUnwieldy ? shortAddress(address) : address;
    const size =
      view === "images" && element instanceof HTMLImageElement
        ? ` ${dimensionsOf(element)}`
        : "";
    shown.push(
      `${EDGE}${numberMark(element)} ${role} ${showName(text, element)}${size} → ${target}`,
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

/** @param {{ view: string, budget: number, fresh: boolean, root: number | null }} request */
function read({ view, budget, fresh, root }) {
  if (fresh || !reading) {
    forgetLostLocators();
    const walk = new Walk({
      controls: view !== "text",
      listeners: view === "outline",
      images: view === "images",
      root: root ? shownElement(root) : undefined,
    });
    reading = { walk, view, listed: new Set() };
  }
  const { walk, listed } = reading;
  const taken = walk.take(budget);
  const lines = taken.flatMap((line) => showInView(line, view, listed));
  // The label of a secret may lie just outside the element.
  if (root && fresh) lines.unshift(...contextBefore(taken[0]?.pieces ?? []));
  if (root && walk.done) {
    lines.push(...contextAfter(taken.at(-1)?.pieces ?? []));
  }
  return { lines, done: walk.done };
}

/** @param {{ inView: boolean, seen: boolean, budget: number }} request */
function snapshot({ inView, seen, budget }) {
  forgetLostLocators();
  const large =
    hasManyElements() || !isShort(document.documentElement, budget / 2);
  const walk = new Walk({ inView: inView || large });
  return {
    lines: showWithContext(walk.take(budget), seen, walk.hasSkipped),
    whole: walk.done && !inView && !large,
    scrolled: scrollY,
    restyled: seen ? takeRestyled() : [],
  };
}

/**
 * Where blocks were left out, their text next to the lines is given too.
 * @param {Line[]} lines
 * @param {boolean} seen
 * @param {boolean} endsInGap
 */
function showWithContext(lines, seen, endsInGap) {
  return lines.flatMap((line, index) => {
    const precedesGap = lines[index + 1]?.followsGap ?? endsInGap;
    return [
      ...(line.followsGap ? contextBefore(line.pieces) : []),
      showLine(line, seen),
      ...showFieldTexts(line),
      ...(precedesGap ? contextAfter(line.pieces) : []),
    ];
  });
}

/**
 * Whether no person could see it, even after opening the `<details>` that it may lie in.
 * @param {Node} node
 * @param {Element} parent
 */
function isLeftOutOfMarkup(node, parent) {
  if (!document.body?.contains(parent) && parent.getRootNode() === document) {
    return false;
  }
  if (node instanceof Element) {
    const style = getComputedStyle(node);
    if (node.localName === "script") return false;
    if (!node.checkVisibility()) return style.display === "none";
    // Nobody scrolls to all that waits to fade in.
    if (isSetToFadeIn(style)) return false;
    return hidesAll(node, style) && !screenReaderLabelOf(node, style);
  }
  if (!(node instanceof Text) || !node.data.trim()) return false;
  if (!parent.checkVisibility() || parent.closest("details:not([open])")) {
    return false;
  }
  const style = getComputedStyle(parent);
  if (screenReaderLabelOf(parent, style)) return false;
  return style.visibility !== "visible" || !isLegible(node, parent);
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
    for (const child of children) {
      if (!isLeftOutOfMarkup(child, node)) made.appendChild(copy(child));
    }
    return made;
  };
  const page = /** @type {Element} */ (copy(document.documentElement));
  return page.outerHTML.slice(0, 10_000_000);
}
