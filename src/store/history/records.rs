//! What the history holds: sessions, and their steps.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::guard::{Redacted, RedactedData};
use crate::locator::Locator;
use crate::outcome::Outcome;
use crate::store::conversation::Conversation;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct SessionId(pub i64);

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SessionRecord {
    pub id: SessionId,
    pub agent: String,
    /// This is empty until the session is given a title.
    pub title: String,
    pub folder: PathBuf,
    pub started: i64,
    /// The number of the session's last step.
    pub steps: u32,
    pub conversation: Option<Conversation>,
}

/// One thing that an agent did, or one message of a conversation.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Step {
    pub session: SessionId,
    pub number: u32,
    pub started: i64,
    /// While the step runs, this is the same as `started`.
    pub ended: i64,
    /// A tool's name, or one of [`crate::store::conversation::kind`].
    pub tool: String,
    /// This is `None` while the step runs.
    pub outcome: Option<Outcome>,
    /// What happened, in the person's words.
    pub line: Redacted,
    /// The reply that the agent got.
    pub details: Redacted,
    /// A [`CallRecord`], for a call of one of Errand's tools.
    pub call: Option<RedactedData>,
    pub findings: Option<RedactedData>,
    /// What the Custom agent's model wants sent back with this reply.
    pub reasoning: Option<RedactedData>,
    pub has_picture: bool,
}

/// What a call did, in enough detail to do it again.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct CallRecord {
    /// The arguments that the tool knows, without the steps of a batch, which are in `actions`.
    /// This is `None` in a step from format 1, and for arguments that are too large to keep.
    pub arguments: Option<Map<String, Value>>,
    /// The steps of a batch that were tried, in order.
    pub actions: Vec<ActionRecord>,
    /// The address of the page that the browser showed at the end.
    pub address: Option<String>,
    /// The file that the call saved.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub saved: Option<PathBuf>,
    /// The name of the browser's profile.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub profile: Option<String>,
    /// The browser had shown no page before this call.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_first_page: bool,
    /// The name of the press that was left to the person, since it pays.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stopped_payment: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct ActionRecord {
    /// Such as `click`.
    pub action: String,
    pub arguments: Map<String, Value>,
    pub is_done: bool,
    pub target: Option<Locator>,
    /// Where a drag ended.
    pub destination: Option<Locator>,
    /// The state in which a click left a checkbox.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub checked: Option<bool>,
    /// Enter was pressed after the typing.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub pressed_enter: bool,
    /// The name of its press, if the guard takes that for one that sends something.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sends: Option<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub has_failed_request: bool,
    /// The address of the page once it had come to rest.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub address: Option<String>,
}

/// How a face marks a step. Several outcomes look alike.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub enum Status {
    Running,
    Done,
    Asked,
    Stopped,
    Failed,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PictureKind {
    Browser,
    Computer,
}

impl SessionRecord {
    /// This is `None` for a folder that Errand made, which is named by the session's number.
    pub fn chosen_folder(&self) -> Option<&Path> {
        Some(&*self.folder).filter(|folder| !folder.ends_with(self.id.0.to_string()))
    }
}

impl Step {
    pub fn status(&self) -> Status {
        match self.outcome {
            None => Status::Running,
            Some(Outcome::Done | Outcome::StillRunning) => Status::Done,
            Some(Outcome::Waiting { .. }) => Status::Asked,
            Some(Outcome::Stopped) => Status::Stopped,
            Some(Outcome::Denied | Outcome::Failed { .. }) => Status::Failed,
        }
    }

    pub fn call_record(&self) -> Option<CallRecord> {
        CallRecord::deserialize(self.call.as_ref()?.as_value()).ok()
    }
}

impl PictureKind {
    /// How many pictures of this kind each session keeps.
    pub fn kept(self) -> u32 {
        match self {
            Self::Browser => 400,
            Self::Computer => 200,
        }
    }
}
