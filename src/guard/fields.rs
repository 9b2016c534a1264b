//! Which fields hold a secret.

use std::sync::LazyLock;

use regex::Regex;
use serde::Deserialize;

use super::cards::is_card_number;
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
    /// Whether the person typed into it.
    pub by_person: bool,
    pub value: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Secrecy {
    Password,
    CardNumber,
    SecurityCode,
    OneTimeCode,
}

#[derive(Deserialize)]
struct Lists {
    harmless: Vec<String>,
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
    /// The first kind that matches wins.
    kinds: [(Secrecy, Phrases); 4],
}

static VOCABULARY: LazyLock<Vocabulary> = LazyLock::new(|| {
    let File { spaced, unspaced } = words::list(include_str!("../../resources/words/fields.toml"));
    let phrases = |pick: fn(&Lists) -> &Vec<String>| Phrases::new(pick(&spaced), pick(&unspaced));
    Vocabulary {
        harmless: phrases(|lists| &lists.harmless),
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
    let plain = |hint: &str| {
        let spaced = CAMEL_CASE_BOUNDARY.replace_all(hint, "$1 $2");
        VOCABULARY.harmless.blank(&Plain::new(&spaced))
    };
    let hints: Vec<_> = hints.split(" | ").map(plain).collect();

    for (secrecy, phrases) in &VOCABULARY.kinds {
        if hints.iter().any(|hint| phrases.are_in(hint)) {
            return Some(*secrecy);
        }
    }
    None
}

impl Field {
    /// A masked field always holds a secret, which is a password unless the page says otherwise.
    pub fn secrecy(&self) -> Option<Secrecy> {
        self.secrecy_by_autocomplete()
            .or_else(|| self.secrecy_by_hints())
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
        let can_hold_a_secret =
            matches!(self.kind.as_str(), "text" | "password" | "tel" | "number");
        let is_ordinary = !self.masked && self.is_marked_as_ordinary();
        if !can_hold_a_secret || is_ordinary {
            return None;
        }
        secrecy_named(&self.hints)
    }

    fn is_marked_as_ordinary(&self) -> bool {
        ["name", "email", "tel", "postal-code", "address"]
            .iter()
            .any(|token| self.autocomplete.contains(token))
    }

    pub fn is_for_a_card(&self) -> bool {
        self.secrecy() == Some(Secrecy::CardNumber)
            || self.autocomplete.contains("cc-exp")
            || self.autocomplete.contains("cc-csc")
            || is_card_number(self.value.trim())
    }

    /// Whether an agent may see only that it is filled.
    pub fn is_hidden(&self) -> bool {
        self.by_person || self.secrecy().is_some() || is_card_number(self.value.trim())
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
