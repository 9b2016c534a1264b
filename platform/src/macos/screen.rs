//! The window server's list of windows, and the system's own capture program.

use std::process::Command;
use std::time::{Duration, Instant};

use core_foundation::base::{CFType, TCFType};
use core_foundation::boolean::CFBoolean;
use core_foundation::dictionary::CFDictionary;
use core_foundation::number::CFNumber;
use core_foundation::string::CFString;
use core_graphics::display::CGDisplay;
use core_graphics::geometry::CGRect;
use core_graphics::window::{
    copy_window_info, kCGNullWindowID, kCGWindowListExcludeDesktopElements,
    kCGWindowListOptionOnScreenOnly,
};
use image::RgbaImage;
use objc2::rc::autoreleasepool;
use objc2_app_kit::{NSApplicationActivationOptions, NSRunningApplication, NSWorkspace};

use crate::Error;
use crate::input::Point;
use crate::screen::{Capture, Rect, Surface, Window};

const PROGRAM_DEADLINE: Duration = Duration::from_secs(8);
/// The layers of documents and modal dialogs. Other layers also hold invisible full-screen windows,
/// such as the Dock's.
const ORDINARY_LAYERS: [f64; 2] = [0., 8.];
const SMALLEST_WINDOW: i32 = 50;
const MENU_BAR_LAYER: f64 = 24.;
const MENU_LAYER: f64 = 101.;

pub struct Windows;

impl Windows {
    pub fn new() -> Result<Self, Error> {
        Ok(Self)
    }

    /// The visible windows, front to back.
    pub fn on_screen(&self) -> Result<Vec<Window>, Error> {
        let list = copy_window_info(
            kCGWindowListOptionOnScreenOnly | kCGWindowListExcludeDesktopElements,
            kCGNullWindowID,
        )
        .ok_or_else(|| Error::Windows("the window server gave no list".into()))?;
        let windows = list.iter().filter_map(|entry| {
            // SAFETY: the list holds dictionaries with string keys, and the get rule retains this one.
            let entry: CFDictionary<CFString, CFType> =
                unsafe { CFDictionary::wrap_under_get_rule((*entry).cast()) };
            describe(&entry)
        });
        Ok(windows.collect())
    }

    /// The list of windows cannot tell this, since some apps keep an empty window over the screen.
    pub fn surface(&self, window: &Window, point: Point) -> Surface {
        let ask = |pid| super::accessibility::surface(pid, point);
        window.pid.map_or(Surface::Unknown, ask)
    }

    /// The apps' windows, front to back. Minimised ones are not among them.
    pub fn all(&self) -> Result<Vec<Window>, Error> {
        self.on_screen()
    }

    /// The system may take a moment, or refuse.
    pub fn bring_forward(&self, window: &Window) -> Result<(), Error> {
        super::accessibility::raise(window);
        Ok(())
    }

    pub(crate) fn give_focus_back(&self, to: &Window) {
        autoreleasepool(|_| {
            if let Some(pid) = to.pid
                && let Some(app) =
                    NSRunningApplication::runningApplicationWithProcessIdentifier(pid as i32)
            {
                app.activateWithOptions(NSApplicationActivationOptions::empty());
            }
        });
    }

    /// The front window of the app that gets the keys. An app may have the keys and no window.
    pub fn focused(&self) -> Result<Option<Window>, Error> {
        let front = frontmost_pid();
        // A panel such as Spotlight takes the keys without coming to the front.
        let front = if front == Some(std::process::id() as i32) {
            front
        } else {
            super::accessibility::focused_pid().or(front)
        };
        let Some(app) = front.map(of_process) else {
            return Ok(None);
        };
        let windows = self.on_screen()?;
        // An open menu takes the keys from any app, and the tray's is ours.
        let own_menu = windows.iter().find(|window| {
            window.pid == Some(std::process::id()) && window.covers && !window.is_ordinary
        });
        // Ordinary windows come first, and among them the large ones, since Chrome's bubble with a
        // link's address is an ordinary window too.
        let rank = |window: &&Window| {
            let is_small = window.bounds.width.min(window.bounds.height) < SMALLEST_WINDOW;
            (!window.is_ordinary, is_small)
        };
        let front = windows
            .iter()
            .filter(|window| window.pid == app.pid)
            .min_by_key(rank);
        Ok(Some(own_menu.or(front).cloned().unwrap_or(app)))
    }
}

