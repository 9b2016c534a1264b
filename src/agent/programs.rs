//! Finds and starts agents' programs. An app that the Finder starts has almost nothing on its
//! `PATH`, so the usual folders of package managers are searched too.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use errand_platform::process;

/// Those without a root are under the home folder.
const USUAL_FOLDERS: [&str; 13] = [
    ".local/bin",
    ".opencode/bin",
    ".npm-global/bin",
    ".bun/bin",
    ".volta/bin",
    "Library/pnpm",
    ".local/share/pnpm",
    ".local/share/mise/shims",
    ".local/share/fnm/aliases/default/bin",
    ".asdf/shims",
    "AppData/Roaming/npm",
    "/opt/homebrew/bin",
    "/usr/local/bin",
];

pub fn find(program: &str) -> Option<PathBuf> {
    let home = env::home_dir().unwrap_or_default();
    let program = match program.strip_prefix("~/") {
        Some(rest) => home.join(rest),
        None => program.into(),
    };
    which::which_in(program, Some(search_path()), home).ok()
}

/// The program gets the longer `PATH` too, since most agents are scripts that look for `node`.
pub fn command(program: &Path) -> Command {
    let mut command = process::without_our_permissions(program);
    command.env("PATH", search_path());
    command
}

fn search_path() -> OsString {
    let own_path = env::var_os("PATH").unwrap_or_default();
    let home = env::home_dir().unwrap_or_default();

    let mut added: Vec<_> = USUAL_FOLDERS
        .iter()
        .map(|folder| home.join(folder))
        .collect();
    added.extend(nvm_folders(&home));
    added.retain(|folder| folder.is_dir());
    env::join_paths(env::split_paths(&own_path).chain(added)).unwrap_or(own_path)
}

/// There is one for each version of Node that nvm has installed. The last by name comes first.
fn nvm_folders(home: &Path) -> Vec<PathBuf> {
    let Ok(versions) = std::fs::read_dir(home.join(".nvm/versions/node")) else {
        return Vec::new();
    };
    let mut folders: Vec<_> = versions
        .flatten()
        .map(|version| version.path().join("bin"))
        .collect();
    folders.sort();
    folders.reverse();
    folders
}
