//! What macOS and Linux share: processes, folders and sockets.

use std::fs::{self, DirBuilder, Permissions};
use std::io::{self, PipeReader, PipeWriter};
use std::os::unix::fs::{DirBuilderExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command};

use command_fds::{CommandFdExt, FdMapping};
use tokio::net::{UnixListener, UnixStream};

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
pub fn spawn_with_debugging_pipe(mut command: Command) -> io::Result<(Child, PipeReader, PipeWriter)> {
    let (its_input, our_output) = io::pipe()?;
    let (our_input, its_output) = io::pipe()?;
    let descriptors = vec![
        FdMapping { parent_fd: its_input.into(), child_fd: 3 },
        FdMapping { parent_fd: its_output.into(), child_fd: 4 },
    ];
    command.arg("--remote-debugging-pipe").fd_mappings(descriptors).map_err(io::Error::other)?;
    Ok((spawn_detached(command)?, our_input, our_output))
}
