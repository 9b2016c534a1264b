//! The ask that a stopped agent's next call raises.

use super::{Asker, Kind};
use crate::hub::Result;
use crate::hub::asks::{Answer, Card, Symbol};
use crate::wording::Words;

#[derive(Debug, Clone, PartialEq)]
pub struct GoOn {
    /// Which stop it is about, so that a yes cannot undo a later one.
    pub stopped_since: i64,
    /// A yes also allows computer use.
    pub with_computer: bool,
}

impl Kind for GoOn {
    fn subject(&self) -> String {
        "whether you may go on after they stopped you".into()
    }

    fn card(&self) -> Card {
        // The tray shows only the title, so that must say all that a yes allows.
        let card = if self.with_computer {
            Card::new(
                Symbol::Computer,
                "You stopped this agent. May it go on and use your computer?",
                "It will see your screen and use the mouse and keyboard.",
            )
        } else {
            Card::new(
                Symbol::Hand,
                "You stopped this agent. May it go on?",
                "It will search, read and browse again. Stop took back all else that you had allowed.",
            )
        };
        card.yes_or_no("Let it go on", "Keep it stopped")
    }

    fn resolve(&self, answer: Answer, asker: &Asker<'_>) -> Result<Option<Words>> {
        let session = asker.session()?;
        if answer == Answer::No {
            asker.hub.decline_going_on(session);
            let news = Words::apart("The person keeps you stopped.", "You kept it stopped.");
            return Ok(Some(news));
        }
        if !asker.hub.accept_going_on(session, self) {
            return Ok(None);
        }
        let more = if self.with_computer {
            ", and allowed computer use for this session"
        } else {
            ""
        };
        Ok(Some(Words::apart(
            format!("The person let you go on{more}."),
            format!("You let it go on{more}."),
        )))
    }

    fn can_be_elicited(&self) -> bool {
        !self.with_computer
    }
}
