//! What can be asked of the person, in the words that every face shows.

use serde::{Deserialize, Serialize};
use url::Url;

use super::Answer;

use crate::browser::{Dialog, DialogKind};
use crate::guard::address::Endpoint;
use crate::guard::press::Press;
use crate::guard::rules::ToolUse;
use crate::guard::sites::Site;
use crate::store::profiles::Profile;
use crate::store::settings_file::Change;

/// `browser` is the name of one of the session's browsers; its own is "".
#[derive(Debug, Clone, PartialEq)]
pub enum Question {
    /// With the profile that it would open the address to.
    LocalAddress {
        endpoint: Endpoint,
        profile: Option<String>,
    },
    Handover {
        browser: String,
        reason: String,
    },
    SaveSignIn {
        browser: String,
        reason: String,
        site: Site,
    },
    /// `page` is the one that it was raised on.
    Payment {
        browser: String,
        press: Press,
        page: (String, u32),
    },
    Sending(Press),
    Dialog {
        browser: String,
        dialog: Dialog,
    },
    Profile(Profile),
    Computer {
        after_stop: bool,
    },
    Setting(Change),
    /// One of the person's rules says to ask.
    Rule(ToolUse),
    DeleteProfile(Profile),
    /// A hosted agent asks to use a tool of its own. `call` tells one request from another.
    Permission {
        call: String,
        what: String,
        offers_always: bool,
    },
    /// The conversation's browser is switched off.
    BrowserSwitch,
    NoChromium,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Card {
    pub title: String,
    pub detail: String,
    /// Words from outside and who said them. A face must set them apart from Errand's own.
    pub quote: Option<(String, String)>,
    pub form: Form,
    /// Its label and address.
    pub link: Option<(&'static str, &'static str)>,
    /// The main one first.
    pub choices: Vec<(&'static str, Choice)>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub enum Form {
    None,
    /// With the words that it starts with.
    Words(String),
    SignIn,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Choice {
    Yes,
    No,
    Always,
    TakeOver,
}

impl Question {
    pub fn browser(&self) -> Option<&str> {
        match self {
            Self::Handover { browser, .. }
            | Self::SaveSignIn { browser, .. }
            | Self::Payment { browser, .. }
            | Self::Dialog { browser, .. } => Some(browser),
            _ => None,
        }
    }

    /// Whether the person settles it by driving the browser.
    pub fn is_for_driving(&self) -> bool {
        matches!(
            self,
            Self::Handover { .. } | Self::SaveSignIn { .. } | Self::Payment { .. }
        )
    }

    /// Whether a client's own yes-or-no prompt can put it.
    pub fn can_be_elicited(&self) -> bool {
        match self {
            Self::Dialog { dialog, .. } => !matches!(dialog.kind, DialogKind::SignIn { .. }),
            _ => matches!(
                self,
                Self::LocalAddress { .. } | Self::Sending(_) | Self::Profile(_) | Self::Rule(_)
            ),
        }
    }

    /// What the agent is waiting for.
    pub fn subject(&self) -> String {
        match self {
            Self::LocalAddress { endpoint, .. } => format!("whether you may open the local address {endpoint}"),
            Self::Handover { .. } => "they were asked to take over the browser".into(),
            Self::SaveSignIn { site, .. } => format!("they were asked for a sign-in for {site}"),
            Self::Payment { press, .. } => format!("they were asked to take over and press {press} themselves"),
            Self::Sending(press) => format!("whether you may press {press}"),
            Self::Dialog { dialog, .. } => format!("the page shows {dialog}, which is theirs to answer"),
            Self::Profile(profile) => format!("whether you may use the profile \"{}\"", profile.name),
            Self::Rule(wanted) => format!("whether you may use {wanted}"),
            Self::Computer { .. } => "whether you may use the computer".into(),
            Self::DeleteProfile(profile) => format!("whether the profile \"{}\" may be deleted", profile.name),
            Self::Permission { .. } => "whether you may use a tool of your own".into(),
            Self::BrowserSwitch => {
                "the browser is switched off in this conversation, and they were asked to switch it on".into()
            }
            Self::NoChromium => "no Chrome, Edge or Chromium was found, and they were offered a download".into(),
            Self::Setting(change) => format!("whether {} may be changed", change.key),
        }
    }

    /// What the person could change, for when nobody can be asked.
    pub fn remedy(&self) -> String {
        let open = "Errand's window is not running, so nobody could be asked. Ask the person to open Errand (`errand`)";
        match self {
            Self::LocalAddress { endpoint, .. } => {
                format!(
                    "{endpoint} is a local address. {open}, or to add it to network.allow_local."
                )
            }
            Self::Rule(wanted) => {
                format!(
                    "A rule wants the person's yes for {wanted}. {open}, or to change that rule."
                )
            }
            Self::Setting(change) => format!(
                "That change needs the person's yes. {open}, or to run `errand settings set {}` themselves.",
                change.key
            ),
            Self::DeleteProfile(_) => format!("{open}."),
            Self::Sending(_) => format!("{open}, or to set browser.ask_before to \"paying\"."),
            Self::Dialog { dialog, .. } if self.can_be_elicited() => format!(
                "The page showed {dialog}, and it was dismissed. {open}, or to set browser.dialogs to \"agent\"."
            ),
            Self::Dialog { dialog, .. } => {
                format!("The page showed {dialog}, and it was dismissed. {open}.")
            }
            _ => format!("{open}; that starts the browser afresh."),
        }
    }

    pub fn card(&self, person_drives: bool) -> Card {
        let card = |title: String, detail: &str, choices: &[(&'static str, Choice)]| Card {
            title,
            detail: detail.into(),
            quote: None,
            form: Form::None,
            link: None,
            choices: choices.into(),
        };
        let quoting = |who: &str, words: &str, card: Card| Card {
            quote: (!words.is_empty()).then(|| (who.into(), words.into())),
            ..card
        };
        let allow = |no| [("Allow for this session", Choice::Yes), (no, Choice::No)];
        let driving = [
            if person_drives {
                ("Done", Choice::Yes)
            } else {
                ("Take over", Choice::TakeOver)
            },
            ("Not now", Choice::No),
        ];
        let on_site = |press: &Press| {
            press
                .site
                .as_ref()
                .map(|site| format!(" on {site}"))
                .unwrap_or_default()
        };
        match self {
            Self::LocalAddress { endpoint, profile } => {
                let shared = profile.as_ref().map(|name| {
                    format!(
                        " Allowing it opens it to every session that uses the profile “{name}”."
                    )
                });
                let detail = format!(
                    "This address is on your computer or your local network.{}",
                    shared.unwrap_or_default()
                );
                card(
                    format!("Wants to open {endpoint}"),
                    &detail,
                    &allow("Don't allow"),
                )
            }
            Self::Handover { reason, .. } => quoting(
                "The agent says",
                reason,
                card(
                    "Needs you in the browser".into(),
                    "The agent sees nothing while you drive, and nothing that you type.",
                    &driving,
                ),
            ),
            Self::SaveSignIn { reason, .. } if person_drives => Self::Handover {
                browser: String::new(),
                reason: reason.clone(),
            }
            .card(true),
            Self::SaveSignIn { reason, site, .. } => {
                let detail = "It goes into your keychain. Agents can have it typed on this site, and never see it.";
                let choices = [
                    ("Save", Choice::Yes),
                    ("Log in myself", Choice::TakeOver),
                    ("Not now", Choice::No),
                ];
                Card {
                    form: Form::SignIn,
                    ..quoting(
                        "The agent says",
                        reason,
                        card(format!("Wants a sign-in for {site}"), detail, &choices),
                    )
                }
            }
            Self::Payment { press, .. } => {
                let detail = "Errand never pays or orders for an agent. Take over to check it and press the button yourself.";
                quoting(
                    "The button",
                    &press.name,
                    card(
                        format!("Stopped before paying{}", on_site(press)),
                        detail,
                        &driving,
                    ),
                )
            }
            Self::Sending(press) => {
                let always = press
                    .site
                    .as_ref()
                    .map(|_| ("Always on this site", Choice::Always));
                let choices: Vec<_> = [("Allow once", Choice::Yes)]
                    .into_iter()
                    .chain(always)
                    .chain([("Deny", Choice::No)])
                    .collect();
                quoting(
                    "The button",
                    &press.name,
                    card(
                        format!("Wants to send something{}", on_site(press)),
                        "This may send, post, publish or delete.",
                        &choices,
                    ),
                )
            }
            Self::Dialog { dialog, .. } => {
                let site = Url::parse(&dialog.address)
                    .ok()
                    .and_then(|url| url.host_str().map(String::from))
                    .unwrap_or_else(|| "A page".into());
                let asks = |title: &str, choices: &[_]| {
                    quoting(
                        "The page says",
                        &dialog.message,
                        card(format!("{site} {title}"), "", choices),
                    )
                };
                let either = [("OK", Choice::Yes), ("Cancel", Choice::No)];
                match dialog.kind {
                    DialogKind::Alert => asks("shows a message", &either[..1]),
                    DialogKind::Confirm => asks("asks you to confirm", &either),
                    DialogKind::Prompt => Card {
                        form: Form::Words(dialog.suggestion.clone()),
                        ..asks("asks a question", &either)
                    },
                    DialogKind::Leave => card(
                        format!("Leave {site}?"),
                        "Changes on the page may not be saved.",
                        &[("Leave", Choice::Yes), ("Stay", Choice::No)],
                    ),
                    DialogKind::SignIn { .. } => Card {
                        form: Form::SignIn,
                        ..asks(
                            "asks you to sign in",
                            &[("Sign in", Choice::Yes), either[1]],
                        )
                    },
                }
            }
            // An agent may have named it.
            Self::Profile(profile) => quoting(
                "The profile",
                &profile.name,
                card(
                    "Wants to use a profile".into(),
                    "It will be signed in wherever this profile is.",
                    &allow("Don't allow"),
                ),
            ),
            Self::Rule(wanted) => {
                let title = format!(
                    "Wants to use {}",
                    ToolUse {
                        url: None,
                        ..wanted.clone()
                    }
                );
                quoting(
                    "The address",
                    wanted.url.as_ref().map_or("", Url::as_str),
                    card(
                        title,
                        "One of your rules says to ask.",
                        &allow("Don't allow"),
                    ),
                )
            }
            Self::Computer { after_stop: false } => card(
                "Wants to use your computer".into(),
                "It will see your screen and use the mouse and keyboard.",
                &allow("Not now"),
            ),
            Self::Computer { after_stop: true } => card(
                "You stopped this agent. May it go on?".into(),
                "It will see your screen and use the mouse and keyboard again.",
                &allow("Not now"),
            ),
            Self::Setting(Change { key, old, new, .. }) => {
                let detail = "This loosens a protection, sends something to a new address, or names a program to run.";
                quoting(
                    "The change",
                    &format!("From {old}\nTo {new}"),
                    card(
                        format!("Wants to change {key}"),
                        detail,
                        &[("Change it", Choice::Yes), ("Keep it", Choice::No)],
                    ),
                )
            }
            Self::DeleteProfile(profile) => {
                let choices = [("Delete it", Choice::Yes), ("Keep it", Choice::No)];
                quoting(
                    "The profile",
                    &profile.name,
                    card(
                        "Wants to delete a profile".into(),
                        "Its sign-ins would be gone.",
                        &choices,
                    ),
                )
            }
            Self::Permission {
                what,
                offers_always,
                ..
            } => {
                let choices: Vec<_> = [("Allow once", Choice::Yes)]
                    .into_iter()
                    .chain(offers_always.then_some(("Always allow", Choice::Always)))
                    .chain([("Deny", Choice::No)])
                    .collect();
                quoting(
                    "The agent asks for",
                    what,
                    card("Wants to use a tool".into(), "", &choices),
                )
            }
            Self::BrowserSwitch => card(
                "Needs the browser".into(),
                "It is switched off in this conversation.",
                &[
                    ("Switch it on and continue", Choice::Yes),
                    ("Not now", Choice::No),
                ],
            ),
            Self::NoChromium => Card {
                link: Some(("Install Chrome myself", "https://www.google.com/chrome/")),
                ..card(
                    "Needs a browser".into(),
                    "No Chrome, Edge or Chromium was found. Errand can keep a copy of Chrome for Testing in its own folder.",
                    &[("Download Chrome", Choice::Yes), ("Not now", Choice::No)],
                )
            },
        }
    }
}

impl Card {
    /// What a choice means, with what the person put into the form. `None`: it is no answer, or not on this card.
    pub fn answer(&self, choice: Choice, words: String, password: String) -> Option<Answer> {
        self.choices
            .iter()
            .find(|(_, offered)| *offered == choice)?;
        Some(match (choice, &self.form) {
            (Choice::TakeOver, _) => return None,
            (Choice::No, _) => Answer::No,
            (Choice::Always, _) => Answer::Always,
            (Choice::Yes, Form::None) => Answer::Yes,
            (Choice::Yes, Form::Words(_)) => Answer::Words(words),
            (Choice::Yes, Form::SignIn) => Answer::SignIn {
                user: words,
                password,
            },
        })
    }

    /// For a client's own prompt.
    pub fn as_text(&self) -> String {
        let quote = self
            .quote
            .as_ref()
            .map(|(who, words)| format!(" {who}: \"{words}\""));
        format!(
            "Errand: {}. {}{}",
            self.title.trim_end_matches(['?', '.']),
            self.detail,
            quote.unwrap_or_default()
        )
    }
}
