//! Finds what a routine's step was recorded on, and waits for it.

use std::sync::Arc;
use std::time::Duration;

use serde::Deserialize;
use serde_json::json;
use tokio::time::{Instant, sleep};

use crate::browser::script::Document;
use crate::browser::{AgentAccess, Error, Result, Tab};
use crate::locator::Locator;

const SHORTEST_PAUSE: Duration = Duration::from_millis(60);
/// A target that has not come after this long may be a row that a virtual list has not drawn.
const BEFORE_SCROLLING: Duration = Duration::from_secs(2);

#[derive(Deserialize)]
struct Found {
    numbers: Vec<u32>,
    frames: Vec<u32>,
}

impl AgentAccess {
    /// Gives the number of the one element that fits.
    pub async fn wait_for_target(&self, locator: &Locator, patience: Duration) -> Result<u32> {
        let began = Instant::now();
        let mut is_thorough = false;
        let mut has_scrolled = false;
        loop {
            let search_began = Instant::now();
            let tab = self.tab()?;
            let numbers = match numbers_of(&tab, locator, is_thorough).await {
                Err(error) if error.is_page_gone() => Vec::new(),
                numbers => numbers?,
            };
            match numbers[..] {
                [number] => return Ok(number),
                _ if began.elapsed() >= patience => {
                    return Err(Error::NotAsRecorded {
                        target: locator.to_string(),
                        count: numbers.len(),
                    });
                }
                [] if !has_scrolled && began.elapsed() >= BEFORE_SCROLLING => {
                    has_scrolled = true;
                    let words = if locator.row.is_empty() {
                        &locator.name
                    } else {
                        &locator.row
                    };
                    if !words.is_empty() {
                        tab.find_by_scrolling(words).await?;
                    }
                }
                _ if is_thorough => sleep(SHORTEST_PAUSE.max(search_began.elapsed())).await,
                _ => is_thorough = true,
            }
        }
    }
}

async fn numbers_of(tab: &Tab, locator: &Locator, is_thorough: bool) -> Result<Vec<u32>> {
    if locator.role == Locator::TABLE {
        return tab.tables_named(&locator.name).await;
    }
    let mut unsearched = vec![tab.top_document().await?];
    let mut all: Vec<(Arc<Document>, u32)> = Vec::new();
    while let Some(document) = unsearched.pop() {
        let request = json!({"locator": locator, "isThorough": is_thorough});
        let search = tab.evaluate::<Found>(&document, "refind", request);
        let found = match document.is_top() {
            true => Some(search.await?),
            false => tab.in_frame(search).await?,
        };
        let Some(found) = found else { continue };
        if locator.frames.is_empty() {
            return Ok(found.numbers);
        }
        for frame in &found.frames {
            unsearched.extend(tab.inner_document(&document.element(*frame)).await?);
        }
        if !document.is_top() {
            all.extend(
                found
                    .numbers
                    .iter()
                    .map(|number| (document.clone(), *number)),
            );
        }
    }
    // A frame's name may be made up anew on each visit, so it only decides between namesakes.
    if all.len() > 1
        && all
            .iter()
            .any(|(document, _)| document.frame_names() == locator.frames)
    {
        all.retain(|(document, _)| document.frame_names() == locator.frames);
    }
    Ok(all.into_iter().map(|(_, number)| number).collect())
}
