//! Waits for some time, or for a text to appear on the page.

use std::time::Duration;

use tokio::time::{Instant, sleep};

use super::done::Done;
use crate::browser::line::one_line;
use crate::browser::{AgentAccess, Error, Result, Tab};
use crate::wording::Words;

const SHORTEST_PAUSE: Duration = Duration::from_millis(60);

/// Ends early, with an error, if a pop-up opens or the person takes over.
pub async fn for_time(tab: &Tab, seconds: f64) -> Result<Done> {
    let deadline = Instant::now() + Duration::from_secs_f64(seconds);
    tab.wait_until(deadline, |_| false).await?;
    Ok(Done::new(Words::same(format!("Waited {seconds} s"))))
}

pub async fn for_text(access: &AgentAccess, text: &str, seconds: f64) -> Result<Done> {
    let deadline = Instant::now() + Duration::from_secs_f64(seconds);
    let shown = one_line(text, 100);
    loop {
        let search_began = Instant::now();
        let is_there = match access.tab()?.find_shown(text).await {
            Ok(matches) => !matches.lines.is_empty(),
            Err(error) if error.is_page_gone() => false,
            Err(error) => return Err(error),
        };
        if is_there {
            return Ok(Done::new(Words::same(format!(
                "\"{shown}\" is on the page"
            ))));
        }
        if Instant::now() >= deadline {
            return Err(Error::NeverAppeared {
                text: shown,
                seconds,
            });
        }

        // A large page takes long to search, and needs as much time for its own work.
        sleep(SHORTEST_PAUSE.max(search_began.elapsed())).await;
    }
}
