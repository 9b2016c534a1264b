//! Errand's own program as a short-lived helper: to read a permission afresh, or to start a child without ours.

use std::ffi::{CString, OsString, c_int};
use std::io::{self, Write};
use std::os::unix::ffi::OsStringExt;
use std::os::unix::process::{CommandExt, parent_id};
use std::path::{Path, PathBuf};
use std::process::{Command, exit};
use std::sync::OnceLock;
use std::{env, ptr};

use super::{NEEDED_PERMISSIONS, is_granted};
use crate::permission::Permission;

const PROBE: &str = "--probe-permission";
const DISCLAIM: &str = "--without-permissions";
/// The exit codes of a probe.
const GRANTED: i32 = 0;
const NOT_GRANTED: i32 = 1;
/// This variable holds the id of a process that has already made itself the app.
const ACTS_AS_APP: &str = "ERRAND_APP_PROCESS";

/// The program that understands the flags above. A test that runs a hub inside itself has none.
static HELPER: OnceLock<PathBuf> = OnceLock::new();

pub fn is_granted_to_a_new_process(permission: Permission) -> Option<bool> {
    let status = Command::new(HELPER.get()?)
        .args([PROBE, permission.name()])
        .status()
        .ok()?;
    match status.code()? {
        GRANTED => Some(true),
        NOT_GRANTED => Some(false),
        _ => None,
    }
}

/// Starts the program through the helper, since a plain child would hold Errand's Accessibility and
/// Screen Recording grants.
pub fn without_our_permissions(program: &Path) -> Command {
    let Some(own) = HELPER.get() else {
        return Command::new(program);
    };
    let mut command = Command::new(own);
    command.arg(DISCLAIM).arg(program);
    command
}

/// Call it first in `main`. It returns only if this process is not a helper.
pub fn run_if_helper() {
    if let Ok(own) = env::current_exe().and_then(std::fs::canonicalize) {
        HELPER.get_or_init(|| own);
    }
    let mut arguments = env::args_os().skip(1);
    match arguments.next().as_ref().and_then(|flag| flag.to_str()) {
        Some(PROBE) => {
            let name = arguments.next().unwrap_or_default();
            let has_it = NEEDED_PERMISSIONS
                .iter()
                .any(|permission| name == permission.name() && is_granted(*permission));
            exit(if has_it { GRANTED } else { NOT_GRANTED });
        }
        Some(DISCLAIM) => {
            let failure = become_disclaimed(arguments.collect());
            let _ = writeln!(io::stderr(), "{}", io::Error::from_raw_os_error(failure));
            exit(failure)
        }
        _ => {}
    }
}

/// Starts this program anew in the same process, answerable for itself. macOS then gives it the
/// bundle's permissions in place of the terminal's, and its output still goes to that terminal.
pub fn act_as_the_app() {
    let id = std::process::id().to_string();
    // What LaunchServices starts is a child of launchd, and is the app already.
    let is_the_app = parent_id() == 1 || env::var(ACTS_AS_APP).is_ok_and(|known| known == id);
    if !is_the_app
        && let Some(own) = HELPER.get()
        && super::bundle_of(own).is_some()
    {
        // If this fails, Errand goes on with the terminal's permissions.
        let _ = without_our_permissions(own)
            .args(env::args_os().skip(1))
            .env(ACTS_AS_APP, id)
            .exec();
    }
}

/// Replaces this process, keeping its id and descriptors. Returns only the error number of a failure.
fn become_disclaimed(command: Vec<OsString>) -> c_int {
    type Disclaim = unsafe extern "C" fn(*mut libc::posix_spawnattr_t, c_int) -> c_int;
    let command: Vec<_> = command
        .into_iter()
        .filter_map(|word| CString::new(word.into_vec()).ok())
        .collect();
    let Some(program) = command.first() else {
        return libc::EINVAL;
    };
    let words: Vec<_> = command
        .iter()
        .map(|word| word.as_ptr().cast_mut())
        .chain([ptr::null_mut()])
        .collect();
    let mut attributes: libc::posix_spawnattr_t = ptr::null_mut();
    // SAFETY: the attributes are initialised before use, `words` ends in a null and outlives the call, and the private
    // function has had this signature since macOS 10.14. Without it, the program starts as any child does.
    unsafe {
        // Rust ignores this signal, and the program would inherit that.
        libc::signal(libc::SIGPIPE, libc::SIG_DFL);
        libc::posix_spawnattr_init(&raw mut attributes);
        libc::posix_spawnattr_setflags(&raw mut attributes, libc::POSIX_SPAWN_SETEXEC as i16);
        let disclaim = libc::dlsym(
            libc::RTLD_DEFAULT,
            c"responsibility_spawnattrs_setdisclaim".as_ptr(),
        );
        if !disclaim.is_null() {
            std::mem::transmute::<*mut libc::c_void, Disclaim>(disclaim)(&raw mut attributes, 1);
        }
        libc::posix_spawnp(
            ptr::null_mut(),
            program.as_ptr(),
            ptr::null(),
            &raw const attributes,
            words.as_ptr(),
            *libc::_NSGetEnviron(),
        )
    }
}
