//! The table view: a table, a grid or a list of like cards as rows, without its secrets.

use std::sync::Arc;

use serde::Deserialize;
use serde_json::json;
use tokio::time::Instant;

use crate::browser::action::target;
use crate::browser::script::Element;
use crate::browser::{Error, Result, Tab};
use crate::guard::Secrets;
use crate::guard::fields::Field;
use crate::guard::outside::without_unseen;
use crate::guard::secrets::MASK;
use crate::table::Table;

pub struct TableReading {
    pub table: Table,
    /// It has more rows than are read.
    pub is_cut: bool,
    /// Some rows did not appear when they were scrolled to.
    pub has_gaps: bool,
    /// How many rows a grid says that it has. It is 0 or less if it does not say.
    pub stated_rows: i64,
    /// The number of what holds it.
    pub number: u32,
    pub kind: String,
    /// The page's other tables, the largest first.
    pub others: Vec<FoundTable>,
}

#[derive(Clone, Deserialize)]
pub struct FoundTable {
    pub number: u32,
    /// How many rows are drawn.
    pub rows: usize,
    pub name: String,
    /// What stays the same while its rows change: its caption and headings, or its cards' markup.
    pub kind: String,
    size: f64,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Read {
    headings: Vec<String>,
    rows: Vec<Vec<Cell>>,
    is_cut: bool,
    has_gaps: bool,
    stated_rows: i64,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Cell {
    Text(String),
    WithField { text: String, field: Box<Field> },
}

impl Tab {
    /// The table that was read last, unless a step or another page has come since.
    pub fn last_table(&self) -> Option<Arc<TableReading>> {
        self.state.lock().table.clone()
    }

    /// Reads the table at this element, or else the page's largest. It gives `None` at the deadline,
    /// and the same call then goes on from there.
    pub async fn read_table(
        &self,
        at: Option<u32>,
        deadline: Instant,
    ) -> Result<Option<Arc<TableReading>>> {
        let mut found = self.find_tables(at).await?.into_iter();
        let (holder, first) = found.next().ok_or(Error::NoTable)?;
        let read = loop {
            if let Some(read) = self
                .evaluate_on::<Option<Read>>(&holder, "readTable", json!({}))
                .await?
            {
                break read;
            }
            if Instant::now() >= deadline {
                return Ok(None);
            }
        };

        let secrets = self.shared.session.secrets.clone();
        let others = found.map(|(_, table)| table).collect();
        let masking = tokio::task::spawn_blocking(move || TableReading {
            is_cut: read.is_cut,
            has_gaps: read.has_gaps,
            stated_rows: read.stated_rows,
            number: holder.number,
            kind: first.kind,
            others,
            table: without_secrets(read, &secrets),
        });
        let reading = Arc::new(masking.await.map_err(|_| Error::Ended)?);
        self.state.lock().table = Some(reading.clone());
        Ok(Some(reading))
    }

    /// Gives the numbers of the tables whose [`FoundTable::kind`] is this.
    pub(in crate::browser) async fn tables_named(&self, kind: &str) -> Result<Vec<u32>> {
        let tables = self.find_tables(None).await?.into_iter();
        let fitting = tables.filter(|(_, table)| table.kind == kind);
        Ok(fitting.map(|(_, table)| table.number).collect())
    }

    async fn find_tables(&self, at: Option<u32>) -> Result<Vec<(Element, FoundTable)>> {
        let documents = match at {
            Some(number) => vec![target::element(self, number)?.document],
            None => {
                // This links each frame that shows to its page.
                self.gather(
                    "snapshot",
                    &json!({"inView": false, "seen": false, "budget": 20_000}),
                )
                .await?;
                self.shown_documents().await?
            }
        };
        let mut all = Vec::new();
        for (index, document) in documents.iter().enumerate() {
            let search =
                self.evaluate::<Vec<FoundTable>>(document, "findTables", json!({"number": at}));
            let found = match index {
                0 => search.await?,
                _ => self.in_frame(search).await?.unwrap_or_default(),
            };
            all.extend(
                found
                    .into_iter()
                    .map(|table| (document.element(table.number), table)),
            );
        }
        if at.is_none() {
            all.sort_by(|(_, one), (_, other)| other.size.total_cmp(&one.size));
        }
        Ok(all)
    }
}

/// The guard knows a secret by its column's heading too, so it is given the table as it is drawn.
fn without_secrets(read: Read, secrets: &Secrets) -> Table {
    let text_of = |cell: Cell| match cell {
        Cell::Text(text) => text,
        Cell::WithField { text, field } => {
            let is_hidden = field.is_hidden() && !field.value.is_empty();
            format!("{} {text}", if is_hidden { MASK } else { &field.value })
                .trim()
                .into()
        }
    };
    let mut rows = vec![read.headings];
    for row in read.rows {
        rows.push(
            row.into_iter()
                .map(|cell| without_unseen(&text_of(cell)).into_owned())
                .collect(),
        );
    }

    let mut pieces = Vec::new();
    for row in &rows {
        pieces.extend(row.iter().flat_map(|cell| ["| ", cell, " "]));
        pieces.push("|\n");
    }
    let mut masked = secrets.mask_pieces(&pieces).into_iter();
    for row in &mut rows {
        for cell in row {
            if let Some(replacement) = masked.nth(1).flatten() {
                *cell = replacement;
            }
            masked.next();
        }
        masked.next();
    }
    let headings = rows.remove(0);
    Table::new(headings, rows)
}
