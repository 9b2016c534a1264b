//! Errand's one surface over macOS, Linux and Windows.
//!
//! Callers see the same types everywhere, and a missing ability is a value that they can explain. All `unsafe` and
//! all system-specific code is in this crate.

pub mod accessibility;
pub mod clipboard;
pub mod input;
pub mod login;
pub mod memory;
pub mod permission;
pub mod process;
pub mod screen;
pub mod speech;
pub mod stop_key;
pub mod window;

#[cfg(any(target_os = "linux", windows))]
mod enigo_keys;
#[cfg_attr(target_os = "linux", path = "linux/mod.rs")]
#[cfg_attr(target_os = "macos", path = "macos/mod.rs")]
#[cfg_attr(windows, path = "windows/mod.rs")]
mod system;
#[cfg(unix)]
mod unix;
#[cfg(not(target_os = "linux"))]
mod xcap_capture;

/// A folder and a socket that only their owner can open.
pub mod private {
    #[cfg(windows)]
    pub use crate::system::private::{Listener, Stream, connect, create_folder};
    #[cfg(unix)]
    pub use crate::unix::{Listener, Stream, connect, create_folder};
}

pub use system::notifications::{Notification, notify};
pub use system::{SYSTEM, check_computer_use, has_display, prepare_main_thread, set_tray_icon};

/// Whether anything shows tray icons. Only a Linux desktop can be without a tray.
pub fn has_tray() -> bool {
    #[cfg(target_os = "linux")]
    return system::has_tray();
    #[cfg(not(target_os = "linux"))]
    true
}

/// The system that this was built for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum System {
    MacOs,
    Linux,
    Windows,
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("there is no display")]
    NoDisplay,
    #[error("this is a Wayland session, and computer use needs X11")]
    Wayland,
    #[error("Errand lacks the {} permission; the person can grant it in Errand's Settings", .0.name())]
    NotPermitted(permission::Permission),
    #[error("the screen could not be captured: {0}")]
    Capture(String),
    #[error("the system refused the input: {0}")]
    Input(String),
    #[error("the open windows could not be listed: {0}")]
    Windows(String),
    #[error("there is no display {0}; this computer has {1}")]
    NoSuchDisplay(usize, usize),
    #[error("{0}")]
    Accessibility(String),
    #[error("the app did not open: {0}")]
    App(String),
}
