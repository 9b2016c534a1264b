//! macOS. This code is type-checked, and never run by this project's tests.

pub mod accessibility;
pub mod app_events;
pub mod apps;
mod element;
mod helper;
pub mod input;
mod keys;
pub mod notifications;
mod outside_input;
pub mod screen;
mod tap;
pub mod window;

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use accessibility_sys::{
    AXIsProcessTrusted, AXIsProcessTrustedWithOptions, kAXTrustedCheckOptionPrompt,
};
use core_foundation::base::{CFRange, TCFType};
use core_foundation::boolean::CFBoolean;
use core_foundation::dictionary::CFDictionary;
use core_foundation::string::{CFString, CFStringGetCharacters};
use core_graphics::access::ScreenCaptureAccess;
use core_graphics::display::CGDisplay;

pub use self::helper::{
    act_as_the_app, is_granted_to_a_new_process, run_if_helper, without_our_permissions,
};
pub use self::keys::read_layout as prepare_main_thread;
pub use self::outside_input::watch_for_chord;
pub use self::screen::is_locked;
pub use self::tap::Tap;
use crate::permission::Permission;
use crate::{Error, System};

pub const SYSTEM: System = System::MacOs;
pub const NEEDED_PERMISSIONS: &[Permission] =
    &[Permission::Accessibility, Permission::ScreenRecording];

pub fn is_granted(permission: Permission) -> bool {
    match permission {
        // SAFETY: it takes no arguments and only reads this process's state.
        Permission::Accessibility => unsafe { AXIsProcessTrusted() },
        Permission::ScreenRecording => ScreenCaptureAccess.preflight(),
    }
}

/// Asks, which puts Errand on the pane's list, then opens the pane, since the system's dialog may show only once.
pub fn request(permission: Permission) {
    let pane = match permission {
        Permission::Accessibility => {
            // SAFETY: the key is a constant of the framework, which the get rule retains.
            let prompt = unsafe { CFString::wrap_under_get_rule(kAXTrustedCheckOptionPrompt) };
            let options = CFDictionary::from_CFType_pairs(&[(prompt, CFBoolean::true_value())]);
            // SAFETY: the dictionary outlives the call.
            unsafe { AXIsProcessTrustedWithOptions(options.as_concrete_TypeRef()) };
            "Privacy_Accessibility"
        }
        Permission::ScreenRecording => {
            ScreenCaptureAccess.request();
            "Privacy_ScreenCapture"
        }
    };
    let address = format!("x-apple.systempreferences:com.apple.preference.security?{pane}");
    std::thread::spawn(move || Command::new("/usr/bin/open").arg(address).status());
}

pub fn has_display() -> bool {
    // A login over SSH sees the displays but cannot open a window on them.
    env::var_os("SSH_CONNECTION").is_none() && CGDisplay::main().pixels_wide() > 0
}

/// Without the grants, capture returns the wallpaper and posted events vanish, both with no error.
pub fn check_computer_use() -> Result<(), Error> {
    let missing = NEEDED_PERMISSIONS
        .iter()
        .find(|permission| !is_granted(**permission));
    match missing {
        Some(permission) => Err(Error::NotPermitted(*permission)),
        None => Ok(()),
    }
}

pub fn check_stop_key() -> Result<(), Error> {
    Ok(())
}

/// A template icon takes the menu bar's own colour.
pub fn set_tray_icon(
    tray: &tray_icon::TrayIcon,
    icon: tray_icon::Icon,
    template: bool,
) -> tray_icon::Result<()> {
    if template {
        tray.set_icon_templated(Some(icon))
    } else {
        tray.set_icon(Some(icon))
    }
}

/// The command that opens the app; arguments may be added.
///
/// A bundle goes through LaunchServices, so that it holds its own permissions and not those of the agent's terminal.
/// `open` passes its environment on, so no key has to stand on its command line.
pub fn app_launcher(program: &Path) -> Command {
    let program = &program.canonicalize().unwrap_or_else(|_| program.into());
    let Some(bundle) = bundle_of(program) else {
        return Command::new(program);
    };
    let mut open = Command::new("/usr/bin/open");
    open.args(["-g", "-n", "-a"]).arg(bundle).arg("--args");
    open
}

/// In a bundle, the program is at Errand.app/Contents/MacOS/errand.
fn bundle_of(program: &Path) -> Option<&Path> {
    let folder = program.ancestors().nth(3)?;
    (folder.extension()? == "app").then_some(folder)
}

/// Where Chrome, Edge and Chromium are installed, best first.
pub fn chromium_places() -> Vec<PathBuf> {
    let mut folders = vec![PathBuf::from("/Applications")];
    folders.extend(env::home_dir().map(|home| home.join("Applications")));
    let mut places = Vec::new();
    for name in ["Google Chrome", "Microsoft Edge", "Chromium"] {
        for folder in &folders {
            places.push(folder.join(format!("{name}.app/Contents/MacOS/{name}")));
        }
    }
    places
}

/// A title may hold half a surrogate pair, at which the crate's own conversion panics.
fn to_string_lossy(text: &CFString) -> String {
    let mut units = vec![0; text.char_len().unsigned_abs()];
    // SAFETY: the range is the whole string, and the buffer is as long.
    unsafe {
        CFStringGetCharacters(
            text.as_concrete_TypeRef(),
            CFRange::init(0, text.char_len()),
            units.as_mut_ptr(),
        )
    };
    String::from_utf16_lossy(&units)
}
