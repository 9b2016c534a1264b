//! The list of sessions.

use iced::widget::{Column, button, column, container, row, space, text};
use iced::{Center, Element, Fill, padding};

use super::style::{self, ACCENT, SUCCESS};
use super::widgets::{Icon, dot, icon, one_line, slim_scroller, small, strong, when};
use crate::hub::{SessionId, SessionView, Snapshot};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Place {
    Welcome,
    Session(SessionId),
    Settings,
}

pub fn view(snapshot: &Snapshot, current: Place, width: f32) -> Element<'_, Place> {
    let section = |heading: &'static str, live: bool| {
        let sessions: Vec<_> = snapshot
            .sessions
            .iter()
            .filter(|session| session.is_live == live)
            .map(|session| entry(snapshot, session, current))
            .collect();
        (!sessions.is_empty()).then(|| {
            column![
                container(small(heading)).padding(padding::all(8).bottom(4)),
                Column::with_children(sessions).spacing(2)
            ]
        })
    };
    let none = snapshot.sessions.is_empty().then(|| container(small("No sessions yet")).padding(8));
    let link = |symbol, label, place| {
        button(row![icon(symbol), text(label)].spacing(8).align_y(Center))
            .padding(8)
            .width(Fill)
            .style(style::quiet_button(current == place))
            .on_press(place)
    };
    let name = container(strong("Errand").size(super::theme::LARGE)).padding(padding::all(16).bottom(8));
    let sessions =
        slim_scroller(column![none, section("Connected", true), section("Earlier", false)].spacing(8).padding([0, 8]));
    let links = column![
        link(Icon::Plug, "Connect an agent", Place::Welcome),
        link(Icon::Settings, "Settings", Place::Settings)
    ]
    .spacing(2)
    .padding(8);
    container(column![name, sessions, links]).width(width).height(Fill).style(style::sidebar).into()
}

fn entry<'a>(snapshot: &Snapshot, session: &'a SessionView, current: Place) -> Element<'a, Place> {
    let (record, place) = (&session.record, Place::Session(session.record.id));
    let waits = snapshot.asks.iter().any(|ask| ask.session == Some(record.id));
    let folder = record.folder.file_name().unwrap_or_default().to_string_lossy();
    let second = if waits { small("Waiting for you").style(style::toned(ACCENT)) } else { small(folder) };
    let mark: Element<'_, Place> = match (waits, session.is_live) {
        (true, _) => dot(ACCENT).into(),
        (_, true) => dot(SUCCESS).into(),
        _ => small(when(record.started)).into(),
    };
    let line = row![column![one_line(text(&record.agent)), one_line(second)].spacing(1), space().width(8), mark]
        .align_y(Center);
    button(line).padding(8).width(Fill).style(style::quiet_button(current == place)).on_press(place).into()
}
