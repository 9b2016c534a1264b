//! One step of a routine. Its fields are mostly the arguments of the tool that takes it.

use std::fmt;

use jiff::civil::Date;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::de::IntoDeserializer;
use serde::{Deserialize, Serialize};

use super::Result;
use super::inputs::{self, Inputs};
use crate::locator::Locator;

/// Everything is escaped that could end an input's place in an address.
const IN_ADDRESS: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'-')
    .remove(b'_')
    .remove(b'.')
    .remove(b'~');

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Step {
    #[serde(rename = "do", deserialize_with = "verb_as_typed")]
    pub verb: Verb,
    pub url: Option<String>,
    pub target: Option<Target>,
    /// Where a drag ends.
    pub to: Option<Target>,
    pub text: Option<String>,
    /// The name of a vault entry.
    pub secret: Option<String>,
    /// The state in which a click is to leave a checkbox. One that has it already is not clicked.
    pub checked: Option<bool>,
    pub append: Option<bool>,
    pub amount: Option<f64>,
    pub x: Option<f64>,
    pub y: Option<f64>,
    pub to_x: Option<f64>,
    pub to_y: Option<f64>,
    pub new_tab: Option<bool>,
    pub width: Option<u32>,
    pub height: Option<u32>,
    pub dark: Option<bool>,
    pub view: Option<String>,
    pub format: Option<String>,
    pub whole: Option<bool>,
    pub find: Option<String>,
    pub question: Option<String>,
    pub part: Option<u32>,
    pub full_page: Option<bool>,
    pub numbers: Option<bool>,
    pub save: Option<String>,
    pub code: Option<String>,
    pub index: Option<u32>,
    pub reason: Option<String>,
    /// The name by which the guard knows this press as one that sends something.
    pub sends: Option<String>,
    /// A request failed in the recording too, so that is no reason to stop.
    pub requests_may_fail: Option<bool>,
    /// The address that the browser shows from this step on. `*` stands for one part of it.
    pub ends_at: Option<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verb {
    #[default]
    Open,
    Click,
    DoubleClick,
    RightClick,
    Hover,
    Hold,
    Drag,
    Type,
    Select,
    Press,
    Scroll,
    Upload,
    Wait,
    Back,
    Forward,
    Reload,
    Dialog,
    Look,
    Read,
    Screenshot,
    Script,
    SwitchTab,
    CloseTab,
    HandOver,
}

/// The parts of a [`Locator`] that last from one visit to the next.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Target {
    pub role: String,
    pub name: String,
    pub row: Option<String>,
    pub section: Option<String>,
    pub link: Option<String>,
    pub frames: Option<Vec<String>>,
    #[serde(skip)]
    pub is_exact: bool,
}

fn verb_as_typed<'de, D: serde::Deserializer<'de>>(
    source: D,
) -> std::result::Result<Verb, D::Error> {
    let word = String::deserialize(source)?.trim().to_lowercase();
    Verb::deserialize(word.replace([' ', '-'], "_").into_deserializer())
}

impl Verb {
    pub fn tool(self) -> &'static str {
        match self {
            Self::Open => "browser_open",
            Self::Look => "browser_look",
            Self::Read => "web_read",
            Self::Screenshot => "browser_screenshot",
            Self::Script => "browser_script",
            Self::SwitchTab | Self::CloseTab => "browser_tabs",
            Self::HandOver => "browser_handover",
            _ => "browser_act",
        }
    }

    pub fn is_action(self) -> bool {
        self.tool() == "browser_act"
    }

    /// Whether its reply is part of a run's result.
    pub fn reads(self) -> bool {
        matches!(self, Self::Look | Self::Read | Self::Script)
    }
}

impl Step {
    pub fn new(verb: Verb) -> Self {
        Self {
            verb,
            ..Self::default()
        }
    }

    pub fn is_by_coordinates(&self) -> bool {
        self.x.is_some() || self.to_x.is_some()
    }

    /// Names what the step needs and does not have.
    pub(super) fn lack(&self) -> Option<&'static str> {
        use Verb::*;
        let has_place = self.target.is_some() || (self.x.is_some() && self.y.is_some());
        Some(match self.verb {
            Open | Read if self.url.is_none() => "url",
            Click | DoubleClick | RightClick | Hover | Hold | Drag | Select | Upload
                if !has_place =>
            {
                "target"
            }
            Drag if self.to.is_none() && self.to_x.is_none() => "to",
            Type if self.text.is_none() && self.secret.is_none() => "text or secret",
            Select | Press | Upload | Dialog if self.text.is_none() => "text",
            Script if self.code.is_none() => "code",
            SwitchTab if self.index.is_none() => "index",
            HandOver if self.reason.is_none() => "reason",
            _ => return None,
        })
    }

    /// The texts, besides the address, in which an input may stand. A script is not among them,
    /// since a value would become code there.
    pub(super) fn texts(&mut self) -> impl Iterator<Item = &mut String> {
        let own = [
            &mut self.text,
            &mut self.find,
            &mut self.question,
            &mut self.save,
            &mut self.reason,
            &mut self.sends,
        ];
        let targets = [&mut self.target, &mut self.to].into_iter().flatten();
        let of_targets = targets.flat_map(|target| {
            let places = [&mut target.row, &mut target.section];
            places.into_iter().flatten().chain([&mut target.name])
        });
        own.into_iter().flatten().chain(of_targets)
    }

    pub(super) fn fill_in(&mut self, values: &Inputs, today: Date) -> Result<()> {
        let recorded = [self.target.clone(), self.to.clone()];
        for text in self.texts() {
            *text = inputs::fill(text, values, today, str::to_owned)?;
        }
        for (filled, recorded) in [&mut self.target, &mut self.to].into_iter().zip(recorded) {
            if let (Some(filled), Some(recorded)) = (filled, recorded) {
                filled.follow_inputs(&recorded);
            }
        }
        if let Some(url) = &mut self.url {
            let is_whole = url.starts_with('{') && url.find('}') == Some(url.len() - 1);
            let escape = |value: &str| match is_whole {
                true => value.to_owned(),
                false => utf8_percent_encode(value, IN_ADDRESS).to_string(),
            };
            *url = inputs::fill(url, values, today, escape)?;
        }
        Ok(())
    }
}

