//! Fetches Chrome for Testing. Until it is put in place it lies in a folder that goes when it is dropped.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fs};

use errand_platform::{SYSTEM, System};
use serde_json::Value;
use tempfile::TempDir;
use url::Url;

use super::programs::{COMPLETE, program_in};
use crate::guard::address;
use crate::net::http;

const INDEX_DEADLINE: Duration = Duration::from_secs(30);
const DOWNLOAD_DEADLINE: Duration = Duration::from_secs(3_600);
const SILENCE: Duration = Duration::from_secs(60);
const LARGEST_INDEX: usize = 2_000_000;
const LARGEST_ZIP: u64 = 1_000_000_000;
const LARGEST_UNPACKED: u128 = 3_000_000_000;
const STAGING: &str = "incoming-";

pub struct Release {
    version: String,
    zip: Url,
}

pub struct Staged {
    folder: TempDir,
    version: String,
    pub program: PathBuf,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the list of versions has no Chrome for this kind of computer")]
    NotListed,
    #[error("the server answered {0}")]
    Status(reqwest::StatusCode),
    #[error("the download failed: {0}")]
    Network(#[from] http::Error),
    #[error("the download is larger than any Chrome")]
    TooLarge,
    #[error("the download could not be unpacked: {0}")]
    Zip(#[from] zip::result::ZipError),
    #[error("the download holds no Chrome")]
    NoProgram,
    #[error("it could not be written: {0}")]
    Disk(#[from] io::Error),
    #[error("it did not start here: {0}")]
    Start(String),
}

/// As the index calls this kind of computer.
pub fn platform() -> &'static str {
    match (SYSTEM, env::consts::ARCH) {
        (System::MacOs, "aarch64") => "mac-arm64",
        (System::MacOs, _) => "mac-x64",
        (System::Linux, "aarch64") => "linux-arm64",
        (System::Linux, _) => "linux64",
        (System::Windows, _) => "win64",
    }
}

pub async fn latest(index: &str) -> Result<Release, Error> {
    let index = get(
        address::parse(index).map_err(|_| Error::NotListed)?,
        INDEX_DEADLINE,
    )
    .await?;
    let index: Value =
        serde_json::from_slice(&http::body(index, LARGEST_INDEX).await?).unwrap_or_default();
    let stable = &index["channels"]["Stable"];
    let download = stable["downloads"]["chrome"]
        .as_array()
        .into_iter()
        .flatten()
        .find(|download| download["platform"] == platform());
    // The version becomes a folder's name.
    let version = stable["version"].as_str().filter(|version| {
        version
            .split('.')
            .all(|number| number.parse::<u32>().is_ok())
    });
    let zip = download.and_then(|download| download["url"].as_str()?.parse().ok());
    version
        .zip(zip)
        .map(|(version, zip)| Release {
            version: version.into(),
            zip,
        })
        .ok_or(Error::NotListed)
}

async fn get(url: Url, deadline: Duration) -> Result<reqwest::Response, Error> {
    let response = http::client_for_service(&url, deadline)?
        .get(url)
        .send()
        .await
        .map_err(http::Error::from)?;
    if response.status().is_success() {
        Ok(response)
    } else {
        Err(Error::Status(response.status()))
    }
}

/// Starts a Chromium with a data folder of its own inside `scratch`, and ends it. Says whether it had its sandbox.
pub async fn try_out(program: &Path, scratch: &Path) -> crate::browser::Result<bool> {
    let data = tempfile::Builder::new()
        .prefix(STAGING)
        .tempdir_in(scratch)
        .map_err(|cause| crate::browser::Error::Launch(cause.to_string()))?;
    let (pool, (_open, rules)) = (
        crate::browser::Pool::new(data.path().into()),
        tokio::sync::watch::channel(Default::default()),
    );
    let (folder, policy, secrets, numbers) = Default::default();
    let opened = pool
        .open(
            crate::browser::Launch {
                program: program.into(),
                show_window: false,
            },
            None,
            crate::browser::SessionContext {
                folder,
                rules,
                policy,
                secrets,
                numbers,
            },
        )
        .await;
    let tried = opened.map(|browser| browser.is_sandboxed());
    pool.ended(None).await;
    tried
}

/// Takes away what a process that was killed has left.
pub fn sweep(downloads: &Path) {
    let entries = fs::read_dir(downloads).into_iter().flatten().flatten();
    entries
        .filter(|entry| entry.file_name().to_string_lossy().starts_with(STAGING))
        .for_each(|entry| drop(fs::remove_dir_all(entry.path())));
}

impl Release {
    pub fn is_in(&self, downloads: &Path) -> bool {
        downloads.join(&self.version).join(COMPLETE).exists()
    }

    /// `progress` hears the share that has arrived.
    pub async fn stage(
        self,
        downloads: &Path,
        mut progress: impl FnMut(f32),
    ) -> Result<Staged, Error> {
        fs::create_dir_all(downloads)?;
        let folder = tempfile::Builder::new()
            .prefix(STAGING)
            .tempdir_in(downloads)?;
        let (mut response, mut zip, mut bytes) = (
            get(self.zip, DOWNLOAD_DEADLINE).await?,
            tempfile::tempfile_in(&folder)?,
            0,
        );
        let size = response.content_length().unwrap_or(LARGEST_ZIP / 5);
        while let Some(chunk) = tokio::time::timeout(SILENCE, response.chunk())
            .await
            .map_err(|_| http::Error::Timeout)?
            .map_err(http::Error::from)?
        {
            bytes += chunk.len() as u64;
            if bytes.max(size) > LARGEST_ZIP {
                return Err(Error::TooLarge);
            }
            zip.write_all(&chunk)?;
            progress((bytes as f32 / size as f32).min(1.));
        }
        let unpack = move || {
            let mut archive = zip::ZipArchive::new(zip)?;
            if archive
                .decompressed_size()
                .is_some_and(|size| size > LARGEST_UNPACKED)
            {
                return Err(Error::TooLarge);
            }
            archive.extract(&folder)?;
            Ok(Staged {
                program: program_in(folder.path()).ok_or(Error::NoProgram)?,
                folder,
                version: self.version,
            })
        };
        tokio::task::spawn_blocking(unpack)
            .await
            .map_err(io::Error::from)?
    }
}

impl Staged {
    /// Makes it the one copy.
    pub fn put_in_place(self, downloads: &Path) -> Result<(), Error> {
        let place = downloads.join(&self.version);
        fs::write(self.folder.path().join(COMPLETE), "")?;
        fs::rename(self.folder.path(), &place)?;
        let others = fs::read_dir(downloads)?
            .flatten()
            .map(|entry| entry.path())
            .filter(|other| *other != place && other.is_dir());
        others.for_each(|older| drop(fs::remove_dir_all(older)));
        Ok(())
    }
}
