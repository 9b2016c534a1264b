//! The `[browser]` and `[network]` tables of the settings.

use serde::{Deserialize, Serialize};

use super::described::{Access, ListFormat};
use super::table::table;
use super::{Group, Risk, parsers};
use crate::guard::address::Endpoint;
use crate::guard::press::TrustedControl;
use crate::guard::sites::Site;

const CHROME_VERSIONS: &str = "https://googlechromelabs.github.io/chrome-for-testing/\
    last-known-good-versions-with-downloads.json";

table! {
    pub struct Browser in "browser" {
        on: bool {
            default: true,
            risk: Risk::WhenSwitchedOn,
            group: Group::Browser,
            name: "Let agents use a browser",
            meaning: "An agent that is connected sees a change when it next starts.",
            access: Access::AlsoOnPhone,
        }

        executable: String {
            default: String::new(),
            parser: "parsers::trimmed",
            risk: Risk::WhenAnotherIsNamed,
            group: Group::BrowserAdvanced,
            name: "Chromium's program",
            meaning: "With none named, the best one found is used.",
            hint: "The best one found",
        }

        show_window: bool {
            default: false,
            risk: Risk::Harmless,
            group: Group::BrowserAdvanced,
            name: "Show the browser's own window",
            meaning: "For browsers that open from now on.",
            access: Access::AlsoOnPhone,
        }

        screenshots: bool {
            default: true,
            risk: Risk::WhenSwitchedOn,
            group: Group::Browser,
            name: "Let agents take screenshots",
            meaning: "Secrets are painted over, but text in pictures is not.",
            access: Access::AlsoOnPhone,
        }

        only_sites: Vec<Site> {
            default: Vec::new(),
            risk: Risk::AllowList,
            group: Group::Sites,
            name: "Only these sites",
            meaning: "With none listed, any site opens.",
            hint: "example.org",
            access: Access::AlsoOnPhone,
        }

        never_sites: Vec<Site> {
            default: Vec::new(),
            risk: Risk::WhenEntryRemoved,
            group: Group::Sites,
            name: "Never these sites",
            meaning: "Nothing loads from them or their subdomains.",
            hint: "example.org",
            access: Access::AlsoOnPhone,
        }

        ask_before: AskBefore {
            default: AskBefore::Paying,
            parser: "parsers::choice",
            risk: Risk::WhenChosen("paying"),
            group: Group::Asking,
            name: "Ask me before",
            meaning: "Agents never pay. Sending also covers forms, posts and deletions.",
            choices: &[("Paying", "paying"), ("Sending too", "sending")],
            access: Access::AlsoOnPhone,
        }

        always_send_on: Vec<Site> {
            default: Vec::new(),
            risk: Risk::WhenEntryAdded,
            group: Group::Asking,
            name: "Send without asking on",
            meaning: "The sites where you chose Always.",
            hint: "example.org",
            access: Access::AlsoOnPhone,
        }

        always_press: Vec<TrustedControl> {
            default: Vec::new(),
            risk: Risk::WhenEntryAdded,
            group: Group::Asking,
            name: "Press without asking",
            meaning: "A site and a button that may only lead on. A page that shows a payment still stops it.",
            hint: "rooms.example Book",
            access: Access::AlsoOnPhone,
            list_format: ListFormat::Lines,
        }

        dialogs: Answerer {
            default: Answerer::Person,
            parser: "parsers::choice",
            risk: Risk::WhenChosen("agent"),
            group: Group::Asking,
            name: "A page's pop-ups go to",
            choices: &[("Me", "person"), ("The agent", "agent")],
            access: Access::AlsoOnPhone,
        }

        test_sites: Vec<Endpoint> {
            default: Vec::new(),
            parser: "parsers::local_addresses",
            risk: Risk::WhenEntryAdded,
            group: Group::LocalNetwork,
            name: "Test sites",
            meaning: "Local addresses where agents may type made-up passwords and cards, pay, \
                answer pop-ups and run scripts. Their certificates are not checked.",
            hint: "localhost:3000",
            access: Access::AlsoOnPhone,
        }

        search_engine: SearchEngine {
            default: SearchEngine::DuckDuckGo,
            parser: "parsers::choice",
            risk: Risk::Harmless,
            group: Group::Browser,
            name: "Search with",
            meaning: "For words in place of an address.",
            choices: &[("DuckDuckGo", "duckduckgo"), ("Google", "google"), ("Bing", "bing")],
            access: Access::AlsoOnPhone,
        }

        max_open: u64 {
            default: 8,
            parser: "parsers::within::<_, 1, 64>",
            risk: Risk::Harmless,
            group: Group::BrowserAdvanced,
            name: "Most browsers open at once",
            meaning: "From 1 to 64. Above 1, one session may have all but one.",
            hint: "8",
            access: Access::AlsoOnPhone,
        }

        max_download_mb: u64 {
            default: 10_000,
            parser: "parsers::within::<_, 1, 10_000_000>",
            risk: Risk::WhenRaised,
            group: Group::BrowserAdvanced,
            name: "Most megabytes that a session downloads",
            meaning: "What you download while you drive does not count.",
            hint: "10000",
        }

        download_index: String {
            default: CHROME_VERSIONS.into(),
            parser: "parsers::web_address",
            risk: Risk::AnyChange,
            group: Group::BrowserAdvanced,
            name: "List of Chrome versions",
            meaning: "Where Chrome for Testing is looked up.",
            hint: "https://",
        }
    }
}

table! {
    pub struct Network in "network" {
        public_only: bool {
            default: true,
            risk: Risk::WhenSwitchedOff,
            group: Group::LocalNetwork,
            name: "Keep agents off this computer and its network",
            meaning: "A local address then needs your yes.",
            access: Access::AlsoOnPhone,
            position: 1,
        }

        allow_local: Vec<Endpoint> {
            default: Vec::new(),
            risk: Risk::WhenEntryAdded,
            group: Group::LocalNetwork,
            name: "Always allow",
            meaning: "Local addresses that need no yes.",
            hint: "localhost:3000",
            access: Access::AlsoOnPhone,
            position: 2,
        }

        proxy: String {
            default: String::new(),
            parser: "parsers::proxy",
            risk: Risk::AnyChange,
            group: Group::BrowserAdvanced,
            name: "Proxy",
            meaning: "Empty for the system's, off for none, or an HTTP proxy's address.",
            hint: "http://proxy.example:8080",
            position: 3,
        }

        /// While this is off, a redirect within a site, or to https, keeps its approval.
        ask_at_every_redirect: bool {
            default: false,
            risk: Risk::WhenSwitchedOff,
            group: Group::BrowserAdvanced,
            name: "Ask again at every redirect",
            meaning: "Otherwise a redirect within a site keeps the yes that a rule asked for.",
            access: Access::AlsoOnPhone,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum AskBefore {
    Paying,
    Sending,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Answerer {
    Person,
    Agent,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum SearchEngine {
    DuckDuckGo,
    Google,
    Bing,
}
