//! Named folders of sign-ins. Each is a Chromium data folder that also holds a file of ours.

use std::path::{Path, PathBuf};
use std::{fs, io};

use errand_platform::private::create_folder;
use serde::{Deserialize, Serialize};

use super::lock::ChangeLock;
use super::replace;
use crate::text::squeeze;
use crate::wording::{Worded, Words};

const METADATA_FILE: &str = "errand.json";
const MAX_PROFILES: usize = 50;
const LONGEST_NAME: usize = 40;
const DAY_MS: i64 = 24 * 3_600_000;

pub struct Profiles(PathBuf);

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Profile {
    /// The folder stays the same when the profile is renamed.
    #[serde(skip)]
    pub folder: PathBuf,
    pub name: String,
    /// The time is in milliseconds since 1970.
    pub last_used: i64,
    /// The profile is deleted once it has not been used for this many days.
    pub expires_after_days: Option<u32>,
    /// The sites whose sign-ins came from the person's own browser, in order of their names.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub brought: Vec<BroughtSite>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct BroughtSite {
    pub site: String,
    /// The name of the browser.
    pub from: String,
    /// The time is in milliseconds since 1970.
    pub at: i64,
    /// The origins whose storage was written, and is deleted with the site.
    pub origins: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{}", self.words().agent)]
pub enum Error {
    Unknown { name: String, known: Vec<String> },
    BadName,
    Taken(String),
    TooMany,
    Disk(String),
}

impl Worded for Error {
    fn words(&self) -> Words {
        match self {
            Self::Unknown { name, known } => {
                let cause = format!("There is no profile \"{name}\".");
                if known.is_empty() {
                    Words::same(cause).advise("The person can make one in Errand's Settings.")
                } else {
                    let quoted: Vec<_> = known.iter().map(|name| format!("\"{name}\"")).collect();
                    Words::same(format!("{cause} There are: {}.", quoted.join(", ")))
                }
            }
            Self::BadName => Words::same(format!(
                "A profile's name takes 1 to {LONGEST_NAME} characters."
            )),
            Self::Taken(name) => Words::same(format!("There is a profile \"{name}\" already.")),
            Self::TooMany => Words::same(format!(
                "There are {MAX_PROFILES} profiles, the most that Errand keeps."
            ))
            .suggest("Delete one first."),
            Self::Disk(cause) => Words::same(format!(
                "The profile's folder could not be changed: {cause}."
            )),
        }
    }
}

impl From<io::Error> for Error {
    fn from(cause: io::Error) -> Self {
        Self::Disk(cause.to_string())
    }
}

impl Profiles {
    pub fn at(folder: PathBuf) -> Self {
        Self(folder)
    }

    pub fn list(&self) -> Vec<Profile> {
        let Ok(folders) = fs::read_dir(&self.0) else {
            return Vec::new();
        };
        let mut all: Vec<_> = folders
            .flatten()
            .filter_map(|folder| Profile::read(folder.path()))
            .collect();
        all.sort_by_key(|profile| profile.name.to_lowercase());
        all
    }

    pub fn named(&self, typed: &str) -> Result<Profile, Error> {
        let found = self
            .list()
            .into_iter()
            .find(|profile| profile.is_called(typed));
        found.ok_or_else(|| self.unknown(typed))
    }

    fn unknown(&self, typed: &str) -> Error {
        Error::Unknown {
            name: squeeze(typed).chars().take(LONGEST_NAME).collect(),
            known: self
                .list()
                .into_iter()
                .map(|profile| profile.name)
                .collect(),
        }
    }

    pub fn create(&self, name: &str, now: i64) -> Result<Profile, Error> {
        let _lock = ChangeLock::on(&self.0)?;
        if self.list().len() >= MAX_PROFILES {
            return Err(Error::TooMany);
        }
        let name = self.free_name(name, None)?;
        create_folder(&self.0)?;
        let folder = tempfile::Builder::new()
            .prefix("")
            .tempdir_in(&self.0)?
            .keep();
        create_folder(&folder)?;
        let profile = Profile {
            folder,
            name,
            last_used: now,
            expires_after_days: None,
            brought: Vec::new(),
        };
        profile.save()?;
        Ok(profile)
    }

    pub fn rename(&self, profile: &Profile, name: &str) -> Result<(), Error> {
        self.update(profile, |current| {
            current.name = self.free_name(name, Some(&profile.folder))?;
            Ok(())
        })
    }

    pub fn set_expiry(&self, profile: &Profile, days: Option<u32>) -> Result<(), Error> {
        self.update(profile, |current| {
            current.expires_after_days = days;
            Ok(())
        })
    }

    pub fn note_use(&self, profile: &Profile, now: i64) -> Result<(), Error> {
        self.update(profile, |current| {
            current.last_used = now;
            Ok(())
        })
    }

    /// Without `brought`, the site is taken off the list.
    pub fn note_brought(
        &self,
        profile: &Profile,
        site: &str,
        brought: Option<BroughtSite>,
    ) -> Result<(), Error> {
        self.update(profile, |current| {
            current.brought.retain(|other| other.site != site);
            current.brought.extend(brought);
            current
                .brought
                .sort_by(|one, other| one.site.cmp(&other.site));
            Ok(())
        })
    }

    /// Changes the profile as it is stored now, since the caller's copy may be out of date.
    fn update(
        &self,
        profile: &Profile,
        change: impl FnOnce(&mut Profile) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let _lock = ChangeLock::on(&self.0)?;
        let mut current =
            Profile::read(profile.folder.clone()).ok_or_else(|| self.unknown(&profile.name))?;
        change(&mut current)?;
        current.save()
    }

    /// Tidies a name and checks that no profile has it, apart from the one in the folder `except`.
    fn free_name(&self, typed: &str, except: Option<&Path>) -> Result<String, Error> {
        let name = squeeze(typed);
        if !(1..=LONGEST_NAME).contains(&name.chars().count()) {
            return Err(Error::BadName);
        }
        for other in self.list() {
            if other.is_called(&name) && Some(other.folder.as_path()) != except {
                return Err(Error::Taken(other.name));
            }
        }
        Ok(name)
    }
}

impl Profile {
    fn read(folder: PathBuf) -> Option<Self> {
        let json = fs::read(folder.join(METADATA_FILE)).ok()?;
        let stored = serde_json::from_slice(&json).ok()?;
        Some(Self { folder, ..stored })
    }

    pub fn is_called(&self, typed: &str) -> bool {
        self.name.to_lowercase() == squeeze(typed).to_lowercase()
    }

    fn save(&self) -> Result<(), Error> {
        let json = serde_json::to_string_pretty(self).map_err(io::Error::from)?;
        Ok(replace(&self.folder.join(METADATA_FILE), &json)?)
    }

    pub fn origins_brought_for(&self, site: &str) -> &[String] {
        let brought = self.brought.iter().find(|brought| brought.site == site);
        brought.map_or(&[], |brought| &brought.origins)
    }

    pub fn has_expired(&self, now: i64) -> bool {
        self.expires_after_days
            .is_some_and(|days| now - self.last_used > i64::from(days) * DAY_MS)
    }

    pub fn bytes(&self) -> u64 {
        walkdir::WalkDir::new(&self.folder)
            .into_iter()
            .flatten()
            .filter_map(|entry| entry.metadata().ok())
            .map(|file| file.len())
            .sum()
    }

    pub fn delete(&self) -> Result<(), Error> {
        Ok(fs::remove_dir_all(&self.folder)?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_profile_is_found_by_its_name_as_typed_and_keeps_its_folder() {
        let home = tempfile::tempdir().unwrap();
        let profiles = Profiles::at(home.path().join("profiles"));
        let made = profiles.create(" ../My  Work ", 0).unwrap();
        assert_eq!(made.folder.parent().unwrap(), home.path().join("profiles"));
        assert_eq!(
            profiles.create("../my work", 0),
            Err(Error::Taken("../My Work".into()))
        );
        profiles.rename(&made, "Office").unwrap();
        assert_eq!(profiles.named("OFFICE\n").unwrap().folder, made.folder);
        assert_eq!(
            profiles.named("Home").unwrap_err().to_string(),
            "There is no profile \"Home\". There are: \"Office\"."
        );
    }

    #[test]
    fn changes_at_once_are_all_kept_and_a_name_is_given_once() {
        let home = tempfile::tempdir().unwrap();
        let profiles = Profiles::at(home.path().join("profiles"));
        let old = profiles.create("Work", 0).unwrap();
        std::thread::scope(|scope| {
            scope.spawn(|| profiles.rename(&old, "Office").unwrap());
            scope.spawn(|| profiles.set_expiry(&old, Some(7)).unwrap());
            scope.spawn(|| profiles.note_use(&old, 5).unwrap());
            for _ in 0..4 {
                scope.spawn(|| profiles.create("Home", 0));
            }
        });
        let new = profiles.named("Office").unwrap();
        assert_eq!((new.expires_after_days, new.last_used), (Some(7), 5));
        assert_eq!(profiles.list().len(), 2);
    }

    #[test]
    fn only_the_agent_is_told_who_can_make_a_profile() {
        let home = tempfile::tempdir().unwrap();
        let error = Profiles::at(home.path().into()).named("Work").unwrap_err();
        assert_eq!(
            error.to_string(),
            "There is no profile \"Work\". The person can make one in Errand's Settings."
        );
        assert_eq!(error.words().person, "There is no profile \"Work\".");
    }

    #[test]
    fn only_a_profile_with_an_expiry_expires() {
        let profile = Profile {
            folder: PathBuf::new(),
            name: "a".into(),
            last_used: 0,
            expires_after_days: None,
            brought: Vec::new(),
        };
        assert!(!profile.has_expired(900 * DAY_MS));
        let weekly = Profile {
            expires_after_days: Some(7),
            ..profile
        };
        assert!(weekly.has_expired(8 * DAY_MS));
        assert!(!weekly.has_expired(6 * DAY_MS));
    }
}
