//! The list of sessions, and the way to every other screen.

use std::path::Path;
use std::sync::Arc;

use iced::widget::{Column, column, container, row, space, text, tooltip};
use iced::{Center, Element, Fill, Task, padding};

use super::Place;
use crate::hub::{Hub, SessionId, SessionView, Snapshot};
use crate::ui::design::format::{dotted, time_or_day};
use crate::ui::design::style::{self, ACCENT, MUTED, SUCCESS, WARNING};
use crate::ui::design::theme::{LARGE, SMALL};
use crate::ui::design::widgets::{
    Button, Icon, LIST, button, dot, field, icon, icon_button, line, menu_item, slim_scroller,
    small, strong, tag,
};
use crate::ui::tasks;

/// Each section lists this many sessions. Older ones are found by searching.
const MOST_LISTED: usize = 100;
pub const FIND: &str = "find";
pub const WIDTH: f32 = 232.;
pub const FOLDED_WIDTH: f32 = 46.;

#[derive(Default)]
pub struct Sidebar {
    query: String,
    /// The conversations whose messages hold the query's words.
    found: Vec<SessionId>,
}

#[derive(Clone)]
pub enum Message {
    /// The app handles this and the next itself.
    Go(Place),
    Unfold(bool),
    Search(String),
    Found {
        query: String,
        sessions: Vec<SessionId>,
    },
}

impl Sidebar {
    pub fn update(&mut self, message: Message, hub: &Arc<Hub>) -> Task<Message> {
        match message {
            Message::Search(query) => {
                self.query.clone_from(&query);
                return tasks::spawn(hub, |hub| async move {
                    let sessions = hub.conversations_with(&query).await;
                    Message::Found { query, sessions }
                });
            }
            Message::Found { query, sessions } if query == self.query => self.found = sessions,
            Message::Found { .. } | Message::Go(_) | Message::Unfold(_) => {}
        }
        Task::none()
    }

    /// Those that have the words in their name come before those that have them in a message.
    fn matching<'a>(&self, snapshot: &'a Snapshot) -> Vec<&'a SessionView> {
        let (mut named, others): (Vec<_>, Vec<_>) = snapshot
            .sessions
            .iter()
            .partition(|session| self.is_named(session));
        named.extend(
            others
                .into_iter()
                .filter(|session| self.found.contains(&session.record.id)),
        );
        named
    }

    fn best_match(&self, snapshot: &Snapshot) -> Option<SessionId> {
        let best = (!self.query.is_empty()).then(|| self.matching(snapshot))?;
        Some(best.first()?.record.id)
    }

    fn is_named(&self, session: &SessionView) -> bool {
        let record = &session.record;
        if self.query.is_empty() {
            return true;
        }
        let names = format!(
            "{} {} {}",
            session.name(),
            record.agent,
            record.folder.display()
        )
        .to_lowercase();
        let query = self.query.to_lowercase();
        query.split_whitespace().all(|word| names.contains(word))
    }

    pub fn view<'a>(&'a self, snapshot: &'a Snapshot, current: Place) -> Element<'a, Message> {
        let link =
            |symbol, label, place| leading_to(place, current, menu_item(Some(symbol), label));
        let fold = icon_button(Icon::PanelLeft, "Fold the sidebar", Message::Unfold(false));
        let name = row![strong("Errand").size(LARGE).width(Fill), fold]
            .align_y(Center)
            .padding(padding::all(8).left(16).top(11).bottom(4));
        let search = (!snapshot.sessions.is_empty()).then(|| {
            let field = field("Find a session", &self.query)
                .id(FIND)
                .on_input(Message::Search)
                .on_submit_maybe(
                    self.best_match(snapshot)
                        .map(|id| Message::Go(Place::Session(id))),
                );
            container(field).padding(padding::top(6))
        });
        let top = column![
            link(Icon::SquarePen, "New conversation", Place::NewConversation),
            leading_to(Place::Inbox, current, inbox_button(snapshot.asks.len())),
            link(Icon::CalendarClock, "Routines", Place::Routines),
            search,
        ];
        let bottom = column![
            link(Icon::Plug, "Connect an agent", Place::Welcome),
            link(Icon::Settings, "Settings", Place::Settings),
        ];

        let content = column![
            name,
            top.spacing(2).padding([4, 8]),
            slim_scroller(self.session_list(snapshot, current)),
            bottom.spacing(2).padding(8),
        ];
        container(content)
            .id(LIST)
            .width(WIDTH)
            .height(Fill)
            .style(style::sidebar)
            .into()
    }

    fn session_list<'a>(&self, snapshot: &'a Snapshot, current: Place) -> Column<'a, Message> {
        let matching = self.matching(snapshot).into_iter();
        let (live, ended): (Vec<_>, Vec<_>) = matching.partition(|session| session.is_live);
        let remark = if snapshot.sessions.is_empty() {
            Some("No sessions yet")
        } else if live.is_empty() && ended.is_empty() {
            Some("Nothing has these words")
        } else {
            (ended.len() > MOST_LISTED).then_some("Search to find older ones")
        };

        let section = |heading: &'static str, sessions: Vec<&'a SessionView>| {
            if sessions.is_empty() {
                return None;
            }
            let heading = container(small(heading)).padding(padding::all(8).bottom(4));
            let rows = sessions.iter().take(MOST_LISTED).map(|session| {
                let place = Place::Session(session.record.id);
                leading_to(place, current, session_button(snapshot, session)).into()
            });
            Some(column![heading, column(rows).spacing(2)])
        };
        let remark = remark.map(|remark| container(small(remark)).padding(8));
        column![section("Live", live), section("Earlier", ended), remark]
            .spacing(8)
            .padding([0, 8])
    }
}

