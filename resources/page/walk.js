// Turns the page into lines, from the top, and only as far as is asked.

/**
 * @typedef {object} Piece
 * @property {string} text Its words, or a control's name.
 * @property {Element} element
 * @property {string} [role] Set for a control.
 * @property {Text} [node] Where its words are drawn.
 *
 * @typedef {{ prefix: string, pieces: Piece[], preformatted?: boolean, frame?: Element }} Line
 *
 * @typedef {object} Level One element whose children are being walked.
 * @property {Element} element
 * @property {ArrayLike<Node>} children
 * @property {number} index
 * @property {boolean} showsText
 * @property {boolean} pointer
 * @property {boolean} preformatted
 * @property {boolean} labelling Its text is already a control's name.
 * @property {boolean} joined Its blocks share a line, as in a table's row.
 * @property {"break" | "space" | "cell" | "struck" | ""} ending
 */

const LONGEST_LINE = 1200;
/** What a number, a role and a state add to a line, roughly. */
const CONTROL_SIZE = 16;

class Walk {
  /** @param {{ controls?: boolean, listeners?: boolean, inView?: boolean, images?: boolean, skips?: (element: Element) => boolean }} options */
  constructor({
    controls = true,
    listeners = true,
    inView = false,
    images = false,
    skips = () => false,
  } = {}) {
    this.options = { controls, listeners, inView, images, skips };
    this.thorough = askPage("closedRoots");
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
    this.modal = openModal();
    const top = document.body ?? document.documentElement;
    if (top) this.start(top);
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
    const plain = {
      showsText: true,
      pointer: false,
      preformatted: false,
      labelling: false,
      joined: false,
    };
    this.levels.push({
      ...plain,
      element,
      children: [element],
      index: 0,
      ending: "break",
    });
  }

