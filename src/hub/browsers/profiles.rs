//! Profiles in use: who may use one, the rules that its sessions share, and its removal.

use std::collections::HashMap;
use std::fs;
use std::path::PathBuf;
use std::sync::Arc;

use tokio::sync::watch;

use super::{BrowserId, CloseReason, Driver, Opening, Slot};
use crate::browser;
use crate::guard::network::Rules;
use crate::hub::events::Events;
use crate::hub::session::publish;
use crate::hub::{Error, Hub, Result, SessionId, State, now};
use crate::store::profiles::{self, Profile, Profiles};

#[derive(Default)]
pub struct ProfilesInUse {
    /// The rules of each profile's checkpoint, by its folder.
    rules: HashMap<PathBuf, watch::Sender<Rules>>,
    /// The folders of those that are open in a plain Chrome window, which Errand does not drive.
    in_plain_window: Vec<PathBuf>,
}

#[derive(Debug, Clone)]
pub struct ProfileView {
    pub profile: Profile,
    pub bytes: u64,
    pub in_use: bool,
    pub was_used: bool,
}

impl ProfilesInUse {
    fn check_is_free(&self, profile: &Profile) -> Result<()> {
        if self.in_plain_window.contains(&profile.folder) {
            return Err(Error::ProfileBusy(profile.name.clone()));
        }
        Ok(())
    }

    /// Gives what a browser needs in order to open in this profile.
    pub(super) fn enter(&mut self, profile: &Profile) -> Result<browser::Profile> {
        self.check_is_free(profile)?;
        let folder = profile.folder.clone();
        let rules = self.rules.entry(folder.clone()).or_default().subscribe();
        Ok(browser::Profile { folder, rules })
    }
}

impl State {
    /// A profile has one checkpoint, which is open to what any of its sessions is allowed.
    pub(in crate::hub) fn publish_profile_rules(&self, base: &Rules) {
        for (folder, sender) in &self.profiles.rules {
            let uses_it = |slot: &Slot| slot.closed.is_none() && slot.has_profile(folder);
            let mut rules = base.clone();
            for (_, session) in self.active_sessions() {
                if session.browsers.values().any(uses_it) {
                    rules
                        .allowed
                        .extend_from_slice(&session.grants.local_addresses);
                }
            }
            publish(sender, rules);
        }
    }

    fn is_in_use(&self, profile: &Profile) -> bool {
        let is_driven = self
            .slots()
            .any(|(_, slot)| slot.open.is_some() && slot.has_profile(&profile.folder));
        is_driven || self.profiles.in_plain_window.contains(&profile.folder)
    }
}

impl Hub {
    pub fn may_use(&self, session: SessionId, profile: &Profile) -> bool {
        self.with_session(session, |session| {
            session.grants.profiles.contains(&profile.folder)
        })
        .unwrap_or(false)
    }

    /// This reads the disk.
    pub fn profile_views(&self) -> Vec<ProfileView> {
        let view = |profile: Profile| {
            let in_use = self.state.lock().is_in_use(&profile);
            ProfileView {
                bytes: profile.bytes(),
                in_use,
                was_used: browser::programs::is_used(&profile.folder),
                profile,
            }
        };
        self.profiles.list().into_iter().map(view).collect()
    }

    pub(super) fn note_profile_use(&self, profile: &Profile) {
        save_time_of_use(&self.profiles, profile, &self.events);
    }

    /// This is for Stop, which must not wait for the disk.
    pub(super) fn note_profile_use_later(&self, profile: Profile) {
        let profiles = Profiles::at(self.home.profiles());
        let events = self.events.clone();
        self.runtime
            .spawn_blocking(move || save_time_of_use(&profiles, &profile, &events));
    }

    /// A browser that the person drives is theirs, so Stop leaves it open.
    pub(in crate::hub) fn close_profile_browsers_at_stop(&self) {
        self.close_browsers(CloseReason::Stopped, |_, slot| {
            slot.profile.is_some() && slot.driver().is_none()
        });
    }

    /// Chromium writes as it ends, and so brings back parts of a data folder that was deleted,
    /// sign-ins among them. Whatever else is at that path by now stays.
    pub(in crate::hub) fn remove_chromiums_leftovers(&self) {
        let used: Vec<_> = self.state.lock().profiles.rules.keys().cloned().collect();
        let listed = self.profiles.list();
        for folder in used {
            if !listed.iter().any(|profile| profile.folder == folder) {
                let _ = fs::remove_dir_all(folder);
            }
        }
        // These fail, as they should, for a folder that holds anything.
        for folder in [self.home.profiles(), self.home.chromium()] {
            if fs::remove_dir(folder).is_ok() {
                let _ = fs::remove_dir(self.home.path());
            }
        }
    }

