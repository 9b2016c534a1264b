//! The small parts that every screen is made of.

use std::time::Duration;

use iced::widget::text::{IntoFragment, Wrapping};
use iced::widget::{
    Button, Column, Container, Scrollable, Text, TextInput, button, column, container, row,
    scrollable, space, text, text_input, toggler, tooltip,
};
use iced::{Center, Element, Fill};
pub use lucide_icons::Icon;

use super::style::{self, MUTED, Tone};
use super::theme::{self, COLUMN, LARGE, SMALL};

pub fn icon<'a>(icon: Icon) -> Text<'a> {
    text(char::from(icon))
        .font(theme::ICONS)
        .size(LARGE)
        .line_height(1.)
}

pub fn prose<'a>(words: impl IntoFragment<'a>) -> Text<'a> {
    text(words).wrapping(Wrapping::WordOrGlyph)
}

pub fn strong<'a>(words: impl IntoFragment<'a>) -> Text<'a> {
    prose(words).font(theme::STRONG)
}

pub fn small<'a>(words: impl IntoFragment<'a>) -> Text<'a> {
    prose(words).size(SMALL).style(style::toned(MUTED))
}

pub fn code<'a, Message: 'a>(words: impl IntoFragment<'a>) -> Container<'a, Message> {
    container(prose(words).font(theme::CODE).size(SMALL))
        .padding([8, 12])
        .width(Fill)
        .style(style::inset)
}

pub fn dot<'a, Message: 'a>(tone: Tone) -> Container<'a, Message> {
    container(space())
        .width(8)
        .height(8)
        .style(style::dot(tone))
}

pub fn hairline<'a, Message: 'a>() -> Element<'a, Message> {
    container(space())
        .width(Fill)
        .height(1)
        .style(style::hairline)
        .into()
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

pub fn stop_button<'a, Message: Clone + 'a>(message: Message) -> Element<'a, Message> {
    button(
        row![icon(Icon::CircleStop), text("Stop").font(theme::STRONG)]
            .spacing(6)
            .align_y(Center),
    )
    .padding([6, 12])
    .style(style::danger_button)
    .on_press(message)
    .into()
}

pub fn tip<'a, Message: 'a>(
    content: impl Into<Element<'a, Message>>,
    shown: impl Into<Element<'a, Message>>,
) -> Element<'a, Message> {
    let shown = container(shown)
        .padding([6, 8])
        .max_width(360)
        .style(style::floating);
    tooltip(content, shown, tooltip::Position::Bottom)
        .gap(4)
        .delay(Duration::from_millis(300))
        .into()
}

/// Its meaning is its tooltip and its id. With no message, it is disabled.
pub fn icon_button<'a, Message: Clone + 'a>(
    symbol: Icon,
    meaning: impl Into<String>,
    message: impl Into<Option<Message>>,
) -> Element<'a, Message> {
    let (meaning, button) = (
        meaning.into(),
        button(icon(symbol))
            .padding(7)
            .style(style::quiet_button(false))
            .on_press_maybe(message.into()),
    );
    tip(
        container(button).id(meaning.clone()),
        text(meaning).size(SMALL),
    )
}

/// A row of a menu or a list.
pub fn entry<'a, Message: 'a>(symbol: Option<Icon>, label: impl AsRef<str>) -> Button<'a, Message> {
    let symbol =
        container(symbol.map(|symbol| icon(symbol).style(style::toned(MUTED)))).width(LARGE);
    button(
        row![symbol, super::line::line(label)]
            .spacing(8)
            .align_y(Center),
    )
    .padding([7, 8])
    .width(Fill)
    .style(style::quiet_button(false))
}

pub fn link<'a, Message: 'a>(label: impl IntoFragment<'a>) -> Button<'a, Message> {
    button(prose(label).size(SMALL))
        .padding(0)
        .style(style::link)
}

pub fn tag<'a, Message: 'a>(label: impl IntoFragment<'a>, tone: Tone) -> Container<'a, Message> {
    container(
        text(label)
            .size(SMALL)
            .wrapping(Wrapping::None)
            .style(style::toned(tone)),
    )
    .padding([1, 6])
    .style(style::pill)
}

pub fn meter<'a, Message: 'a>(share: f32) -> Element<'a, Message> {
    iced::widget::progress_bar(0.0..=1., share)
        .girth(4)
        .style(style::meter)
        .into()
}

pub fn picker<'a, Message: Clone + 'a>(
    hint: &str,
    labels: Vec<String>,
    chosen: Option<String>,
    picked: impl Fn(String) -> Message + 'a,
) -> Element<'a, Message> {
    iced::widget::pick_list(labels, chosen, picked)
        .placeholder(hint)
        .padding([6, 10])
        .style(style::picker)
        .menu_style(style::picker_menu)
        .into()
}

/// Floats over whatever it is stacked on, and scrolls if it must.
pub fn popover<'a, Message: Clone + 'a>(
    content: impl Into<Element<'a, Message>>,
    width: f32,
) -> Container<'a, Message> {
    let content = slim_scroller(container(content).padding(6)).height(iced::Shrink);
    container(iced::widget::opaque(
        container(content).width(width).style(style::floating),
    ))
    .width(Fill)
    .height(Fill)
    .padding([4, 16])
}

