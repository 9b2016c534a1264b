//! The Chromiums that this computer has.

use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;
use std::{env, fs};

use errand_platform::{SYSTEM, System, process};
use etcetera::BaseStrategy;
use etcetera::base_strategy::choose_native_strategy;
use tokio::time::timeout;

use crate::browser::{Error, Result};

const VERSION_DEADLINE: Duration = Duration::from_secs(5);
/// A file of this name marks an installation as finished. Playwright uses the same name.
pub(super) const COMPLETE: &str = "INSTALLATION_COMPLETE";
/// A file of this name marks a profile that was not made with an installed browser.
const MADE_BY_TESTING_COPY: &str = "Made by Chrome for Testing";
/// What the person is told when [`Program::disturbs_the_person`].
pub const DISTURBANCE: &str = "Errand would run a hidden copy of your own browser. While that \
    runs, the browser's Dock icon and your links may open nothing. Chrome for Testing avoids this.";
/// Where the program lies in the top folder of a zip, on each system.
const PATHS_IN_ZIP: [&str; 4] = [
    "chrome",
    "chrome.exe",
    "Google Chrome for Testing.app/Contents/MacOS/Google Chrome for Testing",
    "Chromium.app/Contents/MacOS/Chromium",
];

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

/// Lists them with the best first. `downloads` holds a folder for each version of Chrome for
/// Testing.
pub fn found(downloads: &Path) -> Vec<Program> {
    let mut programs = Vec::<Program>::new();
    let mut add = |path: PathBuf, origin| {
        let real_path = dunce::canonicalize(&path).ok();
        let is_known = programs
            .iter()
            .any(|known| dunce::canonicalize(&known.path).ok() == real_path);
        if !is_known {
            programs.push(Program { path, origin });
        }
    };

    for path in process::chromium_places() {
        if path.is_file() {
            add(path, Origin::Installed);
        }
    }
    if let Some(path) = newest(downloads, "") {
        add(path, Origin::Downloaded);
    }
    if let Some(path) = playwright_folder().and_then(|folder| newest(&folder, "chromium-")) {
        add(path, Origin::Playwright);
    }
    programs.sort_by_key(|program| program.disturbs_the_person(SYSTEM));
    programs
}

/// Puts first the kind of program that a profile was made with. On macOS each kind encrypts cookies
/// with a key of its own, so the other would find the profile signed out.
pub fn prefer_maker_of(profile: &Path, programs: &mut [Program]) {
    if is_used(profile) {
        let by_testing_copy = profile.join(MADE_BY_TESTING_COPY).exists();
        programs.sort_by_key(|program| program.is_testing_copy() != by_testing_copy);
    }
}

/// Call it before the program opens the profile.
pub fn note_maker_of(profile: &Path, program: &Program) {
    if !is_used(profile) && program.is_testing_copy() && fs::create_dir_all(profile).is_ok() {
        let _ = fs::write(profile.join(MADE_BY_TESTING_COPY), "");
    }
}

pub fn is_used(profile: &Path) -> bool {
    profile.join("Local State").exists()
}

/// The programs to try, in order. The list is never empty. If the setting names a program that
/// [`found`] does not list, no other is tried in its place.
pub fn candidates(setting: &str, downloads: &Path) -> Result<Vec<Program>> {
    let mut programs = found(downloads);
    if setting.is_empty() {
        if programs.is_empty() {
            return Err(Error::NotInstalled);
        }
        return Ok(programs);
    }

    let path = match newest(downloads, "") {
        // The downloaded copy moves with each new version, so the setting may name an old place.
        Some(downloaded) if Path::new(setting).starts_with(downloads) => downloaded,
        _ => resolve_setting(setting)?,
    };
    let Some(index) = programs.iter().position(|program| program.path == path) else {
        let origin = Origin::Named;
        return Ok(vec![Program { path, origin }]);
    };
    let preferred = programs.remove(index);
    programs.insert(0, preferred);
    Ok(programs)
}

