//! The windows of an X11 screen.

use x11rb::connection::Connection;
use x11rb::errors::ReplyError;
use x11rb::protocol::shape::{self, GetRectanglesReply, SK};
use x11rb::protocol::xproto::{
    self, Atom, AtomEnum, ClientMessageEvent, ConnectionExt, EventMask, GetGeometryReply,
    GetPropertyReply, MapState, WindowClass,
};
use x11rb::rust_connection::RustConnection;

use crate::Error;
use crate::screen::{Capture, Rect, Window};

/// How deep a window manager nests an app's window in its frame.
const FRAME_DEPTH: u8 = 2;
const LONGEST_PROPERTY: u32 = 256;
/// A window is solid if its shape keeps this much of its area. Rounded corners take only a little,
/// while an overlay that shows what lies under it, or passes clicks on, takes most.
const SOLID_SHARE: f64 = 0.98;
const DEPTH_WITH_ALPHA: u8 = 32;
/// Marks a request as coming from a pager, which window managers obey at once.
const FROM_A_PAGER: u32 = 2;

x11rb::atom_manager! {
    Atoms: AtomsCookie {
        WM_STATE,
        _GTK_FRAME_EXTENTS,
        _NET_ACTIVE_WINDOW,
        _NET_CLIENT_LIST_STACKING,
        _NET_WM_NAME,
        _NET_WM_PID,
        _NET_WM_WINDOW_TYPE,
        _NET_WM_WINDOW_TYPE_DESKTOP,
        _NET_WM_WINDOW_TYPE_DOCK,
    }
}

pub struct Windows {
    connection: RustConnection,
    root: xproto::Window,
    atoms: Atoms,
}

impl Windows {
    pub fn new() -> Result<Self, Error> {
        let (connection, screen) = x11rb::connect(None).map_err(|_| Error::NoDisplay)?;
        let atoms = Atoms::new(&connection)
            .map_err(failed)?
            .reply()
            .map_err(failed)?;
        Ok(Self {
            root: connection.setup().roots[screen].root,
            connection,
            atoms,
        })
    }

    pub fn surface(&self, window: &Window, _: crate::input::Point) -> crate::screen::Surface {
        window.listed_surface()
    }

    /// The visible windows, front to back.
    pub fn on_screen(&self) -> Result<Vec<Window>, Error> {
        let frames = self.tree(self.root).map_err(failed)?.children;
        // All requests are sent before any reply is awaited, which saves a round trip for each.
        let requests: Vec<_> = frames
            .iter()
            .map(|frame| self.connection.get_window_attributes(*frame))
            .collect();
        let mut windows = Vec::new();
        for (frame, request) in frames.iter().zip(requests).rev() {
            // A window may close while it is being read, so one that fails is left out.
            if let Ok(request) = request
                && let Ok(attributes) = request.reply()
                && attributes.map_state == MapState::VIEWABLE
                && attributes.class != WindowClass::INPUT_ONLY
                && let Ok(window) = self.describe(*frame)
                && window.bounds.width > 1
                && window.bounds.height > 1
            {
                windows.push(window);
            }
        }
        Ok(windows)
    }

    /// The window that gets the keys.
    pub fn focused(&self) -> Result<Option<Window>, Error> {
        let focus = self.input_focus().map_err(failed)?;
        let frame = self.frame_around(focus);
        // Describing a window takes many round trips, and a key may be posted next.
        match self.input_focus().map_err(failed)? {
            same if same == focus => Ok(frame),
            moved => Ok(self.frame_around(moved)),
        }
    }

    fn frame_around(&self, mut window: xproto::Window) -> Option<Window> {
        while let Ok(tree) = self.tree(window) {
            if tree.parent == self.root {
                return self
                    .describe(window)
                    .ok()
                    .filter(|frame| frame.bounds.width > 1);
            }
            window = tree.parent;
        }
        None
    }

