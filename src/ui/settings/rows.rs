//! A control for each setting, chosen by the kind of its value and bound to its dotted key.

use std::collections::{HashMap, HashSet};

use errand_platform::SYSTEM;
use iced::widget::{TextInput, column, container, row, space};
use iced::{Center, Element};
use serde_json::{Value, json};

use super::Message;
use crate::guard::apps;
use crate::store::described::{self, Description};
use crate::store::settings::Group;
use crate::ui::design::widgets::{
    Chip, Icon, Segment, chips, disclosure, error_text, field, group, icon_button, labelled, link,
    segments, switch,
};

const NEVER_APPS: &str = "computer.never_apps";
const NUMBER_WIDTH: f32 = 120.;
/// It fits an address such as that of a model server.
const TEXT_WIDTH: f32 = 290.;

pub struct Rows<'a> {
    pub values: HashMap<String, Value>,
    pub drafts: &'a HashMap<String, String>,
    pub refusal: Option<&'a Refusal>,
    pub unfolded: &'a HashSet<String>,
}

/// Why the last value for a setting was not taken.
pub struct Refusal {
    pub key: String,
    pub cause: String,
}

impl<'a> Rows<'a> {
    pub fn value(&self, key: &str) -> &Value {
        self.values.get(key).unwrap_or(&Value::Null)
    }

    /// The setting's value, if it is one of these.
    pub fn chosen_among(&self, key: &str, choices: &[String]) -> Option<String> {
        choices
            .iter()
            .find(|choice| self.value(key) == *choice)
            .cloned()
    }

    /// Draws a box that holds only the settings that name this group.
    pub fn group(&self, heading: &'a str, settings: Group) -> Element<'a, Message> {
        group(heading, self.all_in(settings))
    }

    /// Draws a row for each setting that names this group, for a box that holds other rows too.
    pub fn all_in(&self, settings: Group) -> Vec<Element<'a, Message>> {
        settings.keys().iter().map(|key| self.of(key)).collect()
    }

