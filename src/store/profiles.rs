//! Named folders of sign-ins. Each is a Chromium data folder with a note of ours in it.

use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::{Deserialize, Serialize};

use super::replace;
use crate::text::squeeze;

const NOTE: &str = "errand.json";
const MOST: usize = 50;
const LONGEST_NAME: usize = 40;
const DAY_MS: i64 = 24 * 3_600_000;

pub struct Profiles(PathBuf);

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Profile {
    /// It stays when the name changes.
    #[serde(skip)]
    pub folder: PathBuf,
    pub name: String,
    /// Milliseconds since 1970.
    pub last_used: i64,
    /// It is deleted after this many days unused.
    pub expires_after_days: Option<u32>,
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("There is no profile \"{0}\". {1}")]
    Unknown(String, String),
    #[error("A profile's name takes 1 to {LONGEST_NAME} characters.")]
    BadName,
    #[error("There is a profile \"{0}\" already.")]
    Taken(String),
    #[error("There are {MOST} profiles, the most that Errand keeps. Delete one first.")]
    TooMany,
    #[error("The profile's folder could not be changed: {0}.")]
    Disk(String),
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
        let read = |folder: PathBuf| {
            Some(Profile {
                folder: folder.clone(),
                ..serde_json::from_slice(&fs::read(folder.join(NOTE)).ok()?).ok()?
            })
        };
        let mut all: Vec<_> = fs::read_dir(&self.0)
            .into_iter()
            .flatten()
            .flatten()
            .filter_map(|entry| read(entry.path()))
            .collect();
        all.sort_by_key(|profile| profile.name.to_lowercase());
        all
    }

    pub fn named(&self, typed: &str) -> Result<Profile, Error> {
        let all = self.list();
        let names: Vec<_> = all
            .iter()
            .map(|profile| format!("\"{}\"", profile.name))
            .collect();
        let others = if all.is_empty() {
            "The person can make one in Errand's Settings.".into()
        } else {
            format!("There are: {}.", names.join(", "))
        };
        all.into_iter()
            .find(|profile| profile.is_called(typed))
            .ok_or_else(|| {
                Error::Unknown(squeeze(typed).chars().take(LONGEST_NAME).collect(), others)
            })
    }

    pub fn create(&self, name: &str, now: i64) -> Result<Profile, Error> {
        if self.list().len() >= MOST {
            return Err(Error::TooMany);
        }
        let name = self.free_name(name, None)?;
        errand_platform::private::create_folder(&self.0)?;
        let folder = tempfile::Builder::new()
            .prefix("")
            .tempdir_in(&self.0)?
            .keep();
        errand_platform::private::create_folder(&folder)?;
        let profile = Profile {
            folder,
            name,
            last_used: now,
            expires_after_days: None,
        };
        profile.save()?;
        Ok(profile)
    }

    pub fn rename(&self, profile: Profile, name: &str) -> Result<(), Error> {
        Profile {
            name: self.free_name(name, Some(&profile.folder))?,
            ..profile
        }
        .save()
    }

    fn free_name(&self, typed: &str, except: Option<&Path>) -> Result<String, Error> {
        let name = squeeze(typed);
        if !(1..=LONGEST_NAME).contains(&name.chars().count()) {
            return Err(Error::BadName);
        }
        let taken = self
            .list()
            .into_iter()
            .find(|other| other.is_called(&name) && Some(&*other.folder) != except);
        taken.map_or(Ok(name), |other| Err(Error::Taken(other.name)))
    }
}

impl Profile {
    pub fn is_called(&self, typed: &str) -> bool {
        self.name.to_lowercase() == squeeze(typed).to_lowercase()
    }

    pub fn save(&self) -> Result<(), Error> {
        Ok(replace(
            &self.folder.join(NOTE),
            &serde_json::to_string_pretty(self).map_err(io::Error::from)?,
        )?)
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
        profiles.rename(made.clone(), "Office").unwrap();
        assert_eq!(profiles.named("OFFICE\n").unwrap().folder, made.folder);
        assert!(
            matches!(profiles.named("Home"), Err(Error::Unknown(_, others)) if others.contains("Office"))
        );
    }

    #[test]
    fn only_a_profile_with_an_expiry_expires() {
        let profile = Profile {
            folder: PathBuf::new(),
            name: "a".into(),
            last_used: 0,
            expires_after_days: None,
        };
        assert!(!profile.has_expired(900 * DAY_MS));
        let weekly = Profile {
            expires_after_days: Some(7),
            ..profile
        };
        assert!(weekly.has_expired(8 * DAY_MS) && !weekly.has_expired(6 * DAY_MS));
    }
}
