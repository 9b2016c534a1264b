//! Whether a press may be made for an agent. Only [`Policy::judge`] makes the [`Permit`] that a press needs.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use super::address::Endpoint;
use super::fields::{self, Field, Secrecy};
use super::sites::Site;
use super::words::{self, Phrases, Plain};
use crate::wording::{Worded, Words};

/// A link with more words than this is a headline, unless it names a price.
const LONGEST_COMMAND: usize = 6;
/// Controls that prepare something and set nothing off.
const CHOICES: [&str; 16] = [
    "columnheader",
    "checkbox",
    "combobox",
    "listbox",
    "menuitemcheckbox",
    "menuitemradio",
    "option",
    "password",
    "radio",
    "searchbox",
    "slider",
    "spinbutton",
    "switch",
    "tab",
    "textbox",
    "treeitem",
];

/// What the page says about the element that would receive a press.
#[derive(Clone, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Receiver {
    pub role: String,
    /// Its name, the words on it and its tooltip, where they differ.
    pub names: Vec<String>,
    pub submits: bool,
    /// The press is Enter in a field, which a script may take as a submit.
    pub enters_field: bool,
    /// For such an Enter outside a form, the names of the buttons beside the field.
    pub buttons_near: Vec<String>,
    /// It is inside something marked as a search.
    pub searches: bool,
    pub posts: bool,
    /// Those of its form, or else those near it.
    pub fields: Vec<Field>,
    /// The titles, names and addresses of the frames among those fields.
    pub frames: Vec<String>,
    pub surroundings: String,
    /// That of its own frame.
    pub address: String,
}

/// A control and its site, as the person is told of them.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Press {
    pub name: String,
    pub site: Option<Site>,
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{}", self.words().agent)]
pub enum Refusal {
    Pays(Press),
    Sends(Press),
}

impl Worded for Refusal {
    fn words(&self) -> Words {
        match self {
            Self::Pays(press) => Words::same(format!(
                "Stopped before paying or ordering: {press} was not pressed."
            ))
            .advise("That is for the person to do."),
            Self::Sends(press) => Words::same(format!(
                "{press} was not pressed: the person wants to be asked before anything is sent, \
                 posted or deleted."
            )),
        }
    }
}

#[derive(Debug, Clone, Default)]
pub struct Policy {
    pub ask_before_sending: bool,
    pub always_send_on: Vec<Site>,
    pub allowed_once: Vec<Press>,
    pub test_sites: Vec<Endpoint>,
}

pub struct Permit {
    spends: Option<Press>,
}

impl Permit {
    /// The allowance that this press uses up.
    pub fn spends(&self) -> Option<&Press> {
        self.spends.as_ref()
    }
}

#[derive(Deserialize)]
struct Language {
    spaced: Option<bool>,
    #[serde(default)]
    and: Vec<String>,
    harmless: Vec<String>,
    pays: Vec<String>,
    onward: Vec<String>,
    charges: Vec<String>,
    sends: Vec<String>,
}

struct Vocabulary {
    and: Vec<String>,
    harmless: Phrases,
    pays: Phrases,
    onward: Phrases,
    charges: Phrases,
    sends: Phrases,
}

static WORDS: LazyLock<Vocabulary> = LazyLock::new(|| {
    let languages: BTreeMap<String, Language> =
        words::list(include_str!("../../resources/words/presses.toml"));
    let phrases = |pick: fn(&Language) -> &Vec<String>| {
        let all = |spaced: bool| -> Vec<String> {
            languages
                .values()
                .filter(|language| language.spaced.unwrap_or(true) == spaced)
                .flat_map(pick)
                .cloned()
                .collect()
        };
        Phrases::new(&all(true), &all(false))
    };
    Vocabulary {
        and: languages
            .values()
            .flat_map(|language| language.and.clone())
            .collect(),
        harmless: phrases(|language| &language.harmless),
        pays: phrases(|language| &language.pays),
        onward: phrases(|language| &language.onward),
        charges: phrases(|language| &language.charges),
        sends: phrases(|language| &language.sends),
    }
});

