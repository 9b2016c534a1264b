//! Moves a finished download from Chromium's folder into the session's.

use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::guard::files;

pub struct Saved {
    pub path: PathBuf,
    pub bytes: u64,
}

/// The file gets its name only once it is whole, so a crash or a full disk leaves no part of it
/// under that name. No file is overwritten, and no link that lies under the name is followed.
pub fn save(staged: &Path, folder: &Path, name: &str) -> io::Result<Saved> {
    fs::create_dir_all(folder)?;
    let mut source = fs::File::open(staged)?;
    let mut copy = tempfile::Builder::new()
        .prefix("unfinished-")
        .suffix(".part")
        .tempfile_in(folder)?;
    let bytes = io::copy(&mut source, copy.as_file_mut())?;
    copy.as_file().sync_all()?;
    // Some file systems have no permissions, and the download is good without them.
    let _ = copy
        .as_file()
        .set_permissions(source.metadata()?.permissions());

    for numbered_name in files::numbered_names(name) {
        let path = folder.join(numbered_name);
        match copy.persist_noclobber(&path) {
            Ok(_) => return Ok(Saved { path, bytes }),
            Err(taken) if taken.error.kind() == io::ErrorKind::AlreadyExists => copy = taken.file,
            Err(failed) => return Err(failed.error),
        }
    }
    Err(io::ErrorKind::AlreadyExists.into())
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_copy_that_fails_leaves_nothing() {
        // A folder opens like a file, and fails only when it is read.
        let unreadable = tempfile::tempdir().unwrap();
        let folder = tempfile::tempdir().unwrap();
        assert!(save(unreadable.path(), folder.path(), "report.pdf").is_err());
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
    }
}
