//! The Settings screen. A change applies at once, and the controls show what the file says.
//!
//! Each page has a module, in which `load` looks up what the page shows beyond the settings.

mod agents;
mod bringing;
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
mod view;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::Duration;

use errand_platform::permission;
use iced::widget::operation::{RelativeOffset, focus, snap_to};
use iced::{Subscription, Task};

pub use self::bringing::Handover;
use self::rows::{Refusal, Rows};
use super::commands;
use super::design::widgets::READING;
use crate::hub::{BrowserId, Command, Hub, Snapshot};

const RELOAD_EVERY: Duration = Duration::from_secs(2);

#[derive(Default)]
pub struct SettingsScreen {
    page: Page,
    /// What is being typed, by the setting's key.
    drafts: HashMap<String, String>,
    refusal: Option<Refusal>,
    /// The Advanced sections that are open.
    unfolded: HashSet<String>,
    /// A failure that belongs to no single setting.
    error: Option<String>,
    search: search::SearchPage,
    rules: rules::RuleEditor,
    browser: browser::BrowserPage,
    profiles: profiles::ProfilesPage,
    vault: vault::VaultPage,
    agents: agents::AgentsPage,
    computer: computer::ComputerPage,
    phone: phone::PhonePage,
    general: general::GeneralPage,
    help: help::HelpPage,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Page {
    #[default]
    Search,
    Browser,
    Rules,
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
    Reload,
    /// Opens or closes an Advanced section.
    Fold(String),
    Edited {
        key: String,
        draft: String,
    },
    Set {
        key: String,
        value: String,
    },
    /// Saves the secret key of the service with this table. An empty one removes it.
    SaveServiceKey {
        table: String,
        secret: String,
    },
    Saved {
        key: String,
        result: Result<(), String>,
    },
    /// Something that belongs to no single setting has ended.
    Finished(Result<(), String>),
    /// A browser was opened for the person to log in. The app handles this itself.
    LogInStarted(BrowserId),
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
    fn set(key: impl Into<String>, value: impl Into<String>) -> Self {
        Self::Set {
            key: key.into(),
            value: value.into(),
        }
    }
}

impl SettingsScreen {
    pub fn open(hub: &Arc<Hub>) -> (Self, Task<Message>) {
        let screen = Self::default();
        let loading = screen.load(hub);
        (screen, loading)
    }

    pub fn open_agents(hub: &Arc<Hub>) -> (Self, Task<Message>) {
        let screen = Self {
            page: Page::Agents,
            ..Self::default()
        };
        let loading = Task::batch([screen.load(hub), focus("model.address")]);
        (screen, loading)
    }

    /// Shows Profiles, ready to bring the sign-in that an agent waits for.
    pub fn bring_sign_in(&mut self, hub: &Arc<Hub>, handover: Handover) -> Task<Message> {
        self.profiles.bringing = Some(bringing::Bringing::for_handover(hub, handover));
        self.page = Page::Profiles;
        self.load(hub)
    }

    /// Brings the screen in line with the hub's state.
    pub fn sync(&mut self, hub: &Arc<Hub>, before: &Snapshot, now: &Snapshot) -> Task<Message> {
        self.phone.sync(now);
        let is_outdated = before.settings != now.settings
            || before.download.is_running() != now.download.is_running();
        if is_outdated {
            self.load(hub)
        } else {
            Task::none()
        }
    }

    fn load(&self, hub: &Arc<Hub>) -> Task<Message> {
        match self.page {
            Page::Search => search::load(hub),
            Page::Browser => browser::load(hub),
            Page::Profiles => profiles::load(hub, Ok(())),
            Page::Vault => vault::load(hub).map(Message::Vault),
            Page::Agents => agents::load(hub),
            Page::Computer => computer::load(hub),
            Page::Phone => phone::load(hub),
            Page::General => general::load(hub),
            Page::Rules | Page::Help => Task::none(),
        }
    }

    pub fn update(&mut self, message: Message, hub: &Arc<Hub>) -> Task<Message> {
        match message {
            Message::Open(page) => {
                self.page = page;
                self.profiles.bringing = None;
                self.error = None;
                self.refusal = None;
                Task::batch([self.load(hub), snap_to(READING, RelativeOffset::START)])
            }
            Message::Reload => self.load(hub),
            Message::Fold(section) => {
                if !self.unfolded.remove(&section) {
                    self.unfolded.insert(section);
                }
                Task::none()
            }
            Message::Edited { key, draft } => {
                self.drafts.insert(key, draft);
                Task::none()
            }
            Message::Set { key, value } => {
                report_under(key.clone(), commands::set(hub, key, value))
            }
            Message::SaveServiceKey { table, secret } => {
                let key = format!("{table}.key_hint");
                let command = Command::SaveKey { table, key: secret };
                report_under(key, commands::request(hub, command))
            }
            Message::Saved { key, result } => {
                if result.is_ok() {
                    self.drafts.remove(&key);
                }
                self.refusal = result.err().map(|cause| Refusal { key, cause });
                Task::none()
            }
            Message::Finished(result) => {
                self.error = result.err();
                Task::none()
            }
            Message::LogInStarted(_) => Task::none(),

            Message::Search(message) => self.search.update(message, hub, &self.drafts),
            Message::Rules(message) => self.rules.update(message, hub),
            Message::Browser(message) => self.browser.update(message, hub),
            Message::Profiles(message) => self.profiles.update(message, hub, &mut self.error),
            Message::Vault(message) => self
                .vault
                .update(message, hub, &mut self.error)
                .map(Message::Vault),
            Message::Agents(message) => self.agents.update(message, hub),
            Message::Computer(message) => self.computer.update(message, hub),
            Message::Phone(message) => self.phone.update(message, hub),
            Message::General(message) => self.general.update(message, hub),
            Message::Help(message) => self.help.update(message, hub),
        }
    }

    /// No event says when a permission is granted or a pairing code runs out, so those pages poll.
    pub fn subscription(&self) -> Subscription<Message> {
        let shows_permissions = self.page == Page::Computer && !permission::NEEDED.is_empty();
        if shows_permissions || self.page == Page::Phone {
            iced::time::every(RELOAD_EVERY).map(|_| Message::Reload)
        } else {
            Subscription::none()
        }
    }
}

/// Has a failure shown below the row of this setting.
fn report_under(key: String, saving: Task<Result<(), String>>) -> Task<Message> {
    saving.map(move |result| Message::Saved {
        key: key.clone(),
        result,
    })
}
