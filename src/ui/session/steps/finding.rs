//! Find in a session. It lists only the steps that have the words, and marks those.

use std::sync::Arc;

use iced::widget::operation::{focus, select_all};
use iced::widget::{Column, column, container, row};
use iced::{Center, Element, Fill, Task, padding};
use regex::{Regex, RegexBuilder};

use super::{Entry, Message, PAGE, Steps};
use crate::hub::Hub;
use crate::ui::design::format::counted;
use crate::ui::design::theme::COLUMN;
use crate::ui::design::widgets::{Icon, field, icon_button, show_match, small};
use crate::ui::markdown::Viewer;

const FIELD: &str = "find in the session";

#[derive(Default)]
pub struct Finding {
    words: String,
    /// This is `None` while nothing has been typed.
    pub pattern: Option<Regex>,
    /// How many matches the person has gone back from the last.
    passed: usize,
}

impl Finding {
    pub fn of(words: String) -> Self {
        let pattern = RegexBuilder::new(&regex::escape(words.trim()))
            .case_insensitive(true)
            .build();
        Self {
            pattern: pattern.ok().filter(|_| !words.trim().is_empty()),
            words,
            passed: 0,
        }
    }
}

impl Steps {
    /// Every step is loaded for as long as the person searches.
    pub(super) fn begin_finding(&mut self, hub: &Arc<Hub>) -> Task<Message> {
        self.finding.get_or_insert_default();
        self.most_entries = u32::MAX;
        Task::batch([
            self.load(hub, self.last_number()),
            focus(FIELD).chain(select_all(FIELD)),
        ])
    }

    pub(super) fn find(&mut self, words: String) -> Task<Message> {
        self.finding = Some(Finding::of(words));
        self.scroll_to_end().chain(show_match(0))
    }

    pub(super) fn find_earlier(&mut self) -> Task<Message> {
        let Some(finding) = &mut self.finding else {
            return Task::none();
        };
        finding.passed += 1;
        show_match(finding.passed)
    }

    pub(super) fn end_finding(&mut self) -> Task<Message> {
        if self.finding.take().is_none() {
            return Task::none();
        }
        self.most_entries = PAGE;
        Task::batch([self.receive(Vec::new()), self.scroll_to_end()])
    }

    /// The newest comes first.
    fn found(&self) -> impl Iterator<Item = &Entry> {
        let pattern = self
            .finding
            .as_ref()
            .and_then(|finding| finding.pattern.as_ref());
        let has_words = move |entry: &&Entry| {
            let step = &entry.step;
            let texts = [
                step.line.as_str(),
                step.details.as_str(),
                &entry.shown_words,
            ];
            pattern.is_none_or(|pattern| texts.iter().any(|text| pattern.is_match(text)))
        };
        self.entries.iter().rev().filter(has_words)
    }

    pub(super) fn found_view<'a>(&'a self, viewer: Viewer<'a>) -> Column<'a, Message> {
        let newest: Vec<_> = self.found().take(PAGE as usize).collect();
        column(
            newest
                .into_iter()
                .rev()
                .map(|entry| self.entry_view(entry, viewer)),
        )
    }

    pub(super) fn find_bar<'a>(&self, finding: &'a Finding) -> Element<'a, Message> {
        let count = finding
            .pattern
            .as_ref()
            .map(|_| match self.found().count() {
                0 => small("Nothing has these words"),
                count if count > PAGE as usize => {
                    small(format!("The last {PAGE} of {count} steps"))
                }
                count => small(counted(count, "step")),
            });
        let bar = row![
            field("Find in this session", &finding.words)
                .id(FIELD)
                .on_input(Message::Find)
                .on_submit(Message::FindEarlier),
            count,
            icon_button(Icon::X, "Stop finding", Message::EndFinding),
        ];
        container(container(bar.spacing(8).align_y(Center)).max_width(COLUMN))
            .center_x(Fill)
            .padding(padding::horizontal(16))
            .into()
    }
}
