//! The window server's list of windows, and the system's own capture program.

use std::process::Command;
use std::time::{Duration, Instant};

use core_foundation::base::{CFType, TCFType};
use core_foundation::dictionary::CFDictionary;
use core_foundation::number::CFNumber;
use core_foundation::string::CFString;
use core_graphics::display::CGDisplay;
use core_graphics::geometry::CGRect;
use core_graphics::window::{
    copy_window_info, kCGNullWindowID, kCGWindowListExcludeDesktopElements, kCGWindowListOptionOnScreenOnly,
};
use image::RgbaImage;

use crate::Error;
use crate::screen::{Capture, Rect, Window};

const PROGRAM_DEADLINE: Duration = Duration::from_secs(8);
/// Higher layers hold the menu bar and invisible full-screen windows, such as the Dock's.
const ORDINARY_LAYER: i64 = 0;

pub struct Windows;

impl Windows {
    pub fn new() -> Result<Self, Error> {
        Ok(Self)
    }

    /// The ordinary windows and all of Errand's own, front to back.
    pub fn on_screen(&self) -> Result<Vec<Window>, Error> {
        let wanted =
            |(layer, window): &(i64, Window)| *layer == ORDINARY_LAYER || window.pid == Some(std::process::id());
        Ok(layered()?.into_iter().filter(wanted).map(|(_, window)| window).collect())
    }

    /// The process that gets the keys.
    pub fn focused_pid(&self) -> Result<Option<u32>, Error> {
        Ok(layered()?.into_iter().find(|(layer, _)| *layer == ORDINARY_LAYER).and_then(|(_, window)| window.pid))
    }
}

fn layered() -> Result<Vec<(i64, Window)>, Error> {
    let list = copy_window_info(kCGWindowListOptionOnScreenOnly | kCGWindowListExcludeDesktopElements, kCGNullWindowID)
        .ok_or_else(|| Error::Windows("the window server gave no list".into()))?;
    let windows = list.iter().filter_map(|entry| {
        // SAFETY: the list holds dictionaries with string keys, and the get rule retains this one.
        let entry: CFDictionary<CFString, CFType> = unsafe { CFDictionary::wrap_under_get_rule((*entry).cast()) };
        let value = |key| entry.find(CFString::from_static_string(key));
        let number = |key| value(key)?.downcast::<CFNumber>()?.to_i64();
        let bounds = CGRect::from_dict_representation(&value("kCGWindowBounds")?.downcast::<CFDictionary>()?)?;
        let pid = number("kCGWindowOwnerPID").and_then(|pid| pid.try_into().ok());
        Some((number("kCGWindowLayer")?, Window { pid, bounds: rect(bounds) }))
    });
    Ok(windows.collect())
}

fn rect(CGRect { origin, size }: CGRect) -> Rect {
    Rect { x: origin.x as i32, y: origin.y as i32, width: size.width as i32, height: size.height as i32 }
}

pub fn bounds(monitor: &xcap::Monitor, _: &RgbaImage) -> xcap::XCapResult<Rect> {
    Ok(rect(CGDisplay::new(monitor.id()?).bounds()))
}

/// xcap uses a call that Apple has deprecated.
pub fn capture_another_way() -> Option<Capture> {
    let folder = tempfile::tempdir().ok()?;
    let file = folder.path().join("screen.png");
    let mut program =
        Command::new("/usr/sbin/screencapture").args(["-x", "-m", "-t", "png"]).arg(&file).spawn().ok()?;
    let started = Instant::now();
    while program.try_wait().ok()?.is_none() {
        if started.elapsed() > PROGRAM_DEADLINE {
            program.kill().ok()?;
        }
        std::thread::sleep(Duration::from_millis(10));
    }
    Some(Capture { image: image::open(file).ok()?.into_rgba8(), bounds: rect(CGDisplay::main().bounds()) })
}
