//! The widget that draws a page's live picture and, while the person drives, takes their input.

use iced::advanced::image::{self, FilterMethod, Renderer as _};
use iced::advanced::input_method::{self, InputMethod};
use iced::advanced::renderer::{Quad, Renderer as _, Style};
use iced::advanced::widget::{Id, Operation, Tree, tree};
use iced::advanced::{Clipboard, Layout, Shell, Widget, layout};
use iced::mouse::Cursor;
use iced::{
    Border, Color, Event, Length, Point, Rectangle, Renderer, Size, Theme, keyboard, window,
};

use super::page_input::{InputState, key_input};
use crate::browser::PersonInput;
use crate::ui::design::theme::tokens;

pub const PAGE: Id = Id::new("the page");

/// The width of the line around a page that is driven.
const OUTLINE: f32 = 2.;

pub struct PageWidget<'a> {
    pub picture: &'a image::Handle,
    /// The size at which each of the picture's pixels is one of the screen's.
    pub natural_size: Size,
    /// In CSS pixels.
    pub page_size: Size,
    pub is_driven: bool,
    pub takes_input: bool,
}

/// Gives the largest size at which the page and its outline fit into the room.
pub fn fitted(page: Size, room: Size) -> Size {
    let scale_for_width = (room.width - 2. * OUTLINE) / page.width;
    let scale_for_height = (room.height - 2. * OUTLINE) / page.height;
    page * scale_for_width.min(scale_for_height)
}

/// The picture is as large as fits, and centred at the top.
pub fn placed(page: Size, room: Size) -> Rectangle {
    centred(fitted(page, room), room)
}

fn centred(size: Size, room: Size) -> Rectangle {
    Rectangle::new(Point::new((room.width - size.width) / 2., OUTLINE), size)
}

impl PageWidget<'_> {
    fn picture_bounds(&self, bounds: Rectangle) -> Rectangle {
        let mut size = fitted(self.page_size, bounds.size());
        // Scaling by a pixel or two would only blur it.
        if (size.width - self.natural_size.width).abs() < OUTLINE {
            size = self.natural_size;
        }
        let corner = bounds.position() + (centred(size, bounds.size()).position() - Point::ORIGIN);
        Rectangle::new(Point::new(corner.x.round(), corner.y.round()), size)
    }

    fn outline(&self, theme: &Theme, state: &InputState) -> Border {
        let tokens = tokens(theme);
        let color = if self.is_driven && !state.has_lost_focus {
            tokens.accent
        } else {
            tokens.border
        };
        let width = if self.is_driven { OUTLINE } else { 1. };
        Border {
            color,
            width,
            radius: width.into(),
        }
    }
}

impl Widget<PersonInput, Theme, Renderer> for PageWidget<'_> {
    fn size(&self) -> Size<Length> {
        Size::new(Length::Fill, Length::Fill)
    }

    fn tag(&self) -> tree::Tag {
        tree::Tag::of::<InputState>()
    }

    fn state(&self) -> tree::State {
        tree::State::new(InputState::default())
    }

    fn layout(&mut self, _: &mut Tree, _: &Renderer, limits: &layout::Limits) -> layout::Node {
        layout::Node::new(limits.max())
    }

    fn operate(
        &mut self,
        tree: &mut Tree,
        layout: Layout<'_>,
        _: &Renderer,
        operation: &mut dyn Operation,
    ) {
        if self.is_driven && self.takes_input {
            operation.focusable(
                Some(&PAGE),
                layout.bounds(),
                tree.state.downcast_mut::<InputState>(),
            );
        }
    }

    fn draw(
        &self,
        tree: &Tree,
        renderer: &mut Renderer,
        theme: &Theme,
        _: &Style,
        layout: Layout<'_>,
        _: Cursor,
        _: &Rectangle,
    ) {
        let bounds = self.picture_bounds(layout.bounds());
        let border = self.outline(theme, tree.state.downcast_ref());
        let outline = Quad {
            bounds: bounds.expand(border.width),
            border,
            ..Quad::default()
        };
        renderer.fill_quad(outline, Color::TRANSPARENT);

        let filter = if bounds.size() == self.natural_size {
            FilterMethod::Nearest
        } else {
            FilterMethod::Linear
        };
        let picture = image::Image::new(self.picture.clone())
            .filter_method(filter)
            .snap(true);
        renderer.draw_image(picture, bounds, bounds);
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
        let state = tree.state.downcast_mut::<InputState>();
        if !self.is_driven || !self.takes_input {
            *state = InputState::default();
            return;
        }
        match event {
            // A click is not captured, since the address bar must see it to give up the keys.
            Event::Mouse(event) => {
                let picture = self.picture_bounds(layout.bounds());
                if let Some(input) = state.mouse_input(event, cursor, picture, self.page_size) {
                    shell.publish(input);
                }
            }
            Event::Keyboard(keyboard::Event::ModifiersChanged(modifiers)) => {
                state.modifiers = *modifiers
            }
            _ if state.has_lost_focus => {}
            Event::Keyboard(event) => {
                if let Some(input) = key_input(event, clipboard) {
                    shell.publish(input);
                    shell.capture_event();
                }
            }
            Event::InputMethod(input_method::Event::Commit(text)) => {
                shell.publish(PersonInput::Text(text.clone()));
                shell.capture_event();
            }
            Event::InputMethod(input_method::Event::Preedit(text, _)) => {
                state.composing.clone_from(text);
                shell.request_redraw();
            }
            Event::Window(window::Event::RedrawRequested(_)) => {
                shell.request_input_method(&input_method_for(state))
            }
            _ => {}
        }
    }
}

fn input_method_for(state: &InputState) -> InputMethod<&str> {
    let preedit = input_method::Preedit {
        content: state.composing.as_str(),
        selection: None,
        text_size: None,
    };
    InputMethod::Enabled {
        cursor: Rectangle::new(state.caret, Size::new(1., 16.)),
        purpose: input_method::Purpose::Normal,
        preedit: Some(preedit),
    }
}
