//! The small window that stays on top while an agent has the computer.

use iced::widget::{column, container, row};
use iced::window::{self, Level, Position};
use iced::{Center, Element, Fill, Point, Size, Task, padding};

use super::IN_USE;
use crate::ui::design::style::{self, WARNING};
use crate::ui::design::widgets::{dot, line, stop_button};

pub const TITLE: &str = "Agent at work";
const SIZE: Size = Size::new(340., 50.);
const BOTTOM_MARGIN: f32 = 96.;

#[derive(Default)]
pub struct Pill {
    window: Option<window::Id>,
}

impl Pill {
    pub fn set_shown<Message: Send + 'static>(&mut self, is_shown: bool) -> Task<Message> {
        if !is_shown {
            return self.window.take().map_or_else(Task::none, window::close);
        }
        if self.window.is_some() {
            return Task::none();
        }

        let (id, opened) = window::open(settings());
        self.window = Some(id);
        let show =
            move |raw_id| window::run(id, move |_| errand_platform::window::show_overlay(raw_id));
        opened.then(window::raw_id::<()>).then(show).discard()
    }
}

fn settings() -> window::Settings {
    window::Settings {
        size: SIZE,
        position: Position::SpecificWith(bottom_centre),
        visible: !errand_platform::window::OVERLAY_OPENS_HIDDEN,
        resizable: false,
        decorations: false,
        level: Level::AlwaysOnTop,
        exit_on_close_request: false,
        platform_specific: errand_platform::window::overlay(),
        ..window::Settings::default()
    }
}

fn bottom_centre(size: Size, screen: Size) -> Point {
    let left = (screen.width - size.width) / 2.;
    let top = screen.height - size.height - BOTTOM_MARGIN;
    Point::new(left, top)
}

pub fn view<'a, Message: Clone + 'a>(stop_key: &str, on_stop: Message) -> Element<'a, Message> {
    let words = column![
        line(IN_USE).strong(),
        line(format!("{stop_key} stops it")).small()
    ];
    let content = row![dot(WARNING), words, stop_button(on_stop)];
    container(content.spacing(10).align_y(Center))
        .padding(padding::left(14).right(8))
        .center_y(Fill)
        .style(style::overlay)
        .into()
}
