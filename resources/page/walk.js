// Turns the page into lines, from the top, and only as far as is asked.

/* global FORM_COPY, LONGEST_NAME, LineWriter, NESTED_CONTROLS, NEVER_SHOWN,
   ROWS, ROW_PREFIX, TableLayout, askPage, bulletOf, childrenOf, clean,
   controlsShownOnHover, cut, drawingOf, editorAround, emphasisOf,
   fitsOnOneLine, formulaOf, givenNameOf, headingLevelOf, hidesAll, iconInCell,
   isCell, isIconWord, isInline, isLegible, isListedRow, isOnlyADrawing,
   isOutOfView, isRowOfData, isShort, isShown, isStruck, isTextField, labelsOf,
   listBoxIn, nameOf, namingOf, noteIfPossibleHost, openModal, regionNameOf,
   roleOf, screenReaderLabelOf, scriptedRoleOf, scrollHint, shiftOf, squeeze,
   standInAt, touchesViewportColumn, codeEditorAt, codeInLine, keepsSpaces,
   takesLines, textIn, verbatim */
/* exported Walk */

/**
 * @typedef {object} Level One element whose children are being walked.
 * @property {Element} element
 * @property {ArrayLike<Node>} children
 * @property {number} index
 * @property {boolean} showsText
 * @property {boolean} [legible] Whether its own text can be read. It is found out at the first such text.
 * @property {boolean} pointer
 * @property {boolean} preformatted
 * @property {boolean} [isCode] Its spaces are kept although it shares a line.
 * @property {boolean} labelling Its text is already a control's name.
 * @property {boolean} joined Its blocks share a line, as in a table's row.
 * @property {"break" | "space" | "cell" | ""} ending
 * @property {"row" | "cell"} [tablePart] The innermost part of a row of data that it is or lies in.
 * @property {boolean} [echoes] A control already says its text.
 * @property {boolean} [struck]
 * @property {Shift} [shift]
 * @property {boolean} [isControl]
 * @property {boolean} [hasRemark]
 */

/** An element with no more text than this is said in full by a control's name. */
const FITS_IN_NAME = LONGEST_NAME - 20;

const SHOWN_AT_LABEL = "[type=checkbox], [type=radio], [type=file]";
const STYLED_CONTROLS =
  "[type=checkbox], [type=radio], [type=file], [type=range], select";

