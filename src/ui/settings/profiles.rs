//! Settings → Profiles.

use std::path::PathBuf;
use std::sync::Arc;

use iced::widget::operation::focus;
use iced::widget::{Column, column, row};
use iced::{Center, Element, Task};

use super::Message as ScreenMessage;
use super::bringing::{self, Bringing};
use crate::hub::{Command, Hub, ProfileCommand, ProfileView, Response};
use crate::store::profiles::Profile;
use crate::ui::design::format::time_or_day;
use crate::ui::design::widgets::{
    Chip, Segment, chips, danger_button, field, group, labelled, link, plain_button, segments,
    small,
};
use crate::ui::{commands, tasks};

const NAME_FIELD: &str = "profile name";
const EXPIRIES: [(&str, Option<u32>); 4] = [
    ("Never", None),
    ("7 days", Some(7)),
    ("30 days", Some(30)),
    ("90 days", Some(90)),
];

#[derive(Default)]
pub struct ProfilesPage {
    all: Vec<ProfileView>,
    new_name: String,
    form: Option<Form>,
    /// While there is one, it takes the page's place.
    pub bringing: Option<Bringing>,
}

/// The controls that Edit opens below one profile.
struct Form {
    /// A profile is known by its folder, which a new name leaves as it is.
    folder: PathBuf,
    name: String,
    /// Delete has been pressed once, and a second press deletes.
    confirms_delete: bool,
}

#[derive(Clone)]
pub enum Message {
    Listed {
        all: Vec<ProfileView>,
        /// How the change went after which they were listed.
        change: Result<(), String>,
    },
    NewNameEdited(String),
    Create,
    OpenForm(Profile),
    CloseForm,
    NameEdited(String),
    Rename(Profile),
    SetExpiry(Profile, Option<u32>),
    Delete(Profile),
    LogIn(Profile),
    LogInPlainly(Profile),
    Bring(Profile),
    BringIntoFirst,
    Bringing(bringing::Message),
    RemoveSite(Profile, String),
}

pub fn load(hub: &Arc<Hub>, change: Result<(), String>) -> Task<ScreenMessage> {
    tasks::spawn_blocking(hub, |hub| {
        let all = hub.profile_views();
        ScreenMessage::Profiles(Message::Listed { all, change })
    })
}

/// Lists the profiles again once the hub has finished with a command.
fn load_after(hub: &Arc<Hub>, response: crate::hub::Result<Response>) -> Task<ScreenMessage> {
    let hub = hub.clone();
    commands::when_finished(response).then(move |ended| load(&hub, ended.map(drop)))
}

impl ProfilesPage {
    /// `error` is what the screen shows above the page.
    pub fn update(
        &mut self,
        message: Message,
        hub: &Arc<Hub>,
        error: &mut Option<String>,
    ) -> Task<ScreenMessage> {
        let execute = |command| commands::execute(hub, Command::Profile(command));
        let change = |command| load_after(hub, execute(command));
        match message {
            Message::Listed { all, change } => {
                self.all = all;
                *error = change.err();
            }
            Message::NewNameEdited(name) => self.new_name = name,
            Message::Create => {
                let response = execute(ProfileCommand::Create(self.new_name.clone()));
                if response.is_ok() {
                    self.new_name.clear();
                }
                return load_after(hub, response);
            }
            Message::OpenForm(profile) => {
                self.form = Some(Form {
                    folder: profile.folder,
                    name: profile.name,
                    confirms_delete: false,
                });
                return focus(NAME_FIELD);
            }
            Message::CloseForm => self.form = None,
            Message::NameEdited(name) => {
                if let Some(form) = &mut self.form {
                    form.name = name;
                }
            }
            Message::Rename(profile) => {
                if let Some(form) = &self.form {
                    return change(ProfileCommand::Rename(profile, form.name.clone()));
                }
            }
            Message::SetExpiry(profile, days) => {
                return change(ProfileCommand::SetExpiry(profile, days));
            }
            Message::Delete(profile) => match &mut self.form {
                Some(form) if form.confirms_delete => {
                    return change(ProfileCommand::Delete(profile));
                }
                Some(form) => form.confirms_delete = true,
                None => {}
            },
            Message::LogIn(profile) => {
                let response = execute(ProfileCommand::LogIn(profile));
                return commands::when_finished(response).map(|ended| match ended {
                    Ok(Response::Driving(browser)) => ScreenMessage::LogInStarted(browser),
                    other => ScreenMessage::Finished(other.map(drop)),
                });
            }
            Message::LogInPlainly(profile) => return change(ProfileCommand::LogInPlainly(profile)),
            Message::Bring(profile) => self.bringing = Some(Bringing::for_profile(profile)),
            Message::BringIntoFirst => self.bringing = Some(Bringing::for_first_profile()),
            Message::Bringing(bringing::Message::Close) => {
                self.bringing = None;
                return load(hub, Ok(()));
            }
            Message::Bringing(bringing::Message::WentOn(browser)) => {
                return Task::done(ScreenMessage::LogInStarted(browser));
            }
            Message::Bringing(message) => {
                if let Some(bringing) = &mut self.bringing {
                    let task = bringing.update(message, hub);
                    return task.map(Message::Bringing).map(ScreenMessage::Profiles);
                }
            }
            Message::RemoveSite(profile, site) => {
                return change(ProfileCommand::RemoveSite(profile, site));
            }
        }
        Task::none()
    }