    /// When no window holds the focus, the keys go to the one under the pointer.
    fn input_focus(&self) -> Result<xproto::Window, ReplyError> {
        let focus = self.connection.get_input_focus()?.reply()?.focus;
        if focus == u32::from(xproto::InputFocus::POINTER_ROOT) || focus == self.root {
            return Ok(self.connection.query_pointer(self.root)?.reply()?.child);
        }
        Ok(focus)
    }

    /// The apps' windows, front to back, with those that are minimised or on another desktop.
    pub fn all(&self) -> Result<Vec<Window>, Error> {
        let bottom_to_top = self.numbers(self.root, self.atoms._NET_CLIENT_LIST_STACKING);
        Ok(bottom_to_top
            .into_iter()
            .rev()
            .filter_map(|client| self.describe(client).ok())
            .collect())
    }

    /// The window manager may take a moment, or refuse.
    pub fn bring_forward(&self, wanted: &Window) -> Result<(), Error> {
        self.activate(|window| window.id == wanted.id).map(drop)
    }

    pub(crate) fn give_focus_back(&self, to: &Window) {
        let _ = self.activate(|window| window.is_of_same_app(to));
    }

    /// Brings the topmost wanted window to the front, even if it is minimised. Says whether there
    /// is one.
    pub(super) fn activate(&self, is_wanted: impl Fn(&Window) -> bool) -> Result<bool, Error> {
        let bottom_to_top = self.numbers(self.root, self.atoms._NET_CLIENT_LIST_STACKING);
        let topmost = bottom_to_top.into_iter().rfind(|client| {
            self.describe(*client)
                .is_ok_and(|window| is_wanted(&window))
        });
        let Some(window) = topmost else {
            return Ok(false);
        };
        let data = [FROM_A_PAGER, x11rb::CURRENT_TIME, 0, 0, 0];
        let message = ClientMessageEvent::new(32, window, self.atoms._NET_ACTIVE_WINDOW, data);
        let to_manager = EventMask::SUBSTRUCTURE_REDIRECT | EventMask::SUBSTRUCTURE_NOTIFY;
        let request = self
            .connection
            .send_event(false, self.root, to_manager, message);
        request.map_err(failed)?.check().map_err(failed)?;
        Ok(true)
    }

    fn describe(&self, frame: xproto::Window) -> Result<Window, ReplyError> {
        let atoms = &self.atoms;
        let client = self.client_in(frame, FRAME_DEPTH);
        let geometry_request = self.connection.get_geometry(frame)?;
        let shape_requests = [SK::BOUNDING, SK::INPUT]
            .map(|kind| shape::get_rectangles(&self.connection, frame, kind).ok());
        let names = [
            atoms._NET_WM_PID,
            atoms._GTK_FRAME_EXTENTS,
            atoms._NET_WM_WINDOW_TYPE,
            AtomEnum::WM_CLASS.into(),
            atoms._NET_WM_NAME,
            AtomEnum::WM_NAME.into(),
        ];
        let [pid, shadow, kinds, class, title, legacy_title] =
            self.properties(client.unwrap_or(frame), names);
        let geometry = geometry_request.reply()?;

        let pid = numbers(pid).first().copied();
        let program = pid.and_then(program_of).unwrap_or_default();
        let bounds = without_shadow(&geometry, numbers(shadow));
        let is_desktop_or_dock = numbers(kinds).into_iter().any(|kind| {
            kind == atoms._NET_WM_WINDOW_TYPE_DESKTOP || kind == atoms._NET_WM_WINDOW_TYPE_DOCK
        });
        let is_solid = shape_requests
            .into_iter()
            .filter_map(|request| request?.reply().ok())
            .all(|shape| fills(&shape, bounds));
        // An unmanaged window with an alpha channel may be an invisible overlay.
        let may_be_invisible = client.is_none() && geometry.depth == DEPTH_WITH_ALPHA;
        Ok(Window {
            id: client.unwrap_or(frame).into(),
            pid,
            app: class_name(class).unwrap_or_else(|| program.clone()),
            program,
            title: text(title).or(text(legacy_title)).unwrap_or_default(),
            bounds,
            is_ordinary: client.is_some() && !is_desktop_or_dock,
            covers: is_solid && !may_be_invisible,
        })
    }

