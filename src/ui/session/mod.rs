//! One session's screen: its steps, the panel with its browser, and its menus.

mod export;
mod menu;
mod panel;
mod steps;
mod view;

use std::sync::Arc;
use std::time::Duration;

use iced::widget::operation::{focus, select_all};
use iced::{Subscription, Task};

use self::menu::Menu;
use self::panel::{Panel, PanelSize};
use self::steps::Steps;
pub use self::view::Surroundings;
use super::{commands, composer};
use crate::browser::PersonInput;
use crate::hub::{
    BrowserView, Command, Driver, Hub, SessionCommand, SessionId, SessionView, Snapshot, Step,
};

const NAME_FIELD: &str = "name";

pub struct SessionScreen {
    pub id: SessionId,
    steps: Steps,
    panel: Panel,
    menu: Option<Menu>,
    /// What has been typed while the session is being renamed.
    new_name: Option<String>,
}

#[derive(Clone)]
pub enum Message {
    Steps(steps::Message),
    Panel(panel::Message),
    Menu(menu::Message),
    /// A step of any session began, ended or got its picture.
    StepChanged(Box<Step>),
    /// Reads the steps again, since some were missed.
    Reload,
    OpenMenu,
    /// The app handles this and the next itself.
    SaveAsRoutine(SessionId),
    Edit(Box<Step>),
    NameEdited(String),
    Rename,
    ScrollToEnd,
    Escape,
    Find,
    /// A text field has taken an Esc.
    FieldLeft,
    FocusAddress,
    Stop,
    /// This only causes a redraw, so that a running step's timer moves on.
    Tick,
}

impl SessionScreen {
    pub fn open(hub: &Arc<Hub>, snapshot: &Snapshot, id: SessionId) -> (Self, Task<Message>) {
        let mut screen = Self {
            id,
            steps: Steps::new(id),
            panel: Panel::default(),
            menu: None,
            new_name: None,
        };
        let tasks = [
            screen.update(Message::Reload, hub, snapshot),
            screen.sync(hub, snapshot),
            screen.steps.scroll_to_end(),
        ];
        (screen, Task::batch(tasks))
    }

