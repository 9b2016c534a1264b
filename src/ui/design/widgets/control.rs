//! Lets a button, a switch or a picker take the keyboard's focus, which the toolkit's own cannot.

use iced::advanced::widget::operation::Focusable;
use iced::advanced::widget::{Id, Operation};
use iced::advanced::{Renderer as _, renderer};
use iced::keyboard::key::Named;
use iced::keyboard::{self, Key};
use iced::{Color, Element, Event, Rectangle, Renderer, Theme, mouse};

use super::wrapper::{Behaviour, Content, Input, wrap};
use crate::ui::design::style;

/// Whatever takes the focus and no text has this id.
pub const CONTROL: Id = Id::new("control");

/// Gives the message for a key that was pressed while the control had the focus.
type OnKey<'a, Message> = Box<dyn Fn(Named) -> Option<Message> + 'a>;

struct Control<'a, Message> {
    /// A disabled control has none, and takes no focus.
    on_key: Option<OnKey<'a, Message>>,
    has_a_list: bool,
}

#[derive(Default)]
struct Focus(bool);

/// Return and Space send the message.
pub fn pressable<'a, Message: Clone + 'a>(
    content: impl Into<Element<'a, Message>>,
    message: Option<Message>,
) -> Element<'a, Message> {
    let on_key = message.map(|message| -> OnKey<'a, Message> {
        Box::new(move |key| is_a_press(key).then(|| message.clone()))
    });
    wrap(
        content,
        Control {
            on_key,
            has_a_list: false,
        },
    )
}

/// Return and Space open the content's list, and Esc closes it.
pub fn with_list<'a, Message: 'a>(
    content: impl Into<Element<'a, Message>>,
    on_key: impl Fn(Named) -> Option<Message> + 'a,
) -> Element<'a, Message> {
    wrap(
        content,
        Control {
            on_key: Some(Box::new(on_key)),
            has_a_list: true,
        },
    )
}

pub fn is_a_press(key: Named) -> bool {
    matches!(key, Named::Enter | Named::Space)
}

/// A key that is held down does not count again, so that it cannot answer the next card.
pub fn plain_key(event: &Event) -> Option<Named> {
    match event {
        Event::Keyboard(keyboard::Event::KeyPressed {
            key: Key::Named(key),
            modifiers,
            repeat: false,
            ..
        }) if modifiers.is_empty() => Some(*key),
        _ => None,
    }
}

pub fn draw_focus(bounds: Rectangle, renderer: &mut Renderer, theme: &Theme) {
    let border = style::focus_ring(theme);
    let ring = renderer::Quad {
        bounds: bounds.expand(border.width + 1.),
        border,
        ..renderer::Quad::default()
    };
    renderer.fill_quad(ring, Color::TRANSPARENT);
}

impl Focusable for Focus {
    fn is_focused(&self) -> bool {
        self.0
    }

    fn focus(&mut self) {
        self.0 = true;
    }

    fn unfocus(&mut self) {
        self.0 = false;
    }
}

impl<Message> Behaviour<Message> for Control<'_, Message> {
    type State = Focus;

    fn after_event(
        &self,
        focus: &mut Focus,
        mut content: Content<'_, '_, Message>,
        input: Input<'_, '_, Message>,
    ) {
        if focus.0 && matches!(input.event, Event::Mouse(mouse::Event::ButtonPressed(_))) {
            focus.unfocus();
            input.shell.request_redraw();
        }
        let Some(key) = plain_key(input.event).filter(|_| !input.shell.is_event_captured()) else {
            return;
        };
        let message = self
            .on_key
            .as_ref()
            .filter(|_| focus.0)
            .and_then(|on_key| on_key(key));
        let toggles_list = focus.0 && is_a_press(key);
        if self.has_a_list && (toggles_list || key == Named::Escape || message.is_some()) {
            // The toolkit opens and closes a list only at a click. One that lands nowhere only closes it.
            let bounds = content.bounds();
            let cursor = if toggles_list {
                mouse::Cursor::Available(bounds.center())
            } else {
                mouse::Cursor::Unavailable
            };
            let event = &Event::Mouse(mouse::Event::ButtonPressed(mouse::Button::Left));
            content.send(
                &mut Input {
                    event,
                    cursor,
                    clipboard: input.clipboard,
                    shell: input.shell,
                },
                &bounds,
            );
            input.shell.invalidate_layout();
            input.shell.request_redraw();
        }
        if let Some(message) = message {
            input.shell.publish(message);
            input.shell.capture_event();
        }
    }

    fn operate(&self, focus: &mut Focus, bounds: Rectangle, operation: &mut dyn Operation) {
        match self.on_key {
            Some(_) => operation.focusable(Some(&CONTROL), bounds, focus),
            None => focus.unfocus(),
        }
    }

    fn draw_over(&self, focus: &Focus, bounds: Rectangle, renderer: &mut Renderer, theme: &Theme) {
        if focus.0 && self.on_key.is_some() {
            draw_focus(bounds, renderer, theme);
        }
    }
}
