//! The desktop's top-level windows. xcap's list leaves out our own, which are the ones that matter.

use std::ptr;

use image::RgbaImage;
use windows_sys::Win32::Foundation::{CloseHandle, HWND, LPARAM, RECT};
use windows_sys::Win32::Graphics::Dwm::{
    DWMWA_CLOAKED, DWMWA_EXTENDED_FRAME_BOUNDS, DwmGetWindowAttribute,
};
use windows_sys::Win32::System::StationsAndDesktops::{
    CloseDesktop, DESKTOP_SWITCHDESKTOP, OpenInputDesktop,
};
use windows_sys::Win32::System::Threading::{
    OpenProcess, PROCESS_NAME_WIN32, PROCESS_QUERY_LIMITED_INFORMATION, QueryFullProcessImageNameW,
};
use windows_sys::Win32::UI::WindowsAndMessaging::{
    EnumWindows, FindWindowExW, GWL_EXSTYLE, GetForegroundWindow, GetWindowLongW, GetWindowRect,
    GetWindowThreadProcessId, HWND_NOTOPMOST, HWND_TOPMOST, InternalGetWindowText, IsIconic,
    IsWindowVisible, SW_SHOWNOACTIVATE, SWP_NOACTIVATE, SWP_NOMOVE, SWP_NOSIZE, SetWindowLongW,
    SetWindowPos, ShowWindowAsync, WS_EX_LAYERED, WS_EX_NOACTIVATE, WS_EX_NOREDIRECTIONBITMAP,
    WS_EX_TOOLWINDOW, WS_EX_TOPMOST, WS_EX_TRANSPARENT,
};
use windows_sys::core::{BOOL, w};

use crate::Error;
use crate::screen::{Capture, Rect, Window};

pub struct Windows;

impl Windows {
    pub fn new() -> Result<Self, Error> {
        Ok(Self)
    }

    pub fn surface(&self, window: &Window, _: crate::input::Point) -> crate::screen::Surface {
        window.listed_surface()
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

    /// The apps' windows, front to back. Minimised ones are not among them.
    pub fn all(&self) -> Result<Vec<Window>, Error> {
        self.on_screen()
    }

    /// Windows lets a program in the background do this only through UI Automation.
    pub fn bring_forward(&self, window: &Window) -> Result<(), Error> {
        super::accessibility::focus(window).map_err(|cause| Error::Windows(cause.to_string()))
    }

    /// Windows lets no program in the background take the focus, so there is none to give back.
    pub(crate) fn give_focus_back(&self, _: &Window) {}

    /// The window that gets the keys.
    pub fn focused(&self) -> Result<Option<Window>, Error> {
        // SAFETY: it takes no arguments.
        let window = unsafe { GetForegroundWindow() };
        if window.is_null() {
            return Ok(None);
        }
        Ok(Some(
            visible(window).unwrap_or_else(|| describe(window, Rect::default())),
        ))
    }
}

fn visible(window: HWND) -> Option<Window> {
    // SAFETY: these calls fail harmlessly on a window that has closed.
    let shown = unsafe { IsWindowVisible(window) != 0 && IsIconic(window) == 0 };
    // A window that cannot be asked counts as shown, so that a private one is never overlooked.
    if !shown || attribute::<u32>(window, DWMWA_CLOAKED).unwrap_or(0) != 0 {
        return None;
    }
    let RECT {
        left,
        top,
        right,
        bottom,
    } = attribute(window, DWMWA_EXTENDED_FRAME_BOUNDS).or_else(|| outer_bounds(window))?;
    Some(describe(
        window,
        Rect {
            x: left,
            y: top,
            width: right - left,
            height: bottom - top,
        },
    ))
}

/// These include the invisible border by which a window is resized.
fn outer_bounds(window: HWND) -> Option<RECT> {
    let mut bounds = RECT::default();
    // SAFETY: the pointer is to a live local, and the call fails harmlessly on a closed window.
    (unsafe { GetWindowRect(window, &raw mut bounds) } != 0).then_some(bounds)
}

fn describe(window: HWND, bounds: Rect) -> Window {
    let mut title = [0; 256];
    // SAFETY: the length given is the buffer's. Unlike GetWindowTextW, this sends no message that our own window,
    // if busy, would keep waiting.
    let length = unsafe { InternalGetWindowText(window, title.as_mut_ptr(), title.len() as i32) };
    let title = String::from_utf16_lossy(&title[..length.max(0) as usize]);
    // SAFETY: the call fails harmlessly on a window that has closed.
    let style = unsafe { GetWindowLongW(window, GWL_EXSTYLE) } as u32;
    // SAFETY: the class name is a constant. A Store app, such as Settings, sits inside a frame of another process.
    let inner = unsafe {
        FindWindowExW(
            window,
            ptr::null_mut(),
            w!("Windows.UI.Core.CoreWindow"),
            ptr::null(),
        )
    };
    let pid = pid(if inner.is_null() { window } else { inner });
    let program = pid.and_then(program_of).unwrap_or_default();
    let is_ordinary = !title.is_empty() && style & WS_EX_TOOLWINDOW == 0;
    // Task View and the like are see-through without being layered.
    let is_overlay =
        style & WS_EX_NOREDIRECTIONBITMAP != 0 && style & (WS_EX_TOOLWINDOW | WS_EX_TOPMOST) != 0;
    Window {
        id: window as usize as u64,
        pid,
        app: program.clone(),
        program,
        title,
        bounds,
        is_ordinary,
        covers: style & (WS_EX_LAYERED | WS_EX_TRANSPARENT) == 0 && !is_overlay,
    }
}

fn program_of(pid: u32) -> Option<String> {
    let mut path = [0; 1024];
    let mut length = path.len() as u32;
    // SAFETY: the length given is the buffer's, a null handle only makes the calls fail, and the handle is closed once.
    let named = unsafe {
        let process = OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, 0, pid);
        let named = QueryFullProcessImageNameW(
            process,
            PROCESS_NAME_WIN32,
            path.as_mut_ptr(),
            &raw mut length,
        );
        CloseHandle(process);
        named != 0
    };
    if !named {
        return None;
    }
    let path = String::from_utf16_lossy(path.get(..length as usize)?);
    let path = std::path::PathBuf::from(path);
    Some(path.file_stem()?.to_string_lossy().into())
}

