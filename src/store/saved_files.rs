//! Writes results into a session's folder: never through a link, and never over a file that the
//! session did not save itself.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::table_file::Batch;
use crate::guard::files::{SaveRefusal, clear_save, numbered_names, safe_name};

/// Past this many, a session forgets what it saved, and so can no longer replace it.
const MOST_REMEMBERED: usize = 10_000;
const ATTACHMENTS: &str = "attachments";

pub struct SavedFiles {
    folder: PathBuf,
    data_folder: PathBuf,
    files: HashMap<PathBuf, Saved>,
}

/// Where a result may be written.
#[derive(Debug, Clone)]
pub struct Place {
    pub path: PathBuf,
    /// The path within the session's folder.
    pub name: String,
}

struct Saved {
    stamp: Stamp,
    /// For a table, the sets of rows that were added to it.
    batches: Vec<Batch>,
}

/// It differs once anyone else has changed the file.
#[derive(PartialEq)]
struct Stamp {
    length: u64,
    modified: SystemTime,
}

impl Stamp {
    fn of(path: &Path) -> io::Result<Self> {
        let file = fs::symlink_metadata(path)?;
        Ok(Self {
            length: file.len(),
            modified: file.modified()?,
        })
    }
}

impl Place {
    pub fn is_of_kind(&self, extension: &str) -> bool {
        let own = self.path.extension().unwrap_or_default();
        own.eq_ignore_ascii_case(extension)
    }

    pub(super) fn failed(&self, cause: impl ToString) -> SaveRefusal {
        SaveRefusal::Disk(self.name.clone(), cause.to_string())
    }
}

impl SavedFiles {
    pub fn new(folder: PathBuf, data_folder: PathBuf) -> Self {
        Self {
            folder,
            data_folder,
            files: HashMap::new(),
        }
    }

    /// Checks a name before any work is done for it. `kinds` are the extensions that fit.
    pub fn place(&self, typed: &str, kinds: &'static [&'static str]) -> Result<Place, SaveRefusal> {
        let inside = clear_save(typed, kinds, &self.folder, &self.data_folder)?;
        let place = Place {
            path: self.folder.join(&inside),
            name: inside.display().to_string(),
        };
        self.check(&place)?;
        Ok(place)
    }

    /// Gives what the session has saved there, if anything is there.
    fn check(&self, place: &Place) -> Result<Option<&Saved>, SaveRefusal> {
        let mut way = place
            .path
            .ancestors()
            .take_while(|path| *path != self.folder);
        if way.any(Path::is_symlink) {
            return Err(SaveRefusal::Link(place.name.clone()));
        }
        match (Stamp::of(&place.path), self.files.get(&place.path)) {
            (Err(cause), _) if cause.kind() == io::ErrorKind::NotFound => Ok(None),
            (Err(cause), _) => Err(place.failed(cause)),
            (Ok(stamp), Some(saved)) if saved.stamp == stamp => Ok(Some(saved)),
            (Ok(_), _) => Err(SaveRefusal::NotOurs(place.name.clone())),
        }
    }

    /// The sets of rows that the table at this place was made from.
    pub(super) fn batches(&self, place: &Place) -> Result<Vec<Batch>, SaveRefusal> {
        Ok(self
            .check(place)?
            .map(|saved| saved.batches.clone())
            .unwrap_or_default())
    }

    pub fn write(&mut self, place: &Place, bytes: &[u8]) -> Result<(), SaveRefusal> {
        self.write_table(place, bytes, Vec::new())
    }

    /// Stores a file of the person's under a name that is free, and gives its path within the folder.
    /// It does not count as the session's own, so no result can replace it.
    pub fn attach(&self, name: &str, bytes: &[u8]) -> Result<String, SaveRefusal> {
        for free in numbered_names(&safe_name(name)) {
            let name = format!("{ATTACHMENTS}/{free}");
            let place = Place {
                path: self.folder.join(&name),
                name,
            };
            match self.check(&place) {
                Ok(None) => {
                    write_whole(&place.path, bytes, false).map_err(|cause| place.failed(cause))?;
                    return Ok(place.name);
                }
                Ok(Some(_)) | Err(SaveRefusal::NotOurs(_)) => {}
                Err(refusal) => return Err(refusal),
            }
        }
        Err(SaveRefusal::NotOurs(name.into()))
    }

    pub(super) fn write_table(
        &mut self,
        place: &Place,
        bytes: &[u8],
        batches: Vec<Batch>,
    ) -> Result<(), SaveRefusal> {
        let replaces = self.check(place)?.is_some();
        let stamp =
            write_whole(&place.path, bytes, replaces).map_err(|cause| place.failed(cause))?;
        if self.files.len() >= MOST_REMEMBERED {
            self.files.clear();
        }
        self.files
            .insert(place.path.clone(), Saved { stamp, batches });
        Ok(())
    }
}

/// The file appears whole or not at all, with the permissions that new files usually get.
fn write_whole(path: &Path, bytes: &[u8], replaces: bool) -> io::Result<Stamp> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)?;
    let mut draft = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    draft.write_all(bytes)?;
    if replaces {
        draft.persist(path)?;
    } else {
        draft.persist_noclobber(path)?;
    }
    Stamp::of(path)
}
