//! Installed apps, by their shortcuts in the Start menu. A name is never run as a command.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::Error;

pub struct App {
    /// Everything that it goes by, its own name first.
    pub names: Vec<String>,
    shortcut: PathBuf,
}

pub fn find_app(name: &str) -> Option<App> {
    let menus = ["APPDATA", "ProgramData"]
        .into_iter()
        .filter_map(env::var_os)
        .map(|folder| Path::new(&folder).join(r"Microsoft\Windows\Start Menu\Programs"));
    menus
        .flat_map(walkdir::WalkDir::new)
        .flatten()
        .map(walkdir::DirEntry::into_path)
        .find_map(|shortcut| {
            let known = shortcut.file_stem()?.to_str()?.to_owned();
            (shortcut.extension()? == "lnk" && known.to_lowercase() == name.trim().to_lowercase())
                .then_some(App {
                    names: vec![known],
                    shortcut,
                })
        })
}

impl App {
    /// Explorer's exit code says nothing, so the caller watches for the window.
    pub fn open(&self) -> Result<(), Error> {
        Command::new("explorer.exe")
            .arg(&self.shortcut)
            .status()
            .map(drop)
            .map_err(|cause| Error::App(cause.to_string()))
    }
}
