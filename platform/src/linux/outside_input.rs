//! Notices input that Errand did not post.
//!
//! XTEST events carry no mark, and remote desktops post the person's input through XTEST too. So presses are counted:
//! any beyond our own are someone else's.

use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xinput::{self, ConnectionExt as _, XIEventMask};
use x11rb::protocol::xproto::{ConnectionExt as _, Window};
use x11rb::rust_connection::RustConnection;

use super::keymap::Error;
use crate::input::Point;

pub struct OutsideInput {
    connection: RustConnection,
    root: Window,
    /// Where Errand left the pointer.
    pointer: Point,
    own_presses: u32,
    seen_presses: u32,
}

impl OutsideInput {
    pub fn watch() -> Result<Self, Error> {
        let (connection, screen) = x11rb::connect(None)?;
        let root = connection.setup().roots[screen].root;
        // From version 2.1 on, raw events come even while another client has a grab.
        connection.xinput_xi_query_version(2, 2)?.reply()?;
        let presses = xinput::EventMask {
            deviceid: xinput::Device::ALL_MASTER.into(),
            mask: vec![XIEventMask::RAW_KEY_PRESS | XIEventMask::RAW_BUTTON_PRESS],
        };
        connection.xinput_xi_select_events(root, &[presses])?;
        let mut watcher = Self {
            connection,
            root,
            pointer: Point::default(),
            own_presses: 0,
            seen_presses: 0,
        };
        watcher.pointer = watcher.locate_pointer()?;
        Ok(watcher)
    }

    pub fn note_own_move(&mut self, to: Point) {
        self.pointer = to;
    }

    pub fn note_own_press(&mut self) {
        self.own_presses += 1;
    }

    pub fn has_occurred(&mut self) -> Result<bool, Error> {
        // This comes first because the server sends all earlier events before its reply.
        let pointer = self.locate_pointer()?;
        while let Some(event) = self.connection.poll_for_event()? {
            if matches!(
                event,
                Event::XinputRawKeyPress(_) | Event::XinputRawButtonPress(_)
            ) {
                self.seen_presses += 1;
            }
        }
        Ok(self.seen_presses > self.own_presses || pointer.is_far_from(self.pointer))
    }

    fn locate_pointer(&self) -> Result<Point, Error> {
        let pointer = self.connection.query_pointer(self.root)?.reply()?;
        Ok(Point {
            x: pointer.root_x.into(),
            y: pointer.root_y.into(),
        })
    }
}
