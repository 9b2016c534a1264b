// Reads the page or the dialog around a control, for Errand's guard to look for signs of payment.

/* global DIALOGS, NEVER_SHOWN, childrenOf, clean, closest, factsOf, headingLevelOf, hidesAll,
   isFrame, isTextField, isWithin, nameOf, numberOf, openModal, parentOf,
   textIn */
/* exported locateInRegions */

/** Of a larger page, the largest part around the control that has no more elements is read. */
const MOST_ELEMENTS = 8000;
const MOST_LINES = 4000;
const LONGEST_REGION_LINE = 600;
const DEEPEST = 300;
const LINES_OF_A_BLOCK = 60;
/** A header or footer with this many links is the site's, and says nothing about this page. */
const LINKS_OF_A_MENU = 5;

/**
 * @typedef {string
 *   | { heading: string, level: number }
 *   | { field: Field }
 *   | { chosen: string }
 *   | { frame: string, number: number }} RegionLine
 * @typedef {{ kind: "page" | "dialog" | "bar", title: string, address: string, lines: RegionLine[] }} Region
 * @typedef {{ start: number, end: number }} Block The lines of an element.
 * @typedef {{ region: number, line: number, blocks: Block[] }} Place `blocks` lie around the line, the smallest first.
 */

/**
 * Reads each region that holds one of the controls once. Each control gets its places in them,
 * the innermost first.
 * @param {Element[]} controls
 * @returns {{ regions: Region[], places: Place[][] }}
 */
function locateInRegions(controls) {
  const wanted = new Set(controls);
  const modal = controls.length ? openModal() : null;
  /** @type {Map<Element, { index: number, reader: RegionReader }>} */
  const known = new Map();
  /** @type {Region[]} */
  const regions = [];

  /**
   * @param {Element} control
   * @param {Element} root
   * @param {Region["kind"]} kind
   */
  const placeIn = (control, root, kind) => {
    let entry = known.get(root);
    if (!entry) {
      const reader = new RegionReader(root, wanted);
      const title = clean(document.title);
      regions.push({
        kind,
        title,
        address: location.href,
        lines: reader.lines,
      });
      entry = { index: regions.length - 1, reader };
      known.set(root, entry);
    }
    const { placeOf, lines } = entry.reader;
    const place = placeOf.get(control) ?? { line: lines.length, blocks: [] };
    return { region: entry.index, ...place };
  };

  const places = controls.map((control) => {
    const page = pageAround(control);
    const inPage = placeIn(control, page, "page");
    const dialog =
      closest(control, (each) => each.matches(`dialog, ${DIALOGS}`)) ??
      (modal && isWithin(control, modal) ? modal : null);
    const layer = dialog ?? closest(control, isFixed);
    if (!layer || isWithin(page, layer)) return [inPage];
    return [placeIn(control, layer, dialog ? "dialog" : "bar"), inPage];
  });
  return { regions, places };
}

/** @param {Element} element */
function isFixed(element) {
  return getComputedStyle(element).position === "fixed";
}

/** @param {Element} control */
function pageAround(control) {
  const fits = (/** @type {Element} */ element) =>
    element.getElementsByTagName("*").length <= MOST_ELEMENTS;
  if (fits(document.documentElement)) return document.documentElement;

  let part = control;
  let parent = parentOf(part);
  while (parent && fits(parent)) {
    part = parent;
    parent = parentOf(part);
  }
  return part;
}

/** @param {Element} element */
function isSiteMenu(element) {
  if (element.matches("nav, [role=navigation]")) return true;
  return (
    element.matches("header, footer, [role=banner], [role=contentinfo]") &&
    element.querySelectorAll("a[href]").length >= LINKS_OF_A_MENU
  );
}

/** Turns what an element shows into lines, as a person would read them. */
class RegionReader {
  /** @type {RegionLine[]} */
  lines = [];
  /** @type {Map<Element, Omit<Place, "region">>} */
  placeOf = new Map();
  /** @type {Block[][]} The blocks of each wanted element so far. */
  #blocksFound = [];
  /** The text of the line that has not ended yet. */
  #text = "";
  /** The level of the heading that is being read, or 0. */
  #level = 0;
  #isInMenu = false;
  #wanted;

  /**
   * @param {Element} root
   * @param {Set<Element>} wanted The elements whose lines are noted.
   */
  constructor(root, wanted) {
    this.#wanted = wanted;
    this.#readElement(root, 0);
    this.#endLine();
  }