class Walk extends LineWriter {
  /**
   * @param {object} options
   * @param {boolean} [options.controls] Whether controls are told apart from text.
   * @param {boolean} [options.listeners] Whether to ask the page for click listeners, which is slow.
   * @param {boolean} [options.inView] Whether blocks outside the viewport are left out.
   * @param {boolean} [options.images] Whether every image is listed, with or without a description.
   * @param {(element: Element) => boolean} [options.skips] Says which blocks to leave out.
   * @param {Element | null} [options.root] What to walk in place of the page. With null, only `linesOf` walks.
   */
  constructor({
    controls = true,
    listeners = true,
    inView = false,
    images = false,
    skips = () => false,
    root = undefined,
  } = {}) {
    super();
    this.options = { controls, listeners, inView, images, skips };
    this.pageHasClosedRoots = askPage("closedRoots");
    /** @type {Level[]} */
    this.levels = [];
    /** @type {Set<Element>} Controls that were shown at their label, and the dialog. */
    this.placed = new Set();
    /** @type {Map<Element, TableLayout>} */
    this.tables = new Map();
    /** @type {Fillers | undefined} Those of the row that is being walked. */
    this.fillers = undefined;
    this.modal = root === undefined ? openModal() : null;

    const page =
      root === undefined ? (document.body ?? document.documentElement) : root;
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

  /**
   * All the lines of one element. The walk must be done.
   * @param {Element} element
   */
  linesOf(element) {
    this.start(element);
    return this.take(Infinity);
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
    const { element, ending } = level;
    if (this.waiting?.element === element) this.addWaiting();
    if (this.leading?.element === element) this.leading = null;
    this.levels.pop();
    if (ending === "break") {
      this.breakLine();
      this.line.prefix = "";
    } else if (ending === "cell") this.endCell(element);
    else if (ending === "space") this.add({ text: " ", element });
    if (level.hasRemark) this.remark = "";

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
    if (!showsText || labelling || isIconWord(node, element)) return;
    if (/[^\s\p{Cf}]/u.test(node.data)) {
      level.legible ??= isLegible(node, element);
      if (!level.legible) return;
      this.followsLabel = false;
    }
    this.marks = level;
    if (!preformatted) {
      const text = level.isCode ? codeInLine(node.data) : squeeze(node.data);
      return this.addWrapped(text, element, node);
    }

    for (const [index, row] of node.data.split("\n").entries()) {
      if (index > 0) this.endPreformattedLine(element);
      this.line.preformatted = true;
      this.addWrapped(verbatim(row), element, node);
    }
  }

  /**
   * A blank line is kept only in a code block.
   * @param {Element} element
   */
  endPreformattedLine(element) {
    const isBlank = this.line.pieces.every(
      ({ text, role }) => !role && !text.trim(),
    );
    if (isBlank && element.closest("pre")) {
      this.lines.push({ prefix: "", pieces: [] });
      this.size++;
    }
    this.breakLine();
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
    const display = style.display;
    const startsCell = parent.tablePart === "row" && isCell(element, display);
    if (hidesAll(element, style)) {
      if (!parent.labelling) this.addScreenReaderLabel(element, style);
      this.addHiddenControl(element, style);
      this.addHoverControls(element, style);
      if (startsCell && element.clientWidth > 1) this.endCell(element);
      return;
    }
    if (tag === "math") return this.add({ text: formulaOf(element), element });
    const inline =
      isInline(display) &&
      !startsCell &&
      !(display === "contents" && element.matches(ROWS));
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
    if (!visible && parent.showsText) this.addHoverControls(element, style);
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
      isCode:
        tag === "code" || (parent.joined && !inline)
          ? keepsSpaces(style)
          : inline && parent.isCode,
      labelling: parent.labelling,
      joined: parent.joined,
      ending: display.startsWith("inline-") ? "space" : "",
      tablePart: startsCell ? "cell" : parent.tablePart,
      echoes: parent.echoes,
      struck: parent.struck || isStruck(style),
      shift: inline ? parent.shift || shiftOf(element, style) : "",
    };
    if (!inline) this.startBlock(level, style);
    if (startsCell) level.ending = "cell";
    this.levels.push(level);

    if (!visible) return;
    const editor = codeEditorAt(element);
    if (editor) this.addCodeEditor(level, editor);
    else if (this.options.controls) {
      this.addIfControl(level, style, level.pointer && !parent.pointer);
      if (level.ending === "break" && !level.isControl) {
        this.noteRowState(level);
      }
    } else if (tag === "select" || tag === "textarea" || isTextField(element)) {
      level.children = [];
      if (takesLines(element)) this.addFieldText(element);
    } else if (level.tablePart) this.addPictureAsText(element);
  }

  /**
   * A code editor is one textbox. Of all that it draws, only what opens inside it is walked.
   * @param {Level} level
   * @param {CodeEditor} editor
   */
  addCodeEditor(level, { kind, box, field }) {
    level.children = box.querySelectorAll(kind.widgets);
    if (!this.options.controls) return this.addFieldText(field);
    this.add({ text: nameOf(field), element: field, role: "textbox" });
    if (!level.joined) this.breakLine();
  }

  /** @param {Element} field */
  addFieldText(field) {
    if (!textIn(field)) return;
    this.breakLine();
    this.lines.push({ prefix: "", pieces: [], field });
  }

  /** @param {Element} block */
  leavesOut(block) {
    if (this.waiting) return false;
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
      level.ending = "space";
      return this.add({ text: " ", element });
    }

    this.breakLine();
    level.ending = "break";
    const heading = headingLevelOf(element, role);
    if (heading) this.line.prefix = `${"#".repeat(heading)} `;
    else if (element.localName === "li" || role === "listitem") {
      this.line.prefix = bulletOf(element, style);
    }

