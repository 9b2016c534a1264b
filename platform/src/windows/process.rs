//! Starting programs.

use std::ffi::OsString;
use std::io::{self, IsTerminal, PipeReader, PipeWriter};
use std::os::windows::io::AsRawHandle;
use std::os::windows::process::CommandExt;
use std::process::{Child, Command};

use windows_sys::Win32::Foundation::{HANDLE_FLAG_INHERIT, SetHandleInformation};
use windows_sys::Win32::System::Console::{
    FreeConsole, GetConsoleProcessList, STD_ERROR_HANDLE, STD_INPUT_HANDLE, STD_OUTPUT_HANDLE,
    SetStdHandle,
};
use windows_sys::Win32::System::Threading::{
    CREATE_NEW_PROCESS_GROUP, CREATE_NO_WINDOW, DETACHED_PROCESS,
};

/// It is always false, since Chromium's sandbox works for administrators too.
pub fn is_root() -> bool {
    false
}

/// Starts a program that a Ctrl+C meant for its parent does not end.
pub fn spawn_detached(mut command: Command) -> io::Result<Child> {
    // A child inherits every inheritable handle, and would hold the agent's pipes open after the bridge has ended.
    for handle in [
        io::stdin().as_raw_handle(),
        io::stdout().as_raw_handle(),
        io::stderr().as_raw_handle(),
    ] {
        // SAFETY: the call only changes a flag, and fails harmlessly on a missing handle.
        unsafe { SetHandleInformation(handle, HANDLE_FLAG_INHERIT, 0) };
    }
    command
        .creation_flags(DETACHED_PROCESS | CREATE_NEW_PROCESS_GROUP)
        .spawn()
}

/// Starts Chromium with two inherited pipes. It exits when our ends close.
pub fn spawn_with_debugging_pipe(
    mut command: Command,
) -> io::Result<(Child, PipeReader, PipeWriter)> {
    let (its_input, our_output) = io::pipe()?;
    let (our_input, its_output) = io::pipe()?;
    let handles = [its_input.as_raw_handle(), its_output.as_raw_handle()];
    for handle in handles {
        // SAFETY: both handles stay open until this function returns.
        if unsafe { SetHandleInformation(handle, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT) } == 0 {
            return Err(io::Error::last_os_error());
        }
    }
    let [input, output] = handles.map(|handle| handle as usize);
    // In either of these two cases the browser would start itself again, without the pipes: when
    // Errand runs elevated, and when Edge finds a compatibility layer.
    command
        .arg("--do-not-de-elevate")
        .env_remove("__COMPAT_LAYER")
        .arg("--remote-debugging-pipe")
        .arg(format!("--remote-debugging-io-pipes={input},{output}"));
    Ok((spawn_detached(command)?, our_input, our_output))
}

/// Waits for Ctrl+C.
pub async fn asked_to_end() {
    if tokio::signal::ctrl_c().await.is_err() {
        std::future::pending().await
    }
}

/// No permission on Windows needs a restart, so this is not supported.
pub fn reopen_after_exit(_variables: &[(String, OsString)]) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

/// The limit is not enforced on Windows.
pub fn limit_memory(_bytes: u64) {}

/// Lets [`end_group`] reach the program and all that it starts.
pub fn in_a_group_of_its_own(command: &mut Command) {
    command.creation_flags(CREATE_NEW_PROCESS_GROUP | CREATE_NO_WINDOW);
}

/// Kills a process and its descendants. `leader` must be a child that has not been waited for, so
/// that its id cannot have passed to another process.
pub fn end_group(leader: u32) {
    let _ = Command::new("taskkill")
        .args(["/T", "/F", "/PID", &leader.to_string()])
        .creation_flags(CREATE_NO_WINDOW)
        .output();
}

/// A double-click or a start at login opens a console that no shell shares.
pub fn leave_own_console() {
    let mut processes = [0; 2];
    // SAFETY: the count given is the buffer's.
    if unsafe { GetConsoleProcessList(processes.as_mut_ptr(), 2) } != 1 {
        return;
    }
    let streams = [
        (STD_INPUT_HANDLE, io::stdin().is_terminal()),
        (STD_OUTPUT_HANDLE, io::stdout().is_terminal()),
        (STD_ERROR_HANDLE, io::stderr().is_terminal()),
    ];
    // SAFETY: it takes no arguments.
    unsafe { FreeConsole() };
    // The console's handles are dead now, and a child that inherited them would fail to start.
    for (stream, _) in streams.into_iter().filter(|(_, was_console)| *was_console) {
        // SAFETY: a null handle stands for a stream that the process does not have.
        unsafe { SetStdHandle(stream, std::ptr::null_mut()) };
    }
}
