//! A session's steps: a line each, which opens to the agent's full answer.

use std::sync::Arc;

use iced::advanced::image::Handle;
use iced::widget::{Column, button, column, container, image, row};
use iced::{Element, Fill, Task, padding};

use super::style::{self, ACCENT, DANGER, MUTED, TEXT};
use super::widgets::{Icon, code, empty_state, icon, plain_button, prose, slim_scroller, small, when};
use super::{live, on_hub};
use crate::hub::{Hub, SessionId, Step};
use crate::store::history::Status;

/// How many are drawn at first, and added each time, so that a long session costs no more than a short one.
const PAGE: u32 = 100;

pub struct Steps {
    session: SessionId,
    /// In order.
    shown: Vec<Step>,
    wanted: u32,
    open: Option<(u32, Option<Handle>)>,
}

#[derive(Clone)]
pub enum Message {
    Loaded(Vec<Step>),
    ShowEarlier,
    Toggle(u32),
    PictureLoaded(u32, Option<Handle>),
    Copy(String),
}

impl Steps {
    pub fn open(hub: &Arc<Hub>, session: SessionId) -> (Self, Task<Message>) {
        let steps = Self { session, shown: Vec::new(), wanted: PAGE, open: None };
        let load = steps.load(hub);
        (steps, load)
    }

    pub fn load(&self, hub: &Arc<Hub>) -> Task<Message> {
        let (session, count) = (self.session, self.wanted);
        on_hub(hub, |hub| async move { hub.steps(session, count).await }).map(Message::Loaded)
    }

    pub fn hear(&mut self, step: Step) {
        match self.shown.binary_search_by_key(&step.number, |known| known.number) {
            _ if step.session != self.session => {}
            Ok(place) => self.shown[place] = step,
            Err(place) => self.shown.insert(place, step),
        }
        self.shown.drain(..self.shown.len().saturating_sub(self.wanted as usize));
    }

    pub fn update(&mut self, message: Message, hub: &Arc<Hub>) -> Task<Message> {
        match message {
            Message::Loaded(steps) => steps.into_iter().for_each(|step| self.hear(step)),
            Message::ShowEarlier => {
                self.wanted += PAGE;
                return self.load(hub);
            }
            Message::Toggle(number) if self.open.as_ref().is_some_and(|(open, _)| *open == number) => self.open = None,
            Message::Toggle(number) => {
                let session = self.session;
                self.open = Some((number, None));
                let picture = on_hub(hub, |hub| async move { live::handle_of(&hub.picture(session, number).await?) });
                return picture.map(move |picture| Message::PictureLoaded(number, picture));
            }
            Message::PictureLoaded(number, picture) => {
                self.open.iter_mut().filter(|(open, _)| *open == number).for_each(|open| open.1.clone_from(&picture))
            }
            Message::Copy(text) => return iced::clipboard::write(text),
        }
        Task::none()
    }

    pub fn view(&self) -> Element<'_, Message> {
        if self.shown.is_empty() {
            return empty_state(
                Icon::Footprints,
                "No steps yet",
                "Whatever this agent does with Errand shows here as it happens.",
            );
        }
        let earlier = (self.shown.len() == self.wanted as usize)
            .then(|| container(plain_button("Show earlier steps").on_press(Message::ShowEarlier)).center_x(Fill));
        slim_scroller(
            column![earlier, Column::with_children(self.shown.iter().map(|step| self.step(step)))]
                .spacing(8)
                .padding(8),
        )
        .anchor_bottom()
        .into()
    }

    fn step<'a>(&'a self, step: &'a Step) -> Element<'a, Message> {
        let (symbol, tone) = match (step.status, step.tool.split('_').collect::<Vec<_>>().as_slice()) {
            (Status::Running, _) => (Icon::LoaderCircle, ACCENT),
            (Status::Failed, _) => (Icon::CircleAlert, DANGER),
            (Status::Asked, _) => (Icon::Hand, ACCENT),
            (_, ["computer", ..]) => (Icon::Monitor, MUTED),
            (_, ["wait", ..]) => (Icon::UserRoundCheck, MUTED),
            (_, [_, "act"]) => (Icon::MousePointerClick, MUTED),
            (_, [_, "look"]) => (Icon::ScanText, MUTED),
            (_, [_, "screenshot"]) => (Icon::Camera, MUTED),
            _ => (Icon::Globe, MUTED),
        };
        let open = self.open.as_ref().filter(|(number, _)| *number == step.number);
        let words = prose(step.line.as_str()).width(Fill).style(style::toned(if step.status == Status::Running {
            MUTED
        } else {
            TEXT
        }));
        let line = row![
            container(icon(symbol).style(style::toned(tone))).padding([1, 0]),
            words,
            container(small(when(step.started))).padding([1, 0])
        ]
        .spacing(8);
        let line =
            button(line).padding(8).style(style::quiet_button(open.is_some())).on_press(Message::Toggle(step.number));
        let details = open.filter(|_| step.status != Status::Running).map(|(_, picture)| {
            let copy = plain_button("Copy the answer").on_press_with(|| Message::Copy(step.details.to_string()));
            column![picture.as_ref().map(image), code(step.details.as_str()), copy]
                .spacing(8)
                .padding(padding::all(8).left(32))
        });
        column![line, details].into()
    }
}
