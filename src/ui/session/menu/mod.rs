//! The menus of a session's screen, and the commands that their items send.

mod access;
mod items;

use std::path::PathBuf;
use std::sync::Arc;

use iced::{Bottom, Center, Element, Right, padding};

use self::access::Access;
pub use self::access::FIRST_FIELD;
use crate::browser::PersonInput;
use crate::hub::{
    BrowserCommand, BrowserId, BrowserView, Command, Driver, Hub, SessionCommand, SessionView,
};
use crate::store::profiles::Profile;
use crate::ui::commands;
use crate::ui::design::widgets::{backdrop, popover};

pub enum Menu {
    Session {
        /// Delete has been pressed once, and a second press deletes.
        confirms_delete: bool,
    },
    Browser {
        profiles: Vec<Profile>,
    },
    Access(Access),
}

#[derive(Clone)]
pub enum Message {
    Close,
    /// The screen handles this and the next five itself.
    Rename,
    Find,
    CopyAll,
    Export,
    SaveAsRoutine,
    NewTab,
    OpenBrowser,
    ShowAccess,
    Access(access::Message),
    Open(PathBuf),
    Delete,
    /// Tabs are numbered from 1.
    SwitchTab(BrowserId, usize),
    UseProfile(Option<Profile>),
    CloseBrowser(BrowserId),
}

impl Menu {
    /// Gives the menu that shows afterwards. Most items close it.
    pub fn update(
        mut self,
        message: Message,
        hub: &Arc<Hub>,
        session: &SessionView,
    ) -> Option<Self> {
        let to_session =
            |command| commands::send(hub, Command::Session(session.record.id, command));
        let to_browser = |id, command| commands::send(hub, Command::Browser(id, command));
        match message {
            Message::ShowAccess => return Some(Self::Access(Access::default())),
            Message::Access(message) => {
                if let Self::Access(access) = &mut self {
                    access.update(message, hub, session);
                }
                return Some(self);
            }
            Message::Delete => match self {
                Self::Session {
                    confirms_delete: true,
                } => to_session(SessionCommand::Delete),
                _ => {
                    return Some(Self::Session {
                        confirms_delete: true,
                    });
                }
            },
            Message::Open(path) => commands::open_path(hub, path),
            Message::OpenBrowser => to_session(SessionCommand::OpenBrowser),
            Message::UseProfile(profile) => to_session(SessionCommand::UseProfile(profile)),
            Message::SwitchTab(id, tab) => {
                if hub.driver(&id) != Some(Driver::Window) {
                    to_browser(id.clone(), BrowserCommand::TakeOver(None));
                }
                to_browser(id, BrowserCommand::Input(PersonInput::SwitchTab(tab)));
            }
            Message::CloseBrowser(id) => to_browser(id, BrowserCommand::Close),
            Message::Close
            | Message::Rename
            | Message::Find
            | Message::CopyAll
            | Message::Export
            | Message::SaveAsRoutine
            | Message::NewTab => {}
        }
        None
    }

    /// Each menu opens next to the button that it belongs to.
    pub fn view<'a>(
        &'a self,
        session: &'a SessionView,
        browser: Option<&'a BrowserView>,
        panel_is_folded: bool,
    ) -> Element<'a, Message> {
        let below_header = padding::all(16).top(52);
        let below_panel_bar = padding::all(16).top(100);
        let menu = match self {
            Self::Session { confirms_delete } => {
                let items = items::of_session(session, *confirms_delete);
                popover(items, 240.).padding(below_header).align_x(Right)
            }
            Self::Browser { profiles } => {
                let items = browser.map(|browser| items::of_browser(browser, profiles));
                let menu = popover(items, 300.).align_x(Right);
                if panel_is_folded {
                    menu.padding(16).align_y(Bottom)
                } else {
                    menu.padding(below_panel_bar)
                }
            }
            Self::Access(access) => {
                let form = access.view(session).map(Message::Access);
                popover(form, 520.).padding(below_header).align_x(Center)
            }
        };
        backdrop(menu, Message::Close)
    }
}
