//! Installed apps, by their desktop entries. A name is never run as a command.

use std::path::Path;
use std::process::{Command, Stdio};

use freedesktop_desktop_entry::{DesktopEntry, Iter, default_paths, get_languages_from_env};

use super::screen::Windows;
use crate::Error;
use crate::screen::Window;

pub struct App {
    /// Everything that it goes by, its own name first.
    pub names: Vec<String>,
    command: Vec<String>,
}

/// If several apps go by the name, this takes the one that has it earliest among its names.
pub fn find_app(name: &str) -> Option<App> {
    let wanted = name.trim().to_lowercase();
    let rank = |app: &App| {
        app.names
            .iter()
            .position(|known| known.to_lowercase() == wanted)
    };
    let languages = get_languages_from_env();
    Iter::new(default_paths())
        .entries(Some(&languages))
        .filter_map(|entry| App::of_entry(&entry, &languages))
        .filter(|app| rank(app).is_some())
        .min_by_key(rank)
}

impl App {
    /// Gives `None` for an entry that menus do not show, and for one that needs a terminal.
    fn of_entry(entry: &DesktopEntry, languages: &[String]) -> Option<Self> {
        if entry.hidden() || entry.no_display() || entry.terminal() {
            return None;
        }
        let command = entry.parse_exec().ok()?;
        let program = Path::new(command.first()?).file_name()?.to_str()?;
        let translated = entry.name(languages)?;
        let untranslated = entry.name::<&str>(&[])?;
        let mut names = vec![
            translated.to_string(),
            untranslated.to_string(),
            entry.id().to_owned(),
            program.to_owned(),
        ];
        names.extend(entry.startup_wm_class().map(String::from));
        Some(Self { names, command })
    }

    /// Brings it to the front, or starts it.
    pub fn open(&self, hidden_variables: &[String]) -> Result<(), Error> {
        let is_its_window = |window: &Window| {
            self.names
                .iter()
                .any(|name| name.eq_ignore_ascii_case(&window.app))
        };
        if Windows::new()?.activate(is_its_window)? {
            return Ok(());
        }
        let Some((program, arguments)) = self.command.split_first() else {
            return Ok(());
        };
        let mut command = Command::new(program);
        crate::process::as_the_persons(&mut command, hidden_variables);
        command
            .args(arguments)
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        let mut child = crate::process::spawn_detached(command)
            .map_err(|cause| Error::App(cause.to_string()))?;
        // Waiting keeps the app from becoming a zombie when it ends.
        std::thread::spawn(move || child.wait());
        Ok(())
    }
}
