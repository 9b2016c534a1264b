//! The Settings screen. A change applies at once, and the controls show what the file says.

mod agents;
mod browser;
mod computer;
mod general;
mod help;
mod phone;
mod profiles;
mod rows;
mod rules;
mod search;
mod vault;

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

pub use browser::download_progress;
use errand_platform::permission;
use iced::widget::{Column, column};
use iced::{Element, Subscription, Task, Theme};

use self::rows::Rows;
use super::style::{self, DANGER};
use super::theme::LARGE;
use super::widgets::{Icon, banner, reading_column, segments, small, strong};
use super::{off_thread, worded};
use crate::hub::{BrowserId, Hub, Snapshot};
use crate::store::settings::Group;

const RECHECK: Duration = Duration::from_secs(2);
const SCROLLER: &str = "settings";

#[derive(Default)]
pub struct Settings {
    page: Page,
    /// What is being typed, by key.
    drafts: HashMap<String, String>,
    refused: Option<(String, String)>,
    /// A failure that belongs to no key.
    mistake: Option<String>,
    search: search::Search,
    rules: rules::Rules,
    browser: browser::Browser,
    profiles: profiles::Profiles,
    vault: vault::Vault,
    agents: agents::Agents,
    computer: computer::Computer,
    phone: phone::Phone,
    general: general::General,
    help: help::Help,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Page {
    #[default]
    Search,
    Browser,
    Profiles,
    Vault,
    Agents,
    Computer,
    Phone,
    General,
    Help,
}

#[derive(Clone)]
pub enum Message {
    Open(Page),
    Edited(String, String),
    Set(String, String),
    /// A service's table, and its key. An empty one removes it.
    SaveKey(String, String),
    Saved(String, Result<(), String>),
    Finished(Result<(), String>),
    Recheck,
    /// A browser was opened for the person to log in.
    LoggingIn(Result<BrowserId, String>),
    Search(search::Message),
    Rules(rules::Message),
    Browser(browser::Message),
    Profiles(profiles::Message),
    Vault(vault::Message),
    Agents(agents::Message),
    Computer(computer::Message),
    Phone(phone::Message),
    General(general::Message),
    Help(help::Message),
}

impl Message {
    pub fn speaks_for_the_person(&self) -> bool {
        match self {
            Self::Profiles(message) => !matches!(message, profiles::Message::Listed(..)),
            Self::Vault(message) => !matches!(
                message,
                vault::Message::Listed(_) | vault::Message::Changed(_)
            ),
            Self::Phone(message) => !matches!(message, phone::Message::Listed(_)),
            Self::Browser(message) => !matches!(message, browser::Message::Listed(_)),
            _ => matches!(
                self,
                Self::Set(..)
                    | Self::SaveKey(..)
                    | Self::Rules(_)
                    | Self::Search(search::Message::MakeDefault(_) | search::Message::Test(_))
            ),
        }
    }
}

impl Settings {
    pub fn open(hub: &Arc<Hub>) -> (Self, Task<Message>) {
        (Self::default(), search::load(hub))
    }

    pub fn follow(&mut self, hub: &Arc<Hub>, before: &Snapshot, now: &Snapshot) -> Task<Message> {
        self.phone.follow(now);
        let differs = before.settings != now.settings
            || before.download.is_running() != now.download.is_running();
        if differs {
            self.load(hub)
        } else {
            Task::none()
        }
    }

    /// Looks up what the page shows beyond the settings.
    fn load(&self, hub: &Arc<Hub>) -> Task<Message> {
        match self.page {
            Page::Search => search::load(hub),
            Page::Browser => browser::load(hub, false),
            Page::Profiles => profiles::load(hub, Ok(())),
            Page::Vault => vault::load(hub).map(Message::Vault),
            Page::Agents => agents::load(hub),
            Page::Computer => computer::load(hub),
            Page::Phone => phone::load(hub),
            Page::General => general::load(hub),
            Page::Help => Task::none(),
        }
    }