impl Target {
    /// An input picks one thing of many, so the one that was recorded must not stand in for it.
    fn follow_inputs(&mut self, recorded: &Self) {
        let digits = |target: &Self| {
            let texts = [&target.row, &target.section]
                .into_iter()
                .flatten()
                .chain([&target.name]);
            String::from_iter(
                texts
                    .flat_map(|text| text.chars())
                    .filter(|each| each.is_numeric()),
            )
        };
        if self != recorded {
            self.link = None;
            self.is_exact = digits(self) != digits(recorded);
        }
    }
}

impl From<Locator> for Target {
    fn from(locator: Locator) -> Self {
        let unless_empty = |text: String| (!text.is_empty()).then_some(text);
        Self {
            role: locator.role,
            name: locator.name,
            row: unless_empty(locator.row),
            section: unless_empty(locator.section),
            link: unless_empty(locator.link),
            frames: (!locator.frames.is_empty()).then_some(locator.frames),
            is_exact: locator.is_exact,
        }
    }
}

impl From<Target> for Locator {
    fn from(target: Target) -> Self {
        Self {
            frames: target.frames.unwrap_or_default(),
            role: target.role,
            name: target.name,
            context: String::new(),
            row: target.row.unwrap_or_default(),
            section: target.section.unwrap_or_default(),
            link: target.link.unwrap_or_default(),
            is_exact: target.is_exact,
        }
    }
}

impl fmt::Display for Step {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let place = |target: &Option<Target>, point: Option<(f64, f64)>, otherwise: &str| match (
            target, point,
        ) {
            (Some(target), _) => Locator::from(target.clone()).to_string(),
            (None, Some((x, y))) => format!("the point {x}, {y}"),
            (None, None) => otherwise.into(),
        };
        let target = |otherwise| place(&self.target, self.x.zip(self.y), otherwise);
        let given = |text: &Option<String>| text.clone().unwrap_or_default();
        let (page, text, url) = (target("the page"), given(&self.text), given(&self.url));
        let words = match self.verb {
            Verb::Open => format!("Open {url}"),
            Verb::Click => match self.checked {
                Some(true) => format!("Check {page}"),
                Some(false) => format!("Uncheck {page}"),
                None => format!("Click {page}"),
            },
            Verb::DoubleClick => format!("Double-click {page}"),
            Verb::RightClick => format!("Right-click {page}"),
            Verb::Hover => format!("Point at {page}"),
            Verb::Hold => format!("Hold {page} down"),
            Verb::Drag => format!(
                "Drag {page} to {}",
                place(&self.to, self.to_x.zip(self.to_y), "")
            ),
            Verb::Type => match &self.secret {
                Some(entry) => format!("Type the vault's “{entry}” into {}", target("the field")),
                None => format!("Type “{text}” into {}", target("the field")),
            },
            Verb::Select => format!("Choose “{text}” in {page}"),
            Verb::Press if self.target.is_some() => format!("Press {text} in {page}"),
            Verb::Press => format!("Press {text}"),
            Verb::Scroll if text.is_empty() => format!("Scroll to {page}"),
            Verb::Scroll => format!("Scroll {page} {text}"),
            Verb::Upload => format!("Give {text} to {page}"),
            Verb::Wait if text.is_empty() => format!("Wait {} s", self.amount.unwrap_or(1.)),
            Verb::Wait => format!("Wait for “{text}”"),
            Verb::Back => "Go back".into(),
            Verb::Forward => "Go forward".into(),
            Verb::Reload => "Reload the page".into(),
            Verb::Dialog => format!("Answer the pop-up: {text}"),
            Verb::Look => match self.find.as_ref().or(self.question.as_ref()) {
                Some(words) => format!("Look for “{words}” in {page}"),
                None if self
                    .target
                    .as_ref()
                    .is_some_and(|target| target.role == Locator::TABLE) =>
                {
                    format!("Read the {page}")
                }
                None => format!(
                    "Read the {} of {page}",
                    self.view.as_deref().unwrap_or("outline")
                ),
            },
            Verb::Read => format!("Read {url}"),
            Verb::Screenshot => format!("Take a picture of {page}"),
            Verb::Script => format!("Run the script {}", given(&self.code)),
            Verb::SwitchTab => format!("Switch to tab {}", self.index.unwrap_or(1)),
            Verb::CloseTab => "Close a tab".into(),
            Verb::HandOver => format!("Hand over to the person: {}", given(&self.reason)),
        };
        match &self.save {
            Some(file) => write!(out, "{words}, and save it as {file}"),
            None => out.write_str(&words),
        }
    }
}
