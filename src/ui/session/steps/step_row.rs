//! Draws one step as a line that opens to its details.

use std::path::Path;

use iced::widget::{Column, Text, column, container, image, mouse_area, row, space};
use iced::{Center, Element, Fill, mouse, padding};

use super::folds::StepKind;
use super::{Entry, Message, Section, Steps, findings};
use crate::hub::{Step, now};
use crate::store::history::Status;
use crate::tools::{self, Family};
use crate::ui::design::format::{duration, time_or_day};
use crate::ui::design::style::{self, ACCENT, DANGER, MUTED, TEXT};
use crate::ui::design::widgets::{Icon, button, code, icon, line, link, passage, pressable, small};
use crate::ui::markdown;
use crate::ui::pictures::Picture;

/// This many bytes of what the agent got are shown until the person asks for all.
const ANSWER_SHOWN: usize = 1_500;

impl Steps {
    pub(super) fn step_row<'a>(&'a self, entry: &'a Entry) -> Element<'a, Message> {
        let step = &entry.step;
        let section = Section::Step(step.number);
        let is_open = self.is_open(section);

        let tone = if entry.is_running() { MUTED } else { TEXT };
        let thumbnail = (step.has_picture && !is_open).then(|| {
            let picture = Picture::Thumbnail(step.session, step.number);
            container(self.zoomable(&picture, step))
                .center_x(48)
                .center_y(30)
        });
        // A thumbnail is taller than the text, and its row is to be no taller than the others.
        let vertical_padding = if thumbnail.is_some() { 2 } else { 8 };
        let toggle = |label: Element<'a, Message>| {
            button(label)
                .padding([vertical_padding, 8])
                .style(style::quiet_button(false))
                .on_press(Message::Toggle(section))
        };
        // An open step's words are no part of its button, so that they can be selected.
        let heading = if is_open {
            let words = container(passage(words_of(step)).toned(tone))
                .width(Fill)
                .padding([5, 0]);
            row![
                toggle(icon(Icon::ChevronDown).style(style::toned(MUTED)).into()),
                words,
                container(time_of(entry)).padding(8)
            ]
        } else {
            let label = row![
                status_icon(entry),
                line(words_of(step)).toned(tone),
                thumbnail,
                time_of(entry)
            ];
            row![toggle(label.spacing(8).align_y(Center).into())]
        };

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
            let enlarge = Message::Enlarge(Some(picture.clone()));
            container(pressable(self.zoomable(&picture, step), Some(enlarge))).max_width(360)
        });
        let findings = entry
            .findings
            .as_ref()
            .map(|found| findings::view(found, &self.pictures, show_all.clone()));

        // What one of Errand's tools answers is written for the model, so it shows only on request.
        let is_output = entry.kind() == StepKind::OwnTool;
        let section = Section::Answer(step.number);
        let shows_answer = is_output || self.is_open(section);
        let answer = step.details.as_str();
        let shown = match show_all {
            Some(_) => &answer[..answer.floor_char_boundary(ANSWER_SHOWN)],
            None => answer,
        };
        let is_cut = shows_answer && shown.len() < answer.len();
        let toggle = if shows_answer {
            "Hide what the agent got"
        } else {
            "Show what the agent got"
        };
        let links = row![
            (!is_output).then(|| link(toggle).on_press(Message::Toggle(section))),
            is_cut.then(|| link("Show all").on_press_maybe(show_all)),
            shows_answer.then(|| link("Copy what the agent got")
                .on_press(Message::Text(markdown::Message::Copy(answer.into())))),
        ];
        column![
            picture,
            findings,
            links.spacing(16),
            shows_answer.then(|| code(shown))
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

/// A stopped call lies in its stop's fold, and there says what it was to do.
fn words_of(step: &Step) -> &str {
    match tools::named(&step.tool) {
        Some(tool) if step.status() == Status::Stopped => tool.doing,
        _ => step.line.as_str(),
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
        Status::Stopped => icon(Icon::CircleStop).style(style::toned(MUTED)),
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
