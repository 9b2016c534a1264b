//! Draws a conversation's messages: the person's, the agent's replies, and Errand's notices.

use iced::widget::{button, column, container, row};
use iced::{Center, Element, Fill, padding};

use super::{Entry, Message, Section, Steps};
use crate::hub::Step;
use crate::markdown::{Document, Source};
use crate::store::history::Status;
use crate::ui::design::style::{self, DANGER, MUTED};
use crate::ui::design::theme::SMALL;
use crate::ui::design::widgets::{Icon, banner, icon_button, passage, small};
use crate::ui::markdown::{self, Viewer};

const MOST_SOURCE_ICONS: usize = 5;

pub fn from_person(step: &Step) -> Element<'_, Message> {
    let bubble = container(passage(step.details.as_str()))
        .padding([8, 12])
        .max_width(560)
        .style(style::bubble);
    container(bubble).align_right(Fill).padding([8, 0]).into()
}

pub fn notice(step: &Step) -> Element<'_, Message> {
    let words = step.details.as_str();
    if step.status() != Status::Failed {
        return container(passage(words).size(SMALL).toned(MUTED))
            .padding(8)
            .into();
    }
    let copy = copy_button("Copy this line", words);
    container(banner(Icon::CircleAlert, DANGER, words, Some(copy)))
        .padding([4, 0])
        .into()
}

impl Steps {
    pub(super) fn reply<'a>(
        &self,
        entry: &'a Entry,
        document: &'a Document,
        viewer: Viewer<'a>,
    ) -> Element<'a, Message> {
        let step = &entry.step;
        let sources = &document.sources;
        let text = viewer
            .blocks(&document.blocks)
            .padding(padding::all(8).bottom(2));
        let buttons = (!entry.is_running()).then(|| {
            row![
                copy_button("Copy the reply", step.details.as_str()),
                self.read_aloud_button(step),
                (!sources.is_empty()).then(|| self.sources_button(step, sources, viewer)),
            ]
            .align_y(Center)
        });
        let shows_sources = self.is_open(Section::More(step.number));
        let source_list = shows_sources.then(|| source_list(sources, viewer).map(Message::Text));
        column![Element::from(text).map(Message::Text), buttons, source_list]
            .spacing(2)
            .into()
    }

    fn read_aloud_button<'a>(&self, reply: &Step) -> Element<'a, Message> {
        let toggle = Message::ToggleReadAloud(reply.number);
        if self.speaking == Some(reply.number) {
            icon_button(Icon::VolumeX, "Stop reading", toggle)
        } else {
            icon_button(Icon::Volume2, "Read aloud", toggle)
        }
    }

    fn sources_button<'a>(
        &self,
        reply: &Step,
        sources: &[Source],
        viewer: Viewer<'a>,
    ) -> Element<'a, Message> {
        let icons = sources
            .iter()
            .take(MOST_SOURCE_ICONS)
            .map(|source| viewer.site_icon(source).map(Message::Text));
        let label = row![
            row(icons).spacing(2),
            small(format!("Sources ({})", sources.len()))
        ];
        let section = Section::More(reply.number);
        button(label.spacing(6).align_y(Center))
            .padding([6, 8])
            .style(style::quiet_button(self.is_open(section)))
            .on_press(Message::Toggle(section))
            .into()
    }
}

fn source_list<'a>(sources: &'a [Source], viewer: Viewer<'a>) -> Element<'a, markdown::Message> {
    let entry = |source: &'a Source| {
        button(viewer.source(source))
            .padding([8, 12])
            .style(style::plain_button)
            .on_press(markdown::Message::Open(source.address.clone()))
            .into()
    };
    column(sources.iter().map(entry)).spacing(4).into()
}

fn copy_button<'a>(meaning: &str, text: &str) -> Element<'a, Message> {
    let copy = markdown::Message::Copy(text.into());
    icon_button(Icon::Copy, meaning, Message::Text(copy))
}
