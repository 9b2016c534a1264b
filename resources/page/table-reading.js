// Reads a table, a grid or a list of cards as rows, and scrolls through one that draws only some.

/* global MOST_COLUMNS, Problem, SWEEP_SLICE_MS, Sweep, Walk, cellsOf, clean, closest, factsOf,
   headingRowsOf, iconInCell, isShown, isTextField, isVirtualList, kindOfElement, moveScroller,
   nextFrame, parentOf, scrollOffset, spareOf, tableSources, writePieces */
/* exported readTable */

/**
 * @typedef {string | { text: string, field: Field }} Cell Errand's guard decides whether a field's value shows.
 * @typedef {Map<number | string, Cell>} Cells A row's cells, by their columns.
 * @typedef {{ cells: Cells, text: string, place: number, height: number }} DrawnRow
 */

const MOST_TABLE_ROWS = 50000;
const LONGEST_CELL = 10000;
/** Some grids do not draw the row that lies under their headings, so a scroll leaves this much in view. */
const OVERLAP = 0.4;
const SORTING_SIGNS = /\s*[▲▼△▽↑↓⇅↕]+/gu;
/** An unfinished reading is taken up again within this time. */
const READING_KEPT_MS = 60000;
const ROW_INDEXES = [
  "aria-rowindex",
  "aria-posinset",
  "data-index",
  "data-item-index",
];
const COLUMN_WORDS =
  /title|name|price|amount|total|date|time|author|brand|description|summary|rating|review|status|stock|availability|category|tag|location|address|email|phone|count|label|badge|size/i;

/** @type {{ holder: Element, steps: AsyncGenerator<undefined, object>, at: number } | null} */
let tableReading = null;

/**
 * Reads on for a moment. It gives null while there is more to read.
 * @param {{ number: number }} request
 */
async function readTable({ number }) {
  const source = tableSources.get(number);
  if (!source) throw new Problem("gone", { number });
  const { holder } = source;
  const start = performance.now();
  if (
    tableReading?.holder !== holder ||
    start - tableReading.at > READING_KEPT_MS
  ) {
    tableReading = {
      holder,
      steps: new TableReader(source).readAll(),
      at: start,
    };
  }
  tableReading.at = start;

  while (performance.now() < start + SWEEP_SLICE_MS) {
    const step = await tableReading.steps.next();
    if (!step.done) continue;
    tableReading = null;
    return step.value;
  }
  return null;
}

class TableReader {
  /** @type {Map<number | string, string>} The heading of each column. */
  #columns = new Map();
  /** @type {Map<number, Cells>} The rows, by numbers that put them in order. */
  #rows = new Map();
  /** @type {Map<string, DrawnRow[]>} The rows that were drawn before the last scroll, by their text. */
  #lastDrawn = new Map();
  #drift = 0;
  /** @type {Set<number>} */
  #indexesSeen = new Set();
  #walk = new Walk({ controls: false, listeners: false, root: null });
  #hasGaps = false;
  #source;
  #scroller;

  /** @param {TableSource} source */
  constructor(source) {
    this.#source = source;
    const scrollers = source.rows().map((row) => parentOf(row));
    const virtual = [...new Set(scrollers)]
      .slice(0, 3)
      .map((each) => closest(each, isVirtualList));
    this.#scroller = virtual.find(Boolean) ?? null;
  }

  async *readAll() {
    const across = this.#sidewaysScroller();
    const left = across?.scrollLeft ?? 0;
    if (across) await slideTo(across, 0);
    let hasMore = true;
    while (hasMore) {
      if (!this.#source.areCards) this.#readHeadings();
      yield* this.#readDown();
      hasMore =
        across !== null &&
        (await slideTo(across, across.scrollLeft + 0.8 * across.clientWidth));
    }
    if (across) await slideTo(across, left);
    return this.#result();
  }

  /** What scrolls a grid that draws only some of its columns. */
  #sidewaysScroller() {
    const { holder, rows } = this.#source;
    const drawn = [...holder.querySelectorAll("[aria-colindex]")].map(
      (cell) => cell.ariaColIndex,
    );
    if (Number(holder.ariaColCount) <= new Set(drawn).size || !drawn.length) {
      return null;
    }
    const scrolls = (/** @type {Element} */ each) =>
      spareOf(each, false) > 1 &&
      /auto|scroll/.test(getComputedStyle(each).overflowX);
    return (
      rows()
        .map((row) => closest(row, scrolls))
        .find(Boolean) ?? null
    );
  }

