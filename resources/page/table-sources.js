// Finds what a page has that reads as rows: tables, grids, and lists of like cards.

/* global CELLS, ROWS, TABLES, childrenOf, clean, closest, cut, elementOf, givenNameOf, isShort,
   isShown, isWithin, numberOf, parentOf, phrasesIn */
/* exported cellsOf, findTables, headingRowsOf, kindOfElement, tableSources */

/**
 * @typedef {object} TableSource
 * @property {Element} holder
 * @property {boolean} areCards
 * @property {() => Element[]} rows Those that are drawn now, without the headings.
 * @property {number} size About how many cells it has.
 */

const MOST_ELEMENTS_SEARCHED = 60000;
const MOST_TABLES_LISTED = 6;
const CARDS_SAMPLED = 5;
const NOT_CARDS =
  "nav, body > header, body > footer, select, svg, pre, p, [role=menu], [role=menubar], [role=navigation], [role=tablist]";

/** @type {Map<number, TableSource>} What the last search found, by each holder's number. */
const tableSources = new Map();

/**
 * Lists the largest first. With a number, it lists what lies around that element, or else in it.
 * @param {{ number: number | null }} request
 */
function findTables({ number }) {
  const all = allTableSources().filter(({ size }) => size > 0);
  all.sort((one, other) => other.size - one.size);
  const found = number ? sourcesAt(elementOf(number), all) : all;

  tableSources.clear();
  const listed = [];
  for (const source of found) {
    const own = numberOf(source.holder);
    // The parts of a card may be like each other too.
    const isPart = [...tableSources.values()].some(
      (known) => source.areCards && isWithin(source.holder, known.holder),
    );
    // Two or three like things beside a real table are mostly its controls.
    const isSlight =
      source.areCards && listed.length > 0 && source.rows().length < 4;
    if (tableSources.has(own) || isPart || isSlight) continue;
    tableSources.set(own, source);
    const rows = source.rows();
    listed.push({
      number: own,
      size: source.size,
      rows: rows.length,
      name: tableNameOf(source.holder, rows[0]),
      kind: kindOfTable(source, rows[0]),
    });
    if (listed.length === MOST_TABLES_LISTED) break;
  }
  return listed;
}

/**
 * @param {Element} element
 * @param {TableSource[]} all
 */
function sourcesAt(element, all) {
  const own = all.filter(({ holder }) => holder === element);
  if (own.length) return own;
  const isInRow = (/** @type {TableSource} */ { rows, holder, areCards }) =>
    areCards
      ? rows().some((row) => isWithin(element, row))
      : isWithin(element, holder);
  const around = all.filter(isInRow);
  const inside = all.filter(({ holder }) => isWithin(holder, element));
  const innermostTable = around
    .filter(({ areCards }) => !areCards)
    .sort((one, other) => one.size - other.size)[0];
  if (innermostTable) return [innermostTable];
  return inside[0]?.size > (around[0]?.size ?? 0) || !around.length
    ? inside
    : around;
}

function allTableSources() {
  /** @type {TableSource[]} */
  const tables = [];
  /** @type {Map<string, Element[]>} */
  const kinds = new Map();
  let count = 0;
  /** @type {(element: Element, path: string, mayBeCard: boolean) => void} */
  const visit = (element, path, mayBeCard) => {
    if (element.matches(TABLES) && holdsData(element)) {
      if (isShown(element)) tables.push(sourceOfTable(element));
      return;
    }
    const own = `${path}/${kindOfElement(element)}`;
    mayBeCard &&= !element.matches(NOT_CARDS);
    if (mayBeCard && element.firstElementChild) {
      kinds.set(own, kinds.get(own) ?? []);
      kinds.get(own)?.push(element);
    }
    for (const child of childrenOf(element)) {
      if (child instanceof Element && ++count < MOST_ELEMENTS_SEARCHED) {
        visit(child, own, mayBeCard);
      }
    }
  };
  visit(document.body ?? document.documentElement, "", true);

  const cards = [...kinds.values()]
    .filter((alike) => alike.length > 1)
    .flatMap(sourceOfCards);
  return [...tables, ...cards];
}

/**
 * Later classes mostly tell a state, and digits in the first mostly count the rows.
 * @param {Element} element
 */
function kindOfElement(element) {
  const first = [...element.classList].find(
    (name) => !/^(odd|even|active|selected|first|last)$/.test(name),
  );
  return `${element.localName}.${first?.replace(/\d+/g, "") ?? ""}`;
}

/**
 * A table that holds others, and has no headings of its own, only lays a page out.
 * @param {Element} table
 */
function holdsData(table) {
  if (/^(presentation|none)$/.test(table.getAttribute("role") ?? "")) {
    return false;
  }
  if (!table.querySelector(ROWS)) return false;
  return !table.querySelector(TABLES) || ownRowsOf(table).some(isHeadingRow);
}

/** @param {Element} table */
function ownRowsOf(table) {
  const rows =
    table instanceof HTMLTableElement
      ? table.rows
      : table.querySelectorAll(ROWS);
  return [...rows].filter(
    (row) =>
      row.checkVisibility() || getComputedStyle(row).display === "contents",
  );
}

