//! Runs the real program on a data folder of the test's own.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::Mutex;

use tempfile::TempDir;
use walkdir::{DirEntry, WalkDir};

use super::{Agent, Client, Process, RUNTIME, until, wait_until};

/// A throwaway data folder, and the folder of its sessions.
pub struct Home {
    root: TempDir,
    pub environment: Vec<(String, String)>,
    hub: Mutex<Option<Process>>,
}

impl Home {
    pub fn new(settings: &str) -> Self {
        let home = Self {
            root: tempfile::tempdir().unwrap(),
            environment: Vec::new(),
            hub: Mutex::default(),
        };
        fs::create_dir(home.data()).unwrap();
        fs::create_dir(home.folder()).unwrap();
        home.write_settings(settings);
        home
    }

    pub fn data(&self) -> PathBuf {
        dunce::canonicalize(&self.root).unwrap().join("data")
    }

    pub fn folder(&self) -> PathBuf {
        dunce::canonicalize(&self.root).unwrap().join("work")
    }

    pub fn write_settings(&self, settings: &str) {
        fs::write(self.data().join("settings.toml"), settings).unwrap();
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_errand"));
        for variable in ["DISPLAY", "WAYLAND_DISPLAY"] {
            command.env_remove(variable);
        }
        // By this, Errand knows on macOS and Windows that it has no display.
        command.env("SSH_CONNECTION", "test");
        command
            .env("DBUS_SESSION_BUS_ADDRESS", "disabled:")
            .envs(self.environment.clone())
            .env("ERRAND_HOME", self.data());
        command
            .args(arguments)
            .current_dir(self.folder())
            .stdin(Stdio::null());
        command
    }

    /// Writes a shell script, and gives its path.
    #[cfg(unix)]
    pub fn script(&self, name: &str, lines: &str) -> String {
        let path = self.root.path().join(name).display().to_string();
        // A shell writes it, because a file that this process has open for writing may be inherited
        // by another test's child, and then cannot be run.
        let writing = Command::new("sh")
            .args([
                "-c",
                r#"printf '#!/bin/sh\n%s\n' "$1" > "$0" && chmod +x "$0""#,
                &path,
                lines,
            ])
            .status();
        assert!(writing.unwrap().success());
        path
    }

    /// Whether it succeeded, and all that it wrote.
    pub fn run(&self, arguments: &[&str]) -> (bool, String) {
        let output = self.command(arguments).output().unwrap();
        let written = [output.stdout, output.stderr].concat();
        (output.status.success(), String::from_utf8(written).unwrap())
    }

    /// Starts a hub, in the place of one started before.
    pub fn start(&self, arguments: &[&str]) {
        let mut hub = self.hub.lock().unwrap();
        *hub = None;
        let socket = self.data().join("hub.sock");
        let _ = fs::remove_file(&socket);

        let child = self
            .command(arguments)
            .stdout(Stdio::null())
            .spawn()
            .unwrap();
        *hub = Some(Process(child));
        // On Windows the socket is a named pipe, which has no file.
        let connect = || RUNTIME.block_on(errand_platform::private::connect(&socket));
        wait_until("the hub listens", || connect().is_ok());
    }

    pub fn wait_for_exit(&self) -> ExitStatus {
        until("the hub exits", || {
            let mut hub = self.hub.lock().unwrap();
            hub.as_mut().unwrap().0.try_wait().unwrap()
        })
    }

    pub fn kill(&self) {
        *self.hub.lock().unwrap() = None;
    }

    pub fn hub_id(&self) -> u32 {
        self.hub.lock().unwrap().as_ref().unwrap().0.id()
    }

    pub fn agent(&self, client: Client) -> Agent {
        if self.hub.lock().unwrap().is_none() {
            self.start(&["serve"]);
        }
        Agent::connect(self.command(&["mcp"]), client)
    }

    /// The files of the data folder that hold this text, Chromium's own left out.
    pub fn files_holding(&self, text: &str) -> Vec<PathBuf> {
        WalkDir::new(self.data())
            .into_iter()
            .filter_entry(|entry| !belongs_to_chromium(entry))
            .flatten()
            .filter(|entry| entry.file_type().is_file())
            .map(DirEntry::into_path)
            .filter(|file| file_holds(file, text))
            .collect()
    }
}

impl Drop for Home {
    fn drop(&mut self) {
        self.run(&["quit"]);
    }
}

fn belongs_to_chromium(entry: &DirEntry) -> bool {
    let name = entry.file_name();
    entry.depth() == 1 && (name == "chromium" || name == "profiles")
}

fn file_holds(file: &Path, text: &str) -> bool {
    let bytes = fs::read(file).unwrap_or_default();
    String::from_utf8_lossy(&bytes).contains(text)
}
