// Turns the page into lines, from the top, and only as far as is asked.

/* global LONGEST_NAME, NESTED_CONTROLS, NEVER_SHOWN, askPage, bulletOf,
   childrenOf, clean, cut, drawingOf, editorAround, fitsOnOneLine, givenNameOf,
   headingLevelOf, hidesAll, isCell, isInline, isLegible, isOutOfView, isRowOfData,
   isShort, isShown, isStruckText, isTextField, labelsOf, listBoxIn, nameOf,
   noteIfPossibleHost, openModal, regionNameOf, roleOf, scriptedRoleOf,
   screenReaderLabelOf, scrollHint, squeeze, standInAt, touchesViewportColumn,
   typedByPerson */
/* exported Walk, sizeOf */

/**
 * @typedef {object} Piece
 * @property {string} text Its words, or a control's name.
 * @property {Element} element
 * @property {string} [role] Set for a control.
 * @property {Text} [node] Where its words are drawn.
 *
 * @typedef {{ prefix: string, pieces: Piece[], preformatted?: boolean, frame?: Element, followsGap?: boolean }} Line
 *
 * @typedef {object} Level One element whose children are being walked.
 * @property {Element} element
 * @property {ArrayLike<Node>} children
 * @property {number} index
 * @property {boolean} showsText
 * @property {boolean} [legible] Whether its own text can be read. It is found out at the first such text.
 * @property {boolean} pointer
 * @property {boolean} preformatted
 * @property {boolean} labelling Its text is already a control's name.
 * @property {boolean} joined Its blocks share a line, as in a table's row.
 * @property {"break" | "space" | "cell" | "struck" | ""} ending
 */

const LONGEST_LINE = 1200;
/** What a number, a role and a state add to a line, roughly. */
const CONTROL_SIZE = 16;
/** An element with no more text than this is said in full by a control's name. */
const FITS_IN_NAME = LONGEST_NAME - 20;
const ENDINGS = { cell: " | ", struck: "~~", space: " " };
const SHOWN_AT_LABEL = "[type=checkbox], [type=radio], [type=file]";
const STYLED_CONTROLS =
  "[type=checkbox], [type=radio], [type=file], [type=range], select";

class Walk {
  /**
   * @param {object} options
   * @param {boolean} [options.controls] Whether controls are told apart from text.
   * @param {boolean} [options.listeners] Whether to ask the page for click listeners, which is slow.
   * @param {boolean} [options.inView] Whether blocks outside the viewport are left out.
   * @param {boolean} [options.images] Whether every image is listed, with or without a description.
   * @param {(element: Element) => boolean} [options.skips] Says which blocks to leave out.
   */
  constructor({
    controls = true,
    listeners = true,
    inView = false,
    images = false,
    skips = () => false,
  } = {}) {
    this.options = { controls, listeners, inView, images, skips };
    this.pageHasClosedRoots = askPage("closedRoots");
    /** @type {Line[]} */
    this.lines = [];
    /** @type {Line} */
    this.line = { prefix: "", pieces: [] };
    this.lineSize = 0;
    this.size = 0;
    /** @type {Level[]} */
    this.levels = [];
    /** @type {Set<Element>} Controls that were shown at their label, and the dialog. */
    this.placed = new Set();
    /** Whether a block has been left out since the last line. */
    this.hasSkipped = false;
    /** Whether the last text was a label for screen readers. A row of them would be a message. */
    this.followsLabel = false;
    this.modal = openModal();

    const page = document.body ?? document.documentElement;
    if (page) this.start(page);
    // The levels are a stack, so the dialog is walked before the page.
    if (this.modal) {
      this.note("(An open dialog covers the page:)");
      this.start(this.modal);
    }
  }

  get done() {
    return this.levels.length === 0;
  }

  /**
   * The next lines, of about this many characters.
   * @param {number} budget
   */
  take(budget) {
    while (!this.done && this.size < budget) this.step();
    if (this.done) this.breakLine();
    this.size = 0;
    return this.lines.splice(0);
  }

