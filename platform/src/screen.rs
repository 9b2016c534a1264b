//! Pictures of the screen, and the windows on it.

use std::sync::{Mutex, mpsc};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use image::RgbaImage;

use crate::input::Point;
#[cfg(target_os = "linux")]
use crate::system::capture::capture_display;
pub use crate::system::is_locked;
pub use crate::system::screen::Windows;
#[cfg(not(target_os = "linux"))]
use crate::xcap_capture::capture_display;
use crate::{Error, system};

const CAPTURE_DEADLINE: Duration = Duration::from_secs(4);

/// An area of the desktop: points on macOS, pixels elsewhere.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Rect {
    pub x: i32,
    pub y: i32,
    pub width: i32,
    pub height: i32,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Window {
    /// The system's number for it.
    pub id: u64,
    /// The process that owns it, where the system tells.
    pub pid: Option<u32>,
    /// The app's name, as people know it.
    pub app: String,
    /// The name of its program or bundle, which is the same in every language.
    pub program: String,
    pub title: String,
    pub bounds: Rect,
    /// Whether it is an app's window, and not a menu, a panel or the desktop.
    pub is_ordinary: bool,
    /// Whether it is known to hide what lies behind it, and to take the clicks there.
    pub covers: bool,
}

/// What a window has at one point within its bounds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Surface {
    /// It is drawn there, and takes a click.
    Solid,
    /// What lies behind it shows, and gets the click.
    Empty,
    /// Its app does not say.
    Unknown,
    /// It shows something of Errand's there.
    Errands,
}

#[derive(Clone)]
pub struct Capture {
    pub image: RgbaImage,
    /// What the image shows. On a Retina display it has more pixels than this has points.
    pub bounds: Rect,
    /// How many displays there are.
    pub displays: usize,
}

impl Rect {
    pub fn right(&self) -> i32 {
        self.x + self.width
    }

    pub fn bottom(&self) -> i32 {
        self.y + self.height
    }

    pub fn middle(&self) -> Point {
        Point {
            x: self.x + self.width / 2,
            y: self.y + self.height / 2,
        }
    }

    pub fn overlap(&self, other: Self) -> Option<Self> {
        let x = self.x.max(other.x);
        let y = self.y.max(other.y);
        let shared = Self {
            x,
            y,
            width: self.right().min(other.right()) - x,
            height: self.bottom().min(other.bottom()) - y,
        };
        (shared.width > 0 && shared.height > 0).then_some(shared)
    }

    pub fn contains(&self, point: Point) -> bool {
        (self.x..self.right()).contains(&point.x) && (self.y..self.bottom()).contains(&point.y)
    }
}

impl Window {
    /// Its surface as far as the system's list of windows tells.
    pub fn listed_surface(&self) -> Surface {
        if self.covers {
            Surface::Solid
        } else {
            Surface::Empty
        }
    }

    pub fn is_of_same_app(&self, other: &Self) -> bool {
        self.pid == other.pid && self.app == other.app
    }
}

/// Captures a display; the main one is 1. Blocks, for a few seconds at most.
pub fn capture(display: usize) -> Result<Capture, Error> {
    system::check_computer_use()?;
    match capture_in_time(display) {
        Err(failure @ Error::Capture(_)) => {
            system::screen::capture_another_way(display).ok_or(failure)
        }
        captured => captured,
    }
}

/// A capture has no timeout of its own, and stalls on some versions of macOS. No new one is started
/// while an earlier one is stuck.
fn capture_in_time(display: usize) -> Result<Capture, Error> {
    static STUCK: Mutex<Option<JoinHandle<()>>> = Mutex::new(None);
    let timed_out = || Error::Capture("the system did not answer in time".into());
    let mut stuck = STUCK.lock().map_err(|_| timed_out())?;
    if stuck.as_ref().is_some_and(|call| !call.is_finished()) {
        return Err(timed_out());
    }
    let (sender, receiver) = mpsc::channel();
    let call = std::thread::spawn(move || {
        let _ = sender.send(capture_display(display));
    });
    let Ok(captured) = receiver.recv_timeout(CAPTURE_DEADLINE) else {
        *stuck = Some(call);
        return Err(timed_out());
    };
    captured
}

/// Notes which window has the keyboard, and gives it back if a window that `is_taker` accepts takes
/// it within `watched_for`.
pub fn keep_focus_from(is_taker: fn(&Window) -> bool, watched_for: Duration) {
    let Ok(windows) = Windows::new() else { return };
    let Ok(Some(before)) = windows.focused() else {
        return;
    };
    let since = Instant::now();
    std::thread::spawn(move || {
        while since.elapsed() < watched_for {
            if let Ok(Some(now)) = windows.focused()
                && now.pid != before.pid
                && is_taker(&now)
            {
                return windows.give_focus_back(&before);
            }
            std::thread::sleep(Duration::from_millis(2));
        }
    });
}