  async *#readDown() {
    if (!this.#scroller) return yield* this.#readDrawnRows();
    // A frame that is out of view gets no scroll events.
    if (window !== top) this.#scroller.scrollIntoView({ block: "nearest" });
    const { origin } = new Sweep(this.#scroller);
    if (origin >= 1) await showRowsAt(this.#scroller, 0);
    this.#lastDrawn.clear();
    this.#drift = 0;

    const sweep = new Sweep(this.#scroller, OVERLAP);
    do yield* this.#readDrawnRows();
    while (this.#rows.size < MOST_TABLE_ROWS && (await sweep.advance()));
    this.#hasGaps ||= sweep.hasRedrawn && sweep.hasMissedRows;
    await showRowsAt(this.#scroller, origin);
  }

  #readHeadings() {
    const spans = new RowSpans();
    /** @type {Map<number, Set<string>>} */
    const words = new Map();
    for (const row of headingRowsOf(this.#source.holder)) {
      for (const { column, cell } of spans.placesIn(row)) {
        const text = this.#textOf(cell).replace(SORTING_SIGNS, "");
        words.set(column, (words.get(column) ?? new Set()).add(text));
      }
    }
    for (const [column, parts] of words) {
      const heading = [...parts].filter(Boolean).join(" / ");
      if (heading.length >= (this.#columns.get(column)?.length ?? 0)) {
        this.#columns.set(column, heading);
      }
    }
  }

  /** It pauses only where the page cannot redraw its rows meanwhile. */
  *#readDrawnRows() {
    const spans = new RowSpans();
    const rows = this.#source.rows().slice(0, MOST_TABLE_ROWS + 1);
    /** @type {DrawnRow[]} */
    const unnumbered = [];
    for (const [index, row] of rows.entries()) {
      const cells = this.#source.areCards
        ? this.#cellsOfCard(row)
        : this.#cellsOfRow(row, spans);
      const order = this.#scroller
        ? statedIndexOf(row)
        : Number(row.ariaRowIndex ?? index);
      if (order !== undefined && this.#scroller) this.#indexesSeen.add(order);
      if (![...cells.values()].some(Boolean)) continue;
      if (order === undefined) unnumbered.push(this.#placeOf(row, cells));
      else this.#keep(order, cells);
      if (!this.#scroller) yield;
    }
    this.#keepByPlace(unnumbered);
    yield;
  }

  /**
   * A grid may draw one row in several parts, and fill it in later.
   * @param {number} order
   * @param {Cells} cells
   */
  #keep(order, cells) {
    const kept = this.#rows.get(order) ?? new Map();
    this.#rows.set(order, kept);
    for (const [column, cell] of cells) {
      if (cell) kept.set(column, cell);
      if (cell && !this.#columns.has(column)) this.#columns.set(column, "");
    }
  }

  /**
   * @param {Element} row
   * @param {Cells} cells
   * @returns {DrawnRow}
   */
  #placeOf(row, cells) {
    const scroller = this.#scroller ?? row;
    const { top, left, height } = row.getBoundingClientRect();
    const isPage = scroller === document.scrollingElement;
    const viewTop = isPage ? 0 : scroller.getBoundingClientRect().top;
    // Cards that stand side by side are told apart by how far across they are.
    const place = top - viewTop + scrollOffset(scroller, true) + left / 100000;
    return { cells, text: JSON.stringify([...cells.values()]), place, height };
  }

  /**
   * A list that guesses its rows' heights moves them as it scrolls. A row that was drawn before the
   * scroll too shows by how much.
   * @param {DrawnRow[]} drawn
   */
  #keepByPlace(drawn) {
    if (!drawn.length) return;
    const byText = Map.groupBy(drawn, ({ text }) => text);
    const anchor = drawn.find(
      ({ text }) =>
        byText.get(text)?.length === 1 &&
        this.#lastDrawn.get(text)?.length === 1,
    );
    const anchorWas = anchor && this.#lastDrawn.get(anchor.text)?.[0];
    if (anchorWas) this.#drift = anchorWas.place - anchor.place;
    else if (drawn.every(({ text }) => !this.#lastDrawn.has(text))) {
      // Rows that are all new come after those before them, wherever they are drawn.
      const ends = [...this.#lastDrawn.values()]
        .flat()
        .map(({ place, height }) => place + height);
      const start = Math.min(...drawn.map(({ place }) => place));
      this.#drift = Math.max(this.#drift, Math.max(...ends) - start);
    }

    for (const row of drawn) {
      const place = row.place + this.#drift;
      const isThisRow = (/** @type {DrawnRow} */ other) =>
        Math.abs(other.place - place) < row.height / 2;
      row.place =
        this.#lastDrawn.get(row.text)?.find(isThisRow)?.place ?? place;
      this.#keep(row.place, row.cells);
    }
    this.#lastDrawn = byText;
  }

  /**
   * @param {Element} row
   * @param {RowSpans} spans
   * @returns {Cells}
   */
  #cellsOfRow(row, spans) {
    const places = spans.placesIn(row).filter(({ isFirst }) => isFirst);
    return new Map(
      places.map(({ column, cell }) => [column, this.#contentOf(cell)]),
    );
  }

  /** @param {Element} element */
  #textOf(element) {
    const lines = this.#walk.linesOf(element);
    const texts = lines.map(({ pieces }) =>
      writePieces(pieces, ({ text }) => text),
    );
    return clean(texts.join(" ")).slice(0, LONGEST_CELL).toWellFormed();
  }

  /**
   * @param {Element} cell
   * @returns {Cell}
   */
  #contentOf(cell) {
    const text = this.#textOf(cell);
    if (!cell.firstElementChild && !cell.ariaChecked) return text;
    const field = [...cell.querySelectorAll("input, select, textarea")].find(
      (each) =>
        (isTextField(each) || each.localName === "select") && isShown(each),
    );
    if (field) return { text, field: factsOf(field) };
    if (text) return text;
    const box = cell.ariaChecked
      ? cell
      : cell.querySelector("[type=checkbox], [type=radio], [aria-checked]");
    if (box) {
      return box.matches(":checked, [aria-checked=true]")
        ? "checked"
        : "unchecked";
    }
    const picture = cell.querySelector("img[alt]");
    return clean(
      picture && isShown(picture)
        ? picture.getAttribute("alt")
        : iconInCell(cell)?.text,
    );
  }

  /**
   * Each part of a card that has words of its own is a column, known by its place in the card.
   * @param {Element} card
   * @returns {Cells}
   */
  #cellsOfCard(card) {
    const pieces = this.#walk
      .linesOf(card)
      .flatMap((line) => [...line.pieces, null]);
    /** @type {Map<Element, Piece[]>} */
    const parts = new Map();
    /** @type {Piece[]} */
    let last = [];
    for (const piece of pieces) {
      if (!piece?.text.trim()) {
        last.push({ text: " ", element: card });
        continue;
      }
      const part =
        closest(
          piece.element,
          (each) => each === card || !isWithinSentence(each),
        ) ?? card;
      last = parts.get(part) ?? [];
      last.push(piece);
      parts.set(part, last);
    }

    /** @type {Cells} */
    const cells = new Map();
    for (const [part, words] of parts) {
      const column = placeInCard(part, card);
      if (!this.#columns.has(column)) {
        if (this.#columns.size >= MOST_COLUMNS) continue;
        this.#columns.set(column, columnNameOf(part, card));
      }
      cells.set(
        column,
        clean(writePieces(words, ({ text }) => text)).toWellFormed(),
      );
    }
    const link =
      card.closest("a") ??
      card.querySelector(":is(h1, h2, h3, h4, h5, h6) a") ??
      card.querySelector("a[href]");
    if (link instanceof HTMLAnchorElement && link.href.startsWith("http")) {
      this.#columns.set("link", "link");
      cells.set("link", link.href);
    }
    return cells;
  }

  #result() {
    const columns = [...this.#columns.keys()];
    if (this.#source.areCards) {
      columns.sort(
        (one, other) => Number(one === "link") - Number(other === "link"),
      );
    } else columns.sort((one, other) => Number(one) - Number(other));
    const rows = [...this.#rows]
      .sort(([one], [other]) => one - other)
      .map(([, cells]) => cells);
    const used = columns.filter(
      (column) =>
        this.#columns.get(column) || rows.some((cells) => cells.has(column)),
    );
    return {
      headings: used.map((column) => this.#columns.get(column)),
      rows: rows
        .slice(0, MOST_TABLE_ROWS)
        .map((cells) => used.map((column) => cells.get(column) ?? "")),
      isCut: rows.length > MOST_TABLE_ROWS,
      hasGaps: this.#hasGaps || skipsANumber(this.#indexesSeen),
      statedRows: statedRowsOf(this.#source.holder),
    };
  }
}

/** @param {Element} row */
function statedIndexOf(row) {
  return ROW_INDEXES.map((name) => parseInt(row.getAttribute(name) ?? "")).find(
    Number.isFinite,
  );
}

/** @param {Set<number>} indexes */
function skipsANumber(indexes) {
  return [...indexes].filter((index) => !indexes.has(index + 1)).length > 1;
}

/**
 * A grid counts its headings among its rows.
 * @param {Element} holder
 */
function statedRowsOf(holder) {
  const count = Number(holder.ariaRowCount) || 0;
  return (
    count &&
    count - new Set(headingRowsOf(holder).map((row) => row.ariaRowIndex)).size
  );
}

/**
 * @param {Element} scroller
 * @param {number} offset
 */
async function showRowsAt(scroller, offset) {
  moveScroller(scroller, offset);
  await new Sweep(scroller).waitForRows();
}

/** Gives each row's cells their columns. A cell that spans rows counts in each of them. */
class RowSpans {
  /** @type {{ cell: Element, isFirst: boolean, rowsLeft: number }[]} For each column, the cell that reaches down into it. */
  #spans = [];

  /** @param {Element} row */
  placesIn(row) {
    if (!row.previousElementSibling) this.#spans = [];
    /** @type {{ column: number, cell: Element, isFirst: boolean }[]} */
    const places = [];
    for (const [column, span] of this.#spans.entries()) {
      if (span && span.rowsLeft-- > 0) places[column] = { ...span, column };
    }

    let column = 0;
    for (const cell of cellsOf(row)) {
      if (cell.ariaColIndex) column = Number(cell.ariaColIndex) - 1;
      else while (places[column]) column++;
      const isNative = cell instanceof HTMLTableCellElement;
      const width = isNative ? cell.colSpan : Number(cell.ariaColSpan ?? 1);
      const rowsLeft = isNative ? (cell.rowSpan || Infinity) - 1 : 0;
      for (
        let index = 0;
        index < width && column < MOST_COLUMNS;
        index++, column++
      ) {
        places[column] = { column, cell, isFirst: index === 0 };
        this.#spans[column] = { cell, isFirst: index === 0, rowsLeft };
      }
    }
    return places.filter(Boolean);
  }
}

/**
 * Scrolls sideways, waits for the columns, and says whether it moved.
 * @param {Element} scroller
 * @param {number} left
 */
async function slideTo(scroller, left) {
  const before = scroller.scrollLeft;
  scroller.scrollTo({ left, behavior: "instant" });
  for (let frames = 0; frames < 8; frames++) await nextFrame();
  return Math.abs(scroller.scrollLeft - before) >= 1;
}

/**
 * Whether it is only some of the words that its parent says.
 * @param {Element} element
 */
function isWithinSentence(element) {
  const siblings = [...(element.parentNode?.childNodes ?? [])];
  const hasWords = siblings.some(
    (node) => node instanceof Text && /[\p{L}\p{N}]/u.test(node.data),
  );
  return hasWords && getComputedStyle(element).display === "inline";
}

/**
 * @param {Element} part
 * @param {Element} card
 */
function placeInCard(part, card) {
  let place = "";
  for (let each = part; each !== card; each = parentOf(each) ?? card) {
    const kind = kindOfElement(each);
    const alike = [...(each.parentNode?.children ?? [])].filter(
      (other) => kindOfElement(other) === kind,
    );
    place = `/${kind} ${alike.indexOf(each)}${place}`;
  }
  return place;
}

/**
 * Cards have no headings, so a column is named by what the page's makers called it.
 * @param {Element} part
 * @param {Element} card
 */
function columnNameOf(part, card) {
  for (let each = part; each !== card; each = parentOf(each) ?? card) {
    const given =
      each.getAttribute("itemprop") ?? each.getAttribute("data-label");
    if (given) return clean(given);
    if (/^h[1-6]$/.test(each.localName)) return "title";
    if (each.localName === "time") return "date";
    const marks = `${each.getAttribute("class")} ${each.getAttribute("data-testid")}`;
    const word = marks
      .split(/[^a-zA-Z]+|(?=[A-Z])/)
      .findLast((name) => name === COLUMN_WORDS.exec(name)?.[0]);
    if (word) return word.toLowerCase();
  }
  return "text";
}
