//! Types into fields, and reads back what they took.

use errand_platform::{SYSTEM, System};
use serde::Deserialize;
use serde_json::json;

use super::Check;
use super::aim::Purpose;
use super::target::Control;
use crate::browser::cdp::input::InsertText;
use crate::browser::script::Element;
use crate::browser::{Button, Done, Error, Mark, Result, Tab, Target};
use crate::guard::fields::Field;
use crate::guard::vault::Unlocked;
use crate::keys::{Key, Shortcut};

/// Of a longer text only the end is typed key by key; the rest goes in as a paste would.
const MOST_KEYS: usize = 200;
const MOST_SLIDER_STEPS: usize = 300;
/// Fields that are set in parts, or by dragging.
const PICKED_KINDS: [&str; 7] = [
    "color",
    "date",
    "datetime-local",
    "month",
    "range",
    "time",
    "week",
];

pub enum Typed {
    Text(String),
    Secret(Unlocked),
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(in crate::browser) struct Ready {
    needs_keys: bool,
    had_text: bool,
    /// A code editor, whose text only keys can select.
    is_editor: bool,
}

#[derive(Deserialize)]
pub(in crate::browser) struct ReadBack {
    same: bool,
    unchanged: bool,
    empty: bool,
    holds: String,
    label: String,
    limit: Option<u32>,
    complaint: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Preset {
    value: String,
    changed: bool,
    at_top: bool,
}

impl Tab {
    pub(in crate::browser) async fn type_into(
        &self,
        target: Option<&Target>,
        typed: &Typed,
        append: bool,
        mark: &mut Mark,
    ) -> Result<Done> {
        let (element, control) = match target {
            Some(target) => self.resolve_for_typing(target).await?,
            None => self.inspect(&self.focused(false).await?.0).await?,
        };
        mark.document = Some(element.document.clone());
        Ok(match (&control.field, typed) {
            (Some(field), Typed::Secret(entry)) => {
                let value =
                    entry.release(&control.address, field, &self.shared.session.rules.borrow())?;
                self.shared.session.secrets.learn(value);
                let done = self.write(&element, &control, field, value, append).await?;
                Done {
                    line: format!(
                        "Typed the vault's \"{}\" into {}",
                        entry.name(),
                        control.label
                    ),
                    ..done
                }
            }
            (Some(field), Typed::Text(text)) => {
                self.refuse_secret_field(Some(field), &control.label, &control.address)?;
                self.write(&element, &control, field, text, append).await?
            }
            (None, Typed::Text(text)) if control.tag == "select" => {
                self.choose_by_text(&element, &control, text, append)
                    .await?
            }
            (None, Typed::Text(text)) if control.slider_value.is_some() => {
                self.slide(element, control, text).await?
            }
            (None, _) => return Err(Error::NotAField(control.label)),
        })
    }

    pub(in crate::browser) fn refuse_secret_field(
        &self,
        field: Option<&Field>,
        label: &str,
        address: &str,
    ) -> Result<()> {
        let secrecy = field
            .and_then(Field::secrecy)
            .filter(|_| !self.shared.session.policy.lock().is_test_site(address));
        secrecy.map_or(Ok(()), |secrecy| {
            Err(Error::SecretField {
                label: label.into(),
                secrecy,
            })
        })
    }

    pub(in crate::browser) async fn write(
        &self,
        element: &Element,
        control: &Control,
        field: &Field,
        text: &str,
        append: bool,
    ) -> Result<Done> {
        if control.read_only && !control.disabled {
            return Err(Error::ReadOnly(control.label.clone()));
        }
        if PICKED_KINDS.contains(&&*field.kind) {
            self.aim(element, Purpose::Edit).await?;
            return self.pick(element, control, field, text.trim()).await;
        }
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let text = if control.tag == "input" {
            text.trim_end_matches('\n').replace('\n', " ")
        } else {
            text
        };
        if field.secrecy().is_some() {
            self.shared.session.secrets.learn(&text);
        }
        let ready = match control.ready {
            Some(ready) => ready,
            None => self.start_typing(element, &control.label).await?,
        };
        if ready.is_editor {
            self.edit_with([Shortcut {
                held: vec![selection_modifier()],
                key: Key::Character('a'),
            }])
            .await?;
        }
        // The old text is selected. The right arrow leaves the caret at its end.
        if (ready.had_text || ready.is_editor) && (append || text.is_empty()) {
            self.edit_with([if append { Key::Right } else { Key::Backspace }.into()])
                .await?;
        }
        // Rich editors drop a line end that is inserted, and some send at a plain Enter.
        let lines = if ["input", "textarea"].contains(&&*control.tag) {
            vec![&*text]
        } else {
            text.split('\n').collect()
        };
        for (place, line) in lines.into_iter().enumerate() {
            self.edit_with((place > 0).then(|| Shortcut {
                held: vec![Key::Shift],
                key: Key::Enter,
            }))
            .await?;
            self.enter_text(line, ready.needs_keys && !ready.is_editor)
                .await?;
        }
        let (was_typed, before) = (!text.is_empty(), field.value.clone());
        let text = if append {
            format!("{before}{text}")
        } else {
            text
        };
        let request = json!({"text": text, "before": before});
        let early = if was_typed {
            self.finish(element, &control.label, "finishTyping", request)
                .await?
        } else {
            None
        };
        let line = format!(
            "{} {}",
            if text.is_empty() {
                "Emptied"
            } else {
                "Typed into"
            },
            control.label
        );
        Ok(Done {
            line,
            check: Check::Text {
                element: element.clone(),
                text,
                before,
                early,
            },
        })
    }

