//! The data folder, and the lock that gives it one hub.

use std::ffi::OsString;
use std::fs::{File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use etcetera::app_strategy::{AppStrategy, AppStrategyArgs, choose_native_strategy};
use same_file::Handle;

use super::settings_file;

pub const VARIABLE: &str = "ERRAND_HOME";

#[derive(Debug, Clone)]
pub struct Home(PathBuf);

/// The lock is released when this is dropped, and by the system after a crash.
pub struct Lock {
    _file: File,
    pub folder: Identity,
}

/// Tells a data folder from a later one at the same path, by its lock file.
#[derive(Clone)]
pub struct Identity {
    path: PathBuf,
    /// While the file is open, the system gives its number to no other.
    file: Arc<Handle>,
}

impl Identity {
    fn of(path: PathBuf) -> io::Result<Self> {
        let file = Arc::new(Handle::from_path(&path)?);
        Ok(Self { path, file })
    }

    /// Whether the folder was deleted, emptied, moved or replaced. A failure to look, as when the
    /// process is out of descriptors, does not count.
    pub fn is_gone(&self) -> bool {
        match Handle::from_path(&self.path) {
            Ok(present) => present != *self.file,
            Err(cause) => matches!(
                cause.kind(),
                io::ErrorKind::NotFound | io::ErrorKind::NotADirectory
            ),
        }
    }
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("No home folder was found. Set {VARIABLE} to a folder for Errand's data.")]
    Unknown,
    #[error("Errand cannot use {path}: {cause}. Mend that, or set {VARIABLE} to another folder.")]
    Unusable { path: PathBuf, cause: io::Error },
}

impl Home {
    /// Finds the folder, and makes it if need be.
    pub fn open() -> Result<Self, Error> {
        if let Some(path) = std::env::var_os(VARIABLE)
            && !path.is_empty()
        {
            return Self::at(path.as_ref());
        }
        let app = AppStrategyArgs {
            top_level_domain: "app".into(),
            author: "errand".into(),
            app_name: "Errand".into(),
        };
        let folders = choose_native_strategy(app).map_err(|_| Error::Unknown)?;
        Self::at(&folders.data_dir())
    }

    pub fn at(path: &Path) -> Result<Self, Error> {
        let unusable = |cause| Error::Unusable {
            path: path.into(),
            cause,
        };
        errand_platform::private::create_folder(path).map_err(unusable)?;
        let absolute = std::path::absolute(path).map_err(unusable)?;
        // The keychain knows the folder by its spelling, so a closing slash must not count.
        Ok(Self(absolute.components().collect()))
    }

    /// Returns `None` while another hub holds the lock.
    pub fn lock(&self) -> Result<Option<Lock>, Error> {
        let path = self.lock_file();
        let unusable = |cause| Error::Unusable {
            path: path.clone(),
            cause,
        };
        let file = File::options()
            .create(true)
            .append(true)
            .open(&path)
            .map_err(unusable)?;
        match file.try_lock() {
            Ok(()) => Ok(Some(Lock {
                _file: file,
                folder: Identity::of(path.clone()).map_err(unusable)?,
            })),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(cause)) => Err(unusable(cause)),
        }
    }

    /// This is `None` for a folder in which no hub has run.
    pub fn identity(&self) -> Option<Identity> {
        Identity::of(self.lock_file()).ok()
    }

    fn lock_file(&self) -> PathBuf {
        self.0.join("hub.lock")
    }

    /// Lists the variables that another process needs to find this folder, the same programs and
    /// the providers' keys.
    pub fn environment(&self) -> Vec<(String, OsString)> {
        let settings = settings_file::load(&self.settings()).unwrap_or_default();
        let mut names = settings.variables();
        names.push("PATH");

        let mut variables: Vec<_> = names
            .into_iter()
            .filter_map(|name| Some((name.to_owned(), std::env::var_os(name)?)))
            .collect();
        variables.push((VARIABLE.into(), self.0.clone().into()));
        variables
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    pub fn settings(&self) -> PathBuf {
        self.0.join("settings.toml")
    }

    pub fn history(&self) -> PathBuf {
        self.0.join("history.db")
    }

    pub fn stops(&self) -> PathBuf {
        self.0.join("stopped.json")
    }

    pub fn socket(&self) -> PathBuf {
        self.0.join("hub.sock")
    }

    pub fn log(&self) -> PathBuf {
        self.0.join("errand.log")
    }

    /// Holds the shared Chromium's own files. Sessions keep their cookies in memory, not here.
    pub fn chromium(&self) -> PathBuf {
        self.0.join("chromium")
    }

    /// Holds a folder for each version of Chrome for Testing.
    pub fn downloaded_chrome(&self) -> PathBuf {
        self.0.join("chrome")
    }

    /// Holds the pictures that `errand call` was given in the last day.
    pub fn pictures(&self) -> PathBuf {
        self.0.join("pictures")
    }

    pub fn devices(&self) -> PathBuf {
        self.0.join("devices.json")
    }

    /// Holds the certificate that Errand makes for phones, with its key.
    pub fn certificate(&self) -> PathBuf {
        self.0.join("phone.pem")
    }

    pub fn routines(&self) -> PathBuf {
        self.0.join("routines")
    }

    pub fn routine_records(&self) -> PathBuf {
        self.0.join("routines.json")
    }

    pub fn profiles(&self) -> PathBuf {
        self.0.join("profiles")
    }

    /// Holds the vault's names and hosts. Its values are in the system's keychain.
    pub fn vault_index(&self) -> PathBuf {
        self.0.join("vault.json")
    }

    /// Holds a folder for each session that was started in the root or the home folder.
    pub fn session_folders(&self) -> PathBuf {
        self.0.join("sessions")
    }
}