  /**
   * @param {Element} element
   * @param {number} depth
   */
  #readElement(element, depth) {
    if (NEVER_SHOWN.has(element.localName) || depth > DEEPEST) return;
    const style = getComputedStyle(element);
    // A field that is drawn by its label or by a script often hides itself.
    if (hidesAll(element, style) && element.localName !== "input") return;

    const staysOnLine = /^(inline|contents|table-cell|ruby)/.test(
      style.display,
    );
    const isBlock = !staysOnLine || element.localName === "br";
    const gap = style.display === "inline" ? "" : " ";
    if (isBlock) this.#endLine();
    this.#text += gap;
    const start = this.lines.length;
    const foundBefore = this.#blocksFound.length;
    if (this.#wanted.has(element)) this.#notePlace(element);

    const outerLevel = this.#level;
    const wasInMenu = this.#isInMenu;
    this.#level ||= headingLevelOf(element, element.getAttribute("role"));
    this.#isInMenu ||= depth > 0 && isSiteMenu(element);
    if (!this.#readLeaf(element, style)) {
      this.#readChildren(element, style, depth);
    }
    this.#text += gap;
    if (isBlock || this.#level !== outerLevel) this.#endLine();
    this.#level = outerLevel;
    this.#isInMenu = wasInMenu;
    if (isBlock) this.#noteBlock(start, foundBefore);
  }

  /** @param {Element} element */
  #notePlace(element) {
    const place = { line: this.lines.length, blocks: [] };
    this.placeOf.set(element, place);
    this.#blocksFound.push(place.blocks);
  }

  /**
   * Gives the block that has just ended to the wanted elements in it.
   * @param {number} start
   * @param {number} foundBefore
   */
  #noteBlock(start, foundBefore) {
    const end = this.lines.length;
    if (end - start > LINES_OF_A_BLOCK) return;
    for (const blocks of this.#blocksFound.slice(foundBefore)) {
      const last = blocks.at(-1);
      const isNew = last?.start !== start || last.end !== end;
      if (isNew) blocks.push({ start, end });
    }
  }

  /**
   * @param {Element} element
   * @param {CSSStyleDeclaration} style
   * @param {number} depth
   */
  #readChildren(element, style, depth) {
    const showsText = !this.#isInMenu && style.visibility === "visible";
    for (const child of childrenOf(element)) {
      if (child instanceof Element) this.#readElement(child, depth + 1);
      else if (child instanceof Text && showsText) this.#text += child.data;
    }
  }

  /**
   * Reads an element that shows something other than its children, and says whether it is one.
   * @param {Element} element
   * @param {CSSStyleDeclaration} style
   */
  #readLeaf(element, style) {
    if (!element.matches("input, textarea, select, img, svg, iframe, frame")) {
      return false;
    }
    if (this.#isInMenu) return true;

    if (element.matches(":checked")) {
      this.#add({ chosen: nameOf(element) });
    } else if (style.display === "none" || style.visibility !== "visible") {
      return true;
    } else if (isTextField(element)) {
      this.#add({ field: factsOf(element) });
    } else if (element instanceof HTMLSelectElement) {
      this.#add({ chosen: clean(textIn(element)) });
    } else if (isFrame(element)) {
      this.#readFrame(element);
    } else {
      const description =
        element.getAttribute("alt") ?? element.getAttribute("aria-label");
      this.#text += ` ${description ?? ""} `;
    }
    return true;
  }

  /** @param {Element} frame */
  #readFrame(frame) {
    // Payment services keep tiny frames on every page of a shop, to watch for fraud.
    if (frame.clientWidth < 20 || frame.clientHeight < 12) return;
    const hints = ["title", "name", "src"].map((name) =>
      frame.getAttribute(name)?.slice(0, 200),
    );
    this.#add({ frame: hints.join(" | "), number: numberOf(frame) });
  }

  /** @param {RegionLine} line */
  #add(line) {
    this.#endLine();
    if (this.lines.length < MOST_LINES) this.lines.push(line);
  }

  #endLine() {
    const text = clean(this.#text).slice(0, LONGEST_REGION_LINE).toWellFormed();
    this.#text = "";
    if (!text || this.lines.length >= MOST_LINES) return;
    this.lines.push(this.#level ? { heading: text, level: this.#level } : text);
  }
}

/** @param {Element} element */