    async fn start_typing(&self, element: &Element, label: &str) -> Result<Ready> {
        let aim = self.aim(element, Purpose::Edit).await?;
        if let Some(ready) = self
            .evaluate_on(element, "startTyping", json!({"clicked": false}))
            .await?
        {
            return Ok(ready);
        }
        self.click_at(&aim, Button::Left, 1, &[]).await?;
        let ready: Option<_> = self
            .evaluate_on(element, "startTyping", json!({"clicked": true}))
            .await?;
        ready.ok_or_else(|| Error::NoFocus(label.into()))
    }

    /// Where nothing listens for keys, inserting the text has the same effect and is much faster.
    async fn enter_text(&self, text: &str, needs_keys: bool) -> Result<()> {
        let count = text.chars().count();
        let by_key = if !needs_keys {
            0
        } else if count > MOST_KEYS {
            1
        } else {
            count
        };
        let has_key = |place: usize, character: char| {
            place >= count - by_key && !character.is_control() && character.len_utf16() == 1
        };
        let characters: Vec<_> = text
            .chars()
            .enumerate()
            .map(|(place, character)| (has_key(place, character), character))
            .collect();
        for run in characters.chunk_by(|one, next| one.0 == next.0) {
            let characters = run.iter().map(|(_, character)| *character);
            if run[0].0 {
                self.edit_with(
                    characters
                        .map(|character| Key::Character(character).into())
                        .collect::<Vec<_>>(),
                )
                .await?;
            } else {
                self.post([InsertText {
                    text: characters.collect(),
                }])
                .await?;
            }
        }
        Ok(())
    }

    async fn pick(
        &self,
        element: &Element,
        control: &Control,
        field: &Field,
        text: &str,
    ) -> Result<Done> {
        let preset: Preset = self
            .evaluate_on(element, "presetValue", json!({"text": text}))
            .await?;
        let steps = field.kind != "color" && !preset.value.is_empty();
        if preset.changed && steps {
            let (away, back) = if preset.at_top {
                (Key::Down, Key::Up)
            } else {
                (Key::Up, Key::Down)
            };
            self.edit_with([away.into()]).await?;
            self.expect(element, "any").await?;
            self.edit_with([back.into()]).await?;
        }
        self.expect(element, "any").await?;
        if preset.changed {
            self.unless_leaving(self.evaluate_on::<()>(
                element,
                "announceValue",
                json!({"value": preset.value, "always": !steps}),
            ))
            .await?;
        }
        Ok(Done {
            line: format!("Set {}", control.label),
            check: Check::Shows(element.clone()),
        })
    }

    /// Steps a scripted slider with the arrow keys until it reaches the value or can get no nearer.
    async fn slide(&self, element: Element, control: Control, text: &str) -> Result<Done> {
        let wanted: f64 = text
            .trim()
            .parse()
            .map_err(|_| Error::Refused(format!("{} takes a number", control.label)))?;
        self.aim(&element, Purpose::Edit).await?;
        if !self
            .evaluate_on::<bool>(&element, "takeFocus", json!({}))
            .await?
        {
            return Err(Error::NoFocus(control.label));
        }
        self.expect(&element, "any").await?;
        let mut value = control.slider_value.unwrap_or(wanted);
        let key = if wanted > value {
            Key::Right
        } else {
            Key::Left
        };
        for _ in 0..MOST_SLIDER_STEPS {
            if value == wanted || (wanted > value) != (key == Key::Right) {
                break;
            }
            self.edit_with([Shortcut::from(key)]).await?;
            match self.inspect(&element).await?.1.slider_value {
                Some(next) if next != value => value = next,
                _ => break,
            }
        }
        Ok(Done {
            line: format!("Moved {}", control.label),
            check: Check::Shows(element),
        })
    }
}

impl ReadBack {
    /// What to add to the step's line.
    pub(in crate::browser) fn remark(&self) -> Result<String> {
        let holds = if self.empty {
            "nothing"
        } else {
            self.holds.trim_start_matches("= ")
        };
        let complaint = if self.complaint.is_empty() {
            String::new()
        } else {
            format!("; it is {}", self.complaint)
        };
        match self.limit {
            _ if self.same => Ok(complaint),
            Some(limit) => Ok(format!(
                "; it takes only {limit} characters, and holds {holds}{complaint}"
            )),
            None if self.unchanged => Err(Error::Refused(format!(
                "after the typing, {} still holds {holds}",
                self.label
            ))),
            None => Ok(format!(
                "; the page changed the text, and it holds {holds}{complaint}"
            )),
        }
    }
}

/// The modifier that adds to a selection.
pub fn selection_modifier() -> Key {
    if SYSTEM == System::MacOs {
        Key::Meta
    } else {
        Key::Control
    }
}
