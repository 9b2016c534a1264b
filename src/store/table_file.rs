//! Saves a table as CSV or JSON. A further table that is saved to the same file adds its rows.

use std::error::Error;
use std::hash::{DefaultHasher, Hash, Hasher};

use serde_json::{Map, Value};

use super::saved_files::{Place, SavedFiles};
use crate::guard::files::SaveRefusal;
use crate::guard::spreadsheet::as_text;
use crate::table::Table;

pub const KINDS: &[&str] = &["csv", "json"];
const LARGEST_FILE: usize = 100_000_000;
/// Without this mark, Excel reads a CSV file in the system's old encoding.
const BYTE_ORDER_MARK: &str = "\u{feff}";

/// Identifies the rows that one call read.
#[derive(Clone, Copy, PartialEq)]
pub struct Batch {
    count: usize,
    hash: u64,
}

pub struct Added {
    pub rows: usize,
    /// How many rows the file has now.
    pub total: usize,
}

impl Batch {
    fn of(rows: &[Vec<String>]) -> Self {
        let mut hasher = DefaultHasher::new();
        rows.hash(&mut hasher);
        Self {
            count: rows.len(),
            hash: hasher.finish(),
        }
    }

    fn starts(self, rows: &[Vec<String>]) -> bool {
        rows.get(..self.count)
            .is_some_and(|start| Self::of(start) == self)
    }
}

impl SavedFiles {
    /// A page that is saved twice, or that has only grown since, adds no row a second time.
    pub fn add_table(&mut self, place: &Place, mut table: Table) -> Result<Added, SaveRefusal> {
        let mut batches = self.batches(place)?;
        let known = batches.iter().filter(|batch| batch.starts(&table.rows));
        let repeated = known.map(|batch| batch.count).max().unwrap_or(0);
        let mut whole = if batches.is_empty() {
            Table::default()
        } else {
            read(place).map_err(|cause| place.failed(cause))?
        };
        if place.is_of_kind("csv") {
            for heading in &mut table.headings {
                *heading = as_text(heading).into_owned();
            }
        }
        let shared = table
            .headings
            .iter()
            .filter(|heading| whole.headings.contains(heading));
        if 2 * shared.count() < whole.headings.len().min(table.headings.len()) {
            return Err(SaveRefusal::OtherColumns(place.name.clone()));
        }

        batches.push(Batch::of(&table.rows));
        table.rows.drain(..repeated);
        let rows = table.rows.len();
        whole.append(table);
        let bytes = encode(place, &whole).map_err(|cause| place.failed(cause))?;
        if bytes.len() > LARGEST_FILE {
            return Err(place.failed(format!("it would pass {} MB", LARGEST_FILE / 1_000_000)));
        }
        self.write_table(place, &bytes, batches)?;
        Ok(Added {
            rows,
            total: whole.rows.len(),
        })
    }
}

fn encode(place: &Place, table: &Table) -> Result<Vec<u8>, Box<dyn Error>> {
    if place.is_of_kind("json") {
        let object = |row: &Vec<String>| -> Map<String, Value> {
            let cells = row.iter().map(|cell| cell.as_str().into());
            table.headings.iter().cloned().zip(cells).collect()
        };
        let objects: Vec<_> = table.rows.iter().map(object).collect();
        return Ok(serde_json::to_vec_pretty(&objects)?);
    }
    let mut file = csv::Writer::from_writer(Vec::from(BYTE_ORDER_MARK));
    for row in std::iter::once(&table.headings).chain(&table.rows) {
        file.write_record(row.iter().map(|cell| as_text(cell).into_owned()))?;
    }
    Ok(file.into_inner()?)
}

fn read(place: &Place) -> Result<Table, Box<dyn Error>> {
    if place.is_of_kind("json") {
        let objects: Vec<Map<String, Value>> =
            serde_json::from_slice(&std::fs::read(&place.path)?)?;
        let text = |cell: &Value| cell.as_str().unwrap_or_default().to_owned();
        return Ok(Table {
            headings: objects
                .iter()
                .take(1)
                .flat_map(Map::keys)
                .cloned()
                .collect(),
            rows: objects
                .iter()
                .map(|row| row.values().map(text).collect())
                .collect(),
        });
    }
    let mut file = csv::Reader::from_path(&place.path)?;
    Ok(Table {
        headings: file.headers()?.iter().map(String::from).collect(),
        rows: file.deserialize().collect::<Result<_, _>>()?,
    })
}
