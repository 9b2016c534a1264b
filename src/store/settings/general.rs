//! The `[general]` table of the settings.

use serde::{Deserialize, Serialize};

use super::table::table;
use super::{Group, Risk, parsers};

table! {
    pub struct General in "general" {
        theme: Theme {
            default: Theme::System,
            parser: "parsers::choice",
            risk: Risk::Harmless,
            group: Group::Appearance,
            name: "Theme",
            choices: &[("System", "system"), ("Light", "light"), ("Dark", "dark")],
        }

        text_size: u64 {
            default: 100,
            parser: "parsers::within::<_, 80, 200>",
            risk: Risk::Harmless,
            group: Group::Appearance,
            name: "Text size",
            meaning: "In percent, from 80 to 200.",
            hint: "100",
        }

        notifications: bool {
            default: true,
            risk: Risk::Harmless,
            group: Group::General,
            name: "Notify me when an agent waits",
        }

        notify_address: String {
            default: String::new(),
            parser: "parsers::web_address",
            risk: Risk::WhenAnotherIsNamed,
            group: Group::General,
            name: "Also notify this address",
            meaning: "An ntfy topic or a webhook. It hears of asks and routines, and gets no text from pages.",
            hint: "https://ntfy.sh/your-topic",
        }

        notify_format: NotifyFormat {
            default: NotifyFormat::Text,
            parser: "parsers::choice",
            risk: Risk::Harmless,
            group: Group::General,
            name: "Send it as",
            meaning: "ntfy takes text, and most chat services take JSON.",
            choices: &[("Text", "text"), ("JSON", "json")],
        }

        speech_command: String {
            default: String::new(),
            parser: "parsers::command",
            risk: Risk::WhenAnotherIsNamed,
            group: Group::GeneralAdvanced,
            name: "Read aloud with",
            meaning: "A command that speaks what it gets on stdin.",
            hint: "The system's voice",
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Theme {
    System,
    Light,
    Dark,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum NotifyFormat {
    Text,
    Json,
}
