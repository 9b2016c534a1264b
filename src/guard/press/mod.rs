//! Whether a press may be made for an agent. Only [`Policy::judge`] makes the [`Permit`] that a
//! press needs.
//!
//! The page's script describes the [`Receiver`] and the regions around it. `signs` finds the
//! evidence in those, `stage` says how close the page is to moving money, `panel` looks at the
//! control's own block, `label` reads its words, and `verdict` decides from all of them.

mod label;
mod links;
mod panel;
mod purchase;
mod receiver;
mod region;
mod sending;
mod signs;
mod stage;
mod topic;
mod verdict;
mod vocabulary;

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use serde::{Deserialize, Serialize};
use url::Url;

pub use self::links::{StoppedLink, leads_to};
pub use self::purchase::Purchase;
pub use self::receiver::{Link, Receiver, Receivers, Surroundings, Ticket};
pub use self::region::{Line, Scene};
pub use self::verdict::{Verdict, depends_on_inner_frames, message_pays};
use super::address::{Endpoint, is_web};
use super::sites::Site;
use crate::text::squeeze;
use crate::wording::{Worded, Words};

/// How the input works on its receiver.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Gesture {
    /// A click, or a key that could work a control.
    Press,
    Drag,
    /// A key that scrolls or moves through a list, and so works only a slider.
    Arrow,
    /// Tab or Escape.
    Leave,
}

/// A control and its site, as the person is told of them.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Press {
    pub name: String,
    pub site: Option<Site>,
}

/// A press that was stopped because it pays, or may.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Payment {
    pub press: Press,
    /// The person can let a doubtful press through.
    pub is_doubtful: bool,
    pub purchase: Purchase,
    /// Where the control leads, if it is a link.
    pub link: Option<Url>,
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{}", self.words().agent)]
pub enum Refusal {
    Pays(Box<Payment>),
    Sends(Press),
}

impl Worded for Refusal {
    fn words(&self) -> Words {
        match self {
            Self::Pays(payment) => {
                let press = &payment.press;
                let stopped = Words::same(format!(
                    "Stopped before paying or ordering: {press} was not pressed."
                ));
                stopped.advise(if payment.is_doubtful {
                    "It may only lead on, so the person can let you press it."
                } else {
                    "That is for the person to do."
                })
            }
            Self::Sends(press) => Words::apart(
                format!(
                    "{press} was not pressed: the person wants to be asked before anything is sent, \
                 posted or deleted."
                ),
                format!("{press} was not pressed, since you want to be asked first."),
            ),
        }
    }
}

/// A control on a site that the person lets agents press for as long as it is only doubtful. It is
/// written as the site, a space and the control's name.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct TrustedControl {
    site: Site,
    name: String,
}

#[derive(Debug, thiserror::Error)]
#[error("\"{0}\" is not a site and a button's name, such as: rooms.example Book")]
pub struct NotAControl(String);

#[derive(Debug, Clone, Default)]
pub struct Policy {
    pub ask_before_sending: bool,
    pub always_send_on: Vec<Site>,
    pub always_press: Vec<TrustedControl>,
    /// The names of the controls that the person lets a scheduled job send with.
    pub approved_sends: Vec<String>,
    /// It lets one press through that sends.
    pub sending: Option<Allowance>,
    /// It lets one doubtful press through.
    pub doubtful: Option<Allowance>,
    pub test_sites: Vec<Endpoint>,
}

/// The person's yes to one press. Its copies are all used up together.
#[derive(Debug, Clone)]
pub struct Allowance {
    press: Press,
    is_spent: Arc<AtomicBool>,
}

/// The proof that a press has passed the guard. The page's script lets it reach only the element
/// that the ticket names.
pub struct Permit {
    ticket: Ticket,
}

impl Press {
    fn of(receiver: &Receiver) -> Self {
        Self {
            name: receiver.names.first().unwrap_or(&receiver.caption).clone(),
            site: Endpoint::at(&receiver.address).map(|endpoint| Site::of(&endpoint.host)),
        }
    }

