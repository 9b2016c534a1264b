//! Opening Errand when the person logs in. The system keeps this, and no setting does.

pub use auto_launch::Error;
use auto_launch::{AutoLaunch, AutoLaunchBuilder, WindowsEnableMode};

pub fn is_on() -> bool {
    entry()
        .and_then(|entry| entry.is_enabled())
        .unwrap_or_default()
}

pub fn set(on: bool) -> Result<(), Error> {
    if on {
        entry()?.enable()
    } else {
        entry()?.disable()
    }
}

fn entry() -> Result<AutoLaunch, Error> {
    let program = crate::process::own_program()?.display().to_string();
    // Only macOS takes the program and its arguments apart.
    let program = if cfg!(target_os = "macos") {
        program
    } else {
        format!("\"{program}\"")
    };
    let mut entry = AutoLaunchBuilder::new();
    entry
        .set_app_name("Errand")
        .set_app_path(&program)
        .set_args(&["--background"]);
    entry
        .set_windows_enable_mode(WindowsEnableMode::CurrentUser)
        .build()
}
