//! Which Chromium is used, and the turn to the next when one does not start.

use std::path::PathBuf;
use std::sync::Arc;

use super::{Hub, Result};
use crate::browser::programs::{self, Program};
use crate::browser::{self, Browser, Launch, Profile, SessionContext};

#[derive(Default)]
pub struct Known {
    /// Those that did not start, which are tried last.
    failed: Vec<PathBuf>,
    /// Whether the last one that started had its sandbox.
    pub sandboxed: Option<bool>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ChromiumView {
    pub program: Program,
    pub version: Option<String>,
    pub in_use: bool,
    pub failed: bool,
}

const NO_SANDBOX: &str = "Chromium runs without its sandbox, which cannot start for root or on this system. A malicious page could do more harm.";

impl Hub {
    /// In the order of trying, and never empty.
    pub(super) fn chromium_candidates(&self) -> Result<Vec<Program>> {
        let mut all = match programs::candidates(
            &self.settings()?.browser.executable,
            &self.home.downloaded_chrome(),
        ) {
            Err(browser::Error::NotInstalled) if self.state.lock().download.is_running() => {
                return Err(super::Error::Downloading);
            }
            all => all?,
        };
        let failed = self.state.lock().chromium.failed.clone();
        all.sort_by_key(|program| failed.contains(&program.path));
        Ok(all)
    }

    pub(super) async fn start_browser(
        &self,
        show_window: bool,
        profile: Option<Profile>,
        setup: SessionContext,
    ) -> Result<Arc<Browser>> {
        let mut first_failure = None;
        for Program { path, .. } in self.chromium_candidates()? {
            let opened = self
                .pool
                .open(
                    Launch {
                        program: path.clone(),
                        show_window,
                    },
                    profile.clone(),
                    setup.clone(),
                )
                .await;
            self.state
                .lock()
                .chromium
                .failed
                .retain(|other| *other != path);
            let Err(browser::Error::Launch(cause)) = opened else {
                let browser = opened?;
                first_failure.inspect(|cause| {
                    self.notify(format!(
                        "A browser did not start ({cause}), so {} is used.",
                        path.display()
                    ))
                });
                return Ok(browser);
            };
            self.state.lock().chromium.failed.push(path);
            first_failure.get_or_insert(cause);
        }
        Err(browser::Error::Launch(first_failure.unwrap_or_default()).into())
    }

    /// Tells the person once that there is none. Says whether it did so now.
    pub(super) fn note_sandbox(&self, browser: &Browser) -> bool {
        let before = self
            .state
            .lock()
            .chromium
            .sandboxed
            .replace(browser.is_sandboxed());
        let is_news = !browser.is_sandboxed() && before != Some(false);
        if is_news {
            self.notify(NO_SANDBOX.into());
        }
        is_news
    }

    /// Runs each one to learn its version. With `afresh`, those that failed get another chance.
    pub async fn chromium_views(&self, afresh: bool) -> Vec<ChromiumView> {
        self.state.lock().chromium.failed.retain(|_| !afresh);
        let (mut all, first) = (
            programs::found(&self.home.downloaded_chrome()),
            self.chromium_candidates().ok().map(|mut all| all.remove(0)),
        );
        all.extend(first.clone().filter(|first| !all.contains(first)));
        let view = async |program: Program| {
            let failed = self.state.lock().chromium.failed.contains(&program.path);
            ChromiumView {
                version: program.version().await,
                in_use: Some(&program) == first.as_ref(),
                failed,
                program,
            }
        };
        futures::future::join_all(all.into_iter().map(view)).await
    }
}
