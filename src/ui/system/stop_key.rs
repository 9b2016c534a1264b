//! Holds the system-wide stop key while the hub wants it, and reports whether that worked.

use std::sync::Arc;

use errand_platform::stop_key::{self, Chord, Hold};

use crate::hub::{Command, Hub, Snapshot, StopKey};
use crate::ui::commands;

#[derive(Default)]
pub struct StopKeyHolder {
    /// The chord that was last tried, so that one which was refused is not tried again and again.
    tried: Option<Chord>,
    /// Dropping this frees the keys.
    hold: Option<Hold>,
}

impl StopKeyHolder {
    pub fn new(hub: Arc<Hub>) -> Self {
        stop_key::on_press(move || commands::send(&hub, Command::Stop));
        Self::default()
    }

    pub fn sync(&mut self, hub: &Arc<Hub>, snapshot: &Snapshot) {
        // The portal's key is kept once it is asked for, so that the person meets one dialog at most.
        let is_kept = self.tried.is_some() && stop_key::uses_portal();
        let wanted = if snapshot.wants_stop_key || is_kept {
            chord(snapshot)
        } else {
            None
        };
        if self.tried == wanted {
            return;
        }
        self.tried = wanted;
        self.hold = None;

        let Some(chord) = wanted else {
            return hub.report_stop_key(StopKey::Idle);
        };
        let hub = hub.clone();
        self.hold = Hold::new(chord, move |outcome| report(&hub, outcome));
    }
}

fn report(hub: &Hub, outcome: Result<String, stop_key::Error>) {
    // Elsewhere the person hears of a refusal when computer use does not start.
    if let Err(cause @ stop_key::Error::Portal(_)) = &outcome {
        hub.notify(format!(
            "Stop agents here, from the tray or with `errand stop`: {cause}."
        ));
    }
    hub.report_stop_key(match outcome {
        Ok(name) => StopKey::Armed(name),
        Err(refusal) => StopKey::Refused(refusal.to_string()),
    });
}

pub fn stop_key_name(snapshot: &Snapshot) -> String {
    if let StopKey::Armed(name) = &snapshot.stop_key {
        return name.clone();
    }
    chord(snapshot)
        .map(|chord| chord.to_string())
        .unwrap_or_default()
}

fn chord(snapshot: &Snapshot) -> Option<Chord> {
    Chord::parse(&snapshot.settings.computer.stop_key).ok()
}
