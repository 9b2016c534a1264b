//! Tells a page that failed, or that stands in for the one wanted, from a normal one.

use crate::browser::{Error, Result, Tab};
use crate::guard::address::Endpoint;

/// A bot check is a short page, so a longer text is not searched for its signs.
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
    /// Fails if the tab is not available, or if it shows Chromium's or the checkpoint's notice in
    /// place of a page that did not load.
    pub fn check_loaded(&self) -> Result<()> {
        self.check_available()?;
        let state = self.state.lock();
        let load = &state.load;
        let Some(endpoint) = Endpoint::at(&state.address) else {
            return Ok(());
        };

        // The site lists may have changed since the page was loaded.
        let verdict = self.shared.session.rules.borrow().check_page(&endpoint);
        if let Some(refusal) = load.refusal.clone().or(verdict.err()) {
            return Err(Error::Network(refusal.into()));
        }

        // The checkpoint answers with these statuses when it refuses or cannot connect.
        let may_be_checkpoint = load.shows_error || matches!(load.error_status(), Some(403 | 502));
        if may_be_checkpoint && let Some(trouble) = self.shared.checkpoint.trouble(&endpoint) {
            return Err(trouble.into());
        }

        let Some(cause) = load.failure.clone().filter(|_| load.shows_error) else {
            return Ok(());
        };
        if cause.contains("CERT") {
            let endpoint = endpoint.to_string();
            return Err(Error::Certificate { endpoint, cause });
        }
        Err(Error::Load {
            address: state.address.clone(),
            cause: load.error_status().map_or(cause, http_status),
        })
    }

    /// What the agent should know of a page that shows this text.
    pub fn remarks(&self, text: &str) -> Vec<String> {
        let has_signs = has_signs_of_a_check(&self.title(), text);
        let state = self.state.lock();
        let load = &state.load;

        let mut remarks = Vec::new();
        if let Some(status) = load.error_status() {
            remarks.push(format!(
                "The site answered with an error: {}.",
                http_status(status)
            ));
        }
        if has_signs || load.response.is_some_and(|response| response.is_challenge) {
            remarks.push(
                "This looks like a bot check. Do not try to solve it: call browser_handover, or \
                 use another site."
                    .into(),
            );
        }
        if load.response.is_some_and(|response| response.is_cut) {
            remarks.push(
                "The connection was cut while the page loaded, so part of it is missing. Reload it.".into(),
            );
        } else if !load.parsed {
            remarks.push("The page is still loading.".into());
        }
        remarks
    }
}

fn has_signs_of_a_check(title: &str, text: &str) -> bool {
    if text.len() >= LONGEST_CHECK {
        return false;
    }
    let words = format!("{title} {text}").to_lowercase().replace('’', "'");
    CHECK_SIGNS.iter().any(|sign| words.contains(sign))
}

fn http_status(status: u16) -> String {
    let known = hyper::StatusCode::from_u16(status).ok();
    match known.and_then(|status| status.canonical_reason()) {
        Some(reason) => format!("HTTP {status} {reason}"),
        None => format!("HTTP {status}"),
    }
}
