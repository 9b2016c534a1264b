//! A control for each kind of setting, bound to its dotted key.

use std::collections::HashMap;

use iced::Element;
use iced::widget::column;
use serde_json::Value;

use super::Message;
use crate::ui::widgets::{chips, field, labelled, segments, switch};

const FIELD_WIDTH: f32 = 200.;

pub struct Rows<'a> {
    pub values: HashMap<String, Value>,
    pub drafts: &'a HashMap<&'static str, String>,
}

impl<'a> Rows<'a> {
    fn value(&self, key: &str) -> &Value {
        self.values.get(key).unwrap_or(&Value::Null)
    }

    pub fn switch(&self, key: &'static str, name: &'a str, meaning: &str) -> Element<'a, Message> {
        labelled(name, meaning, switch(*self.value(key) == true, move |on| Message::Set(key, on.to_string())))
    }

    /// Each choice is a label and a value.
    pub fn choice(
        &self,
        key: &'static str,
        name: &'a str,
        meaning: &str,
        choices: &[(&'a str, &str)],
    ) -> Element<'a, Message> {
        labelled(
            name,
            meaning,
            segments(
                choices
                    .iter()
                    .map(|(label, value)| (*label, self.value(key) == value, Message::Set(key, (*value).into()))),
            ),
        )
    }

    /// Return saves it.
    pub fn text(&self, key: &'static str, name: &'a str, meaning: &str, hint: &str) -> Element<'a, Message> {
        let saved = self.value(key).as_str().map_or_else(|| self.value(key).to_string(), String::from);
        let shown = self.drafts.get(key).unwrap_or(&saved);
        let meaning = if *shown == saved { meaning } else { "Press Return to save." };
        labelled(
            name,
            meaning,
            field(hint, shown)
                .width(FIELD_WIDTH)
                .on_input(move |draft| Message::Edited(key, draft))
                .on_submit(Message::Set(key, shown.clone())),
        )
    }

    /// Return adds an entry.
    pub fn list(&self, key: &'static str, name: &'a str, meaning: &str, hint: &str) -> Element<'a, Message> {
        let entries: Vec<_> = self.value(key).as_array().into_iter().flatten().filter_map(Value::as_str).collect();
        let without = |gone: &str| entries.iter().copied().filter(|entry| *entry != gone).collect::<Vec<_>>().join(",");
        let draft = self.drafts.get(key).map_or("", String::as_str);
        let added = Message::Set(key, format!("{},{draft}", without(draft.trim())));
        let entry =
            field(hint, draft).width(FIELD_WIDTH).on_input(move |draft| Message::Edited(key, draft)).on_submit(added);
        let listed = (!entries.is_empty())
            .then(|| chips(entries.iter().map(|entry| ((*entry).into(), Message::Set(key, without(entry))))));
        column![labelled(name, if draft.is_empty() { meaning } else { "Press Return to add it." }, entry), listed]
            .spacing(8)
            .into()
    }
}
