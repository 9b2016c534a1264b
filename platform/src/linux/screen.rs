//! The windows of an X11 screen.

use image::RgbaImage;
use x11rb::connection::Connection;
use x11rb::errors::ReplyError;
use x11rb::protocol::xproto::{self, Atom, AtomEnum, ConnectionExt, MapState, WindowClass};
use x11rb::rust_connection::RustConnection;

use crate::Error;
use crate::screen::{Capture, Rect, Window};

/// How deep a window manager nests an app's window in its frame.
const FRAME_DEPTH: u8 = 2;

pub struct Windows {
    connection: RustConnection,
    root: xproto::Window,
    pid: Atom,
    shadow: Atom,
}

impl Windows {
    pub fn new() -> Result<Self, Error> {
        let (connection, screen) = x11rb::connect(None).map_err(|_| Error::NoDisplay)?;
        let atom = |name: &str| Ok::<_, ReplyError>(connection.intern_atom(false, name.as_bytes())?.reply()?.atom);
        let (pid, shadow) = (atom("_NET_WM_PID").map_err(failed)?, atom("_GTK_FRAME_EXTENTS").map_err(failed)?);
        Ok(Self { root: connection.setup().roots[screen].root, connection, pid, shadow })
    }

    /// The visible windows, front to back.
    pub fn on_screen(&self) -> Result<Vec<Window>, Error> {
        let frames = self.tree(self.root).map_err(failed)?.children;
        // A window may close while it is being read.
        Ok(frames.into_iter().rev().filter_map(|frame| self.visible(frame).ok().flatten()).collect())
    }

    /// The process that gets the keys.
    pub fn focused_pid(&self) -> Result<Option<u32>, Error> {
        let mut window = self.connection.get_input_focus().map_err(failed)?.reply().map_err(failed)?.focus;
        if window == u32::from(xproto::InputFocus::POINTER_ROOT) {
            let frame = self.connection.query_pointer(self.root).map_err(failed)?.reply().map_err(failed)?.child;
            return Ok(self.app_window(frame, FRAME_DEPTH).map(|(_, pid)| pid));
        }
        while window != x11rb::NONE && window != self.root {
            if let Some(pid) = self.numbers(window, self.pid).first() {
                return Ok(Some(*pid));
            }
            window = self.tree(window).map_or(x11rb::NONE, |tree| tree.parent);
        }
        Ok(None)
    }

    fn visible(&self, frame: xproto::Window) -> Result<Option<Window>, ReplyError> {
        let attributes = self.connection.get_window_attributes(frame)?.reply()?;
        if attributes.map_state != MapState::VIEWABLE || attributes.class == WindowClass::INPUT_ONLY {
            return Ok(None);
        }
        let geometry = self.connection.get_geometry(frame)?.reply()?;
        let app = self.app_window(frame, FRAME_DEPTH);
        // A GTK window includes its shadow, which hides nothing and lets clicks through.
        let shadow = app.and_then(|(window, _)| <[u32; 4]>::try_from(self.numbers(window, self.shadow)).ok());
        let [left, right, top, bottom] = shadow.unwrap_or_default().map(|side| i32::from(side as u16));
        let bounds = Rect {
            x: i32::from(geometry.x) + left,
            y: i32::from(geometry.y) + top,
            width: i32::from(geometry.width) - left - right,
            height: i32::from(geometry.height) - top - bottom,
        };
        Ok(Some(Window { pid: app.map(|(_, pid)| pid), bounds }))
    }

    fn app_window(&self, window: xproto::Window, depth: u8) -> Option<(xproto::Window, u32)> {
        if let Some(pid) = self.numbers(window, self.pid).first() {
            return Some((window, *pid));
        }
        let deeper = depth.checked_sub(1)?;
        self.tree(window).ok()?.children.into_iter().find_map(|child| self.app_window(child, deeper))
    }

    fn tree(&self, window: xproto::Window) -> Result<xproto::QueryTreeReply, ReplyError> {
        self.connection.query_tree(window)?.reply()
    }

    fn numbers(&self, window: xproto::Window, property: Atom) -> Vec<u32> {
        let asked = self.connection.get_property(false, window, property, AtomEnum::CARDINAL, 0, 4).ok();
        asked.and_then(|asked| Some(asked.reply().ok()?.value32()?.collect())).unwrap_or_default()
    }
}

fn failed(cause: impl ToString) -> Error {
    Error::Windows(cause.to_string())
}

/// xcap divides a monitor's geometry by the text scale, while its images and XTEST use real pixels.
pub fn bounds(monitor: &xcap::Monitor, image: &RgbaImage) -> xcap::XCapResult<Rect> {
    let scale = monitor.scale_factor()?;
    let real = |scaled: i32| (scaled as f32 * scale).round() as i32;
    Ok(Rect {
        x: real(monitor.x()?),
        y: real(monitor.y()?),
        width: image.width() as i32,
        height: image.height() as i32,
    })
}

pub fn capture_another_way() -> Option<Capture> {
    None
}
