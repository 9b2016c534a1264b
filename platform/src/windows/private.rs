//! A named pipe stands in for the socket.

use std::path::Path;
use std::{fs, io, ptr};

use tokio::net::windows::named_pipe::{
    ClientOptions, NamedPipeClient, NamedPipeServer, ServerOptions,
};
use tokio_util::either::Either;
use windows_sys::Win32::Foundation::{ERROR_PIPE_BUSY, LocalFree};
use windows_sys::Win32::Security::Authorization::{
    ConvertStringSecurityDescriptorToSecurityDescriptorW, SDDL_REVISION_1,
};
use windows_sys::Win32::Security::SECURITY_ATTRIBUTES;
use windows_sys::w;

pub type Stream = Either<NamedPipeServer, NamedPipeClient>;

pub struct Listener {
    name: String,
    waiting: NamedPipeServer,
}

/// Making the first instance of a pipe fails if another process already has that name.
#[derive(PartialEq, Eq)]
enum Instance {
    First,
    Further,
}

impl Listener {
    pub fn bind(path: &Path) -> io::Result<Self> {
        let name = pipe_name(path);
        Ok(Self {
            waiting: owner_only_pipe(&name, Instance::First)?,
            name,
        })
    }

    /// A pipe has no file that could be deleted.
    pub fn is_gone(&self) -> bool {
        false
    }

    pub async fn accept(&mut self) -> io::Result<Stream> {
        self.waiting.connect().await?;
        let next = owner_only_pipe(&self.name, Instance::Further)?;
        Ok(Either::Left(std::mem::replace(&mut self.waiting, next)))
    }
}

pub async fn connect(path: &Path) -> io::Result<Stream> {
    // One instance of the pipe waits at a time, so it is busy for a moment after each client.
    for _ in 0..200 {
        match ClientOptions::new().open(pipe_name(path)) {
            Err(cause) if cause.raw_os_error() == Some(ERROR_PIPE_BUSY as i32) => {
                tokio::time::sleep(std::time::Duration::from_millis(10)).await
            }
            opened => return opened.map(Either::Right),
        }
    }
    Err(io::ErrorKind::TimedOut.into())
}

/// A folder under the user's profile inherits that profile's owner-only access.
pub fn create_folder(path: &Path) -> io::Result<()> {
    fs::create_dir_all(path)
}

fn pipe_name(path: &Path) -> String {
    format!(r"\\.\pipe\{}", path.to_string_lossy().replace('\\', "/"))
}

fn owner_only_pipe(name: &str, instance: Instance) -> io::Result<NamedPipeServer> {
    let mut descriptor = ptr::null_mut();
    // SAFETY: the text ends in a NUL, and the size, which is optional, is not asked for.
    let made = unsafe {
        let all_for_the_owner = w!("D:P(A;;GA;;;OW)");
        ConvertStringSecurityDescriptorToSecurityDescriptorW(
            all_for_the_owner,
            SDDL_REVISION_1,
            &raw mut descriptor,
            ptr::null_mut(),
        )
    };
    if made == 0 {
        return Err(io::Error::last_os_error());
    }
    let mut attributes = SECURITY_ATTRIBUTES {
        nLength: size_of::<SECURITY_ATTRIBUTES>() as u32,
        lpSecurityDescriptor: descriptor,
        bInheritHandle: 0,
    };
    // SAFETY: the attributes and their descriptor are valid during the call, which copies them.
    let pipe = unsafe {
        ServerOptions::new()
            .first_pipe_instance(instance == Instance::First)
            .create_with_security_attributes_raw(name, (&raw mut attributes).cast())
    };
    // SAFETY: the conversion above allocated it with LocalAlloc, and nothing else holds it.
    unsafe { LocalFree(descriptor) };
    pipe
}
