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
pub enum Input {
    Key {
        code: u8,
        time: u32,
    },
    Button {
        button: u8,
        at: (i16, i16),
        modifiers: u16,
        time: u32,
    },
    Release {
        at: (i16, i16),
    },
    Move {
        time: u32,
    },
}

impl Probe {
    pub fn open(screen: &Screen, app: &str, (x, y): (i32, i32)) -> Self {
        let display = screen
            .environment
            .iter()
            .find(|(name, _)| name == "DISPLAY")
            .unwrap();
        let (connection, _) = x11rb::connect(Some(&display.1)).unwrap();
        let (window, root) = (
            connection.generate_id().unwrap(),
            connection.setup().roots[0].root,
        );
        let events = EventMask::KEY_PRESS
            | EventMask::BUTTON_PRESS
            | EventMask::BUTTON_RELEASE
            | EventMask::POINTER_MOTION;
        let looks = CreateWindowAux::new()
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
                &looks,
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
        screen.xdotool(&format!(
            "windowmove --sync {} {x} {y}",
            screen.focus(&format!("^{app}$"))
        ));
        Self { connection, window }
    }

    /// Everything since the last time.
    pub fn take(&self) -> Vec<Input> {
        self.connection.sync().unwrap();
        let input = |event| match event {
            Event::KeyPress(key) => Some(Input::Key {
                code: key.detail,
                time: key.time,
            }),
            Event::ButtonPress(press) => Some(Input::Button {
                button: press.detail,
                at: (press.root_x, press.root_y),
                modifiers: press.state.into(),
                time: press.time,
            }),
            Event::ButtonRelease(release) => Some(Input::Release {
                at: (release.root_x, release.root_y),
            }),
            Event::MotionNotify(motion) => Some(Input::Move { time: motion.time }),
            _ => None,
        };
        std::iter::from_fn(|| self.connection.poll_for_event().unwrap())
            .filter_map(input)
            .collect()
    }

    pub fn anything_is_held(&self) -> bool {
        let (keys, pointer) = (
            self.connection.query_keymap().unwrap(),
            self.connection.query_pointer(self.window).unwrap(),
        );
        keys.reply().unwrap().keys != [0; 32] || u16::from(pointer.reply().unwrap().mask) != 0
    }
}
