//! Works out, from what the page says about a control, whether pressing it pays or sends.

use serde::Deserialize;

use super::vocabulary::VOCABULARY;
use crate::guard::fields::{self, Field, Secrecy};
use crate::guard::words::{PRICE_MARK, Phrases, Plain};

/// A link with more words than this is a headline, unless it names a price.
const LONGEST_COMMAND: usize = 6;
/// Controls with these roles prepare something and set nothing off.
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
/// Payment services name the frames that hold their card fields with these.
const CARD_FRAME_MARKS: [&str; 4] = ["payment input", "card input", "hosted-field", "card-fields"];
const SEARCH_WORDS: [&str; 14] = [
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
    /// Its form is sent with POST.
    pub posts: bool,
    /// The fields of its form, or else those near it.
    pub fields: Vec<Field>,
    /// The titles, names and addresses of the frames among those fields.
    pub frames: Vec<String>,
    /// The text around it.
    pub surroundings: String,
    /// The address of its own frame.
    pub address: String,
}

impl Receiver {
    pub(super) fn pays(&self) -> bool {
        let may_submit = self.submits || self.enters_field;
        (may_submit && self.has_card_fields())
            || self.may_trigger_a_paying_button()
            || self.says(&VOCABULARY.pays)
            || self.is_a_price_button()
            || (self.goes_onward() && self.page_charges())
    }

    pub(super) fn sends(&self) -> bool {
        if self.is_search() {
            return false;
        }

        let holds_a_message = |field: &Field| field.kind == "textarea" && !field.value.is_empty();
        let posts_a_message = self.enters_field && self.fields.iter().any(holds_a_message);
        self.submits || posts_a_message || (self.role != "link" && self.says(&VOCABULARY.sends))
    }

    /// A script may take Enter in a field as a press of a button beside it.
    fn may_trigger_a_paying_button(&self) -> bool {
        let button_named = |name: &String| Self {
            role: "button".into(),
            names: vec![name.clone()],
            buttons_near: Vec::new(),
            ..self.clone()
        };
        !self.is_search()
            && self
                .buttons_near
                .iter()
                .any(|name| button_named(name).pays())
    }

    fn is_a_price_button(&self) -> bool {
        let is_only_a_price = |name: &String| Plain::new(name).words().eq([PRICE_MARK]);
        self.role == "button" && self.names.iter().any(is_only_a_price)
    }

    fn goes_onward(&self) -> bool {
        !self.is_link_or_text() && self.says(&VOCABULARY.onward)
    }

    fn page_charges(&self) -> bool {
        self.has_card_fields() || VOCABULARY.charges.are_in(&Plain::new(&self.surroundings))
    }

    /// Whether one of its names is a command with one of these phrases.
    fn says(&self, phrases: &Phrases) -> bool {
        if CHOICES.contains(&self.role.as_str()) {
            return false;
        }

        self.names.iter().any(|name| {
            let label = VOCABULARY.harmless.blank(&Plain::new(name));
            if self.is_headline(&label) {
                return false;
            }
            let clauses = label.clauses(&VOCABULARY.conjunctions);
            clauses.iter().any(|clause| phrases.are_in(clause))
        })
    }

    fn is_headline(&self, label: &Plain) -> bool {
        self.is_link_or_text()
            && label.words().count() > LONGEST_COMMAND
            && !label.words().any(|word| word == PRICE_MARK)
    }

    fn is_link_or_text(&self) -> bool {
        matches!(self.role.as_str(), "link" | "text")
    }

    fn has_card_fields(&self) -> bool {
        self.fields.iter().any(Field::is_for_a_card)
            || self.frames.iter().any(|frame| is_card_frame(frame))
    }

    fn is_search(&self) -> bool {
        if self.searches && !self.posts {
            return true;
        }

        // Weaker signs count only if the control does not say that it sends something.
        let has_only_a_search_field = match &self.fields[..] {
            [field] => field.kind == "search" || speaks_of_searching(&field.hints),
            _ => false,
        };
        let is_a_search_button =
            !self.posts && self.names.iter().any(|name| speaks_of_searching(name));
        (self.searches || has_only_a_search_field || is_a_search_button)
            && !self.says(&VOCABULARY.sends)
    }
}

fn is_card_frame(description: &str) -> bool {
    let lower_case = description.to_lowercase();
    fields::secrecy_named(description) == Some(Secrecy::CardNumber)
        || CARD_FRAME_MARKS
            .iter()
            .any(|mark| lower_case.contains(mark))
}

fn speaks_of_searching(text: &str) -> bool {
    Plain::new(text)
        .words()
        .any(|word| SEARCH_WORDS.contains(&word))
}