  step() {
    const level = this.levels[this.levels.length - 1];
    const node = level.children[level.index++];
    if (node instanceof Text) this.text(node, level);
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
      this.add({
        text: { cell: " | ", struck: "~~", space: " " }[level.ending],
        element: level.element,
      });
    }
    if (
      this.modal &&
      this.levels.length === 1 &&
      !this.placed.has(this.modal)
    ) {
      this.placed.add(this.modal);
      this.note("(Behind the dialog:)");
    }
  }

  /**
   * @param {Text} node
   * @param {Level} level
   */
  text(node, { element, showsText, labelling, preformatted }) {
    const data = node.data;
    if (!showsText || labelling) return;
    for (const [index, row] of (preformatted
      ? data.split("\n")
      : [data]
    ).entries()) {
      if (index) this.breakLine();
      this.line.preformatted ||= preformatted;
      let text = preformatted
        ? row.replaceAll("\t", "  ").replace(/\S.*/s, squeeze)
        : squeeze(row);
      while (text.length > LONGEST_LINE) {
        const space = text.slice(0, LONGEST_LINE).search(/\D \S*$/) + 1;
        const end = space > 0 ? space : LONGEST_LINE;
        this.add({ text: text.slice(0, end), element, node });
        this.breakLine();
        text = text.slice(end);
      }
      this.add({ text, element, node });
    }
  }

  /**
   * @param {Element} element
   * @param {Level} parent
   */
  enter(element, parent) {
    const tag = element.localName;
    if (NEVER_SHOWN.has(tag) || this.placed.has(element)) return;
    if (tag === "br")
      return parent.joined
        ? this.add({ text: " ", element })
        : this.breakLine();
    const style = getComputedStyle(element);
    if (hidesAll(element, style)) return this.hiddenControl(element, style);
    const display = style.display;
    const inline =
      display.startsWith("inline") ||
      display === "contents" ||
      display.startsWith("ruby") ||
      display === "math";
    if (
      !inline &&
      !parent.joined &&
      (this.options.skips(element) ||
        (this.options.inView && isOutOfView(element)))
    )
      return this.breakLine();
    const visible = style.visibility === "visible";
    if (tag === "iframe" || tag === "frame")
      return visible ? this.frame(element) : undefined;
    noteIfPossibleHost(element, this.thorough);

    const pointer = style.cursor === "pointer";
    /** @type {Level} */
    const level = {
      element,
      children: childrenOf(element),
      index: 0,
      showsText: visible && (inline || style.fontSize !== "0px"),
      pointer,
      preformatted:
        !parent.joined &&
        (inline
          ? parent.preformatted
          : style.whiteSpaceCollapse !== "collapse"),
      labelling: parent.labelling,
      joined: parent.joined,
      ending: display.startsWith("inline-") ? "space" : "",
    };
    if (!inline) this.startBlock(level, style);
    else if (
      visible &&
      style.textDecorationLine === "line-through" &&
      !roleOf(element) &&
      !isShort(element, 0)
    ) {
      level.ending = "struck";
      this.add({ text: "~~", element });
    }
    this.levels.push(level);
    if (!visible) return;
    if (this.options.controls)
      this.control(level, style, pointer && !parent.pointer);
    else if (
      tag === "select" ||
      tag === "textarea" ||
      (isTextField(element) && typedByPerson.has(element))
    )
      level.children = [];
  }

  /**
   * @param {Level} level
   * @param {CSSStyleDeclaration} style
   */
  startBlock(level, style) {
    const { element, joined } = level;
    const display = style.display;
    const role = element.getAttribute("role");
    if (joined) {
      const cell =
        display === "table-cell" ||
        role === "cell" ||
        role === "gridcell" ||
        role === "columnheader";
      level.ending = cell ? "cell" : "space";
      return this.add({ text: " ", element });
    }
    this.breakLine();
    level.ending = "break";
    const heading =
      /^h([1-6])$/.exec(element.localName)?.[1] ??
      (role === "heading" && (element.getAttribute("aria-level") ?? "2"));
    if (heading)
      this.line.prefix = `${"#".repeat(Math.min(6, Math.max(1, Number(heading) || 2)))} `;
    else if (element.localName === "li" || role === "listitem")
      this.line.prefix = bulletOf(element, style);
    if (display === "table-row" || role === "row") {
      // Tables also lay out whole pages.
      level.joined =
        isShort(element, 600) &&
        !element.querySelector("table, h1, h2, iframe");
      if (level.joined) this.line.prefix = "| ";
    } else if (display === "flex" && style.flexDirection === "row") {
      level.joined =
        element !== document.body &&
        isShort(element, 160) &&
        !element.querySelector("h1, h2, h3, h4, li, tr, p, iframe");
    }
  }

  /**
   * @param {Level} level
   * @param {CSSStyleDeclaration} style
   * @param {boolean} startsPointer
   */
  control(level, style, startsPointer) {
    const { element } = level;
    if (element instanceof HTMLLabelElement && element.control)
      return this.label(level, element.control);
    const given = roleOf(element);
    if (!given && scrollHint(element, style)) {
      this.add({ text: regionNameOf(element), element, role: "region" });
      return level.joined ? undefined : this.breakLine();
    }
    const role =
      given ||
      (level.labelling
        ? ""
        : scriptedRoleOf(element, startsPointer, this.options.listeners));
    if (
      element instanceof HTMLImageElement &&
      (this.options.images || (!role && clean(element.alt) && !level.labelling))
    ) {
      return this.add({
        text: cut(clean(element.alt), LONGEST_NAME),
        element,
        role: "image",
      });
    }
    const described =
      !role &&
      !level.labelling &&
      element.matches("svg, [role=img]") &&
      givenNameOf(element);
    if (described)
      this.add({ text: cut(described, LONGEST_NAME), element, role: "image" });
    if (!role) return;
    const name = nameOf(element);
    if (!name && !given && !element.getClientRects()[0]?.height) return;
    const whole =
      isTextField(element) || element.matches("select, canvas, video, audio");
    const holdsMore =
      !whole &&
      (!isShort(element, LONGEST_NAME - 20) ||
        (element.firstElementChild && element.querySelector(NESTED_CONTROLS)));
    this.add({ text: name, element, role });
    if (!holdsMore && !(this.options.images && !whole)) level.children = [];
  }

  /**
   * @param {Level} level
   * @param {HTMLElement} control
   */
  label(level, control) {
    const standsIn =
      control.matches("[type=checkbox], [type=radio], [type=file]") &&
      !isShown(control);
    if (standsIn && !this.placed.has(control)) {
      this.placed.add(control);
      this.add({
        text: nameOf(control),
        element: control,
        role: roleOf(control),
      });
    }
    level.labelling =
      (standsIn ||
        isShown(control) ||
        getComputedStyle(control).opacity === "0") &&
      !givenNameOf(control) &&
      control.localName !== "button" &&
      isShort(level.element, LONGEST_NAME - 20);
  }

  /**
   * Styled controls lie transparent over their picture, and file fields hide behind a button.
   * @param {Element} element
   * @param {CSSStyleDeclaration} style
   */
  hiddenControl(element, style) {
    const keys =
      this.options.controls && style.display !== "none"
        ? element.querySelector(":scope > textarea")
        : null;
    if (keys && editorAround(keys))
      return this.add({
        text: nameOf(keys) || "editor",
        element: keys,
        role: "textbox",
      });
    if (
      !this.options.controls ||
      !element.matches(
        "[type=checkbox], [type=radio], [type=file], [type=range], select",
      )
    )
      return;
    const overlaid =
      style.opacity === "0" &&
      element.clientWidth > 1 &&
      touchesViewportColumn(element);
    const shownAtLabel =
      element.localName === "input" &&
      element.getAttribute("type") !== "range" &&
      labelsOf(element).some(isShown);
    if (!shownAtLabel && (overlaid || element.matches("[type=file]")))
      this.add({ text: nameOf(element), element, role: roleOf(element) });
  }

  /** @param {Element} frame */
  frame(frame) {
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
    if (
      !piece.role &&
      !this.line.pieces.length &&
      !this.line.preformatted &&
      !piece.text.trim()
    )
      return;
    this.line.pieces.push(piece);
    this.lineSize += piece.text.length + (piece.role ? CONTROL_SIZE : 0);
    if (
      this.lineSize > LONGEST_LINE &&
      (piece.role ||
        /\D\s$/.test(piece.text) ||
        this.lineSize > 2 * LONGEST_LINE)
    )
      this.breakLine();
  }

  breakLine() {
    if (
      this.line.pieces.some((piece) => piece.role || /[^\s|]/.test(piece.text))
    ) {
      this.lines.push(this.line);
      this.size += this.lineSize;
      this.line = { prefix: "", pieces: [] };
    } else {
      this.line = { prefix: this.line.prefix, pieces: [] };
    }
    this.lineSize = 0;
  }
}

/** @param {Element} element */
function isOutOfView(element) {
  const box = element.getBoundingClientRect();
  // An element can be smaller than what it holds.
  return (
    box.height > 0 &&
    (box.top >= innerHeight ||
      box.top + Math.max(box.height, element.scrollHeight) <= 0)
  );
}

/** @param {Element} element */
function touchesViewportColumn(element) {
  const box = element.getBoundingClientRect();
  return box.right > 0 && box.left < innerWidth;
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
  )
    return "- ";
  return `${list.start + [...list.children].indexOf(item)}. `;
}
