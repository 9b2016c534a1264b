//! The window settings that differ by system.

use iced_core::window::settings::PlatformSpecific;

pub fn main() -> PlatformSpecific {
    PlatformSpecific {
        #[cfg(target_os = "linux")]
        application_id: "errand".into(),
        ..PlatformSpecific::default()
    }
}

/// The settings for a small window that stays out of the window switcher and, where the system
/// allows, never takes the focus.
pub fn overlay() -> PlatformSpecific {
    PlatformSpecific {
        #[cfg(target_os = "linux")]
        override_redirect: true,
        #[cfg(windows)]
        skip_taskbar: true,
        ..main()
    }
}

/// Whether an overlay must open hidden, and then be shown by [`show_overlay`].
pub const OVERLAY_OPENS_HIDDEN: bool = cfg!(not(target_os = "linux"));

/// Shows a window without giving it the focus. `raw` is the toolkit's id for it. Call it on the main thread, inside
/// a call that holds that window.
pub fn show_overlay(raw: u64) {
    #[cfg(windows)]
    crate::system::screen::show_inactive(raw);
    #[cfg(target_os = "macos")]
    crate::system::window::show_inactive(raw);
    #[cfg(target_os = "linux")]
    let _ = raw;
}

/// Takes away the system's ways to end the app without its clean-up: ⌘Q's menu, and a console that was opened only
/// for it. Call it on the main thread, with the event loop running.
pub fn become_an_app() {
    #[cfg(target_os = "macos")]
    crate::system::window::remove_app_menu();
    #[cfg(windows)]
    crate::system::process::leave_own_console();
}

/// Puts a window in front of other apps' windows, and leaves the keyboard where it is. It is called
/// as [`show_overlay`] is. On Linux the window manager decides.
pub fn raise(raw: u64) {
    #[cfg(windows)]
    crate::system::screen::raise(raw);
    #[cfg(target_os = "macos")]
    crate::system::window::raise(raw);
    #[cfg(target_os = "linux")]
    let _ = raw;
}

/// What the system tells the app beside the toolkit's events. Only macOS does so.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum AppEvent {
    /// The person opened the app while it runs.
    Reopened,
    /// The process ends as soon as the handler returns, as when the person logs out.
    Ending,
    /// Whether nothing of the main window can be seen.
    Covered(bool),
}

/// Call it once, for the main window, as [`show_overlay`] is called. `handle` runs on the main thread.
pub fn watch(raw: u64, handle: impl Fn(AppEvent) + 'static) {
    #[cfg(target_os = "macos")]
    crate::system::window::watch(raw, handle);
    #[cfg(not(target_os = "macos"))]
    let _ = (raw, handle);
}