    pub fn if_it_sends(receiver: &Receiver, gesture: Gesture) -> Option<Self> {
        sending::sends(receiver, gesture).then(|| Self::of(receiver))
    }
}

impl Allowance {
    pub fn is_spent(&self) -> bool {
        self.is_spent.load(Ordering::SeqCst)
    }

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

impl Permit {
    pub fn ticket(&self) -> Ticket {
        self.ticket
    }
}

impl Policy {
    /// A press that passes only by an allowance uses that up.
    pub fn judge(&self, receiver: &Receiver, gesture: Gesture) -> Result<Permit, Refusal> {
        let permit = Permit {
            ticket: receiver.ticket,
        };
        if self.is_test_site(&receiver.address) {
            return Ok(permit);
        }

        let host = Endpoint::at(&receiver.address).map(|endpoint| endpoint.host);
        let press = Press::of(receiver);
        let spend = |allowance: &Option<Allowance>| {
            allowance
                .as_ref()
                .is_some_and(|allowance| allowance.spend_on(&press))
        };
        match Verdict::of(receiver, gesture) {
            Verdict::Harmless => {}
            // The person's yes to this very control also stands for what it sends.
            Verdict::Doubtful if self.trusts(&press) || spend(&self.doubtful) => return Ok(permit),
            verdict => return Err(Refusal::Pays(Payment::of(receiver, press, verdict).into())),
        }

        let may_send =
            host.is_some_and(|host| self.always_send_on.iter().any(|site| site.covers(&host)));
        let may_send = may_send || self.approved_sends.contains(&press.name);
        let needs_a_yes = self.ask_before_sending && !may_send && sending::sends(receiver, gesture);
        if needs_a_yes && !spend(&self.sending) {
            return Err(Refusal::Sends(press));
        }
        Ok(permit)
    }

    fn trusts(&self, press: &Press) -> bool {
        TrustedControl::of(press).is_some_and(|control| self.always_press.contains(&control))
    }

    pub fn is_test_site(&self, address: &str) -> bool {
        Endpoint::at(address).is_some_and(|endpoint| {
            endpoint.is_local_by_name() && self.test_sites.contains(&endpoint)
        })
    }
}

impl Payment {
    fn of(receiver: &Receiver, press: Press, verdict: Verdict) -> Self {
        let link = receiver
            .plain_link()
            .filter(|link| !link.is_within_page || link.address.contains("#/"));
        Self {
            press,
            is_doubtful: verdict == Verdict::Doubtful,
            purchase: Purchase::of(receiver),
            link: link
                .and_then(|link| link.address.parse().ok())
                .filter(is_web),
        }
    }
}

impl TrustedControl {
    /// A control without a name, or on a page without a site, cannot be known again.
    pub fn of(press: &Press) -> Option<Self> {
        let name = squeeze(&press.name).to_lowercase();
        let site = press.site.clone()?;
        (!name.is_empty()).then_some(Self { site, name })
    }
}

impl FromStr for TrustedControl {
    type Err = NotAControl;

    fn from_str(text: &str) -> Result<Self, NotAControl> {
        let read = || {
            let (site, name) = text.trim().split_once(char::is_whitespace)?;
            let site = Some(site.trim_end_matches(':').parse().ok()?);
            Self::of(&Press {
                name: name.into(),
                site,
            })
        };
        read().ok_or_else(|| NotAControl(text.into()))
    }
}

impl TryFrom<String> for TrustedControl {
    type Error = NotAControl;

    fn try_from(text: String) -> Result<Self, NotAControl> {
        text.parse()
    }
}

impl From<TrustedControl> for String {
    fn from(control: TrustedControl) -> Self {
        format!("{} {}", control.site, control.name)
    }
}

impl fmt::Display for Press {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.name.as_str() {
            "" => write!(out, "a control without a name")?,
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
