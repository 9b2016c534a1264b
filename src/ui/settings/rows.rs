//! A control for each setting, chosen by the kind of its value and bound to its dotted key.

use std::collections::HashMap;

use iced::widget::{column, container, row, space};
use iced::{Center, Element};
use serde_json::{Value, json};

use super::Message;
use crate::store::described::{self, Description};
use crate::store::settings::Group;
use crate::ui::widgets::{Icon, chips, field, group, icon_button, labelled, segments, switch};

pub struct Rows<'a> {
    pub values: HashMap<String, Value>,
    pub drafts: &'a HashMap<String, String>,
    /// The key whose last value was refused, and why.
    pub refused: Option<&'a (String, String)>,
}

impl<'a> Rows<'a> {
    pub fn value(&self, key: &str) -> &Value {
        self.values.get(key).unwrap_or(&Value::Null)
    }

    /// Draws a box that holds only the settings that name this group.
    pub fn group(&self, heading: &'a str, settings: Group) -> Element<'a, Message> {
        group(heading, self.all_in(settings))
    }

    /// Draws a row for each setting that names this group, for a box that holds other rows too.
    pub fn all_in(&self, settings: Group) -> Vec<Element<'a, Message>> {
        settings.keys().iter().map(|key| self.of(key)).collect()
    }

    pub fn of(&self, key: &str) -> Element<'a, Message> {
        let Some(about) = described::of(key) else {
            return space().into();
        };
        let (set, mut below) = (|value: String| Message::Set(key.into(), value), None);
        let control = match self.value(key) {
            Value::Bool(_) => self.switch(key),
            value if !about.choices.is_empty() => segments(
                about
                    .choices
                    .iter()
                    .map(|(label, choice)| (*label, value == choice, set((*choice).into()))),
            ),
            Value::Array(entries) => {
                let chip = |entry: &Value| {
                    (
                        entry.as_str().unwrap_or_default().to_owned(),
                        set(format!("-{}", json!([entry]))),
                    )
                };
                below = (!entries.is_empty()).then(|| chips(entries.iter().map(chip)));
                self.field(key, about, "", |draft| set(format!("+{draft}")))
            }
            value => match key.strip_suffix(".key_hint").zip(value.as_str()) {
                Some((table, hint)) => {
                    let remove = (!hint.is_empty()).then(|| {
                        icon_button(
                            Icon::Trash,
                            "Remove the saved key",
                            Message::SaveKey(table.into(), String::new()),
                        )
                    });
                    let hint = if hint.is_empty() {
                        about.hint.into()
                    } else {
                        format!("Saved: {hint}")
                    };
                    let save = self
                        .drafts
                        .get(key)
                        .filter(|draft| !draft.trim().is_empty())
                        .map(|draft| Message::SaveKey(table.into(), draft.clone()));
                    row![
                        remove,
                        with_save(self.input(key, &hint, "").secure(true), save)
                    ]
                    .spacing(4)
                    .align_y(Center)
                    .into()
                }
                None => self.field(
                    key,
                    about,
                    &value
                        .as_str()
                        .map_or_else(|| value.to_string(), String::from),
                    |draft| set(draft.into()),
                ),
            },
        };
        let refusal = self
            .refused
            .filter(|(refused, _)| refused == key)
            .map(|(_, cause)| super::failure(cause));
        column![labelled(about.name, about.meaning, control), refusal, below]
            .spacing(8)
            .into()
    }

    pub fn switch(&self, key: &str) -> Element<'a, Message> {
        let owned = key.to_owned();
        container(switch(*self.value(key) == true, move |on| {
            Message::Set(owned.clone(), on.to_string())
        }))
        .id(key.to_owned())
        .into()
    }

    fn input(&self, key: &str, hint: &str, saved: &str) -> iced::widget::TextInput<'a, Message> {
        let owned = key.to_owned();
        field(hint, self.drafts.get(key).map_or(saved, String::as_str))
            .id(key.to_owned())
            .on_input(move |draft| Message::Edited(owned.clone(), draft))
    }

    fn field(
        &self,
        key: &str,
        about: &Description,
        saved: &str,
        save: impl Fn(&str) -> Message,
    ) -> Element<'a, Message> {
        with_save(
            self.input(key, about.hint, saved),
            self.drafts
                .get(key)
                .filter(|draft| *draft != saved)
                .map(|draft| save(draft)),
        )
    }
}

/// Return saves it, and so does a button that shows once it differs.
fn with_save(
    input: iced::widget::TextInput<'_, Message>,
    save: Option<Message>,
) -> Element<'_, Message> {
    row![
        input.on_submit_maybe(save.clone()),
        save.map(|save| icon_button(Icon::Check, "Save", save))
    ]
    .spacing(4)
    .width(200)
    .align_y(Center)
    .into()
}
