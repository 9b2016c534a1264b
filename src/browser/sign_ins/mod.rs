//! Copies the sign-ins of chosen sites from the person's own browser into a profile.
//!
//! Of the person's browser, only its cookies, the addresses of its tabs and the chosen sites'
//! storage are read. None of its tabs is attached to, and nothing in it is changed.

mod cookies;
mod error;
mod own_browser;
mod profile;
mod sources;
mod storage;

use std::collections::BTreeSet;

pub use self::error::Error;
pub use self::own_browser::OwnBrowser;
pub use self::sources::{Source, sources};
use self::storage::SiteStorage;
use super::cdp::storage::Cookie;

type Result<T> = std::result::Result<T, Error>;

/// All that one site's sign-in may consist of. It has no `Debug`, since that is secret.
pub struct SignIn {
    /// A registered domain such as `example.co.uk`, or a host that has none.
    pub site: String,
    /// Where the site may keep storage.
    origins: BTreeSet<String>,
    cookies: Vec<Cookie>,
    storage: Vec<SiteStorage>,
    /// How many origins' storage could not be read.
    unread: usize,
}

/// What came of writing a [`SignIn`] into a profile.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Copied {
    pub site: String,
    pub cookies: usize,
    /// The origins whose storage was written.
    pub origins: Vec<String>,
    /// How many cookies, databases and origins could not be copied.
    pub left_out: usize,
}