impl Policy {
    pub fn judge(&self, receiver: &Receiver) -> Result<Permit, Refusal> {
        let permit = |spends| Ok(Permit { spends });
        if self.is_test_site(&receiver.address) {
            return permit(None);
        }
        let host = Endpoint::at(&receiver.address).map(|endpoint| endpoint.host);
        let press = Press {
            name: receiver.names.first().cloned().unwrap_or_default(),
            site: host.as_ref().map(Site::of),
        };
        if receiver.pays() {
            return Err(Refusal::Pays(press));
        }
        let trusted =
            host.is_some_and(|host| self.always_send_on.iter().any(|site| site.covers(&host)));
        if !self.ask_before_sending || trusted || !receiver.sends() {
            return permit(None);
        }
        if self.allowed_once.contains(&press) {
            permit(Some(press))
        } else {
            Err(Refusal::Sends(press))
        }
    }

    pub fn is_test_site(&self, address: &str) -> bool {
        Endpoint::at(address).is_some_and(|endpoint| {
            endpoint.is_local_by_name() && self.test_sites.contains(&endpoint)
        })
    }
}

impl Receiver {
    fn pays(&self) -> bool {
        if (self.submits || self.enters_field) && self.has_card_fields() {
            return true;
        }
        let button = |name: &String| Self {
            role: "button".into(),
            names: vec![name.clone()],
            buttons_near: Vec::new(),
            ..self.clone()
        };
        if !self.is_search() && self.buttons_near.iter().any(|name| button(name).pays()) {
            return true;
        }
        let is_link = self.role == "link";
        let only_a_price =
            |name: &String| Plain::new(name).words().eq(["¤"]) && self.role == "button";
        let charged =
            || self.has_card_fields() || WORDS.charges.are_in(&Plain::new(&self.surroundings));
        let moves_on = !is_link && self.role != "text" && self.says(&WORDS.onward);
        self.says(&WORDS.pays) || self.names.iter().any(only_a_price) || (moves_on && charged())
    }

    fn sends(&self) -> bool {
        if self.is_search() {
            return false;
        }
        let posts_a_message = self.enters_field
            && self
                .fields
                .iter()
                .any(|field| field.kind == "textarea" && !field.value.is_empty());
        self.submits || posts_a_message || (self.role != "link" && self.says(&WORDS.sends))
    }

    fn says(&self, phrases: &Phrases) -> bool {
        let commands = self
            .names
            .iter()
            .map(|name| WORDS.harmless.blank(&Plain::new(name)))
            .filter(|label| {
                !matches!(&*self.role, "link" | "text")
                    || label.words().count() <= LONGEST_COMMAND
                    || label.words().any(|word| word == "¤")
            });
        !CHOICES.contains(&&*self.role)
            && commands.into_iter().any(|label| {
                label
                    .clauses(&WORDS.and)
                    .any(|clause| phrases.are_in(&clause))
            })
    }

    fn has_card_fields(&self) -> bool {
        let is_card_frame = |frame: &String| {
            let words = frame.to_lowercase();
            fields::secrecy_named(frame) == Some(Secrecy::CardNumber)
                || ["payment input", "card input", "hosted-field", "card-fields"]
                    .iter()
                    .any(|mark| words.contains(mark))
        };
        self.fields.iter().any(Field::is_for_a_card) || self.frames.iter().any(is_card_frame)
    }

    fn is_search(&self) -> bool {
        let searching = |text: &str| {
            Plain::new(text).words().any(|word| {
                [
                    "search",
                    "q",
                    "query",
                    "find",
                    "suche",
                    "suchen",
                    "rechercher",
                    "buscar",
                    "cerca",
                    "zoeken",
                    "pesquisar",
                    "検索",
                    "搜索",
                    "검색",
                ]
                .contains(&word)
            })
        };
        let by_field =
            matches!(&self.fields[..], [only] if only.kind == "search" || searching(&only.hints));
        let by_button = !self.posts && self.names.iter().any(|name| searching(name));
        (self.searches || by_field || by_button) && !self.says(&WORDS.sends)
            || self.searches && !self.posts
    }
}

impl std::fmt::Display for Press {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match &*self.name {
            "" => write!(out, "the form's button")?,
            name => write!(out, "\"{name}\"")?,
        }
        self.site
            .as_ref()
            .map_or(Ok(()), |site| write!(out, " on {site}"))
    }
}

#[cfg(test)]
mod tests;
