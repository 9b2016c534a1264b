//! The list of sessions, and the way to every other screen.

use std::sync::Arc;

use iced::widget::{button, column, container, row, text};
use iced::{Center, Element, Fill, Task, padding};

use super::line::line;
use super::on_hub;
use super::style::{self, ACCENT, MUTED, SUCCESS};
use super::widgets::{
    self, Icon, dot, dotted, field, icon, slim_scroller, small, strong, tag, when,
};
use crate::hub::{Hub, SessionId, SessionView, Snapshot};

/// Older ones are found by searching.
const SHOWN: usize = 100;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Place {
    Welcome,
    NewConversation,
    Inbox,
    Session(SessionId),
    Settings,
}

#[derive(Default)]
pub struct Sidebar {
    words: String,
    /// The conversations whose messages hold the words.
    found: Vec<SessionId>,
}

#[derive(Clone)]
pub enum Message {
    Go(Place),
    Search(String),
    Found(String, Vec<SessionId>),
}

impl Sidebar {
    pub fn update(&mut self, message: Message, hub: &Arc<Hub>) -> Task<Message> {
        match message {
            Message::Search(words) => {
                self.words.clone_from(&words);
                return on_hub(hub, |hub| async move {
                    Message::Found(words.clone(), hub.conversations_with(&words).await)
                });
            }
            Message::Found(words, found) if words == self.words => self.found = found,
            Message::Found(..) | Message::Go(_) => {}
        }
        Task::none()
    }

    fn lists(&self, session: &SessionView) -> bool {
        let names = || {
            format!(
                "{} {} {}",
                session.name(),
                session.record.agent,
                session.record.folder.display()
            )
            .to_lowercase()
        };
        self.found.contains(&session.record.id)
            || self
                .words
                .to_lowercase()
                .split_whitespace()
                .all(|word| names().contains(word))
    }

    pub fn view<'a>(
        &'a self,
        snapshot: &'a Snapshot,
        current: Place,
        width: f32,
    ) -> Element<'a, Message> {
        let (live, past): (Vec<_>, Vec<_>) = snapshot
            .sessions
            .iter()
            .filter(|session| self.lists(session))
            .partition(|session| session.is_live);
        let remark = match live.len() + past.len() {
            0 if snapshot.sessions.is_empty() => Some("No sessions yet"),
            0 => Some("Nothing has these words"),
            _ => (past.len() > SHOWN).then_some("Search to find older ones"),
        };
        let section = |heading: &'static str, sessions: Vec<&'a SessionView>| {
            let entries = sessions
                .iter()
                .take(SHOWN)
                .map(|session| entry(snapshot, session, current));
            (!sessions.is_empty()).then(|| {
                column![
                    container(small(heading)).padding(padding::all(8).bottom(4)),
                    column(entries).spacing(2)
                ]
            })
        };
        let link = |symbol, label, place| {
            widgets::entry(Some(symbol), label)
                .style(style::quiet_button(current == place))
                .on_press(Message::Go(place))
        };
        let waiting = (!snapshot.asks.is_empty()).then(|| tag(snapshot.asks.len(), ACCENT));
        let inbox = button(
            row![
                icon(Icon::Inbox).style(style::toned(MUTED)),
                text("Inbox").width(Fill),
                waiting
            ]
            .spacing(8)
            .align_y(Center),
        );
        let inbox = inbox
            .padding([7, 8])
            .style(style::quiet_button(current == Place::Inbox))
            .on_press(Message::Go(Place::Inbox));
        let search = (!snapshot.sessions.is_empty()).then(|| {
            container(
                field("Find a session", &self.words)
                    .id("find")
                    .on_input(Message::Search),
            )
            .padding(padding::top(6))
        });
        let top = column![
            link(Icon::SquarePen, "New conversation", Place::NewConversation),
            inbox,
            search
        ]
        .spacing(2)
        .padding([4, 8]);
        let sessions = column![
            section("Live", live),
            section("Earlier", past),
            remark.map(|remark| container(small(remark)).padding(8))
        ];
        let links = column![
            link(Icon::Plug, "Connect an agent", Place::Welcome),
            link(Icon::Settings, "Settings", Place::Settings)
        ]
        .spacing(2)
        .padding(8);
        let name = container(strong("Errand").size(super::theme::LARGE))
            .padding(padding::all(16).bottom(8));
        container(column![
            name,
            top,
            slim_scroller(sessions.spacing(8).padding([0, 8])),
            links
        ])
        .width(width)
        .height(Fill)
        .style(style::sidebar)
        .into()
    }
}

fn entry<'a>(
    snapshot: &Snapshot,
    session: &'a SessionView,
    current: Place,
) -> Element<'a, Message> {
    let (record, place) = (&session.record, Place::Session(session.record.id));
    let waits = snapshot
        .asks
        .iter()
        .any(|ask| ask.session == Some(record.id));
    let folder = session
        .chosen_folder()
        .and_then(|folder| folder.file_name())
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned();
    let agent = if record.title.is_empty() {
        String::new()
    } else {
        record.agent.clone()
    };
    let second = if waits {
        line("Waiting for you").small().toned(ACCENT)
    } else {
        line(dotted([agent, folder])).small()
    };
    let mark: Element<'_, Message> = match (waits, session.is_live) {
        (true, _) => dot(ACCENT).into(),
        (_, true) => dot(SUCCESS).into(),
        _ => small(when(record.started)).into(),
    };
    let parts = row![column![line(session.name()), second].spacing(1), mark]
        .spacing(8)
        .align_y(Center);
    button(parts)
        .padding(8)
        .width(Fill)
        .style(style::quiet_button(current == place))
        .on_press(Message::Go(place))
        .into()
}