/// The setting may be a path, a macOS app bundle, or a name on the `PATH`.
fn resolve_setting(setting: &str) -> Result<PathBuf> {
    let named = match (setting.strip_prefix("~/"), env::home_dir()) {
        (Some(rest), Some(home)) => home.join(rest),
        _ => PathBuf::from(setting),
    };

    let mut places = vec![named.clone()];
    if let Some(name) = named.file_stem() {
        places.push(named.join("Contents/MacOS").join(name));
    }
    let search_path = env::var_os("PATH").unwrap_or_default();
    places.extend(env::split_paths(&search_path).map(|folder| folder.join(&named)));

    let program = places.into_iter().find(|place| place.is_file());
    program.ok_or(Error::NotAProgram(named))
}

fn playwright_folder() -> Option<PathBuf> {
    if let Some(folder) = env::var_os("PLAYWRIGHT_BROWSERS_PATH") {
        return Some(folder.into());
    }
    let folders = choose_native_strategy().ok()?;
    Some(folders.cache_dir().join("ms-playwright"))
}

/// The program of the highest version whose installation was finished. Each version has a folder,
/// named by the prefix and the version.
fn newest(parent: &Path, prefix: &str) -> Option<PathBuf> {
    let mut installed = Vec::new();
    for entry in fs::read_dir(parent).ok()?.flatten() {
        let folder = entry.path();
        if folder.join(COMPLETE).exists()
            && let Some(version) = version_of(&folder, prefix)
            && let Some(program) = program_in(&folder)
        {
            installed.push((version, program));
        }
    }
    let (_, program) = installed.into_iter().max()?;
    Some(program)
}

fn version_of(folder: &Path, prefix: &str) -> Option<Vec<u32>> {
    let version = folder.file_name()?.to_str()?.strip_prefix(prefix)?;
    version.split('.').map(|part| part.parse().ok()).collect()
}

/// Finds the program in a folder that a zip of Chrome was unpacked into.
pub(super) fn program_in(folder: &Path) -> Option<PathBuf> {
    let entries = fs::read_dir(folder).ok()?.flatten();
    let mut places = entries.flat_map(|entry| PATHS_IN_ZIP.map(|path| entry.path().join(path)));
    places.find(|place| place.is_file())
}

impl Program {
    /// macOS takes a hidden copy of an installed browser for that browser itself.
    pub fn disturbs_the_person(&self, system: System) -> bool {
        system == System::MacOs && self.origin == Origin::Installed
    }

    fn is_testing_copy(&self) -> bool {
        matches!(self.origin, Origin::Downloaded | Origin::Playwright)
    }

    /// Such as "Chromium 156.0.1.2".
    pub async fn version(&self) -> Option<String> {
        if SYSTEM == System::Windows {
            return self.version_from_neighbours();
        }

        let mut command =
            tokio::process::Command::from(process::without_our_permissions(&self.path));
        command
            .arg("--version")
            .stdin(Stdio::null())
            .kill_on_drop(true);
        let output = timeout(VERSION_DEADLINE, command.output())
            .await
            .ok()?
            .ok()?;

        // What follows the number, such as the system that it was built on, is left out.
        let stdout = String::from_utf8_lossy(&output.stdout);
        let words: Vec<_> = stdout.split_whitespace().take(8).collect();
        let number = words
            .iter()
            .position(|word| word.starts_with(char::is_numeric))?;
        Some(words[..=number].join(" "))
    }

    /// On Windows, `--version` opens a window and prints nothing. There the version is the name of
    /// a folder or a manifest beside the program.
    fn version_from_neighbours(&self) -> Option<String> {
        let entries = fs::read_dir(self.path.parent()?).ok()?.flatten();
        let names = entries.filter_map(|entry| entry.file_name().into_string().ok());
        let highest = names
            .filter(|name| name.starts_with(char::is_numeric))
            .max()?;
        Some(highest.replace(".manifest", ""))
    }
}

#[cfg(test)]
#[test]
fn a_profile_stays_with_the_kind_of_program_that_made_it() {
    let program = |origin| Program {
        path: PathBuf::new(),
        origin,
    };
    for maker in [Origin::Installed, Origin::Downloaded] {
        let profile = tempfile::tempdir().unwrap();
        note_maker_of(profile.path(), &program(maker));
        fs::write(profile.path().join("Local State"), "{}").unwrap();
        for mut programs in [
            [Origin::Installed, Origin::Downloaded],
            [Origin::Downloaded, Origin::Installed],
        ]
        .map(|order| order.map(program))
        {
            prefer_maker_of(profile.path(), &mut programs);
            assert_eq!(programs[0].origin, maker);
        }
    }
}
