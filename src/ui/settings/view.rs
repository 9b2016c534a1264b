//! Lays the Settings screen out: the row of pages, and the page that is open.

use iced::widget::{column, container};
use iced::{Element, Fill, Theme};

use super::{Message, Page, Rows, SettingsScreen};
use crate::hub::Snapshot;
use crate::store::settings::Group;
use crate::ui::design::style::DANGER;
use crate::ui::design::theme::{COLUMN, LARGE};
use crate::ui::design::widgets::{
    Icon, Segment, banner, reading_column, segments, selectable, strong,
};

/// Help has no tab, and is reached from General.
const TABS: [(&str, Page); 9] = [
    ("Search", Page::Search),
    ("Browser", Page::Browser),
    ("Rules", Page::Rules),
    ("Profiles", Page::Profiles),
    ("Vault", Page::Vault),
    ("Agents", Page::Agents),
    ("Computer use", Page::Computer),
    ("Phone", Page::Phone),
    ("General", Page::General),
];

impl SettingsScreen {
    pub fn header(&self) -> Element<'_, Message> {
        let tabs = TABS.map(|(label, page)| Segment {
            label,
            is_chosen: page == self.page,
            on_press: Message::Open(page),
        });
        let error = self
            .error
            .as_deref()
            .map(|error| banner(Icon::CircleAlert, DANGER, error, None));
        let content = column![strong("Settings").size(LARGE), segments(tabs), error];
        container(content.spacing(12).width(Fill).max_width(COLUMN))
            .center_x(Fill)
            .into()
    }

    pub fn body<'a>(&'a self, snapshot: &'a Snapshot, theme: &'a Theme) -> Element<'a, Message> {
        let rows = Rows {
            values: snapshot.settings.entries().into_iter().collect(),
            drafts: &self.drafts,
            refusal: self.refusal.as_ref(),
            unfolded: &self.unfolded,
        };
        let groups = match self.page {
            Page::Search => vec![
                self.search.view(&rows),
                rows.group("", Group::Search),
                rows.group("Pictures and videos", Group::Media),
                rows.advanced(Group::SearchAdvanced),
            ],
            Page::Rules => vec![self.rules.view(&snapshot.settings.rule).map(Message::Rules)],
            Page::Browser => self.browser.view(&rows, snapshot),
            Page::Profiles => vec![self.profiles.view().map(Message::Profiles)],
            Page::Vault => vec![self.vault.view().map(Message::Vault)],
            Page::Agents => self.agents.view(&rows),
            Page::Computer => self.computer.view(&rows, snapshot),
            Page::Phone => self.phone.view(&rows, snapshot),
            Page::General => self.general.view(&rows),
            Page::Help => vec![selectable(self.help.view(theme).map(Message::Help))],
        };
        reading_column(column(groups).spacing(24).padding([8, 0])).into()
    }
}
