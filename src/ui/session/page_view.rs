//! Draws a page's live picture and, while the person drives, turns their input into the page's.

use iced::advanced::image::{self, Renderer as _};
use iced::advanced::input_method::{self, InputMethod};
use iced::advanced::mouse::{Click, click};
use iced::advanced::renderer::{Quad, Renderer as _, Style};
use iced::advanced::widget::{Tree, tree};
use iced::advanced::{Clipboard, Layout, Shell, Widget, clipboard, layout};
use iced::keyboard::key::Named;
use iced::keyboard::{self, Modifiers};
use iced::mouse::{self, Cursor, ScrollDelta};
use iced::{
    Border, Color, Element, Event, Length, Point, Rectangle, Renderer, Size, Theme, window,
};

use crate::browser::{Button, PersonInput};
use crate::keys::Key;
use crate::ui::theme::tokens;

const PIXELS_A_NOTCH: f32 = 100.;
const OUTLINE: f32 = 2.;

pub struct PageView<'a> {
    pub picture: &'a image::Handle,
    /// That at which each of its pixels is one of the screen's.
    pub own_size: Size,
    pub page: Size,
    pub driving: bool,
    pub takes_input: bool,
}

#[derive(Default)]
struct State {
    /// The person has clicked something else in the window, which now gets the keys.
    left: bool,
    held: Option<Button>,
    last_click: Option<Click>,
    modifiers: Modifiers,
    /// Where an input method shows its candidates.
    caret: Point,
    composing: String,
}

pub fn fitted(page: Size, room: Size) -> Size {
    page * ((room.width - 2. * OUTLINE) / page.width)
        .min((room.height - 2. * OUTLINE) / page.height)
}

impl PageView<'_> {
    /// The picture's place: as large as fits, at the top.
    fn place(&self, bounds: Rectangle) -> Rectangle {
        let (room, size) = (bounds.shrink(OUTLINE), fitted(self.page, bounds.size()));
        let size = if (size.width - self.own_size.width).abs() < OUTLINE {
            self.own_size
        } else {
            size
        };
        Rectangle::new(
            Point::new((room.center_x() - size.width / 2.).round(), room.y.round()),
            size,
        )
    }

    fn on_mouse(
        &self,
        event: &mouse::Event,
        state: &mut State,
        place: Rectangle,
        cursor: Cursor,
    ) -> Option<PersonInput> {
        let (at, inside) = (cursor.position()?, cursor.is_over(place));
        let scale = self.page.width / place.width;
        let (x, y, modifiers) = (
            (at.x - place.x) * scale,
            (at.y - place.y) * scale,
            held_keys(state.modifiers),
        );
        match *event {
            mouse::Event::CursorMoved { .. } if inside || state.held.is_some() => {
                Some(PersonInput::Move {
                    x,
                    y,
                    held: state.held,
                    modifiers,
                })
            }
            mouse::Event::ButtonPressed(pressed) => {
                state.left = !inside;
                let button = page_button(pressed).filter(|_| inside)?;
                (state.held, state.caret, state.last_click) = (
                    Some(button),
                    at,
                    Some(Click::new(at, pressed, state.last_click)),
                );
                Some(PersonInput::Button {
                    x,
                    y,
                    button,
                    down: true,
                    count: state.clicks(),
                    modifiers,
                })
            }
            mouse::Event::ButtonReleased(_) => Some(PersonInput::Button {
                x,
                y,
                button: state.held.take()?,
                down: false,
                count: state.clicks(),
                modifiers,
            }),
            mouse::Event::WheelScrolled { delta } if inside => Some(match delta {
                ScrollDelta::Lines { x: left, y: up } => PersonInput::Wheel {
                    x,
                    y,
                    right: -left * PIXELS_A_NOTCH,
                    down: -up * PIXELS_A_NOTCH,
                },
                ScrollDelta::Pixels { x: left, y: up } => PersonInput::Wheel {
                    x,
                    y,
                    right: -left,
                    down: -up,
                },
            }),
            _ => None,
        }
    }
}

impl State {
    fn clicks(&self) -> u8 {
        match self.last_click.map(|click| click.kind()) {
            Some(click::Kind::Double) => 2,
            Some(click::Kind::Triple) => 3,
            _ => 1,
        }
    }
}