    pub fn view(&self) -> Element<'_, Message> {
        if let Some(bringing) = &self.bringing {
            return bringing.view().map(Message::Bringing);
        }
        let about = small(
            "A profile keeps its sign-ins from one session to the next. \
             An agent needs your yes to use one. No agent ever drives your own Chrome.",
        );
        let mut rows: Vec<_> = self
            .all
            .iter()
            .map(|listed| self.profile_row(listed))
            .collect();
        if rows.is_empty() {
            let bring = plain_button("Bring from Chrome").on_press(Message::BringIntoFirst);
            rows.push(labelled(
                "Start with sign-ins that you have",
                "From Chrome, Edge or Chromium.",
                bring,
            ));
        }
        rows.push(self.new_profile_row());
        column![about, group("", rows)].spacing(12).into()
    }

    fn new_profile_row(&self) -> Element<'_, Message> {
        let name = field("Name", &self.new_name)
            .id("new profile")
            .width(200)
            .on_input(Message::NewNameEdited)
            .on_submit(Message::Create);
        let has_name = !self.new_name.trim().is_empty();
        let add = plain_button("Add").on_press_maybe(has_name.then_some(Message::Create));
        labelled("New profile", "", row![name, add].spacing(8))
    }

    fn profile_row<'a>(&self, listed: &'a ProfileView) -> Element<'a, Message> {
        let profile = &listed.profile;
        let form = self
            .form
            .as_ref()
            .filter(|form| form.folder == profile.folder);
        let used = if listed.in_use {
            "In use".into()
        } else if !listed.was_used {
            "Never used".into()
        } else {
            format!("Last used {}", time_or_day(profile.last_used))
        };
        let megabytes = listed.bytes as f64 / 1e6;

        let log_in = plain_button("Log in to sites").on_press(Message::LogIn(profile.clone()));
        let toggle_form = match form {
            Some(_) => plain_button("Close").on_press(Message::CloseForm),
            None => plain_button("Edit").on_press(Message::OpenForm(profile.clone())),
        };
        let bring = plain_button("Bring from Chrome").on_press(Message::Bring(profile.clone()));
        let buttons = row![bring, log_in, toggle_form].spacing(8).align_y(Center);
        let summary = labelled(
            &profile.name,
            format!("{used} · {megabytes:.1} MB"),
            buttons,
        );
        let form = form.map(|form| form.view(profile));
        column![summary, brought_sites(profile), form]
            .spacing(12)
            .into()
    }
}

fn brought_sites<'a>(profile: &Profile) -> Option<Element<'a, Message>> {
    let last = profile.brought.iter().max_by_key(|brought| brought.at)?;
    let sites = chips(profile.brought.iter().map(|brought| Chip {
        label: brought.site.clone(),
        on_remove: Message::RemoveSite(profile.clone(), brought.site.clone()),
    }));
    let when = small(format!(
        "Brought from {}, last {}",
        last.from,
        time_or_day(last.at)
    ));
    let refresh = link("Refresh").on_press(Message::Bring(profile.clone()));
    Some(
        column![row![when, refresh].spacing(8), sites]
            .spacing(4)
            .into(),
    )
}

impl Form {
    fn view<'a>(&self, profile: &Profile) -> Column<'a, Message> {
        let name = field("Name", &self.name)
            .id(NAME_FIELD)
            .width(200)
            .on_input(Message::NameEdited)
            .on_submit(Message::Rename(profile.clone()));
        let expiries = EXPIRIES.map(|(label, days)| Segment {
            label,
            is_chosen: profile.expires_after_days == days,
            on_press: Message::SetExpiry(profile.clone(), days),
        });
        let open = plain_button("Open").on_press(Message::LogInPlainly(profile.clone()));
        let delete = if self.confirms_delete {
            "Really delete"
        } else {
            "Delete"
        };
        let delete = danger_button(delete).on_press(Message::Delete(profile.clone()));

        column![
            labelled("Name", "Press Return to save.", name),
            labelled("Delete when unused for", "", segments(expiries)),
            labelled(
                "Log in with a plain Chrome window",
                "For sites that refuse a driven browser.",
                open
            ),
            labelled(
                "Delete this profile",
                "Closes its browsers and removes everything in it.",
                delete
            ),
        ]
        .spacing(12)
    }
}
