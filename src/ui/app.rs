//! The app's state, and what each message does to it.

use std::sync::Arc;

use iced::advanced::widget::{operate, operation};
use iced::theme::Mode;
use iced::widget::operation::{focus, focus_next, focus_previous};
use iced::{Subscription, Task, Theme, window};

use super::asks::{self, Cards};
use super::composer::{self, Composer};
use super::session::{self, Session};
use super::settings::{self, Settings};
use super::shell::Shell;
use super::sidebar::{self, Place, Sidebar};
use super::welcome::{self, Welcome};
use super::{events, pill, theme, tray};
use crate::hub::{Ask, AskId, BrowserId, Driver, Event, Form, Hub, SessionView, Snapshot};
use crate::store::settings::Theme as Preference;

const SIZE: iced::Size = iced::Size::new(1180., 760.);

pub struct App {
    hub: Arc<Hub>,
    pub(super) snapshot: Snapshot,
    pub(super) screen: Screen,
    pub(super) sidebar: Sidebar,
    pub(super) cards: Cards,
    pub(super) composer: Composer,
    pub window: window::Id,
    pub(super) width: f32,
    is_shown: bool,
    /// What the window was last told.
    mode: window::Mode,
    system_is_dark: bool,
    /// Light and dark.
    themes: [Theme; 2],
    shell: Option<Shell>,
}

pub enum Screen {
    Welcome(Welcome),
    NewConversation,
    Inbox,
    Session(Box<Session>),
    Settings(Box<Settings>),
}

#[derive(Clone)]
pub enum Message {
    Started,
    /// `None`: some events were missed.
    Hub(Option<Event>),
    Quit,
    Window(window::Id, window::Event),
    SystemThemeChanged(Mode),
    Go(Place),
    Sidebar(sidebar::Message),
    Welcome(welcome::Message),
    Session(session::Message),
    Composer(composer::Message),
    Settings(settings::Message),
    Card(asks::Message),
    /// Waits while the person drives.
    Shortcut(Box<Message>),
    /// Carries on with a message unless the person is in a text field.
    UnlessTyping(Box<Message>),
    PressMainButton,
    Raise(AskId),
    FocusField {
        backward: bool,
    },
    Stop,
    CancelDownload,
    Dismiss(String),
}

impl App {
    pub fn new(hub: Arc<Hub>, hidden: bool) -> (Self, Task<Message>) {
        let icon = image::load_from_memory(tray::APP_ICON)
            .ok()
            .map(image::DynamicImage::into_rgba8);
        let (window, opened) = window::open(window::Settings {
            size: SIZE,
            min_size: Some((640., 480.).into()),
            visible: !hidden,
            icon: icon.and_then(|icon| {
                window::icon::from_rgba(icon.to_vec(), icon.width(), icon.height()).ok()
            }),
            exit_on_close_request: false,
            platform_specific: errand_platform::window::main(),
            ..window::Settings::default()
        });
        let app = Self {
            snapshot: hub.snapshot(),
            hub,
            screen: Screen::Welcome(Welcome::new()),
            sidebar: Sidebar::default(),
            cards: Cards::new(),
            composer: Composer::new(),
            window,
            width: SIZE.width,
            is_shown: !hidden,
            mode: if hidden {
                window::Mode::Hidden
            } else {
                window::Mode::Windowed
            },
            system_is_dark: false,
            themes: [false, true].map(theme::build),
            shell: None,
        };
        let newest = app
            .snapshot
            .sessions
            .first()
            .map(|session| Task::done(Message::Go(Place::Session(session.record.id))));
        (
            app,
            Task::batch(
                [
                    opened.map(|_| Message::Started),
                    iced::system::theme().map(Message::SystemThemeChanged),
                ]
                .into_iter()
                .chain(newest),
            ),
        )
    }

    pub fn title(&self, window: window::Id) -> String {
        if window == self.window {
            "Errand"
        } else {
            pill::TITLE
        }
        .into()
    }

    pub fn theme(&self, _: window::Id) -> Theme {
        self.colours().clone()
    }

    pub(super) fn colours(&self) -> &Theme {
        let preference = self.snapshot.settings.general.theme;
        &self.themes[usize::from(
            preference == Preference::Dark
                || (preference == Preference::System && self.system_is_dark),
        )]
    }