impl Widget<PersonInput, Theme, Renderer> for PageView<'_> {
    fn size(&self) -> Size<Length> {
        Size::new(Length::Fill, Length::Fill)
    }

    fn tag(&self) -> tree::Tag {
        tree::Tag::of::<State>()
    }

    fn state(&self) -> tree::State {
        tree::State::new(State::default())
    }

    fn layout(&mut self, _: &mut Tree, _: &Renderer, limits: &layout::Limits) -> layout::Node {
        layout::Node::new(limits.max())
    }

    fn draw(
        &self,
        _: &Tree,
        renderer: &mut Renderer,
        theme: &Theme,
        _: &Style,
        layout: Layout<'_>,
        _: Cursor,
        _: &Rectangle,
    ) {
        let (place, tokens) = (self.place(layout.bounds()), tokens(theme));
        let (color, width) = if self.driving {
            (tokens.accent, OUTLINE)
        } else {
            (tokens.border, 1.)
        };
        renderer.fill_quad(
            Quad {
                bounds: place.expand(width),
                border: Border {
                    color,
                    width,
                    radius: width.into(),
                },
                ..Quad::default()
            },
            Color::TRANSPARENT,
        );
        let filter = if place.size() == self.own_size {
            image::FilterMethod::Nearest
        } else {
            image::FilterMethod::Linear
        };
        renderer.draw_image(
            image::Image::new(self.picture.clone())
                .filter_method(filter)
                .snap(true),
            place,
            place,
        );
    }

    fn update(
        &mut self,
        tree: &mut Tree,
        event: &Event,
        layout: Layout<'_>,
        cursor: Cursor,
        _: &Renderer,
        clipboard: &mut dyn Clipboard,
        shell: &mut Shell<'_, PersonInput>,
        _: &Rectangle,
    ) {
        let state = tree.state.downcast_mut::<State>();
        if !self.driving || !self.takes_input {
            *state = State::default();
            return;
        }
        let input = match event {
            Event::Mouse(event) => self.on_mouse(event, state, self.place(layout.bounds()), cursor),
            Event::Keyboard(keyboard::Event::ModifiersChanged(modifiers)) => {
                return state.modifiers = *modifiers;
            }
            _ if state.left => None,
            Event::Keyboard(event) => on_key(event, clipboard),
            Event::InputMethod(input_method::Event::Commit(text)) => {
                Some(PersonInput::Text(text.clone()))
            }
            Event::InputMethod(input_method::Event::Preedit(text, _)) => {
                state.composing.clone_from(text);
                return shell.request_redraw();
            }
            Event::Window(window::Event::RedrawRequested(_)) => {
                let preedit = Some(input_method::Preedit {
                    content: &*state.composing,
                    selection: None,
                    text_size: None,
                });
                let cursor = Rectangle::new(state.caret, Size::new(1., 16.));
                return shell.request_input_method(&InputMethod::Enabled {
                    cursor,
                    purpose: input_method::Purpose::Normal,
                    preedit,
                });
            }
            _ => None,
        };
        if let Some(input) = input {
            shell.publish(input);
            // A click on the page must also reach the address bar, which then gives up the keys.
            if !matches!(event, Event::Mouse(_)) {
                shell.capture_event();
            }
        }
    }
}

impl<'a> From<PageView<'a>> for Element<'a, PersonInput> {
    fn from(view: PageView<'a>) -> Self {
        Self::new(view)
    }
}

fn on_key(event: &keyboard::Event, clipboard: &mut dyn Clipboard) -> Option<PersonInput> {
    let (keyboard::Event::KeyPressed {
        key,
        modified_key,
        physical_key,
        modifiers,
        ..
    }
    | keyboard::Event::KeyReleased {
        key,
        modified_key,
        physical_key,
        modifiers,
        ..
    }) = event
    else {
        return None;
    };
    let (down, typed) = if let keyboard::Event::KeyPressed { text, .. } = event {
        (true, text.as_deref())
    } else {
        (false, None)
    };
    // Windows reports AltGr as Control and Alt.
    let is_shortcut =
        (modifiers.control() || modifiers.logo()) && !(modifiers.control() && modifiers.alt());
    let key = match (
        modified_key,
        typed.filter(|typed| !typed.starts_with(char::is_control)),
    ) {
        (keyboard::Key::Named(named), _) if *named != Named::Space || typed.is_none() => {
            page_key(*named)?
        }
        _ if is_shortcut => Key::Character(key.to_latin(*physical_key)?),
        (_, Some(typed)) => {
            let single = typed
                .parse()
                .ok()
                .filter(|character: &char| character.len_utf16() == 1);
            return Some(single.map_or_else(
                || PersonInput::Text(typed.into()),
                |character| PersonInput::Key {
                    key: Key::Character(character),
                    down,
                    modifiers: Vec::new(),
                },
            ));
        }
        (keyboard::Key::Character(character), None) if !down => {
            Key::Character(character.parse().ok()?)
        }
        _ => return None,
    };
    if modifiers.command() && key == Key::Character('v') {
        return clipboard
            .read(clipboard::Kind::Standard)
            .filter(|_| down)
            .map(PersonInput::Text);
    }
    Some(PersonInput::Key {
        key,
        down,
        modifiers: held_keys(*modifiers),
    })
}

fn page_key(named: Named) -> Option<Key> {
    if named == Named::Super {
        Some(Key::Meta)
    } else {
        format!("{named:?}")
            .parse::<crate::keys::Shortcut>()
            .ok()
            .map(|shortcut| shortcut.key)
    }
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
