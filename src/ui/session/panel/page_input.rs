//! Turns the window's mouse and key events into input for a page.

use errand_platform::{SYSTEM, System};
use iced::advanced::mouse::{Click, click};
use iced::advanced::widget::operation::Focusable;
use iced::advanced::{Clipboard, clipboard};
use iced::keyboard::key::{Named, Physical};
use iced::keyboard::{self, Modifiers};
use iced::mouse::{self, Cursor, ScrollDelta};
use iced::{Point, Rectangle, Size};

use crate::browser::{Button, PersonInput};
use crate::keys::{Key, Shortcut};

const PIXELS_A_NOTCH: f32 = 100.;

/// What must be remembered from one event to the next.
#[derive(Default)]
pub struct InputState {
    /// The person has clicked something else in the window, which now gets the keys.
    pub has_lost_focus: bool,
    pub modifiers: Modifiers,
    /// Where an input method shows its candidates.
    pub caret: Point,
    /// The text that an input method has not yet committed.
    pub composing: String,
    held: Option<Button>,
    last_click: Option<Click>,
}

impl Focusable for InputState {
    fn is_focused(&self) -> bool {
        !self.has_lost_focus
    }

    fn focus(&mut self) {
        self.has_lost_focus = false;
    }

    fn unfocus(&mut self) {
        self.has_lost_focus = true;
    }
}

impl InputState {
    /// `picture` is where the page is drawn in the window.
    pub fn mouse_input(
        &mut self,
        event: &mouse::Event,
        cursor: Cursor,
        picture: Rectangle,
        page_size: Size,
    ) -> Option<PersonInput> {
        let position = cursor.position()?;
        let is_inside = cursor.is_over(picture);
        let scale = page_size.width / picture.width;
        let on_page = Point::new(
            (position.x - picture.x) * scale,
            (position.y - picture.y) * scale,
        );

        match *event {
            // A drag goes on outside the picture.
            mouse::Event::CursorMoved { .. } if is_inside || self.held.is_some() => {
                Some(PersonInput::Move {
                    x: on_page.x,
                    y: on_page.y,
                    held: self.held,
                    modifiers: held_keys(self.modifiers),
                })
            }
            mouse::Event::ButtonPressed(pressed) => {
                self.has_lost_focus = !is_inside;
                if !is_inside {
                    return None;
                }
                let button = page_button(pressed)?;
                self.held = Some(button);
                self.caret = position;
                self.last_click = Some(Click::new(position, pressed, self.last_click));
                Some(self.button_input(on_page, button))
            }
            mouse::Event::ButtonReleased(_) => {
                let button = self.held.take()?;
                Some(self.button_input(on_page, button))
            }
            mouse::Event::WheelScrolled { delta } if is_inside => Some(wheel_input(on_page, delta)),
            _ => None,
        }
    }

    /// This is a press while the button is held, and otherwise its release.
    fn button_input(&self, at: Point, button: Button) -> PersonInput {
        let count = match self.last_click.map(|click| click.kind()) {
            Some(click::Kind::Double) => 2,
            Some(click::Kind::Triple) => 3,
            Some(click::Kind::Single) | None => 1,
        };
        PersonInput::Button {
            x: at.x,
            y: at.y,
            button,
            down: self.held.is_some(),
            count,
            modifiers: held_keys(self.modifiers),
        }
    }
}

fn wheel_input(at: Point, delta: ScrollDelta) -> PersonInput {
    let (left, up) = match delta {
        ScrollDelta::Lines { x, y } => (x * PIXELS_A_NOTCH, y * PIXELS_A_NOTCH),
        ScrollDelta::Pixels { x, y } => (x, y),
    };
    PersonInput::Wheel {
        x: at.x,
        y: at.y,
        right: -left,
        down: -up,
    }
}

/// A press or a release of a key.
struct KeyEvent<'a> {
    key: &'a keyboard::Key,
    modified_key: &'a keyboard::Key,
    physical_key: Physical,
    modifiers: Modifiers,
    is_down: bool,
    /// What a press types. Return, for one, types a control character.
    text: Option<&'a str>,
}

