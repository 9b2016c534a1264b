//! What is known of a tab from its events.

use std::collections::{HashMap, HashSet, VecDeque};
use std::fmt;
use std::sync::{Arc, Weak};
use std::time::Duration;

use tokio::time::Instant;

use crate::browser::cdp::Channel;
use crate::browser::cdp::input::DragData;
use crate::browser::script::Document;
use crate::browser::view::changes::Snapshot;
use crate::browser::view::outline::Reading;
use crate::browser::view::screenshot::Projection;
use crate::browser::{Error, Picker};
use crate::guard::network::Refusal;

/// A navigation that a page asked for and that has not begun by then, such as to `mailto:`, never will.
const TIME_TO_BEGIN: Duration = Duration::from_millis(600);
/// A body that the page does not read never finishes, so a silence this long ends the wait for it.
const SILENCE: Duration = Duration::from_millis(300);
pub const CONSOLE_LINES: usize = 200;

#[derive(Default)]
pub struct TabState {
    pub title: String,
    pub address: String,
    /// Why the tab can no longer be used.
    pub end: Option<Error>,
    pub frozen: bool,
    pub load: Load,
    /// The page that a redirect would come from.
    pub last_requested: Option<url::Url>,
    /// By frame id.
    pub documents: HashMap<String, Arc<Document>>,
    /// Frames of other sites run in processes of their own.
    pub frame_sessions: HashSet<String>,
    pub loading_frames: HashMap<String, Instant>,
    pub requests: HashMap<String, Request>,
    /// Requests that the page made by itself, between steps.
    pub background: VecDeque<(Instant, String)>,
    pub stepping: bool,
    /// When the last request that a step led to ended.
    pub last_answer: Option<Instant>,
    pub console: VecDeque<String>,
    pub dialog: Option<Dialog>,
    pub chooser: Option<(Channel, i64)>,
    pub picker: Option<Picker>,
    /// The document whose list is open.
    pub list_in: Weak<Document>,
    pub copied: Option<String>,
    /// When the page asked for a download that has not begun yet.
    pub download_asked: Option<Instant>,
    pub dragged: Option<DragData>,
    pub reading: Option<Reading>,
    /// The page as the agent last saw it.
    pub seen: Option<Snapshot>,
    pub projection: Option<Projection>,
}

#[derive(Default)]
pub struct Load {
    /// How many pages the tab has shown.
    pub pages: u32,
    pub asked: Option<Instant>,
    /// The address on its way, while the old page still shows.
    pub pending: Option<String>,
    pub parsed: bool,
    pub status: Option<u16>,
    pub challenged: bool,
    /// What the page on its way has answered.
    pub answer: Option<(u16, bool)>,
    /// Chromium's name for why the last navigation failed.
    pub failure: Option<String>,
    /// Whether Chromium's own error page is what shows.
    pub shows_error: bool,
    pub refusal: Option<Refusal>,
    pub became_download: bool,
    /// The person answered a page's question by staying.
    pub stayed: bool,
}

pub struct Request {
    pub line: String,
    /// Its address without the query, by which polling is recognised.
    pub path: String,
    pub is_page: bool,
    /// Whether its answer is likely to change the page.
    pub matters: bool,
    pub started: Instant,
    pub last_heard: Option<Instant>,
}

/// A page's pop-up. It holds its tab until it is answered.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Dialog {
    pub kind: DialogKind,
    pub message: String,
    /// What a prompt's field starts with.
    pub suggestion: String,
    pub address: String,
    pub(in crate::browser) tab: String,
    pub(in crate::browser) opened: Instant,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum DialogKind {
    Alert,
    Confirm,
    Prompt,
    Leave,
    /// HTTP authentication.
    SignIn {
        request: String,
    },
}

#[derive(Clone)]
pub enum DialogAnswer {
    Accept(Option<String>),
    Dismiss,
    SignIn { user: String, password: String },
}

impl Load {
    pub fn is_leaving(&self) -> bool {
        self.pending.is_some()
            || self
                .asked
                .is_some_and(|asked| asked.elapsed() < TIME_TO_BEGIN)
    }
}

impl Request {
    pub fn is_awaited(&self) -> bool {
        self.matters
            && self
                .last_heard
                .is_none_or(|heard| heard.elapsed() < SILENCE)
    }
}

impl TabState {
    pub fn awaits_download(&self) -> bool {
        self.download_asked
            .is_some_and(|asked| asked.elapsed() < TIME_TO_BEGIN)
    }

    pub fn retitle(&mut self, title: &str) {
        self.title = crate::browser::script::one_line(title, 300);
    }

    pub fn log(&mut self, line: String) {
        if self.console.len() == CONSOLE_LINES {
            self.console.pop_front();
        }
        self.console.push_back(line);
    }
}

impl fmt::Display for Dialog {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.kind {
            DialogKind::Alert => write!(out, "a pop-up that says \"{}\"", self.message),
            DialogKind::Confirm => write!(out, "a pop-up that asks \"{}\"", self.message),
            DialogKind::Prompt => {
                write!(out, "a pop-up that wants an answer to \"{}\"", self.message)
            }
            DialogKind::Leave => write!(
                out,
                "a pop-up that asks whether to leave with unsaved changes"
            ),
            DialogKind::SignIn { .. } => {
                write!(out, "a pop-up that asks for a user name and password")
            }
        }
    }
}
