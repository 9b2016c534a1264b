//! What macOS and Linux share: processes, folders and sockets.

use std::ffi::OsString;
use std::fs::{self, DirBuilder, Permissions};
use std::io::{self, PipeReader, PipeWriter};
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};

use command_fds::{CommandFdExt, FdMapping};
use rustix::process::{Pid, Resource, Rlimit, Signal, geteuid, kill_process_group, setrlimit};
use tokio::net::{UnixListener, UnixStream};
use tokio::signal::unix::{SignalKind, signal};

pub type Stream = UnixStream;

pub struct Listener {
    listener: UnixListener,
    path: PathBuf,
    /// The device and the number of the socket's file.
    file: (u64, u64),
}

impl Listener {
    /// Replaces a socket that was left behind, so the caller must hold the folder's lock.
    pub fn bind(path: &Path) -> io::Result<Self> {
        let _ = fs::remove_file(path);
        let listener = UnixListener::bind(path)?;
        fs::set_permissions(path, Permissions::from_mode(0o600))?;
        Ok(Self {
            listener,
            path: path.into(),
            file: file_at(path)?,
        })
    }

    /// Whether the socket's file was deleted or replaced, so that nobody can connect any more.
    pub fn is_gone(&self) -> bool {
        match file_at(&self.path) {
            Ok(present) => present != self.file,
            Err(cause) => cause.kind() == io::ErrorKind::NotFound,
        }
    }

    pub async fn accept(&mut self) -> io::Result<Stream> {
        let (stream, _address) = self.listener.accept().await?;
        Ok(stream)
    }
}

fn file_at(path: &Path) -> io::Result<(u64, u64)> {
    let file = fs::metadata(path)?;
    Ok((file.dev(), file.ino()))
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
    geteuid().is_root()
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
    let Ok(mut interrupt) = signal(SignalKind::interrupt()) else {
        return std::future::pending().await;
    };
    let Ok(mut terminate) = signal(SignalKind::terminate()) else {
        return std::future::pending().await;
    };
    tokio::select! {
        _ = interrupt.recv() => {}
        _ = terminate.recv() => {}
    }
}

/// Has the app opened anew once this process has ended. `variables` are passed on.
pub fn reopen_after_exit(variables: &[(String, OsString)]) -> io::Result<()> {
    const WAIT_THEN_RUN: &str = r#"while kill -0 "$0" 2>/dev/null; do sleep 0.1; done; exec "$@""#;
    let program = crate::process::own_program()?;
    let launcher = crate::process::app_launcher(&program);
    let mut shell = Command::new("/bin/sh");
    shell
        .args(["-c", WAIT_THEN_RUN])
        .arg(std::process::id().to_string())
        .arg(launcher.get_program())
        .args(launcher.get_args())
        .envs(variables.iter().cloned());
    spawn_detached(shell).map(drop)
}

/// Makes this process fail to allocate past the limit. Linux enforces it; macOS may not.
pub fn limit_memory(bytes: u64) {
    let limit = Rlimit {
        current: Some(bytes),
        maximum: Some(bytes),
    };
    let _ = setrlimit(Resource::Data, limit);
}

/// Lets [`end_group`] reach the program and all that it starts.
pub fn in_a_group_of_its_own(command: &mut Command) {
    command.process_group(0);
}

/// Kills a process group. `leader` must be a child that has not been waited for, so that its id
/// cannot have passed to another process.
pub fn end_group(leader: u32) {
    if let Ok(leader) = i32::try_from(leader)
        && let Some(leader) = Pid::from_raw(leader)
    {
        let _ = kill_process_group(leader, Signal::KILL);
    }
}
