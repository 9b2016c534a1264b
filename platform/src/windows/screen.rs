//! The desktop's top-level windows. xcap's list leaves out our own, which are the ones that matter.

use image::RgbaImage;
use windows_sys::Win32::Foundation::{HWND, LPARAM, RECT};
use windows_sys::Win32::Graphics::Dwm::{DWMWA_CLOAKED, DWMWA_EXTENDED_FRAME_BOUNDS, DwmGetWindowAttribute};
use windows_sys::Win32::UI::WindowsAndMessaging::{
    EnumWindows, GWL_EXSTYLE, GetForegroundWindow, GetWindowLongW, GetWindowThreadProcessId, IsIconic, IsWindowVisible,
    WS_EX_TRANSPARENT,
};
use windows_sys::core::BOOL;

use crate::Error;
use crate::screen::{Capture, Rect, Window};

pub struct Windows;

impl Windows {
    pub fn new() -> Result<Self, Error> {
        Ok(Self)
    }

    /// The visible windows, front to back.
    pub fn on_screen(&self) -> Result<Vec<Window>, Error> {
        unsafe extern "system" fn collect(window: HWND, windows: LPARAM) -> BOOL {
            // SAFETY: `windows` is the vector below, which nothing else touches during the enumeration.
            unsafe { (*(windows as *mut Vec<Window>)).extend(visible(window)) };
            1
        }
        let mut windows = Vec::<Window>::new();
        // SAFETY: the callback runs only during this call.
        if unsafe { EnumWindows(Some(collect), (&raw mut windows) as LPARAM) } == 0 {
            return Err(Error::Windows(std::io::Error::last_os_error().to_string()));
        }
        Ok(windows)
    }

    /// The process that gets the keys.
    pub fn focused_pid(&self) -> Result<Option<u32>, Error> {
        // SAFETY: it takes no arguments.
        Ok(pid(unsafe { GetForegroundWindow() }))
    }
}

fn visible(window: HWND) -> Option<Window> {
    // SAFETY: these calls fail harmlessly on a window that has closed.
    let shown = unsafe {
        IsWindowVisible(window) != 0
            && IsIconic(window) == 0
            && GetWindowLongW(window, GWL_EXSTYLE) as u32 & WS_EX_TRANSPARENT == 0
    };
    if !shown || attribute::<u32>(window, DWMWA_CLOAKED)? != 0 {
        return None;
    }
    let RECT { left, top, right, bottom } = attribute(window, DWMWA_EXTENDED_FRAME_BOUNDS)?;
    Some(Window { pid: pid(window), bounds: Rect { x: left, y: top, width: right - left, height: bottom - top } })
}

fn attribute<T: Default>(window: HWND, name: i32) -> Option<T> {
    let mut value = T::default();
    // SAFETY: the size given is that of the value written to.
    let result = unsafe { DwmGetWindowAttribute(window, name as u32, (&raw mut value).cast(), size_of::<T>() as u32) };
    (result == 0).then_some(value)
}

fn pid(window: HWND) -> Option<u32> {
    let mut pid = 0;
    // SAFETY: the pointer is to a live local; a null window gives 0.
    (unsafe { GetWindowThreadProcessId(window, &raw mut pid) } != 0).then_some(pid)
}

pub fn bounds(monitor: &xcap::Monitor, image: &RgbaImage) -> xcap::XCapResult<Rect> {
    Ok(Rect { x: monitor.x()?, y: monitor.y()?, width: image.width() as i32, height: image.height() as i32 })
}

pub fn capture_another_way() -> Option<Capture> {
    None
}
