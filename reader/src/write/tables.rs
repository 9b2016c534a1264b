//! Writes a table with each cell under its heading.

use dom_query::NodeRef;

use super::grid::{Grid, Place};
use super::lines::Gap;
use super::{Style, Writer};

/// What stands where the cell to the left, or the one above, goes on. The browser's outline has the
/// same signs.
const FROM_LEFT: &str = "←";
const FROM_ABOVE: &str = "↑";
/// A heading over several columns is repeated in each, unless it is longer than this.
const LONGEST_REPEATED: usize = 80;
/// Short rows are filled up to this many columns. Past it, that would only add bulk.
const WIDEST_FILLED: usize = 40;
const NOT_ALIGNED: &str =
    "(This table has too many merged cells to lay out, so a cell may not be under its heading.)";

impl Writer {
    pub(super) fn table(&mut self, table: &NodeRef<'_>) {
        for caption in table
            .children_it(false)
            .filter(|child| child.has_name("caption"))
        {
            self.block(&caption);
        }
        let grid = Grid::of(table);
        let (headings, body) = grid.rows.split_at(grid.heading_rows);
        let (titles, headings) = self.split_titles(headings);
        let headings = self.headings(headings);
        let rows = self.rows(body);
        let width = rows.iter().chain([&headings]).map(Vec::len).max();
        let width = width.unwrap_or_default();

        let warning = (!grid.is_aligned).then(|| NOT_ALIGNED.to_owned());
        for line in titles.into_iter().chain(warning) {
            self.lines.part(Gap::Paragraph);
            self.lines.push(&line);
        }
        self.lines.part(Gap::Paragraph);
        let has_headings = headings.iter().any(|heading| !heading.is_empty());
        // Markdown has no table without headings, and a row of values must not pass for them.
        if self.draws_tables() && (has_headings || !rows.is_empty()) {
            self.row(headings, width);
            self.row(vec!["---".into(); width], width);
        } else if has_headings {
            self.row(headings, 0);
        }
        for row in rows {
            self.row(row, width.min(WIDEST_FILLED));
        }
        self.lines.part(Gap::Paragraph);
    }

    fn draws_tables(&self) -> bool {
        self.style == Style::Markdown && !self.is_in_a_cell
    }

    /// One heading across the whole table is its title, and no column's heading.
    fn split_titles<'g, 'a>(
        &self,
        rows: &'g [Vec<Place<'a>>],
    ) -> (Vec<String>, &'g [Vec<Place<'a>>]) {
        let title_of = |row: &Vec<Place<'_>>| match &row[..] {
            [Place::Cell(cell), rest @ ..] if !rest.is_empty() => {
                let spans_all = rest.iter().all(|place| matches!(place, Place::FromLeft));
                spans_all.then(|| self.cell(cell))
            }
            _ => None,
        };
        let titles: Vec<_> = rows.iter().map_while(title_of).collect();
        let rest = &rows[titles.len()..];
        (titles, rest)
    }

    /// Several rows of headings become one, such as `2024 / May`.
    fn headings(&self, rows: &[Vec<Place<'_>>]) -> Vec<String> {
        let mut headings: Vec<String> = Vec::new();
        for row in rows {
            headings.resize(headings.len().max(row.len()), String::new());
            let mut last = String::new();
            for (heading, place) in headings.iter_mut().zip(row) {
                match place {
                    Place::Cell(cell) => last = self.cell(cell),
                    Place::FromLeft if last.len() > LONGEST_REPEATED => last = FROM_LEFT.into(),
                    Place::FromLeft => {}
                    Place::FromAbove | Place::Empty => last.clear(),
                }
                if !heading.is_empty() && !last.is_empty() {
                    heading.push_str(" / ");
                }
                heading.push_str(&last);
            }
        }
        headings
    }

    fn rows(&self, grid: &[Vec<Place<'_>>]) -> Vec<Vec<String>> {
        let mut rows: Vec<Vec<String>> = Vec::with_capacity(grid.len());
        for places in grid {
            let mut row: Vec<String> = Vec::with_capacity(places.len());
            for (column, place) in places.iter().enumerate() {
                // An empty cell is empty in all the places that it spans.
                let pointing_at = |other: Option<&String>, sign: &str| match other {
                    Some(other) if other.is_empty() => String::new(),
                    _ => sign.to_owned(),
                };
                row.push(match place {
                    Place::Cell(cell) => self.cell(cell),
                    Place::FromLeft => pointing_at(row.last(), FROM_LEFT),
                    Place::FromAbove => {
                        pointing_at(rows.last().and_then(|above| above.get(column)), FROM_ABOVE)
                    }
                    Place::Empty => String::new(),
                });
            }
            rows.push(row);
        }
        rows.retain(|row| row.iter().any(|cell| !cell.is_empty()));
        rows
    }

    /// A cell's content on one line.
    fn cell(&self, cell: &NodeRef<'_>) -> String {
        let mut writer = Writer::new(self.style);
        writer.is_in_a_cell = true;
        writer.children(cell);
        let text = writer.lines.finish();
        let lines: Vec<_> = text.lines().filter(|line| !line.is_empty()).collect();
        match self.style {
            Style::Markdown if self.is_in_a_cell => lines.join(" "),
            Style::Markdown => lines.join("<br>").replace('|', "\\|"),
            Style::Text => lines.join(" ⏎ ").replace('\t', " "),
        }
    }

    fn row(&mut self, mut cells: Vec<String>, width: usize) {
        let line = if self.draws_tables() {
            cells.resize(cells.len().max(width), String::new());
            let padded = cells.iter().map(|cell| match cell.as_str() {
                "" => "| ".to_owned(),
                _ => format!("| {cell} "),
            });
            padded.collect::<String>() + "|"
        } else if self.is_in_a_cell {
            cells.join("; ")
        } else {
            cells.join("\t")
        };
        self.lines.push_line(&line);
    }
}
