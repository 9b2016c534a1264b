//! How a call ended. The reply, the history, the socket and `--json` all carry this one value.
//!
//! Its serialised form is stored and printed, so a released name never changes.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "outcome", rename_all = "snake_case")]
pub enum Outcome {
    Done,
    /// An ask is open.
    Waiting {
        /// A guard refused the action itself, such as a press that would pay.
        refused: bool,
    },
    /// The person said no, or one of their rules did.
    Denied,
    /// The person pressed Stop.
    Stopped,
    /// The work goes on after the reply, and the same call collects it.
    StillRunning,
    Failed {
        kind: FailureKind,
    },
}

/// Where the cause of a failure lies, which tells a program what could mend it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FailureKind {
    /// The call names no tool, or its arguments do not fit.
    Arguments,
    /// What the call needs is switched off, missing or in use.
    Unavailable,
    /// A guard refused it.
    Refused,
    /// It needs the person, and nobody could be asked.
    NobodyToAsk,
    /// A limit or a budget is reached.
    Limit,
    /// A site or a service could not be reached, or gave nothing usable.
    Network,
    /// The page or the app did not do what was asked.
    Target,
    Timeout,
    Cancelled,
    /// Errand itself failed, or its files did.
    Internal,
    /// The cause is known only in words: it is from an agent's own tool, or from another version.
    #[serde(other)]
    Other,
}

impl Outcome {
    pub const fn failed(kind: FailureKind) -> Self {
        Self::Failed { kind }
    }

    /// Whether an MCP client gets the reply as an error.
    pub fn is_error(self) -> bool {
        match self {
            Self::Done | Self::StillRunning => false,
            Self::Waiting { refused } => refused,
            Self::Denied | Self::Stopped | Self::Failed { .. } => true,
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_kind_from_a_later_version_is_still_a_failure() {
        let stored = json!({"outcome": "failed", "kind": "not_invented_yet"});
        let outcome: Outcome = serde_json::from_value(stored).unwrap();
        assert_eq!(outcome, Outcome::failed(FailureKind::Other));
    }
}
