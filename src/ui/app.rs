//! The app's state, and what each message does to it.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use futures::{Stream, StreamExt, stream};
use iced::advanced::widget::{operate, operation};
use iced::keyboard::key::Named;
use iced::theme::Mode;
use iced::{Subscription, Task, Theme, event, keyboard, window};
use tokio::sync::broadcast::error::RecvError;

use super::session::{self, Session};
use super::settings::{self, Settings};
use super::shell::{self, Shell};
use super::sidebar::Place;
use super::{card, live, off_thread, panel, pill, theme, tray, worded};
use crate::hub::{Ask, AskId, BrowserId, Event, Hub, SessionView, Snapshot};
use crate::store::settings::Theme as Preference;

const SIZE: iced::Size = iced::Size::new(1180., 760.);

pub struct App {
    pub(super) hub: Arc<Hub>,
    pub(super) snapshot: Snapshot,
    pub(super) screen: Screen,
    pub(super) card: Option<card::OnScreen>,
    pub(super) window: window::Id,
    pub(super) width: f32,
    is_shown: bool,
    system_is_dark: bool,
    /// Light and dark.
    themes: [Theme; 2],
    shell: Option<Shell>,
}

pub enum Screen {
    Welcome,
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
    Session(session::Message),
    Settings(settings::Message),
    Card(card::Message),
    Answered(Result<(), String>),
    /// Carries on with a message unless the person is in a text field.
    UnlessTyping(Box<Message>),
    PressMainButton,
    Raise(AskId),
    FocusField {
        backward: bool,
    },
    Stop,
    Dismiss(String),
    Copy(String),
}

impl App {
    pub fn new(hub: Arc<Hub>, hidden: bool) -> (Self, Task<Message>) {
        let icon = image::load_from_memory(tray::APP_ICON).ok().map(image::DynamicImage::into_rgba8);
        let (window, opened) = window::open(window::Settings {
            size: SIZE,
            min_size: Some((640., 480.).into()),
            visible: !hidden,
            icon: icon.and_then(|icon| window::icon::from_rgba(icon.to_vec(), icon.width(), icon.height()).ok()),
            exit_on_close_request: false,
            platform_specific: errand_platform::window::main(),
            ..window::Settings::default()
        });
        let (snapshot, themes) = (hub.snapshot(), [false, true].map(theme::build));
        let app = Self {
            hub,
            snapshot,
            screen: Screen::Welcome,
            card: None,
            window,
            width: SIZE.width,
            is_shown: !hidden,
            system_is_dark: false,
            themes,
            shell: None,
        };
        (app, Task::batch([opened.map(|_| Message::Started), iced::system::theme().map(Message::SystemThemeChanged)]))
    }

    pub fn title(&self, window: window::Id) -> String {
        if window == self.window { "Errand" } else { pill::TITLE }.into()
    }

    pub fn theme(&self, _: window::Id) -> Theme {
        let preference = self.snapshot.settings.general.theme;
        self.themes
            [usize::from(preference == Preference::Dark || (preference == Preference::System && self.system_is_dark))]
        .clone()
    }

    pub fn update(&mut self, message: Message) -> Task<Message> {
        let task = self.handle(message);
        let top = self.asks_on_screen().next_back();
        if self.card.as_ref().map(|card| card.id) != top.map(|ask| ask.id) {
            self.card = top.map(card::OnScreen::new);
        }
        task
    }

