//! Opening Errand when the person logs in. The system stores this choice, so it is in no setting.

pub use auto_launch::Error;
use auto_launch::{AutoLaunch, AutoLaunchBuilder, WindowsEnableMode};

pub fn is_on() -> bool {
    entry()
        .and_then(|entry| entry.is_enabled())
        .unwrap_or_default()
}

pub fn set(on: bool) -> Result<(), Error> {
    if on {
        crate::process::lasting_program()?;
        entry()?.enable()
    } else {
        entry()?.disable()
    }
}

fn entry() -> Result<AutoLaunch, Error> {
    let program = crate::process::own_program()?.display().to_string();
    // Only macOS stores the program apart from its arguments. Elsewhere they make one line, in which
    // a path with spaces needs quotes.
    let program = if cfg!(target_os = "macos") {
        program
    } else {
        format!("\"{program}\"")
    };
    AutoLaunchBuilder::new()
        .set_app_name("Errand")
        .set_app_path(&program)
        .set_args(&["--background"])
        .set_windows_enable_mode(WindowsEnableMode::CurrentUser)
        .build()
}
