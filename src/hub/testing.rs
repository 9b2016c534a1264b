//! A hub in a folder of its own, for unit tests. It has no socket, and starts no browser.

use std::sync::Arc;

use tempfile::TempDir;

use super::{Hub, NewConversation, SessionId};
use crate::store::Home;
use crate::store::conversation::Conversation;

pub struct TestHub {
    pub hub: Arc<Hub>,
    folder: TempDir,
}

impl TestHub {
    /// Opens a hub that has a window. Call this inside a runtime.
    pub fn new(settings: &str) -> Self {
        let test = Self::without_window(settings);
        test.hub.announce_window();
        test
    }

    pub fn without_window(settings: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let home = Home::at(&folder.path().join("data")).unwrap();
        std::fs::write(home.settings(), settings).unwrap();
        let lock = home.lock().unwrap().unwrap();
        Self {
            hub: Hub::open(home, lock).unwrap(),
            folder,
        }
    }

    pub fn session(&self) -> SessionId {
        self.hub
            .open_session("Agent", self.folder.path(), None)
            .unwrap()
    }

    pub fn conversation_without_browser(&self) -> SessionId {
        let new = NewConversation {
            agent_label: "Agent".into(),
            folder: Some(self.folder.path().into()),
            conversation: Conversation::default(),
            message: None,
        };
        self.hub.start_conversation(new).unwrap()
    }
}
