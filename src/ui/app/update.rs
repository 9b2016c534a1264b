//! What each message does to the app, and which part it is handed to.

use std::path::PathBuf;
use std::sync::atomic::Ordering;

use errand_platform::window::AppEvent;
use iced::theme::Mode;
use iced::widget::operation::{focus, select_all};
use iced::{Task, window};

use super::navigation::{Place, Screen};
use super::{App, Message, events, sidebar};
use crate::hub::{AskId, Choice, Command, Event, Form, Question, SessionCommand};
use crate::ui::design::widgets::{CARD, focus_in, is_typing};
use crate::ui::system::SystemUi;
use crate::ui::{asks, commands, composer, routines, session, settings, welcome};

impl App {
    pub fn update(&mut self, message: Message) -> Task<Message> {
        let showed_form = self.shows_form();
        let mut task = self.handle(message);
        self.cards.sync(&self.snapshot.asks, self.visible_asks());
        // A form that replaces another gets no focus, since the person may be typing a password.
        if self.shows_form() && !showed_form {
            task = Task::batch([
                task,
                Task::done(Message::UnlessTyping(Message::FocusCard.into())),
            ]);
        }

        let mode = self.wanted_mode();
        if self.mode == mode {
            return task;
        }
        self.mode = mode;
        window::set_mode(self.window, mode).chain(task)
    }

    fn shows_form(&self) -> bool {
        self.main_ask()
            .is_some_and(|ask| ask.question.card().form != Form::None)
    }

    /// The asks whose cards the person can see now.
    fn visible_asks(&self) -> Vec<AskId> {
        if !self.is_shown {
            return Vec::new();
        }
        match self.place() {
            Place::Inbox => self.snapshot.asks.iter().map(|ask| ask.id).collect(),
            _ => Vec::from_iter(self.main_ask().map(|ask| ask.id)),
        }
    }

    fn wanted_mode(&self) -> window::Mode {
        if !self.is_shown {
            window::Mode::Hidden
        } else if self.is_full_screen() {
            window::Mode::Fullscreen
        } else {
            window::Mode::Windowed
        }
    }

