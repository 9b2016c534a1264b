//! Joins the Chromium services to the settings and the sessions.

use std::sync::Arc;

use errand_platform::SYSTEM;
use url::Url;

use crate::browser::programs::{self, Program};
use crate::browser::{self, SessionContext};
use crate::hub::{ChromiumView, Error, Hub, Result, SessionId};
use crate::store::profiles::Profile;

const NO_BROWSER: &str = "Agents need Chrome, Edge or Chromium to browse, and none was found.";

impl Hub {
    /// The programs in the order of trying, of which there is at least one.
    pub(super) fn chromium_candidates(&self) -> Result<Vec<Program>> {
        match self
            .chromiums
            .candidates(&self.settings()?.browser.executable)
        {
            Err(browser::Error::NotInstalled) if self.download.progress().is_running() => {
                Err(Error::Downloading)
            }
            candidates => Ok(candidates?),
        }
    }

    /// Unless the person has chosen a program, a profile stays with the kind that made it.
    pub(super) fn chromium_candidates_for(
        &self,
        profile: Option<&Profile>,
    ) -> Result<Vec<Program>> {
        let mut candidates = self.chromium_candidates()?;
        if let Some(profile) = profile {
            if self.settings()?.browser.executable.is_empty() {
                programs::prefer_maker_of(&profile.folder, &mut candidates);
            }
            programs::note_maker_of(&profile.folder, &candidates[0]);
        }
        Ok(candidates)
    }

    /// Why the person should download Chrome for Testing, if they should. This reads the disk.
    pub fn reason_to_download_chrome(&self) -> Option<&'static str> {
        let settings = self.last_good_settings();
        if !settings.browser.on || !settings.browser.executable.is_empty() {
            return None;
        }
        match self.chromium_candidates() {
            Err(Error::Browser(browser::Error::NotInstalled)) => Some(NO_BROWSER),
            Ok(all) if all[0].disturbs_the_person(SYSTEM) => Some(programs::DISTURBANCE),
            _ => None,
        }
    }

    pub async fn chromium_views(&self) -> Vec<ChromiumView> {
        let chosen = self
            .chromium_candidates()
            .unwrap_or_default()
            .into_iter()
            .next();
        self.chromiums.views(chosen).await
    }

    pub(in crate::hub) fn download_chrome(self: &Arc<Self>) {
        let index = self.last_good_settings().browser.download_index.clone();
        let hub = self.clone();
        let is_in_use = move || !hub.open_browsers_where(|_, _| true).is_empty();
        let _runtime = self.runtime.enter();
        self.download.start(index, is_in_use);
    }

    /// Loads a page in a fresh browser under the session's rules. It gives the HTML that the page's
    /// scripts built, and the address at which it ended.
    pub async fn render(&self, session: SessionId, address: &Url) -> Result<(String, String)> {
        if !self.settings()?.browser.on {
            return Err(Error::BrowserOff);
        }
        let _permit = self.web.builders.acquire().await;
        // Nobody sees this browser's numbers, and its quota has no room for a download.
        let folder = tempfile::tempdir().map_err(|cause| Error::Folder(cause.to_string()))?;
        let context = SessionContext {
            folder: folder.path().into(),
            numbers: Arc::new(1.into()),
            download_quota: Arc::default(),
            ..self.with_session(session, |session| session.context.clone())?
        };
        let browser = self
            .chromiums
            .open(self.chromium_candidates()?, false, None, context)
            .await?;
        Ok(browser.access().await?.render(address).await?)
    }
}
