//! What macOS and Linux share: processes, folders and sockets.

use std::ffi::OsString;
use std::fs::{self, DirBuilder, Permissions};
use std::io::{self, PipeReader, PipeWriter};
use std::os::unix::fs::{DirBuilderExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command};

use command_fds::{CommandFdExt, FdMapping};
use tokio::net::{UnixListener, UnixStream};
use tokio::signal::unix::{SignalKind, signal};

pub type Stream = UnixStream;

pub struct Listener(UnixListener);

impl Listener {
    /// Replaces a socket that was left behind, so the caller must hold the folder's lock.
    pub fn bind(path: &Path) -> io::Result<Self> {
        let _ = fs::remove_file(path);
        let listener = UnixListener::bind(path)?;
        fs::set_permissions(path, Permissions::from_mode(0o600))?;
        Ok(Self(listener))
    }

    pub async fn accept(&mut self) -> io::Result<Stream> {
        Ok(self.0.accept().await?.0)
    }
}

pub async fn connect(path: &Path) -> io::Result<Stream> {
    UnixStream::connect(path).await
}

pub fn create_folder(path: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(path)?;
    if fs::metadata(path)?.permissions().mode() & 0o077 != 0 {
        fs::set_permissions(path, Permissions::from_mode(0o700))?;
    }
    Ok(())
}

pub fn is_root() -> bool {
    rustix::process::geteuid().is_root()
}

/// Starts a program that a Ctrl+C meant for its parent does not end.
pub fn spawn_detached(mut command: Command) -> io::Result<Child> {
    command.process_group(0).spawn()
}

/// Starts Chromium, which reads commands on descriptor 3 and answers on 4, and exits when our ends close.
pub fn spawn_with_debugging_pipe(
    mut command: Command,
) -> io::Result<(Child, PipeReader, PipeWriter)> {
    let (its_input, our_output) = io::pipe()?;
    let (our_input, its_output) = io::pipe()?;
    let descriptors = vec![
        FdMapping {
            parent_fd: its_input.into(),
            child_fd: 3,
        },
        FdMapping {
            parent_fd: its_output.into(),
            child_fd: 4,
        },
    ];
    command
        .arg("--remote-debugging-pipe")
        .fd_mappings(descriptors)
        .map_err(io::Error::other)?;
    Ok((spawn_detached(command)?, our_input, our_output))
}

/// Waits for Ctrl+C or a request to terminate.
pub async fn asked_to_end() {
    let (Ok(mut interrupt), Ok(mut terminate)) = (
        signal(SignalKind::interrupt()),
        signal(SignalKind::terminate()),
    ) else {
        return std::future::pending().await;
    };
    tokio::select! {
        _ = interrupt.recv() => {}
        _ = terminate.recv() => {}
    }
}

/// Has the app opened anew once this process has ended. `variables` are passed on.
pub fn reopen_after_exit(variables: &[(String, OsString)]) -> io::Result<()> {
    let launcher = crate::process::app_launcher(&crate::process::own_program()?, variables);
    let mut shell = Command::new("/bin/sh");
    shell
        .args([
            "-c",
            r#"while kill -0 "$0" 2>/dev/null; do sleep 0.1; done; exec "$@""#,
        ])
        .arg(std::process::id().to_string());
    shell.arg(launcher.get_program()).args(launcher.get_args());
    spawn_detached(shell).map(drop)
}

/// Makes this process fail to allocate past the limit. Linux enforces it; macOS may not.
pub fn limit_memory(bytes: u64) {
    let _ = rustix::process::setrlimit(
        rustix::process::Resource::Data,
        rustix::process::Rlimit {
            current: Some(bytes),
            maximum: Some(bytes),
        },
    );
}

/// So that [`end_group`] reaches the program and all that it starts.
pub fn in_a_group_of_its_own(command: &mut Command) {
    command.process_group(0);
}

/// `leader` is a child that has not been waited for, so its id can be no other process's.
pub fn end_group(leader: u32) {
    if let Some(leader) = i32::try_from(leader)
        .ok()
        .and_then(rustix::process::Pid::from_raw)
    {
        let _ = rustix::process::kill_process_group(leader, rustix::process::Signal::KILL);
    }
}