    fn handle(&mut self, message: Message) -> Task<Message> {
        match message {
            Message::Started => {
                self.system = Some(SystemUi::start(&self.hub));
                Task::batch([self.refresh(), events::watch_system(&self.hub, self.window)])
            }
            Message::System(event) => self.on_system_event(event),
            Message::Hub(Some(event)) => self.on_hub_event(event),
            Message::Hub(None) => Task::batch([
                self.refresh(),
                self.update_session(session::Message::Reload),
            ]),
            Message::Quit => iced::exit(),
            Message::Window(id, event) if id == self.window => self.on_window_event(event),
            Message::Window(..) => Task::none(),
            Message::SystemThemeChanged(mode) => {
                self.system_is_dark = mode == Mode::Dark;
                Task::none()
            }

            Message::Go(place) | Message::Sidebar(sidebar::Message::Go(place)) => self.go(place),
            Message::Sidebar(sidebar::Message::Unfold(unfolds)) => {
                self.wants_sidebar = Some(unfolds);
                Task::none()
            }
            Message::Sidebar(message) => self
                .sidebar
                .update(message, &self.hub)
                .map(Message::Sidebar),
            Message::Welcome(welcome::Message::SetUpModel) => self.set_up_model(),
            Message::Welcome(welcome::Message::TryErrand) => {
                let opening = self.go(Place::NewConversation);
                self.composer.suggest(welcome::FIRST_ERRAND);
                opening
            }
            Message::Welcome(message) => match &mut self.screen {
                Screen::Welcome(welcome) => {
                    welcome.update(message, &self.hub).map(Message::Welcome)
                }
                _ => Task::none(),
            },
            Message::Session(session::Message::Escape | session::Message::FieldLeft)
                if let Some(dismiss) = self.way_to_dismiss_pop_up() =>
            {
                self.update_cards(dismiss)
            }
            Message::Session(session::Message::SaveAsRoutine(id)) => self.save_as_routine(id),
            Message::Session(session::Message::Edit(step)) => {
                self.update_composer(composer::Message::Edit(step))
            }
            Message::Session(message) => self.update_session(message),
            Message::Routines(routines::Message::ShowSession(id)) => {
                Task::batch([self.refresh(), self.go(Place::Session(id))])
            }
            Message::Routines(message) => match &mut self.screen {
                Screen::Routines(screen) => screen
                    .update(message, &self.hub, &self.snapshot.routines)
                    .map(Message::Routines),
                _ => Task::none(),
            },
            Message::Settings(message) => self.update_settings(message),
            Message::Composer(message) => self.update_composer(message),
            Message::Card(message) => self.update_cards(message),

            Message::Shortcut(_) if self.person_drives() => Task::none(),
            Message::Shortcut(message) => self.handle(*message),
            Message::UnlessTyping(message) => is_typing().then(move |is_typing| {
                if is_typing {
                    Task::none()
                } else {
                    Task::done((*message).clone())
                }
            }),
            Message::PressMainButton => self.press_main_button(),
            Message::PresentAsk(id) => self.present_ask(id),
            Message::ResizeText(change) => {
                let now = self.snapshot.settings.general.text_size;
                let size = change.map_or(100, |change| now.saturating_add_signed(change));
                // A size past the limits is refused, and then nothing changes.
                commands::set(&self.hub, "general.text_size".into(), size.to_string()).discard()
            }
            Message::FindSession => {
                if !self.sidebar_is_open() {
                    self.wants_sidebar = Some(true);
                }
                focus(sidebar::FIND).chain(select_all(sidebar::FIND))
            }
            Message::FocusCard => focus_in(CARD),

            Message::Stop => self.send(Command::Stop),
            Message::LetGoOn(id) => self.send(Command::Session(id, SessionCommand::LetGoOn)),
            Message::DownloadChrome => self.send(Command::DownloadChrome),
            Message::DeclineChrome => {
                self.chrome_offer = None;
                Task::none()
            }
            Message::CancelDownload => self.send(Command::CancelDownload),
            Message::DismissNotice(notice) => self.send(Command::DismissNotice(notice)),
        }
    }

    fn send(&self, command: Command) -> Task<Message> {
        commands::send(&self.hub, command);
        Task::none()
    }

    fn on_window_event(&mut self, event: window::Event) -> Task<Message> {
        match event {
            window::Event::CloseRequested => self.is_shown = false,
            window::Event::Resized(size) | window::Event::Opened { size, .. } => {
                self.width = size.width
            }
            window::Event::FileHovered(_) => self.composer.is_drop_target = true,
            window::Event::FilesHoveredLeft => self.composer.is_drop_target = false,
            window::Event::FileDropped(file) => return self.attach_dropped(file),
            _ => {}
        }
        Task::none()
    }

    /// A file that is dropped on a screen without a message box begins a new conversation.
    fn attach_dropped(&mut self, file: PathBuf) -> Task<Message> {
        self.composer.is_drop_target = false;
        if self.person_drives() {
            return Task::none();
        }
        let is_conversation = self
            .shown_session()
            .is_some_and(|(_, session)| session.record.conversation.is_some());
        let opening = if is_conversation {
            Task::none()
        } else {
            self.go(Place::NewConversation)
        };
        Task::batch([
            opening,
            self.update_composer(composer::Message::Attach(vec![file])),
        ])
    }

    fn on_system_event(&mut self, event: AppEvent) -> Task<Message> {
        match event {
            AppEvent::Reopened => self.bring_to_front(),
            AppEvent::Covered(is_covered) => {
                let was_covered = self.is_covered.swap(is_covered, Ordering::Relaxed);
                if was_covered {
                    self.update_session(session::Message::Reload)
                } else {
                    Task::none()
                }
            }
            AppEvent::Ending => iced::exit(),
        }
    }

