//! Errand's own program, and the programs that it starts.

pub use crate::system::apps::{App, find_app};
#[cfg(windows)]
pub use crate::system::process::{
    asked_to_end, end_group, in_a_group_of_its_own, is_root, limit_memory, reopen_after_exit,
    spawn_detached, spawn_with_debugging_pipe,
};
pub use crate::system::{
    act_as_the_app, app_launcher, chromium_places, run_if_helper, without_our_permissions,
};
#[cfg(unix)]
pub use crate::unix::{
    asked_to_end, end_group, in_a_group_of_its_own, is_root, limit_memory, reopen_after_exit,
    spawn_detached, spawn_with_debugging_pipe,
};

/// Has a program start as the person would start it: in their home folder, and without Errand's
/// variables or these.
pub(crate) fn as_the_persons(command: &mut std::process::Command, hidden: &[String]) {
    let names = std::env::vars_os().filter_map(|(name, _)| name.into_string().ok());
    for name in names.filter(|name| name.starts_with("ERRAND_") || hidden.contains(name)) {
        command.env_remove(name);
    }
    if let Some(home) = std::env::home_dir().filter(|home| home.is_dir()) {
        command.env("PWD", &home).current_dir(home);
    }
}

/// Where Errand's program is. After an upgrade has replaced it, Linux adds " (deleted)" to the
/// path, and then this gives the new program.
pub fn own_program() -> std::io::Result<std::path::PathBuf> {
    let path = std::env::current_exe()?;
    let replaced = path
        .to_str()
        .and_then(|path| path.strip_suffix(" (deleted)"));
    match replaced {
        Some(replaced) => Ok(replaced.into()),
        None => Ok(path),
    }
}

/// Like [`own_program`], for a path that is written into another program's configuration. It
/// fails where the path will be gone after a while.
pub fn lasting_program() -> std::io::Result<std::path::PathBuf> {
    let program = own_program()?;
    if crate::SYSTEM == crate::System::MacOs && is_passing_on_a_mac(&program) {
        return Err(std::io::Error::other(
            "it runs from a disk image or a temporary copy. Drag Errand to the Applications \
             folder and open it there",
        ));
    }
    Ok(program)
}

/// Gatekeeper runs an app that was never moved from a random place, and a disk image is
/// mounted under `/Volumes`. So is an external disk, but there Errand lies in some folder.
fn is_passing_on_a_mac(program: &std::path::Path) -> bool {
    let in_volume = program.strip_prefix("/Volumes").ok();
    let top = in_volume.and_then(|path| path.iter().nth(1));
    top.is_some_and(|name| std::path::Path::new(name).extension() == Some("app".as_ref()))
        || program.iter().any(|name| name == "AppTranslocation")
}

#[cfg(test)]
#[test]
fn a_disk_image_and_a_translocated_copy_do_not_last() {
    let passes = |app: &str| is_passing_on_a_mac(format!("{app}/Contents/MacOS/errand").as_ref());
    assert!(passes("/Volumes/Errand 1/Errand.app"));
    assert!(passes(
        "/private/var/folders/a/T/AppTranslocation/1F/d/Errand.app"
    ));
    assert!(!passes("/Applications/Errand.app"));
    assert!(!passes("/Volumes/Work/Applications/Errand.app"));
}
