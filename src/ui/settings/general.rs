//! Settings → General.

use std::path::PathBuf;
use std::sync::Arc;

use errand_platform::login;
use iced::{Element, Task};

use super::{Message as Outer, Page, Rows};
use crate::hub::Hub;
use crate::store::settings::Group;
use crate::ui::widgets::{group, labelled, plain_button, switch};
use crate::ui::{off_thread, open_outside};

#[derive(Clone, Default)]
pub struct General {
    opens_at_login: bool,
    data_folder: PathBuf,
}

#[derive(Clone)]
pub enum Message {
    Checked(General),
    OpenAtLogin(bool),
    ShowFolder,
}

pub fn load(hub: &Arc<Hub>) -> Task<Outer> {
    off_thread(hub, |hub| {
        Outer::General(Message::Checked(General {
            opens_at_login: login::is_on(),
            data_folder: hub.home.path().into(),
        }))
    })
}

impl General {
    pub fn update(&mut self, message: Message, hub: &Arc<Hub>) -> Task<Outer> {
        match message {
            Message::Checked(found) => *self = found,
            Message::OpenAtLogin(on) => {
                let changed = login::set(on)
                    .map_err(|cause| format!("The system did not take that: {cause}."));
                return Task::batch([Task::done(Outer::Finished(changed)), load(hub)]);
            }
            Message::ShowFolder => open_outside(hub, &self.data_folder),
        }
        Task::none()
    }

    pub fn view<'a>(&self, rows: &Rows<'a>) -> Vec<Element<'a, Outer>> {
        let login = labelled(
            "Open Errand when I log in",
            "It starts in the tray.",
            switch(self.opens_at_login, |on| {
                Outer::General(Message::OpenAtLogin(on))
            }),
        );
        let about = [
            labelled(
                "Data folder",
                self.data_folder.display().to_string(),
                plain_button("Show").on_press(Outer::General(Message::ShowFolder)),
            ),
            labelled(
                "Help",
                concat!("Errand ", env!("CARGO_PKG_VERSION")),
                plain_button("Open the manual").on_press(Outer::Open(Page::Help)),
            ),
        ];
        let mut controls = rows.all_in(Group::Appearance);
        controls.push(login);
        controls.extend(rows.all_in(Group::General));
        vec![group("", controls), group("", about)]
    }
}
