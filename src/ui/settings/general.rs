//! Settings → General.

use std::path::PathBuf;
use std::sync::Arc;

use errand_platform::login;
use iced::{Element, Task};

use super::{Message as ScreenMessage, Page, Rows};
use crate::hub::Hub;
use crate::store::settings::Group;
use crate::ui::design::widgets::{group, labelled, plain_button, switch};
use crate::ui::{commands, tasks};

#[derive(Clone, Default)]
pub struct GeneralPage {
    opens_at_login: bool,
    data_folder: PathBuf,
}

#[derive(Clone)]
pub enum Message {
    Loaded(GeneralPage),
    OpenAtLogin(bool),
    ShowFolder,
}

pub fn load(hub: &Arc<Hub>) -> Task<ScreenMessage> {
    tasks::spawn_blocking(hub, |hub| {
        let page = GeneralPage {
            opens_at_login: login::is_on(),
            data_folder: hub.home.path().into(),
        };
        ScreenMessage::General(Message::Loaded(page))
    })
}

impl GeneralPage {
    pub fn update(&mut self, message: Message, hub: &Arc<Hub>) -> Task<ScreenMessage> {
        match message {
            Message::Loaded(page) => *self = page,
            Message::OpenAtLogin(on) => {
                let result = login::set(on)
                    .map_err(|cause| format!("The system did not take that: {cause}."));
                return Task::batch([Task::done(ScreenMessage::Finished(result)), load(hub)]);
            }
            Message::ShowFolder => commands::open_path(hub, &self.data_folder),
        }
        Task::none()
    }

    pub fn view<'a>(&self, rows: &Rows<'a>) -> Vec<Element<'a, ScreenMessage>> {
        let login = switch(self.opens_at_login, Message::OpenAtLogin).map(ScreenMessage::General);
        let mut controls = rows.all_in(Group::Appearance);
        controls.push(labelled(
            "Open Errand when I log in",
            "It starts in the tray.",
            login,
        ));
        controls.extend(rows.all_in(Group::General));

        let show_folder =
            plain_button("Show").on_press(ScreenMessage::General(Message::ShowFolder));
        let manual = plain_button("Open the manual").on_press(ScreenMessage::Open(Page::Help));
        let about = [
            labelled(
                "Data folder",
                self.data_folder.display().to_string(),
                show_folder,
            ),
            labelled(
                "Help",
                concat!("Errand ", env!("CARGO_PKG_VERSION")),
                manual,
            ),
        ];
        vec![
            group("", controls),
            group("", about),
            rows.advanced(Group::GeneralAdvanced),
        ]
    }
}
