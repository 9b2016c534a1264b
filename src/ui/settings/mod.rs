//! The Settings screen. A change applies at once, and the controls show what the file says.

mod browser;
mod computer;
mod general;
mod profiles;
mod rows;
mod vault;

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use errand_platform::permission::{self, Permission};
use iced::widget::{Column, column};
use iced::{Element, Subscription, Task};

use self::rows::Rows;
use super::style::DANGER;
use super::theme::LARGE;
use super::widgets::{Icon, banner, reading_column, segments, strong};
use super::{off_thread, worded};
use crate::hub::{BrowserId, Hub, Snapshot};

const RECHECK: Duration = Duration::from_secs(2);

#[derive(Default)]
pub struct Settings {
    page: Page,
    /// What is being typed, by key.
    drafts: HashMap<&'static str, String>,
    mistake: Option<String>,
    facts: Facts,
    profiles: profiles::Profiles,
    vault: vault::Vault,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Page {
    #[default]
    Browser,
    Profiles,
    Vault,
    Computer,
    General,
}

/// What takes a look at the system to know.
#[derive(Debug, Clone, Default)]
pub struct Facts {
    chromium: String,
    computer_obstacle: Option<String>,
    permissions: Vec<(Permission, permission::State)>,
    data_folder: String,
}

#[derive(Clone)]
pub enum Message {
    Open(Page),
    Edited(&'static str, String),
    Set(&'static str, String),
    Saved(&'static str, Result<(), String>),
    Recheck,
    Checked(Facts),
    Request(Permission),
    Relaunch,
    Stop,
    Profiles(profiles::Message),
    /// A browser was opened for the person to log in.
    LoggingIn(Result<BrowserId, String>),
    Vault(vault::Message),
}

impl Settings {
    pub fn open(hub: &Arc<Hub>) -> (Self, Task<Message>) {
        (Self::default(), check(hub))
    }

    pub fn update(&mut self, message: Message, hub: &Arc<Hub>) -> Task<Message> {
        match message {
            Message::Stop => hub.stop(),
            Message::Checked(facts) => self.facts = facts,
            Message::Saved(key, outcome) => {
                self.mistake = outcome.err();
                self.drafts.retain(|other, _| *other != key || self.mistake.is_some());
                return check(hub);
            }
            Message::Recheck => return check(hub),
            Message::LoggingIn(outcome) => self.mistake = outcome.err(),
            Message::Profiles(message) => return self.profiles.update(message, hub, &mut self.mistake),
            Message::Vault(message) => return self.vault.update(message, hub, &mut self.mistake).map(Message::Vault),
            _ if hub.agent_is_posting() => {}
            Message::Open(page) => {
                (self.page, self.mistake) = (page, None);
                return match page {
                    Page::Profiles => profiles::load(hub, Ok(())),
                    Page::Vault => vault::load(hub).map(Message::Vault),
                    _ => check(hub),
                };
            }
            Message::Edited(key, draft) => drop(self.drafts.insert(key, draft)),
            Message::Set(key, value) => {
                return off_thread(hub, move |hub| Message::Saved(key, worded(hub.set(key, &value))));
            }
            Message::Request(permission) => permission::request(permission),
            Message::Relaunch => match errand_platform::process::reopen_after_exit(&hub.home.environment()) {
                Ok(()) => hub.quitting.cancel(),
                Err(cause) => {
                    self.mistake =
                        Some(format!("Errand could not arrange to reopen: {cause}. Quit it and open it again."))
                }
            },
        }
        Task::none()
    }

    /// Permissions are granted elsewhere, and the system does not say when.
    pub fn subscription(&self) -> Subscription<Message> {
        if self.page == Page::Computer && !permission::NEEDED.is_empty() {
            iced::time::every(RECHECK).map(|_| Message::Recheck)
        } else {
            Subscription::none()
        }
    }

    pub fn header(&self) -> Element<'_, Message> {
        let pages = [
            ("Browser", Page::Browser),
            ("Profiles", Page::Profiles),
            ("Vault", Page::Vault),
            ("Computer use", Page::Computer),
            ("General", Page::General),
        ];
        let mistake = self.mistake.as_deref().map(|mistake| banner(Icon::CircleAlert, DANGER, mistake, None));
        column![
            strong("Settings").size(LARGE),
            segments(pages.map(|(label, page)| (label, page == self.page, Message::Open(page)))),
            mistake
        ]
        .spacing(12)
        .into()
    }

    pub fn body<'a>(&'a self, snapshot: &'a Snapshot) -> Element<'a, Message> {
        let rows = Rows { values: snapshot.settings.entries().into_iter().collect(), drafts: &self.drafts };
        let groups = match self.page {
            Page::Browser => browser::view(&rows, &self.facts),
            Page::Profiles => vec![self.profiles.view().map(Message::Profiles)],
            Page::Vault => vec![self.vault.view().map(Message::Vault)],
            Page::Computer => computer::view(&rows, &self.facts, snapshot),
            Page::General => general::view(&rows, &self.facts),
        };
        reading_column(Column::with_children(groups).spacing(24).padding([8, 0])).into()
    }
}

fn check(hub: &Arc<Hub>) -> Task<Message> {
    off_thread(hub, |hub| {
        let program = crate::browser::find_program(&hub.snapshot().settings.browser.executable);
        Message::Checked(Facts {
            chromium: program.map_or_else(
                |_| "None was found. Install Chrome, Edge or Chromium, or name its program.".into(),
                |program| format!("Using {}", program.display()),
            ),
            computer_obstacle: hub.computer_obstacle(),
            permissions: permission::NEEDED.iter().map(|needed| (*needed, permission::state(*needed))).collect(),
            data_folder: hub.home.path().display().to_string(),
        })
    })
}
