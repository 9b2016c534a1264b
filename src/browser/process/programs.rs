//! The Chromiums that this computer has.

use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;

use errand_platform::{SYSTEM, System, process};

use crate::browser::{Error, Result};

const VERSION_DEADLINE: Duration = Duration::from_secs(5);

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Program {
    pub path: PathBuf,
    pub origin: Origin,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    Installed,
    Downloaded,
    Playwright,
    /// Only the setting knows of it.
    Named,
}

/// Best first. `downloads` holds a folder for each version of Chrome for Testing.
pub fn found(downloads: &Path) -> Vec<Program> {
    let installed = process::chromium_places()
        .into_iter()
        .filter(|place| place.is_file())
        .map(|path| (path, Origin::Installed));
    let downloaded = newest(downloads, "").map(|path| (path, Origin::Downloaded));
    let playwright = playwright_folder()
        .and_then(|folder| newest(&folder, "chromium-"))
        .map(|path| (path, Origin::Playwright));
    let mut all = Vec::<Program>::new();
    for (path, origin) in installed.chain(downloaded).chain(playwright) {
        if all
            .iter()
            .all(|known| known.path.canonicalize().ok() != path.canonicalize().ok())
        {
            all.push(Program { path, origin });
        }
    }
    all
}

/// In the order of trying, and never empty. Nothing stands in for a program that only the setting knows of.
pub fn candidates(setting: &str, downloads: &Path) -> Result<Vec<Program>> {
    let mut all = found(downloads);
    if setting.is_empty() {
        return if all.is_empty() {
            Err(Error::NotInstalled)
        } else {
            Ok(all)
        };
    }
    // The downloaded copy moves with each new version.
    let path = newest(downloads, "")
        .filter(|_| Path::new(setting).starts_with(downloads))
        .map_or_else(|| named(setting), Ok)?;
    all.sort_by_key(|program| program.path != path);
    Ok(if all.first().is_some_and(|first| first.path == path) {
        all
    } else {
        vec![Program {
            path,
            origin: Origin::Named,
        }]
    })
}

fn named(setting: &str) -> Result<PathBuf> {
    let named = match (setting.strip_prefix("~/"), std::env::home_dir()) {
        (Some(rest), Some(home)) => home.join(rest),
        _ => PathBuf::from(setting),
    };
    let in_bundle = named
        .file_stem()
        .map(|name| named.join("Contents/MacOS").join(name));
    let path = std::env::var_os("PATH").unwrap_or_default();
    let on_path = std::env::split_paths(&path).map(|folder| folder.join(&named));
    [named.clone()]
        .into_iter()
        .chain(in_bundle)
        .chain(on_path)
        .find(|place| place.is_file())
        .ok_or_else(|| Error::NotAProgram(named.clone()))
}

fn playwright_folder() -> Option<PathBuf> {
    let cache = || {
        etcetera::base_strategy::choose_native_strategy()
            .ok()
            .map(|folders| etcetera::BaseStrategy::cache_dir(&folders))
    };
    std::env::var_os("PLAYWRIGHT_BROWSERS_PATH")
        .map(PathBuf::from)
        .or_else(|| Some(cache()?.join("ms-playwright")))
}

/// The program of the highest version that was installed to its end.
fn newest(folder: &Path, prefix: &str) -> Option<PathBuf> {
    let versioned = |folder: PathBuf| {
        let version = folder
            .file_name()?
            .to_str()?
            .strip_prefix(prefix)?
            .split('.')
            .map(|number| number.parse().ok())
            .collect::<Option<Vec<u32>>>()?;
        Some((
            version,
            program_in(&folder).filter(|_| folder.join(COMPLETE).exists())?,
        ))
    };
    std::fs::read_dir(folder)
        .ok()?
        .flatten()
        .filter_map(|entry| versioned(entry.path()))
        .max()
        .map(|(_, program)| program)
}

/// Playwright's mark of a whole installation.
pub(in crate::browser) const COMPLETE: &str = "INSTALLATION_COMPLETE";

/// In a folder that a zip of Chrome was unpacked into.
pub(in crate::browser) fn program_in(folder: &Path) -> Option<PathBuf> {
    let names = [
        "chrome",
        "chrome.exe",
        "Google Chrome for Testing.app/Contents/MacOS/Google Chrome for Testing",
        "Chromium.app/Contents/MacOS/Chromium",
    ];
    std::fs::read_dir(folder)
        .ok()?
        .flatten()
        .flat_map(|inner| names.map(|name| inner.path().join(name)))
        .find(|place| place.is_file())
}

impl Program {
    /// Such as "Chromium 156.0.1.2".
    pub async fn version(&self) -> Option<String> {
        // There the flag opens a window and prints nothing; the version is the name of a folder beside the program.
        if SYSTEM == System::Windows {
            let names = std::fs::read_dir(self.path.parent()?)
                .ok()?
                .flatten()
                .filter_map(|entry| entry.file_name().into_string().ok());
            return names
                .filter(|name| name.starts_with(char::is_numeric))
                .max()
                .map(|name| name.replace(".manifest", ""));
        }
        let mut command =
            tokio::process::Command::from(process::without_our_permissions(&self.path));
        let output = command
            .arg("--version")
            .stdin(Stdio::null())
            .kill_on_drop(true)
            .output();
        let output = tokio::time::timeout(VERSION_DEADLINE, output)
            .await
            .ok()?
            .ok()?;
        let said = String::from_utf8_lossy(&output.stdout);
        let words: Vec<_> = said.split_whitespace().take(8).collect();
        Some(
            words[..=words
                .iter()
                .position(|word| word.starts_with(char::is_numeric))?]
                .join(" "),
        )
    }
}
