//! Named secrets in the system's keychain. Every call but [`Vault::entries`] may block on a prompt.
//!
//! An index file lists names and hosts. The hosts that count are stored with the value, so editing that file cannot
//! send a secret elsewhere.

use std::path::PathBuf;
use std::{fs, io};

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use super::replace;
use crate::guard::vault::{Entry, Unlocked};

const SERVICE: &str = "Errand";
const MOST: usize = 500;
const LONGEST_NAME: usize = 80;
/// With its name and hosts, this fits the smallest of the three keychains.
const LONGEST_VALUE: usize = 512;

pub struct Vault {
    index: PathBuf,
    writing: Mutex<()>,
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("The vault has no entry \"{0}\". {1}")]
    Unknown(String, String),
    #[error(
        "An entry needs a name of up to {LONGEST_NAME} characters, a host, and a value of up to {LONGEST_VALUE}."
    )]
    Incomplete,
    #[error("The vault has an entry \"{0}\" already.")]
    Taken(String),
    #[error("The vault has {MOST} entries, the most that it keeps. Delete one first.")]
    Full,
    #[error(
        "The system's keychain cannot be used ({0}), and Errand stores secrets nowhere else. On Linux, start or unlock a Secret Service such as GNOME Keyring."
    )]
    Keychain(String),
    #[error("{0} could not be read or written: {1}.")]
    Index(PathBuf, String),
}

#[derive(Serialize, Deserialize)]
struct Stored {
    entry: Entry,
    value: String,
}

impl From<keyring::Error> for Error {
    fn from(cause: keyring::Error) -> Self {
        Self::Keychain(cause.to_string())
    }
}

impl Vault {
    pub fn at(index: PathBuf) -> Self {
        Self {
            index,
            writing: Mutex::default(),
        }
    }

    pub fn entries(&self) -> Result<Vec<Entry>, Error> {
        match fs::read(&self.index) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(Vec::new()),
            read => serde_json::from_slice(&read.map_err(|cause| self.unusable(cause))?)
                .map_err(|cause| self.unusable(cause)),
        }
    }

    pub fn unlock(&self, name: &str) -> Result<Unlocked, Error> {
        let Stored { entry, value } = self.stored(name)?;
        Ok(Unlocked::new(entry, value))
    }

    /// Adds an entry, or changes the one named `old`, which keeps its value when `value` is empty.
    pub fn save(&self, old: Option<&str>, mut entry: Entry, value: &str) -> Result<(), Error> {
        let _writing = self.writing.lock();
        entry.name = entry.name.trim().into();
        let value = match (old, value.trim_end_matches(['\r', '\n'])) {
            (Some(old), "") => self.stored(old)?.value,
            (_, value) => value.into(),
        };
        if !(1..=LONGEST_NAME).contains(&entry.name.chars().count())
            || entry.hosts.is_empty()
            || !(1..=LONGEST_VALUE).contains(&value.chars().count())
        {
            return Err(Error::Incomplete);
        }
        let mut entries = self.entries()?;
        entries.retain(|other| !old.is_some_and(|old| same(&other.name, old)));
        if entries.iter().any(|other| same(&other.name, &entry.name)) {
            return Err(Error::Taken(entry.name));
        }
        if entries.len() >= MOST {
            return Err(Error::Full);
        }
        let stored = serde_json::to_string(&Stored {
            entry: entry.clone(),
            value,
        })
        .map_err(|cause| self.unusable(cause))?;
        self.slot(&entry.name)?.set_password(&stored)?;
        let renamed = old.filter(|old| !same(old, &entry.name));
        entries.push(entry);
        self.write(entries)?;
        renamed.map_or(Ok(()), |old| self.erase(old))
    }

    pub fn delete(&self, name: &str) -> Result<(), Error> {
        let _writing = self.writing.lock();
        self.erase(name)?;
        self.write(
            self.entries()?
                .into_iter()
                .filter(|entry| !same(&entry.name, name))
                .collect(),
        )
    }

    fn stored(&self, name: &str) -> Result<Stored, Error> {
        let entries = self.entries()?;
        let unknown = || {
            Error::Unknown(
                name.trim().chars().take(LONGEST_NAME).collect(),
                listing(&entries),
            )
        };
        entries
            .iter()
            .find(|entry| same(&entry.name, name))
            .ok_or_else(unknown)?;
        // The parser's message could quote the value.
        serde_json::from_str(&self.slot(name)?.get_password()?)
            .map_err(|_| Error::Keychain("the entry is damaged".into()))
    }

    fn erase(&self, name: &str) -> Result<(), Error> {
        match self.slot(name)?.delete_credential() {
            Err(keyring::Error::NoEntry) => Ok(()),
            erased => Ok(erased?),
        }
    }

    /// Each data folder has a vault of its own.
    fn slot(&self, name: &str) -> Result<keyring::Entry, Error> {
        Ok(keyring::Entry::new(
            SERVICE,
            &format!("{} ({})", name.trim().to_lowercase(), self.index.display()),
        )?)
    }

    fn write(&self, mut entries: Vec<Entry>) -> Result<(), Error> {
        entries.sort_by_key(|entry| entry.name.to_lowercase());
        let text = serde_json::to_string_pretty(&entries).map_err(|cause| self.unusable(cause))?;
        replace(&self.index, &text).map_err(|cause| self.unusable(cause))
    }

    fn unusable(&self, cause: impl ToString) -> Error {
        Error::Index(self.index.clone(), cause.to_string())
    }
}

/// Looks up an entry that is not there.
pub fn check_keychain() -> Result<(), Error> {
    match keyring::Entry::new(SERVICE, "doctor")?.get_password() {
        Ok(_) | Err(keyring::Error::NoEntry) => Ok(()),
        Err(cause) => Err(cause.into()),
    }
}

/// Names and hosts, for an agent.
pub fn listing(entries: &[Entry]) -> String {
    let shown: Vec<_> = entries
        .iter()
        .take(30)
        .map(|entry| format!("\"{}\" (for {})", entry.name, entry.host_list()))
        .collect();
    if shown.is_empty() {
        "The vault is empty.".into()
    } else {
        format!("The vault has: {}.", shown.join(", "))
    }
}

fn same(name: &str, other: &str) -> bool {
    name.trim().to_lowercase() == other.trim().to_lowercase()
}
