//! Reads a step's arguments into what the browser is to do.

use std::time::Duration;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::browser::{Action, Button, DialogAnswer, Direction, Target, Typed};
use crate::tools::Result;
use crate::tools::arguments::{amount, check_length, held_keys, needs, positive, trimmed};

const LONGEST_NAME: usize = 300;
const MOST_SECONDS: f64 = 30.;
const USUAL_HOLD_SECONDS: f64 = 2.;
const MOST_PRESSES: f64 = 200.;
const MOST_SCREENS: f64 = 1_000.;

#[derive(Deserialize, JsonSchema)]
pub struct StepArguments {
    action: Verb,
    /// The target's number; or give name, or x and y of the last screenshot
    r#ref: Option<u32>,
    name: Option<String>,
    x: Option<f64>,
    y: Option<f64>,
    /// What to type (replacing), the option, key (Enter, Control+a), direction (up, down, left, right, top, bottom), file, text to wait for, or pop-up answer (accept, dismiss)
    text: Option<String>,
    #[serde(default)]
    enter: bool,
    #[serde(default)]
    append: bool,
    /// A vault entry to type
    secret: Option<String>,
    to_ref: Option<u32>,
    to_x: Option<f64>,
    to_y: Option<f64>,
    /// Screens to scroll, times to press, seconds to wait or hold. Under 1, cuts the wait after a click
    amount: Option<f64>,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Verb {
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
}

pub enum PlannedStep {
    Act(Action),
    /// A click whose effect is waited for no longer than this, so that something brief can be seen.
    HurriedClick(Action, Duration),
    Type(Typing),
    AnswerDialog(DialogAnswer),
}

pub struct Typing {
    pub target: Option<Target>,
    pub source: TextSource,
    pub append: bool,
    pub then_enter: bool,
}

pub enum TextSource {
    Given(Typed),
    /// The entry is unlocked only when its step comes.
    VaultEntry(String),
}

impl PlannedStep {
    /// How long the step waits whatever happens.
    pub fn pause(&self) -> Duration {
        match self {
            Self::Act(
                Action::Wait {
                    text: None,
                    seconds,
                }
                | Action::Hold { seconds, .. },
            ) => Duration::from_secs_f64(*seconds),
            _ => Duration::ZERO,
        }
    }
}

impl StepArguments {
    pub fn plan(self) -> Result<PlannedStep> {
        check_length(self.text.as_deref())?;
        let action = match self.action {
            Verb::Type => return self.typing().map(PlannedStep::Type),
            Verb::Dialog => return self.dialog_answer().map(PlannedStep::AnswerDialog),
            Verb::Click => return self.click(Button::Left, 1),
            Verb::DoubleClick => return self.click(Button::Left, 2),
            Verb::RightClick => return self.click(Button::Right, 1),
            Verb::Hover => Action::Hover(self.required_target()?),
            Verb::Hold => Action::Hold {
                target: self.required_target()?,
                seconds: amount(self.amount, USUAL_HOLD_SECONDS, MOST_SECONDS)?,
            },
            Verb::Drag => Action::Drag {
                from: self.required_target()?,
                to: needs(self.destination(), "to_ref, or to_x and to_y")?,
            },
            Verb::Select => Action::Select {
                target: self.required_target()?,
                option: needs(self.text, "the option as text")?,
                append: self.append,
            },
            Verb::Press => Action::Press {
                target: self.target(),
                shortcut: needs(self.text, "the key as text")?.parse()?,
                times: amount(self.amount, 1., MOST_PRESSES)?.ceil() as u32,
            },
            Verb::Scroll => Action::Scroll {
                target: self.target(),
                direction: self.words().map(direction).transpose()?,
                screens: amount(self.amount, 1., MOST_SCREENS)?,
            },
            Verb::Upload => self.upload()?,
            Verb::Wait => self.wait()?,
            Verb::Back => Action::Back,
            Verb::Forward => Action::Forward,
            Verb::Reload => Action::Reload,
        };
        Ok(PlannedStep::Act(action))
    }

    /// The text, for the actions to which the space around it means nothing.
    fn words(&self) -> Option<&str> {
        trimmed(self.text.as_deref())
    }

    fn target(&self) -> Option<Target> {
        first_target(self.r#ref, self.name.as_deref(), self.x.zip(self.y))
    }

    fn required_target(&self) -> Result<Target> {
        needs(self.target(), "ref, name, or x and y")
    }

    fn destination(&self) -> Option<Target> {
        let name = self
            .text
            .as_deref()
            .filter(|_| positive(self.to_ref).is_none());
        first_target(self.to_ref, name, self.to_x.zip(self.to_y))
    }

    fn click(&self, button: Button, count: i64) -> Result<PlannedStep> {
        let click = Action::Click {
            target: self.required_target()?,
            button,
            count,
            held: held_keys(self.words()),
        };
        Ok(match self.amount {
            Some(seconds) if 0. < seconds && seconds < 1. => {
                PlannedStep::HurriedClick(click, Duration::from_secs_f64(seconds))
            }
            _ => PlannedStep::Act(click),
        })
    }

    fn typing(self) -> Result<Typing> {
        let target = self.target();
        let source = match self.secret {
            Some(entry) => TextSource::VaultEntry(entry),
            None => TextSource::Given(Typed::Text(needs(self.text, "text, or secret")?)),
        };
        Ok(Typing {
            target,
            source,
            append: self.append,
            then_enter: self.enter,
        })
    }

    fn dialog_answer(self) -> Result<DialogAnswer> {
        let words = needs(
            self.words(),
            "text: accept, dismiss, or the words for a prompt",
        )?;
        Ok(match words.to_lowercase().as_str() {
            "accept" => DialogAnswer::Accept(None),
            "dismiss" => DialogAnswer::Dismiss,
            _ => DialogAnswer::Accept(self.text),
        })
    }

    fn upload(&self) -> Result<Action> {
        let target = self.required_target()?;
        let lines = needs(self.words(), "the file as text")?.lines();
        let files = lines
            .map(|line| line.trim().trim_matches('"').into())
            .collect();
        Ok(Action::Upload { target, files })
    }

    fn wait(self) -> Result<Action> {
        let text = self.words().map(String::from).or(self.name);
        let usual_seconds = if text.is_some() { 10. } else { 1. };
        let seconds = amount(self.amount, usual_seconds, MOST_SECONDS)?;
        Ok(Action::Wait { text, seconds })
    }
}

/// Some models fill in every field, so a zero or an empty name counts as not given.
fn first_target(
    number: Option<u32>,
    name: Option<&str>,
    point: Option<(f64, f64)>,
) -> Option<Target> {
    let name = trimmed(name).map(|name| name.chars().take(LONGEST_NAME).collect());
    match (positive(number), name) {
        (Some(number), Some(name)) => Some(Target::NumberAndName(number, name)),
        (Some(number), None) => Some(Target::Number(number)),
        (None, Some(name)) => Some(Target::Name(name)),
        (None, None) => {
            let (x, y) = point.filter(|point| *point != (0., 0.))?;
            Some(Target::Point(x, y))
        }
    }
}

fn direction(word: &str) -> Result<Direction> {
    let direction = match word.to_ascii_lowercase().as_str() {
        "up" => Some(Direction::Up),
        "down" => Some(Direction::Down),
        "left" => Some(Direction::Left),
        "right" => Some(Direction::Right),
        "top" => Some(Direction::Top),
        "bottom" => Some(Direction::Bottom),
        _ => None,
    };
    needs(direction, "up, down, left, right, top or bottom as text")
}