    if (isRowOfData(element, display)) this.startRow(level);
    else if (display === "flex" && style.flexDirection === "row") {
      level.joined = fitsOnOneLine(element);
    }
  }

  /** @param {Level} level */
  startRow(level) {
    const { element } = level;
    if (this.waiting) {
      // The control lies around the whole table, and none of its cells may pass for it.
      this.addWaiting("table");
      this.breakLine();
    }
    level.joined = true;
    level.tablePart = "row";
    this.line.prefix = ROW_PREFIX;

    const table = element.localName === "tr" ? element.closest("table") : null;
    if (table && !this.tables.has(table)) {
      this.tables.set(table, new TableLayout(table));
    }
    this.fillers = table
      ? this.tables.get(table)?.fillersOf(element)
      : undefined;
    this.addFillers(this.fillers?.leading, element);
  }

  /** @param {Element} cell */
  endCell(cell) {
    const last = this.line.pieces.findLast(
      (piece) => piece.role || piece.text.trim(),
    );
    const isEmpty = !last || last.isCellEdge;
    const icon = isEmpty && cell.firstElementChild && iconInCell(cell);
    if (icon && this.options.controls) this.add({ ...icon, role: "image" });
    else if (icon) this.add({ ...icon, text: `(${icon.text})` });

    this.add({ text: " | ", element: cell, isCellEdge: true });
    this.addFillers(this.fillers?.after.get(cell), cell);
  }

  /**
   * The text view has no pictures, but a cell without its picture would read as empty.
   * @param {Element} element
   */
  addPictureAsText(element) {
    const description = cut(pictureDescriptionOf(element), LONGEST_NAME);
    if (description) this.add({ text: ` (${description}) `, element });
  }

  /** @param {Level} level */
  noteRowState(level) {
    const { element } = level;
    if (!isListedRow(element, element.getAttribute("role"))) return;
    const isSelected = element.getAttribute("aria-selected") === "true";
    const states = [emphasisOf(element), isSelected && "selected"];
    const remark = states.filter(Boolean).join(", ");
    if (!remark) return;
    this.remark = remark;
    level.hasRemark = true;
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
    if (!role && !level.labelling && !level.echoes) {
      role = scriptedRoleOf(element, startsPointer, this.options.listeners);
    }
    if (
      role &&
      !markedRole &&
      (listBoxIn(element) || isOnlyADrawing(element))
    ) {
      // The input is the control, and its state says what is drawn.
      level.echoes = true;
      return;
    }
    if (element instanceof HTMLImageElement && this.options.images) {
      return this.addImage(element, clean(element.alt));
    }
    if (!role) {
      const description =
        level.labelling || level.echoes ? "" : pictureDescriptionOf(element);
      if (description) this.addImage(element, description);
      return;
    }

    const name = nameOf(element);
    if (!name && !markedRole && !element.getClientRects()[0]?.height) return;
    level.isControl = true;
    const struck = level.struck && (role === "link" || role === "clickable");
    const piece = { text: name, element, role, struck };
    if (!this.looksInside(element)) {
      level.children = [];
      this.add(piece);
    } else if (namingOf(element).source === "face" && !this.options.images) {
      this.addWaiting();
      this.waiting = piece;
    } else this.add(piece);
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
    if (!control.firstElementChild) return false;
    return (
      control.matches(ROWS) ||
      control.querySelector(`${NESTED_CONTROLS}, ${ROWS}`) !== null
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
        : (element.querySelector(":scope > textarea") ?? element);
    if (editorField && editorAround(editorField)) {
      const text = nameOf(editorField);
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

  /**
   * @param {Element} hidden
   * @param {CSSStyleDeclaration} style
   */
  addHoverControls(hidden, style) {
    if (!this.options.controls) return;
    for (const element of controlsShownOnHover(hidden, style)) {
      const isListed =
        this.placed.has(element) ||
        this.line.pieces.at(-1)?.element === element ||
        labelsOf(element).some(isShown);
      const role = roleOf(element) || "clickable";
      if (!isListed) this.add({ text: nameOf(element), element, role });
    }
  }

  /** @param {Element} frame */
  addFrame(frame) {
    if (frame.clientWidth <= 2 || frame.clientHeight <= 2) return;
    if (this.options.inView && isOutOfView(frame)) return;
    this.breakLine();
    this.lines.push({ prefix: "", pieces: [], frame });
  }
}

/**
 * Whether it is a see-through control that a press can reach as it is.
 * @param {Element} element
 */
function isOverlay(element) {
  return (
    element.matches(STYLED_CONTROLS) &&
    !element.matches(FORM_COPY) &&
    getComputedStyle(element).opacity === "0" &&
    element.clientWidth > 1 &&
    touchesViewportColumn(element)
  );
}

/** @param {Element} element */
function pictureDescriptionOf(element) {
  const alt = element instanceof HTMLImageElement ? clean(element.alt) : "";
  if (alt) return alt;
  return element.matches("svg, [role=img]") ? givenNameOf(element) : "";
}
