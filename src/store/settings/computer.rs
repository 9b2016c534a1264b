//! The `[computer]` table of the settings.

use super::described::ListFormat;
use super::table::table;
use super::{Group, Risk, parsers};
use crate::guard::apps;

table! {
    pub struct Computer in "computer" {
        on: bool {
            default: false,
            risk: Risk::WhenSwitchedOn,
            group: Group::Computer,
            name: "Let agents ask to use this computer",
            meaning: "Each session still needs your yes. Turning this off takes the computer from them.",
        }

        stop_key: String {
            default: String::new(),
            parser: "parsers::chord",
            risk: Risk::AnyChange,
            group: Group::Computer,
            name: "Stop key",
            meaning: "Works in any app while an agent has a browser, the computer or a turn.",
            hint: "The system's default",
        }

        never_apps: Vec<String> {
            default: apps::never_by_default(),
            risk: Risk::WhenEntryRemoved,
            group: Group::Apps,
            name: "Never seen or touched",
            meaning: "Their windows are painted over, and input to them is refused.",
            hint: "An app's name",
            list_format: ListFormat::Phrases,
        }
    }
}
