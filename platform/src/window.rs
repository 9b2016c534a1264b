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
