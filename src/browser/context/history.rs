//! Whether Back and Forward lead anywhere. Chromium tells that only when it is asked, so it is asked
//! only while the person drives.

use std::sync::Arc;

use super::Browser;
use crate::browser::Tab;
use crate::browser::tab::navigate::HistoryStep;

/// Until Chromium has answered, neither end counts as reached.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct HistoryEnds {
    pub is_at_first: bool,
    pub is_at_last: bool,
}

impl Browser {
    pub(in crate::browser) async fn follow_history_while_driven(self: Arc<Self>) {
        let mut changes = self.shared.subscribe();
        while self.shared.person_drives() && !self.is_closed() {
            if let Ok(tab) = self.current_tab() {
                tab.update_history_ends().await;
            }
            let _ = changes.changed().await;
        }
    }
}

impl Tab {
    async fn update_history_ends(&self) {
        if std::mem::replace(&mut self.state.lock().has_asked_for_history, true) {
            return;
        }
        let ends = self.history().await.map(|history| HistoryEnds {
            is_at_first: HistoryStep::Back.entry_in(&history).is_none(),
            is_at_last: HistoryStep::Forward.entry_in(&history).is_none(),
        });
        self.state.lock().history_ends = ends.unwrap_or_default();
        self.shared.notify();
    }
}
