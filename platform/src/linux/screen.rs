//! The windows of an X11 screen.

use x11rb::connection::Connection;
use x11rb::errors::ReplyError;
use x11rb::protocol::shape::{self, SK};
use x11rb::protocol::xproto::{
    self, Atom, AtomEnum, ClientMessageEvent, ConnectionExt, EventMask, GetPropertyReply, MapState,
    WindowClass,
};
use x11rb::rust_connection::RustConnection;

use crate::Error;
use crate::screen::{Capture, Rect, Window};

/// How deep a window manager nests an app's window in its frame.
const FRAME_DEPTH: u8 = 2;
const LONGEST_PROPERTY: u32 = 256;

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

    /// The visible windows, front to back.
    pub fn on_screen(&self) -> Result<Vec<Window>, Error> {
        let frames = self.tree(self.root).map_err(failed)?.children;
        let asked: Vec<_> = frames
            .iter()
            .rev()
            .filter_map(|frame| Some((*frame, self.connection.get_window_attributes(*frame).ok()?)))
            .collect();
        // A window may close while it is being read.
        let visible = asked.into_iter().filter_map(|(frame, asked)| {
            let attributes = asked.reply().ok()?;
            (attributes.map_state == MapState::VIEWABLE
                && attributes.class != WindowClass::INPUT_ONLY)
                .then(|| self.describe(frame).ok())?
        });
        Ok(visible
            .filter(|window| window.bounds.width > 1 && window.bounds.height > 1)
            .collect())
    }

    /// The window that gets the keys.
    pub fn focused(&self) -> Result<Option<Window>, Error> {
        let mut window = self
            .connection
            .get_input_focus()
            .map_err(failed)?
            .reply()
            .map_err(failed)?
            .focus;
        if window == u32::from(xproto::InputFocus::POINTER_ROOT) || window == self.root {
            window = self
                .connection
                .query_pointer(self.root)
                .map_err(failed)?
                .reply()
                .map_err(failed)?
                .child;
        }
        while let Ok(tree) = self.tree(window) {
            if tree.parent == self.root {
                return Ok(self
                    .describe(window)
                    .ok()
                    .filter(|window| window.bounds.width > 1));
            }
            window = tree.parent;
        }
        Ok(None)
    }

    pub(crate) fn give_focus_back(&self, to: &Window) {
        let _ = self.activate(|window| (window.pid, &window.app) == (to.pid, &to.app));
    }

    /// Brings the top window of an app to the front, minimised or not. Says whether it has one.
    pub(super) fn activate(&self, is_wanted: impl Fn(&Window) -> bool) -> Result<bool, Error> {
        let clients = self.numbers(self.root, self.atoms._NET_CLIENT_LIST_STACKING);
        let Some(window) = clients.into_iter().rev().find(|client| {
            self.describe(*client)
                .is_ok_and(|window| is_wanted(&window))
        }) else {
            return Ok(false);
        };
        // 2 says that a pager asks, which window managers obey at once.
        let request = ClientMessageEvent::new(
            32,
            window,
            self.atoms._NET_ACTIVE_WINDOW,
            [2, x11rb::CURRENT_TIME, 0, 0, 0],
        );
        let to_manager = EventMask::SUBSTRUCTURE_REDIRECT | EventMask::SUBSTRUCTURE_NOTIFY;
        self.connection
            .send_event(false, self.root, to_manager, request)
            .map_err(failed)?
            .check()
            .map_err(failed)?;
        Ok(true)
    }

    fn describe(&self, frame: xproto::Window) -> Result<Window, ReplyError> {
        let client = self.client_in(frame, FRAME_DEPTH);
        let (atoms, geometry) = (&self.atoms, self.connection.get_geometry(frame)?);
        let shapes = [SK::BOUNDING, SK::INPUT]
            .map(|kind| shape::get_rectangles(&self.connection, frame, kind).ok());
        let names = [
            atoms._NET_WM_PID,
            atoms._GTK_FRAME_EXTENTS,
            atoms._NET_WM_WINDOW_TYPE,
            AtomEnum::WM_CLASS.into(),
            atoms._NET_WM_NAME,
            AtomEnum::WM_NAME.into(),
        ];
        let [pid, shadow, kinds, class, title, old_title] =
            self.properties(client.unwrap_or(frame), names);
        let text = |property: Option<GetPropertyReply>| {
            property.map(|property| String::from_utf8_lossy(&property.value).into_owned())
        };
        let (geometry, pid) = (geometry.reply()?, numbers(pid).first().copied());
        // A GTK window includes its shadow, which hides nothing and lets clicks through.
        let [left, right, top, bottom] = <[u32; 4]>::try_from(numbers(shadow))
            .unwrap_or_default()
            .map(|side| i32::from(side as u16));
        let program = pid
            .and_then(|pid| std::fs::read_to_string(format!("/proc/{pid}/comm")).ok())
            .unwrap_or_default();
        let is_furniture = numbers(kinds).iter().any(|kind| {
            [
                atoms._NET_WM_WINDOW_TYPE_DESKTOP,
                atoms._NET_WM_WINDOW_TYPE_DOCK,
            ]
            .contains(kind)
        });
        let (width, height) = (
            i32::from(geometry.width) - left - right,
            i32::from(geometry.height) - top - bottom,
        );
        // Rounded corners take a little from a shape, and an overlay that shows or passes on what lies under it most.
        let is_solid = shapes
            .into_iter()
            .filter_map(|shape| shape?.reply().ok())
            .all(|shape| {
                let area: f64 = shape
                    .rectangles
                    .iter()
                    .map(|part| f64::from(part.width) * f64::from(part.height))
                    .sum();
                area >= 0.98 * f64::from(width) * f64::from(height)
            });
        Ok(Window {
            pid,
            app: text(class)
                .and_then(|class| {
                    class
                        .split('\0')
                        .rfind(|name| !name.is_empty())
                        .map(String::from)
                })
                .unwrap_or_else(|| program.trim().into()),
            program: program.trim().into(),
            title: text(title).or(text(old_title)).unwrap_or_default(),
            bounds: Rect {
                x: i32::from(geometry.x) + left,
                y: i32::from(geometry.y) + top,
                width,
                height,
            },
            is_ordinary: client.is_some() && !is_furniture,
            // An unmanaged window with an alpha channel may be an invisible overlay.
            covers: is_solid && (client.is_some() || geometry.depth != 32),
        })
    }

    /// The window manager marks each app's window with `WM_STATE`.
    fn client_in(&self, window: xproto::Window, depth: u8) -> Option<xproto::Window> {
        if !self.numbers(window, self.atoms.WM_STATE).is_empty() {
            return Some(window);
        }
        let (deeper, children) = (depth.checked_sub(1)?, self.tree(window).ok()?.children);
        let asked: Vec<_> = children
            .iter()
            .map(|child| {
                self.connection.get_property(
                    false,
                    *child,
                    self.atoms.WM_STATE,
                    AtomEnum::ANY,
                    0,
                    1,
                )
            })
            .collect();
        let marked = asked.into_iter().position(|asked| {
            asked
                .ok()
                .and_then(|asked| asked.reply().ok())
                .is_some_and(|state| state.value_len > 0)
        });
        marked.map(|place| children[place]).or_else(|| {
            children
                .into_iter()
                .find_map(|child| self.client_in(child, deeper))
        })
    }

    fn tree(&self, window: xproto::Window) -> Result<xproto::QueryTreeReply, ReplyError> {
        self.connection.query_tree(window)?.reply()
    }

    /// Asks for all before it waits for any.
    fn properties<const N: usize>(
        &self,
        window: xproto::Window,
        names: [Atom; N],
    ) -> [Option<GetPropertyReply>; N] {
        let asked = names.map(|name| {
            self.connection
                .get_property(false, window, name, AtomEnum::ANY, 0, LONGEST_PROPERTY)
                .ok()
        });
        asked.map(|asked| {
            asked?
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

fn failed(cause: impl ToString) -> Error {
    Error::Windows(cause.to_string())
}

pub fn capture_another_way(_display: usize) -> Option<Capture> {
    None
}
