//! The screens, and how the window moves from one to another.

use iced::widget::operation::focus;
use iced::{Task, window};

use super::{App, Message};
use crate::hub::{AskId, BrowserId, SessionId, Snapshot};
use crate::ui::composer;
use crate::ui::routines::RoutinesScreen;
use crate::ui::session::SessionScreen;
use crate::ui::settings::{Handover, SettingsScreen};
use crate::ui::welcome::{self, Welcome};

/// The name of a screen, without its state.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Place {
    Welcome,
    NewConversation,
    Inbox,
    Routines,
    Session(SessionId),
    Settings,
}

pub enum Screen {
    Welcome(Welcome),
    NewConversation,
    Inbox,
    Routines(Box<RoutinesScreen>),
    Session(Box<SessionScreen>),
    Settings(Box<SettingsScreen>),
}

impl Screen {
    pub fn place(&self) -> Place {
        match self {
            Self::Welcome(_) => Place::Welcome,
            Self::NewConversation => Place::NewConversation,
            Self::Inbox => Place::Inbox,
            Self::Routines(_) => Place::Routines,
            Self::Session(screen) => Place::Session(screen.id),
            Self::Settings(_) => Place::Settings,
        }
    }
}

impl App {
    pub(super) fn go(&mut self, place: Place) -> Task<Message> {
        if place == self.place() {
            return Task::none();
        }
        match place {
            Place::Welcome => {
                self.screen = Screen::Welcome(Welcome::new());
                welcome::load(&self.hub).map(Message::Welcome)
            }
            Place::Inbox => {
                self.screen = Screen::Inbox;
                Task::none()
            }
            Place::NewConversation => {
                self.screen = Screen::NewConversation;
                Task::batch([self.open_composer(None), focus(composer::EDITOR)])
            }
            Place::Routines => {
                let (screen, loading) = RoutinesScreen::open(&self.hub);
                self.screen = Screen::Routines(screen.into());
                loading.map(Message::Routines)
            }
            Place::Session(id) => self.open_session(id),
            Place::Settings => {
                let (screen, loading) = SettingsScreen::open(&self.hub);
                self.screen = Screen::Settings(screen.into());
                loading.map(Message::Settings)
            }
        }
    }

    pub(super) fn set_up_model(&mut self) -> Task<Message> {
        let (screen, loading) = SettingsScreen::open_agents(&self.hub);
        self.screen = Screen::Settings(screen.into());
        loading.map(Message::Settings)
    }

    fn open_session(&mut self, id: SessionId) -> Task<Message> {
        let (screen, loading) = SessionScreen::open(&self.hub, &self.snapshot, id);
        self.screen = Screen::Session(screen.into());
        let mut tasks = vec![loading.map(Message::Session)];
        if self.hub.conversation(id).is_some() {
            tasks.push(self.open_composer(Some(id)));
        }
        Task::batch(tasks)
    }

    pub(super) fn save_as_routine(&mut self, id: SessionId) -> Task<Message> {
        let opening = self.go(Place::Routines);
        let (Screen::Routines(screen), Some(session)) =
            (&mut self.screen, self.snapshot.session(id))
        else {
            return opening;
        };
        Task::batch([
            opening,
            screen
                .begin_saving(&self.hub, session)
                .map(Message::Routines),
        ])
    }

    pub(super) fn bring_sign_in(&mut self, browser: BrowserId) -> Task<Message> {
        let status = self.hub.running(&browser).map(|running| running.status());
        let tab = status.as_ref().and_then(|status| status.current());
        let address = tab.map(|tab| tab.address.clone()).unwrap_or_default();
        let mut screen = SettingsScreen::default();
        let loading = screen.bring_sign_in(&self.hub, Handover { browser, address });
        self.screen = Screen::Settings(screen.into());
        loading.map(Message::Settings)
    }

    fn open_composer(&mut self, session: Option<SessionId>) -> Task<Message> {
        self.composer
            .open(&self.hub, session)
            .map(Message::Composer)
    }

    /// Leaves a session that was deleted. When an agent has just connected, this also leaves the
    /// first screen, or an outside agent's session that has ended.
    pub(super) fn leave_outdated_screen(&mut self, before: &Snapshot) -> Task<Message> {
        let newest = self
            .snapshot
            .sessions
            .iter()
            .find(|session| session.is_live && !session.is_job);
        let newest = newest.map(|session| session.record.id);
        let was_live = |id| before.session(id).is_some_and(|session| session.is_live);
        let has_just_connected = newest.is_some_and(|id| !was_live(id));

        let is_outdated = match self.place() {
            Place::Welcome => has_just_connected,
            Place::Session(id) => match self.snapshot.session(id) {
                Some(shown) => {
                    has_just_connected && !shown.is_live && shown.record.conversation.is_none()
                }
                None => true,
            },
            Place::NewConversation | Place::Inbox | Place::Routines | Place::Settings => false,
        };
        if !is_outdated {
            return Task::none();
        }
        self.go(newest.map_or(Place::Welcome, Place::Session))
    }

    pub(super) fn present_ask(&mut self, id: AskId) -> Task<Message> {
        let shows_inbox = self.is_shown && self.place() == Place::Inbox;
        if shows_inbox || self.person_drives() {
            return Task::none();
        }
        let window = self.window;
        let raise = move |raw| window::run(window, move |_| errand_platform::window::raise(raw));
        let raising = window::raw_id::<()>(window).then(raise).discard();
        Task::batch([self.show_ask(Some(id)), raising])
    }

    /// Goes to the ask's session and its browser. Without an id, this shows the newest ask.
    pub(super) fn show_ask(&mut self, id: Option<AskId>) -> Task<Message> {
        let ask = match id {
            Some(id) => self.snapshot.asks.iter().find(|ask| ask.id == id),
            None => self.snapshot.asks.last(),
        };
        let Some(ask) = ask.cloned() else {
            return Task::none();
        };

        let task = match ask.session {
            Some(session) => self.go(Place::Session(session)),
            None => Task::none(),
        };
        if let Screen::Session(screen) = &mut self.screen
            && let Some(browser) = ask.question.browser()
        {
            screen.show_browser(browser);
        }
        self.is_shown = true;
        task
    }

    pub(super) fn bring_to_front(&mut self) -> Task<Message> {
        self.is_shown = true;
        window::minimize(self.window, false).chain(window::gain_focus(self.window))
    }
}