    pub fn update(&mut self, message: Message) -> Task<Message> {
        let task = self.handle(message);
        let most = if !self.is_shown {
            0
        } else if self.place() == Place::Inbox {
            usize::MAX
        } else {
            1
        };
        self.cards.follow(
            &self.snapshot.asks,
            self.asks_on_screen()
                .rev()
                .take(most)
                .map(|ask| ask.id)
                .collect(),
        );
        let mode = if !self.is_shown {
            window::Mode::Hidden
        } else if self.is_full_screen() {
            window::Mode::Fullscreen
        } else {
            window::Mode::Windowed
        };
        if std::mem::replace(&mut self.mode, mode) == mode {
            task
        } else {
            window::set_mode(self.window, mode).chain(task)
        }
    }

    fn handle(&mut self, message: Message) -> Task<Message> {
        match (message, &mut self.screen) {
            (Message::Started, _) => {
                self.shell = Some(Shell::start(&self.hub));
                return self.refresh();
            }
            (Message::Hub(event), _) => return self.hear(event),
            // Input aimed at this window is refused where it is posted. This is for any that slips past.
            (message, _) if message.speaks_for_the_person() && self.hub.agent_is_posting() => {}
            (Message::Quit, _) => return iced::exit(),
            (Message::Window(id, _), _) if id != self.window => {}
            (Message::Window(_, window::Event::CloseRequested), _) => self.is_shown = false,
            (
                Message::Window(
                    _,
                    window::Event::Resized(size) | window::Event::Opened { size, .. },
                ),
                _,
            ) => self.width = size.width,
            (Message::SystemThemeChanged(mode), _) => self.system_is_dark = mode == Mode::Dark,
            (Message::Stop, _) => self.hub.stop(),
            (Message::CancelDownload, _) => self.hub.cancel_download(),
            (Message::Dismiss(notice), _) => self.hub.dismiss_notice(&notice),
            (Message::Go(place) | Message::Sidebar(sidebar::Message::Go(place)), _) => {
                return self.go(place);
            }
            (Message::Sidebar(message), _) => {
                return self
                    .sidebar
                    .update(message, &self.hub)
                    .map(Message::Sidebar);
            }
            (Message::Welcome(message), Screen::Welcome(welcome)) => {
                return welcome.update(message, &self.hub).map(Message::Welcome);
            }
            (Message::Session(message), Screen::Session(session)) => {
                return session
                    .update(message, &self.hub, &self.snapshot)
                    .map(Message::Session);
            }
            (Message::Settings(settings::Message::LoggingIn(Ok(browser))), _) => {
                return Task::batch([self.refresh(), self.go(Place::Session(browser.session))]);
            }
            (Message::Settings(message), Screen::Settings(screen)) => {
                return screen.update(message, &self.hub).map(Message::Settings);
            }
            (Message::Composer(message), _) => return self.compose(message),
            (Message::UnlessTyping(message), _) => {
                return if_typing(Task::none, move || Task::done(*message.clone()));
            }
            (Message::Shortcut(message), _) => {
                return if self.person_drives() {
                    Task::none()
                } else {
                    self.handle(*message)
                };
            }
            (Message::Raise(id), _) => {
                return if self.person_drives() || (self.is_shown && self.place() == Place::Inbox) {
                    Task::none()
                } else {
                    self.show_ask(Some(id))
                };
            }
            (Message::Card(message), _) => return self.answer(message),
            (Message::PressMainButton, _) => {
                let main = self.main_ask().and_then(|ask| {
                    Some(asks::Message::Chose(
                        ask.id,
                        ask.question.card(false).choices.first()?.1,
                    ))
                });
                return main.map_or_else(Task::none, |main| self.answer(main));
            }
            (Message::FocusField { backward: true }, _) => return focus_previous(),
            (Message::FocusField { backward: false }, _) => {
                let has_form = self
                    .main_ask()
                    .is_some_and(|ask| ask.question.card(false).form != Form::None);
                return if_typing(focus_next, move || {
                    if has_form {
                        focus(asks::FIRST_FIELD)
                    } else {
                        focus_next()
                    }
                });
            }
            (
                Message::Window(..)
                | Message::Welcome(_)
                | Message::Session(_)
                | Message::Settings(_),
                _,
            ) => {}
        }
        Task::none()
    }

