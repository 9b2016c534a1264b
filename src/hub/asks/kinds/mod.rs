//! What can be asked of the person. Each kind of ask is a struct that implements [`Kind`], which
//! holds its card, its words for the agent and what its answers do.

mod access;
mod changes;
mod dialog;
mod downloads;
mod driving;
mod go_on;
mod payment;
mod permission;
mod routines;

use std::ops::Deref;
use std::sync::Arc;

pub use self::access::*;
pub use self::changes::*;
pub use self::dialog::*;
pub use self::downloads::*;
pub use self::driving::*;
pub use self::go_on::*;
pub use self::payment::*;
pub use self::permission::*;
pub use self::routines::*;
use super::{Answer, Card};
use crate::hub::session::Grants;
use crate::hub::{BrowserId, Error, Hub, Result, SessionId};
use crate::wording::Words;

const NO_WINDOW: &str = "Errand's window is not running, so nobody could be asked. \
                         Ask the person to open Errand (`errand`)";

/// The window takes over from a hub without one, and the browsers of that hub close.
const NO_WINDOW_TO_PAY: &str = "Errand runs without its window, so the person cannot take over. \
    Leave the page as it is, and do not ask for the window: starting it closes this browser, \
    with its basket. Tell the person the site, the items and the total, so that they can order \
    themselves. To finish in this browser, they can pair a phone with `errand pair`; then repeat the press.";

pub trait Kind {
    /// Completes "Waiting for the person: …".
    fn subject(&self) -> String;

    fn card(&self) -> Card;

    /// Does what the answer calls for, and gives the news for the agent. It may block. If it fails,
    /// the ask stays open.
    fn resolve(&self, answer: Answer, asker: &Asker<'_>) -> Result<Option<Words>>;

    /// Tells the agent what the person could change, for when nobody can be asked.
    fn remedy(&self) -> String {
        format!("{NO_WINDOW}; that starts the browser afresh.")
    }

    /// Whether an MCP client's own yes-or-no prompt can put it.
    fn can_be_elicited(&self) -> bool {
        false
    }

    /// The name of the session's browser that it is about.
    fn browser(&self) -> Option<&str> {
        None
    }

    /// Whether the person settles it by driving that browser.
    fn is_for_driving(&self) -> bool {
        false
    }

    /// The card that the reminder is made from while the person drives.
    fn card_while_driving(&self) -> Card {
        self.card()
    }
}

/// Makes [`Question`], with one variant for each struct of the same name.
macro_rules! questions {
    ($($kind:ident,)*) => {
        #[derive(Debug, Clone, PartialEq)]
        pub enum Question {
            $($kind($kind),)*
        }

        impl Deref for Question {
            type Target = dyn Kind;

            fn deref(&self) -> &Self::Target {
                match self {
                    $(Self::$kind(kind) => kind,)*
                }
            }
        }

        $(impl From<$kind> for Question {
            fn from(kind: $kind) -> Self {
                Self::$kind(kind)
            }
        })*
    };
}

questions! {
    BrowserSwitch,
    ChangeRoutine,
    Computer,
    DeleteProfile,
    DeleteRoutine,
    DesktopPayment,
    Dialog,
    Downloads,
    GoOn,
    Handover,
    LocalAddress,
    NoChromium,
    OtherSite,
    Payment,
    Permission,
    Profile,
    Rule,
    SaveSignIn,
    Schedule,
    Sending,
    Setting,
    VaultEntry,
}

impl Question {
    pub fn is_for_signing_in(&self) -> bool {
        matches!(self, Self::Handover(_) | Self::SaveSignIn(_))
    }
}

/// The hub and the session that an answer acts on. Only the hub can make one, so nothing else can
/// resolve an ask.
pub struct Asker<'a> {
    pub(super) hub: &'a Arc<Hub>,
    /// This is `None` for an ask from the command line.
    pub(super) session: Option<SessionId>,
}

impl Asker<'_> {
    fn session(&self) -> Result<SessionId> {
        self.session.ok_or(Error::SessionEnded)
    }

    fn browser(&self, name: &str) -> Result<BrowserId> {
        Ok(BrowserId::named(self.session()?, name))
    }

    fn grant(&self, grant: impl FnOnce(&mut Grants)) -> Result<()> {
        self.hub
            .change_session(self.session()?, |session| grant(&mut session.grants))
    }
}

/// The news that the person refused. `did` is such as "did not allow example.org".
fn refusal(did: String) -> Words {
    Words::the_person(format!("{did}."))
        .advise("Do not look for another way; tell them if the task needs it.")
}

/// Completes a card's title with the site of a press.
fn on_site(press: &crate::guard::press::Press) -> String {
    press
        .site
        .as_ref()
        .map(|site| format!(" on {site}"))
        .unwrap_or_default()
}
