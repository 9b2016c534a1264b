//! Lays the window out: the sidebar, and beside it the notices, the screen, the card and the message box.

use iced::widget::{Column, column, container, row, stack};
use iced::{Element, Fill, padding, window};

use super::app::{App, Message, Screen};
use super::shell::stop_key_name;
use super::sidebar::Place;
use super::style::{DANGER, WARNING};
use super::theme::{COLUMN, LARGE};
use super::widgets::{Icon, banner, dotted, empty_state, icon_button, small, stop_button, strong};
use super::{asks, pill, settings, tray};
use crate::hub::Question;

const NARROW: f32 = 860.;

impl App {
    pub fn view(&self, window: window::Id) -> Element<'_, Message> {
        let stop_key = stop_key_name(&self.snapshot);
        if window != self.window {
            return pill::view(&stop_key).map(|()| Message::Stop);
        }
        let sidebar_width = if self.is_full_screen() {
            0.
        } else if self.width < NARROW {
            184.
        } else {
            232.
        };
        let (mut card, mut composer, mut over) = (self.ask_card(), None, None);
        let (header, body) = match (&self.screen, self.session()) {
            (Screen::Welcome(welcome), _) => (None, welcome.view(&stop_key).map(Message::Welcome)),
            (Screen::Inbox, _) => (
                Some(strong("Inbox").size(LARGE).into()),
                self.cards.inbox(&self.snapshot).map(Message::Card),
            ),
            (Screen::Settings(settings), _) => (
                Some(settings.header().map(Message::Settings)),
                settings
                    .body(&self.snapshot, self.colours())
                    .map(Message::Settings),
            ),
            (_, Some((session, view))) => {
                let question = self.main_ask().map(|ask| &ask.question);
                let pop_up = card.take_if(|_| {
                    matches!(question, Some(Question::Dialog { .. })) && session.shows_page(view)
                });
                let surroundings = super::session::Surroundings {
                    width: self.width - sidebar_width,
                    card_offers_take_over: question.is_some_and(Question::is_for_driving),
                    theme: self.colours(),
                };
                composer = self
                    .composer
                    .view(Some(view))
                    .filter(|_| !self.person_drives() && !self.is_full_screen());
                over = session.over(view).map(|over| over.map(Message::Session));
                (
                    Some(session.header(view).map(Message::Session)),
                    session.body(view, surroundings, pop_up, Message::Session),
                )
            }
            _ => {
                composer = self.composer.view(None);
                (
                    None,
                    empty_state(
                        Icon::MessageSquare,
                        "What should be done?",
                        "The agent gets web search, page reading and a browser. You see each step, and step in for logins and payments.",
                    ),
                )
            }
        };
        // Each slot keeps its place when it is empty, so that what comes and goes resets nothing else.
        let notices = Column::with_children(self.notices(&stop_key)).spacing(8);
        let top = column![header, notices]
            .spacing(8)
            .padding(padding::all(16).top(12).bottom(4));
        let main = column![
            top,
            container(body).height(Fill),
            in_column(card),
            in_column(composer.map(|composer| composer.map(Message::Composer)))
        ];
        let sidebar = container((sidebar_width > 0.).then(|| {
            self.sidebar
                .view(&self.snapshot, self.place(), sidebar_width)
                .map(Message::Sidebar)
        }));
        row![sidebar, stack![main.width(Fill), over]].into()
    }

    fn notices(&self, stop_key: &str) -> Vec<Element<'_, Message>> {
        let snapshot = &self.snapshot;
        let broken = snapshot.broken_settings.as_ref().map(|cause| {
            banner(
                Icon::CircleAlert,
                DANGER,
                format!("{cause} Until then, agents can do nothing."),
                None,
            )
        });
        let holds_computer = snapshot
            .has_computer
            .is_some_and(|id| self.place() == Place::Session(id));
        let computer = holds_computer.then(|| {
            banner(
                Icon::Monitor,
                WARNING,
                format!("{}. {stop_key} stops it.", tray::IN_USE),
                Some(stop_button(Message::Stop)),
            )
        });
        let download = settings::download_progress(&snapshot.download, Message::CancelDownload)
            .map(|progress| {
                container(progress)
                    .padding([8, 12])
                    .style(super::style::raised)
                    .into()
            });
        let notices = snapshot.notices.iter().map(|notice| {
            banner(
                Icon::TriangleAlert,
                WARNING,
                notice,
                Some(icon_button(
                    Icon::X,
                    "Dismiss",
                    Message::Dismiss(notice.clone()),
                )),
            )
        });
        broken
            .into_iter()
            .chain(computer)
            .chain(download)
            .chain(notices)
            .collect()
    }

    fn ask_card(&self) -> Option<Element<'_, Message>> {
        let (ask, drives) = (
            self.main_ask().filter(|_| self.place() != Place::Inbox)?,
            self.person_drives(),
        );
        let (shortcut, behind) = (
            if errand_platform::SYSTEM == errand_platform::System::MacOs {
                "⌘↵"
            } else {
                "Ctrl+↵"
            },
            self.asks_on_screen().count() - 1,
        );
        let remark = dotted(
            [
                (behind > 0).then(|| format!("{behind} more waiting")),
                (!drives).then(|| shortcut.into()),
            ]
            .into_iter()
            .flatten(),
        );
        Some(
            if drives && ask.question.is_for_driving() {
                asks::reminder(ask)
            } else {
                self.cards.card(ask, small(remark).into())
            }
            .map(Message::Card),
        )
    }
}

fn in_column(part: Option<Element<'_, Message>>) -> Element<'_, Message> {
    let room = if part.is_some() {
        padding::horizontal(16).bottom(12)
    } else {
        iced::Padding::ZERO
    };
    container(container(part).max_width(COLUMN))
        .center_x(Fill)
        .padding(room)
        .into()
}
