//! Finds and starts agents' programs. An app that the Finder starts has almost nothing on its
//! `PATH`, so the usual folders of package managers are searched too.

use std::cmp::Reverse;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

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

const LONGEST_ALIAS_CHAIN: usize = 10;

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
    let nvm = env::var_os("NVM_DIR").map_or_else(|| home.join(".nvm"), PathBuf::from);
    added.extend(nvm_folders(&nvm));
    added.retain(|folder| folder.is_dir());
    env::join_paths(env::split_paths(&own_path).chain(added)).unwrap_or(own_path)
}

/// There is one for each version of Node that nvm has installed. Its default comes first, and then
/// the newest.
fn nvm_folders(nvm: &Path) -> Vec<PathBuf> {
    let Ok(entries) = fs::read_dir(nvm.join("versions/node")) else {
        return Vec::new();
    };
    let default = nvm_default(nvm);
    let mut versions: Vec<_> = entries.flatten().map(|entry| entry.path()).collect();
    versions.sort_by_cached_key(|folder| {
        let version = numbers_of(&folder.file_name().unwrap_or_default().to_string_lossy());
        Reverse((version.starts_with(&default), version))
    });
    versions.iter().map(|folder| folder.join("bin")).collect()
}

/// The default is an alias, which holds the start of a version or the name of another alias, such
/// as `lts/*`. One that names no version, such as `node`, means the newest.
fn nvm_default(nvm: &Path) -> Vec<u32> {
    let mut name = "default".to_owned();
    for _ in 0..LONGEST_ALIAS_CHAIN {
        match fs::read_to_string(nvm.join("alias").join(&name)) {
            Ok(next) => name = next.trim().into(),
            Err(_) => break,
        }
    }
    numbers_of(&name)
}

fn numbers_of(version: &str) -> Vec<u32> {
    let parts = version.trim_start_matches('v').split('.');
    parts.map_while(|part| part.parse().ok()).collect()
}

#[cfg(test)]
#[test]
fn nvms_default_comes_first_and_then_the_newest() {
    let nvm = tempfile::tempdir().unwrap();
    let nvm = nvm.path();
    for folder in ["v9.11.2", "v22.9.0", "v22.12.0", "v24.1.0"] {
        fs::create_dir_all(nvm.join("versions/node").join(folder)).unwrap();
    }
    fs::create_dir_all(nvm.join("alias/lts")).unwrap();
    fs::write(nvm.join("alias/lts/jod"), "v22.9.0\n").unwrap();
    for (default, first) in [
        ("22", "v22.12.0"),
        ("lts/jod", "v22.9.0"),
        ("node", "v24.1.0"),
        ("default", "v24.1.0"),
    ] {
        fs::write(nvm.join("alias/default"), default).unwrap();
        assert_eq!(
            nvm_folders(nvm)[0],
            nvm.join("versions/node").join(first).join("bin")
        );
    }
}
