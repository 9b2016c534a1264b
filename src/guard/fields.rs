//! Which fields hold a secret.

use std::sync::LazyLock;

use regex::Regex;
use serde::Deserialize;

use super::cards::is_card_number;
use super::traffic::names_a_secret;
use super::words::{self, Phrases, Plain};

/// What a page says about one of its fields.
#[derive(Clone, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Field {
    /// The input's type.
    pub kind: String,
    pub autocomplete: String,
    /// Its label, name, id and placeholder, with ` | ` between them.
    pub hints: String,
    /// Whether it shows dots, or once did.
    pub masked: bool,
    /// Whether the person typed into it, or it was given a one-time code from their vault.
    pub by_person: bool,
    pub value: String,
    /// The row of small boxes that it is one of.
    #[serde(default)]
    pub row: Option<Row>,
    /// The text near it. The page's script gives it only where the hints may not be enough.
    #[serde(default)]
    pub around: String,
}

#[derive(Clone, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Row {
    pub values: Vec<String>,
    /// Which of the values is the field's own.
    pub index: usize,
    /// Whether each box takes one character.
    pub of_characters: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Secrecy {
    Password,
    CardNumber,
    SecurityCode,
    OneTimeCode,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Lists {
    harmless: Vec<String>,
    ordinary: Vec<String>,
    key: Vec<String>,
    pin_code: Vec<String>,
    address: Vec<String>,
    account: Vec<String>,
    code: Vec<String>,
    password: Vec<String>,
    card: Vec<String>,
    security_code: Vec<String>,
    one_time_code: Vec<String>,
}

#[derive(Deserialize)]
struct File {
    spaced: Lists,
    unspaced: Lists,
}

struct Vocabulary {
    /// These only look like the name of a secret, as "Password hint" does.
    harmless: Phrases,
    ordinary: Phrases,
    key: Phrases,
    pin_code: Phrases,
    address: Phrases,
    account: Phrases,
    code: Phrases,
    /// The first kind that matches wins.
    kinds: [(Secrecy, Phrases); 4],
}

/// A longer label of a box for several lines is a sentence, which may only warn against secrets.
const LONGEST_KEY_LABEL: usize = 7;
const MOST_CARD_BOXES: usize = 19;

static VOCABULARY: LazyLock<Vocabulary> = LazyLock::new(|| {
    let File { spaced, unspaced } = words::list(include_str!("../../resources/words/fields.toml"));
    let phrases = |pick: fn(&Lists) -> &Vec<String>| Phrases::new(pick(&spaced), pick(&unspaced));
    Vocabulary {
        harmless: phrases(|lists| &lists.harmless),
        ordinary: phrases(|lists| &lists.ordinary),
        key: phrases(|lists| &lists.key),
        pin_code: phrases(|lists| &lists.pin_code),
        address: phrases(|lists| &lists.address),
        account: phrases(|lists| &lists.account),
        code: phrases(|lists| &lists.code),

        kinds: [
            (Secrecy::CardNumber, phrases(|lists| &lists.card)),
            (Secrecy::OneTimeCode, phrases(|lists| &lists.one_time_code)),
            (Secrecy::SecurityCode, phrases(|lists| &lists.security_code)),
            (Secrecy::Password, phrases(|lists| &lists.password)),
        ],
    }
});
static CAMEL_CASE_BOUNDARY: LazyLock<Regex> = LazyLock::new(|| words::pattern("([a-z])([A-Z])"));

/// Returns the kind of secret that these words ask for. They may be a field's label or a frame's
/// title.
pub fn secrecy_named(hints: &str) -> Option<Secrecy> {
    let hints: Vec<_> = hints.split(" | ").map(plain).collect();
    for (secrecy, phrases) in &VOCABULARY.kinds {
        if hints.iter().any(|hint| phrases.are_in(hint)) {
            return Some(*secrecy);
        }
    }
    let names_a_key = hints.iter().any(|hint| VOCABULARY.key.are_in(hint));
    names_a_key.then_some(Secrecy::Password)
}

/// Returns a hint's words, without those that only sound secret.
fn plain(hint: &str) -> Plain {
    // A bank's TAN is written in capitals, and "Tan" is a name or a colour.
    let hint = if hint == "Tan" { "" } else { hint };
    let spaced = CAMEL_CASE_BOUNDARY.replace_all(hint, "$1 $2");
    let words = VOCABULARY.ordinary.blank(&Plain::new(&spaced));
    VOCABULARY.harmless.blank(&words)
}

impl Field {
    /// A masked field always holds a secret, which is a password unless the page says otherwise.
    pub fn secrecy(&self) -> Option<Secrecy> {
        self.secrecy_by_autocomplete()
            .or_else(|| self.secrecy_by_hints())
            .or_else(|| self.secrecy_by_row())
            .or(self.masked.then_some(Secrecy::Password))
    }

    fn secrecy_by_autocomplete(&self) -> Option<Secrecy> {
        let autocomplete = self.autocomplete.to_lowercase();
        autocomplete
            .split_whitespace()
            .find_map(|token| match token {
                "current-password" => Some(Secrecy::Password),
                // Sites also write this on ordinary fields, to keep the browser's suggestions away.
                "new-password" if self.looks_secret() => Some(Secrecy::Password),
                "cc-number" => Some(Secrecy::CardNumber),
                "cc-csc" => Some(Secrecy::SecurityCode),
                "one-time-code" => Some(Secrecy::OneTimeCode),
                _ => None,
            })
    }

    fn looks_secret(&self) -> bool {
        self.masked || (self.kind == "text" && secrecy_named(&self.hints).is_some())
    }

    fn secrecy_by_hints(&self) -> Option<Secrecy> {
        // The label of a box for an address or a message may well speak of passwords.
        if self.kind == "textarea" {
            let names_a_key = |hint: Plain| {
                hint.words().count() <= LONGEST_KEY_LABEL && VOCABULARY.key.are_in(&hint)
            };
            let is_for_a_key = self.hints.split(" | ").map(plain).any(names_a_key);
            return (is_for_a_key && !self.is_labelled_as_ordinary()).then_some(Secrecy::Password);
        }
        if !matches!(self.kind.as_str(), "text" | "password" | "tel" | "number") {
            return None;
        }

        let secrecy = secrecy_named(&self.hints)?;
        let is_ordinary = self.is_marked_as_ordinary()
            || self.is_labelled_as_ordinary()
            || (secrecy == Secrecy::Password && self.is_a_postal_pin_code());
        (self.masked || !is_ordinary).then_some(secrecy)
    }

    /// The boxes of a row have no names of their own, so the text near them counts.
    fn secrecy_by_row(&self) -> Option<Secrecy> {
        let row = self.row.as_ref()?;
        let named = secrecy_named(&self.around);
        if !row.of_characters {
            return named.filter(|kind| matches!(kind, Secrecy::CardNumber | Secrecy::OneTimeCode));
        }
        let asks_for_a_code = VOCABULARY.code.are_in(&plain(&self.around));
        named.or(asks_for_a_code.then_some(Secrecy::OneTimeCode))
    }

    fn is_labelled_as_ordinary(&self) -> bool {
        let label = self.hints.split(" | ").next().unwrap_or_default();
        VOCABULARY.ordinary.are_in(&Plain::new(label)) && secrecy_named(label).is_none()
    }

    fn is_a_postal_pin_code(&self) -> bool {
        let hints = Plain::new(&self.hints);
        let around = Plain::new(&self.around);
        let is_in_an_address =
            VOCABULARY.address.are_in(&hints) || VOCABULARY.address.are_in(&around);
        let is_for_an_account =
            VOCABULARY.account.are_in(&hints) || VOCABULARY.account.are_in(&around);
        VOCABULARY.pin_code.are_in(&hints) && (is_in_an_address || !is_for_an_account)
    }

    fn holds_a_card_number(&self) -> bool {
        is_card_number(self.value.trim()) || self.row.as_ref().is_some_and(Row::holds_a_card_number)
    }

    /// Its value, or that of its whole row where each box holds one character.
    pub fn whole_value(&self) -> String {
        match &self.row {
            Some(row) if row.of_characters => row.values.concat(),
            _ => self.value.clone(),
        }
    }

    fn is_marked_as_ordinary(&self) -> bool {
        ["name", "email", "tel", "postal-code", "address"]
            .iter()
            .any(|token| self.autocomplete.contains(token))
    }

    /// Sites call the field for a one-time code anything from "Code" to "Token" or "Passcode".
    pub fn may_take_a_code(&self) -> bool {
        match self.secrecy() {
            Some(Secrecy::OneTimeCode | Secrecy::Password) => true,
            _ if self.is_for_a_card() || !matches!(&*self.kind, "text" | "tel" | "number") => false,
            Some(_) => true,
            None => {
                let is_named_so =
                    |hint| VOCABULARY.code.are_in(&plain(hint)) || names_a_secret(hint);
                self.row.is_some() || self.hints.split(" | ").any(is_named_so)
            }
        }
    }

    pub fn is_for_a_card(&self) -> bool {
        self.secrecy() == Some(Secrecy::CardNumber)
            || self.autocomplete.contains("cc-exp")
            || self.autocomplete.contains("cc-csc")
            || self.holds_a_card_number()
    }

    /// Whether an agent may see only that it is filled.
    pub fn is_hidden(&self) -> bool {
        self.by_person || self.secrecy().is_some() || self.holds_a_card_number()
    }
}

impl Row {
    /// Whether the field's own box and its neighbours hold one together.
    fn holds_a_card_number(&self) -> bool {
        let gap = if self.of_characters { "" } else { " " };
        (2..=MOST_CARD_BOXES).any(|count| {
            let mut stretches = self.values.windows(count).enumerate();
            stretches.any(|(first, boxes)| {
                let is_whole = !self.of_characters || count == self.values.len();
                is_whole
                    && (first..first + count).contains(&self.index)
                    && is_card_number(&boxes.join(gap))
            })
        })
    }
}

impl Secrecy {
    pub fn name(self) -> &'static str {
        match self {
            Self::Password => "a password",
            Self::CardNumber => "a card number",
            Self::SecurityCode => "a security code",
            Self::OneTimeCode => "a one-time code",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Secrecy::*;
    use super::*;

    fn text_field(hints: &str, autocomplete: &str) -> Field {
        Field {
            kind: "text".into(),
            hints: hints.into(),
            autocomplete: autocomplete.into(),
            ..Field::default()
        }
    }

    #[test]
    fn secret_fields_are_known_by_their_words() {
        for (hints, secrecy) in [
            ("Mot de passe", Password),
            ("Your PIN", Password),
            ("Key | apiKey", Password),
            ("パスワード（必須）", Password),
            ("Number | cardNumber", CardNumber),
            ("Número de tarjeta", CardNumber),
            ("CVC", SecurityCode),
            ("Prüfnummer", SecurityCode),
            ("Code | user_otp", OneTimeCode),
            ("Enter the 6-digit code", OneTimeCode),
            ("인증 번호", OneTimeCode),
        ] {
            assert_eq!(text_field(hints, "").secrecy(), Some(secrecy), "{hints}");
        }
    }

    #[test]
    fn look_alikes_are_ordinary_fields() {
        for hints in [
            "Discount code",
            "Postal code | zip",
            "Library card number",
            "Name on card",
            "Password hint",
            "Shipping | spinner",
            "Passport number",
            "Code",
            "API key name | apiKey | My API key",
            "Name of the access token",
            "Colour | Tan",
            "PIN code | pincode",
        ] {
            assert_eq!(text_field(hints, "").secrecy(), None, "{hints}");
        }
        assert_eq!(text_field("City", "new-password").secrecy(), None);
        assert_eq!(
            text_field("Where to send your password", "email").secrecy(),
            None
        );
    }

    #[test]
    fn the_text_around_a_pin_code_says_whether_it_is_postal() {
        let beside = |around: &str| Field {
            around: around.into(),
            ..text_field("PIN code", "")
        };
        assert_eq!(beside("Gift card. Street, city").secrecy(), None);
        assert_eq!(beside("Unlock the card").secrecy(), Some(Password));
    }

    #[test]
    fn a_box_of_several_lines_is_secret_only_when_it_is_for_a_key() {
        let labelled = |hints: &str| Field {
            kind: "textarea".into(),
            ..text_field(hints, "")
        };
        assert!(labelled("Seed phrase").is_hidden());
        assert!(!labelled("Say what went wrong, and leave out your API key").is_hidden());
    }

    #[test]
    fn markup_and_history_count_too() {
        let marked = text_field("Code", "section-a One-Time-Code");
        assert_eq!(marked.secrecy(), Some(OneTimeCode));

        let once_masked = Field {
            masked: true,
            ..text_field("Phrase", "")
        };
        assert_eq!(once_masked.secrecy(), Some(Password));

        let typed_by_the_person = Field {
            by_person: true,
            ..text_field("Name", "")
        };
        assert!(typed_by_the_person.is_hidden());
    }
}