/// Takes every click that misses what it holds.
pub fn backdrop<'a, Message: Clone + 'a>(
    content: impl Into<Element<'a, Message>>,
    close: Message,
) -> Element<'a, Message> {
    iced::widget::opaque(iced::widget::mouse_area(content).on_press(close))
}

pub fn field<'a, Message: Clone + 'a>(hint: &str, value: &str) -> TextInput<'a, Message> {
    text_input(hint, value).padding([6, 10]).style(style::field)
}

pub fn switch<'a, Message: 'a>(
    on: bool,
    toggled: impl Fn(bool) -> Message + 'a,
) -> Element<'a, Message> {
    toggler(on)
        .size(20)
        .on_toggle(toggled)
        .style(style::switch)
        .into()
}

/// One of a few.
pub fn segments<'a, Message: Clone + 'a>(
    choices: impl IntoIterator<Item = (&'a str, bool, Message)>,
) -> Element<'a, Message> {
    let segment = |(label, chosen, message): (&'a str, bool, Message)| {
        let segment = button(text(label).wrapping(Wrapping::None))
            .padding([4, 10])
            .on_press(message);
        if chosen {
            segment.style(style::plain_button)
        } else {
            segment.style(style::quiet_button(false))
        }
        .into()
    };
    container(row(choices.into_iter().map(segment)).spacing(2).wrap())
        .padding(2)
        .style(style::inset)
        .into()
}

/// Entries, each with a button that removes it.
pub fn chips<'a, Message: Clone + 'a>(
    entries: impl IntoIterator<Item = (String, Message)>,
) -> Element<'a, Message> {
    let chip = |(entry, remove): (String, Message)| {
        let cross = button(icon(Icon::X).size(SMALL))
            .padding(4)
            .style(style::quiet_button(false))
            .on_press(remove);
        container(
            row![text(entry).size(SMALL).wrapping(Wrapping::None), cross]
                .spacing(2)
                .align_y(Center),
        )
        .padding(iced::padding::all(2).left(8))
        .style(style::inset)
        .into()
    };
    row(entries.into_iter().map(chip))
        .spacing(4)
        .wrap()
        .vertical_spacing(4)
        .into()
}

/// A name and what it means, with its control beside them.
pub fn labelled<'a, Message: 'a>(
    name: impl IntoFragment<'a>,
    meaning: impl Into<String>,
    control: impl Into<Element<'a, Message>>,
) -> Element<'a, Message> {
    let meaning = Some(meaning.into())
        .filter(|meaning| !meaning.is_empty())
        .map(small);
    row![
        column![prose(name), meaning].spacing(2).width(Fill),
        control.into()
    ]
    .spacing(16)
    .align_y(Center)
    .into()
}

/// Rows on one raised surface, under a heading.
pub fn group<'a, Message: 'a>(
    heading: &'a str,
    rows: impl IntoIterator<Item = Element<'a, Message>>,
) -> Element<'a, Message> {
    let rows = rows
        .into_iter()
        .flat_map(|row| {
            [
                hairline(),
                container(row).padding([12, 16]).width(Fill).into(),
            ]
        })
        .skip(1);
    column![
        (!heading.is_empty()).then(|| strong(heading)),
        container(Column::with_children(rows)).style(style::raised)
    ]
    .spacing(8)
    .into()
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

/// Scrolls, with its content in a centred reading column.
pub fn reading_column<'a, Message: 'a>(
    content: impl Into<Element<'a, Message>>,
) -> Scrollable<'a, Message> {
    slim_scroller(
        container(container(content).width(Fill).max_width(COLUMN))
            .center_x(Fill)
            .padding([8, 16]),
    )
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

/// The time today, and otherwise the day.
pub fn when(milliseconds: i64) -> String {
    let zone = jiff::tz::TimeZone::system();
    let then = jiff::Timestamp::from_millisecond(milliseconds)
        .unwrap_or_default()
        .to_zoned_datetime(zone.clone());
    then.strftime(
        if then.date() == jiff::Timestamp::now().to_zoned_datetime(zone).date() {
            "%H:%M"
        } else {
            "%-d %b"
        },
    )
    .to_string()
}

pub fn span_of(seconds: u64) -> String {
    match seconds {
        0..60 => format!("{seconds} s"),
        60..3_600 => format!("{} min {} s", seconds / 60, seconds % 60),
        _ => format!("{} h {} min", seconds / 3_600, seconds / 60 % 60),
    }
}

/// Such as "1 tab" and "2 tabs".
pub fn counted(count: usize, unit: &str) -> String {
    format!("{count} {unit}{}", if count == 1 { "" } else { "s" })
}

/// Those that are not empty, with dots between them.
pub fn dotted(parts: impl IntoIterator<Item = String>) -> String {
    parts
        .into_iter()
        .filter(|part| !part.is_empty())
        .collect::<Vec<_>>()
        .join(" · ")
}
