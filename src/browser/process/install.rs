//! Fetches Chrome for Testing.
//!
//! Until a download is put in place, it lies in a staging folder that is deleted when dropped.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;
use std::{env, fs};

use errand_platform::{SYSTEM, System, process};
use serde_json::Value;
use tempfile::TempDir;
use tokio::sync::watch;
use tokio::time::timeout;
use url::Url;

use super::programs::{COMPLETE, program_in};
use crate::browser::{self, Launch, Pool, SessionContext};
use crate::guard::address;
use crate::guard::network::Rules;
use crate::net::http;

const INDEX_DEADLINE: Duration = Duration::from_secs(30);
const DOWNLOAD_DEADLINE: Duration = Duration::from_secs(3_600);
const LONGEST_SILENCE: Duration = Duration::from_secs(60);
const LARGEST_INDEX: usize = 2_000_000;
const LARGEST_ZIP: u64 = 1_000_000_000;
const LARGEST_UNPACKED: u128 = 3_000_000_000;
/// Progress is measured against this if the server gives no length.
const USUAL_ZIP: u64 = 200_000_000;
const STAGING_PREFIX: &str = "incoming-";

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

/// The name that the index of versions has for this kind of computer.
pub fn platform() -> &'static str {
    match (SYSTEM, env::consts::ARCH) {
        (System::MacOs, "aarch64") => "mac-arm64",
        (System::MacOs, _) => "mac-x64",
        (System::Linux, "aarch64") => "linux-arm64",
        (System::Linux, _) => "linux64",
        (System::Windows, _) => "win64",
    }
}

/// The stable release that the index at this address lists.
pub async fn latest(index: &str) -> Result<Release, Error> {
    let url = address::parse(index).map_err(|_| Error::NotListed)?;
    let response = get(url, INDEX_DEADLINE).await?;
    let body = http::body(response, LARGEST_INDEX).await?;
    let index: Value = serde_json::from_slice(&body).unwrap_or_default();
    Release::listed(&index["channels"]["Stable"]).ok_or(Error::NotListed)
}

async fn get(url: Url, deadline: Duration) -> Result<reqwest::Response, Error> {
    let client = http::client_for_service(&url, deadline)?;
    let response = client.get(url).send().await.map_err(http::Error::from)?;
    if response.status().is_success() {
        Ok(response)
    } else {
        Err(Error::Status(response.status()))
    }
}

/// Starts a Chromium with a data folder of its own inside `scratch`, and ends it. Says whether it
/// had its sandbox.
pub async fn try_out(program: &Path, scratch: &Path) -> browser::Result<bool> {
    let data =
        staging_folder(scratch).map_err(|cause| browser::Error::Launch(cause.to_string()))?;
    let pool = Pool::new(data.path().into());
    let launch = Launch {
        program: program.into(),
        show_window: false,
    };
    let rules = watch::Sender::new(Rules::default());
    let session = SessionContext {
        folder: PathBuf::new(),
        rules: rules.subscribe(),
        policy: Arc::default(),
        secrets: Arc::default(),
        download_quota: Default::default(),
        numbers: Arc::default(),
    };

    let opened = pool.open(launch, None, session).await;
    let is_sandboxed = opened.map(|browser| browser.is_sandboxed());
    pool.ended(None).await;
    is_sandboxed
}

/// Deletes the staging folders that a killed process has left.
pub fn sweep(downloads: &Path) {
    let Ok(entries) = fs::read_dir(downloads) else {
        return;
    };
    for entry in entries.flatten() {
        if entry
            .file_name()
            .to_string_lossy()
            .starts_with(STAGING_PREFIX)
        {
            let _ = fs::remove_dir_all(entry.path());
        }
    }
}

fn staging_folder(parent: &Path) -> io::Result<TempDir> {
    tempfile::Builder::new()
        .prefix(STAGING_PREFIX)
        .tempdir_in(parent)
}

impl Release {
    fn listed(channel: &Value) -> Option<Self> {
        let version = channel["version"].as_str()?;
        // The version becomes a folder's name, so it may hold nothing but numbers and dots.
        if !version.split('.').all(|part| part.parse::<u32>().is_ok()) {
            return None;
        }

        let downloads = channel["downloads"]["chrome"].as_array()?;
        let download = downloads
            .iter()
            .find(|download| download["platform"] == platform())?;
        Some(Self {
            version: version.into(),
            zip: download["url"].as_str()?.parse().ok()?,
        })
    }

    pub fn is_in(&self, downloads: &Path) -> bool {
        downloads.join(&self.version).join(COMPLETE).exists()
    }

    /// Downloads and unpacks it. `progress` is called with the share that has arrived.
    pub async fn stage(self, downloads: &Path, progress: impl FnMut(f32)) -> Result<Staged, Error> {
        fs::create_dir_all(downloads)?;
        let folder = staging_folder(downloads)?;
        let mut zip = tempfile::tempfile_in(&folder)?;
        download(self.zip, &mut zip, progress).await?;

        let unpacking = tokio::task::spawn_blocking(move || unpack(zip, folder, self.version));
        unpacking.await.map_err(io::Error::from)?
    }
}

async fn download(
    url: Url,
    file: &mut fs::File,
    mut progress: impl FnMut(f32),
) -> Result<(), Error> {
    let mut response = get(url, DOWNLOAD_DEADLINE).await?;
    let expected = response.content_length().unwrap_or(USUAL_ZIP);
    let mut received = 0;
    loop {
        let next = timeout(LONGEST_SILENCE, response.chunk()).await;
        let next = next.map_err(|_| http::Error::Timeout)?;
        let Some(chunk) = next.map_err(http::Error::from)? else {
            return Ok(());
        };

        received += chunk.len() as u64;
        if received.max(expected) > LARGEST_ZIP {
            return Err(Error::TooLarge);
        }
        file.write_all(&chunk)?;
        progress((received as f32 / expected as f32).min(1.));
    }
}

fn unpack(zip: fs::File, folder: TempDir, version: String) -> Result<Staged, Error> {
    let mut archive = zip::ZipArchive::new(zip)?;
    if archive.decompressed_size().unwrap_or_default() > LARGEST_UNPACKED {
        return Err(Error::TooLarge);
    }
    archive.extract(&folder)?;

    let program = program_in(folder.path()).ok_or(Error::NoProgram)?;
    grant_sandbox_access(&program);
    Ok(Staged {
        folder,
        version,
        program,
    })
}

/// On Windows, Chrome's sandbox cannot read an unpacked folder until the set-up program that comes
/// with it has granted that. It exits with 78 on success, so the trial start is what tells.
fn grant_sandbox_access(program: &Path) {
    let setup = program.with_file_name("setup.exe");
    if let Some(folder) = program.parent()
        && setup.is_file()
    {
        let mut flag = OsString::from("--configure-browser-in-directory=");
        flag.push(folder);
        let _ = process::without_our_permissions(&setup).arg(flag).output();
    }
}

impl Staged {
    /// Moves it to its version's folder, and deletes every other copy.
    pub fn put_in_place(self, downloads: &Path) -> Result<(), Error> {
        let place = downloads.join(&self.version);
        fs::write(self.folder.path().join(COMPLETE), "")?;
        fs::rename(self.folder.path(), &place)?;

        for entry in fs::read_dir(downloads)?.flatten() {
            let other = entry.path();
            if other != place && other.is_dir() {
                let _ = fs::remove_dir_all(other);
            }
        }
        Ok(())
    }
}
