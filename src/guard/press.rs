//! Whether a press may be made for an agent. Only [`Policy::judge`] makes the [`Permit`] that a
//! press needs.

mod receiver;
mod vocabulary;

use std::fmt;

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
    pub allowed_once: Vec<Press>,
    pub test_sites: Vec<Endpoint>,
}

/// The proof that a press has passed the guard.
pub struct Permit {
    spends: Option<Press>,
}

impl Permit {
    /// The allowance that this press uses up.
    pub fn spends(&self) -> Option<&Press> {
        self.spends.as_ref()
    }
}

impl Policy {
    pub fn judge(&self, receiver: &Receiver) -> Result<Permit, Refusal> {
        if self.is_test_site(&receiver.address) {
            return Ok(Permit { spends: None });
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
        if !needs_a_yes {
            Ok(Permit { spends: None })
        } else if self.allowed_once.contains(&press) {
            Ok(Permit {
                spends: Some(press),
            })
        } else {
            Err(Refusal::Sends(press))
        }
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
