//! Starts a hub in a process of its own, for a bridge or a command that finds none running.

use std::io::{self, Read};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use errand_platform::{SYSTEM, System, process};

use super::Error;
use crate::store::Home;

/// A hub that was ending may have kept the new one from starting, so one that exits without an
/// error is started again after this long. On macOS the launcher exits at once in any case.
const RESTART_AFTER: Duration = match SYSTEM {
    System::MacOs => Duration::from_secs(5),
    _ => Duration::from_millis(500),
};
const LONGEST_COMPLAINT: u64 = 2_000;

#[derive(Default)]
pub struct Launcher {
    last: Option<Launch>,
}

struct Launch {
    child: Child,
    started: Instant,
}

impl Launcher {
    /// Starts a hub, unless the last one may still come up. It fails if that one failed.
    pub fn start_if_due(&mut self, home: &Home) -> Result<(), Error> {
        if let Some(last) = &mut self.last {
            let Ok(Some(status)) = last.child.try_wait() else {
                return Ok(());
            };
            if !status.success() {
                return Err(Error::Start(wait_for_stderr(&mut last.child)));
            }
            if last.started.elapsed() < RESTART_AFTER {
                return Ok(());
            }
        }
        let child = start_hub(home).map_err(|cause| Error::Start(cause.to_string()))?;
        self.last = Some(Launch {
            child,
            started: Instant::now(),
        });
        Ok(())
    }

    /// Leaves the hub running. A thread drains its stderr, so that the hub never blocks on that.
    pub fn detach(self) {
        if let Some(mut last) = self.last {
            std::thread::spawn(move || wait_for_stderr(&mut last.child));
        }
    }
}

fn start_hub(home: &Home) -> io::Result<Child> {
    let program = process::own_program()?;
    let mut command;
    if errand_platform::has_display() {
        command = process::app_launcher(&program);
        command.arg("--background");
    } else {
        command = Command::new(program);
        command.args(["serve", "--until-idle"]);
    }
    // The hub outlives this process, and must hold neither its folder nor its client's pipes.
    command
        .current_dir(home.path())
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .envs(home.environment());
    process::spawn_detached(command)
}

/// Waits for the hub to end, and gives the start of what it wrote to stderr.
fn wait_for_stderr(hub: &mut Child) -> String {
    let mut complaint = String::new();
    if let Some(mut stderr) = hub.stderr.take() {
        let _ = (&mut stderr)
            .take(LONGEST_COMPLAINT)
            .read_to_string(&mut complaint);
        let _ = io::copy(&mut stderr, &mut io::sink());
    }
    let _ = hub.wait();
    complaint.trim().into()
}
