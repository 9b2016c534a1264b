//! Waits for a new page to be parsed. Laying out and drawing it meanwhile takes a quarter of a long page's time, so that
//! is left out while nobody watches.

use std::time::Duration;

use tokio::time::Instant;

use super::state::TabState;
use crate::browser::cdp::browser::{Bounds, GetWindowForTarget, SetWindowBounds, WindowState};
use crate::browser::{Result, Tab};

const PATIENCE: Duration = Duration::from_secs(8);
/// A page that is parsed sooner would lose more by the pause than it gains.
const SHORT_PAGE: Duration = Duration::from_millis(60);

/// Chromium draws nothing of a minimised window. The page does not hear of it, since its focus is emulated.
struct Undrawn<'a> {
    tab: &'a Tab,
    window: i64,
}

impl Tab {
    pub(in crate::browser) async fn parsing(&self) -> Result<()> {
        let started = Instant::now();
        let is_over =
            |state: &mut TabState| (state.load.parsed || state.load.is_leaving()).then_some(());
        let is_seen = || self.shared.chromium.launch.show_window || self.shared.live.is_watched();
        if self.wait(started + SHORT_PAGE, is_over).await?.is_none() && !is_seen() {
            let _undrawn = self.stop_drawing().await;
            self.wait(started + PATIENCE, |state| {
                is_over(state).or(is_seen().then_some(()))
            })
            .await?;
        }
        self.wait(started + PATIENCE, is_over).await.map(drop)
    }

    async fn stop_drawing(&self) -> Result<Undrawn<'_>> {
        let asked = GetWindowForTarget {
            target_id: self.id.clone(),
        };
        let window = self
            .race(self.shared.chromium.root.call(asked))
            .await?
            .window_id;
        let undrawn = Undrawn { tab: self, window };
        undrawn.set(WindowState::Minimized);
        Ok(undrawn)
    }
}

impl Undrawn<'_> {
    fn set(&self, state: WindowState) {
        let bounds = Bounds {
            window_state: state,
        };
        self.tab.shared.chromium.root.send(SetWindowBounds {
            window_id: self.window,
            bounds,
        });
    }
}

impl Drop for Undrawn<'_> {
    fn drop(&mut self) {
        self.set(WindowState::Normal);
    }
}
