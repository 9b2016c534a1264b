//! The window settings that differ by system.

use iced_core::window::settings::PlatformSpecific;

pub fn main() -> PlatformSpecific {
    PlatformSpecific {
        #[cfg(target_os = "linux")]
        application_id: "errand".into(),
        ..PlatformSpecific::default()
    }
}

/// For a small window that stays out of the window switcher and, where the system allows, never takes the focus.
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
pub const OVERLAY_OPENS_HIDDEN: bool = cfg!(windows);

/// Shows a window without giving it the focus, now or at a click. `raw` is the toolkit's id for it.
pub fn show_overlay(raw: u64) {
    #[cfg(windows)]
    crate::system::screen::show_inactive(raw);
    #[cfg(not(windows))]
    let _ = raw;
}
