//! The `[agents]`, `[model]` and `[helper]` tables of the settings.

use serde::{Deserialize, Serialize};

use super::values::{commands, trimmed, variable, web_address, within};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Agents {
    /// Further programs that speak ACP.
    #[serde(deserialize_with = "commands")]
    pub commands: Vec<String>,
    /// Seconds of silence after which an agent or a model counts as hung.
    #[serde(deserialize_with = "within::<_, 1, 3_600>")]
    pub timeout: u64,
    /// Calls to the model in one turn of the Custom agent.
    #[serde(deserialize_with = "within::<_, 1, 500>")]
    pub max_steps: u64,
}

/// A model on a server that speaks OpenAI's chat completions.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Model {
    #[serde(deserialize_with = "web_address")]
    pub address: String,
    #[serde(deserialize_with = "variable")]
    pub key_env: String,
    /// The end of the key that is in the keychain. Empty if none is.
    pub key_hint: String,
    #[serde(deserialize_with = "trimmed")]
    pub name: String,
    /// In tokens.
    #[serde(deserialize_with = "within::<_, 4_000, 2_000_000>")]
    pub context: u64,
    pub sees_images: bool,
}

impl Default for Agents {
    fn default() -> Self {
        Self {
            commands: Vec::new(),
            timeout: 300,
            max_steps: 50,
        }
    }
}

impl Default for Model {
    fn default() -> Self {
        let (address, key_env, key_hint, name) = Default::default();
        Self {
            address,
            key_env,
            key_hint,
            name,
            context: 32_000,
            sees_images: false,
        }
    }
}

impl Model {
    /// Whether `new` sends text or keys somewhere else.
    pub(super) fn is_redirected_by(&self, new: &Self) -> bool {
        [(&self.address, &new.address), (&self.key_env, &new.key_env)]
            .iter()
            .any(|(old, new)| old != new && !new.is_empty())
    }
}
