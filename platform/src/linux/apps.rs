//! Installed apps, by their desktop entries. A name is never run as a command.

use std::path::Path;
use std::process::{Command, Stdio};

use freedesktop_desktop_entry::{DesktopEntry, Iter, default_paths, get_languages_from_env};

use super::screen::Windows;
use crate::Error;

pub struct App {
    /// Everything that it goes by, its own name first.
    pub names: Vec<String>,
    command: Vec<String>,
}

pub fn find_app(name: &str) -> Option<App> {
    let languages = get_languages_from_env();
    let app = |entry: DesktopEntry| {
        let command = entry
            .parse_exec()
            .ok()
            .filter(|_| !entry.hidden() && !entry.no_display() && !entry.terminal())?;
        let program = Path::new(command.first()?).file_name()?.to_str()?;
        let (shown, plain) = (entry.name(&languages)?, entry.name::<&str>(&[])?);
        let names = [&*shown, &*plain, entry.id(), program]
            .into_iter()
            .chain(entry.startup_wm_class())
            .map(String::from)
            .collect();
        Some(App { names, command })
    };
    let matches = Iter::new(default_paths())
        .entries(Some(&languages))
        .filter_map(app)
        .filter_map(|app| {
            Some((
                app.names
                    .iter()
                    .position(|known| known.to_lowercase() == name.trim().to_lowercase())?,
                app,
            ))
        });
    matches
        .min_by_key(|(closeness, _)| *closeness)
        .map(|(_, app)| app)
}

impl App {
    /// Brings it to the front, or starts it.
    pub fn open(&self) -> Result<(), Error> {
        if Windows::new()?.activate(|window| {
            self.names
                .iter()
                .any(|name| name.eq_ignore_ascii_case(&window.app))
        })? {
            return Ok(());
        }
        let Some((program, arguments)) = self.command.split_first() else {
            return Ok(());
        };
        let mut command = Command::new(program);
        command
            .args(arguments)
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        let mut child = crate::process::spawn_detached(command)
            .map_err(|cause| Error::App(cause.to_string()))?;
        std::thread::spawn(move || child.wait());
        Ok(())
    }
}
