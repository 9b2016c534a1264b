// Gathers the pieces that a walk finds into lines, and says each of the page's words once.

/* global ROWS, clean, cut, withoutUnseenText, writePieces */
/* exported LineWriter, ROW_PREFIX, leadOf, sizeOf */

/**
 * @typedef {object} Piece
 * @property {string} text Its words, or a control's name.
 * @property {Element} element
 * @property {string} [role] Set for a control.
 * @property {Text} [node] Where its words are drawn.
 * @property {Piece[]} [lead] For a control whose content is listed, the first words of that, which the outline names it by.
 * @property {boolean} [isEcho] A control already says these words.
 * @property {boolean} [isCellEdge]
 * @property {boolean} [isGuess] Set for a picture that only its markup names.
 * @property {boolean} [struck]
 * @property {Shift} [shift]
 * @property {Element} [found] The piece only gives the number of this text, which a search found.
 *
 * @typedef {{ prefix: string, pieces: Piece[], preformatted?: boolean, frame?: Element, field?: Element, followsGap?: boolean, remark?: string }} Line
 */

const LONGEST_LINE = 1200;
/** A row that is broken loses its columns, so it may fill most of a part. */
const LONGEST_ROW = 5000;
const ROW_PREFIX = "| ";
const LONGEST_LEAD = 200;
/** How much of its name a control repeats when no words of its own can name it. */
const SHORT_NAME = 32;
/** What a number, a role and a state add to a line, roughly. */
const CONTROL_SIZE = 16;

class LineWriter {
  constructor() {
    /** @type {Line[]} */
    this.lines = [];
    /** @type {Line} */
    this.line = { prefix: "", pieces: [] };
    this.lineSize = 0;
    this.size = 0;
    /** Whether a block has been left out since the last line. */
    this.hasSkipped = false;
    /** Whether the last text was a label for screen readers. A row of them would be a message. */
    this.followsLabel = false;
    /** @type {Piece | null} A control that is listed at its first words, so that they are said once. */
    this.waiting = null;
    /** @type {Piece | null} The control that the text now being walked names. */
    this.leading = null;
    /** The state of a row that is no control, which goes after its first line. */
    this.remark = "";
    /** @type {{ struck?: boolean, shift?: Shift, echoes?: boolean }} How the text that is being added is drawn. */
    this.marks = {};
  }

  get isInRow() {
    return this.line.prefix === ROW_PREFIX;
  }

  /** @param {string} words */
  note(words) {
    this.breakLine();
    this.lines.push({ prefix: words, pieces: [] });
  }

  /** @param {Piece} piece */
  add(piece) {
    if (piece.node) this.placeText(piece);
    else this.leading = null;
    // What a card holds after a link or a button of its own is seldom its title.
    const comesFirst =
      /^(link|button)$/.test(piece.role ?? "") && !this.isInRow;
    if (comesFirst && /\p{L}{2}/u.test(piece.element.textContent ?? "")) {
      this.addWaiting();
    }

    const startsLine = !this.line.pieces.length && !this.line.preformatted;
    if (startsLine && !piece.role && !piece.text.trim()) return;

    if (piece.role) this.followsLabel = false;
    this.line.pieces.push(piece);
    this.lineSize += sizeOf(piece);
    if (this.lineSize <= (this.isInRow ? LONGEST_ROW : LONGEST_LINE)) return;

    const isGoodBreak = piece.role || /\D\s$/.test(piece.text);
    if (isGoodBreak || this.lineSize > 2 * LONGEST_LINE) this.breakLine();
  }

  /**
   * Avoids breaking after a digit, so that a card number stays on one line and is recognised.
   * @param {string} text
   * @param {Element} element
   * @param {Text} node
   */
  addWrapped(text, element, node) {
    while (text.length > LONGEST_LINE && !this.isInRow) {
      const space = text.slice(0, LONGEST_LINE).search(/\D \S*$/) + 1;
      const end = space > 0 ? space : LONGEST_LINE;
      this.add({ text: text.slice(0, end), element, node });
      this.breakLine();
      text = text.slice(end);
    }
    this.add({ text, element, node });
  }

  /**
   * @param {string[] | undefined} fillers
   * @param {Element} element
   */
  addFillers(fillers, element) {
    for (const text of fillers ?? []) {
      this.add({ text, element });
      this.add({ text: " | ", element, isCellEdge: true });
    }
  }

  breakLine() {
    this.leading = null;
    const hasContent = this.line.pieces.some(
      (piece) => piece.role || /[^\s|]/.test(piece.text),
    );
    if (hasContent) {
      this.line.followsGap = this.hasSkipped;
      this.line.remark = this.remark;
      this.remark = "";
      this.hasSkipped = false;
      this.lines.push(this.line);
      this.size += this.lineSize;
      this.line = { prefix: "", pieces: [] };
    } else {
      this.line = { prefix: this.line.prefix, pieces: [] };
    }
    this.lineSize = 0;
  }

  /**
   * Gives a piece of text its marks, and to the control that it names.
   * @param {Piece} piece
   */
  placeText(piece) {
    const { struck, shift, echoes } = this.marks;
    piece.struck = struck;
    piece.shift = shift;
    piece.isEcho = echoes;

    const control = this.waiting;
    if (control && !echoes && canName(piece.text)) {
      if (piece.text.length > LONGEST_LEAD || this.line.preformatted) {
        return this.addWaiting();
      }
      this.waiting = null;
      control.lead = [];
      this.add(control);
      this.leading = control;
    }

    const lead = this.leading?.lead;
    if (!lead) return;
    const length = lead.reduce((sum, each) => sum + each.text.length, 0);
    if (length + piece.text.length > LONGEST_LEAD) {
      this.leading = null;
      return;
    }
    lead.push({ ...piece, struck: struck && !this.leading?.struck });
    piece.isEcho = true;
  }

  /**
   * Lists the control that waits, since no words of its own have come to name it.
   * @param {string} [name]
   */
  addWaiting(name) {
    const control = this.waiting;
    if (!control) return;
    this.waiting = null;
    const { text, element } = control;
    name ??= cut(withoutUnseenText(text, element), SHORT_NAME);
    control.lead = [{ text: name, element }];
    if (this.isInRow && element.matches(ROWS)) {
      this.line.pieces.unshift(control);
    } else this.add(control);
  }
}

/**
 * A number or someone's initials would make a poor name.
 * @param {string} text
 */
function canName(text) {
  return /\p{L}/u.test(text) && !/^\s*[A-Z]{1,2}\s*$/.test(text);
}

/**
 * The words that the outline names a control by, where they are only the start of its name.
 * @param {Piece} control
 */
function leadOf({ lead = [] }) {
  return clean(writePieces(lead, (piece) => piece.text));
}

/** @param {Piece} piece */
function sizeOf(piece) {
  if (piece.lead) return CONTROL_SIZE;
  return piece.text.length + (piece.role ? CONTROL_SIZE : 0);
}
