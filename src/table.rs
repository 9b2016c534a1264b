//! Rows of text under headings.

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Table {
    /// No two are the same, and none is empty.
    pub headings: Vec<String>,
    /// Each is as long as the headings.
    pub rows: Vec<Vec<String>>,
}

impl Table {
    /// Names the columns that have no heading, and numbers those that share one.
    pub fn new(headings: Vec<String>, rows: Vec<Vec<String>>) -> Self {
        let mut distinct = Vec::<String>::new();
        for (position, heading) in (1..).zip(headings) {
            let heading = if heading.is_empty() {
                format!("column {position}")
            } else {
                heading
            };
            let numbered = (2..).map(|number| format!("{heading} {number}"));
            let mut names = std::iter::once(heading.clone()).chain(numbered);
            distinct.extend(names.find(|name| !distinct.contains(name)));
        }
        Self {
            headings: distinct,
            rows,
        }
    }

    /// Adds another's rows, each cell under the heading of the same name.
    pub fn append(&mut self, other: Self) {
        let mut columns = Vec::new();
        for heading in other.headings {
            let known = self.headings.iter().position(|own| *own == heading);
            columns.push(known.unwrap_or(self.headings.len()));
            if known.is_none() {
                self.headings.push(heading);
            }
        }
        let width = self.headings.len();
        for row in &mut self.rows {
            row.resize(width, String::new());
        }
        for cells in other.rows {
            let mut row = vec![String::new(); width];
            for (column, cell) in columns.iter().zip(cells) {
                row[*column] = cell;
            }
            self.rows.push(row);
        }
    }
}

/// A row as the outline writes it.
pub fn line_of(cells: &[String]) -> String {
    let cells: Vec<_> = cells.iter().map(|cell| cell.replace('|', r"\|")).collect();
    format!("| {} |", cells.join(" | "))
}
