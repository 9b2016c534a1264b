//! Why a turn failed, in the words that the person reads in the conversation.

use crate::{hub, model};

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("This agent is no longer in Settings. Choose another.")]
    NotListed,
    #[error("{remedy}")]
    NotInstalled { remedy: String },
    #[error("{agent} is signed out. {remedy}")]
    SignedOut { agent: String, remedy: String },
    #[error("{agent} did not start: {cause}.")]
    Start {
        agent: String,
        cause: std::io::Error,
    },
    #[error("{agent} ended unexpectedly{exit}")]
    Ended { agent: String, exit: Exit },
    #[error(
        "{agent} said nothing for {seconds} seconds, and was ended. agents.timeout sets that limit."
    )]
    Hung { agent: String, seconds: u64 },
    #[error("{agent} sent something that is not ACP, and was ended: {what}")]
    NotAcp { agent: String, what: String },
    /// The agent answered a request with an error.
    #[error("{agent} failed: {cause}")]
    Failed { agent: String, cause: String },
    #[error(
        "The turn has had {0} steps, the most that agents.max_steps allows. Retry lets it go on."
    )]
    TooManySteps(u64),
    #[error(
        "The message does not fit the model's context of {0} tokens. Shorten it, or raise model.context."
    )]
    TooLong(u64),
    #[error("You stopped it before the agent had started, so it has not seen your message.")]
    NotStarted,
    #[error("Errand itself failed in this turn.")]
    Bug,
    #[error(transparent)]
    Model(#[from] model::Error),
    #[error(transparent)]
    Hub(#[from] hub::Error),
}

/// How an agent's program ended. It is displayed as the end of a sentence.
#[derive(Debug)]
pub struct Exit {
    pub code: Option<i32>,
    /// The end of what it wrote to stderr.
    pub stderr: String,
}

impl std::fmt::Display for Exit {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        if let Some(code) = self.code {
            write!(formatter, " (exit code {code})")?;
        }
        match self.stderr.trim() {
            "" => write!(formatter, "."),
            stderr => write!(formatter, ". {stderr}"),
        }
    }
}
