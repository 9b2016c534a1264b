//! Holds the system-wide stop key while the hub wants it, and reports whether that worked.

use std::sync::Arc;

use errand_platform::stop_key::{self, Chord, Registration};

use crate::hub::{Command, Hub, Snapshot, StopKey};
use crate::ui::commands;

#[derive(Default)]
pub struct StopKeyHolder {
    /// The chord that was last tried, so that one which was refused is not tried again and again.
    tried: Option<Chord>,
    /// Dropping this frees the keys.
    registration: Option<Registration>,
}

impl StopKeyHolder {
    pub fn new(hub: Arc<Hub>) -> Self {
        stop_key::on_press(move || commands::send(&hub, Command::Stop));
        Self::default()
    }

    pub fn sync(&mut self, hub: &Hub, snapshot: &Snapshot) {
        let wanted = if snapshot.wants_stop_key {
            chord(snapshot)
        } else {
            None
        };
        if self.tried == wanted {
            return;
        }
        self.tried = wanted;
        self.registration = None;

        let report = match wanted.map(Registration::new) {
            None => StopKey::Idle,
            Some(Err(refusal)) => StopKey::Refused(refusal.to_string()),
            Some(Ok(registration)) => {
                self.registration = Some(registration);
                StopKey::Armed
            }
        };
        hub.report_stop_key(report);
    }
}

pub fn stop_key_name(snapshot: &Snapshot) -> String {
    chord(snapshot)
        .map(|chord| chord.to_string())
        .unwrap_or_default()
}

fn chord(snapshot: &Snapshot) -> Option<Chord> {
    Chord::parse(&snapshot.settings.computer.stop_key).ok()
}
