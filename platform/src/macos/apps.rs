//! Installed apps, by their bundles. A name is never run as a command.

use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

use crate::Error;

const FOLDERS: [&str; 5] = [
    "/Applications",
    "/Applications/Utilities",
    "/System/Applications",
    "/System/Applications/Utilities",
    "/System/Library/CoreServices",
];

pub struct App {
    /// Everything that it goes by, its own name first.
    pub names: Vec<String>,
    bundle: PathBuf,
}

pub fn find_app(name: &str) -> Option<App> {
    let wanted = name.trim().trim_end_matches(".app").to_lowercase();
    let mut folders = FOLDERS.map(PathBuf::from).to_vec();
    folders.extend(env::home_dir().map(|home| home.join("Applications")));
    let listings = folders
        .iter()
        .filter_map(|folder| fs::read_dir(folder).ok());
    let entries = listings.flatten().filter_map(Result::ok);
    entries
        .filter_map(|entry| App::at(entry.path()))
        .find(|app| app.names[0].to_lowercase() == wanted)
}

impl App {
    fn at(bundle: PathBuf) -> Option<Self> {
        if bundle.extension()? != "app" {
            return None;
        }
        let name = bundle.file_stem()?.to_str()?.to_owned();
        Some(Self {
            names: vec![name],
            bundle,
        })
    }

    /// Brings it to the front, or starts it. LaunchServices gives it permissions of its own.
    pub fn open(&self, hidden_variables: &[String]) -> Result<(), Error> {
        let mut command = Command::new("/usr/bin/open");
        crate::process::as_the_persons(&mut command, hidden_variables);
        let opened = command
            .arg("-a")
            .arg(&self.bundle)
            .output()
            .map_err(|cause| Error::App(cause.to_string()))?;
        if opened.status.success() {
            Ok(())
        } else {
            Err(Error::App(
                String::from_utf8_lossy(&opened.stderr).trim().into(),
            ))
        }
    }
}