  /** @param {Element} element */
  start(element) {
    this.levels.push({
      element,
      children: [element],
      index: 0,
      showsText: true,
      pointer: false,
      preformatted: false,
      labelling: false,
      joined: false,
      ending: "break",
    });
  }

  step() {
    const level = this.levels[this.levels.length - 1];
    const node = level.children[level.index++];
    if (node instanceof Text) this.addText(node, level);
    else if (node instanceof Element) this.enter(node, level);
    else if (!node) this.leave(level);
  }

  /** @param {Level} level */
  leave(level) {
    this.levels.pop();
    if (level.ending === "break") {
      this.breakLine();
      this.line.prefix = "";
    } else if (level.ending) {
      this.add({ text: ENDINGS[level.ending], element: level.element });
    }

    const isBackAtPage = this.levels.length === 1;
    if (this.modal && isBackAtPage && !this.placed.has(this.modal)) {
      this.placed.add(this.modal);
      this.note("(Behind the dialog:)");
    }
  }

  /**
   * @param {Text} node
   * @param {Level} level
   */
  addText(node, level) {
    const { element, showsText, labelling, preformatted } = level;
    if (!showsText || labelling) return;
    if (/[^\s\p{Cf}]/u.test(node.data)) {
      level.legible ??= isLegible(node, element);
      if (!level.legible) return;
      this.followsLabel = false;
    }
    if (!preformatted) {
      return this.addWrapped(squeeze(node.data), element, node);
    }

    for (const [index, row] of node.data.split("\n").entries()) {
      if (index > 0) this.breakLine();
      this.line.preformatted = true;
      const indented = row.replaceAll("\t", "  ").replace(/[^ ].*/s, squeeze);
      this.addWrapped(indented, element, node);
    }
  }

  /**
   * Avoids breaking after a digit, so that a card number stays on one line and is recognised.
   * @param {string} text
   * @param {Element} element
   * @param {Text} node
   */
  addWrapped(text, element, node) {
    while (text.length > LONGEST_LINE) {
      const space = text.slice(0, LONGEST_LINE).search(/\D \S*$/) + 1;
      const end = space > 0 ? space : LONGEST_LINE;
      this.add({ text: text.slice(0, end), element, node });
      this.breakLine();
      text = text.slice(end);
    }
    this.add({ text, element, node });
  }

  /**
   * @param {Element} element
   * @param {Level} parent
   */
  enter(element, parent) {
    const tag = element.localName;
    if (NEVER_SHOWN.has(tag) || this.placed.has(element)) return;
    if (tag === "br") {
      return parent.joined
        ? this.add({ text: " ", element })
        : this.breakLine();
    }

    const style = getComputedStyle(element);
    if (hidesAll(element, style)) {
      if (!parent.labelling) this.addScreenReaderLabel(element, style);
      return this.addHiddenControl(element, style);
    }
    const display = style.display;
    const inline = isInline(display);
    if (!inline && !parent.joined && this.leavesOut(element)) {
      this.breakLine();
      this.hasSkipped = true;
      return;
    }

    const visible = style.visibility === "visible";
    if (tag === "iframe" || tag === "frame") {
      if (visible) this.addFrame(element);
      return;
    }
    noteIfPossibleHost(element, this.pageHasClosedRoots);

    /** @type {Level} */
    const level = {
      element,
      children: childrenOf(element),
      index: 0,
      showsText: visible && (inline || style.fontSize !== "0px"),
      pointer: style.cursor === "pointer",
      preformatted:
        !parent.joined &&
        (inline
          ? parent.preformatted
          : style.whiteSpaceCollapse !== "collapse"),
      labelling: parent.labelling,
      joined: parent.joined,
      ending: display.startsWith("inline-") ? "space" : "",
    };
    if (!inline) {
      this.startBlock(level, style);
    } else if (visible && isStruckText(element, style)) {
      level.ending = "struck";
      this.add({ text: ENDINGS.struck, element });
    }
    this.levels.push(level);

    if (!visible) return;
    if (this.options.controls) {
      this.addIfControl(level, style, level.pointer && !parent.pointer);
    } else if (holdsInput(element)) level.children = [];
  }

