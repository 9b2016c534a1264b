//! The small window that stays on top while an agent has the computer.

use iced::widget::{column, container, row};
use iced::window::{self, Level, Position};
use iced::{Center, Element, Fill, Point, Size, padding};

use super::line::line;
use super::style::{self, WARNING};
use super::widgets::{dot, stop_button};

pub const TITLE: &str = "Agent at work";
const SIZE: Size = Size::new(340., 50.);

pub fn settings() -> window::Settings {
    window::Settings {
        size: SIZE,
        position: Position::SpecificWith(|size, screen| {
            Point::new(
                (screen.width - size.width) / 2.,
                screen.height - size.height - 96.,
            )
        }),
        visible: !errand_platform::window::OVERLAY_OPENS_HIDDEN,
        resizable: false,
        decorations: false,
        level: Level::AlwaysOnTop,
        exit_on_close_request: false,
        platform_specific: errand_platform::window::overlay(),
        ..window::Settings::default()
    }
}

/// Its one message means Stop.
pub fn view<'a>(stop_key: &str) -> Element<'a, ()> {
    let words = column![
        line(super::tray::IN_USE).strong(),
        line(format!("{stop_key} stops it")).small()
    ];
    container(
        row![dot(WARNING), words, stop_button(())]
            .spacing(10)
            .align_y(Center),
    )
    .padding(padding::left(14).right(8))
    .center_y(Fill)
    .style(style::overlay)
    .into()
}
