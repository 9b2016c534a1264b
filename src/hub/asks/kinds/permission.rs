//! The ask of an agent that runs inside Errand and wants to use a tool of its own.

use super::{Asker, Kind};
use crate::hub::Result;
use crate::hub::asks::{Answer, Card, Choice, Symbol};
use crate::wording::Words;

#[derive(Debug, Clone, PartialEq)]
pub struct Permission {
    /// The agent's id for the call, which tells one request from another.
    pub call: String,
    pub what: String,
    pub offers_always: bool,
}

impl Kind for Permission {
    fn subject(&self) -> String {
        "whether you may use a tool of your own".into()
    }

    fn card(&self) -> Card {
        let mut card = Card::new(Symbol::Tool, "Wants to use a tool", "")
            .quoting("The agent asks for", &self.what)
            .button("Allow once", Choice::Yes);
        if self.offers_always {
            card = card.button("Always allow", Choice::Always);
        }
        card.button("Deny", Choice::No)
    }

    /// There is no news, since the agent waits on the ask itself.
    fn resolve(&self, _: Answer, _: &Asker<'_>) -> Result<Option<Words>> {
        Ok(None)
    }
}
