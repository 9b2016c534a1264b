//! Brings a tab's state up to date with each of its events, one module for each domain.
//!
//! This runs on the thread that reads Chromium's pipe, so nothing here may wait.

mod cause;
mod fetch;
mod network;
mod page;
mod runtime;
mod security;
mod traffic;

use serde::Deserialize;
use serde_json::Value;

use crate::browser::cdp::Event;
use crate::browser::cdp::input::DragData;
use crate::browser::cdp::page::GetFrameTree;
use crate::browser::cdp::runtime::RunIfWaitingForDebugger;
use crate::browser::{Error, Result, Tab};

/// How many characters of an address or of a logged value the console view keeps.
const LONGEST_LINE: usize = 1_000;

/// One event of a tab. It is read field by field, so that a value that is new to Errand does not
/// make the whole event unreadable.
struct TabEvent<'a> {
    /// The DevTools session of the tab itself, or of one of its frames.
    session: &'a str,
    /// The method without its domain.
    name: &'a str,
    params: Value,
}

impl TabEvent<'_> {
    /// The value at a JSON pointer, or null.
    fn value(&self, pointer: &str) -> &Value {
        self.params.pointer(pointer).unwrap_or(&Value::Null)
    }

    fn text(&self, pointer: &str) -> &str {
        self.value(pointer).as_str().unwrap_or_default()
    }

    fn number(&self, pointer: &str) -> i64 {
        self.value(pointer).as_i64().unwrap_or_default()
    }
}

impl Tab {
    pub(in crate::browser) fn handle_event(&self, session: &str, event: &Event<'_>) {
        if event.method == "Page.screencastFrame" {
            self.shared.screencast.receive(self, event);
            return;
        }
        // These carry every header of every request, and nothing in them is needed.
        if event.method.ends_with("ExtraInfo") {
            return;
        }
        let Some(params) = event.read() else { return };
        let (domain, name) = event.method.split_once('.').unwrap_or_default();

        let event = TabEvent {
            session,
            name,
            params,
        };
        match (domain, name) {
            ("Page", _) => page::handle(self, &event),
            ("Network", _) => network::handle(self, &event),
            ("Runtime", _) => runtime::handle(self, &event),
            ("Fetch", _) => fetch::handle(self, &event),
            ("Security", "certificateError") => security::judge_certificate(self, &event),
            ("Target", "attachedToTarget") => self.on_attached(&event),
            ("Target", "detachedFromTarget") => self.on_detached(event.text("/sessionId")),
            ("Inspector", "targetCrashed") if self.channel.is(session) => {
                self.state.lock().end = Some(Error::Crashed);
            }
            ("Input", "dragIntercepted") => {
                self.state.lock().dragged = DragData::deserialize(event.value("/data")).ok();
            }
            _ => {}
        }
    }

    /// A new tab's first page can arrive in another process before that has been told to send
    /// events. Chromium then never announces the page, so it is asked.
    pub(super) async fn catch_up_with_first_page(&self) -> Result<()> {
        let is_unannounced = || {
            let load = &self.state.lock().load;
            load.pages == 0 && (load.failure.is_some() || load.pending_response.is_some())
        };
        if !is_unannounced() {
            return Ok(());
        }
        let tree = self.race(self.channel.call(GetFrameTree {})).await?;
        let event = TabEvent {
            session: "",
            name: "frameNavigated",
            params: tree.frame_tree,
        };
        if is_unannounced() && !matches!(event.text("/frame/url"), "" | "about:blank" | ":") {
            page::handle(self, &event);
            self.state.lock().load.parsed = true;
        }
        Ok(())
    }

    fn on_attached(&self, event: &TabEvent<'_>) {
        let session = event.text("/sessionId");
        let channel = self.channel.to(session);
        if event.text("/targetInfo/type") == "iframe" {
            self.state.lock().frame_sessions.insert(session.into());
            self.set_up(&channel);
        } else {
            channel.send(RunIfWaitingForDebugger {});
        }
    }

    fn on_detached(&self, session: &str) {
        let mut state = self.state.lock();
        state.frame_sessions.remove(session);
        state
            .documents
            .retain(|_, document| !document.channel.is(session));
        self.channel.abandon(session);
    }
}
