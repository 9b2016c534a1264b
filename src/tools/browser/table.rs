//! The table view of `browser_look`, in the reply or in a file.

use std::sync::Arc;
use std::time::Duration;

use tokio::time::Instant;

use super::Browsing;
use crate::browser::{Error, TableReading};
use crate::guard::outside::escape_controls;
use crate::locator::Locator;
use crate::store::saved_files::Place;
use crate::table::line_of;
use crate::text::shorten;
use crate::tools::{Halt, Result};

/// With `save`, the reply has this many rows, each of at most this many bytes.
const ROWS_SHOWN: usize = 3;
const LONGEST_ROW_SHOWN: usize = 300;
const TIME_TO_SAVE: Duration = Duration::from_secs(3);

pub struct TableRequest<'a> {
    /// The number of the table, or of anything in it.
    pub at: Option<u32>,
    pub part: u32,
    /// Only the rows that hold these words are wanted.
    pub words: Option<&'a str>,
    pub place: Option<Place>,
}

impl Browsing<'_> {
    pub(super) async fn show_table(&mut self, request: TableRequest<'_>) -> Result<()> {
        let tab = self.access.tab()?;
        let deadline = Instant::now() + self.call.patience().saturating_sub(TIME_TO_SAVE);
        let is_same = |last: &Arc<TableReading>| {
            request.part > 1 && request.at.is_none_or(|number| number == last.number)
        };
        let reading = match tab.last_table().filter(is_same) {
            Some(reading) => Some(reading),
            None => tab.read_table(request.at, deadline).await?,
        };
        let reading = reading.ok_or(Halt::StillRunning("scrolling of the table"))?;
        if reading.table.rows.is_empty() {
            return Err(Error::NoTable.into());
        }

        let target = Locator {
            role: Locator::TABLE.into(),
            name: reading.kind.clone(),
            ..Locator::default()
        };
        // Among tables that look alike, a later run too takes the largest.
        if request.at.is_some()
            || reading
                .others
                .iter()
                .all(|other| other.kind != reading.kind)
        {
            self.call.recorder.note_single_action("look", target);
        }

        let mut table = reading.table.clone();
        let mut count = format!(
            "{} rows and {} columns",
            table.rows.len(),
            table.headings.len()
        );
        if let Some(words) = request.words.map(str::to_lowercase) {
            table
                .rows
                .retain(|row| row.join(" ").to_lowercase().contains(&words));
            count += &format!(", of which {} rows match", table.rows.len());
        }
        self.call
            .reply
            .line(format!("The table [{}] has {count}.", reading.number));
        self.call.reply.lines(remarks(&reading));

        let headings = format!("{}\n", escape_controls(&line_of(&table.headings)));
        let lines = table
            .rows
            .iter()
            .map(|row| escape_controls(&line_of(row)).into_owned());
        match request.place {
            None => {
                self.show_part_of(&Vec::from_iter(lines).join("\n"), &headings, request.part)?
            }
            Some(place) => {
                let first: Vec<_> = lines
                    .take(ROWS_SHOWN)
                    .map(|line| shorten(&line, LONGEST_ROW_SHOWN))
                    .collect();
                let added = self.call.save_table(&place, table).await?;
                self.call.reply.line(format!(
                    "Saved {} new rows to {}, which now has {}. The first of this page:",
                    added.rows, place.name, added.total
                ));
                self.show_part_of(&first.join("\n"), &headings, 1)?;
            }
        }
        if request.part == 1 && !reading.others.is_empty() {
            self.list_other_tables(&reading);
        }
        Ok(())
    }

    fn list_other_tables(&mut self, reading: &TableReading) {
        let lines = reading.others.iter().map(|other| {
            format!(
                "[{}] {} rows: {}",
                other.number,
                other.rows,
                escape_controls(&other.name)
            )
        });
        self.call
            .reply
            .line("Give one of these as ref to read it instead:");
        self.call.reply.page(Vec::from_iter(lines).join("\n"));
    }
}

fn remarks(reading: &TableReading) -> Option<String> {
    let stated = reading.stated_rows;
    if reading.is_cut {
        Some("It has more rows than Errand reads at once.".into())
    } else if reading.has_gaps {
        Some("Some rows did not appear when they were scrolled to, and are missing.".into())
    } else if stated > reading.table.rows.len() as i64 {
        Some(format!(
            "It says that it has {stated} rows, so the rest may be on other pages."
        ))
    } else {
        None
    }
}
