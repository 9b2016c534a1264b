//! Writes down who is stopped, on a thread of its own, so that Stop never waits for the disk.

use std::path::PathBuf;
use std::sync::Arc;

use parking_lot::Mutex;

use crate::hub::events::Events;
use crate::hub::now;
use crate::store::home::{Home, Identity};
use crate::store::stops::Stops;

pub struct StopsFile {
    path: PathBuf,
    folder: Identity,
    /// The newest list, until it is written.
    unwritten: Mutex<Option<Stops>>,
    /// This slow lock is held during a write, so that no older list replaces a newer one.
    pub(in crate::hub) writing: Mutex<()>,
    events: Arc<Events>,
}

impl StopsFile {
    pub fn new(home: &Home, folder: Identity, events: Arc<Events>) -> Self {
        Self {
            path: home.stops(),
            folder,
            unwritten: Mutex::default(),
            writing: Mutex::default(),
            events,
        }
    }

    /// A file that cannot be read counts as a press of Stop, since it may have held one.
    pub fn load(&self) -> Stops {
        Stops::load(&self.path).unwrap_or_else(|cause| {
            self.events.notify(format!(
                "{} could not be read ({cause}), so agents from before this start are stopped.",
                self.path.display()
            ));
            let mut stops = Stops::default();
            stops.note_press(now());
            self.queue(stops.clone());
            self.write();
            stops
        })
    }

    pub fn queue(&self, stops: Stops) {
        *self.unwritten.lock() = Some(stops);
    }

    /// When this returns, all that was queued before it is on the disk, or the person has been told.
    pub fn write(&self) {
        let _writing = self.writing.lock();
        let Some(stops) = self.unwritten.lock().take() else {
            return;
        };
        // The path may lead to another hub's folder by now.
        if self.folder.is_gone() {
            return;
        }
        if let Err(cause) = stops.save(&self.path) {
            self.events.notify(format!(
                "Who is stopped could not be stored ({cause}), so a restart of Errand would forget it."
            ));
        }
    }
}