    /// Finds the app's own window in a frame. The window manager marks it with `WM_STATE`.
    fn client_in(&self, window: xproto::Window, depth: u8) -> Option<xproto::Window> {
        let mark = self.atoms.WM_STATE;
        if !self.numbers(window, mark).is_empty() {
            return Some(window);
        }
        let depth_left = depth.checked_sub(1)?;
        let children = self.tree(window).ok()?.children;
        let requests: Vec<_> = children
            .iter()
            .map(|child| {
                self.connection
                    .get_property(false, *child, mark, AtomEnum::ANY, 0, 1)
            })
            .collect();
        for (child, request) in children.iter().zip(requests) {
            if let Ok(request) = request
                && let Ok(state) = request.reply()
                && state.value_len > 0
            {
                return Some(*child);
            }
        }
        children
            .into_iter()
            .find_map(|child| self.client_in(child, depth_left))
    }

    fn tree(&self, window: xproto::Window) -> Result<xproto::QueryTreeReply, ReplyError> {
        self.connection.query_tree(window)?.reply()
    }

    /// Sends all requests before it waits for a reply. A property that is not set gives `None`.
    fn properties<const N: usize>(
        &self,
        window: xproto::Window,
        names: [Atom; N],
    ) -> [Option<GetPropertyReply>; N] {
        let requests = names.map(|name| {
            self.connection
                .get_property(false, window, name, AtomEnum::ANY, 0, LONGEST_PROPERTY)
                .ok()
        });
        requests.map(|request| {
            request?
                .reply()
                .ok()
                .filter(|property| property.value_len > 0)
        })
    }

    fn numbers(&self, window: xproto::Window, name: Atom) -> Vec<u32> {
        let [property] = self.properties(window, [name]);
        numbers(property)
    }
}

fn numbers(property: Option<GetPropertyReply>) -> Vec<u32> {
    property
        .and_then(|property| Some(property.value32()?.collect()))
        .unwrap_or_default()
}

fn text(property: Option<GetPropertyReply>) -> Option<String> {
    Some(String::from_utf8_lossy(&property?.value).into_owned())
}

/// `WM_CLASS` holds an instance's name and then its class's name, each ended by a NUL.
fn class_name(property: Option<GetPropertyReply>) -> Option<String> {
    let names = text(property)?;
    let last = names.split('\0').rfind(|name| !name.is_empty())?;
    Some(last.to_owned())
}

fn program_of(pid: u32) -> Option<String> {
    let name = std::fs::read_to_string(format!("/proc/{pid}/comm")).ok()?;
    Some(name.trim().to_owned())
}

/// A GTK window includes its shadow, which hides nothing and lets clicks through.
fn without_shadow(geometry: &GetGeometryReply, shadow: Vec<u32>) -> Rect {
    let sides = <[u32; 4]>::try_from(shadow).unwrap_or_default();
    let [left, right, top, bottom] = sides.map(|side| i32::from(side as u16));
    Rect {
        x: i32::from(geometry.x) + left,
        y: i32::from(geometry.y) + top,
        width: i32::from(geometry.width) - left - right,
        height: i32::from(geometry.height) - top - bottom,
    }
}

fn fills(shape: &GetRectanglesReply, bounds: Rect) -> bool {
    let parts = shape.rectangles.iter();
    let area: f64 = parts
        .map(|part| f64::from(part.width) * f64::from(part.height))
        .sum();
    area >= SOLID_SHARE * f64::from(bounds.width) * f64::from(bounds.height)
}

fn failed(cause: impl ToString) -> Error {
    Error::Windows(cause.to_string())
}

/// Only macOS has a second way to capture.
pub fn capture_another_way(_display: usize) -> Option<Capture> {
    None
}
