//! A window that witnesses which input really arrives.

use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{
    AtomEnum, ConnectionExt, CreateWindowAux, EventMask, PropMode, WindowClass,
};
use x11rb::rust_connection::RustConnection;
use x11rb::wrapper::ConnectionExt as _;

use super::screen::Screen;

pub const COLOUR: [u8; 3] = [0, 255, 0];

/// A green window that notes the input it gets.
pub struct Probe {
    connection: RustConnection,
    window: u32,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct KeyPress {
    pub code: u8,
    pub time: u32,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct ButtonPress {
    pub button: u8,
    pub modifiers: u16,
    /// It is counted from the left edge of the screen.
    pub x: i16,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Input {
    Key(KeyPress),
    Button(ButtonPress),
    Release { x: i16 },
    Move,
}

impl Probe {
    pub fn open(screen: &Screen, app: &str, (x, y): (i32, i32)) -> Self {
        let connection = screen.connect();
        let window = connection.generate_id().unwrap();
        let root = connection.setup().roots[0].root;
        let events = EventMask::KEY_PRESS
            | EventMask::BUTTON_PRESS
            | EventMask::BUTTON_RELEASE
            | EventMask::POINTER_MOTION;
        let attributes = CreateWindowAux::new()
            .background_pixel(0x00ff00)
            .event_mask(events);
        connection
            .create_window(
                0,
                window,
                root,
                0,
                0,
                400,
                300,
                0,
                WindowClass::INPUT_OUTPUT,
                0,
                &attributes,
            )
            .unwrap();
        for name in [AtomEnum::WM_NAME, AtomEnum::WM_CLASS] {
            connection
                .change_property8(
                    PropMode::REPLACE,
                    window,
                    name,
                    AtomEnum::STRING,
                    app.as_bytes(),
                )
                .unwrap();
        }
        connection.map_window(window).unwrap().check().unwrap();
        let frame = screen.focus(&format!("^{app}$"));
        screen.xdotool(&format!("windowmove --sync {frame} {x} {y}"));
        Self { connection, window }
    }

    /// Gives all input that has arrived since the last call.
    pub fn take(&self) -> Vec<Input> {
        self.connection.sync().unwrap();
        let mut inputs = Vec::new();
        while let Some(event) = self.connection.poll_for_event().unwrap() {
            inputs.push(match event {
                Event::KeyPress(key) => Input::Key(KeyPress {
                    code: key.detail,
                    time: key.time,
                }),
                Event::ButtonPress(press) => Input::Button(ButtonPress {
                    button: press.detail,
                    modifiers: press.state.into(),
                    x: press.root_x,
                }),
                Event::ButtonRelease(release) => Input::Release { x: release.root_x },
                Event::MotionNotify(_) => Input::Move,
                _ => continue,
            });
        }
        inputs
    }

    pub fn anything_is_held(&self) -> bool {
        let keyboard = self.connection.query_keymap().unwrap();
        let pointer = self.connection.query_pointer(self.window).unwrap();
        keyboard.reply().unwrap().keys != [0; 32] || u16::from(pointer.reply().unwrap().mask) != 0
    }
}
