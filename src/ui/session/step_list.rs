//! Draws a session's steps: folds, a line for each step, and a conversation's messages.

use iced::widget::{button, column, container, image, mouse_area, row, space};
use iced::{Center, Element, Fill, Theme, mouse, padding};

use super::findings;
use super::folds::{Kind, Part};
use super::steps::{Entry, Message, Opening, Steps};
use crate::hub::{SessionView, now};
use crate::markdown::Document;
use crate::store::conversation::kind;
use crate::store::history::Status;
use crate::ui::line::line;
use crate::ui::markdown::{self, Pen};
use crate::ui::pictures::Picture;
use crate::ui::style::{self, ACCENT, DANGER, MUTED, TEXT};
use crate::ui::widgets::{
    Icon, backdrop, banner, code, empty_state, icon, icon_button, link, plain_button, prose,
    reading_column, small, span_of, when,
};

const ANSWER_SHOWN: usize = 1_500;

impl Steps {
    pub fn view<'a>(&'a self, view: &SessionView, theme: &'a Theme) -> Element<'a, Message> {
        if self.entries.is_empty() && !view.is_busy && !view.can_retry() {
            return empty_state(
                Icon::Footprints,
                "No steps yet",
                "Whatever this agent does with Errand shows here as it happens.",
            );
        }
        let pen = Pen {
            pictures: &self.pictures,
            theme,
        };
        let earlier = self.has_earlier().then(|| {
            container(plain_button("Show earlier steps").on_press(Message::ShowEarlier))
                .center_x(Fill)
        });
        let is_silent = view.is_busy
            && self
                .entries
                .last()
                .is_none_or(|last| last.step.status != Status::Running);
        let working = is_silent.then(|| container(small("Working…")).padding(8));
        let retry = view
            .can_retry()
            .then(|| container(plain_button("Retry").on_press(Message::Retry)).padding(8));
        reading_column(column![
            earlier,
            column(self.parts.iter().map(|part| self.part(part, pen))),
            working,
            retry
        ])
        .id(super::scrolling::ID)
        .on_scroll(Message::Scrolled)
        .anchor_y(self.scrolling.anchor())
        .into()
    }

