//! The session's menu and the browser's.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use iced::widget::{Column, column, container};
use iced::{Element, Task, padding};

use super::access::{self, Access};
use crate::browser::PersonInput;
use crate::hub::{BrowserView, Driver, Hub, SessionView};
use crate::store::profiles::Profile;
use crate::ui::widgets::{Icon, backdrop, entry, hairline, popover, small};
use crate::ui::{on_hub, open_outside};

/// Opening any other download could run it, so its folder opens in its place.
const DOCUMENTS: [&str; 14] = [
    "pdf", "txt", "csv", "json", "md", "png", "jpg", "jpeg", "gif", "webp", "docx", "xlsx", "pptx",
    "zip",
];

pub enum Menu {
    /// With whether Delete has been pressed once.
    Session {
        confirming: bool,
    },
    Browser(Vec<Profile>),
    Access(Access),
}

#[derive(Clone)]
pub enum Message {
    Close,
    Rename,
    OpenBrowser,
    ShowAccess,
    Access(access::Message),
    Open(PathBuf),
    Delete,
    SwitchTab(usize),
    UseProfile(Option<Profile>),
    CloseBrowser,
}

pub fn update(
    menu: &mut Option<Menu>,
    message: Message,
    hub: &Arc<Hub>,
    view: &SessionView,
    browser: Option<&BrowserView>,
) -> Task<()> {
    let (session, id) = (view.record.id, browser.map(|browser| &browser.id));
    let report = |hub: &Hub, outcome: crate::hub::Result<()>| {
        outcome.unwrap_or_else(|cause| hub.notify(cause.to_string()))
    };
    match (message, menu.take(), id) {
        (Message::ShowAccess, ..) => *menu = Some(Menu::Access(Access::default())),
        (Message::Access(message), Some(Menu::Access(mut access)), _) => {
            access.update(message, hub, view);
            *menu = Some(Menu::Access(access));
        }
        (Message::Delete, Some(Menu::Session { confirming: true }), _) => {
            hub.delete_session(session)
        }
        (Message::Delete, ..) => *menu = Some(Menu::Session { confirming: true }),
        (Message::Open(path), ..) => open_outside(hub, path),
        (Message::OpenBrowser, ..) => {
            return on_hub(hub, |hub| async move {
                report(&hub, hub.open_for_person(session).await)
            });
        }
        (Message::UseProfile(profile), ..) => {
            return on_hub(hub, |hub| async move {
                report(&hub, hub.use_profile(session, profile).await)
            });
        }
        (Message::SwitchTab(index), _, Some(id)) => {
            hub.take_over(id, Driver::Window, None);
            hub.drive(id, &Driver::Window, PersonInput::SwitchTab(index));
        }
        (Message::CloseBrowser, _, Some(id)) => {
            hub.close_browsers("the person closed it", |other, _| other == id)
        }
        _ => {}
    }
    Task::none()
}

impl Menu {
    pub fn view<'a>(
        &'a self,
        view: &'a SessionView,
        browser: Option<&'a BrowserView>,
        panel_is_folded: bool,
    ) -> Element<'a, Message> {
        let below_header = |top| padding::all(16).top(top);
        let placed = match self {
            Self::Session { confirming } => popover(of_session(view, *confirming), 240.)
                .padding(below_header(52))
                .align_x(iced::Right),
            Self::Browser(profiles) => {
                let menu = popover(browser.map(|browser| of_browser(browser, profiles)), 300.)
                    .align_x(iced::Right);
                if panel_is_folded {
                    menu.padding(16).align_y(iced::Bottom)
                } else {
                    menu.padding(below_header(100))
                }
            }
            Self::Access(access) => popover(access.view(view).map(Message::Access), 520.)
                .padding(below_header(52))
                .align_x(iced::Center),
        };
        backdrop(placed, Message::Close)
    }
}

fn of_session<'a>(view: &SessionView, confirming: bool) -> Column<'a, Message> {
    let is_conversation = view.record.conversation.is_some();
    column![
        entry(Some(Icon::Pencil), "Rename").on_press(Message::Rename),
        (view.is_live || is_conversation)
            .then(|| entry(Some(Icon::Globe), "Open a browser").on_press(Message::OpenBrowser)),
        view.is_live.then(access_entry),
        entry(Some(Icon::Folder), "Show the folder")
            .on_press(Message::Open(view.record.folder.clone())),
        (!view.is_live || is_conversation).then(|| entry(
            Some(Icon::Trash),
            if confirming {
                "Really delete"
            } else {
                "Delete"
            }
        )
        .on_press(Message::Delete)),
    ]
}

fn of_browser<'a>(browser: &'a BrowserView, profiles: &'a [Profile]) -> Column<'a, Message> {
    let section = |heading: &'static str, entries: Vec<Element<'a, Message>>| {
        (!entries.is_empty())
            .then(|| column![container(small(heading)).padding([4, 8]), column(entries)])
    };
    let (tabs, downloads) = browser
        .status
        .as_ref()
        .map_or((&[][..], &[][..]), |status| {
            (&status.tabs, &status.downloads)
        });
    let tabs = (1..).zip(tabs).map(|(index, tab)| {
        entry(
            tab.current.then_some(Icon::Check),
            if tab.title.is_empty() {
                &tab.address
            } else {
                &tab.title
            },
        )
        .on_press(Message::SwitchTab(index))
        .into()
    });
    let downloads = downloads.iter().map(|file| {
        entry(
            Some(Icon::FileDown),
            file.file_name().unwrap_or_default().to_string_lossy(),
        )
        .on_press(Message::Open(safe_to_open(file).into()))
        .into()
    });
    let profile = |profile: Option<&Profile>| {
        let is_used = browser.profile.as_ref() == profile.map(|profile| &profile.name);
        let choose = if is_used {
            Message::Close
        } else {
            Message::UseProfile(profile.cloned())
        };
        entry(
            is_used.then_some(Icon::Check),
            profile.map_or("None: sign-ins end with the session", |profile| {
                &profile.name
            }),
        )
        .on_press(choose)
        .into()
    };
    let profiles = [None]
        .into_iter()
        .chain(profiles.iter().map(Some))
        .filter(|_| browser.id.name.is_empty())
        .map(profile);
    column![
        section(
            if browser.driver == Some(Driver::Window) {
                "Tabs"
            } else {
                "Tabs (choosing one takes over)"
            },
            tabs.collect()
        ),
        section("Downloads", downloads.collect()),
        section("Profile", profiles.collect()),
        hairline(),
        column![
            access_entry(),
            entry(Some(Icon::X), "Close the browser").on_press(Message::CloseBrowser)
        ],
    ]
    .spacing(4)
}

fn access_entry<'a>() -> Element<'a, Message> {
    entry(Some(Icon::Shield), "Sites and local addresses")
        .on_press(Message::ShowAccess)
        .into()
}

fn safe_to_open(download: &Path) -> &Path {
    let is_document = download.extension().is_some_and(|extension| {
        DOCUMENTS
            .iter()
            .any(|known| extension.eq_ignore_ascii_case(known))
    });
    download
        .parent()
        .filter(|_| !is_document)
        .unwrap_or(download)
}
