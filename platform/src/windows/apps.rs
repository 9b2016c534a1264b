//! Installed apps, by their shortcuts in the Start menu. A name is never run as a command.

use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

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
    let entries = menus.flat_map(walkdir::WalkDir::new).filter_map(Result::ok);
    let wanted = name.trim().to_lowercase();
    entries
        .filter_map(|entry| App::at(entry.into_path()))
        .find(|app| app.names[0].to_lowercase() == wanted)
}

impl App {
    fn at(shortcut: PathBuf) -> Option<Self> {
        if shortcut.extension()? != "lnk" {
            return None;
        }
        let name = shortcut.file_stem()?.to_str()?.to_owned();
        Some(Self {
            names: vec![name],
            shortcut,
        })
    }

    /// Explorer's exit code says nothing, so the caller watches for the window.
    pub fn open(&self, hidden_variables: &[String]) -> Result<(), Error> {
        let mut command = Command::new("explorer.exe");
        crate::process::as_the_persons(&mut command, hidden_variables);
        command
            .arg(&self.shortcut)
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .status()
            .map(drop)
            .map_err(|cause| Error::App(cause.to_string()))
    }
}
