//! What is known of a tab, mostly from its events.

use std::collections::{HashMap, HashSet, VecDeque};
use std::path::PathBuf;
use std::sync::{Arc, Weak};
use std::time::Duration;

use tokio::time::Instant;
use url::Url;

use super::dialog::PopUpRun;
use super::effects::Effects;
use super::traffic::Traffic;
use crate::browser::cdp::Channel;
use crate::browser::cdp::dom::{NodeReference, SetFileInputFiles};
use crate::browser::cdp::input::DragData;
use crate::browser::line::one_line;
use crate::browser::script::Document;
use crate::browser::view::changes::Snapshot;
use crate::browser::view::outline::Cursor;
use crate::browser::view::screenshot::Projection;
use crate::browser::{Dialog, Error, HistoryEnds, Picker, PickerArea, TableReading};
use crate::guard::network::Refusal;

/// A navigation or download that has not begun this long after it was asked for never will. A link
/// to `mailto:` is such a case.
const TIME_TO_BEGIN: Duration = Duration::from_millis(600);
/// A body that the page does not read never finishes, so a silence this long ends the wait for it.
const LONGEST_SILENCE: Duration = Duration::from_millis(300);
const CONSOLE_LINES: usize = 200;
const LONGEST_TITLE: usize = 300;

#[derive(Default)]
pub struct TabState {
    pub title: String,
    pub address: String,
    /// Why the tab can no longer be used.
    pub end: Option<Error>,
    pub frozen: bool,
    pub load: Load,
    pub history_ends: HistoryEnds,
    /// Every navigation clears this, in whichever frame.
    pub has_asked_for_history: bool,
    /// The page that a redirect would come from.
    pub last_requested: Option<Url>,
    /// The addresses that the person sent a form to while they drove, newest first.
    pub persons_forms: VecDeque<Url>,
    /// Whether an action of the agent's is sending input.
    pub is_acting: bool,

    /// The document of each frame, by the frame's id.
    pub documents: HashMap<String, Arc<Document>>,
    /// The DevTools sessions of frames from other sites, which run in processes of their own.
    pub frame_sessions: HashSet<String>,
    /// When each frame that is still loading began to.
    pub loading_frames: HashMap<String, Instant>,

    /// The requests under way, by their ids.
    pub requests: HashMap<String, Request>,
    /// The latest requests that the page made by itself between steps, newest first.
    pub background: VecDeque<BackgroundRequest>,
    /// Whether an agent's step is under way, to which new requests then belong.
    pub in_step: bool,
    /// When the last request that a step led to ended.
    pub last_response: Option<Instant>,
    /// When a step last led the page to send a request or a beacon.
    pub last_sent: Option<Instant>,
    pub console: VecDeque<String>,
    pub traffic: Traffic,
    /// Whether Chromium leaves each bad certificate to Errand, which it does on a test site.
    pub judges_certificates: bool,
    /// The unique id and the origin of the context in which the top page's own scripts run.
    pub page_context: Option<(String, String)>,
    pub effects: Effects,

    pub dialog: Option<Dialog>,
    pub pop_ups: PopUpRun,
    /// The text of the last pop-up, until the agent has been shown it.
    pub unread_message: Option<String>,
    pub chooser: Option<FileChooser>,
    /// When the page asked for a download that has not begun yet.
    pub download_requested: Option<Instant>,
    /// What a drag that Chromium intercepted carries.
    pub dragged: Option<DragData>,

    /// The list or file chooser that a face is to draw for the person.
    pub picker: Option<Picker>,
    pub picker_area: Option<PickerArea>,
    /// Where the person last pressed a button of the mouse.
    pub last_press: (f32, f32),
    /// The document that `picker` belongs to.
    pub picker_document: Weak<Document>,
    /// What the person copied, until a face takes it.
    pub copied: Option<String>,

    /// Where the agent's reading of the page ended.
    pub cursor: Option<Cursor>,
    /// The table that was read last, from which its further parts come.
    pub table: Option<Arc<TableReading>>,
    /// The page as the agent last saw it.
    pub seen: Option<Snapshot>,
    /// This belongs to the agent's last screenshot.
    pub projection: Option<Projection>,
}

