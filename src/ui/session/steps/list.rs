//! Draws the list of a session's steps, with its folds.

use iced::widget::{column, container, image, row};
use iced::{Center, Element, Fill, Theme, padding};

use super::folds::Run;
use super::step_row::time_of;
use super::{Entry, Message, Steps, messages};
use crate::hub::SessionView;
use crate::store::conversation::kind;
use crate::ui::design::style::{self, MUTED};
use crate::ui::design::widgets::{
    Icon, backdrop, button, empty_state, icon, icon_button, line, plain_button, reading_column,
    selectable_marking, small,
};
use crate::ui::markdown::Viewer;

impl Steps {
    pub fn view<'a>(&'a self, session: &SessionView, theme: &'a Theme) -> Element<'a, Message> {
        if self.entries.is_empty() && !session.is_busy && !session.can_retry() {
            return empty_state(
                Icon::Footprints,
                "No steps yet",
                "Whatever this agent does with Errand shows here as it happens.",
            );
        }

        let has_earlier = self.last_number() > self.most_entries;
        let earlier = has_earlier.then(|| {
            let button = plain_button("Show earlier steps").on_press(Message::ShowEarlier);
            container(button).center_x(Fill)
        });
        let viewer = Viewer::new(&self.pictures, theme);
        let runs = match self.finding {
            Some(_) => self.found_view(viewer),
            None => column(self.runs.iter().map(|run| self.run_view(run, viewer))),
        };
        let shows_activity = self.entries.last().is_some_and(Entry::is_running);
        let working =
            (session.is_busy && !shows_activity).then(|| container(small("Working…")).padding(8));
        let retry = session
            .can_retry()
            .then(|| container(plain_button("Retry").on_press(Message::Retry)).padding(8));

        let sought = self
            .finding
            .as_ref()
            .and_then(|finding| finding.pattern.as_ref());
        let list = reading_column(selectable_marking(
            column![earlier, runs, working, retry].width(Fill),
            sought,
        ))
        .id(self.scrolling.id())
        .on_scroll(Message::Scrolled)
        .anchor_y(self.scrolling.anchor());
        let bar = self.finding.as_ref().map(|finding| self.find_bar(finding));
        column![container(bar), list].into()
    }

    pub fn enlarged_picture(&self) -> Option<Element<'_, Message>> {
        let handle = self.pictures.get(self.enlarged.as_ref()?)?;
        let close = icon_button(Icon::X, "Close the picture", Message::Enlarge(None));
        let content = column![
            container(close).align_right(Fill),
            image(handle).width(Fill).height(Fill)
        ];
        let content = container(content.spacing(8)).padding(16).style(style::veil);
        Some(backdrop(content, Message::Enlarge(None)))
    }

    fn run_view<'a>(&'a self, run: &'a Run, viewer: Viewer<'a>) -> Element<'a, Message> {
        let visible = self.visible_entries(run);
        // The fold's own line already says what a stop's notice does.
        let is_told = |entry: &&Entry| !(run.is_stop && entry.step.tool == kind::NOTICE);
        let steps = column(
            visible
                .iter()
                .filter(is_told)
                .map(|entry| self.entry_view(entry, viewer)),
        );
        let Some(summary) = &run.summary else {
            return steps.into();
        };

        let all = &self.entries[run.entries.clone()];
        let latest = all.iter().rfind(|entry| entry.is_running()).or(all.last());
        let opens = all.iter().any(|entry| is_told(&entry));
        let arrow = if run.is_stop && (visible.is_empty() || !opens) {
            Icon::CircleStop
        } else if visible.is_empty() {
            Icon::ChevronRight
        } else {
            Icon::ChevronDown
        };
        let label = row![
            icon(arrow).style(style::toned(MUTED)),
            line(summary).toned(MUTED),
            latest.map(time_of)
        ];
        let heading = button(label.spacing(8).align_y(Center))
            .padding(8)
            .style(style::quiet_button(false))
            .on_press_maybe(opens.then(|| Message::Toggle(self.fold_of(run))));
        column![heading, steps.padding(padding::left(24))].into()
    }

    pub(super) fn entry_view<'a>(
        &'a self,
        entry: &'a Entry,
        viewer: Viewer<'a>,
    ) -> Element<'a, Message> {
        if let Some(document) = &entry.document {
            return self.reply(entry, document, viewer);
        }
        match entry.step.tool.as_str() {
            kind::PERSON => self.message_of_person(entry),
            kind::NOTICE => messages::notice(&entry.step),
            _ => self.step_row(entry),
        }
    }
}