    /// Folds a page's settings that few people need.
    pub fn advanced(&self, settings: Group) -> Element<'a, Message> {
        self.folded(&format!("{settings:?}"), &settings.keys(), |rows| {
            group("", rows)
        })
    }

    /// This is [`Self::advanced`] for the form of one table, such as `search.brave`.
    pub fn advanced_in(&self, table: &str, settings: Group) -> Element<'a, Message> {
        self.folded(table, &settings.keys_for(table), |rows| {
            column(rows).spacing(12).into()
        })
    }

    fn folded(
        &self,
        id: &str,
        keys: &[impl AsRef<str>],
        arrange: fn(Vec<Element<'a, Message>>) -> Element<'a, Message>,
    ) -> Element<'a, Message> {
        let is_open = self.unfolded.contains(id);
        let heading = disclosure("Advanced", is_open).on_press(Message::Fold(id.into()));
        let rows = is_open.then(|| arrange(keys.iter().map(|key| self.of(key.as_ref())).collect()));
        column![container(heading).id(format!("Advanced in {id}")), rows]
            .spacing(8)
            .into()
    }

    /// Draws the row of one setting.
    pub fn of(&self, key: &str) -> Element<'a, Message> {
        let Some(about) = described::of(key) else {
            return space().into();
        };
        let label = labelled(about.name, about.meaning, self.control(key, about));
        let refusal = self
            .refusal
            .filter(|refusal| refusal.key == key)
            .map(|refusal| error_text(&refusal.cause));
        column![label, refusal, self.list_entries(key)]
            .spacing(8)
            .into()
    }

    pub fn switch(&self, key: &str) -> Element<'a, Message> {
        let is_on = *self.value(key) == true;
        let key = key.to_owned();
        let id = key.clone();
        container(switch(is_on, move |on| Message::set(&key, on.to_string())))
            .id(id)
            .into()
    }

    fn control(&self, key: &str, about: &Description) -> Element<'a, Message> {
        if let Some(table) = key.strip_suffix(".key_hint") {
            return self.service_key_field(key, table, about);
        }
        match self.value(key) {
            Value::Bool(_) => self.switch(key),
            _ if !about.choices.is_empty() => self.choices(key, about),
            // A plus sign adds what was typed to the list.
            Value::Array(_) => self.text_field(key, about, "", |draft| format!("+{draft}")),
            Value::String(saved) => self.text_field(key, about, saved, str::to_owned),
            saved => self.text_field(key, about, &saved.to_string(), str::to_owned),
        }
    }

    fn choices(&self, key: &str, about: &Description) -> Element<'a, Message> {
        segments(about.choices.iter().map(|&(label, choice)| Segment {
            label,
            is_chosen: self.value(key) == choice,
            on_press: Message::set(key, choice),
        }))
    }

    /// This is `None` for an empty list, and for a setting that is no list.
    fn list_entries(&self, key: &str) -> Option<Element<'a, Message>> {
        let entries = self.value(key).as_array()?;
        let chip = |entry: &Value| Chip {
            label: entry.as_str().unwrap_or_default().into(),
            // A minus sign removes entries. They are given as JSON, since one may hold a comma.
            on_remove: Message::set(key, format!("-{}", json!([entry]))),
        };
        let is_foreign = |entry: &&Value| {
            key == NEVER_APPS
                && !self.unfolded.contains(key)
                && apps::is_of_another_system(entry.as_str().unwrap_or_default(), SYSTEM)
        };
        let (hidden, shown): (Vec<_>, Vec<_>) = entries.iter().partition(is_foreign);
        // They hold here too, for an app that happens to have such a name.
        let show_all = (!hidden.is_empty()).then(|| {
            link(format!("Show {} for other systems", hidden.len()))
                .on_press(Message::Fold(key.into()))
        });
        (!entries.is_empty()).then(|| {
            column![chips(shown.into_iter().map(chip)), show_all]
                .spacing(8)
                .into()
        })
    }

    /// `as_value` turns what was typed into the value that is set.
    fn text_field(
        &self,
        key: &str,
        about: &Description,
        saved: &str,
        as_value: fn(&str) -> String,
    ) -> Element<'a, Message> {
        let changed = self.drafts.get(key).filter(|draft| *draft != saved);
        let save = changed.map(|draft| Message::set(key, as_value(draft)));
        let width = if self.value(key).is_number() {
            NUMBER_WIDTH
        } else {
            TEXT_WIDTH
        };
        with_save_button(self.input(key, about.hint, saved), save, width)
    }

    /// The secret goes to the keychain, and the setting holds only a hint of it.
    fn service_key_field(
        &self,
        key: &str,
        table: &str,
        about: &Description,
    ) -> Element<'a, Message> {
        let save = |secret: &str| Message::SaveServiceKey {
            table: table.into(),
            secret: secret.into(),
        };
        let hint = self.value(key).as_str().unwrap_or_default();
        let is_saved = !hint.is_empty();
        let placeholder = if is_saved {
            format!("Saved: {hint}")
        } else {
            about.hint.into()
        };

        let remove = is_saved.then(|| icon_button(Icon::Trash, "Remove the saved key", save("")));
        let input = self.input(key, &placeholder, "").secure(true);
        let typed = self
            .drafts
            .get(key)
            .filter(|draft| !draft.trim().is_empty());
        let input = with_save_button(input, typed.map(|secret| save(secret)), TEXT_WIDTH);
        row![remove, input].spacing(4).align_y(Center).into()
    }

    fn input(&self, key: &str, placeholder: &str, saved: &str) -> TextInput<'a, Message> {
        let shown = self.drafts.get(key).map_or(saved, String::as_str);
        let key = key.to_owned();
        field(placeholder, shown)
            .id(key.clone())
            .on_input(move |draft| Message::Edited {
                key: key.clone(),
                draft,
            })
    }
}

/// While there is something to save, Return saves it, and so does a button beside the field.
fn with_save_button(
    input: TextInput<'_, Message>,
    save: Option<Message>,
    width: f32,
) -> Element<'_, Message> {
    let input = input.on_submit_maybe(save.clone());
    let button = save.map(|save| icon_button(Icon::Check, "Save", save));
    row![input, button]
        .spacing(4)
        .width(width)
        .align_y(Center)
        .into()
}
