//! What can go wrong in the browser, worded for the agent.

use std::path::PathBuf;

use serde::Deserialize;

use super::Dialog;
use crate::guard::fields::Secrecy;
use crate::guard::{files, press};
use crate::net::ConnectError;

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Error {
    #[error(
        "No Chrome, Edge or Chromium was found. Ask the person to install one, or to name its program with \
         `errand settings set browser.executable PATH`."
    )]
    NotInstalled,
    #[error(
        "browser.executable is {0}, and there is no program there. Ask the person to mend or empty that setting."
    )]
    NotAProgram(PathBuf),
    #[error(
        "The browser did not start: {0}. Ask the person to check that it runs, or to set browser.executable."
    )]
    Launch(String),
    #[error("The browser has closed. browser_open starts a new one.")]
    Ended,
    #[error("The tab has crashed. browser_open loads a page in its place.")]
    Crashed,
    #[error(
        "The tab does not answer; a script may have frozen it. browser_open loads a page in its place."
    )]
    Frozen,
    #[error("The tab has closed. Look again to see the current one.")]
    TabClosed,
    #[error("The page was replaced meanwhile. Look again.")]
    PageChanged,
    #[error("The browser refused the command: {0}.")]
    Protocol(String),
    #[error(
        "The person is driving the browser. You get nothing from it until they finish, so call wait_for_person."
    )]
    PersonDrives,
    #[error("The page shows {0}.")]
    Dialog(Box<Dialog>),
    #[error(transparent)]
    Guarded(#[from] press::Refusal),
    #[error("{label} takes {}, which you may not type. Give a vault entry's name as `secret`, or call browser_handover.", .secrecy.name())]
    SecretField { label: String, secrecy: Secrecy },
    #[error(transparent)]
    Vault(#[from] crate::guard::vault::Refusal),
    #[error(transparent)]
    File(#[from] files::Refusal),
    #[error(transparent)]
    Network(#[from] ConnectError),
    #[error(
        "{0} has a certificate that cannot be trusted ({1}), so it was not opened. Tell the person; do not go round it."
    )]
    Certificate(String, String),
    #[error("{0} did not load ({1}). Check the address, or try again later.")]
    Load(String, String),
    #[error("{0} did not answer within {1} seconds, so loading was stopped. Try again later.")]
    SlowLoad(String, u64),
    #[error(transparent)]
    Page(#[from] Problem),
    #[error(
        "There is no [{0}] in this browser. Use a number from the latest outline; browser_look gives one."
    )]
    UnknownNumber(u32),
    #[error(
        "[{0}] belonged to a page that is gone. Use a number from the latest outline; browser_look gives one."
    )]
    StaleNumber(u32),
    #[error("[{0}] is in tab {1}. Switch to it with browser_tabs first.")]
    OtherTab(u32, usize),
    #[error(
        "Nothing on the page is called \"{0}\". Use a name or number from the outline, or browser_look with find."
    )]
    NoSuchName(String),
    #[error("\"{name}\" fits {count} elements: {some}. Give one's number as ref.")]
    Ambiguous {
        name: String,
        count: usize,
        some: String,
    },
    #[error(
        "x and y are pixels of the last screenshot, and this page has none. Call browser_screenshot first."
    )]
    NoScreenshot,
    #[error(
        "The input for {target} would have reached {instead}, so it was held back. Look again."
    )]
    Missed { target: String, instead: String },
    #[error("The input did not reach {0}. Look again.")]
    NotReached(String),
    #[error("Pressed {target}, but the form was not sent. The browser objects to {}.", .complaints.join("; "))]
    Blocked {
        target: String,
        complaints: Vec<String>,
    },
    #[error(
        "{0} is not a text field. Give the field's own number or name, or click it and then type with no target."
    )]
    NotAField(String),
    #[error("{0} is read-only, so nothing was typed.")]
    ReadOnly(String),
    #[error("{0} does not take the keyboard focus. Try clicking it.")]
    NoFocus(String),
    #[error("The page refused that: {0}.")]
    Refused(String),
    #[error(
        "{0} opened no file chooser. Give the file field, or the button that opens the chooser."
    )]
    NoChooser(String),
    #[error("\"{0}\" did not appear within {1} seconds. Look at the page, or wait again.")]
    NeverAppeared(String, f64),
    #[error("There is no page to go {0} to.")]
    NoHistory(&'static str),
    #[error("There is no tab {0}; the browser has {1}. browser_tabs lists them.")]
    NoSuchTab(usize, usize),
    #[error("The browser has {0} tabs, the most that it takes. Close one with browser_tabs.")]
    TooManyTabs(usize),
    #[error("There is no part {0}: this view ends with part {1}.")]
    NoSuchPart(u32, u32),
    #[error("The picture could not be made: {0}.")]
    Picture(String),
}

/// A refusal by the script in the page.
#[derive(Debug, Clone, PartialEq, Deserialize, thiserror::Error)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Problem {
    #[error("{subject} is no longer on the page. Look again, and use a new number.")]
    Gone { subject: String },
    #[error(
        "{subject} has changed since you saw it, and is now {detail}. Look again before you use it."
    )]
    Changed { subject: String, detail: String },
    #[error("{subject} is hidden or out of reach. Open what holds it, then look again.")]
    Hidden { subject: String },
    #[error("{subject} is disabled. The page may want something else first.")]
    Disabled { subject: String },
    #[error("{subject} keeps moving, so it was not pressed. Wait, then try again.")]
    Moving { subject: String },
    #[error("{subject} is under {detail}. Deal with that first.")]
    Covered { subject: String, detail: String },
    #[error("That point is outside the page. Take a new screenshot.")]
    Outside,
    #[error("{subject} takes a value such as {detail}.")]
    Format { subject: String, detail: String },
    #[error("No single option of {subject} fits. Choose from: {detail}")]
    NoOption { subject: String, detail: String },
}

impl Error {
    /// Whether the page that was being asked has gone, as it does when a press works.
    pub(super) fn is_page_gone(&self) -> bool {
        matches!(
            self,
            Self::PageChanged | Self::TabClosed | Self::Page(Problem::Gone { .. })
        )
    }
}