impl<'a> KeyEvent<'a> {
    fn of(event: &'a keyboard::Event) -> Option<Self> {
        match event {
            keyboard::Event::KeyPressed {
                key,
                modified_key,
                physical_key,
                modifiers,
                text,
                ..
            } => Some(Self {
                key,
                modified_key,
                physical_key: *physical_key,
                modifiers: *modifiers,
                is_down: true,
                text: text.as_deref(),
            }),
            keyboard::Event::KeyReleased {
                key,
                modified_key,
                physical_key,
                modifiers,
                ..
            } => Some(Self {
                key,
                modified_key,
                physical_key: *physical_key,
                modifiers: *modifiers,
                is_down: false,
                text: None,
            }),
            keyboard::Event::ModifiersChanged(_) => None,
        }
    }

    fn is_shortcut(&self) -> bool {
        // Windows reports AltGr as Control and Alt, and that types a character.
        let is_alt_gr = self.modifiers.control() && self.modifiers.alt();
        (self.modifiers.control() || self.modifiers.logo()) && !is_alt_gr
    }
}

pub fn key_input(event: &keyboard::Event, clipboard: &mut dyn Clipboard) -> Option<PersonInput> {
    let event = KeyEvent::of(event)?;
    let printable = event
        .text
        .filter(|text| !text.starts_with(char::is_control));
    let key = match (event.modified_key, printable) {
        // Space is a named key, but it is passed on as the text that it types.
        (keyboard::Key::Named(named), _) if *named != Named::Space || event.text.is_none() => {
            page_key(*named)?
        }
        _ if event.is_shortcut() => Key::Character(event.key.to_latin(event.physical_key)?),
        (_, Some(text)) => return Some(typed_input(text)),
        (keyboard::Key::Character(character), None) if !event.is_down => {
            Key::Character(character.parse().ok()?)
        }
        _ => return None,
    };

    // On a Mac these keys move by words.
    if event.modifiers == Modifiers::ALT && event.is_down && SYSTEM != System::MacOs {
        match key {
            Key::Left => return Some(PersonInput::Back),
            Key::Right => return Some(PersonInput::Forward),
            _ => {}
        }
    }
    // As in any browser, this goes to the address bar. It is the keyboard's way out of the page.
    if event.modifiers.command() && key == Key::Character('l') {
        return None;
    }
    // Chromium has a clipboard of its own, so a paste is sent as the text of the system's.
    if event.modifiers.command() && key == Key::Character('v') {
        if !event.is_down {
            return None;
        }
        return clipboard
            .read(clipboard::Kind::Standard)
            .map(PersonInput::Text);
    }
    Some(PersonInput::Key {
        key,
        down: event.is_down,
        modifiers: held_keys(event.modifiers),
    })
}

/// A key event can carry only one UTF-16 unit, so anything longer is inserted as text.
fn typed_input(text: &str) -> PersonInput {
    match text.parse::<char>() {
        Ok(character) if character.len_utf16() == 1 => PersonInput::Key {
            key: Key::Character(character),
            down: true,
            modifiers: Vec::new(),
        },
        _ => PersonInput::Text(text.into()),
    }
}

/// The toolkit names its keys as the web does, except for Super.
fn page_key(named: Named) -> Option<Key> {
    if named == Named::Super {
        return Some(Key::Meta);
    }
    let shortcut: Shortcut = format!("{named:?}").parse().ok()?;
    Some(shortcut.key)
}

fn page_button(button: mouse::Button) -> Option<Button> {
    match button {
        mouse::Button::Left => Some(Button::Left),
        mouse::Button::Right => Some(Button::Right),
        mouse::Button::Middle => Some(Button::Middle),
        _ => None,
    }
}

fn held_keys(modifiers: Modifiers) -> Vec<Key> {
    let all = [
        (modifiers.control(), Key::Control),
        (modifiers.alt(), Key::Alt),
        (modifiers.shift(), Key::Shift),
        (modifiers.logo(), Key::Meta),
    ];
    all.into_iter()
        .filter(|(is_held, _)| *is_held)
        .map(|(_, key)| key)
        .collect()
}
