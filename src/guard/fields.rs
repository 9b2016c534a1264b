//! Which fields hold a secret.

use std::sync::LazyLock;

use regex::Regex;
use serde::Deserialize;

use super::patterns::is_card_number;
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

static WORDS: LazyLock<(Phrases, [(Secrecy, Phrases); 4])> = LazyLock::new(|| {
    let File { spaced, unspaced } = words::list(include_str!("../../resources/words/fields.toml"));
    let phrases = |pick: fn(&Lists) -> &Vec<String>| Phrases::new(pick(&spaced), pick(&unspaced));
    let kinds = [
        (Secrecy::CardNumber, phrases(|lists| &lists.card)),
        (Secrecy::OneTimeCode, phrases(|lists| &lists.one_time_code)),
        (Secrecy::SecurityCode, phrases(|lists| &lists.security_code)),
        (Secrecy::Password, phrases(|lists| &lists.password)),
    ];
    (phrases(|lists| &lists.harmless), kinds)
});
static CAMEL_HUMP: LazyLock<Regex> = LazyLock::new(|| words::pattern("([a-z])([A-Z])"));

/// What these words, such as a field's label or a frame's title, say is asked for.
pub fn secrecy_named(hints: &str) -> Option<Secrecy> {
    let (harmless, kinds) = &*WORDS;
    let hints: Vec<_> = hints
        .split(" | ")
        .map(|hint| harmless.blank(&Plain::new(&CAMEL_HUMP.replace_all(hint, "$1 $2"))))
        .collect();
    kinds
        .iter()
        .find(|(_, phrases)| hints.iter().any(|hint| phrases.are_in(hint)))
        .map(|(secrecy, _)| *secrecy)
}

impl Field {
    pub fn secrecy(&self) -> Option<Secrecy> {
        let marked = self
            .autocomplete
            .to_lowercase()
            .split_whitespace()
            .find_map(|token| match token {
                "current-password" | "new-password"
                    if self.masked || self.kind == "text" && self.names_a_secret() =>
                {
                    Some(Secrecy::Password)
                }
                "current-password" => Some(Secrecy::Password),
                "cc-number" => Some(Secrecy::CardNumber),
                "cc-csc" => Some(Secrecy::SecurityCode),
                "one-time-code" => Some(Secrecy::OneTimeCode),
                _ => None,
            });
        // A box for an address or a message may well speak of passwords.
        let could_be = matches!(self.kind.as_str(), "text" | "password" | "tel" | "number");
        let named = || {
            secrecy_named(&self.hints)
                .filter(|_| could_be && (self.masked || !self.is_marked_as_ordinary()))
        };
        marked
            .or_else(named)
            .or(self.masked.then_some(Secrecy::Password))
    }

    /// Sites also write `new-password` on ordinary fields, to keep the browser's suggestions away.
    fn names_a_secret(&self) -> bool {
        secrecy_named(&self.hints).is_some()
    }

    fn is_marked_as_ordinary(&self) -> bool {
        ["name", "email", "tel", "postal-code", "address"]
            .iter()
            .any(|token| self.autocomplete.contains(token))
    }

    pub fn is_for_a_card(&self) -> bool {
        let by_value = || is_card_number(self.value.trim());
        self.secrecy() == Some(Secrecy::CardNumber)
            || self.autocomplete.contains("cc-exp")
            || self.autocomplete.contains("cc-csc")
            || by_value()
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
        assert_eq!(
            text_field("Code", "section-a One-Time-Code").secrecy(),
            Some(OneTimeCode)
        );
        assert_eq!(
            Field {
                masked: true,
                ..text_field("Phrase", "")
            }
            .secrecy(),
            Some(Password)
        );
        assert!(
            Field {
                by_person: true,
                ..text_field("Name", "")
            }
            .is_hidden()
        );
    }
}
