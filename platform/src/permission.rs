//! What the system must grant before computer use. Only macOS asks for anything.

pub use crate::system::{NEEDED_PERMISSIONS as NEEDED, is_granted, request};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Permission {
    Accessibility,
    ScreenRecording,
}

impl Permission {
    /// Where it is in System Settings. macOS has renamed both panes.
    pub fn pane(self) -> &'static str {
        match self {
            Self::Accessibility => {
                "Accessibility (from macOS 27 on, Device Control and Data Access)"
            }
            Self::ScreenRecording => "Screen & System Audio Recording",
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Accessibility => "Accessibility",
            Self::ScreenRecording => "Screen Recording",
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum State {
    Missing,
    /// The person has granted it, and only a new process will have it.
    NeedsRelaunch,
    Working,
}

impl State {
    /// macOS caches its answer for a process, so what a new process is told counts as well.
    pub fn of(in_this_process: bool, in_a_new_process: Option<bool>) -> Self {
        let is_granted = in_a_new_process.unwrap_or(in_this_process);
        if !is_granted {
            Self::Missing
        } else if in_this_process {
            Self::Working
        } else {
            Self::NeedsRelaunch
        }
    }
}

/// Starts a process to ask, so it blocks for a moment.
pub fn state(permission: Permission) -> State {
    State::of(
        is_granted(permission),
        crate::system::is_granted_to_a_new_process(permission),
    )
}

/// macOS asks the person once more at the first real capture, and again about monthly. This makes
/// that capture in the background, so that the dialog does not come in the middle of a task. It says
/// whether that is dealt with, which it is not while a permission is missing.
pub fn make_trial_capture() -> bool {
    if !NEEDED.contains(&Permission::ScreenRecording) {
        return true;
    }
    let is_permitted =
        is_granted(Permission::ScreenRecording) && is_granted(Permission::Accessibility);
    if is_permitted {
        std::thread::spawn(|| crate::screen::capture(1).map(drop));
    }
    is_permitted
}

#[cfg(test)]
mod tests {
    use super::State;

    #[test]
    fn a_new_process_knows_best() {
        assert_eq!(State::of(false, Some(true)), State::NeedsRelaunch);
        assert_eq!(State::of(true, Some(false)), State::Missing);
        assert_eq!(State::of(true, None), State::Working);
        assert_eq!(State::of(false, None), State::Missing);
    }
}
