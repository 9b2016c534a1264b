//! Draws a conversation's messages: the person's, the agent's replies, and Errand's notices.

use std::path::Path;

use iced::widget::{column, container, image, row};
use iced::{Bottom, Center, Element, Fill, Right, padding};

use super::{Entry, Message, Section, Steps};
use crate::hub::Step;
use crate::markdown::{Document, Source};
use crate::picture;
use crate::store::conversation::kind;
use crate::store::history::Status;
use crate::ui::design::style::{self, DANGER, MUTED};
use crate::ui::design::theme::SMALL;
use crate::ui::design::widgets::{Icon, banner, button, icon, icon_button, passage, prose, small};
use crate::ui::markdown::{self, Viewer};
use crate::ui::pictures::Picture;

const MOST_SOURCE_ICONS: usize = 5;
const WIDEST_BUBBLE: f32 = 560.;
const LONGEST_NAME: usize = 40;
const PREVIEW_PIXELS: u32 = 400;
const ENLARGED_PIXELS: u32 = 2_000;

pub fn picture_for(file: &Path) -> Option<Picture> {
    picture::is_named_as_one(file).then(|| Picture::File(file.into(), PREVIEW_PIXELS))
}

/// The end of a file's name tells its kind, so that stays.
fn shorten_in_the_middle(name: &str) -> String {
    let letters = Vec::from_iter(name.chars());
    if letters.len() <= LONGEST_NAME {
        return name.into();
    }
    let (start, end) = (
        &letters[..LONGEST_NAME - 12],
        &letters[letters.len() - 11..],
    );
    start.iter().chain(&['…']).chain(end).collect()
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
    pub(super) fn message_of_person<'a>(&'a self, entry: &'a Entry) -> Element<'a, Message> {
        let step = &entry.step;
        let files = (!entry.attachments.is_empty()).then(|| {
            let files = row(entry.attachments.iter().map(|file| self.attachment(file)));
            container(files.spacing(6).align_y(Bottom).wrap().align_x(Right))
                .max_width(WIDEST_BUBBLE)
        });
        let words = step.details.as_str();
        let bubble = (!words.is_empty()).then(|| {
            container(passage(words))
                .padding([8, 12])
                .max_width(WIDEST_BUBBLE)
                .style(style::bubble)
        });
        let edit = self.may_replace(step).then(|| {
            icon_button(
                Icon::Pencil,
                "Edit and resend",
                Message::Edit(step.clone().into()),
            )
        });
        // The button keeps its room while it is away, so that the bubble does not move.
        let edit = container(edit).width(30);
        let bubble = row![edit, bubble].spacing(4).align_y(Center);
        container(column![files, bubble].spacing(6).align_x(Right))
            .align_right(Fill)
            .padding([8, 0])
            .into()
    }

    fn attachment<'a>(&'a self, file: &Path) -> Element<'a, Message> {
        if let Some(handle) = picture_for(file).and_then(|preview| self.pictures.get(&preview)) {
            let enlarge = Message::Enlarge(Some(Picture::File(file.into(), ENLARGED_PIXELS)));
            let picture = container(image(handle)).max_width(200).max_height(140);
            return button(picture)
                .padding(3)
                .style(style::plain_button)
                .on_press(enlarge)
                .into();
        }
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        let label = row![
            icon(Icon::FileText).style(style::toned(MUTED)),
            prose(shorten_in_the_middle(&name))
        ];
        button(label.spacing(6).align_y(Center))
            .padding([6, 10])
            .style(style::plain_button)
            .on_press(Message::OpenFile(file.into()))
            .into()
    }

    fn may_replace(&self, step: &Step) -> bool {
        let stands = self
            .conversation
            .as_ref()
            .is_some_and(|conversation| !conversation.has_replaced(step.number));
        stands && !self.is_busy
    }

    fn is_last_message(&self, step: &Step) -> bool {
        let is_message = |entry: &&Entry| [kind::PERSON, kind::REPLY].contains(&&*entry.step.tool);
        self.entries
            .iter()
            .rfind(is_message)
            .is_some_and(|last| last.step.number == step.number)
    }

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
                (self.may_replace(step) && self.is_last_message(step)).then(|| icon_button(
                    Icon::RotateCw,
                    "Try again",
                    Message::TryAgain
                )),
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
