//! Which steps fold into one line, and what that line says.

use std::ops::Range;

use super::steps::Entry;
use crate::store::conversation::kind;
use crate::store::history::Status;
use crate::ui::widgets::{Icon, counted, dotted, span_of};

pub struct Part {
    /// Never empty.
    pub entries: Range<usize>,
    /// `None` for a step that stands alone.
    pub summary: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Message,
    Search,
    Read,
    Media,
    Browser,
    Computer,
    OwnTool,
    Thought,
    Other,
}

impl Kind {
    pub fn of(tool: &str) -> Self {
        match tool {
            kind::PERSON | kind::REPLY | kind::NOTICE => Self::Message,
            kind::THOUGHT | kind::PLAN => Self::Thought,
            kind::OWN_TOOL => Self::OwnTool,
            "web_search" => Self::Search,
            "web_read" => Self::Read,
            "web_media" => Self::Media,
            _ if tool.starts_with("browser_") => Self::Browser,
            _ if tool.starts_with("computer_") => Self::Computer,
            _ => Self::Other,
        }
    }

    pub fn symbol(self) -> Icon {
        match self {
            Self::Search => Icon::Search,
            Self::Read => Icon::BookOpen,
            Self::Media => Icon::Image,
            Self::Browser => Icon::Globe,
            Self::Computer => Icon::Monitor,
            Self::OwnTool => Icon::Wrench,
            Self::Thought => Icon::Lightbulb,
            Self::Message | Self::Other => Icon::CircleDot,
        }
    }

    fn summary(self, count: usize) -> Option<String> {
        let times = if count == 1 {
            "once".into()
        } else {
            format!("{count} times")
        };
        Some(match self {
            Self::Search => format!("Searched {times}"),
            Self::Read => format!("Read {}", counted(count, "page")),
            Self::Browser => format!("{} in the browser", counted(count, "step")),
            Self::Computer => format!("{} on the computer", counted(count, "step")),
            Self::OwnTool => format!("Used its own tools {times}"),
            _ => return None,
        })
    }
}

/// A conversation folds all that lies between two messages, and any other session each run of one kind.
pub fn of(entries: &[Entry], is_conversation: bool) -> Vec<Part> {
    let kind = |entry: &Entry| Kind::of(&entry.step.tool);
    let together = |one: &Entry, next: &Entry| match is_conversation {
        true => kind(one) != Kind::Message && kind(next) != Kind::Message,
        false => kind(one) == kind(next) && kind(one).summary(2).is_some(),
    };
    let mut start = 0;
    let part = |run: &[Entry]| {
        start += run.len();
        let is_search_alone = run.len() == 1 && kind(&run[0]) == Kind::Search;
        let folds = if is_conversation {
            kind(&run[0]) != Kind::Message && !is_search_alone
        } else {
            run.len() > 1
        };
        Part {
            entries: start - run.len()..start,
            summary: folds.then(|| summary(run, is_conversation)),
        }
    };
    entries.chunk_by(together).map(part).collect()
}

fn summary(run: &[Entry], with_time: bool) -> String {
    let count = |wanted: Kind| {
        run.iter()
            .filter(|entry| Kind::of(&entry.step.tool) == wanted)
            .count()
    };
    let kinds = [
        Kind::Search,
        Kind::Read,
        Kind::Browser,
        Kind::Computer,
        Kind::OwnTool,
    ]
    .into_iter()
    .filter(|kind| count(*kind) > 0);
    let took = run.iter().map(|entry| entry.step.ended).max().unwrap_or(0) - run[0].step.started;
    let time = with_time.then(|| {
        format!(
            "Worked for {}",
            span_of((took.max(1) as u64).div_ceil(1_000))
        )
    });
    let failures = Some(
        run.iter()
            .filter(|entry| entry.step.status == Status::Failed)
            .count(),
    )
    .filter(|failed| *failed > 0)
    .map(|failed| format!("{failed} failed"));
    dotted(
        time.into_iter()
            .chain(kinds.filter_map(|kind| kind.summary(count(kind))))
            .chain(failures),
    )
}