    fn handle(&mut self, message: Message) -> Task<Message> {
        match message {
            Message::Started => {
                self.shell = Some(Shell::start(&self.hub));
                return self.refresh();
            }
            Message::Hub(event) => return self.hear(event),
            Message::Quit => return iced::exit(),
            Message::Window(id, _) if id != self.window => {}
            Message::Window(_, window::Event::CloseRequested) => {
                self.is_shown = false;
                return window::set_mode(self.window, window::Mode::Hidden);
            }
            Message::Window(_, window::Event::Resized(size)) => self.width = size.width,
            Message::Window(..) => {}
            Message::SystemThemeChanged(mode) => self.system_is_dark = mode == Mode::Dark,
            Message::Stop => self.hub.stop(),
            Message::Copy(text) => return iced::clipboard::write(text),
            Message::Answered(outcome) => outcome.unwrap_or_else(|cause| self.hub.notify(cause)),
            Message::UnlessTyping(message) => {
                return operate(operation::focusable::count()).then(move |fields| {
                    if fields.focused.is_none() { Task::done(*message.clone()) } else { Task::none() }
                });
            }
            Message::Raise(_) if self.person_drives() => {}
            Message::Raise(id) => return self.show_ask(Some(id)),
            Message::Session(message) => {
                if let Screen::Session(session) = &mut self.screen
                    && let Some(view) = self.snapshot.session(session.id)
                {
                    return session.update(message, &self.hub, view).map(Message::Session);
                }
            }
            Message::Go(place) => return self.go(place),
            Message::Dismiss(notice) => self.hub.dismiss_notice(&notice),
            // Input aimed at this window is refused where it is posted. This is for any that slips past.
            Message::Card(_) | Message::PressMainButton if self.hub.agent_is_posting() => {}
            Message::Card(message) => return self.answer(message),
            Message::PressMainButton | Message::FocusField { .. } if self.person_drives() => {}
            Message::PressMainButton => {
                let main =
                    self.asks_on_screen().next_back().and_then(|ask| ask.question.card(false).choices.first().copied());
                return main.map_or_else(Task::none, |(_, choice)| self.answer(card::Message::Chose(choice)));
            }
            Message::FocusField { backward: true } => return iced::widget::operation::focus_previous(),
            Message::FocusField { backward: false } => return iced::widget::operation::focus_next(),
            Message::Settings(settings::Message::LoggingIn(Ok(browser))) => {
                return self.refresh().chain(self.go(Place::Session(browser.session)));
            }
            Message::Settings(message) => {
                if let Screen::Settings(screen) = &mut self.screen {
                    return screen.update(message, &self.hub).map(Message::Settings);
                }
            }
        }
        Task::none()
    }

    fn hear(&mut self, event: Option<Event>) -> Task<Message> {
        match (event, &mut self.screen) {
            (Some(Event::Step(step)), Screen::Session(session)) => session.steps.hear(step),
            (Some(Event::Step(_)), _) => {}
            (None, Screen::Session(session)) => {
                let load = session.steps.load(&self.hub).map(session::Message::Steps).map(Message::Session);
                return Task::batch([load, self.refresh()]);
            }
            (Some(Event::Changed) | None, _) => return self.refresh(),
            (Some(Event::Show), _) => {
                return self
                    .show_window()
                    .chain(window::minimize(self.window, false))
                    .chain(window::gain_focus(self.window));
            }
            (Some(Event::ShowAsk(id)), _) => return self.show_ask(id).chain(window::gain_focus(self.window)),
            (Some(Event::Asked(id)), _) => {
                let refreshed = self.refresh();
                let ask = self
                    .snapshot
                    .asks
                    .iter()
                    .find(|ask| ask.id == id)
                    .filter(|_| self.snapshot.settings.general.notifications && !self.person_drives());
                ask.inspect(|ask| shell::notify(&self.hub, &self.snapshot, ask));
                let raise = Box::new(Message::Raise(id));
                return Task::batch([
                    refreshed,
                    Task::done(if self.is_shown { Message::UnlessTyping(raise) } else { *raise }),
                ]);
            }
        }
        Task::none()
    }

    fn refresh(&mut self) -> Task<Message> {
        let before = std::mem::replace(&mut self.snapshot, self.hub.snapshot());
        let outside = self.shell.as_mut().map_or_else(Task::none, |shell| shell.follow(&self.hub, &self.snapshot));
        let newest = self.snapshot.sessions.iter().find(|session| session.is_live).map(|session| session.record.id);
        let is_new = newest.is_some_and(|id| before.session(id).is_none_or(|session| !session.is_live));
        let moves = match &self.screen {
            Screen::Welcome => is_new,
            Screen::Session(session) => self.snapshot.session(session.id).is_none_or(|view| is_new && !view.is_live),
            Screen::Settings(_) => false,
        };
        Task::batch([
            outside,
            if moves { self.go(newest.map_or(Place::Welcome, Place::Session)) } else { Task::none() },
        ])
    }

    fn go(&mut self, place: Place) -> Task<Message> {
        let task;
        (self.screen, task) = match place {
            _ if place == self.place() => return Task::none(),
            Place::Welcome => (Screen::Welcome, Task::none()),
            Place::Session(id) => {
                let (session, load) = Session::open(&self.hub, id);
                (Screen::Session(session.into()), load.map(Message::Session))
            }
            Place::Settings => {
                let (settings, load) = Settings::open(&self.hub);
                (Screen::Settings(settings.into()), load.map(Message::Settings))
            }
        };
        task
    }

    /// With no id, the newest.
    fn show_ask(&mut self, id: Option<AskId>) -> Task<Message> {
        let Some(ask) = self.snapshot.asks.iter().rfind(|ask| id.is_none_or(|id| id == ask.id)).cloned() else {
            return Task::none();
        };
        let going = ask.session.map_or_else(Task::none, |session| self.go(Place::Session(session)));
        if let (Screen::Session(session), Some(browser)) = (&mut self.screen, ask.question.browser()) {
            session.show_browser(browser);
        }
        Task::batch([going, self.show_window()])
    }

