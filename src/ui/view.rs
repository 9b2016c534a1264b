//! Lays the window out: the sidebar, then what needs the person, then the screen.

use iced::widget::{Column, column, container, row};
use iced::{Element, Fill, padding, window};

use super::app::{App, Message, Screen};
use super::shell::stop_key_name;
use super::style::{DANGER, WARNING};
use super::widgets::{Icon, banner, icon_button, stop_button};
use super::{pill, sidebar, tray, welcome};

const NARROW: f32 = 860.;

impl App {
    pub fn view(&self, window: window::Id) -> Element<'_, Message> {
        let stop_key = stop_key_name(&self.snapshot);
        if window != self.window {
            return pill::view(&stop_key).map(|()| Message::Stop);
        }
        let sidebar_width = if self.width < NARROW { 176. } else { 232. };
        let offers_take_over = self.asks_on_screen().next_back().is_some_and(|ask| ask.question.is_for_driving());
        let (header, body) = match (&self.screen, self.session()) {
            (Screen::Settings(settings), _) => {
                (Some(settings.header().map(Message::Settings)), settings.body(&self.snapshot).map(Message::Settings))
            }
            (_, Some((session, view))) => (
                Some(session.header(view).map(Message::Session)),
                session.body(view, self.width - sidebar_width, offers_take_over).map(Message::Session),
            ),
            _ => (None, welcome::view(&stop_key).map(Message::Copy)),
        };
        // Each slot keeps its place when it is empty, so that what comes and goes resets nothing else.
        let notices = Column::with_children(self.notices(&stop_key)).spacing(8);
        let top = column![header, notices, self.ask_card()].spacing(8).padding(padding::all(16).top(12).bottom(8));
        let main = column![top, container(body).height(Fill)];
        row![sidebar::view(&self.snapshot, self.place(), sidebar_width).map(Message::Go), container(main).width(Fill)]
            .into()
    }

    fn notices(&self, stop_key: &str) -> Vec<Element<'_, Message>> {
        let snapshot = &self.snapshot;
        let broken = snapshot.broken_settings.as_ref().map(|cause| {
            banner(Icon::CircleAlert, DANGER, format!("{cause} Until then, agents can do nothing."), None)
        });
        let holds_computer = snapshot.has_computer.is_some_and(|id| self.place() == sidebar::Place::Session(id));
        let computer = holds_computer.then(|| {
            banner(
                Icon::Monitor,
                WARNING,
                format!("{}. {stop_key} stops it.", tray::IN_USE),
                Some(stop_button(Message::Stop)),
            )
        });
        let notices = snapshot.notices.iter().map(|notice| {
            banner(
                Icon::TriangleAlert,
                WARNING,
                notice,
                Some(icon_button(Icon::X, "Dismiss", Message::Dismiss(notice.clone()))),
            )
        });
        broken.into_iter().chain(computer).chain(notices).collect()
    }

    fn ask_card(&self) -> Option<Element<'_, Message>> {
        let (ask, drives) = (self.asks_on_screen().next_back()?, self.person_drives());
        let card = self.card.as_ref().filter(|card| card.id == ask.id)?;
        let view = if drives && ask.question.is_for_driving() {
            super::card::reminder(&ask.question)
        } else {
            card.view(&ask.question, drives, self.asks_on_screen().count() - 1)
        };
        Some(view.map(Message::Card))
    }
}
