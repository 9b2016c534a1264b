//! Stands in for what a page opens outside its picture, next to the field or the pointer.

mod calendar;
mod colours;
mod list;
mod right_click;

use iced::widget::{column, container};
use iced::{Bottom, Element, Fill, Rectangle, Shrink, Size, Task, clipboard, padding};
use jiff::civil::DateTime;

use crate::browser::{PersonInput, PickedKind, Picker, PickerArea};
use crate::ui::design::widgets::{MENU_ITEM_HEIGHT, POPOVER_PADDING, backdrop, focus_in, popover};

/// The id of the item that has the focus at first.
const CURRENT: &str = "current choice";
const TALLEST_MENU: f32 = 340.;
const GAP: f32 = 2.;

pub struct OpenPicker {
    pub picker: Picker,
    area: Option<PickerArea>,
    /// The month that a calendar shows, and the day and time that are chosen in it so far.
    moment: DateTime,
    typed_colour: String,
}

#[derive(Clone)]
pub enum Message {
    /// The panel handles this itself.
    Send(Vec<PersonInput>),
    Copy(String),
    Paste,
    MomentChanged(DateTime),
    ColourEdited(String),
}

/// What a picker shows, and the room that it wants.
struct Popup<'a> {
    content: Element<'a, Message>,
    size: Size,
}

impl<'a> Popup<'a> {
    fn menu(items: Vec<Element<'a, Message>>, width: f32) -> Self {
        let height = items.len() as f32 * MENU_ITEM_HEIGHT + 2. * POPOVER_PADDING;
        Self {
            content: column(items).into(),
            size: Size::new(width, height.min(TALLEST_MENU)),
        }
    }
}

impl Message {
    fn close() -> Self {
        Self::close_and([])
    }

    fn close_and(inputs: impl IntoIterator<Item = PersonInput>) -> Self {
        Self::Send(
            [PersonInput::Pick(None)]
                .into_iter()
                .chain(inputs)
                .collect(),
        )
    }

    fn value(value: String) -> Self {
        Self::Send(vec![PersonInput::PickValue(value)])
    }
}

impl OpenPicker {
    pub fn open(picker: Picker, area: Option<PickerArea>) -> (Self, Task<Message>) {
        let field = match &picker {
            Picker::Field(field) => Some(field),
            _ => None,
        };
        let open = Self {
            moment: field.map(calendar::first_moment).unwrap_or_default(),
            typed_colour: field.map(|field| field.value.clone()).unwrap_or_default(),
            picker,
            area,
        };
        (open, focus_in(CURRENT))
    }

    pub fn update(&mut self, message: Message) -> Task<Message> {
        match message {
            Message::Send(_) => {}
            Message::Copy(text) => {
                return clipboard::write(text).chain(Task::done(Message::close()));
            }
            Message::Paste => {
                return clipboard::read()
                    .map(|text| Message::close_and(text.map(PersonInput::Text)));
            }
            Message::MomentChanged(moment) => self.moment = moment,
            Message::ColourEdited(typed) => self.typed_colour = typed,
        }
        Task::none()
    }

    /// `page` is where the page is drawn in the room, and `scale` is its points to a CSS pixel.
    pub fn view(&self, room: Size, page: Rectangle, scale: f32) -> Option<Element<'_, Message>> {
        let at = self.area.map(|area| Rectangle {
            x: page.x + area.x * scale,
            y: page.y + area.y * scale,
            width: area.width * scale,
            height: area.height * scale,
        });
        let popup = match &self.picker {
            Picker::List(options) => list::popup(options, at.map_or(0., |at| at.width)),
            Picker::Field(field) if field.kind == PickedKind::Color => {
                colours::popup(&self.typed_colour)
            }
            Picker::Field(field) => calendar::popup(field, self.moment),
            Picker::Menu(target) => right_click::popup(target, self.area),
            // The system's own dialog chooses files.
            Picker::Files { .. } => return None,
        };
        let middle = Rectangle {
            x: (room.width - popup.size.width) / 2.,
            ..Rectangle::default()
        };
        Some(backdrop(
            placed(popup, at.unwrap_or(middle), room),
            Message::close(),
        ))
    }
}

/// It goes below its field, or else above it, or else over it.
fn placed(popup: Popup<'_>, at: Rectangle, room: Size) -> Element<'_, Message> {
    let Size { width, height } = popup.size.min(room);
    let left = at.x.min(room.width - width).max(0.);
    let below = (at.y + at.height + GAP).max(0.);
    let above = (at.y - GAP).min(room.height);
    let surface = popover(popup.content, width).max_height(height);
    let surface = container(surface.padding(0).height(Shrink))
        .width(Fill)
        .height(Fill);
    if below + height <= room.height {
        surface.padding(padding::left(left).top(below)).into()
    } else if height <= above {
        surface
            .padding(padding::left(left).bottom(room.height - above))
            .align_y(Bottom)
            .into()
    } else {
        surface.padding(padding::left(left)).align_y(Bottom).into()
    }
}