/// The sign-in screen and elevation prompts are on a desktop that we cannot open.
pub fn is_locked() -> bool {
    // SAFETY: the handle is closed once, and only if there is one.
    let is_ours = unsafe {
        let desktop = OpenInputDesktop(0, 0, DESKTOP_SWITCHDESKTOP);
        !desktop.is_null() && CloseDesktop(desktop) != 0
    };
    if !is_ours {
        return true;
    }
    matches!(Windows.focused(), Ok(Some(window)) if window.program == "LockApp")
}

fn attribute<T: Default>(window: HWND, name: i32) -> Option<T> {
    let mut value = T::default();
    // SAFETY: the size given is that of the value written to.
    let result = unsafe {
        DwmGetWindowAttribute(
            window,
            name as u32,
            (&raw mut value).cast(),
            size_of::<T>() as u32,
        )
    };
    (result == 0).then_some(value)
}

fn pid(window: HWND) -> Option<u32> {
    let mut pid = 0;
    // SAFETY: the pointer is to a live local; a null window gives 0.
    let thread = unsafe { GetWindowThreadProcessId(window, &raw mut pid) };
    (thread != 0).then_some(pid)
}

pub fn bounds(monitor: &xcap::Monitor, image: &RgbaImage) -> xcap::XCapResult<Rect> {
    Ok(Rect {
        x: monitor.x()?,
        y: monitor.y()?,
        width: image.width() as i32,
        height: image.height() as i32,
    })
}

/// Only macOS has a second way to capture.
pub fn capture_another_way(_display: usize) -> Option<Capture> {
    None
}

/// winit's id for a window is its handle.
pub fn show_inactive(raw: u64) {
    let window = raw as usize as HWND;
    // SAFETY: these calls fail harmlessly on a window that has closed.
    unsafe {
        SetWindowLongW(
            window,
            GWL_EXSTYLE,
            GetWindowLongW(window, GWL_EXSTYLE) | (WS_EX_NOACTIVATE | WS_EX_TOOLWINDOW) as i32,
        );
        ShowWindowAsync(window, SW_SHOWNOACTIVATE);
    }
}

/// A program in the background may not raise its window, but it may make it topmost for a moment.
pub fn raise(raw: u64) {
    let window = raw as usize as HWND;
    let only_order = SWP_NOMOVE | SWP_NOSIZE | SWP_NOACTIVATE;
    // SAFETY: these calls fail harmlessly on a window that has closed.
    unsafe {
        if IsIconic(window) != 0 {
            ShowWindowAsync(window, SW_SHOWNOACTIVATE);
        }
        SetWindowPos(window, HWND_TOPMOST, 0, 0, 0, 0, only_order);
        SetWindowPos(window, HWND_NOTOPMOST, 0, 0, 0, 0, only_order);
    }
}
