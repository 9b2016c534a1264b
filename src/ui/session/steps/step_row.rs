//! Draws one step as a line that opens to its details.

use std::path::Path;

use iced::widget::{Column, Text, button, column, container, image, mouse_area, row, space};
use iced::{Center, Element, Fill, mouse, padding};

use super::folds::StepKind;
use super::{Entry, Message, Section, Steps, findings};
use crate::hub::{Findings, Step, now};
use crate::store::history::Status;
use crate::tools::Family;
use crate::ui::design::format::{duration, time_or_day};
use crate::ui::design::style::{self, ACCENT, DANGER, MUTED, TEXT};
use crate::ui::design::widgets::{Icon, code, icon, line, link, passage, prose, small};
use crate::ui::markdown;
use crate::ui::pictures::Picture;

/// This many bytes of what the agent got are shown until the person asks for all.
const ANSWER_SHOWN: usize = 1_500;

impl Steps {
    pub(super) fn step_row<'a>(&'a self, entry: &'a Entry) -> Element<'a, Message> {
        let step = &entry.step;
        let section = Section::Step(step.number);
        let is_open = self.is_open(section);

        let words: Element<'_, Message> = if is_open {
            prose(step.line.as_str()).width(Fill).into()
        } else {
            let tone = if entry.is_running() { MUTED } else { TEXT };
            line(step.line.as_str()).toned(tone).into()
        };
        let thumbnail = (step.has_picture && !is_open).then(|| {
            let picture = Picture::Thumbnail(step.session, step.number);
            container(self.zoomable(&picture, step))
                .center_x(48)
                .center_y(30)
        });
        // A thumbnail is taller than the text, and its row is to be no taller than the others.
        let vertical_padding = if thumbnail.is_some() { 2 } else { 8 };
        let label = row![status_icon(entry), words, thumbnail, time_of(entry)];
        let heading = button(label.spacing(8).align_y(Center))
            .padding([vertical_padding, 8])
            .style(style::quiet_button(false))
            .on_press(Message::Toggle(section));

        let shows_details = is_open && !step.details.as_str().is_empty();
        column![
            heading,
            entry.saved.as_deref().map(saved_file),
            shows_details.then(|| self.details(entry))
        ]
        .into()
    }

    fn details<'a>(&'a self, entry: &'a Entry) -> Element<'a, Message> {
        let details = if entry.kind() == StepKind::Thought {
            column![passage(entry.step.details.as_str()).toned(MUTED)]
        } else {
            self.call_details(entry)
        };
        details
            .spacing(8)
            .padding(padding::all(8).top(0).left(32))
            .into()
    }

    fn call_details<'a>(&'a self, entry: &'a Entry) -> Column<'a, Message> {
        let step = &entry.step;
        let more = Section::More(step.number);
        let show_all = (!self.is_open(more)).then_some(Message::Toggle(more));

        let picture = step.has_picture.then(|| {
            let picture = Picture::Step(step.session, step.number);
            container(self.zoomable(&picture, step)).max_width(360)
        });
        let findings = entry
            .findings
            .as_ref()
            .map(|found| findings::view(found, &self.pictures, show_all.clone()));

        // A search's findings say all that its answer does. Those of a read only name the page.
        let shows_answer = matches!(entry.findings, None | Some(Findings::Read { .. }));
        let answer = step.details.as_str();
        let shown = match show_all {
            Some(_) => &answer[..answer.floor_char_boundary(ANSWER_SHOWN)],
            None => answer,
        };
        let is_cut = shows_answer && shown.len() < answer.len();
        let links = row![
            is_cut.then(|| link("Show all").on_press_maybe(show_all)),
            link("Copy what the agent got")
                .on_press_with(|| Message::Text(markdown::Message::Copy(answer.into()))),
        ];
        column![
            picture,
            findings,
            shows_answer.then(|| code(shown)),
            links.spacing(16)
        ]
    }

    /// A click on it enlarges the step's picture.
    fn zoomable(&self, picture: &Picture, step: &Step) -> Element<'_, Message> {
        let Some(handle) = self.pictures.get(picture) else {
            return space().into();
        };
        let whole = Picture::Step(step.session, step.number);
        mouse_area(image(handle))
            .interaction(mouse::Interaction::ZoomIn)
            .on_press(Message::Enlarge(Some(whole)))
            .into()
    }
}

fn saved_file<'a>(file: &Path) -> Element<'a, Message> {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    let content = row![
        icon(Icon::FileText).style(style::toned(MUTED)),
        small(name.into_owned()).style(style::toned(TEXT)),
        link("Open").on_press(Message::OpenFile(file.into())),
    ];
    container(content.spacing(8).align_y(Center))
        .padding(padding::left(32).bottom(8))
        .into()
}

/// A running step has a timer, and any other shows when it began.
pub(super) fn time_of<'a>(entry: &Entry) -> Text<'a> {
    let started = entry.step.started;
    if !entry.is_running() {
        return small(time_or_day(started));
    }
    let seconds = (now() - started).max(0) as u64 / 1_000;
    small(duration(seconds)).style(style::toned(ACCENT))
}

fn status_icon<'a>(entry: &Entry) -> Text<'a> {
    match entry.step.status() {
        Status::Running => icon(Icon::LoaderCircle).style(style::toned(ACCENT)),
        Status::Failed => icon(Icon::CircleAlert).style(style::toned(DANGER)),
        Status::Asked => icon(Icon::Hand).style(style::toned(ACCENT)),
        Status::Done => icon(icon_for(entry.kind())).style(style::toned(MUTED)),
    }
}

fn icon_for(kind: StepKind) -> Icon {
    match kind {
        StepKind::Tool(Family::Search) => Icon::Search,
        StepKind::Tool(Family::Read) => Icon::BookOpen,
        StepKind::Tool(Family::Media) => Icon::Image,
        StepKind::Tool(Family::Browser) => Icon::Globe,
        StepKind::Tool(Family::Computer) => Icon::Monitor,
        StepKind::OwnTool => Icon::Wrench,
        StepKind::Thought => Icon::Lightbulb,
        StepKind::Tool(Family::Errand) | StepKind::Message | StepKind::Unknown => Icon::CircleDot,
    }
}
