//! The `[agents]`, `[model]` and `[helper]` tables of the settings.

use super::described::{Access, ListFormat, ShownFor};
use super::table::table;
use super::{Group, Risk, parsers};

table! {
    pub struct Agents in "agents" {
        commands: Vec<String> {
            default: Vec::new(),
            parser: "parsers::commands",
            risk: Risk::WhenEntryAdded,
            group: Group::Conversations,
            name: "Other agents",
            meaning: "The command of any program that speaks ACP.",
            hint: "my-agent --acp",
            list_format: ListFormat::Lines,
        }

        timeout: u64 {
            default: 300,
            parser: "parsers::within::<_, 1, 3_600>",
            risk: Risk::Harmless,
            group: Group::AgentsAdvanced,
            name: "Seconds to wait for a silent agent",
            meaning: "After that, an agent or a model counts as hung. From 1 to 3,600.",
            hint: "300",
        }

        /// A step is one call to the model.
        max_steps: u64 {
            default: 50,
            parser: "parsers::within::<_, 1, 500>",
            risk: Risk::Harmless,
            group: Group::AgentsAdvanced,
            name: "Most steps in a turn",
            meaning: "For the Custom agent. From 1 to 500.",
            hint: "50",
        }
    }
}

table! {
    /// A model on a server that speaks OpenAI's chat completions.
    pub struct Model in "*" {
        address: String {
            default: String::new(),
            parser: "parsers::web_address",
            risk: Risk::WhenAnotherIsNamed,
            group: Group::ModelServer,
            name: "Server",
            meaning: "Any that speaks OpenAI's chat completions.",
            hint: "localhost:11434/v1",
            position: 1,
        }

        key_env: String {
            default: String::new(),
            parser: "parsers::variable_name",
            risk: Risk::WhenAnotherIsNamed,
            group: Group::ModelServerAdvanced,
            name: "Key from a variable",
            meaning: "Used in place of the saved key.",
            hint: "NAME",
        }

        /// The end of the key that is in the keychain. It is empty if no key is saved.
        key_hint: String {
            default: String::new(),
            risk: Risk::Harmless,
            group: Group::ModelServer,
            name: "Key",
            meaning: "The key is kept in your system's keychain, and only its end here.",
            hint: "Paste a key",
            access: Access::PersonOnly,
            position: 3,
        }

        name: String {
            default: String::new(),
            parser: "parsers::trimmed",
            risk: Risk::Harmless,
            group: Group::ModelServer,
            name: "Model",
            meaning: "As the server calls it.",
            position: 2,
        }

        context: u64 {
            default: 32_000,
            parser: "parsers::within::<_, 4_000, 2_000_000>",
            risk: Risk::Harmless,
            group: Group::ModelServer,
            name: "Context in tokens",
            meaning: "No more than the server is set to. From 4,000 to 2,000,000.",
            hint: "32000",
        }

        sees_images: bool {
            default: false,
            risk: Risk::Harmless,
            group: Group::ModelServer,
            name: "It sees images",
            meaning: "Only then does the Custom agent get pictures.",
            shown_for: ShownFor::Only("model"),
        }
    }
}
