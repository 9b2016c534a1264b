//! Settings → Vault. A value can be entered here, and is never shown.

use std::sync::Arc;

use iced::widget::operation::focus;
use iced::widget::{TextInput, column, row, space};
use iced::{Element, Fill, Task};

use crate::guard::sites::NotASite;
use crate::guard::vault::Entry;
use crate::hub::{Command, Hub};
use crate::ui::commands::{self, for_person};
use crate::ui::design::widgets::{
    Segment, danger_button, field, group, labelled, main_button, plain_button, segments, small,
};
use crate::ui::tasks;

const FIELD_WIDTH: f32 = 290.;
const NAME_FIELD: &str = "entry name";

#[derive(Default)]
pub struct VaultPage {
    entries: Vec<Entry>,
    /// This shows in place of the list while an entry is being added or changed.
    form: Option<Form>,
}

#[derive(Clone, Default)]
pub struct Form {
    /// The name of the entry that it changes.
    replaces: Option<String>,
    name: String,
    hosts: String,
    value: String,
    kind: Kind,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Kind {
    #[default]
    Password,
    Code,
    Text,
}

impl Kind {
    fn of(entry: &Entry) -> Self {
        match (entry.is_seed, entry.is_password) {
            (true, _) => Self::Code,
            (false, true) => Self::Password,
            (false, false) => Self::Text,
        }
    }

    fn label(self) -> &'static str {
        match self {
            Self::Password => "Password",
            Self::Code => "One-time code",
            Self::Text => "Text",
        }
    }

    fn meaning(self) -> &'static str {
        match self {
            Self::Password => "It goes only into password fields.",
            Self::Code => "Errand types the current code, as an authenticator app gives it.",
            Self::Text => "Such as a user name. It may go into any field.",
        }
    }
}

#[derive(Clone)]
pub enum Message {
    Listed(Result<Vec<Entry>, String>),
    Open(Form),
    NameEdited(String),
    HostsEdited(String),
    ValueEdited(String),
    KindChosen(Kind),
    Cancel,
    Save,
    Delete(String),
    Changed(Result<(), String>),
}

pub fn load(hub: &Arc<Hub>) -> Task<Message> {
    tasks::spawn_blocking(hub, |hub| hub.vault.entries().map_err(for_person)).map(Message::Listed)
}

impl VaultPage {
    /// `error` is what the screen shows above the page.
    pub fn update(
        &mut self,
        message: Message,
        hub: &Arc<Hub>,
        error: &mut Option<String>,
    ) -> Task<Message> {
        let request = |command| commands::request(hub, command).map(Message::Changed);
        match message {
            Message::Listed(Ok(entries)) => self.entries = entries,
            Message::Listed(Err(cause)) | Message::Changed(Err(cause)) => *error = Some(cause),
            Message::Changed(Ok(())) => {
                self.form = None;
                *error = None;
                return load(hub);
            }
            Message::Open(form) => {
                self.form = Some(form);
                return focus(NAME_FIELD);
            }
            Message::NameEdited(name) => self.edit(|form| form.name = name),
            Message::HostsEdited(hosts) => self.edit(|form| form.hosts = hosts),
            Message::ValueEdited(value) => self.edit(|form| form.value = value),
            Message::KindChosen(kind) => self.edit(|form| form.kind = kind),
            Message::Cancel => self.form = None,
            Message::Delete(name) => return request(Command::DeleteVaultEntry(name)),
            Message::Save => match self.form.as_ref().map(Form::save_command) {
                Some(Ok(command)) => return request(command),
                Some(Err(not_a_site)) => *error = Some(for_person(not_a_site)),
                None => {}
            },
        }
        Task::none()
    }

    fn edit(&mut self, edit: impl FnOnce(&mut Form)) {
        if let Some(form) = &mut self.form {
            edit(form);
        }
    }

    pub fn view(&self) -> Element<'_, Message> {
        let about = small(
            "Agents learn an entry's name and hosts, and can have it typed there. \
             They never see its value, which is in your system's keychain.",
        );
        let content = match &self.form {
            Some(form) => form.view(),
            None => self.list(),
        };
        column![about, content].spacing(12).into()
    }

    fn list(&self) -> Element<'_, Message> {
        let mut rows: Vec<_> = self.entries.iter().map(entry_row).collect();
        let remark = if rows.is_empty() {
            "The vault is empty"
        } else {
            ""
        };
        let add = plain_button("Add an entry").on_press(Message::Open(Form::default()));
        rows.push(labelled(remark, "", add));
        group("", rows)
    }
}

fn entry_row(entry: &Entry) -> Element<'_, Message> {
    let form = Form {
        replaces: Some(entry.name.clone()),
        name: entry.name.clone(),
        hosts: entry.host_list(),
        value: String::new(),
        kind: Kind::of(entry),
    };
    let kind = form.kind.label();
    let change = plain_button("Change").on_press(Message::Open(form));
    labelled(
        &entry.name,
        format!("{kind} for {}", entry.host_list()),
        change,
    )
}

impl Form {
    fn save_command(&self) -> Result<Command, NotASite> {
        let hosts = self.hosts.split([',', ' ']).filter(|host| !host.is_empty());
        let entry = Entry {
            name: self.name.clone(),
            hosts: hosts.map(str::parse).collect::<Result<_, _>>()?,
            is_password: self.kind != Kind::Text,
            is_seed: self.kind == Kind::Code,
        };
        Ok(Command::SaveVaultEntry {
            replaces: self.replaces.clone(),
            entry,
            value: self.value.clone(),
        })
    }

    fn view(&self) -> Element<'_, Message> {
        let is_new = self.replaces.is_none();
        let name = form_field("Garden club password", &self.name)
            .id(NAME_FIELD)
            .on_input(Message::NameEdited);
        let hosts = form_field("example.org, login.example.org", &self.hosts)
            .on_input(Message::HostsEdited);
        let value = form_field(if is_new { "" } else { "Unchanged" }, &self.value)
            .secure(true)
            .on_input(Message::ValueEdited);
        let kinds = [Kind::Password, Kind::Code, Kind::Text].map(|kind| Segment {
            label: kind.label(),
            is_chosen: kind == self.kind,
            on_press: Message::KindChosen(kind),
        });
        let about_value = match self.kind {
            Kind::Code => "The set-up key beside the site's QR code, or its otpauth: address.",
            Kind::Password | Kind::Text => "",
        };

        let delete = self
            .replaces
            .clone()
            .map(|name| danger_button("Delete").on_press(Message::Delete(name)));
        let buttons = row![
            main_button("Save").on_press(Message::Save),
            plain_button("Cancel").on_press(Message::Cancel),
            space().width(Fill),
            delete,
        ];

        let rows = [
            labelled("Name", "What agents call it.", name),
            labelled(
                "Hosts",
                "Where it may be typed. List each subdomain.",
                hosts,
            ),
            labelled("Value", about_value, value),
            labelled("Kind", self.kind.meaning(), segments(kinds)),
            buttons.spacing(8).into(),
        ];
        let heading = if is_new {
            "New entry"
        } else {
            "Change the entry"
        };
        group(heading, rows)
    }
}

fn form_field<'a>(hint: &str, value: &str) -> TextInput<'a, Message> {
    field(hint, value)
        .width(FIELD_WIDTH)
        .on_submit(Message::Save)
}
