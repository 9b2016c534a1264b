//! The data folder, and the lock that gives it one hub.

use std::fs::{File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use etcetera::app_strategy::{AppStrategy, AppStrategyArgs, choose_native_strategy};

pub const VARIABLE: &str = "ERRAND_HOME";

#[derive(Debug, Clone)]
pub struct Home(PathBuf);

/// Released when dropped, and by the system after a crash.
pub struct Lock {
    _file: File,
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
        match std::env::var_os(VARIABLE).filter(|path| !path.is_empty()) {
            Some(path) => Self::at(path.as_ref()),
            None => {
                let app = AppStrategyArgs {
                    top_level_domain: "app".into(),
                    author: "errand".into(),
                    app_name: "Errand".into(),
                };
                Self::at(
                    &choose_native_strategy(app)
                        .map_err(|_| Error::Unknown)?
                        .data_dir(),
                )
            }
        }
    }

    pub fn at(path: &Path) -> Result<Self, Error> {
        let made =
            errand_platform::private::create_folder(path).and_then(|()| std::path::absolute(path));
        // The keychain knows the folder by its spelling, so a closing slash must not count.
        made.map(|path| Self(path.components().collect()))
            .map_err(|cause| Error::Unusable {
                path: path.into(),
                cause,
            })
    }

    /// `None` while another hub holds it.
    pub fn lock(&self) -> Result<Option<Lock>, Error> {
        let path = self.0.join("hub.lock");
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
            Ok(()) => Ok(Some(Lock { _file: file })),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(cause)) => Err(unusable(cause)),
        }
    }

    /// What another process needs to find this folder, the same programs and the providers' keys.
    pub fn environment(&self) -> Vec<(String, std::ffi::OsString)> {
        let super::Settings {
            search,
            model,
            helper,
            ..
        } = super::settings_file::load(&self.settings()).unwrap_or_default();
        let named = search
            .providers()
            .flat_map(|(_, provider)| [provider.key_env.clone(), provider.address_env.clone()])
            .chain([model.key_env, helper.key_env])
            .filter(|name| !name.is_empty());
        let set = named
            .chain(["PATH".into()])
            .filter_map(|name| Some((name.clone(), std::env::var_os(name)?)));
        set.chain([(VARIABLE.into(), self.0.clone().into())])
            .collect()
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

    pub fn socket(&self) -> PathBuf {
        self.0.join("hub.sock")
    }

    pub fn log(&self) -> PathBuf {
        self.0.join("errand.log")
    }

    /// The shared Chromium's own files. No session's cookies are among them: those stay in memory.
    pub fn chromium(&self) -> PathBuf {
        self.0.join("chromium")
    }

    /// A folder for each version of Chrome for Testing.
    pub fn downloaded_chrome(&self) -> PathBuf {
        self.0.join("chrome")
    }

    pub fn devices(&self) -> PathBuf {
        self.0.join("devices.json")
    }

    /// The certificate that Errand makes for phones, with its key.
    pub fn certificate(&self) -> PathBuf {
        self.0.join("phone.pem")
    }

    pub fn profiles(&self) -> PathBuf {
        self.0.join("profiles")
    }

    /// The vault's names and hosts. Its values are in the system's keychain.
    pub fn vault_index(&self) -> PathBuf {
        self.0.join("vault.json")
    }

    /// For sessions that were started in the root or the home folder.
    pub fn session_folders(&self) -> PathBuf {
        self.0.join("sessions")
    }
}