    fn show_window(&mut self) -> Task<Message> {
        if std::mem::replace(&mut self.is_shown, true) {
            return Task::none();
        }
        self.card.iter_mut().for_each(card::OnScreen::restart_clock);
        window::set_mode(self.window, window::Mode::Windowed)
    }

    fn answer(&mut self, message: card::Message) -> Task<Message> {
        let Some(ask) = self.asks_on_screen().next_back().cloned() else { return Task::none() };
        let shown = ask.question.card(self.person_drives());
        match self.card.as_mut().filter(|card| card.id == ask.id).and_then(|card| card.update(message, &shown)) {
            Some(card::Action::Answer(answer)) => {
                return off_thread(&self.hub, move |hub| worded(hub.answer(ask.id, answer))).map(Message::Answered);
            }
            Some(card::Action::TakeOver) => {
                if let (Screen::Session(session), Some(name)) = (&mut self.screen, ask.question.browser()) {
                    session.show_browser(name);
                    self.hub.take_over(&BrowserId { session: session.id, name: name.into() });
                }
            }
            None => {}
        }
        Task::none()
    }

    pub(super) fn place(&self) -> Place {
        match &self.screen {
            Screen::Welcome => Place::Welcome,
            Screen::Session(session) => Place::Session(session.id),
            Screen::Settings(_) => Place::Settings,
        }
    }

    pub(super) fn session(&self) -> Option<(&Session, &SessionView)> {
        let Screen::Session(session) = &self.screen else { return None };
        Some((session, self.snapshot.session(session.id)?))
    }

    pub(super) fn person_drives(&self) -> bool {
        self.session().is_some_and(|(session, view)| session.person_drives(view))
    }

    /// The last has the card. A command's asks show on every screen.
    pub(super) fn asks_on_screen(&self) -> impl DoubleEndedIterator<Item = &Ask> {
        self.snapshot.asks.iter().filter(|ask| ask.session.is_none_or(|id| self.place() == Place::Session(id)))
    }

    pub fn subscription(&self) -> Subscription<Message> {
        let watched = self.session().filter(|(session, _)| self.is_shown && session.shows_browser());
        let browser = watched.and_then(|(session, view)| self.hub.running(&session.browser(view)?.id));
        let frames = browser.map_or_else(Subscription::none, |browser| live::frames(&browser));
        Subscription::batch([
            Subscription::run_with(HubEvents(self.hub.clone()), HubEvents::stream),
            frames.map(|frame| Message::Session(session::Message::Panel(panel::Message::Live(frame)))),
            if let Screen::Settings(screen) = &self.screen {
                screen.subscription().map(Message::Settings)
            } else {
                Subscription::none()
            },
            iced::system::theme_changes().map(Message::SystemThemeChanged),
            event::listen_with(on_event),
        ])
    }
}

fn on_event(event: iced::Event, status: event::Status, window: window::Id) -> Option<Message> {
    match event {
        iced::Event::Window(event @ (window::Event::CloseRequested | window::Event::Resized(_))) => {
            Some(Message::Window(window, event))
        }
        iced::Event::Keyboard(keyboard::Event::KeyPressed { key, modifiers, repeat: false, .. })
            if status == event::Status::Ignored =>
        {
            match key.as_ref() {
                keyboard::Key::Named(Named::Enter) if modifiers.command() => {
                    Some(Message::UnlessTyping(Message::PressMainButton.into()))
                }
                keyboard::Key::Named(Named::Tab) => Some(Message::FocusField { backward: modifiers.shift() }),
                keyboard::Key::Character(",") if modifiers.command() => Some(Message::Go(Place::Settings)),
                keyboard::Key::Character("w") if modifiers.command() => {
                    Some(Message::Window(window, window::Event::CloseRequested))
                }
                _ => None,
            }
        }
        _ => None,
    }
}

struct HubEvents(Arc<Hub>);

/// There is only one hub.
impl Hash for HubEvents {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

impl HubEvents {
    fn stream(&self) -> impl Stream<Item = Message> + use<> {
        let events = stream::unfold(self.0.events(), async |mut events| match events.recv().await {
            Err(RecvError::Closed) => None,
            event => Some((Message::Hub(event.ok()), events)),
        });
        // Agents may have connected, and asked, before the window was there.
        let missed = self.0.snapshot().asks.pop().map(|ask| Event::Asked(ask.id));
        let events = stream::once(async { Message::Hub(missed) }).chain(events);
        events.take_until(self.0.quitting.clone().cancelled_owned()).chain(stream::once(async { Message::Quit }))
    }
}