  /** @param {Element} block */
  leavesOut(block) {
    return (
      this.options.skips(block) || (this.options.inView && isOutOfView(block))
    );
  }

  /**
   * @param {Level} level
   * @param {CSSStyleDeclaration} style
   */
  startBlock(level, style) {
    const { element } = level;
    const display = style.display;
    const role = element.getAttribute("role");
    if (level.joined) {
      level.ending = isCell(display, role) ? "cell" : "space";
      return this.add({ text: " ", element });
    }

    this.breakLine();
    level.ending = "break";
    const heading = headingLevelOf(element, role);
    if (heading) this.line.prefix = `${"#".repeat(heading)} `;
    else if (element.localName === "li" || role === "listitem") {
      this.line.prefix = bulletOf(element, style);
    }

    if (display === "table-row" || role === "row") {
      level.joined = isRowOfData(element);
      if (level.joined) this.line.prefix = "| ";
    } else if (display === "flex" && style.flexDirection === "row") {
      level.joined = fitsOnOneLine(element);
    }
  }

  /**
   * @param {Level} level
   * @param {CSSStyleDeclaration} style
   * @param {boolean} startsPointer
   */
  addIfControl(level, style, startsPointer) {
    const { element } = level;
    if (element instanceof HTMLLabelElement && element.control) {
      return this.enterLabel(level, element.control);
    }

    const markedRole = roleOf(element);
    if (!markedRole && scrollHint(element, style)) {
      this.add({ text: regionNameOf(element), element, role: "region" });
      if (!level.joined) this.breakLine();
      return;
    }

    let role = markedRole;
    if (!role && !level.labelling) {
      role = scriptedRoleOf(element, startsPointer, this.options.listeners);
    }
    if (role && !markedRole && listBoxIn(element)) {
      // The list's input is the control, and its state gives the choice.
      level.labelling = true;
      return;
    }
    if (element instanceof HTMLImageElement && this.options.images) {
      return this.addImage(element, clean(element.alt));
    }
    if (!role) {
      const description = level.labelling ? "" : pictureDescriptionOf(element);
      if (description) this.addImage(element, description);
      return;
    }

    const name = nameOf(element);
    if (!name && !markedRole && !element.getClientRects()[0]?.height) return;
    this.add({ text: name, element, role });
    if (!this.looksInside(element)) level.children = [];
  }

  /**
   * Whether a control holds more than its name says.
   * @param {Element} control
   */
  looksInside(control) {
    if (
      isTextField(control) ||
      control.matches("select, canvas, video, audio")
    ) {
      return false;
    }
    if (this.options.images || !isShort(control, FITS_IN_NAME)) return true;
    return Boolean(
      control.firstElementChild && control.querySelector(NESTED_CONTROLS),
    );
  }

  /**
   * @param {Element} element
   * @param {string} description
   */
  addImage(element, description) {
    this.add({ text: cut(description, LONGEST_NAME), element, role: "image" });
  }

  /** @param {Element} element */
  addControl(element) {
    this.add({ text: nameOf(element), element, role: roleOf(element) });
  }

  /**
   * @param {Level} level
   * @param {HTMLElement} control
   */
  enterLabel(level, control) {
    const replacesControl =
      control.matches(SHOWN_AT_LABEL) && !isShown(control);
    if (replacesControl && !this.placed.has(control)) {
      this.placed.add(control);
      this.addControl(control);
    }

    const isControlListed =
      replacesControl ||
      isShown(control) ||
      isOverlay(control) ||
      drawingOf(control) !== null;
    level.labelling =
      isControlListed &&
      !givenNameOf(control) &&
      control.localName !== "button" &&
      isShort(level.element, FITS_IN_NAME);
  }

