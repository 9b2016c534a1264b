//! Settings → Vault. A value can be entered here, and is never shown.

use std::sync::Arc;

use iced::widget::{column, row};
use iced::{Element, Task};

use crate::guard::vault::Entry;
use crate::hub::Hub;
use crate::ui::widgets::{field, group, labelled, main_button, plain_button, small, switch};
use crate::ui::{off_thread, style, worded};

const FIELD_WIDTH: f32 = 260.;

#[derive(Default)]
pub struct Vault {
    entries: Vec<Entry>,
    form: Option<Form>,
}

#[derive(Clone, Default)]
pub struct Form {
    /// The name of the entry that it changes.
    old: Option<String>,
    name: String,
    hosts: String,
    value: String,
    is_password: bool,
}

#[derive(Clone)]
pub enum Message {
    Listed(Result<Vec<Entry>, String>),
    Edit(Option<Form>),
    Save,
    Delete(String),
    Changed(Result<(), String>),
}

pub fn load(hub: &Arc<Hub>) -> Task<Message> {
    off_thread(hub, |hub| Message::Listed(worded(hub.vault.entries())))
}

impl Vault {
    pub fn update(
        &mut self,
        message: Message,
        hub: &Arc<Hub>,
        mistake: &mut Option<String>,
    ) -> Task<Message> {
        match message {
            Message::Listed(Ok(entries)) => self.entries = entries,
            Message::Listed(Err(cause)) | Message::Changed(Err(cause)) => *mistake = Some(cause),
            Message::Changed(Ok(())) => {
                (self.form, *mistake) = (None, None);
                return load(hub);
            }

            Message::Edit(form) => self.form = form,
            Message::Delete(name) => {
                return off_thread(hub, move |hub| {
                    Message::Changed(worded(hub.vault.delete(&name)))
                });
            }
            Message::Save => {
                let Some(Form {
                    old,
                    name,
                    hosts,
                    value,
                    is_password,
                }) = self.form.clone()
                else {
                    return Task::none();
                };
                let save = move |hub: &Hub| {
                    let hosts = worded(
                        hosts
                            .split([',', ' '])
                            .filter(|host| !host.is_empty())
                            .map(str::parse)
                            .collect::<Result<_, _>>(),
                    )?;
                    worded(hub.vault.save(
                        old.as_deref(),
                        Entry {
                            name,
                            hosts,
                            is_password,
                        },
                        &value,
                    ))
                };
                return off_thread(hub, save).map(Message::Changed);
            }
        }
        Task::none()
    }

    pub fn view(&self) -> Element<'_, Message> {
        let about = small(
            "Agents learn an entry's name and hosts, and can have it typed there. They never see its value, which is in your system's keychain.",
        );
        let entry = |entry: &Entry| {
            let form = Form {
                old: Some(entry.name.clone()),
                name: entry.name.clone(),
                hosts: entry.host_list(),
                value: String::new(),
                is_password: entry.is_password,
            };
            let kind = if entry.is_password {
                "Password"
            } else {
                "Text"
            };
            labelled(
                entry.name.clone(),
                format!("{kind} for {}", entry.host_list()),
                plain_button("Change").on_press(Message::Edit(Some(form))),
            )
        };
        let new = Message::Edit(Some(Form {
            is_password: true,
            ..Form::default()
        }));
        let add = labelled(
            if self.entries.is_empty() {
                "The vault is empty"
            } else {
                ""
            },
            "",
            plain_button("Add an entry").on_press(new),
        );
        column![
            about,
            self.form.as_ref().map_or_else(
                || group("", self.entries.iter().map(entry).chain([add])),
                Form::view
            )
        ]
        .spacing(12)
        .into()
    }
}

impl Form {
    fn view(&self) -> Element<'_, Message> {
        let input = |hint: &str, value: &str, slot: fn(&mut Self) -> &mut String| {
            let edited = move |typed| {
                let mut form = self.clone();
                *slot(&mut form) = typed;
                Message::Edit(Some(form))
            };
            field(hint, value)
                .width(FIELD_WIDTH)
                .on_input(edited)
                .on_submit(Message::Save)
        };
        let delete = self.old.clone().map(|name| {
            plain_button("Delete")
                .style(style::danger_button)
                .on_press(Message::Delete(name))
        });
        let rows = [
            labelled(
                "Name",
                "What agents call it.",
                input("Garden club password", &self.name, |form| &mut form.name),
            ),
            labelled(
                "Hosts",
                "Where it may be typed. List each subdomain.",
                input("example.org, login.example.org", &self.hosts, |form| {
                    &mut form.hosts
                }),
            ),
            labelled(
                "Value",
                "",
                input(
                    if self.old.is_some() { "Unchanged" } else { "" },
                    &self.value,
                    |form| &mut form.value,
                )
                .secure(true),
            ),
            labelled(
                "It is a password",
                "Then it goes only into password fields.",
                switch(self.is_password, |is_password| {
                    Message::Edit(Some(Self {
                        is_password,
                        ..self.clone()
                    }))
                }),
            ),
            row![
                main_button("Save").on_press(Message::Save),
                plain_button("Cancel").on_press(Message::Edit(None)),
                iced::widget::space().width(iced::Fill),
                delete
            ]
            .spacing(8)
            .into(),
        ];
        group(
            if self.old.is_some() {
                "Change the entry"
            } else {
                "New entry"
            },
            rows,
        )
    }
}
