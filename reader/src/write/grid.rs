//! Works out in which row and column each cell of a table stands, as a browser would.

use std::ops::Range;

use dom_query::NodeRef;

use crate::markup::{cells_of, rows_of};

/// HTML's own limit.
const WIDEST_SPAN: usize = 1_000;
/// Spans may fill this many places for each cell that the table really has, and `FREE_PLACES`
/// more. A real table stays far below that, and an odd one cannot grow with the square of its size.
const PLACES_PER_CELL: usize = 20;
const FREE_PLACES: usize = 2_000;

#[derive(Clone, Copy)]
pub enum Place<'a> {
    Cell(NodeRef<'a>),
    /// The cell to the left goes on here.
    FromLeft,
    /// The cell above goes on here.
    FromAbove,
    Empty,
}

pub struct Grid<'a> {
    /// A row may be shorter than others.
    pub rows: Vec<Vec<Place<'a>>>,
    /// How many of the first rows hold the columns' headings.
    pub heading_rows: usize,
    /// It is `false` where the spans were too many to follow.
    pub is_aligned: bool,
}

/// A cell, or the part of one that reaches down from an earlier row.
#[derive(Clone)]
struct Piece<'a> {
    place: Place<'a>,
    columns: Range<usize>,
    rows_left: usize,
}

impl<'a> Grid<'a> {
    pub fn of(table: &NodeRef<'a>) -> Self {
        let mut rows = rows_of(table);
        // A browser draws the head first and the foot last, wherever they are written.
        rows.sort_by_key(|row| (!is_in(row, "thead"), is_in(row, "tfoot")));
        let cells: Vec<_> = rows.iter().map(cells_of).collect();
        let heading_rows = count_heading_rows(&rows, &cells);

        let count: usize = cells.iter().map(Vec::len).sum();
        let most_places = count * PLACES_PER_CELL + FREE_PLACES;
        let aligned =
            pieces(&rows, &cells, most_places).and_then(|pieces| places(&pieces, most_places));
        let in_order = |row: Vec<_>| row.into_iter().map(Place::Cell).collect();
        Self {
            is_aligned: aligned.is_some(),
            rows: aligned.unwrap_or_else(|| cells.into_iter().map(in_order).collect()),
            heading_rows,
        }
    }
}

fn is_in(row: &NodeRef<'_>, section: &str) -> bool {
    row.parent().is_some_and(|parent| parent.has_name(section))
}

fn count_heading_rows(rows: &[NodeRef<'_>], cells: &[Vec<NodeRef<'_>>]) -> usize {
    let in_head = rows.iter().take_while(|row| is_in(row, "thead")).count();
    if in_head > 0 {
        return in_head;
    }

    let heads_columns = |cell: &NodeRef<'_>| {
        cell.has_name("th")
            && !cell
                .attr("scope")
                .is_some_and(|scope| scope.starts_with("row"))
    };
    let is_of_headings = |row: &&Vec<NodeRef<'_>>| {
        // Only the corner may be an empty `td`. After a heading, that is a row without a value.
        let is_corner = |cell: &&NodeRef<'_>| cell.has_name("td") && cell.text().trim().is_empty();
        let mut headings = row.iter().skip_while(is_corner).peekable();
        headings.peek().is_some() && headings.all(heads_columns)
    };
    let mut count = cells.iter().take_while(is_of_headings).count();
    if count == cells.len() {
        return count.min(1);
    }
    // One heading across the table, under the others, starts the first group of rows.
    while count > 1 && cells[count - 1].len() == 1 {
        count -= 1;
    }
    count
}

/// Gives each row's pieces from left to right, or `None` if there are more than `most`.
fn pieces<'a>(
    rows: &[NodeRef<'a>],
    cells: &[Vec<NodeRef<'a>>],
    most: usize,
) -> Option<Vec<Vec<Piece<'a>>>> {
    let mut laid_out: Vec<Vec<Piece<'a>>> = Vec::new();
    let mut count = 0;
    for (index, row) in rows.iter().enumerate() {
        // A span ends with its section.
        let section = |row: &NodeRef<'a>| row.parent().map(|parent| parent.id);
        let above = match laid_out.last() {
            Some(above) if section(&rows[index - 1]) == section(row) => &above[..],
            _ => &[],
        };
        let pieces = pieces_of_row(&cells[index], above);
        count += pieces.len();
        if count > most {
            return None;
        }
        laid_out.push(pieces);
    }
    Some(laid_out)
}

fn pieces_of_row<'a>(cells: &[NodeRef<'a>], above: &[Piece<'a>]) -> Vec<Piece<'a>> {
    let reaching_down = above.iter().filter(|piece| piece.rows_left > 0);
    let mut spans = reaching_down
        .map(|piece| Piece {
            place: Place::FromAbove,
            columns: piece.columns.clone(),
            rows_left: piece.rows_left - 1,
        })
        .peekable();

    let mut pieces = Vec::new();
    let mut column = 0;
    for cell in cells {
        while let Some(span) = spans.next_if(|span| span.columns.start <= column) {
            column = column.max(span.columns.end);
            pieces.push(span);
        }
        let width = span_of(cell, "colspan").clamp(1, WIDEST_SPAN);
        pieces.push(Piece {
            place: Place::Cell(*cell),
            columns: column..column + width,
            // A span of 0 reaches to the section's end.
            rows_left: span_of(cell, "rowspan").wrapping_sub(1),
        });
        column += width;
    }
    pieces.extend(spans);
    pieces
}

/// Browsers read the digits at the start, so `2;` and ` 2px` are 2.
fn span_of(cell: &NodeRef<'_>, name: &str) -> usize {
    let value = cell.attr(name).unwrap_or_default();
    let mut numbers = value.trim().split(|sign: char| !sign.is_ascii_digit());
    numbers
        .next()
        .and_then(|digits| digits.parse().ok())
        .unwrap_or(1)
}

/// A span may claim more columns than there are, so only those in which a cell starts are kept.
fn places<'a>(rows: &[Vec<Piece<'a>>], most: usize) -> Option<Vec<Vec<Place<'a>>>> {
    let mut starts: Vec<_> = rows
        .iter()
        .flatten()
        .map(|piece| piece.columns.start)
        .collect();
    starts.sort_unstable();
    starts.dedup();
    let kept_before = |column| starts.partition_point(|start| *start < column);

    let mut count = 0;
    let mut grid = Vec::with_capacity(rows.len());
    for row in rows {
        let mut places = Vec::new();
        for piece in row {
            let start = kept_before(piece.columns.start);
            if places.len() <= start {
                places.resize(start, Place::Empty);
                places.push(piece.place);
            }
            let goes_on = match piece.place {
                Place::Cell(_) => Place::FromLeft,
                other => other,
            };
            places.resize(places.len().max(kept_before(piece.columns.end)), goes_on);
        }
        count += places.len();
        if count > most {
            return None;
        }
        grid.push(places);
    }
    Some(grid)
}
