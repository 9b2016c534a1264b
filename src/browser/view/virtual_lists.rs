//! Carries a search on into lists and grids that draw only the rows near their view.

use std::sync::Arc;
use std::time::Duration;

use serde::Deserialize;
use serde_json::json;
use tokio::time::Instant;

use super::find::Matches;
use crate::browser::script::{Document, Element};
use crate::browser::{Result, Tab};

/// How long one search may scroll.
const SEARCH_TIME: Duration = Duration::from_secs(8);
const MOST_FRAMES_SEARCHED: usize = 8;

/// A list that is only partly drawn, and what a search made of it.
pub struct PartlyDrawn {
    number: u32,
    coverage: Coverage,
    lacks_columns: bool,
}

enum Coverage {
    OnlyDrawn,
    UpToMatch,
    /// The time ran out after this percentage.
    Share(u32),
    /// Some rows never came.
    WithGaps,
    Whole,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct List {
    number: u32,
    scrolls: bool,
    lacks_columns: bool,
}

#[derive(Deserialize)]
#[serde(
    tag = "kind",
    rename_all = "camelCase",
    rename_all_fields = "camelCase"
)]
enum Sweep {
    Paused {
        percent: u32,
        may_match: bool,
    },
    Ended {
        has_redrawn: bool,
        has_missed_rows: bool,
    },
}

impl Tab {
    /// Like [`Self::find_matches`], but if nothing drawn matches, virtual lists are scrolled to look.
    pub async fn find_by_scrolling(&self, words: &str) -> Result<(Matches, Vec<PartlyDrawn>)> {
        let mut matches = self.find_matches(words).await?;
        let deadline = Instant::now() + SEARCH_TIME;
        let mut partly_drawn = Vec::new();
        for document in self.shown_documents().await? {
            let request = json!({"everywhere": matches.lines.is_empty()});
            let listing = self.evaluate::<Vec<List>>(&document, "partlyDrawnLists", request);
            for list in self.in_frame(listing).await?.unwrap_or_default() {
                let coverage = if list.scrolls && matches.lines.is_empty() {
                    let scroller = document.element(list.number);
                    let sweeping = self.sweep(&scroller, words, deadline, &mut matches);
                    self.unless_leaving(sweeping).await?.flatten()
                } else {
                    Some(Coverage::OnlyDrawn)
                };
                partly_drawn.extend(coverage.map(|coverage| PartlyDrawn {
                    number: list.number,
                    coverage,
                    lacks_columns: list.lacks_columns,
                }));
            }
        }
        Ok((matches, partly_drawn))
    }

    /// The page, and the frames that a search has been through.
    pub(super) async fn shown_documents(&self) -> Result<Vec<Arc<Document>>> {
        let mut documents = vec![self.top_document().await?];
        let all: Vec<_> = self.state.lock().documents.values().cloned().collect();
        let frames = all.into_iter().filter(|document| !document.is_top());
        documents.extend(frames.take(MOST_FRAMES_SEARCHED));
        Ok(documents)
    }

    /// Gives `None` if the list turns out to have drawn all that it has.
    async fn sweep(
        &self,
        scroller: &Element,
        words: &str,
        deadline: Instant,
        matches: &mut Matches,
    ) -> Result<Option<Coverage>> {
        loop {
            let request = json!({"words": words});
            match self.evaluate_on(scroller, "sweepFor", request).await? {
                Sweep::Paused { percent, may_match } => {
                    // Only the real search says what matches, so that no secret is given away.
                    if may_match {
                        *matches = self.find_matches(words).await?;
                    }
                    if !matches.lines.is_empty() {
                        return Ok(Some(Coverage::UpToMatch));
                    }
                    if Instant::now() >= deadline {
                        return Ok(Some(Coverage::Share(percent)));
                    }
                }
                Sweep::Ended {
                    has_redrawn,
                    has_missed_rows,
                } => {
                    let coverage = if has_missed_rows {
                        Coverage::WithGaps
                    } else {
                        Coverage::Whole
                    };
                    return Ok(has_redrawn.then_some(coverage));
                }
            }
        }
    }
}

impl PartlyDrawn {
    /// What the agent is told.
    pub fn line(&self) -> String {
        let searched = match self.coverage {
            Coverage::OnlyDrawn => "The rest was not searched; scroll it for more.".into(),
            Coverage::UpToMatch => "It was scrolled to the first match, and may have more.".into(),
            Coverage::Share(percent) => {
                format!(
                    "Scrolling has searched {percent}% of it; the same find goes on from there."
                )
            }
            Coverage::WithGaps => "It was scrolled through, but some rows did not appear.".into(),
            Coverage::Whole => "All its rows were searched by scrolling.".to_owned(),
        };
        let columns = if self.lacks_columns {
            " Columns to the side are not drawn, and were not searched."
        } else {
            ""
        };
        let number = self.number;
        format!("Only part of the list [{number}] is drawn. {searched}{columns}")
    }
}
