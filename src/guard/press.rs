//! Whether a press may be made for an agent. Only [`Policy::judge`] makes the [`Permit`] that a
//! press needs.

mod receiver;
mod vocabulary;

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

pub use receiver::Receiver;

use super::address::Endpoint;
use super::sites::Site;
use crate::wording::{Worded, Words};

/// A control and its site, as the person is told of them.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Press {
    pub name: String,
    pub site: Option<Site>,
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{}", self.words().agent)]
pub enum Refusal {
    Pays(Press),
    Sends(Press),
}

impl Worded for Refusal {
    fn words(&self) -> Words {
        match self {
            Self::Pays(press) => Words::same(format!(
                "Stopped before paying or ordering: {press} was not pressed."
            ))
            .advise("That is for the person to do."),
            Self::Sends(press) => Words::same(format!(
                "{press} was not pressed: the person wants to be asked before anything is sent, \
                 posted or deleted."
            )),
        }
    }
}

#[derive(Debug, Clone, Default)]
pub struct Policy {
    pub ask_before_sending: bool,
    pub always_send_on: Vec<Site>,
    pub allowance: Option<Allowance>,
    pub test_sites: Vec<Endpoint>,
}

/// The person's yes to one press. Its copies are all used up together.
#[derive(Debug, Clone)]
pub struct Allowance {
    press: Press,
    is_spent: Arc<AtomicBool>,
}

/// The proof that a press has passed the guard.
pub struct Permit(());

impl Allowance {
    pub fn once(press: Press) -> Self {
        Self {
            press,
            is_spent: Arc::default(),
        }
    }

    /// Uses the allowance up if it is for this press, and says whether that could be done.
    fn spend_on(&self, press: &Press) -> bool {
        self.press == *press && !self.is_spent.swap(true, Ordering::SeqCst)
    }
}

impl Policy {
    /// A press that passes only by the allowance uses it up.
    pub fn judge(&self, receiver: &Receiver) -> Result<Permit, Refusal> {
        if self.is_test_site(&receiver.address) {
            return Ok(Permit(()));
        }

        let host = Endpoint::at(&receiver.address).map(|endpoint| endpoint.host);
        let press = Press {
            name: receiver.names.first().cloned().unwrap_or_default(),
            site: host.as_ref().map(Site::of),
        };
        if receiver.pays() {
            return Err(Refusal::Pays(press));
        }

        let is_trusted =
            host.is_some_and(|host| self.always_send_on.iter().any(|site| site.covers(&host)));
        let needs_a_yes = self.ask_before_sending && !is_trusted && receiver.sends();
        let spend = |allowance: &Allowance| allowance.spend_on(&press);
        if needs_a_yes && !self.allowance.as_ref().is_some_and(spend) {
            return Err(Refusal::Sends(press));
        }
        Ok(Permit(()))
    }

    pub fn is_test_site(&self, address: &str) -> bool {
        Endpoint::at(address).is_some_and(|endpoint| {
            endpoint.is_local_by_name() && self.test_sites.contains(&endpoint)
        })
    }
}

impl fmt::Display for Press {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.name.as_str() {
            "" => write!(out, "the form's button")?,
            name => write!(out, "\"{name}\"")?,
        }
        if let Some(site) = &self.site {
            write!(out, " on {site}")?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests;