    pub fn enlarged(&self) -> Option<Element<'_, Message>> {
        let picture = image(self.pictures.get(self.large.as_ref()?)?)
            .width(Fill)
            .height(Fill);
        let close = container(icon_button(
            Icon::X,
            "Close the picture",
            Message::Enlarge(None),
        ))
        .align_right(Fill);
        Some(backdrop(
            container(column![close, picture].spacing(8))
                .padding(16)
                .style(style::veil),
            Message::Enlarge(None),
        ))
    }

    fn part<'a>(&'a self, part: &'a Part, pen: Pen<'a>) -> Element<'a, Message> {
        let (all, shown) = (&self.entries[part.entries.clone()], self.shown_of(part));
        let steps = column(shown.iter().map(|entry| self.entry_view(entry, pen)));
        let Some(summary) = &part.summary else {
            return steps.into();
        };
        let last = all
            .iter()
            .rfind(|entry| entry.step.status == Status::Running)
            .unwrap_or(&all[all.len() - 1]);
        let arrow = icon(if shown.is_empty() {
            Icon::ChevronRight
        } else {
            Icon::ChevronDown
        })
        .style(style::toned(MUTED));
        let heading = button(
            row![arrow, line(summary).toned(MUTED), time_of(last)]
                .spacing(8)
                .align_y(Center),
        )
        .padding(8)
        .style(style::quiet_button(false));
        column![
            heading.on_press(Message::Toggle(Opening::Fold(all[0].step.number))),
            steps.padding(padding::left(24))
        ]
        .into()
    }

    fn entry_view<'a>(&'a self, entry: &'a Entry, pen: Pen<'a>) -> Element<'a, Message> {
        let (step, words) = (&entry.step, entry.step.details.as_str());
        match (step.tool.as_str(), &entry.document) {
            (_, Some(document)) => self.reply(entry, document, pen),
            (kind::PERSON, _) => {
                let bubble = container(prose(words).line_height(1.5))
                    .padding([8, 12])
                    .max_width(560)
                    .style(style::pill);
                container(bubble).align_right(Fill).padding([8, 0]).into()
            }
            (kind::NOTICE, _) if step.status == Status::Failed => container(banner(
                Icon::CircleAlert,
                DANGER,
                words,
                Some(copy("Copy this line", words)),
            ))
            .padding([4, 0])
            .into(),
            (kind::NOTICE, _) => container(small(words)).padding(8).into(),
            _ => self.step(entry),
        }
    }

    fn reply<'a>(
        &'a self,
        Entry { step, .. }: &'a Entry,
        document: &'a Document,
        pen: Pen<'a>,
    ) -> Element<'a, Message> {
        let (more, sources) = (Opening::More(step.number), &document.sources);
        let summary = (!sources.is_empty()).then(|| {
            let icons = Element::from(
                row(sources.iter().take(5).map(|source| pen.icon(source))).spacing(2),
            )
            .map(Message::Text);
            let parts = row![icons, small(format!("Sources ({})", sources.len()))]
                .spacing(6)
                .align_y(Center);
            button(parts)
                .padding([6, 8])
                .style(style::quiet_button(self.is_open(more)))
                .on_press(Message::Toggle(more))
        });
        let (symbol, meaning) = if self.speaking == Some(step.number) {
            (Icon::VolumeX, "Stop reading")
        } else {
            (Icon::Volume2, "Read aloud")
        };
        let tools = row![
            copy("Copy the reply", step.details.as_str()),
            icon_button(symbol, meaning, Message::ReadAloud(step.number)),
            summary
        ]
        .align_y(Center);
        let card = |source| {
            button(pen.source(source))
                .padding([8, 12])
                .style(style::plain_button)
                .on_press(markdown::Message::Open(source.address.clone()))
                .into()
        };
        let cards = self
            .is_open(more)
            .then(|| Element::from(column(sources.iter().map(card)).spacing(4)).map(Message::Text));
        let text = Element::from(
            pen.blocks(&document.blocks)
                .padding(padding::all(8).bottom(2)),
        )
        .map(Message::Text);
        column![
            text,
            (step.status != Status::Running).then_some(tools),
            cards
        ]
        .spacing(2)
        .into()
    }

    fn step<'a>(&'a self, entry: &'a Entry) -> Element<'a, Message> {
        let (step, opening) = (&entry.step, Opening::Step(entry.step.number));
        let (symbol, tone) = match step.status {
            Status::Running => (Icon::LoaderCircle, ACCENT),
            Status::Failed => (Icon::CircleAlert, DANGER),
            Status::Asked => (Icon::Hand, ACCENT),
            Status::Done => (Kind::of(&step.tool).symbol(), MUTED),
        };
        let (is_open, words) = (self.is_open(opening), step.line.as_str());
        let words: Element<'_, Message> = if is_open {
            prose(words).width(Fill).into()
        } else {
            line(words)
                .toned(if step.status == Status::Running {
                    MUTED
                } else {
                    TEXT
                })
                .into()
        };
        let thumbnail = (step.has_picture && !is_open).then(|| {
            container(self.picture(Picture::Thumbnail(step.session, step.number), entry))
                .center_x(48)
                .center_y(30)
        });
        let parts = row![
            icon(symbol).style(style::toned(tone)),
            words,
            thumbnail,
            time_of(entry)
        ]
        .spacing(8)
        .align_y(Center);
        let heading = button(parts)
            .padding([if step.has_picture && !is_open { 2 } else { 8 }, 8])
            .style(style::quiet_button(false))
            .on_press(Message::Toggle(opening));
        column![
            heading,
            (is_open && !step.details.as_str().is_empty()).then(|| self.details(entry))
        ]
        .into()
    }

    fn picture(&self, shown: Picture, Entry { step, .. }: &Entry) -> Element<'_, Message> {
        let Some(handle) = self.pictures.get(&shown) else {
            return space().into();
        };
        mouse_area(image(handle))
            .interaction(mouse::Interaction::ZoomIn)
            .on_press(Message::Enlarge(Some(Picture::Step(
                step.session,
                step.number,
            ))))
            .into()
    }

    fn details<'a>(&'a self, entry: &'a Entry) -> Element<'a, Message> {
        let (step, answer, more) = (
            &entry.step,
            entry.step.details.as_str(),
            Opening::More(entry.step.number),
        );
        let (shows_all, show_all) = (self.is_open(more), Message::Toggle(more));
        let details = if Kind::of(&step.tool) == Kind::Thought {
            column![prose(answer).line_height(1.5).style(style::toned(MUTED))]
        } else {
            let end = if shows_all {
                answer.len()
            } else {
                answer.floor_char_boundary(ANSWER_SHOWN)
            };
            let shows_answer = entry
                .findings
                .as_ref()
                .is_none_or(|found| matches!(found, crate::hub::Findings::Read { .. }));
            let rest = (shows_answer && end < answer.len())
                .then(|| link("Show all").on_press(show_all.clone()));
            column![
                step.has_picture.then(|| container(
                    self.picture(Picture::Step(step.session, step.number), entry)
                )
                .max_width(360)),
                entry.findings.as_ref().map(|found| findings::view(
                    found,
                    &self.pictures,
                    (!shows_all).then_some(show_all)
                )),
                shows_answer.then(|| code(&answer[..end])),
                row![
                    rest,
                    link("Copy what the agent got")
                        .on_press_with(|| Message::Text(markdown::Message::Copy(answer.into())))
                ]
                .spacing(16),
            ]
        };
        details
            .spacing(8)
            .padding(padding::all(8).top(0).left(32))
            .into()
    }
}

fn copy<'a>(meaning: &str, text: &str) -> Element<'a, Message> {
    icon_button(
        Icon::Copy,
        meaning,
        Message::Text(markdown::Message::Copy(text.into())),
    )
}

/// A running step has a timer.
fn time_of<'a>(Entry { step, .. }: &Entry) -> Element<'a, Message> {
    match step.status {
        Status::Running => small(span_of((now() - step.started).max(0) as u64 / 1_000))
            .style(style::toned(ACCENT))
            .into(),
        _ => small(when(step.started)).into(),
    }
}
