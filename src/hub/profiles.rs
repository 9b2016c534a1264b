//! Profiles in use: who may use one, the rules that its sessions share, and its removal.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use tokio::sync::watch;

use super::{BrowserId, Error, Hub, Opening, Result, SessionId, State, now};
use crate::browser;
use crate::guard::network::Rules;
use crate::store::profiles::Profile;

#[derive(Default)]
pub struct InUse {
    rules: HashMap<PathBuf, watch::Sender<Rules>>,
    /// Those that are open in a window which nothing drives.
    plain: Vec<PathBuf>,
}

#[derive(Debug, Clone)]
pub struct ProfileView {
    pub profile: Profile,
    pub bytes: u64,
    pub in_use: bool,
}

impl InUse {
    pub fn enter(&mut self, profile: &Profile) -> Result<browser::Profile> {
        if self.plain.contains(&profile.folder) {
            return Err(Error::ProfileBusy(profile.name.clone()));
        }
        let closed = || watch::Sender::new(Rules::default());
        let rules = self
            .rules
            .entry(profile.folder.clone())
            .or_insert_with(closed)
            .subscribe();
        Ok(browser::Profile {
            folder: profile.folder.clone(),
            rules,
        })
    }
}

impl State {
    /// A profile has one checkpoint, which is open to what any of its sessions is allowed.
    pub(super) fn publish_profile_rules(&self, base: &Rules) {
        for (folder, published) in &self.profiles.rules {
            let mut rules = base.clone();
            let uses = |slot: &super::browsers::Slot| {
                slot.closed.is_none()
                    && slot
                        .profile
                        .as_ref()
                        .is_some_and(|profile| profile.folder == *folder)
            };
            rules.allowed.extend(
                self.all_live()
                    .filter(|(_, live)| live.browsers.values().any(uses))
                    .flat_map(|(_, live)| live.allowed.clone()),
            );
            published.send_if_modified(|old| std::mem::replace(old, rules.clone()) != rules);
        }
    }

    fn is_in_use(&self, profile: &Profile) -> bool {
        let driven = self.slots().any(|(_, slot)| {
            slot.open.is_some()
                && slot
                    .profile
                    .as_ref()
                    .is_some_and(|used| used.folder == profile.folder)
        });
        driven || self.profiles.plain.contains(&profile.folder)
    }
}

impl Hub {
    pub fn may_use(&self, session: SessionId, profile: &Profile) -> bool {
        self.state
            .lock()
            .live(session)
            .is_ok_and(|live| live.profiles.contains(&profile.folder))
    }

    /// Reads the disk.
    pub fn profile_views(&self) -> Vec<ProfileView> {
        let view = |profile: Profile| {
            let in_use = self.state.lock().is_in_use(&profile);
            ProfileView {
                bytes: profile.bytes(),
                in_use,
                profile,
            }
        };
        self.profiles.list().into_iter().map(view).collect()
    }

    pub(super) fn note_use(&self, used: &Profile) {
        // It may have been renamed since it was opened.
        let current = self
            .profiles
            .list()
            .into_iter()
            .find(|profile| profile.folder == used.folder);
        if let Some(Err(cause)) = current.map(|profile| {
            Profile {
                last_used: now(),
                ..profile
            }
            .save()
        }) {
            self.notify(cause.to_string());
        }
    }

    /// Those of one profile, or of all. A browser that the person drives is theirs, and a stop leaves it.
    pub(super) fn close_profile_browsers(&self, only: Option<&Profile>) {
        let why = if only.is_some() {
            "the person needed its profile"
        } else {
            "the person pressed Stop, which ends the use of a profile"
        };
        self.close_browsers(why, |_, slot| match (only, &slot.profile) {
            (Some(only), Some(used)) => only.folder == used.folder,
            (None, Some(_)) => slot
                .browser()
                .is_some_and(|browser| !browser.status().person_drives),
            (_, None) => false,
        });
    }

    /// Closes its browsers and removes everything in it.
    pub async fn delete_profile(&self, profile: &Profile) -> Result<()> {
        if self.state.lock().profiles.plain.contains(&profile.folder) {
            return Err(Error::ProfileBusy(profile.name.clone()));
        }
        self.change(|state| {
            state
                .sessions
                .values_mut()
                .filter_map(|session| session.live.as_mut())
                .for_each(|live| live.profiles.retain(|folder| *folder != profile.folder))
        });
        self.close_profile_browsers(Some(profile));
        self.pool.ended(Some(&profile.folder)).await;
        self.change(|state| state.profiles.rules.remove(&profile.folder));
        Ok(profile.delete()?)
    }

    /// Closes every browser and empties every profile. Their names stay.
    pub async fn forget_browser_data(&self) -> Result<()> {
        self.close_browsers("the person had all browser data forgotten", |_, _| true);
        for old in self.profiles.list() {
            self.delete_profile(&old).await?;
            Profile {
                expires_after_days: old.expires_after_days,
                ..self.profiles.create(&old.name, now())?
            }
            .save()?;
        }
        Ok(())
    }

    pub(super) fn delete_expired_profiles(&self) {
        for profile in
            self.profiles.list().into_iter().filter(|profile| {
                profile.has_expired(now()) && !self.state.lock().is_in_use(profile)
            })
        {
            let done = format!(
                "The profile “{}” had not been used for its set time, and was deleted.",
                profile.name
            );
            self.notify(
                profile
                    .delete()
                    .map_or_else(|cause| cause.to_string(), |()| done),
            );
        }
    }

    /// Opens the profile in a session of the person's own, with them driving. It ends when they press Done.
    pub async fn log_in(
        self: &Arc<Self>,
        profile: Profile,
        driver: super::Driver,
    ) -> Result<BrowserId> {
        let session =
            self.open_session(&format!("Log in: {}", profile.name), "/".as_ref(), None)?;
        let id = BrowserId {
            session,
            name: String::new(),
        };
        let browser = self
            .browser(&id, Opening::With(profile))
            .await
            .inspect_err(|_| self.end_session(session))?;
        self.take_over(&id, driver, None);
        let (hub, watched, mut changes) = (self.clone(), id.clone(), browser.changes());
        tokio::spawn(async move {
            while hub.person_drives(&watched) && changes.changed().await.is_ok() {}
            hub.end_session(session);
        });
        Ok(id)
    }

    /// Opens the profile in a plain Chrome window, and returns when the person has closed that.
    pub async fn log_in_plainly(&self, profile: Profile) -> Result<()> {
        let program = self.chromium_candidates()?.remove(0).path;
        self.change(|state| {
            state
                .profiles
                .enter(&profile)
                .map(|_| state.profiles.plain.push(profile.folder.clone()))
        })?;
        self.close_profile_browsers(Some(&profile));
        self.pool.ended(Some(&profile.folder)).await;
        let folder = profile.folder.clone();
        let closed = tokio::task::spawn_blocking(move || {
            browser::open_plain_window(&program, &folder)?.wait()
        })
        .await;
        self.change(|state| {
            state
                .profiles
                .plain
                .retain(|folder| *folder != profile.folder)
        });
        self.note_use(&profile);
        closed
            .map_err(std::io::Error::from)
            .flatten()
            .map(drop)
            .map_err(|cause| browser::Error::Launch(cause.to_string()).into())
    }
}
