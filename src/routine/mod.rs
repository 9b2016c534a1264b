//! A routine: browser steps that were done once, or a message to an agent, kept to be run again.
//! The hub keeps and schedules routines, and `tools::routine` runs them.

mod address;
mod dates;
mod error;
mod file;
pub mod inputs;
pub mod library;
mod parameters;
pub mod recording;
pub mod records;
mod step;
mod uses;
mod when;

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

pub use self::address::is_at;
pub use self::error::Error;
use self::inputs::Inputs;
pub use self::step::{Step, Target, Verb};
pub use self::uses::Uses;
pub use self::when::When;

pub type Result<T> = std::result::Result<T, Error>;

/// The version of the file's format.
const VERSION: u32 = 1;
pub const MOST_STEPS: usize = 500;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
// A misspelt key would silently change what a run does.
#[serde(deny_unknown_fields)]
pub struct Routine {
    pub version: u32,
    /// A run starts by replacing the session's browser, so that no earlier sign-in is in its way.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub new_browser: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub profile: Option<String>,
    /// Each input's default.
    #[serde(
        default,
        skip_serializing_if = "Inputs::is_empty",
        deserialize_with = "inputs::as_text"
    )]
    pub inputs: Inputs,
    /// What a schedule needs beyond what the steps show.
    #[serde(default, skip_serializing_if = "Uses::is_empty")]
    pub uses: Uses,
    /// A routine has either a message or steps.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<Message>,
    #[serde(default, rename = "step", skip_serializing_if = "Vec::is_empty")]
    pub steps: Vec<Step>,
}

/// What a conversation agent is told in each run.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Message {
    /// The agent's id, as a conversation stores it.
    pub agent: String,
    pub text: String,
}

impl Routine {
    /// Gives the routine as one run does it. Its `inputs` are then that run's values.
    pub fn filled_in(&self, given: &Inputs, today: Date) -> Result<Self> {
        let values = inputs::with_defaults(given, &self.inputs, today)?;
        let mut filled = self.clone();
        for step in &mut filled.steps {
            step.fill_in(&values, today)?;
        }
        if let Some(message) = &mut filled.message {
            message.text = inputs::fill(&message.text, &values, today, str::to_owned)?;
        }
        filled.inputs = values;
        Ok(filled)
    }

    /// Gives each step in plain words.
    pub fn lines(&self) -> Vec<String> {
        match &self.message {
            Some(Message { agent, text }) => vec![format!("Tell the agent {agent}: “{text}”")],
            None => self.steps.iter().map(Step::to_string).collect(),
        }
    }
}