pub fn folded<'a>(snapshot: &Snapshot, current: Place) -> Element<'a, Message> {
    let link = |symbol, label: &'static str, place| {
        let button = leading_to(place, current, button(icon(symbol)).padding(7));
        let tip = container(text(label).size(SMALL))
            .padding([6, 8])
            .style(style::floating);
        tooltip(container(button).id(label), tip, tooltip::Position::Right).gap(8)
    };
    let asks = snapshot.asks.len();
    let links = column![
        icon_button(Icon::PanelLeft, "Show the sessions", Message::Unfold(true)),
        link(Icon::SquarePen, "New conversation", Place::NewConversation),
        link(Icon::Inbox, "Inbox", Place::Inbox),
        (asks > 0).then(|| tag(asks, ACCENT)),
        link(Icon::CalendarClock, "Routines", Place::Routines),
        space().height(Fill),
        link(Icon::Plug, "Connect an agent", Place::Welcome),
        link(Icon::Settings, "Settings", Place::Settings),
    ];
    container(links.spacing(4).align_x(Center))
        .center_x(FOLDED_WIDTH)
        .padding([11, 0])
        .style(style::sidebar)
        .into()
}

/// Makes the button go to a place, and marks it while the window is there.
fn leading_to(place: Place, current: Place, button: Button<'_, Message>) -> Button<'_, Message> {
    button
        .style(style::quiet_button(current == place))
        .on_press(Message::Go(place))
}

fn inbox_button<'a>(asks: usize) -> Button<'a, Message> {
    let content = row![
        icon(Icon::Inbox).style(style::toned(MUTED)),
        text("Inbox").width(Fill),
        (asks > 0).then(|| tag(asks, ACCENT)),
    ];
    button(content.spacing(8).align_y(Center)).padding([7, 8])
}

fn session_button<'a>(snapshot: &Snapshot, session: &SessionView) -> Button<'a, Message> {
    let record = &session.record;
    let is_waiting = snapshot
        .asks
        .iter()
        .any(|ask| ask.session == Some(record.id));
    let subtitle = if session.is_stopped {
        let words = if is_waiting {
            "Stopped · waiting for you"
        } else {
            "Stopped"
        };
        line(words).small().toned(WARNING)
    } else if is_waiting {
        line("Waiting for you").small().toned(ACCENT)
    } else {
        line(agent_and_folder(session)).small()
    };
    let mark: Element<'_, Message> = if is_waiting {
        dot(ACCENT).into()
    } else if session.is_live && session.is_stopped {
        dot(WARNING).into()
    } else if session.is_live {
        dot(SUCCESS).into()
    } else {
        small(time_or_day(record.started)).into()
    };

    let label = column![line(session.name()), subtitle].spacing(1);
    button(row![label, mark].spacing(8).align_y(Center))
        .padding(8)
        .width(Fill)
}

/// A session without a title is named after its agent, which is then not repeated.
fn agent_and_folder(session: &SessionView) -> String {
    let mut facts = Vec::new();
    if !session.record.title.is_empty() {
        facts.push(session.record.agent.clone());
    }
    if let Some(folder) = session.record.chosen_folder().and_then(Path::file_name) {
        facts.push(folder.to_string_lossy().into_owned());
    }
    dotted(facts)
}