/** @param {Element} row */
function cellsOf(row) {
  const cells =
    row instanceof HTMLTableRowElement
      ? row.cells
      : row.querySelectorAll(CELLS);
  return [...cells].filter(
    (cell) =>
      cell.closest(ROWS) === row && getComputedStyle(cell).display !== "none",
  );
}

/** @param {Element} row */
function isHeadingRow(row) {
  if (row.parentElement?.localName === "thead") return true;
  const first = row.querySelector("th:not([scope=row]), [role=columnheader]");
  const isData = (/** @type {Element} */ cell) =>
    !cell.matches("th, [role=columnheader]") && !isShort(cell, 0);
  return first !== null && !cellsOf(row).some(isData);
}

/** @param {Element[]} rows */
function leadingHeadingsOf(rows) {
  const end = rows.findIndex((row) => !isHeadingRow(row));
  return end < 0 ? rows : rows.slice(0, end);
}

/**
 * A table whose headings stay in view often has them in a table of their own, just before it.
 * @param {Element} table
 */
function headingRowsOf(table) {
  const own = leadingHeadingsOf(ownRowsOf(table));
  if (
    own.some(
      (row) => row.getBoundingClientRect().height > 1 || !row.checkVisibility(),
    )
  ) {
    return own;
  }
  const frame = parentOf(parentOf(table) ?? table);
  const others = [...(frame?.querySelectorAll("table") ?? [])];
  const before = others[others.findIndex((other) => other === table) - 1];
  const rows = before ? ownRowsOf(before) : [];
  return rows.length && rows.every(isHeadingRow) ? rows : own;
}

/**
 * @param {Element} holder
 * @returns {TableSource}
 */
function sourceOfTable(holder) {
  const rows = () => {
    const all = ownRowsOf(holder);
    const body = all.slice(leadingHeadingsOf(all).length);
    // A grid may draw its headings in several parts.
    return holder instanceof HTMLTableElement
      ? body
      : body.filter((row) => !isHeadingRow(row));
  };
  const drawn = rows();
  const width = Math.max(
    0,
    ...drawn.slice(0, CARDS_SAMPLED).map((row) => cellsOf(row).length),
  );
  // A real table counts double, since cards are only a guess.
  return { holder, areCards: false, rows, size: 2 * drawn.length * width };
}

/**
 * @param {Element[]} alike Elements of one kind, at one depth.
 * @returns {TableSource[]}
 */
function sourceOfCards(alike) {
  const parents = new Set(alike.map(parentOf));
  if (2 * parents.size > alike.length) return [];
  const shown = alike.filter(
    (card) => card.checkVisibility() && !isShort(card, 0),
  );
  const sample = shown
    .slice(0, CARDS_SAMPLED)
    .map((card) => phrasesIn(card).length);
  const width = sample.reduce((sum, each) => sum + each, 0) / sample.length;
  if (shown.length < 2 || !isShown(shown[0])) return [];

  const last = shown[shown.length - 1];
  const holder = closest(parentOf(shown[0]), (each) => isWithin(last, each));
  if (!holder) return [];
  /** @type {string[]} */
  const path = [];
  for (let each = shown[0]; each !== holder; each = parentOf(each) ?? holder) {
    path.unshift(kindOfElement(each));
  }
  const rows = () =>
    cardsAlong(holder, path).filter((card) => card.checkVisibility());
  // A plain list counts only where nothing has columns.
  const size = width < 2 ? shown.length / 100 : shown.length * width;
  return [{ holder, areCards: true, rows, size }];
}

/**
 * @param {Element} holder
 * @param {string[]} path The kinds of the elements from below the holder down to a card.
 */
function cardsAlong(holder, path) {
  let found = [holder];
  for (const kind of path) {
    found = found
      .flatMap((each) => [...childrenOf(each)])
      .filter((child) => child instanceof Element)
      .filter((child) => kindOfElement(child) === kind);
  }
  return found;
}

/**
 * @param {Element} holder
 * @param {Element} firstRow
 */
function tableNameOf(holder, firstRow) {
  const caption =
    holder instanceof HTMLTableElement ? clean(holder.caption?.innerText) : "";
  const start = phrasesIn(firstRow)
    .map(({ words }) => words)
    .join(" ");
  return cut(givenNameOf(holder) || caption || start, 60);
}

/**
 * What stays the same while the rows change.
 * @param {TableSource} source
 * @param {Element} firstRow
 */
function kindOfTable({ holder, areCards }, firstRow) {
  const label =
    givenNameOf(holder) || clean(holder.querySelector("caption")?.innerText);
  if (areCards) return cut(clean(`${label} ${kindOfElement(firstRow)}`), 120);
  const heading = ownRowsOf(holder).find(isHeadingRow);
  const names = heading
    ? cellsOf(heading).map((cell) => clean(cell.textContent))
    : [];
  // A heading may carry a count, and an arrow while the table is sorted by it.
  const words = [label, ...names].join(" ").replace(/[^\p{L}\s]/gu, "");
  return cut(clean(words) || kindOfElement(holder), 120);
}
