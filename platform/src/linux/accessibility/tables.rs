//! Reads tables by row and column. A spreadsheet has billions of cells, so none is listed whole.

use std::ops::Range;

use futures::future::join_all;
use futures::join;

use super::walk::{Around, Walk, id_of, states_of};
use crate::accessibility::{LONGEST_VALUE, Node, Role};
use crate::screen::Rect;
use crate::system::atspi::{Client, Object, State};

/// No screen shows more rows or columns than these on either side of its middle.
const ROWS_AROUND: i32 = 70;
const COLUMNS_AROUND: i32 = 30;
/// A table with more columns is a sheet.
const WIDEST_LIST: i32 = 200;

impl Walk<'_> {
    /// Gives the headers and the cells that show. Of a sheet's empty cells, only the active one.
    pub(super) async fn cells_in_view(
        &self,
        table: &Object,
        node: &Node,
        around: Around<'_>,
    ) -> Vec<Node> {
        let client = self.client;
        let Some((rows, columns)) = client.table_size(table).await else {
            return Vec::new();
        };
        let is_sheet = columns > WIDEST_LIST;
        if node.bounds.width == 0 || (is_sheet && !self.limits.with_sheets) {
            return Vec::new();
        }
        let (row, column) = match self.index_in_view(table).await {
            Some(index) => client
                .row_and_column(table, index)
                .await
                .unwrap_or_default(),
            None => (0, 0),
        };
        let near = |middle: i32, reach: i32, end: i32| {
            (middle - reach).max(0)..middle.saturating_add(reach).min(end)
        };
        let view = node.bounds;
        let (rows, columns) = join!(
            self.those_in_view(table, near(row, ROWS_AROUND, rows), view, |row| (
                row, column
            )),
            self.those_in_view(
                table,
                near(column, COLUMNS_AROUND, columns),
                view,
                |column| (row.max(0), column)
            ),
        );

        let headers = columns.iter().filter(|_| !is_sheet).map(|column| async {
            let header = client.column_header(table, *column).await?;
            let states = client
                .states(&header)
                .await
                .filter(|states| states.has(State::Showing))?;
            Some(self.node(&header, Role::ColumnHeader, states, around).await)
        });
        let mut nodes = Vec::from_iter(join_all(headers).await.into_iter().flatten());
        for row in rows {
            let cells = columns
                .iter()
                .map(|column| self.cell(table, node, (row, *column), is_sheet));
            nodes.extend(join_all(cells).await.into_iter().flatten());
        }
        nodes
    }

    async fn those_in_view(
        &self,
        table: &Object,
        range: Range<i32>,
        view: Rect,
        place: impl Fn(i32) -> (i32, i32),
    ) -> Vec<i32> {
        let shown = range.map(|number| {
            let (row, column) = place(number);
            async move {
                let cell = self.client.cell(table, row, column).await?;
                (self.bounds(&cell, Some(view)).await.height > 0).then_some(number)
            }
        });
        join_all(shown).await.into_iter().flatten().collect()
    }

    async fn cell(
        &self,
        table: &Object,
        of_table: &Node,
        (row, column): (i32, i32),
        is_sheet: bool,
    ) -> Option<Node> {
        let cell = self.client.cell(table, row, column).await?;
        let (text, states) = join!(text_of(self.client, &cell), self.client.states(&cell));
        let (text, states) = (text?, states?);
        if is_sheet && text.is_empty() && !states.has(State::Focused) {
            return None;
        }
        let name = if is_sheet {
            self.client.name(&cell).await
        } else {
            String::new()
        };
        Some(Node {
            // The app makes a new element for a cell each time that it is asked for one.
            id: id_of((of_table.id, row, column)),
            role: Role::Cell,
            name,
            value: text.chars().take(LONGEST_VALUE).collect(),
            bounds: self.bounds(&cell, Some(of_table.bounds)).await,
            states: states_of(states),
            area: of_table.area,
            place: Some((row.unsigned_abs(), column.unsigned_abs())),
        })
    }
}

/// Gives `None` if any cell could not be read, since a gap would look like an empty cell.
pub async fn texts(
    client: &Client,
    table: &Object,
    rows: Range<u32>,
    columns: Range<u32>,
) -> Option<Vec<Vec<String>>> {
    let (last_row, last_column) = client.table_size(table).await?;
    let within = |range: Range<u32>, end: i32| range.start as i32..(range.end as i32).min(end);
    let mut block = Vec::new();
    for row in within(rows, last_row) {
        let texts = within(columns.clone(), last_column).map(|column| async move {
            text_of(client, &client.cell(table, row, column).await?).await
        });
        block.push(join_all(texts).await.into_iter().collect::<Option<_>>()?);
    }
    Some(block)
}

/// A list's cell has its words as its name, or in its parts beside an icon.
async fn text_of(client: &Client, cell: &Object) -> Option<String> {
    if let Some(text) = client.short_text(cell).await {
        return Some(text);
    }
    let parts = client.children(cell).await?;
    let mut names = join_all(parts.iter().chain([cell]).map(|part| client.name(part))).await;
    names.retain(|name| !name.is_empty());
    names.dedup();
    Some(names.join(" "))
}
