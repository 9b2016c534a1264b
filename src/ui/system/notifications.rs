//! The system's notifications. That of an ask goes away when the ask is settled.

use std::collections::HashMap;
use std::sync::Arc;

use errand_platform::Notification;

use crate::hub::{Ask, AskId, Command, Hub, Snapshot};
use crate::ui::commands;

const NEWS_KEPT: usize = 5;

#[derive(Default)]
pub struct Notifications {
    /// Every open ask, with its notification if it got one.
    asks: HashMap<AskId, Option<Notification>>,
    /// Those about routines, the newest first. One goes away when it is dropped.
    news: Vec<Notification>,
}

impl Notifications {
    pub fn tell(&mut self, hub: &Arc<Hub>, news: &str) {
        let hub = hub.clone();
        let on_click = move || commands::send_from_tray(&hub, Command::ShowWindow);
        self.news
            .insert(0, errand_platform::notify("Errand", news, on_click));
        self.news.truncate(NEWS_KEPT);
    }

    pub fn sync(&mut self, hub: &Arc<Hub>, snapshot: &Snapshot, person_drives: bool) {
        self.asks
            .retain(|id, _| snapshot.asks.iter().any(|ask| ask.id == *id));

        let is_wanted = snapshot.settings.general.notifications && !person_drives;
        for ask in &snapshot.asks {
            self.asks
                .entry(ask.id)
                .or_insert_with(|| is_wanted.then(|| notify(hub, snapshot, ask)));
        }
    }
}

/// It carries Errand's own words and the agent's name, and nothing that a page or an agent says.
fn notify(hub: &Arc<Hub>, snapshot: &Snapshot, ask: &Ask) -> Notification {
    let session = ask.session.and_then(|id| snapshot.session(id));
    let agent = session.map_or("Errand", |session| &session.record.agent);
    let body = format!("{agent} is waiting for you.");

    let hub = hub.clone();
    let id = ask.id;
    let on_click = move || commands::send_from_tray(&hub, Command::ShowAsk(Some(id)));
    errand_platform::notify(&ask.question.card().title, &body, on_click)
}
