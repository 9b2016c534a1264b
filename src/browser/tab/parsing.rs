//! Waits for a new page to be parsed.
//!
//! Laying out and drawing a long page meanwhile takes a quarter of its time, so that is paused
//! while nobody watches.

use std::time::Duration;

use tokio::time::Instant;

use super::state::TabState;
use crate::browser::cdp::browser::{Bounds, GetWindowForTarget, SetWindowBounds, WindowState};
use crate::browser::{Result, Tab};

const PARSING_DEADLINE: Duration = Duration::from_secs(8);
/// A page that is parsed sooner would lose more by the pause than it gains.
const SHORT_PAGE: Duration = Duration::from_millis(60);

/// Keeps the tab's window minimised, because Chromium draws nothing of such a window. The page does
/// not notice, since its focus is emulated.
struct DrawingPause<'a> {
    tab: &'a Tab,
    window_id: i64,
}

impl Tab {
    pub(super) async fn wait_for_parsing(&self) -> Result<()> {
        let started = Instant::now();
        let deadline = started + PARSING_DEADLINE;

        let is_short = self.wait_until(started + SHORT_PAGE, is_over).await?;
        if !is_short && !self.is_seen() {
            let _pause = self.pause_drawing().await;
            self.wait_until(deadline, |state| is_over(state) || self.is_seen())
                .await?;
        }
        self.wait_until(deadline, is_over).await?;
        Ok(())
    }

    fn is_seen(&self) -> bool {
        self.shared.chromium.launch.show_window || self.shared.screencast.is_watched()
    }

    async fn pause_drawing(&self) -> Result<DrawingPause<'_>> {
        let answer = self.shared.chromium.root.call(GetWindowForTarget {
            target_id: self.id.clone(),
        });
        let pause = DrawingPause {
            tab: self,
            window_id: self.race(answer).await?.window_id,
        };
        pause.set_window_state(WindowState::Minimized);
        Ok(pause)
    }
}

fn is_over(state: &TabState) -> bool {
    state.load.parsed || state.load.is_leaving()
}

impl DrawingPause<'_> {
    fn set_window_state(&self, window_state: WindowState) {
        self.tab.shared.chromium.root.send(SetWindowBounds {
            window_id: self.window_id,
            bounds: Bounds { window_state },
        });
    }
}

impl Drop for DrawingPause<'_> {
    fn drop(&mut self) {
        self.set_window_state(WindowState::Normal);
    }
}