    /// The browser that the panel shows.
    fn browser<'a>(&self, session: &'a SessionView) -> Option<&'a BrowserView> {
        let is_chosen = |browser: &&BrowserView| browser.id.name == self.panel.browser_name;
        session
            .browsers
            .iter()
            .find(is_chosen)
            .or(session.browsers.first())
    }

    pub fn person_drives(&self, session: &SessionView) -> bool {
        self.browser(session).is_some_and(is_driven_here)
    }

    pub fn shows_page(&self, session: &SessionView) -> bool {
        let is_open = self
            .browser(session)
            .is_some_and(|browser| browser.status.is_ok());
        is_open && self.panel.size != PanelSize::Folded
    }

    pub fn is_full_screen(&self, session: &SessionView) -> bool {
        self.panel.size == PanelSize::Full && self.shows_page(session)
    }

    pub fn show_browser(&mut self, name: &str) {
        self.menu = None;
        self.panel.show(name);
        self.panel.unfold_for_the_person();
    }

    /// Brings the screen in line with the hub's state.
    pub fn sync(&mut self, hub: &Arc<Hub>, snapshot: &Snapshot) -> Task<Message> {
        let Some(session) = snapshot.session(self.id) else {
            return Task::none();
        };
        let panel = self.change_panel(session, |panel, browser| {
            let is_asked_about = snapshot.asks.iter().any(|ask| ask.is_about(&browser.id));
            panel.sync(hub, browser, is_asked_about)
        });
        let steps = self.steps.sync(hub, session, snapshot.speaking);
        Task::batch([panel, steps.map(Message::Steps)])
    }

    pub fn update(
        &mut self,
        message: Message,
        hub: &Arc<Hub>,
        snapshot: &Snapshot,
    ) -> Task<Message> {
        let Some(session) = snapshot.session(self.id) else {
            return Task::none();
        };
        match message {
            Message::Steps(steps::Message::Edit(step)) => return Task::done(Message::Edit(step)),
            Message::Steps(steps::Message::EndFinding) if !self.person_drives(session) => {
                let ending = self.update_steps(steps::Message::EndFinding, hub);
                return Task::batch([ending, focus(composer::EDITOR)]);
            }
            Message::Steps(message) => return self.update_steps(message, hub),
            Message::StepChanged(step) => {
                return self.update_steps(steps::Message::Received(vec![*step]), hub);
            }
            Message::Reload => {
                return self
                    .steps
                    .load(hub, session.record.steps)
                    .map(Message::Steps);
            }
            Message::ScrollToEnd => return self.steps.scroll_to_end(),

            Message::Panel(panel::Message::OpenMenu) => {
                self.menu = Some(Menu::Browser {
                    profiles: hub.profiles.list(),
                });
            }
            Message::Panel(message) => {
                return self.change_panel(session, |panel, browser| {
                    panel.update(message, hub, browser)
                });
            }

            Message::OpenMenu => {
                self.menu = Some(Menu::Session {
                    confirms_delete: false,
                })
            }
            Message::Menu(menu::Message::Rename) => {
                self.menu = None;
                self.new_name = Some(session.name().into());
                return focus(NAME_FIELD).chain(select_all(NAME_FIELD));
            }
            Message::Find | Message::Menu(menu::Message::Find) => {
                self.menu = None;
                return self.update_steps(steps::Message::BeginFinding, hub);
            }
            Message::FocusAddress if self.person_drives(session) => {
                return focus(panel::ADDRESS).chain(select_all(panel::ADDRESS));
            }
            Message::FocusAddress => {}
            Message::FieldLeft => {
                return self.close_topmost(hub, session).unwrap_or_else(Task::none);
            }
            Message::Menu(menu::Message::NewTab) => {
                self.menu = None;
                return self.update(Message::Panel(panel::Message::NewTab), hub, snapshot);
            }
            Message::Menu(menu::Message::CopyAll) => {
                self.menu = None;
                return export::copy(hub, session);
            }
            Message::Menu(menu::Message::Export) => {
                self.menu = None;
                return export::save(hub, session);
            }
            Message::Menu(menu::Message::SaveAsRoutine) => {
                return Task::done(Message::SaveAsRoutine(self.id));
            }
            Message::SaveAsRoutine(_) | Message::Edit(_) => {}
            Message::Menu(message) => {
                let opens_a_form = matches!(message, menu::Message::ShowAccess);
                if let Some(menu) = self.menu.take() {
                    self.menu = menu.update(message, hub, session);
                }
                if opens_a_form {
                    return focus(menu::FIRST_FIELD);
                }
            }

            Message::NameEdited(name) => self.new_name = Some(name),
            Message::Rename => {
                if let Some(name) = self.new_name.take() {
                    commands::send(hub, Command::Session(self.id, SessionCommand::Rename(name)));
                }
            }
            Message::Escape => return self.escape(hub, session),
            Message::Stop => commands::send(hub, Command::Stop),
            Message::Tick => {}
        }
        Task::none()
    }

    /// With nothing to close, Esc stops the reply.
    fn escape(&mut self, hub: &Arc<Hub>, session: &SessionView) -> Task<Message> {
        if let Some(closing) = self.close_topmost(hub, session) {
            return closing;
        }
        if self.is_full_screen(session) {
            self.panel.leave_full_screen();
        } else if session.is_busy {
            commands::send(hub, Command::Session(self.id, SessionCommand::CancelTurn));
        }
        Task::none()
    }

    fn close_topmost(&mut self, hub: &Arc<Hub>, session: &SessionView) -> Option<Task<Message>> {
        if self.menu.take().is_some() || self.new_name.take().is_some() {
            return Some(Task::none());
        }
        if let Some(message) = self.steps.on_escape() {
            return Some(Task::done(Message::Steps(message)));
        }
        let back_to_page = |panel: &mut Panel, browser: &BrowserView| {
            panel.update(
                panel::Message::Navigate(PersonInput::Pick(None)),
                hub,
                browser,
            )
        };
        self.person_drives(session)
            .then(|| self.change_panel(session, back_to_page))
    }

    fn update_steps(&mut self, message: steps::Message, hub: &Arc<Hub>) -> Task<Message> {
        self.steps.update(message, hub).map(Message::Steps)
    }

    /// This does nothing in a session that has no browser.
    fn change_panel(
        &mut self,
        session: &SessionView,
        change: impl FnOnce(&mut Panel, &BrowserView) -> Task<panel::Message>,
    ) -> Task<Message> {
        let Some(browser) = self.browser(session) else {
            return Task::none();
        };
        let size_before = self.panel.size;
        let task = change(&mut self.panel, browser).map(Message::Panel);
        if self.panel.size == size_before {
            return task;
        }
        // Beside a panel of another size, the list of steps is laid out anew and loses its place.
        Task::batch([task, self.steps.scroll_to_end()])
    }

    pub fn subscription(&self, hub: &Hub, session: &SessionView) -> Subscription<Message> {
        let mut subscriptions = Vec::new();
        if let Some(browser) = self.browser(session)
            && let Some(running) = hub.running(&browser.id)
        {
            subscriptions.push(self.panel.frames(&running).map(Message::Panel));
        }
        if self.steps.running().is_some() {
            subscriptions.push(iced::time::every(Duration::from_secs(1)).map(|_| Message::Tick));
        }
        Subscription::batch(subscriptions)
    }
}

/// Whether the person drives this browser from the window, rather than from a phone.
fn is_driven_here(browser: &BrowserView) -> bool {
    browser.driver == Some(Driver::Window)
}
