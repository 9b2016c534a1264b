//! Tells a page that failed, or that stands in for the one wanted, from a normal one.

use crate::browser::{Error, Result, Tab};
use crate::guard::address::Endpoint;

/// A bot check is a short page.
const LONGEST_CHECK: usize = 1_500;
const CHECK_SIGNS: [&str; 14] = [
    "just a moment...",
    "attention required! | cloudflare",
    "checking your browser",
    "you are human",
    "you are a human",
    "you're human",
    "not a robot",
    "not a bot",
    "are you a robot",
    "unusual traffic",
    "press & hold",
    "complete the security check",
    "solve the captcha",
    "bots use duckduckgo too",
];

impl Tab {
    /// Fails if what the tab shows is Chromium's or the checkpoint's stand-in for a page that did not load, or if
    /// anything else holds the tab.
    pub fn check_loaded(&self) -> Result<()> {
        self.obstacle().map_or(Ok(()), Err)?;
        let state = self.state.lock();
        let (load, address) = (&state.load, state.address.clone());
        let Some(endpoint) = Endpoint::at(&address) else {
            return Ok(());
        };
        // The lists may have changed since the page was loaded.
        let listed = self.shared.session.rules.borrow().check_page(&endpoint);
        if let Some(refusal) = load.refusal.clone().or(listed.err()) {
            return Err(Error::Network(refusal.into()));
        }
        if load.shows_error || matches!(load.status, Some(403 | 502)) {
            self.shared
                .checkpoint
                .trouble(&endpoint)
                .map_or(Ok(()), Err)?;
        }
        match (
            load.failure.clone().filter(|_| load.shows_error),
            load.status,
        ) {
            (Some(cause), _) if cause.contains("CERT") => {
                Err(Error::Certificate(endpoint.to_string(), cause))
            }
            (Some(_), Some(status @ 400..)) => Err(Error::Load(address, http_status(status))),
            (Some(cause), _) => Err(Error::Load(address, cause)),
            (None, _) => Ok(()),
        }
    }

    /// What the agent should know of a page that shows this text.
    pub fn remarks(&self, text: &str) -> Vec<String> {
        let state = self.state.lock();
        let words = (text.len() < LONGEST_CHECK).then(|| {
            format!("{} {text}", state.title)
                .to_lowercase()
                .replace('’', "'")
        });
        let is_check = state.load.challenged
            || words.is_some_and(|words| CHECK_SIGNS.iter().any(|sign| words.contains(sign)));
        let status = state.load.status.filter(|status| *status >= 400);
        let remarks = [
            status.map(|status| format!("The site answered with an error: {}.", http_status(status))),
            is_check.then(|| {
                "This looks like a bot check. Do not try to solve it: call browser_handover, or use another site."
                    .into()
            }),
            (!state.load.parsed).then(|| "The page is still loading.".into()),
        ];
        remarks.into_iter().flatten().collect()
    }
}

fn http_status(status: u16) -> String {
    let reason = hyper::StatusCode::from_u16(status)
        .ok()
        .and_then(|status| status.canonical_reason());
    format!("HTTP {status} {}", reason.unwrap_or_default())
        .trim_end()
        .into()
}
