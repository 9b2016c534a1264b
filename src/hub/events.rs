//! How the hub and its services tell the faces and the log what happened.

use parking_lot::Mutex;
use tokio::sync::broadcast;

use super::{AskId, Step};
use crate::guard::Redacted;
use crate::store::Home;
use crate::store::log::Log;

const EVENTS_KEPT: usize = 256;
const NOTICES_KEPT: usize = 5;

#[derive(Debug, Clone)]
pub enum Event {
    /// Something in the [`super::Snapshot`] differs.
    Changed,
    /// A step began, ended or got its picture.
    Step(Step),
    Asked(AskId),
    /// A scheduled run has news for the person, in words that hold nothing from a page.
    Told(String),
    /// The person wants the window, as after a second launch.
    Show,
    /// The person wants to see an ask, or the newest one.
    ShowAsk(Option<AskId>),
}

pub struct Events {
    sender: broadcast::Sender<Event>,
    /// What the person should know, newest first, such as that a step could not be stored.
    notices: Mutex<Vec<String>>,
    log: Log,
}

impl Events {
    pub fn new(home: &Home) -> Self {
        Self {
            sender: broadcast::Sender::new(EVENTS_KEPT),
            notices: Mutex::default(),
            log: Log::open(home),
        }
    }

    pub fn subscribe(&self) -> broadcast::Receiver<Event> {
        self.sender.subscribe()
    }

    pub fn send(&self, event: Event) {
        // A hub without a window may have no listener.
        let _ = self.sender.send(event);
    }

    pub fn changed(&self) {
        self.send(Event::Changed);
    }

    pub fn log(&self, line: &str) {
        self.log.write(Redacted::sessionless(line));
    }

    pub fn notify(&self, notice: String) {
        self.log(&notice);
        let mut notices = self.notices.lock();
        notices.retain(|other| *other != notice);
        notices.insert(0, notice);
        notices.truncate(NOTICES_KEPT);
        drop(notices);
        self.changed();
    }

    pub fn dismiss(&self, notice: &str) {
        self.notices.lock().retain(|other| other != notice);
        self.changed();
    }

    pub fn notices(&self) -> Vec<String> {
        self.notices.lock().clone()
    }
}
