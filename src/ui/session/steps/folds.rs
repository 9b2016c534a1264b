//! Which steps fold into one line, and what that line says.

use std::ops::Range;

use super::Entry;
use crate::store::conversation::{Conversation, kind};
use crate::store::history::Status;
use crate::tools::{self, Family};
use crate::ui::design::format::{counted, dotted, duration};

/// The families whose steps a fold counts, in the order in which it names them.
const COUNTED: [StepKind; 6] = [
    StepKind::Tool(Family::Search),
    StepKind::Tool(Family::Read),
    StepKind::Tool(Family::Media),
    StepKind::Tool(Family::Browser),
    StepKind::Tool(Family::Computer),
    StepKind::OwnTool,
];

/// Steps that follow each other and are shown together.
pub struct Run {
    /// Their indexes among the entries. This is never empty.
    pub entries: Range<usize>,
    /// The line that they fold into. A step that stands alone has none.
    pub summary: Option<String>,
    pub is_stop: bool,
    /// Whether the agent's next step could join it.
    pub may_grow: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum StepKind {
    Message,
    Thought,
    /// One of Errand's tools.
    Tool(Family),
    /// A tool that the agent brought along.
    OwnTool,
    /// A tool that this version does not have.
    Unknown,
}

impl Entry {
    /// A page that could not be read is not among those that were.
    fn counts_as(&self, kind: StepKind) -> bool {
        self.kind() == kind
            && !(kind == StepKind::Tool(Family::Read) && self.step.status() == Status::Failed)
    }

    pub(super) fn kind(&self) -> StepKind {
        match self.step.tool.as_str() {
            kind::PERSON | kind::REPLY | kind::NOTICE => StepKind::Message,
            kind::THOUGHT | kind::PLAN => StepKind::Thought,
            kind::OWN_TOOL => StepKind::OwnTool,
            name => {
                tools::named(name).map_or(StepKind::Unknown, |tool| StepKind::Tool(tool.family))
            }
        }
    }
}

impl StepKind {
    /// Says what this many steps did, for the kinds in [`COUNTED`].
    fn summary(self, count: usize) -> Option<String> {
        let times = match count {
            0 => return None,
            1 => "once".into(),
            _ => format!("{count} times"),
        };
        Some(match self {
            Self::Tool(Family::Search) => format!("Searched {times}"),
            Self::Tool(Family::Read) => format!("Read {}", counted(count, "page")),
            Self::Tool(Family::Media) => format!("Looked for pictures {times}"),
            Self::Tool(Family::Browser) => format!("{} in the browser", counted(count, "step")),
            Self::Tool(Family::Computer) => format!("{} on the computer", counted(count, "step")),
            Self::OwnTool => format!("Used its own tools {times}"),
            _ => return None,
        })
    }
}

/// Entries that follow each other and have the same group are shown together.
#[derive(Clone, Copy, PartialEq)]
enum Group {
    Alone,
    /// An edited message or a second try has taken their place.
    Replaced,
    /// All that one stop has cut short or refused.
    Stop,
    /// In a conversation, all that lies between two messages.
    Work,
    OfKind(StepKind),
}

pub(super) fn runs(entries: &[Entry], conversation: Option<&Conversation>) -> Vec<Run> {
    let groups = groups_of(entries, conversation);
    let mut runs = Vec::new();
    let mut start = 0;
    for same in groups.chunk_by(|one, next| one == next && *one != Group::Alone) {
        let end = start + same.len();
        let run = &entries[start..end];
        let summary = match same[0] {
            Group::Replaced => Some("Earlier version".into()),
            Group::Stop => Some("You stopped it.".into()),
            _ => folds(run, conversation.is_some()).then(|| summary(run, conversation.is_some())),
        };
        runs.push(Run {
            entries: start..end,
            summary,
            is_stop: same[0] == Group::Stop,
            may_grow: matches!(same[0], Group::Work | Group::OfKind(_)),
        });
        start = end;
    }
    runs
}

fn groups_of(entries: &[Entry], conversation: Option<&Conversation>) -> Vec<Group> {
    let mut groups = Vec::new();
    for entry in entries {
        let step = &entry.step;
        let waits_to_go_on = groups.last() == Some(&Group::Stop)
            && step.tool == tools::WAIT_FOR_PERSON
            && step.status() != Status::Done;
        groups.push(match (conversation, entry.kind()) {
            (Some(conversation), _) if conversation.has_replaced(step.number) => Group::Replaced,
            _ if step.status() == Status::Stopped || waits_to_go_on => Group::Stop,
            (_, StepKind::Message) => Group::Alone,
            (Some(_), _) => Group::Work,
            (None, kind) if COUNTED.contains(&kind) => Group::OfKind(kind),
            (None, _) => Group::Alone,
        });
    }
    groups
}

fn folds(run: &[Entry], is_conversation: bool) -> bool {
    let [only] = run else {
        return true;
    };
    is_conversation
        && !matches!(
            only.kind(),
            StepKind::Message | StepKind::Tool(Family::Search | Family::Media)
        )
}

fn summary(run: &[Entry], with_time: bool) -> String {
    let mut parts = Vec::new();
    if with_time {
        parts.push(format!("Worked for {}", duration(seconds_taken(run))));
    }
    for kind in COUNTED {
        let count = run.iter().filter(|entry| entry.counts_as(kind)).count();
        parts.extend(kind.summary(count));
    }
    let failed = run
        .iter()
        .filter(|entry| entry.step.status() == Status::Failed)
        .count();
    if failed > 0 {
        parts.push(format!("{failed} failed"));
    }
    dotted(parts)
}

/// This is rounded up, and is at least 1.
fn seconds_taken(run: &[Entry]) -> u64 {
    let ended = run.iter().map(|entry| entry.step.ended).max().unwrap_or(0);
    let milliseconds = ended - run[0].step.started;
    (milliseconds.max(1) as u64).div_ceil(1_000)
}