/// How the page that shows was loaded, and whether another is on its way.
#[derive(Default)]
pub struct Load {
    /// How many pages the tab has shown.
    pub pages: u32,
    /// When a navigation was asked for that has not begun yet.
    pub requested: Option<Instant>,
    /// The address on its way, while the old page still shows.
    pub pending: Option<String>,
    /// Errand has asked for `pending`, and Chromium has not begun on it yet. Until it does, every
    /// event still tells of the page before.
    pub is_unacknowledged: bool,
    /// The response for the page on its way.
    pub pending_response: Option<Response>,
    /// The response for the page that shows.
    pub response: Option<Response>,
    pub parsed: bool,
    /// Chromium's name for why the last navigation failed.
    pub failure: Option<String>,
    /// Whether Chromium's own error page is what shows.
    pub shows_error: bool,
    pub refusal: Option<Refusal>,
    pub became_download: bool,
    /// The page asked whether to leave, and the answer was no.
    pub stayed: bool,
}

#[derive(Clone, Copy)]
pub struct Response {
    pub status: u16,
    /// A header says that this is a bot check.
    pub is_challenge: bool,
    /// The connection ended before the whole body had come.
    pub is_cut: bool,
}

pub struct Request {
    /// Its method and address, as the console view shows them.
    pub line: String,
    /// Its address without the query, by which polling is recognised.
    pub path: String,
    pub is_page: bool,
    /// Whether it ran while the person drove. Its address may then hold what they typed.
    pub is_the_persons: bool,
    /// Whether a step started it, and its response is likely to change the page.
    pub matters: bool,
    pub cause: Cause,
    pub started: Instant,
    pub last_data: Option<Instant>,
}

/// Why a request was made, which decides whether its failure is reported.
pub enum Cause {
    Step(OwnRequest),
    /// The page made it by itself. The same code's next request has the same fingerprint.
    Page {
        fingerprint: u64,
    },
    /// It is for a picture, polling, analytics or the like.
    Unimportant,
}

/// How a step's own request is named.
pub struct OwnRequest {
    pub method: String,
    pub place: String,
}

pub struct BackgroundRequest {
    pub path: String,
    pub started: Instant,
}

/// A file chooser that the page opened and Chromium intercepted.
pub struct FileChooser {
    pub channel: Channel,
    /// The backend node id of its file field.
    pub field: i64,
    pub takes_several: bool,
}

impl TabState {
    pub fn awaits_download(&self) -> bool {
        may_yet_begin(self.download_requested)
    }

    pub fn set_title(&mut self, title: &str) {
        self.title = one_line(title, LONGEST_TITLE);
    }

    pub fn log(&mut self, line: String) {
        if self.console.len() == CONSOLE_LINES {
            self.console.pop_front();
        }
        self.console.push_back(line);
    }
}

impl Load {
    pub fn begin(&mut self, address: &str) {
        self.pending = Some(address.into());
        self.requested = None;
        self.pending_response = None;
        self.became_download = false;
        self.stayed = false;
    }

    /// Notes that no page is on its way any more, unless this news is older than Errand's request.
    pub fn end(&mut self) {
        if !self.is_unacknowledged {
            self.pending = None;
        }
    }

    pub fn is_leaving(&self) -> bool {
        self.pending.is_some() || may_yet_begin(self.requested)
    }

    /// The page's HTTP status, if that is an error.
    pub fn error_status(&self) -> Option<u16> {
        let status = self.response?.status;
        (status >= 400).then_some(status)
    }
}

impl Request {
    pub fn is_awaited(&self) -> bool {
        let is_silent = self
            .last_data
            .is_some_and(|last| last.elapsed() >= LONGEST_SILENCE);
        self.matters && !is_silent
    }
}

impl FileChooser {
    pub fn command_to_give(&self, paths: &[PathBuf]) -> SetFileInputFiles {
        SetFileInputFiles::new(paths, NodeReference::BackendNodeId(self.field))
    }
}

fn may_yet_begin(requested: Option<Instant>) -> bool {
    requested.is_some_and(|requested| requested.elapsed() < TIME_TO_BEGIN)
}
