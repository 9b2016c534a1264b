//! The items of the session's menu and of the browser's.

use iced::Element;
use iced::widget::{Column, column, container};

use super::Message;
use crate::browser::MOST_TABS;
use crate::hub::{BrowserView, SessionView};
use crate::store::profiles::Profile;
use crate::ui::commands::safe_to_open;
use crate::ui::design::widgets::{Icon, hairline, menu_item, small};
use crate::ui::session::is_driven_here;

pub fn of_session<'a>(session: &SessionView, confirms_delete: bool) -> Column<'a, Message> {
    let is_conversation = session.record.conversation.is_some();
    let can_browse = session.is_live || is_conversation;
    let can_delete = !session.is_live || is_conversation;
    let delete = if confirms_delete {
        "Really delete"
    } else {
        "Delete"
    };
    let show_folder = Message::Open(session.record.folder.clone());
    column![
        item(Icon::Pencil, "Rename", Message::Rename),
        item(Icon::Search, "Find", Message::Find),
        item(Icon::Copy, "Copy as Markdown", Message::CopyAll),
        item(Icon::FileDown, "Export as Markdown…", Message::Export),
        item(
            Icon::CalendarClock,
            "Save as routine",
            Message::SaveAsRoutine
        ),
        can_browse.then(|| item(Icon::Globe, "Open a browser", Message::OpenBrowser)),
        session.is_live.then(access_item),
        item(Icon::Folder, "Show the folder", show_folder),
        can_delete.then(|| item(Icon::Trash, delete, Message::Delete)),
    ]
}

pub fn of_browser<'a>(browser: &BrowserView, profiles: &[Profile]) -> Column<'a, Message> {
    let tabs_heading = if is_driven_here(browser) {
        "Tabs"
    } else {
        "Tabs (choosing one takes over)"
    };
    let close = Message::CloseBrowser(browser.id.clone());
    column![
        section(tabs_heading, tab_items(browser)),
        section("Downloads", download_items(browser)),
        section("Profile", profile_items(browser, profiles)),
        hairline(),
        column![access_item(), item(Icon::X, "Close the browser", close)],
    ]
    .spacing(4)
}

/// A section without items is left out.
fn section<'a>(heading: &'a str, items: Vec<Element<'a, Message>>) -> Option<Column<'a, Message>> {
    let heading = container(small(heading)).padding([4, 8]);
    (!items.is_empty()).then(|| column![heading, column(items)])
}

fn tab_items<'a>(browser: &BrowserView) -> Vec<Element<'a, Message>> {
    let Ok(status) = &browser.status else {
        return Vec::new();
    };
    let mut items = Vec::new();
    for (number, tab) in (1..).zip(&status.tabs) {
        let label = if tab.title.is_empty() {
            &tab.address
        } else {
            &tab.title
        };
        let switch = Message::SwitchTab(browser.id.clone(), number);
        items.push(checked_item(tab.current, label, switch));
    }
    if is_driven_here(browser) && status.tabs.len() < MOST_TABS {
        items.push(item(Icon::Plus, "New tab", Message::NewTab));
    }
    items
}

fn download_items<'a>(browser: &BrowserView) -> Vec<Element<'a, Message>> {
    let Ok(status) = &browser.status else {
        return Vec::new();
    };
    let mut items = Vec::new();
    for file in &status.downloads {
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        let open = Message::Open(safe_to_open(file).into());
        items.push(item(Icon::FileDown, &name, open));
    }
    items
}

/// The person can choose a profile only for the session's own browser.
fn profile_items<'a>(browser: &BrowserView, profiles: &[Profile]) -> Vec<Element<'a, Message>> {
    if !browser.id.name.is_empty() {
        return Vec::new();
    }
    let choice = |label: &str, profile: Option<&Profile>| {
        let is_used = browser.profile.as_ref() == profile.map(|profile| &profile.name);
        let choose = if is_used {
            Message::Close
        } else {
            Message::UseProfile(profile.cloned())
        };
        checked_item(is_used, label, choose)
    };
    let mut items = vec![choice("None: sign-ins end with the session", None)];
    for profile in profiles {
        items.push(choice(&profile.name, Some(profile)));
    }
    items
}

fn access_item<'a>() -> Element<'a, Message> {
    item(
        Icon::Shield,
        "Sites and local addresses",
        Message::ShowAccess,
    )
}

fn item<'a>(symbol: Icon, label: &str, message: Message) -> Element<'a, Message> {
    menu_item(Some(symbol), label).on_press(message).into()
}

fn checked_item<'a>(is_checked: bool, label: &str, message: Message) -> Element<'a, Message> {
    menu_item(is_checked.then_some(Icon::Check), label)
        .on_press(message)
        .into()
}