    fn hear(&mut self, event: Option<Event>) -> Task<Message> {
        match event {
            Some(Event::Step(step)) => self.handle(Message::Session(session::Message::heard(step))),
            Some(Event::Changed) => self.refresh(),
            None => Task::batch([
                self.refresh(),
                self.handle(Message::Session(session::Message::Reload)),
            ]),
            Some(Event::Show) => {
                self.is_shown = true;
                window::minimize(self.window, false).chain(window::gain_focus(self.window))
            }
            Some(Event::ShowAsk(id)) => {
                Task::batch([self.show_ask(id), self.hear(Some(Event::Show))])
            }
            Some(Event::Asked(id)) => {
                let refreshed = self.refresh();
                let raise = Box::new(Message::Raise(id));
                Task::batch([
                    refreshed,
                    Task::done(if self.is_shown {
                        Message::UnlessTyping(raise)
                    } else {
                        *raise
                    }),
                ])
            }
        }
    }

    fn refresh(&mut self) -> Task<Message> {
        let before = std::mem::replace(&mut self.snapshot, self.hub.snapshot());
        let drives = self.person_drives();
        let outside = self.shell.as_mut().map_or_else(Task::none, |shell| {
            shell.follow(&self.hub, &self.snapshot, drives)
        });
        let newest = self
            .snapshot
            .sessions
            .iter()
            .find(|session| session.is_live)
            .map(|session| session.record.id);
        let is_new =
            newest.is_some_and(|id| before.session(id).is_none_or(|session| !session.is_live));
        let (moves, followed) = match &mut self.screen {
            Screen::Welcome(_) => (is_new, Task::none()),
            Screen::Session(session) => {
                let is_over = |view: &SessionView| {
                    is_new && !view.is_live && view.record.conversation.is_none()
                };
                (
                    self.snapshot.session(session.id).is_none_or(is_over),
                    session
                        .follow(&self.hub, &self.snapshot)
                        .map(Message::Session),
                )
            }
            Screen::Settings(screen) => (
                false,
                screen
                    .follow(&self.hub, &before, &self.snapshot)
                    .map(Message::Settings),
            ),
            Screen::NewConversation | Screen::Inbox => (false, Task::none()),
        };
        Task::batch([
            outside,
            followed,
            if moves {
                self.go(newest.map_or(Place::Welcome, Place::Session))
            } else {
                Task::none()
            },
        ])
    }

    fn go(&mut self, place: Place) -> Task<Message> {
        let mut write_in = |session| {
            self.composer.open(session);
            composer::list_agents(&self.hub).map(Message::Composer)
        };
        let (screen, task) = match place {
            _ if place == self.screen.place() => return Task::none(),
            Place::Welcome => (Screen::Welcome(Welcome::new()), Task::none()),
            Place::Inbox => (Screen::Inbox, Task::none()),
            Place::NewConversation => (
                Screen::NewConversation,
                Task::batch([write_in(None), focus(composer::ID)]),
            ),
            Place::Session(id) => {
                let (session, load) = Session::open(&self.hub, &self.snapshot, id);
                let agents = self
                    .hub
                    .conversation(id)
                    .map_or_else(Task::none, |_| write_in(Some(id)));
                (
                    Screen::Session(session.into()),
                    Task::batch([load.map(Message::Session), agents]),
                )
            }
            Place::Settings => {
                let (settings, load) = Settings::open(&self.hub);
                (
                    Screen::Settings(settings.into()),
                    load.map(Message::Settings),
                )
            }
        };
        self.screen = screen;
        task
    }

    fn compose(&mut self, message: composer::Message) -> Task<Message> {
        let session = if let Screen::Session(session) = &self.screen {
            self.snapshot.session(session.id)
        } else {
            None
        };
        match self.composer.update(message, &self.hub, session) {
            Some(composer::Action::Run(task)) => task.map(Message::Composer),
            Some(composer::Action::Show(id)) => Task::batch([
                self.refresh(),
                self.go(Place::Session(id)),
                focus(composer::ID),
                self.handle(Message::Session(session::Message::ScrollToEnd)),
            ]),
            Some(composer::Action::ShowProviders) => self.go(Place::Settings),
            None => Task::none(),
        }
    }