    pub fn update(&mut self, message: Message, hub: &Arc<Hub>) -> Task<Message> {
        match message {
            Message::Saved(key, outcome) => {
                self.drafts
                    .retain(|other, _| *other != key || outcome.is_err());
                self.refused = outcome.err().map(|cause| (key, cause));
            }
            Message::Finished(outcome) => self.mistake = outcome.err(),
            Message::LoggingIn(outcome) => self.mistake = outcome.err(),
            Message::Recheck => return self.load(hub),
            Message::Search(message) => return self.search.update(message, hub, &self.drafts),
            Message::Browser(message) => return self.browser.update(message, hub),
            Message::Profiles(message) => {
                return self.profiles.update(message, hub, &mut self.mistake);
            }
            Message::Vault(message) => {
                return self
                    .vault
                    .update(message, hub, &mut self.mistake)
                    .map(Message::Vault);
            }
            Message::Agents(message) => return self.agents.update(message, hub),
            Message::Computer(message) => return self.computer.update(message, hub),
            Message::Phone(message) => return self.phone.update(message, hub),
            Message::General(message) => return self.general.update(message, hub),
            Message::Help(message) => return self.help.update(message, hub),
            Message::Rules(message) => return self.rules.update(message, hub),
            Message::Open(page) => {
                (self.page, self.mistake, self.refused) = (page, None, None);
                return Task::batch([
                    self.load(hub),
                    iced::widget::operation::snap_to(
                        SCROLLER,
                        iced::widget::operation::RelativeOffset::START,
                    ),
                ]);
            }
            Message::Edited(key, draft) => drop(self.drafts.insert(key, draft)),
            Message::Set(key, value) => {
                return off_thread(hub, move |hub| {
                    Message::Saved(key.clone(), worded(hub.set(&key, &value)))
                });
            }
            Message::SaveKey(table, key) => {
                return off_thread(hub, move |hub| {
                    Message::Saved(
                        format!("{table}.key_hint"),
                        worded(hub.save_key(&table, &key)),
                    )
                });
            }
        }
        Task::none()
    }

    /// Permissions are granted elsewhere and a pairing code runs out, and nothing says when.
    pub fn subscription(&self) -> Subscription<Message> {
        let rechecks = self.page == Page::Phone
            || (self.page == Page::Computer && !permission::NEEDED.is_empty());
        if rechecks {
            iced::time::every(RECHECK).map(|_| Message::Recheck)
        } else {
            Subscription::none()
        }
    }

    pub fn header(&self) -> Element<'_, Message> {
        use Page::{Agents, Browser, Computer, General, Phone, Profiles, Search, Vault};
        let pages = [
            ("Search", Search),
            ("Browser", Browser),
            ("Profiles", Profiles),
            ("Vault", Vault),
            ("Agents", Agents),
            ("Computer use", Computer),
            ("Phone", Phone),
            ("General", General),
        ];
        let mistake = self
            .mistake
            .as_deref()
            .map(|mistake| banner(Icon::CircleAlert, DANGER, mistake, None));
        let parts = column![
            strong("Settings").size(LARGE),
            segments(pages.map(|(label, page)| (label, page == self.page, Message::Open(page)))),
            mistake
        ];
        iced::widget::container(
            parts
                .spacing(12)
                .width(iced::Fill)
                .max_width(super::theme::COLUMN),
        )
        .center_x(iced::Fill)
        .into()
    }

    pub fn body<'a>(&'a self, snapshot: &'a Snapshot, theme: &'a Theme) -> Element<'a, Message> {
        let rows = Rows {
            values: snapshot.settings.entries().into_iter().collect(),
            drafts: &self.drafts,
            refused: self.refused.as_ref(),
        };
        let groups = match self.page {
            Page::Search => vec![
                self.search.view(&rows),
                rows.group("", Group::Search),
                self.rules.view(&snapshot.settings.rule).map(Message::Rules),
                rows.group("Pictures and videos", Group::Media),
            ],
            Page::Browser => self.browser.view(&rows, snapshot),
            Page::Profiles => vec![self.profiles.view().map(Message::Profiles)],
            Page::Vault => vec![self.vault.view().map(Message::Vault)],
            Page::Agents => self.agents.view(&rows),
            Page::Computer => self.computer.view(&rows, snapshot),
            Page::Phone => self.phone.view(&rows, snapshot),
            Page::General => self.general.view(&rows),
            Page::Help => vec![self.help.view(theme).map(Message::Help)],
        };
        reading_column(Column::with_children(groups).spacing(24).padding([8, 0]))
            .id(SCROLLER)
            .into()
    }
}

fn failure<'a, Any: 'a>(cause: impl iced::widget::text::IntoFragment<'a>) -> Element<'a, Any> {
    small(cause).style(style::toned(DANGER)).into()
}