  /**
   * @param {Element} element
   * @param {CSSStyleDeclaration} style
   */
  addScreenReaderLabel(element, style) {
    const label = this.followsLabel ? "" : screenReaderLabelOf(element, style);
    if (!label || this.leavesOut(element)) return;
    this.add({ text: ` ${label} `, element });
    this.followsLabel = true;
  }

  /**
   * Styled controls lie transparent over their picture, and file fields hide behind a button.
   * @param {Element} element
   * @param {CSSStyleDeclaration} style
   */
  addHiddenControl(element, style) {
    if (!this.options.controls) return;

    const editorField =
      style.display === "none"
        ? null
        : element.querySelector(":scope > textarea");
    if (editorField && editorAround(editorField)) {
      const text = nameOf(editorField) || "editor";
      return this.add({ text, element: editorField, role: "textbox" });
    }
    const isListedItself = isOverlay(element) || element.matches("[type=file]");
    const field = isListedItself
      ? element
      : style.display !== "none" && standInAt(element);
    if (!field || this.placed.has(field)) return;
    const isShownAtLabel =
      field.matches(SHOWN_AT_LABEL) && labelsOf(field).some(isShown);
    if (!isShownAtLabel) this.addControl(field);
  }

  /** @param {Element} frame */
  addFrame(frame) {
    if (frame.clientWidth <= 2 || frame.clientHeight <= 2) return;
    if (this.options.inView && isOutOfView(frame)) return;
    this.breakLine();
    this.lines.push({ prefix: "", pieces: [], frame });
  }

  /** @param {string} words */
  note(words) {
    this.breakLine();
    this.lines.push({ prefix: words, pieces: [] });
  }

  /** @param {Piece} piece */
  add(piece) {
    const startsLine = !this.line.pieces.length && !this.line.preformatted;
    if (startsLine && !piece.role && !piece.text.trim()) return;

    if (piece.role) this.followsLabel = false;
    this.line.pieces.push(piece);
    this.lineSize += sizeOf(piece);
    if (this.lineSize <= LONGEST_LINE) return;

    const isGoodBreak = piece.role || /\D\s$/.test(piece.text);
    if (isGoodBreak || this.lineSize > 2 * LONGEST_LINE) this.breakLine();
  }

  breakLine() {
    const hasContent = this.line.pieces.some(
      (piece) => piece.role || /[^\s|]/.test(piece.text),
    );
    if (hasContent) {
      this.line.followsGap = this.hasSkipped;
      this.hasSkipped = false;
      this.lines.push(this.line);
      this.size += this.lineSize;
      this.line = { prefix: "", pieces: [] };
    } else {
      this.line = { prefix: this.line.prefix, pieces: [] };
    }
    this.lineSize = 0;
  }
}

/**
 * Whether it is a see-through control that a press can reach as it is.
 * @param {Element} element
 */
function isOverlay(element) {
  return (
    element.matches(STYLED_CONTROLS) &&
    !element.matches("[aria-hidden=true][tabindex='-1']") &&
    getComputedStyle(element).opacity === "0" &&
    element.clientWidth > 1 &&
    touchesViewportColumn(element)
  );
}

/** @param {Piece} piece */
function sizeOf(piece) {
  return piece.text.length + (piece.role ? CONTROL_SIZE : 0);
}

/**
 * Whether the text inside it was entered or chosen, and so is not the page's own.
 * @param {Element} element
 */
function holdsInput(element) {
  const tag = element.localName;
  if (tag === "select" || tag === "textarea") return true;
  return isTextField(element) && typedByPerson.has(element);
}

/** @param {Element} element */
function pictureDescriptionOf(element) {
  const alt = element instanceof HTMLImageElement ? clean(element.alt) : "";
  if (alt) return alt;
  return element.matches("svg, [role=img]") ? givenNameOf(element) : "";
}
