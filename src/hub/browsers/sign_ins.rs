//! Brings sign-ins from the person's own browser into a profile, and takes them out again.

use std::sync::Arc;

use crate::browser::sign_ins::{Copied, OwnBrowser};
use crate::browser::{self, Browser, SessionContext};
use crate::hub::{Hub, Result, now};
use crate::store::profiles::{BroughtSite, Profile};

impl Hub {
    /// The person's browser is let go as soon as it has been read, whatever comes of that.
    pub(in crate::hub) async fn bring_sign_ins(
        &self,
        from: &OwnBrowser,
        sites: &[String],
        profile: &Profile,
    ) -> Result<Vec<Copied>> {
        let sign_ins = from.read(sites).await;
        from.disconnect();
        let sign_ins = sign_ins?;

        let browser = self.open_without_session(profile).await?;
        let mut all = Vec::new();
        for sign_in in sign_ins {
            let earlier = profile.origins_brought_for(&sign_in.site);
            let writing = browser.unless_frozen(browser.write_sign_in(sign_in, earlier));
            let copied = writing.await.ok_or(browser::Error::Frozen)??;
            let brought = BroughtSite {
                site: copied.site.clone(),
                from: from.source.name.into(),
                at: now(),
                origins: copied.origins.clone(),
            };
            self.profiles
                .note_brought(profile, &copied.site, Some(brought))?;
            all.push(copied);
        }
        self.note_profile_use(profile);
        Ok(all)
    }

    pub(in crate::hub) async fn remove_sign_in(&self, site: &str, profile: &Profile) -> Result<()> {
        let browser = self.open_without_session(profile).await?;
        let origins = profile.origins_brought_for(site).iter().cloned().collect();
        let removing = browser.unless_frozen(browser.remove_sign_in(site, origins));
        removing.await.ok_or(browser::Error::Frozen)??;
        Ok(self.profiles.note_brought(profile, site, None)?)
    }

    async fn open_without_session(&self, profile: &Profile) -> Result<Arc<Browser>> {
        let entered = self.change(|state| state.profiles.enter(profile))?;
        let context = SessionContext {
            folder: profile.folder.clone(),
            rules: entered.rules.clone(),
            policy: Arc::default(),
            secrets: Arc::default(),
            download_quota: Arc::default(),
            numbers: Arc::new(1.into()),
        };
        let candidates = self.chromium_candidates_for(Some(profile))?;
        Ok(self
            .chromiums
            .open(candidates, false, Some(entered), context)
            .await?)
    }
}