    /// Closes the profile's browsers, and waits for its Chromium to exit.
    async fn vacate(&self, profile: &Profile) {
        self.close_browsers(CloseReason::ProfileNeeded, |_, slot| {
            slot.has_profile(&profile.folder)
        });
        self.chromiums.ended(Some(&profile.folder)).await;
    }

    pub(in crate::hub) async fn delete_profile(&self, profile: &Profile) -> Result<()> {
        self.change(|state| {
            state.profiles.check_is_free(profile)?;
            for session in state.active_sessions_mut() {
                session
                    .grants
                    .profiles
                    .retain(|folder| *folder != profile.folder);
            }
            Ok::<_, Error>(())
        })?;
        self.vacate(profile).await;
        self.change(|state| state.profiles.rules.remove(&profile.folder));
        Ok(profile.delete()?)
    }

    /// Closes every browser and empties every profile. Their names stay.
    pub(in crate::hub) async fn forget_browser_data(&self) -> Result<()> {
        self.close_browsers(CloseReason::DataForgotten, |_, _| true);
        for old in self.profiles.list() {
            self.delete_profile(&old).await?;
            let new = self.profiles.create(&old.name, now())?;
            self.profiles.set_expiry(&new, old.expires_after_days)?;
        }
        Ok(())
    }

    pub(in crate::hub) fn delete_expired_profiles(&self) {
        for profile in self.profiles.list() {
            if !profile.has_expired(now()) || self.state.lock().is_in_use(&profile) {
                continue;
            }
            match profile.delete() {
                Ok(()) => self.notify(format!(
                    "The profile “{}” had not been used for its set time, and was deleted.",
                    profile.name
                )),
                Err(error) => self.notify_of(&error.into()),
            }
        }
    }

    /// Opens the profile in a session of the person's own, with them driving. The session ends when
    /// they press Done.
    pub(in crate::hub) async fn log_in(
        self: &Arc<Self>,
        profile: Profile,
        driver: Driver,
    ) -> Result<BrowserId> {
        let session =
            self.open_session(&format!("Log in: {}", profile.name), "/".as_ref(), None)?;
        self.with_session(session, |session| session.is_persons_own = true)?;
        let id = BrowserId::main(session);
        let browser = match self.browser(&id, Opening::With(profile)).await {
            Ok(browser) => browser,
            Err(error) => {
                self.end_session(session);
                return Err(error);
            }
        };
        self.take_over(&id, driver, None);
        tokio::spawn(
            self.clone()
                .end_session_when_handed_back(id.clone(), browser.changes()),
        );
        Ok(id)
    }

    async fn end_session_when_handed_back(
        self: Arc<Self>,
        id: BrowserId,
        mut changes: watch::Receiver<()>,
    ) {
        while self.person_drives(&id) && changes.changed().await.is_ok() {}
        self.end_session(id.session);
    }

    /// Opens the profile in a plain Chrome window, and returns when the person has closed that.
    pub(in crate::hub) async fn log_in_plainly(&self, profile: Profile) -> Result<()> {
        let program = self.chromium_candidates_for(Some(&profile))?.remove(0).path;
        self.change(|state| {
            state.profiles.check_is_free(&profile)?;
            state.profiles.in_plain_window.push(profile.folder.clone());
            Ok::<_, Error>(())
        })?;
        self.vacate(&profile).await;

        let folder = profile.folder.clone();
        let wait_for_window = move || browser::open_plain_window(&program, &folder)?.wait();
        let exited = tokio::task::spawn_blocking(wait_for_window).await;
        self.change(|state| {
            state
                .profiles
                .in_plain_window
                .retain(|folder| *folder != profile.folder)
        });
        self.note_profile_use(&profile);
        exited
            .map_err(|_| Error::Bug)?
            .map_err(|cause| browser::Error::Launch(cause.to_string()))?;
        Ok(())
    }
}

fn save_time_of_use(profiles: &Profiles, used: &Profile, events: &Events) {
    match profiles.note_use(used, now()) {
        // It may have been deleted after it was opened.
        Ok(()) | Err(profiles::Error::Unknown { .. }) => {}
        Err(error) => events.notify(error.to_string()),
    }
}
