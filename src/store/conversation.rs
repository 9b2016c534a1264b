//! What is kept of a session whose agent runs inside Errand. Its messages are steps.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

/// In place of a tool's name, these say what kind of step it is. Its text is in its details.
pub mod kind {
    pub const PERSON: &str = "person";
    pub const REPLY: &str = "reply";
    pub const THOUGHT: &str = "thought";
    pub const PLAN: &str = "plan";
    /// A tool of the agent's own.
    pub const OWN_TOOL: &str = "own_tool";
    /// Errand's line on why a turn ended early.
    pub const NOTICE: &str = "notice";
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Conversation {
    /// A known agent's id, or the command of one that the person added.
    pub agent: String,
    pub browser: bool,
    pub research: Option<Research>,
    /// The agent's own name for this conversation.
    pub resume: String,
    /// The step of the person's last message.
    pub asked: u32,
    /// The step of their last message that a turn has seen through.
    pub answered: u32,
    /// The steps of their messages whose turns they stopped.
    pub stopped: Vec<u32>,
    /// The steps that an edited message or a second try has replaced. The person can still read
    /// them, and no agent gets them.
    pub replaced: Vec<RangeInclusive<u32>>,
}

/// A budget for each of the person's messages.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Research {
    pub searches: Budget,
    pub reads: Budget,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Budget {
    pub used: u32,
    pub of: u32,
}

impl Conversation {
    pub fn has_replaced(&self, step: u32) -> bool {
        self.replaced.iter().any(|steps| steps.contains(&step))
    }
}

impl Research {
    pub fn of(searches: u32, reads: u32) -> Self {
        Self {
            searches: Budget {
                used: 0,
                of: searches,
            },
            reads: Budget { used: 0, of: reads },
        }
    }
}
