//! Linux. Computer use needs X11: under Wayland, posted input reaches only some windows.

pub mod accessibility;
pub mod apps;
mod atspi;
mod bus;
pub mod capture;
pub mod input;
mod keymap;
mod lock;
pub mod notifications;
mod outside_input;
pub mod screen;
pub mod shortcut_portal;

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

pub use self::bus::has_tray;
pub use self::lock::is_locked;
use crate::permission::Permission;
use crate::{Error, System};

pub const SYSTEM: System = System::Linux;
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

pub fn without_our_permissions(program: &Path) -> Command {
    Command::new(program)
}

pub fn prepare_main_thread() {}

pub fn has_display() -> bool {
    is_wayland() || x11rb::connect(None).is_ok()
}

pub fn check_computer_use() -> Result<(), Error> {
    if is_wayland() {
        return Err(Error::Wayland);
    }
    x11rb::connect(None).map(drop).map_err(|_| Error::NoDisplay)
}

pub use check_computer_use as check_stop_key;

pub fn is_wayland() -> bool {
    env::var_os("WAYLAND_DISPLAY").is_some_and(|display| !display.is_empty())
}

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
    let mut names = vec!["google-chrome", "microsoft-edge"];
    // Ubuntu's Chromium is a snap under either name, and cannot use a folder in Errand's data.
    if !Path::new("/snap/bin/chromium").exists() {
        names.extend(["chromium", "chromium-browser"]);
    }
    let mut places = vec![
        PathBuf::from("/opt/google/chrome/chrome"),
        PathBuf::from("/opt/microsoft/msedge/msedge"),
    ];
    let path = env::var_os("PATH").unwrap_or_default();
    for name in names {
        places.extend(env::split_paths(&path).map(|folder| folder.join(name)));
    }
    places
}
