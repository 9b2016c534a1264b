//! The one way in which a call ends early. A tool passes a [`Halt`] up with `?`, and the call's
//! outcome and its words for both readers are drawn from that.

use super::Failure;
use crate::browser::Dialog;
use crate::hub::Question;
use crate::outcome::Outcome;
use crate::wording::{Worded, Words};

pub type Result<T> = std::result::Result<T, Halt>;

#[derive(Debug)]
pub enum Halt {
    /// An ask is open. `refused` is set when the action itself was not allowed to happen.
    Waiting {
        words: Words,
        refused: bool,
    },
    /// The person said no when the client asked them. These are the words of that news.
    Declined(Words),
    /// This work, such as "search", goes on after the reply.
    StillRunning(&'static str),
    /// The page shows a pop-up that is the agent's to answer. Nothing failed, so the call counts as done.
    PopUp(Box<Dialog>),
    Stopped,
    Failed(Box<Failure>),
}

impl Halt {
    pub fn waiting_for(question: &Question) -> Self {
        let subject = question.subject();
        let words = Words::apart(
            format!("Waiting for the person: {subject}. Call wait_for_person."),
            question.card().title,
        );
        Self::Waiting {
            words,
            refused: false,
        }
    }

    /// Marks a wait as one that stands in place of the action. Any other halt stays as it is.
    pub fn into_refusal(self) -> Self {
        match self {
            Self::Waiting { words, .. } => Self::Waiting {
                words,
                refused: true,
            },
            other => other,
        }
    }

    pub fn failure(&self) -> Option<&Failure> {
        match self {
            Self::Failed(failure) => Some(failure),
            _ => None,
        }
    }

    pub fn outcome(&self) -> Outcome {
        match self {
            Self::Waiting { refused, .. } => Outcome::Waiting { refused: *refused },
            Self::Declined(_) => Outcome::Denied,
            Self::StillRunning(_) => Outcome::StillRunning,
            Self::PopUp(_) => Outcome::Done,
            Self::Stopped => Outcome::Stopped,
            Self::Failed(failure) => failure.outcome(),
        }
    }
}

impl Worded for Halt {
    fn words(&self) -> Words {
        match self {
            Self::Waiting { words, .. } | Self::Declined(words) => words.clone(),
            Self::StillRunning(work) => Words::same(format!("The {work} is still running."))
                .advise("Make the same call again to collect it."),
            Self::PopUp(dialog) => dialog
                .in_sentence(|pop_up| format!("The page shows {pop_up}."))
                .advise("Answer it with the browser_act action dialog."),
            Self::Stopped => Words::apart("The person stopped you.", "You stopped it.")
                .advise("Do not go on until they say so."),
            Self::Failed(failure) => failure.words(),
        }
    }
}

impl<T: Into<Failure>> From<T> for Halt {
    fn from(failure: T) -> Self {
        Self::Failed(Box::new(failure.into()))
    }
}
