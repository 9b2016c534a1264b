use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::Mutex;
use std::{fs, io};

use tempfile::TempDir;

use super::{Agent, Client, Process, wait_until};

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
        [home.data(), home.folder()]
            .iter()
            .for_each(|folder| fs::create_dir(folder).unwrap());
        home.write_settings(settings);
        home
    }

    pub fn data(&self) -> PathBuf {
        self.root.path().canonicalize().unwrap().join("data")
    }

    pub fn folder(&self) -> PathBuf {
        self.root.path().canonicalize().unwrap().join("work")
    }

    pub fn write_settings(&self, settings: &str) {
        fs::write(self.data().join("settings.toml"), settings).unwrap();
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_errand"));
        for variable in ["DISPLAY", "WAYLAND_DISPLAY"] {
            command.env_remove(variable);
        }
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
        // A file that this process has open for writing may be inherited by another test's child, and then cannot be run.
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
        (
            output.status.success(),
            String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
        )
    }

    /// Starts a hub, in the place of one started before.
    pub fn start(&self, arguments: &[&str]) {
        let mut hub = self.hub.lock().unwrap();
        *hub = None;
        let _ = fs::remove_file(self.data().join("hub.sock"));
        *hub = Some(Process(
            self.command(arguments)
                .stdout(Stdio::null())
                .spawn()
                .unwrap(),
        ));
        wait_until("the hub listens", || self.data().join("hub.sock").exists());
    }

    pub fn kill(&self) {
        *self.hub.lock().unwrap() = None;
    }

    #[allow(dead_code, reason = "the benchmarks use it")]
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
        let is_ours = |entry: &walkdir::DirEntry| {
            entry.depth() != 1
                || !["chromium", "profiles"]
                    .iter()
                    .any(|name| entry.file_name() == *name)
        };
        let files = walkdir::WalkDir::new(self.data())
            .into_iter()
            .filter_entry(is_ours)
            .flatten()
            .filter(|entry| entry.file_type().is_file());
        let holds = |bytes: io::Result<Vec<u8>>| {
            String::from_utf8_lossy(&bytes.unwrap_or_default()).contains(text)
        };
        files
            .map(walkdir::DirEntry::into_path)
            .filter(|file| holds(fs::read(file)))
            .collect()
    }
}

impl Drop for Home {
    fn drop(&mut self) {
        self.run(&["quit"]);
    }
}