    fn on_hub_event(&mut self, event: Event) -> Task<Message> {
        match event {
            Event::Changed => self.refresh(),
            Event::Step(step) => self.update_session(session::Message::StepChanged(step.into())),
            Event::Told(news) => {
                if let Some(system) = &mut self.system {
                    system.tell(&self.hub, &self.snapshot, &news);
                }
                Task::none()
            }
            Event::Show => self.bring_to_front(),
            Event::ShowAsk(id) => Task::batch([self.show_ask(id), self.bring_to_front()]),
            Event::Asked(id) => {
                let mut present = Message::PresentAsk(id);
                if self.is_shown {
                    present = Message::UnlessTyping(present.into());
                }
                Task::batch([self.refresh(), Task::done(present)])
            }
        }
    }

    /// Takes a new snapshot, and brings every part in line with it.
    fn refresh(&mut self) -> Task<Message> {
        let before = std::mem::replace(&mut self.snapshot, self.hub.snapshot());
        if self.chrome_offer.is_some() && !self.snapshot.download.is_running() {
            self.chrome_offer = self.hub.reason_to_download_chrome();
        }
        let person_drives = self.person_drives();
        let system = match &mut self.system {
            Some(system) => system.sync(&self.hub, &self.snapshot, person_drives),
            None => Task::none(),
        };
        let screen = match &mut self.screen {
            Screen::Session(screen) => screen.sync(&self.hub, &self.snapshot).map(Message::Session),
            Screen::Settings(screen) => screen
                .sync(&self.hub, &before, &self.snapshot)
                .map(Message::Settings),
            Screen::Welcome(_) | Screen::NewConversation | Screen::Inbox | Screen::Routines(_) => {
                Task::none()
            }
        };
        Task::batch([system, screen, self.leave_outdated_screen(&before)])
    }

    fn update_session(&mut self, message: session::Message) -> Task<Message> {
        let Screen::Session(screen) = &mut self.screen else {
            return Task::none();
        };
        screen
            .update(message, &self.hub, &self.snapshot)
            .map(Message::Session)
    }

    fn update_settings(&mut self, message: settings::Message) -> Task<Message> {
        if let settings::Message::LogInStarted(browser) = message {
            return Task::batch([self.refresh(), self.go(Place::Session(browser.session))]);
        }
        let Screen::Settings(screen) = &mut self.screen else {
            return Task::none();
        };
        screen.update(message, &self.hub).map(Message::Settings)
    }

    fn update_composer(&mut self, message: composer::Message) -> Task<Message> {
        let session = match self.place() {
            Place::Session(id) => self.snapshot.session(id),
            _ => None,
        };
        match self.composer.update(message, &self.hub, session) {
            composer::Action::None => Task::none(),
            composer::Action::Run(task) => task.map(Message::Composer),
            composer::Action::ShowProviders => self.go(Place::Settings),
            composer::Action::ShowSession(id) => Task::batch([
                self.refresh(),
                self.go(Place::Session(id)),
                focus(composer::EDITOR),
                self.update_session(session::Message::ScrollToEnd),
            ]),
        }
    }

    fn update_cards(&mut self, message: asks::Message) -> Task<Message> {
        match self.cards.update(message, &self.hub) {
            asks::Action::None => Task::none(),
            asks::Action::ShowAsk(id) => self.show_ask(Some(id)),
            asks::Action::BringSignIn(browser) => self.bring_sign_in(browser),
        }
    }

    /// As in a browser, Esc dismisses the pop-up of a page that the person drives.
    fn way_to_dismiss_pop_up(&self) -> Option<asks::Message> {
        let ask = self
            .main_ask()
            .filter(|ask| self.person_drives() && matches!(ask.question, Question::Dialog(_)))?;
        let choices = ask.question.card().choices;
        let no = choices.iter().find(|(_, choice)| *choice == Choice::No);
        Some(asks::Message::Press(ask.id, no.or(choices.first())?.1))
    }

    fn press_main_button(&mut self) -> Task<Message> {
        let Some(ask) = self.main_ask() else {
            return Task::none();
        };
        match ask.question.card().choices.first() {
            Some(&(_, choice)) => self.update_cards(asks::Message::Press(ask.id, choice)),
            None => Task::none(),
        }
    }
}
