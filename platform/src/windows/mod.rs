//! Windows. `tests/wine` runs this code under Wine, and no test here runs it on Windows itself.

pub mod accessibility;
pub mod apps;
pub mod input;
pub mod notifications;
pub mod private;
pub mod process;
pub mod screen;

use std::env;
use std::os::windows::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use windows_sys::Win32::System::Threading::CREATE_NO_WINDOW;

pub use self::screen::is_locked;
use crate::permission::Permission;
use crate::{Error, System};

pub const SYSTEM: System = System::Windows;
pub const NEEDED_PERMISSIONS: &[Permission] = &[];

pub fn is_granted(_: Permission) -> bool {
    true
}

pub fn request(_: Permission) {}

pub fn is_granted_to_a_new_process(_: Permission) -> Option<bool> {
    None
}

/// Only macOS needs helper processes.
pub fn run_if_helper() {}

/// Only macOS gives a program the permissions of the terminal that started it.
pub fn act_as_the_app() {}

/// The app has no console, so a console program that it starts would open one of its own.
pub fn without_our_permissions(program: &Path) -> Command {
    let mut command = Command::new(program);
    command.creation_flags(CREATE_NO_WINDOW);
    command
}

pub fn prepare_main_thread() {}

pub fn has_display() -> bool {
    // A login over SSH has a desktop that nobody sees.
    env::var_os("SSH_CONNECTION").is_none()
}

pub fn check_computer_use() -> Result<(), Error> {
    if has_display() {
        Ok(())
    } else {
        Err(Error::NoDisplay)
    }
}

pub use check_computer_use as check_stop_key;

pub fn set_tray_icon(
    tray: &tray_icon::TrayIcon,
    icon: tray_icon::Icon,
    _template: bool,
) -> tray_icon::Result<()> {
    tray.set_icon(Some(icon))
}

/// The command that opens the app; arguments may be added.
pub fn app_launcher(program: &Path) -> Command {
    Command::new(program)
}

/// Where Chrome, Edge and Chromium are installed, best first.
pub fn chromium_places() -> Vec<PathBuf> {
    let folders = ["ProgramFiles", "ProgramFiles(x86)", "LOCALAPPDATA"].map(env::var_os);
    let programs = [
        r"Google\Chrome\Application\chrome.exe",
        r"Microsoft\Edge\Application\msedge.exe",
        r"Chromium\Application\chrome.exe",
    ];
    let mut places = Vec::new();
    for program in programs {
        for folder in folders.iter().flatten() {
            places.push(Path::new(folder).join(program));
        }
    }
    places
}