    /// With no id, the newest.
    fn show_ask(&mut self, id: Option<AskId>) -> Task<Message> {
        let Some(ask) = self
            .snapshot
            .asks
            .iter()
            .rfind(|ask| id.is_none_or(|id| id == ask.id))
            .cloned()
        else {
            return Task::none();
        };
        let going = ask
            .session
            .map_or_else(Task::none, |session| self.go(Place::Session(session)));
        if let (Screen::Session(session), Some(browser)) =
            (&mut self.screen, ask.question.browser())
        {
            session.show_browser(browser);
        }
        self.is_shown = true;
        going
    }

    fn answer(&mut self, message: asks::Message) -> Task<Message> {
        match self.cards.update(message, &self.hub, &self.snapshot.asks) {
            Some(asks::Action::Run(task)) => task.discard(),
            Some(asks::Action::Show(id)) => self.show_ask(Some(id)),
            Some(asks::Action::TakeOver(ask)) => {
                if let (Some(session), Some(name)) = (ask.session, ask.question.browser()) {
                    self.hub.take_over(
                        &BrowserId {
                            session,
                            name: name.into(),
                        },
                        Driver::Window,
                        None,
                    );
                }
                self.show_ask(Some(ask.id))
            }
            None => Task::none(),
        }
    }

    pub(super) fn place(&self) -> Place {
        self.screen.place()
    }

    pub(super) fn session(&self) -> Option<(&Session, &SessionView)> {
        let Screen::Session(session) = &self.screen else {
            return None;
        };
        Some((session, self.snapshot.session(session.id)?))
    }

    pub(super) fn person_drives(&self) -> bool {
        self.is_shown
            && self
                .session()
                .is_some_and(|(session, view)| session.person_drives(view))
    }

    pub(super) fn is_full_screen(&self) -> bool {
        self.session()
            .is_some_and(|(session, view)| session.is_full_screen(view))
    }

    /// A command's asks show on every screen.
    pub(super) fn asks_on_screen(&self) -> impl DoubleEndedIterator<Item = &Ask> {
        self.snapshot.asks.iter().filter(|ask| {
            self.place() == Place::Inbox
                || ask
                    .session
                    .is_none_or(|id| self.place() == Place::Session(id))
        })
    }

    /// The one that the keyboard answers.
    pub(super) fn main_ask(&self) -> Option<&Ask> {
        if self.place() == Place::Inbox {
            self.snapshot.asks.first()
        } else {
            self.asks_on_screen().next_back()
        }
    }

    pub fn subscription(&self) -> Subscription<Message> {
        let own = match (&self.screen, self.session()) {
            _ if !self.is_shown => Subscription::none(),
            (Screen::Settings(screen), _) => screen.subscription().map(Message::Settings),
            (_, Some((session, view))) => {
                session.subscription(&self.hub, view).map(Message::Session)
            }
            _ => Subscription::none(),
        };
        Subscription::batch([events::all(&self.hub), own])
    }
}

impl Message {
    fn speaks_for_the_person(&self) -> bool {
        match self {
            Self::Session(message) => message.speaks_for_the_person(),
            Self::Settings(message) => message.speaks_for_the_person(),
            _ => matches!(
                self,
                Self::Card(_) | Self::PressMainButton | Self::Composer(composer::Message::Send)
            ),
        }
    }
}

impl Screen {
    fn place(&self) -> Place {
        match self {
            Self::Welcome(_) => Place::Welcome,
            Self::NewConversation => Place::NewConversation,
            Self::Inbox => Place::Inbox,
            Self::Session(session) => Place::Session(session.id),
            Self::Settings(_) => Place::Settings,
        }
    }
}

fn if_typing(
    then: fn() -> Task<Message>,
    otherwise: impl Fn() -> Task<Message> + Send + 'static,
) -> Task<Message> {
    operate(operation::focusable::count()).then(move |fields| {
        if fields.focused.is_some() {
            then()
        } else {
            otherwise()
        }
    })
}
