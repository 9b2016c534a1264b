// Tells a table's rows and cells, and where each cell stands among the columns.

/* global cachedForNow, clean, holdsCodeBlock, isShort, seenWordsOf */
/* exported CELLS, MOST_COLUMNS, ROWS, TABLES, TableLayout, columnHeadingOf, isCell, isRowOfData */

const TABLES = "table, [role=table], [role=grid], [role=treegrid]";
const ROWS = "tr, [role=row]";
const CELLS =
  "td, th, [role=cell], [role=gridcell], [role=columnheader], [role=rowheader]";
const CELL_ROLE = /^(cell|gridcell|columnheader|rowheader)$/;
const LONGEST_PLAIN_ROW = 600;
/** Headings show that a table holds data, so its rows may be longer. */
const LONGEST_ROW_UNDER_HEADINGS = 3000;
const MOST_COLUMNS = 200;
/** How many rows are looked at to tell how wide a table is. */
const ROWS_MEASURED = 50;
/** What stands where the cell to the left, or the one above, goes on. */
const CONTINUED = { fromLeft: "←", fromAbove: "↑" };

/**
 * @param {Element} element
 * @param {string} display
 */
function isCell(element, display) {
  const tag = element.localName;
  if (display === "table-cell" || tag === "td" || tag === "th") return true;
  return CELL_ROLE.test(element.getAttribute("role") ?? "");
}

/**
 * Tables also lay out whole pages, and such a row must not become one line.
 * @param {Element} element
 * @param {string} display
 */
function isRowOfData(element, display) {
  const isRow =
    display === "table-row" ||
    element.localName === "tr" ||
    element.getAttribute("role") === "row";
  if (!isRow || holdsCodeBlock(element)) return false;

  const isPlain =
    isShort(element, LONGEST_PLAIN_ROW) &&
    !element.querySelector("table, h1, h2, iframe");
  if (isPlain) return true;
  const table = element.closest(TABLES);
  return (
    table !== null &&
    columnHeadingsIn(table).length > 1 &&
    isShort(element, LONGEST_ROW_UNDER_HEADINGS) &&
    !element.querySelector("table, iframe")
  );
}

const columnHeadingsIn = cachedForNow((/** @type {Element} */ table) => {
  if (!(table instanceof HTMLTableElement)) {
    return [...table.querySelectorAll("[role=columnheader]")];
  }
  if (table.tHead) return [...table.tHead.querySelectorAll("th, td")];

  const first = [...(table.rows[0]?.cells ?? [])];
  const areHeadings = first.every(
    (cell) => cell.localName === "th" || isShort(cell, 0),
  );
  return areHeadings ? first : [];
});

/**
 * The words of the heading that is drawn above a cell, or "".
 * @param {Element} cell
 */
function columnHeadingOf(cell) {
  const table = cell.closest(TABLES);
  if (!table) return "";
  const own = cell.getBoundingClientRect();
  const middle = own.left + own.width / 2;
  const heading = columnHeadingsIn(table).findLast((each) => {
    const { left, right } = each.getBoundingClientRect();
    return left <= middle && middle < right && !isShort(each, 0);
  });
  return heading && heading !== cell ? clean(seenWordsOf(heading)) : "";
}

/**
 * @typedef {object} Fillers What keeps a row's cells under their headings, where cells span others.
 * @property {string[]} leading The places before its first cell.
 * @property {Map<Element, string[]>} after The places after each cell.
 */

/** Lays out a table's rows from the top, only as far as they are asked for. */
class TableLayout {
  /** @type {Map<Element, Fillers>} */
  #rows = new Map();
  /** @type {{ rowsLeft: number, filler: string }[]} For each column, the cell that reaches down into it. */
  #spans = [];
  #table;
  #hasSpans;
  #width = 0;

  /** @param {HTMLTableElement} table */
  constructor(table) {
    this.#table = table;
    this.#hasSpans = table.querySelector("[colspan], [rowspan]") !== null;
    if (!this.#hasSpans) return;

    // A span may claim more columns than there are, so only a cell's start widens the table.
    this.#width = MOST_COLUMNS;
    let lastStart = 0;
    for (let index = 0; index < ROWS_MEASURED && table.rows[index]; index++) {
      lastStart = Math.max(lastStart, this.#layOut(table.rows[index]));
    }
    this.#width = lastStart + 1;
    this.#rows.clear();
    this.#spans = [];
  }

  /** @param {Element} row */
  fillersOf(row) {
    while (this.#hasSpans && !this.#rows.has(row)) {
      const count = this.#rows.size;
      const next = this.#table.rows[count];
      // The page may have changed its rows since the last part was read.
      if (!next || this.#rows.has(next)) break;
      this.#layOut(next);
    }
    return this.#rows.get(row);
  }

  /**
   * Returns the column in which the row's last cell starts.
   * @param {HTMLTableRowElement} row
   */
  #layOut(row) {
    /** @type {Fillers} */
    const fillers = { leading: [], after: new Map() };
    this.#rows.set(row, fillers);
    if (!row.previousElementSibling) this.#spans = [];
    if (getComputedStyle(row).display === "none") return 0;

    let places = fillers.leading;
    let column = 0;
    let lastStart = 0;
    const passSpans = () => {
      for (; this.#spans[column]?.rowsLeft > 0; column++) {
        this.#spans[column].rowsLeft--;
        places.push(this.#spans[column].filler);
      }
    };
    for (const cell of row.cells) {
      if (getComputedStyle(cell).display === "none") continue;
      passSpans();
      places = [];
      fillers.after.set(cell, places);
      lastStart = column;

      const width = Math.max(1, Math.min(cell.colSpan, this.#width - column));
      const rowsLeft = (cell.rowSpan || Infinity) - 1;
      const isBlank = (width === 1 && !rowsLeft) || isShort(cell, 0);
      for (let index = 0; index < width; index++) {
        const filler = isBlank ? "" : CONTINUED.fromAbove;
        this.#spans[column++] = { rowsLeft, filler };
        if (index > 0) places.push(isBlank ? "" : CONTINUED.fromLeft);
      }
    }
    passSpans();
    for (const span of this.#spans.slice(column)) span.rowsLeft--;
    return lastStart;
  }
}
