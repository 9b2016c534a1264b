//! Widgets that arrange others: groups, banners, scrollers and what floats over them.

use std::time::Duration;

use iced::advanced::widget::Id;
use iced::widget::text::IntoFragment;
use iced::widget::{
    Column, Container, Scrollable, column, container, mouse_area, opaque, row, scrollable, space,
    tooltip,
};
use iced::{Center, Element, Fill, Shrink};

use super::{Icon, icon, prose, small, strong};
use crate::ui::design::style::{self, MUTED, Tone};
use crate::ui::design::theme::COLUMN;

/// The id of a screen's [`reading_column`], which the keys scroll.
pub const READING: Id = Id::new("the reading column");
/// It takes this id instead while it is anchored at its end.
pub const READING_FROM_END: Id = Id::new("the reading column, from its end");
/// The id of what a [`backdrop`] holds.
pub const LAYER: Id = Id::new("the layer");

pub const POPOVER_PADDING: f32 = 6.;

const TOOLTIP_DELAY: Duration = Duration::from_millis(300);

pub fn hairline<'a, Message: 'a>() -> Element<'a, Message> {
    container(space())
        .width(Fill)
        .height(1)
        .style(style::hairline)
        .into()
}

/// Shows a name and what it means, with its control beside them. An empty meaning is left out.
pub fn labelled<'a, Message: 'a>(
    name: impl IntoFragment<'a>,
    meaning: impl Into<String>,
    control: impl Into<Element<'a, Message>>,
) -> Element<'a, Message> {
    let meaning = meaning.into();
    let meaning = (!meaning.is_empty()).then(|| small(meaning));
    let label = column![prose(name), meaning].spacing(2).width(Fill);
    row![label, control.into()]
        .spacing(16)
        .align_y(Center)
        .into()
}

/// Puts rows on one raised surface. An empty heading is left out.
pub fn group<'a, Message: 'a>(
    heading: &'a str,
    rows: impl IntoIterator<Item = Element<'a, Message>>,
) -> Element<'a, Message> {
    let heading = (!heading.is_empty()).then(|| strong(heading));
    let rows = rows
        .into_iter()
        .map(|row| container(row).padding([12, 16]).width(Fill).into());
    let surface = container(divided(rows)).style(style::raised);
    column![heading, surface].spacing(8).into()
}

/// Stacks rows with a hairline between each two.
pub fn divided<'a, Message: 'a>(
    rows: impl IntoIterator<Item = Element<'a, Message>>,
) -> Column<'a, Message> {
    column(rows.into_iter().flat_map(|row| [hairline(), row]).skip(1))
}

pub fn banner<'a, Message: 'a>(
    symbol: Icon,
    tone: Tone,
    words: impl IntoFragment<'a>,
    action: Option<Element<'a, Message>>,
) -> Element<'a, Message> {
    let line = row![
        icon(symbol).style(style::toned(tone)),
        prose(words).width(Fill),
        action
    ]
    .spacing(12)
    .align_y(Center);
    container(line)
        .padding([8, 12])
        .width(Fill)
        .style(style::tinted(tone))
        .into()
}

pub fn empty_state<'a, Message: 'a>(
    symbol: Icon,
    title: &'a str,
    words: impl IntoFragment<'a>,
) -> Element<'a, Message> {
    let lines = column![
        icon(symbol).size(28).style(style::toned(MUTED)),
        strong(title),
        small(words).center()
    ];
    container(lines.spacing(8).align_x(Center).max_width(360))
        .center(Fill)
        .padding(16)
        .into()
}

/// Scrolls, with its content in a centred reading column.
pub fn reading_column<'a, Message: 'a>(
    content: impl Into<Element<'a, Message>>,
) -> Scrollable<'a, Message> {
    let column = container(content).width(Fill).max_width(COLUMN);
    slim_scroller(container(column).center_x(Fill).padding([8, 16])).id(READING)
}

pub fn slim_scroller<'a, Message: 'a>(
    content: impl Into<Element<'a, Message>>,
) -> Scrollable<'a, Message> {
    let bar = scrollable::Scrollbar::new()
        .width(6)
        .scroller_width(6)
        .margin(2);
    scrollable(content)
        .direction(scrollable::Direction::Vertical(bar))
        .style(style::scroller)
        .height(Fill)
}

/// Scrolls sideways where its content is wider than its room.
pub fn sideways<'a, Message: 'a>(
    content: impl Into<Element<'a, Message>>,
) -> Scrollable<'a, Message> {
    let bar = scrollable::Scrollbar::new()
        .width(4)
        .scroller_width(4)
        .margin(1);
    scrollable(content)
        .direction(scrollable::Direction::Horizontal(bar))
        .style(style::scroller)
        .width(Fill)
}

pub fn with_tooltip<'a, Message: 'a>(
    content: impl Into<Element<'a, Message>>,
    tip: impl Into<Element<'a, Message>>,
) -> Element<'a, Message> {
    let tip = container(tip)
        .padding([6, 8])
        .max_width(360)
        .style(style::floating);
    tooltip(content, tip, tooltip::Position::Bottom)
        .gap(4)
        .delay(TOOLTIP_DELAY)
        .into()
}

/// Floats over whatever it is stacked on, and scrolls if it must.
pub fn popover<'a, Message: Clone + 'a>(
    content: impl Into<Element<'a, Message>>,
    width: f32,
) -> Container<'a, Message> {
    let content = slim_scroller(container(content).padding(POPOVER_PADDING)).height(Shrink);
    let surface = container(content).width(width).style(style::floating);
    container(opaque(surface))
        .width(Fill)
        .height(Fill)
        .padding([4, 16])
}

/// Takes every click that misses what it holds, and keeps the keyboard's focus within that.
pub fn backdrop<'a, Message: Clone + 'a>(
    content: impl Into<Element<'a, Message>>,
    on_click: Message,
) -> Element<'a, Message> {
    let area = mouse_area(container(content).id(LAYER));
    opaque(area.on_press(on_click.clone()).on_right_press(on_click))
}
