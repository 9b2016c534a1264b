//! Settings → Profiles.

use std::path::PathBuf;
use std::sync::Arc;

use iced::widget::{column, row};
use iced::{Center, Element, Task};

use crate::hub::{self, Hub, ProfileView};
use crate::store::profiles::Profile;
use crate::ui::widgets::{field, group, labelled, plain_button, segments, small, when};
use crate::ui::{off_thread, on_hub, style, worded};

const EXPIRIES: [(&str, Option<u32>); 4] = [
    ("Never", None),
    ("7 days", Some(7)),
    ("30 days", Some(30)),
    ("90 days", Some(90)),
];

#[derive(Default)]
pub struct Profiles {
    all: Vec<ProfileView>,
    new_name: String,
    editing: Option<Editing>,
}

struct Editing {
    folder: PathBuf,
    name: String,
    /// Delete has been pressed once.
    confirming: bool,
}

#[derive(Clone)]
pub enum Message {
    /// With how the change that led to it went.
    Listed(Vec<ProfileView>, Result<(), String>),
    NewNameEdited(String),
    Create,
    Edit(Option<Profile>),
    NameEdited(String),
    Rename(Profile),
    Expire(Profile),
    Delete(Profile),
    LogIn(Profile),
    LogInPlainly(Profile),
}

pub fn load(hub: &Arc<Hub>, outcome: Result<(), String>) -> Task<super::Message> {
    off_thread(hub, |hub| {
        super::Message::Profiles(Message::Listed(hub.profile_views(), outcome))
    })
}

impl Profiles {
    pub fn update(
        &mut self,
        message: Message,
        hub: &Arc<Hub>,
        mistake: &mut Option<String>,
    ) -> Task<super::Message> {
        let then_load = |work: Task<Result<(), String>>| {
            let hub = hub.clone();
            work.then(move |outcome| load(&hub, outcome))
        };
        match message {
            Message::Listed(all, outcome) => (self.all, *mistake) = (all, outcome.err()),

            Message::NewNameEdited(name) => self.new_name = name,
            Message::Create => {
                let created = hub
                    .profiles
                    .create(&self.new_name, hub::now())
                    .map(|_| self.new_name.clear());
                return load(hub, worded(created));
            }
            Message::Edit(profile) => {
                self.editing = profile.map(|Profile { folder, name, .. }| Editing {
                    folder,
                    name,
                    confirming: false,
                })
            }
            Message::NameEdited(name) => self
                .editing
                .iter_mut()
                .for_each(|editing| editing.name.clone_from(&name)),
            Message::Rename(profile) => {
                return load(
                    hub,
                    worded(hub.profiles.rename(
                        profile,
                        self.editing.as_ref().map_or("", |editing| &editing.name),
                    )),
                );
            }
            Message::Expire(profile) => return load(hub, worded(profile.save())),
            Message::Delete(profile) => {
                if self
                    .editing
                    .as_mut()
                    .is_some_and(|editing| std::mem::replace(&mut editing.confirming, true))
                {
                    return then_load(on_hub(hub, |hub| async move {
                        worded(hub.delete_profile(&profile).await)
                    }));
                }
            }
            Message::LogIn(profile) => {
                return on_hub(hub, |hub| async move {
                    super::Message::LoggingIn(worded(
                        hub.log_in(profile, hub::Driver::Window).await,
                    ))
                });
            }
            Message::LogInPlainly(profile) => {
                return then_load(on_hub(hub, |hub| async move {
                    worded(hub.log_in_plainly(profile).await)
                }));
            }
        }
        Task::none()
    }

    pub fn view(&self) -> Element<'_, Message> {
        let name = field("Name", &self.new_name)
            .id("new profile")
            .width(200)
            .on_input(Message::NewNameEdited)
            .on_submit(Message::Create);
        let add = plain_button("Add")
            .on_press_maybe((!self.new_name.trim().is_empty()).then_some(Message::Create));
        let new = labelled("New profile", "", row![name, add].spacing(8));
        let about = small(
            "A profile keeps its sign-ins from one session to the next. An agent needs your yes to use one. Your own Chrome's profile is never touched.",
        );
        column![
            about,
            group(
                "",
                self.all.iter().map(|view| self.entry(view)).chain([new])
            )
        ]
        .spacing(12)
        .into()
    }

    fn entry<'a>(
        &'a self,
        ProfileView {
            profile,
            bytes,
            in_use,
        }: &'a ProfileView,
    ) -> Element<'a, Message> {
        let editing = self
            .editing
            .as_ref()
            .filter(|editing| editing.folder == profile.folder);
        let used = if *in_use {
            "In use".into()
        } else {
            format!("Last used {}", when(profile.last_used))
        };
        let log_in = plain_button("Log in to sites").on_press(Message::LogIn(profile.clone()));
        let edit = plain_button(if editing.is_some() { "Close" } else { "Edit" })
            .on_press(Message::Edit(editing.is_none().then(|| profile.clone())));
        let summary = labelled(
            &profile.name,
            format!("{used} · {:.1} MB", *bytes as f64 / 1e6),
            row![log_in, edit].spacing(8).align_y(Center),
        );
        let Some(editing) = editing else {
            return summary;
        };
        let name = field("Name", &editing.name)
            .width(200)
            .on_input(Message::NameEdited)
            .on_submit(Message::Rename(profile.clone()));
        let expiry = |(label, days)| {
            (
                label,
                profile.expires_after_days == days,
                Message::Expire(Profile {
                    expires_after_days: days,
                    ..profile.clone()
                }),
            )
        };
        let delete = plain_button(if editing.confirming {
            "Really delete"
        } else {
            "Delete"
        })
        .style(style::danger_button)
        .on_press(Message::Delete(profile.clone()));
        let rows = column![
            summary,
            labelled("Name", "Press Return to save.", name),
            labelled("Delete when unused for", "", segments(EXPIRIES.map(expiry))),
            labelled(
                "Log in with a plain Chrome window",
                "For sites that refuse a driven browser.",
                plain_button("Open").on_press(Message::LogInPlainly(profile.clone()))
            ),
            labelled(
                "Delete this profile",
                "Closes its browsers and removes everything in it.",
                delete
            ),
        ];
        rows.spacing(12).into()
    }
}
