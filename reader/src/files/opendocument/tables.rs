//! Reads an OpenDocument table or sheet. A row or a cell may stand for a million like it, so only
//! those with content are repeated, and each of them is counted first.

use super::Reader;
use crate::files::grid::Grid;
use crate::files::report::Remark;
use crate::files::xml::{Element, Node};
use crate::files::{Error, Limit};

#[derive(Default)]
struct Table {
    grid: Grid,
    next_row: usize,
    filled_cells: usize,
}

impl<'a> Reader<'a, '_> {
    pub(super) fn table(&mut self, node: Node<'a, 'a>) -> Result<String, Error> {
        let mut table = Table::default();
        self.add_rows(node, &mut table)?;
        table.grid.html(&mut self.report)
    }

    fn add_rows(&mut self, group: Node<'a, 'a>, table: &mut Table) -> Result<(), Error> {
        for node in group.children() {
            if matches!(node.attr("visibility"), Some("collapse" | "filter")) {
                self.report.remark(Remark::HiddenCells);
            }
            match node.name() {
                "table-row" => self.add_row(node, table)?,
                "table-header-rows" if table.next_row == 0 => {
                    self.add_rows(node, table)?;
                    table.grid.heading_rows = table.next_row;
                }
                name if name.starts_with("table-") => self.add_rows(node, table)?,
                _ => {}
            }
        }
        Ok(())
    }

    fn add_row(&mut self, row: Node<'a, 'a>, table: &mut Table) -> Result<(), Error> {
        let rows = table.next_row..table.next_row + repeats(row, "number-rows-repeated");
        table.next_row = rows.end;
        let mut next_column = 0;
        for cell in row
            .children()
            .filter(|node| node.name().ends_with("table-cell"))
        {
            let columns = next_column..next_column + repeats(cell, "number-columns-repeated");
            next_column = columns.end;
            let html = self.cell(cell)?;
            if html.is_empty() {
                continue;
            }

            let copies = rows.len().saturating_mul(columns.len());
            table.filled_cells = table.filled_cells.saturating_add(copies);
            Limit::Cells.check(table.filled_cells)?;
            self.report
                .count_bytes(html.len().saturating_mul(copies - 1))?;
            let height = cell.number("number-rows-spanned");
            let width = cell.number("number-columns-spanned");
            for row in rows.clone() {
                for column in columns.clone() {
                    table.grid.set((row, column), html.clone());
                    table.grid.span((row, column), height, width);
                }
            }
        }
        Ok(())
    }

    /// A cell holds its text as it is shown, with its currency or percent sign.
    fn cell(&mut self, cell: Node<'a, 'a>) -> Result<String, Error> {
        let mut html = self.html(cell)?;
        // A date as it is shown, such as 01/02/30, can be read in several ways.
        if let Some(date) = cell.attr("date-value") {
            html = self
                .report
                .text(&date.trim_end_matches("T00:00:00").replace('T', " "))?;
        } else if let Some(value) = cell.attr("value").filter(|_| html.is_empty()) {
            html = self.report.text(value)?;
        }
        if self.styles.look(cell).marks().struck && !html.is_empty() {
            html = format!("<del>{html}</del>");
        }
        Ok(html)
    }
}

fn repeats(node: Node, attribute: &str) -> usize {
    node.number::<u32>(attribute).unwrap_or(1).max(1) as usize
}
