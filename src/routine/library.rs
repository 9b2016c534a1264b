//! The folder of routines. A routine's name is that of its file.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::{Error, Result, Routine};
use crate::store::replace;
use crate::text::{bare_name, shorten, squeeze};

pub const MOST_ROUTINES: usize = 200;
pub const LONGEST_NAME: usize = 60;
const LARGEST_FILE: u64 = 2_000_000;

pub struct Library(PathBuf);

/// A file, and what tells that it has changed.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Entry {
    /// The name without case and separators, by which it is compared.
    pub key: String,
    pub name: String,
    pub path: PathBuf,
    bytes: u64,
    modified: Option<SystemTime>,
}

impl Library {
    pub fn at(folder: PathBuf) -> Self {
        Self(folder)
    }

    pub fn entries(&self) -> Vec<Entry> {
        let files = fs::read_dir(&self.0).into_iter().flatten().flatten();
        let mut entries: Vec<_> = files.filter_map(|file| Entry::of(file.path())).collect();
        entries.sort();
        entries.dedup_by(|one, other| one.key == other.key);
        entries
    }

    pub fn named(&self, typed: &str) -> Result<Entry> {
        let entries = self.entries();
        let key = key_of(typed);
        let found = entries.iter().find(|entry| entry.key == key).cloned();
        found.ok_or_else(|| Error::Unknown {
            name: shorten(&squeeze(typed), LONGEST_NAME),
            known: entries.into_iter().map(|entry| entry.name).collect(),
        })
    }

    /// A file that is replaced is kept beside the new one, with `.bak` after its name.
    pub fn save(&self, name: &str, routine: &Routine) -> Result<Entry> {
        let path = match self.named(name) {
            Ok(old) => {
                fs::copy(&old.path, old.backup())?;
                old.path
            }
            Err(_) if self.entries().len() >= MOST_ROUTINES => return Err(Error::TooMany),
            Err(_) => self.0.join(format!("{}.toml", checked_name(name)?)),
        };
        fs::create_dir_all(&self.0)?;
        replace(&path, &routine.to_toml()?)?;
        self.named(name)
    }
}

impl Entry {
    fn of(path: PathBuf) -> Option<Self> {
        let name = path.file_stem()?.to_str()?.to_owned();
        let is_routine = path.extension()?.eq_ignore_ascii_case("toml") && !name.starts_with('.');
        let file = fs::metadata(&path)
            .ok()
            .filter(|file| is_routine && file.is_file())?;
        Some(Self {
            key: bare_name(&name),
            name,
            path,
            bytes: file.len(),
            modified: file.modified().ok(),
        })
    }

    pub fn read(&self) -> Result<Routine> {
        let unreadable = |cause: String| Error::BadFile {
            path: self.path.clone(),
            line: None,
            cause,
        };
        if self.bytes > LARGEST_FILE {
            return Err(unreadable(format!(
                "it is over {} MB",
                LARGEST_FILE / 1_000_000
            )));
        }
        let text = fs::read_to_string(&self.path).map_err(|cause| unreadable(cause.to_string()))?;
        Routine::parse(&text, &self.path)
    }

    /// The file is kept, with `.bak` after its name.
    pub fn delete(&self) -> Result<()> {
        Ok(fs::rename(&self.path, self.backup())?)
    }

    fn backup(&self) -> PathBuf {
        self.path.with_extension("toml.bak")
    }
}

/// The name may be typed as its file's.
pub fn key_of(typed: &str) -> String {
    let typed = Path::new(typed.trim());
    let is_file = typed
        .extension()
        .is_some_and(|kind| kind.eq_ignore_ascii_case("toml"));
    let name = typed
        .file_stem()
        .filter(|_| is_file)
        .unwrap_or(typed.as_os_str());
    bare_name(&name.to_string_lossy())
}

pub fn checked_name(typed: &str) -> Result<String> {
    let name = squeeze(typed);
    let is_plain = name
        .chars()
        .all(|each| each.is_alphanumeric() || " -_".contains(each));
    if !is_plain || bare_name(&name).is_empty() || name.chars().count() > LONGEST_NAME {
        return Err(Error::BadName);
    }
    Ok(name)
}
