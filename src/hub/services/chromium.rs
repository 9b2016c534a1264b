//! Which Chromium is used, and the turn to the next when one does not start.

use std::path::PathBuf;
use std::sync::Arc;

use parking_lot::Mutex;

use crate::browser::programs::{self, Program};
use crate::browser::{Browser, Error, Launch, Pool, Profile, Result, SessionContext};
use crate::hub::events::Events;
use crate::store::Home;

const NO_SANDBOX: &str = "Chromium runs without its sandbox, which cannot start for root or on \
                          this system. A malicious page could do more harm.";

pub struct Chromiums {
    pool: Pool,
    downloads: PathBuf,
    /// The programs that did not start, which are tried last.
    failed: Mutex<Vec<PathBuf>>,
    /// Whether the last one that started had its sandbox.
    sandboxed: Mutex<Option<bool>>,
    events: Arc<Events>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ChromiumView {
    pub program: Program,
    pub version: Option<String>,
    pub in_use: bool,
    pub failed: bool,
}

impl Chromiums {
    pub fn new(home: &Home, events: Arc<Events>) -> Self {
        Self {
            pool: Pool::new(home.chromium()),
            downloads: home.downloaded_chrome(),
            failed: Mutex::default(),
            sandboxed: Mutex::default(),
            events,
        }
    }

    /// The programs in the order of trying, of which there is at least one. `executable` is the
    /// person's setting.
    pub fn candidates(&self, executable: &str) -> Result<Vec<Program>> {
        let mut all = programs::candidates(executable, &self.downloads)?;
        let failed = self.failed.lock();
        all.sort_by_key(|program| failed.contains(&program.path));
        Ok(all)
    }

    /// Opens a browser in the first of these programs that starts.
    pub async fn open(
        &self,
        candidates: Vec<Program>,
        show_window: bool,
        profile: Option<Profile>,
        context: SessionContext,
    ) -> Result<Arc<Browser>> {
        let mut first_failure = None;
        for Program { path, .. } in candidates {
            let launch = Launch {
                program: path.clone(),
                show_window,
            };
            let opened = self
                .pool
                .open(launch, profile.clone(), context.clone())
                .await;
            self.failed.lock().retain(|other| *other != path);
            if let Err(Error::Launch(cause)) = opened {
                self.failed.lock().push(path);
                first_failure.get_or_insert(cause);
                continue;
            }
            if let (Ok(_), Some(cause)) = (&opened, first_failure) {
                let used = path.display();
                self.events.notify(format!(
                    "A browser did not start ({cause}), so {used} is used."
                ));
            }
            return opened;
        }
        Err(Error::Launch(first_failure.unwrap_or_default()))
    }

    /// Waits for the Chromium of one profile, or for all, to exit after its browsers were closed.
    pub async fn ended(&self, profile: Option<&PathBuf>) {
        self.pool.ended(profile).await;
    }

    pub fn sandboxed(&self) -> Option<bool> {
        *self.sandboxed.lock()
    }

    /// Tells the person once that Chromium has no sandbox, and says whether it did so now.
    pub fn warn_if_unsandboxed(&self, browser: &Browser) -> bool {
        let before = self.sandboxed.lock().replace(browser.is_sandboxed());
        let is_news = !browser.is_sandboxed() && before != Some(false);
        if is_news {
            self.events.notify(NO_SANDBOX.into());
        } else if before != Some(browser.is_sandboxed()) {
            self.events.changed();
        }
        is_news
    }

    /// Gives the programs that did not start another chance.
    pub fn forget_failures(&self) {
        self.failed.lock().clear();
    }

    /// This runs each program to learn its version. `chosen` is the one that would be used.
    pub async fn views(&self, chosen: Option<Program>) -> Vec<ChromiumView> {
        let mut all = programs::found(&self.downloads);
        if let Some(chosen) = chosen.as_ref().filter(|chosen| !all.contains(chosen)) {
            all.push(chosen.clone());
        }
        let view = async |program: Program| {
            let failed = self.failed.lock().contains(&program.path);
            ChromiumView {
                version: program.version().await,
                in_use: Some(&program) == chosen.as_ref(),
                failed,
                program,
            }
        };
        futures::future::join_all(all.into_iter().map(view)).await
    }
}
