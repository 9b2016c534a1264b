//! Buttons, by role.

use iced::widget::button::{Status, Style};
use iced::widget::text::{IntoFragment, Wrapping};
use iced::widget::{self, container, row, text};
use iced::{Center, Element, Fill, Length, Padding, Theme};

use super::{Icon, icon, line, pressable, prose, with_tooltip};
use crate::ui::design::style::{self, MUTED};
use crate::ui::design::theme::{self, LARGE, SMALL};

pub const MENU_ITEM_HEIGHT: f32 = 32.;

/// The toolkit's button, which the keyboard can also press.
pub struct Button<'a, Message> {
    drawn: widget::Button<'a, Message>,
    on_press: Option<Message>,
}

pub fn button<'a, Message>(content: impl Into<Element<'a, Message>>) -> Button<'a, Message> {
    Button {
        drawn: widget::Button::new(content),
        on_press: None,
    }
}

impl<'a, Message> Button<'a, Message> {
    pub fn padding(mut self, padding: impl Into<Padding>) -> Self {
        self.drawn = self.drawn.padding(padding);
        self
    }

    pub fn width(mut self, width: impl Into<Length>) -> Self {
        self.drawn = self.drawn.width(width);
        self
    }

    pub fn style(mut self, style: impl Fn(&Theme, Status) -> Style + 'a) -> Self {
        self.drawn = self.drawn.style(style);
        self
    }

    pub fn on_press(self, message: Message) -> Self {
        self.on_press_maybe(Some(message))
    }

    pub fn on_press_maybe(self, on_press: Option<Message>) -> Self {
        Self { on_press, ..self }
    }
}

impl<'a, Message: Clone + 'a> From<Button<'a, Message>> for Element<'a, Message> {
    fn from(Button { drawn, on_press }: Button<'a, Message>) -> Self {
        pressable(drawn.on_press_maybe(on_press.clone()), on_press)
    }
}

pub fn plain_button<'a, Message: 'a>(label: impl IntoFragment<'a>) -> Button<'a, Message> {
    button(text(label).wrapping(Wrapping::None))
        .padding([6, 12])
        .style(style::plain_button)
}

pub fn main_button<'a, Message: 'a>(label: &'a str) -> Button<'a, Message> {
    button(text(label).font(theme::STRONG).wrapping(Wrapping::None))
        .padding([6, 12])
        .style(style::main_button)
}

pub fn danger_button<'a, Message: 'a>(label: &'a str) -> Button<'a, Message> {
    plain_button(label).style(style::danger_button)
}

pub fn stop_button<'a, Message: Clone + 'a>(message: Message) -> Element<'a, Message> {
    let label = row![icon(Icon::CircleStop), text("Stop").font(theme::STRONG)];
    button(label.spacing(6).align_y(Center))
        .padding([6, 12])
        .style(style::danger_button)
        .on_press(message)
        .into()
}

/// `meaning` is both its tooltip and its id. Without a message, it is disabled.
pub fn icon_button<'a, Message: Clone + 'a>(
    symbol: Icon,
    meaning: impl Into<String>,
    message: impl Into<Option<Message>>,
) -> Element<'a, Message> {
    let meaning = meaning.into();
    // Some icons reach below a tight line, and the renderer would leave that edge behind.
    let button = button(icon(symbol).line_height(1.25))
        .padding([5, 7])
        .style(style::quiet_button(false))
        .on_press_maybe(message.into());
    with_tooltip(
        container(button).id(meaning.clone()),
        text(meaning).size(SMALL),
    )
}

/// A row of a menu or a list. One without an icon leaves the room for it.
pub fn menu_item<'a, Message: 'a>(
    symbol: Option<Icon>,
    label: impl AsRef<str>,
) -> Button<'a, Message> {
    let symbol = symbol.map(|symbol| icon(symbol).style(style::toned(MUTED)));
    let content = row![container(symbol).width(LARGE), line(label)];
    button(content.spacing(8).height(MENU_ITEM_HEIGHT).align_y(Center))
        .padding([0, 8])
        .width(Fill)
        .style(style::quiet_button(false))
}

pub fn link<'a, Message: 'a>(label: impl IntoFragment<'a>) -> Button<'a, Message> {
    button(prose(label).size(SMALL))
        .padding(0)
        .style(style::link)
}

/// A heading that opens and closes what follows it.
pub fn disclosure<'a, Message: 'a>(label: &'a str, is_open: bool) -> Button<'a, Message> {
    let arrow = if is_open {
        Icon::ChevronDown
    } else {
        Icon::ChevronRight
    };
    menu_item(Some(arrow), label)
}