fn frontmost_pid() -> Option<i32> {
    autoreleasepool(|_| {
        let app = NSWorkspace::sharedWorkspace().frontmostApplication()?;
        Some(app.processIdentifier())
    })
}

/// Reads an entry of the window server's list. A fully transparent window gives `None`.
fn describe(entry: &CFDictionary<CFString, CFType>) -> Option<Window> {
    let value = |key| entry.find(CFString::from_static_string(key));
    let number = |key| value(key)?.downcast::<CFNumber>()?.to_f64();
    let text = |key| Some(super::to_string_lossy(&value(key)?.downcast::<CFString>()?));
    let bounds = value("kCGWindowBounds")?.downcast::<CFDictionary>()?;
    let bounds = CGRect::from_dict_representation(&bounds)?;
    let pid = number("kCGWindowOwnerPID")? as i32;
    let alpha = number("kCGWindowAlpha").unwrap_or(1.);
    let layer = number("kCGWindowLayer")?;
    if alpha <= 0. {
        return None;
    }
    let id = number("kCGWindowNumber")? as u64;
    // The window server draws the menu bar, whose menus are those of the app in front.
    if layer == MENU_BAR_LAYER {
        return Some(Window {
            id,
            title: "Menu bar".into(),
            bounds: rect(bounds),
            ..of_process(frontmost_pid()?)
        });
    }
    let is_ordinary = ORDINARY_LAYERS.contains(&layer);
    Some(Window {
        id,
        app: text("kCGWindowOwnerName").unwrap_or_default(),
        title: text("kCGWindowName").unwrap_or_default(),
        bounds: rect(bounds),
        is_ordinary,
        covers: (is_ordinary || layer == MENU_LAYER) && alpha >= 1.,
        ..of_process(pid)
    })
}

/// A window of which only the process is known.
fn of_process(pid: i32) -> Window {
    let mut path = [0_u8; libc::PROC_PIDPATHINFO_MAXSIZE as usize];
    // SAFETY: the size given is the buffer's.
    let length = unsafe { libc::proc_pidpath(pid, path.as_mut_ptr().cast(), path.len() as u32) };
    let path = String::from_utf8_lossy(&path[..length.max(0) as usize]);
    let program = path.rsplit('/').next().unwrap_or_default().to_owned();
    Window {
        pid: pid.try_into().ok(),
        app: program.clone(),
        program,
        ..Window::default()
    }
}

pub fn is_locked() -> bool {
    // There is no dictionary outside a session at the console.
    let Some(session) = objc2_core_graphics::CGSessionCopyCurrentDictionary() else {
        return true;
    };
    // SAFETY: both crates wrap the same CFDictionaryRef, whose keys are strings, and the get rule retains it.
    let session: CFDictionary<CFString, CFType> =
        unsafe { CFDictionary::wrap_under_get_rule(std::ptr::from_ref(&*session).cast()) };
    session
        .find(CFString::from_static_string("CGSSessionScreenIsLocked"))
        .and_then(|locked| locked.downcast::<CFBoolean>())
        .is_some_and(bool::from)
}

pub fn rect(CGRect { origin, size }: CGRect) -> Rect {
    Rect {
        x: origin.x as i32,
        y: origin.y as i32,
        width: size.width as i32,
        height: size.height as i32,
    }
}

pub fn bounds(monitor: &xcap::Monitor, _: &RgbaImage) -> xcap::XCapResult<Rect> {
    Ok(rect(CGDisplay::new(monitor.id()?).bounds()))
}

/// Captures through the system's own program, since xcap uses a call that Apple has deprecated.
pub fn capture_another_way(display: usize) -> Option<Capture> {
    let displays = CGDisplay::active_displays().ok()?;
    let id = *displays.get(display.checked_sub(1)?)?;
    let bounds = rect(CGDisplay::new(id).bounds());
    let area = format!(
        "-R{},{},{},{}",
        bounds.x, bounds.y, bounds.width, bounds.height
    );
    let folder = tempfile::tempdir().ok()?;
    let file = folder.path().join("screen.png");
    let mut program = Command::new("/usr/sbin/screencapture")
        .args(["-x", &area, "-t", "png"])
        .arg(&file)
        .spawn()
        .ok()?;
    let started = Instant::now();
    while program.try_wait().ok()?.is_none() {
        if started.elapsed() > PROGRAM_DEADLINE {
            program.kill().ok()?;
        }
        std::thread::sleep(Duration::from_millis(10));
    }
    Some(Capture {
        image: image::open(file).ok()?.into_rgba8(),
        bounds,
        displays: displays.len(),
    })
}
