//! Writes a table from cells that know their places.
//!
//! Rows and columns that are wholly empty are left out, so a lone cell in a far corner of a sheet
//! costs no more than any other.

use std::collections::BTreeSet;
use std::ops::Range;

use super::Error;
use super::report::Report;

/// A row and a column, both counted from 0.
pub type Place = (usize, usize);

#[derive(Default)]
pub struct Grid {
    /// The rows before this one hold headings.
    pub heading_rows: usize,
    cells: Vec<(Place, String)>,
    /// The first and the last place of each merged cell.
    merges: Vec<(Place, Place)>,
}

#[derive(Clone, Copy)]
enum Slot<'a> {
    Empty,
    /// It is a part of a merged cell that began earlier.
    Covered,
    Cell {
        html: &'a str,
        rows: u32,
        columns: u32,
    },
}

impl Grid {
    pub fn set(&mut self, place: Place, html: String) {
        if html.trim().is_empty() {
            return;
        }
        // A cell of one paragraph needs no block inside it.
        let inner = html
            .strip_prefix("<p>")
            .and_then(|rest| rest.strip_suffix("</p>"));
        let inner = inner.filter(|inner| !inner.contains("<p>"));
        self.cells
            .push((place, inner.map(str::to_owned).unwrap_or(html)));
    }

    pub fn merge(&mut self, first: Place, last: Place) {
        if first != last {
            self.merges.push((first, last));
        }
    }

    /// Merges by the numbers of rows and columns that a cell spans.
    pub fn span(&mut self, first: Place, rows: Option<u16>, columns: Option<u16>) {
        let extra = |span: Option<u16>| usize::from(span.unwrap_or(1).saturating_sub(1));
        self.merge(first, (first.0 + extra(rows), first.1 + extra(columns)));
    }

    pub fn html(&self, report: &mut Report) -> Result<String, Error> {
        if self.cells.is_empty() {
            return Ok(String::new());
        }
        let rows = distinct(self.cells.iter().map(|(place, _)| place.0));
        let columns = distinct(self.cells.iter().map(|(place, _)| place.1));
        report.count_cells(rows.len().saturating_mul(columns.len()))?;

        let mut slots = vec![vec![Slot::Empty; columns.len()]; rows.len()];
        for ((row, column), html) in &self.cells {
            slots[position(&rows, *row)][position(&columns, *column)] = Slot::Cell {
                html,
                rows: 1,
                columns: 1,
            };
        }
        for (first, last) in &self.merges {
            let rows = between(&rows, first.0, last.0);
            let columns = between(&columns, first.1, last.1);
            // Merges that overlap would otherwise visit the same slots without end.
            report.count_cells(rows.len() * columns.len())?;
            cover(&mut slots, rows, columns);
        }

        let mut html = String::from("<table>");
        for (row, slots) in rows.iter().zip(&slots) {
            let tag = if *row < self.heading_rows { "th" } else { "td" };
            write_row(slots, tag, &mut html);
        }
        Ok(html + "</table>")
    }
}

fn distinct(numbers: impl Iterator<Item = usize>) -> Vec<usize> {
    let mut set = BTreeSet::new();
    set.extend(numbers);
    set.into_iter().collect()
}

fn position(sorted: &[usize], number: usize) -> usize {
    sorted.partition_point(|other| *other < number)
}

fn between(sorted: &[usize], first: usize, last: usize) -> Range<usize> {
    position(sorted, first)..sorted.partition_point(|other| *other <= last)
}

/// Makes one cell of an area, unless that would hide a value.
fn cover(slots: &mut [Vec<Slot>], rows: Range<usize>, columns: Range<usize>) {
    if rows.is_empty() || columns.is_empty() {
        return;
    }
    let area = &mut slots[rows.clone()];
    let Slot::Cell {
        html,
        rows: 1,
        columns: 1,
    } = area[0][columns.start]
    else {
        return;
    };
    let mut others = area.iter().flat_map(|row| &row[columns.clone()]).skip(1);
    if !others.all(|slot| matches!(slot, Slot::Empty)) {
        return;
    }

    for row in area.iter_mut() {
        row[columns.clone()].fill(Slot::Covered);
    }
    area[0][columns.start] = Slot::Cell {
        html,
        rows: rows.len() as u32,
        columns: columns.len() as u32,
    };
}

fn write_row(slots: &[Slot], tag: &str, output: &mut String) {
    output.push_str("<tr>");
    for slot in slots {
        match *slot {
            Slot::Covered => {}
            Slot::Empty => output.extend(["<", tag, "></", tag, ">"]),
            Slot::Cell {
                html,
                rows,
                columns,
            } => {
                output.extend(["<", tag]);
                if columns > 1 {
                    output.push_str(&format!(" colspan=\"{columns}\""));
                }
                if rows > 1 {
                    output.push_str(&format!(" rowspan=\"{rows}\""));
                }
                output.extend([">", html, "</", tag, ">"]);
            }
        }
    }
    output.push_str("</tr>");
}
