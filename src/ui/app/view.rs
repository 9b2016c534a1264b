//! Lays the window out: the sidebar, and beside it the notices, the screen, the card and the
//! message box.

use errand_platform::{SYSTEM, System};
use iced::widget::{column, container, row, stack};
use iced::{Element, Fill, Padding, padding, window};

use super::{App, Message, Place, Screen, sidebar};
use crate::hub::{Question, SessionView};
use crate::ui::asks;
use crate::ui::design::format::dotted;
use crate::ui::design::theme::{COLUMN, LARGE};
use crate::ui::design::widgets::{Icon, SCREEN, empty_state, navigable, small, strong};
use crate::ui::session::{SessionScreen, Surroundings};
use crate::ui::system::{pill, stop_key_name};

/// Below this width, the sidebar folds.
const NARROW: f32 = 860.;
const MAIN_BUTTON_SHORTCUT: &str = match SYSTEM {
    System::MacOs => "⌘↵",
    _ => "Ctrl+↵",
};

/// What a screen puts into each part of the window.
struct Slots<'a> {
    header: Option<Element<'a, Message>>,
    body: Element<'a, Message>,
    card: Option<Element<'a, Message>>,
    composer: Option<Element<'a, Message>>,
    /// This lies over all the others.
    overlay: Option<Element<'a, Message>>,
}

impl App {
    pub fn view(&self, window: window::Id) -> Element<'_, Message> {
        if window != self.window {
            return pill::view(&stop_key_name(&self.snapshot), Message::Stop);
        }

        // A slot keeps its place while it is empty. The toolkit knows a widget by its place, so
        // what comes and goes would otherwise reset the widgets after it.
        let slots = self.slots();
        let top = column![slots.header, self.notices()]
            .spacing(8)
            .padding(padding::all(16).top(12).bottom(4));
        let main = column![
            top,
            container(slots.body).height(Fill),
            bottom_slot(slots.card),
            bottom_slot(slots.composer)
        ];
        let sidebar = (!self.is_full_screen()).then(|| {
            let sidebar = if self.sidebar_is_open() {
                self.sidebar.view(&self.snapshot, self.place())
            } else {
                sidebar::folded(&self.snapshot, self.place())
            };
            sidebar.map(Message::Sidebar)
        });
        let main = container(main.width(Fill)).id(SCREEN);
        navigable(
            row![container(sidebar), stack![main, slots.overlay]],
            !self.person_drives(),
        )
    }

    fn sidebar_width(&self) -> f32 {
        if self.is_full_screen() {
            0.
        } else if self.sidebar_is_open() {
            sidebar::WIDTH
        } else {
            sidebar::FOLDED_WIDTH
        }
    }

    pub(super) fn sidebar_is_open(&self) -> bool {
        self.wants_sidebar.unwrap_or(self.width >= NARROW)
    }

    fn slots(&self) -> Slots<'_> {
        if let Some((screen, session)) = self.shown_session() {
            return self.session_slots(screen, session);
        }
        let with_body = |body| Slots {
            header: None,
            body,
            card: self.ask_card(),
            composer: None,
            overlay: None,
        };
        match &self.screen {
            Screen::Welcome(welcome) => {
                let body = welcome.view(&stop_key_name(&self.snapshot));
                with_body(body.map(Message::Welcome))
            }
            Screen::Inbox => Slots {
                header: Some(strong("Inbox").size(LARGE).into()),
                ..with_body(self.cards.inbox(&self.snapshot).map(Message::Card))
            },
            Screen::Routines(screen) => Slots {
                header: Some(screen.header(&self.snapshot).map(Message::Routines)),
                ..with_body(screen.body(&self.snapshot).map(Message::Routines))
            },
            Screen::Settings(settings) => {
                let body = settings.body(&self.snapshot, self.current_theme());
                Slots {
                    header: Some(settings.header().map(Message::Settings)),
                    ..with_body(body.map(Message::Settings))
                }
            }
            Screen::NewConversation | Screen::Session(_) => {
                let invitation = empty_state(
                    Icon::MessageSquare,
                    "What should be done?",
                    "The agent gets web search, page reading and a browser. \
                     You see each step, and step in for logins and payments.",
                );
                Slots {
                    composer: self.message_box(None),
                    ..with_body(invitation)
                }
            }
        }
    }

    fn session_slots<'a>(
        &'a self,
        screen: &'a SessionScreen,
        session: &'a SessionView,
    ) -> Slots<'a> {
        let question = self.main_ask().map(|ask| &ask.question);
        let mut card = self.ask_card();
        // The card for a page's pop-up lies on that page.
        let is_pop_up = matches!(question, Some(Question::Dialog(_))) && screen.shows_page(session);
        let pop_up = if is_pop_up { card.take() } else { None };

        let surroundings = Surroundings {
            width: self.width - self.sidebar_width(),
            card_is_about_page: card.is_some()
                && question.is_some_and(|question| question.browser().is_some()),
            card_offers_take_over: question.is_some_and(|question| question.is_for_driving()),
            theme: self.current_theme(),
        };
        let page_needs_the_room = self.person_drives() || self.is_full_screen();
        Slots {
            header: Some(screen.header(session).map(Message::Session)),
            body: screen.body(session, surroundings, pop_up, Message::Session),
            card,
            composer: if page_needs_the_room {
                None
            } else {
                self.message_box(Some(session))
            },
            overlay: screen
                .overlay(session)
                .map(|overlay| overlay.map(Message::Session)),
        }
    }

    fn message_box<'a>(&'a self, session: Option<&'a SessionView>) -> Option<Element<'a, Message>> {
        Some(self.composer.view(session)?.map(Message::Composer))
    }

    /// The inbox has no card below it, since it lists them all.
    fn ask_card(&self) -> Option<Element<'_, Message>> {
        if self.place() == Place::Inbox {
            return None;
        }
        let ask = self.main_ask()?;
        if self.person_drives() && ask.question.is_for_driving() {
            return Some(asks::reminder(ask).map(Message::Card));
        }

        let mut remarks = Vec::new();
        let others = self.asks_of_screen().count() - 1;
        if others > 0 {
            remarks.push(format!("{others} more waiting"));
        }
        if !self.person_drives() {
            remarks.push(MAIN_BUTTON_SHORTCUT.into());
        }
        let card = self.cards.card(ask, small(dotted(remarks)).into());
        Some(card.map(Message::Card))
    }
}

fn bottom_slot(content: Option<Element<'_, Message>>) -> Element<'_, Message> {
    let margin = match content {
        Some(_) => padding::horizontal(16).bottom(12),
        None => Padding::ZERO,
    };
    container(container(content).max_width(COLUMN))
        .center_x(Fill)
        .padding(margin)
        .into()
}
