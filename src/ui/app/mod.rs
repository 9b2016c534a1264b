//! The window's frame: the app's state, which screen it shows, and the messages that change them.

mod events;
mod navigation;
mod notices;
mod sidebar;
mod update;
mod view;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use errand_platform::window::AppEvent;
use iced::{Size, Subscription, Task, Theme, window};

use self::navigation::{Place, Screen};
use self::sidebar::Sidebar;
use super::asks::{self, Cards};
use super::composer::{self, Composer};
use super::design::theme;
use super::routines;
use super::session::{self, SessionScreen};
use super::settings;
use super::system::{APP_ICON, SystemUi, pill};
use super::welcome::{self, Welcome};
use crate::hub::{Ask, AskId, Event, Hub, SessionId, SessionView, Snapshot};
use crate::store::settings::Theme as ThemeSetting;

const SIZE: Size = Size::new(1180., 760.);
const SMALLEST_SIZE: Size = Size::new(640., 480.);

pub struct App {
    hub: Arc<Hub>,
    snapshot: Snapshot,
    screen: Screen,
    sidebar: Sidebar,
    cards: Cards,
    composer: Composer,
    /// The main window. The only other one is the pill.
    pub window: window::Id,
    width: f32,
    /// The person has folded or unfolded the sidebar. Otherwise it follows the window's width.
    wants_sidebar: Option<bool>,
    is_shown: bool,
    /// Whether other windows hide all of it. The hub's steps are then kept from it.
    is_covered: Arc<AtomicBool>,
    /// Why Chrome for Testing is offered, while it is.
    chrome_offer: Option<&'static str>,
    /// The mode that the window was last set to.
    mode: window::Mode,
    system_is_dark: bool,
    light_theme: Theme,
    dark_theme: Theme,
    /// This is `None` until the event loop runs.
    system: Option<SystemUi>,
}

#[derive(Clone)]
pub enum Message {
    Started,
    /// Without an event, this says that some events were missed.
    Hub(Option<Event>),
    Quit,
    System(AppEvent),
    Window(window::Id, window::Event),
    SystemThemeChanged(iced::theme::Mode),
    Go(Place),
    Sidebar(sidebar::Message),
    Welcome(welcome::Message),
    Session(session::Message),
    Composer(composer::Message),
    Settings(settings::Message),
    Routines(routines::Message),
    Card(asks::Message),
    /// A shortcut is dropped while the person drives, since their keys are meant for the page.
    Shortcut(Box<Message>),
    /// The message is dropped if the person is in a text field.
    UnlessTyping(Box<Message>),
    PressMainButton,
    /// Brings a new ask before the person, unless they are busy with the page or the inbox.
    PresentAsk(AskId),
    /// Changes the text's size by this many percent. `None` sets it back.
    ResizeText(Option<i64>),
    FindSession,
    /// Puts the focus into the first field of the card on screen.
    FocusCard,
    Stop,
    LetGoOn(SessionId),
    DownloadChrome,
    DeclineChrome,
    CancelDownload,
    DismissNotice(String),
}

impl App {
    pub fn new(hub: Arc<Hub>, hidden: bool) -> (Self, Task<Message>) {
        let snapshot = hub.snapshot();
        let (window, opened) = window::open(window_settings(hidden));
        let mut tasks = vec![
            opened.map(|_| Message::Started),
            welcome::load(&hub).map(Message::Welcome),
            iced::system::theme().map(Message::SystemThemeChanged),
        ];
        if let Some(newest) = snapshot.sessions.first() {
            tasks.push(Task::done(Message::Go(Place::Session(newest.record.id))));
        }

        let app = Self {
            is_covered: Arc::default(),
            chrome_offer: hub.reason_to_download_chrome(),
            hub,
            snapshot,
            screen: Screen::Welcome(Welcome::new()),
            sidebar: Sidebar::default(),
            cards: Cards::new(),
            composer: Composer::new(),
            window,
            width: SIZE.width,
            wants_sidebar: None,
            is_shown: !hidden,
            mode: if hidden {
                window::Mode::Hidden
            } else {
                window::Mode::Windowed
            },
            system_is_dark: false,
            light_theme: theme::light(),
            dark_theme: theme::dark(),
            system: None,
        };
        (app, Task::batch(tasks))
    }

    pub fn title(&self, window: window::Id) -> String {
        let title = if window == self.window {
            "Errand"
        } else {
            pill::TITLE
        };
        title.into()
    }

    pub fn theme(&self, _: window::Id) -> Theme {
        self.current_theme().clone()
    }

    /// The pill's window has a fixed size.
    pub fn scale_factor(&self, window: window::Id) -> f32 {
        if window == self.window {
            self.snapshot.settings.general.text_size as f32 / 100.
        } else {
            1.
        }
    }

    pub fn subscription(&self) -> Subscription<Message> {
        Subscription::batch([
            events::subscription(&self.hub, &self.is_covered),
            self.screen_subscription(),
        ])
    }

    fn screen_subscription(&self) -> Subscription<Message> {
        if !self.is_shown || self.is_covered.load(Ordering::Relaxed) {
            return Subscription::none();
        }
        if let Screen::Settings(settings) = &self.screen {
            return settings.subscription().map(Message::Settings);
        }
        match self.shown_session() {
            Some((screen, session)) => screen
                .subscription(&self.hub, session)
                .map(Message::Session),
            None => Subscription::none(),
        }
    }

    fn current_theme(&self) -> &Theme {
        let is_dark = match self.snapshot.settings.general.theme {
            ThemeSetting::Light => false,
            ThemeSetting::Dark => true,
            ThemeSetting::System => self.system_is_dark,
        };
        if is_dark {
            &self.dark_theme
        } else {
            &self.light_theme
        }
    }

    fn place(&self) -> Place {
        self.screen.place()
    }

    fn shown_session(&self) -> Option<(&SessionScreen, &SessionView)> {
        let Screen::Session(screen) = &self.screen else {
            return None;
        };
        Some((screen, self.snapshot.session(screen.id)?))
    }

    fn person_drives(&self) -> bool {
        self.is_shown
            && self
                .shown_session()
                .is_some_and(|(screen, session)| screen.person_drives(session))
    }

    fn is_full_screen(&self) -> bool {
        self.shown_session()
            .is_some_and(|(screen, session)| screen.is_full_screen(session))
    }

    /// Gives the oldest first. An ask from the command line belongs to every screen.
    fn asks_of_screen(&self) -> impl DoubleEndedIterator<Item = &Ask> {
        let place = self.place();
        self.snapshot
            .asks
            .iter()
            .filter(move |ask| match ask.session {
                Some(session) => place == Place::Inbox || place == Place::Session(session),
                None => true,
            })
    }

    /// The ask that the keyboard answers: the top one in the inbox, and the newest elsewhere.
    fn main_ask(&self) -> Option<&Ask> {
        match self.place() {
            Place::Inbox => self.snapshot.asks.first(),
            _ => self.asks_of_screen().next_back(),
        }
    }
}

fn window_settings(hidden: bool) -> window::Settings {
    window::Settings {
        size: SIZE,
        min_size: Some(SMALLEST_SIZE),
        visible: !hidden,
        icon: window_icon(),
        exit_on_close_request: false,
        platform_specific: errand_platform::window::main(),
        ..window::Settings::default()
    }
}

fn window_icon() -> Option<window::Icon> {
    let icon = image::load_from_memory(APP_ICON).ok()?.into_rgba8();
    window::icon::from_rgba(icon.to_vec(), icon.width(), icon.height()).ok()
}
