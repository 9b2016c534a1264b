//! Matches labels against the word lists in `resources/words`.

use std::sync::LazyLock;

use regex::Regex;
use unicode_normalization::UnicodeNormalization;

/// A label without case, accents or punctuation, in which each price is `¤`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Plain(String);

/// Patterns for languages that put spaces between words, and for those that need not.
pub struct Phrases {
    spaced: Regex,
    unspaced: Regex,
}

static PRICE: LazyLock<Regex> = LazyLock::new(|| {
    let (sign, amount) = (
        r"[$€£¥₩₹₽₺]|(?-u:\b)(?:usd|eur|gbp|chf|jpy|cad|aud|brl|kr)",
        "[0-9][0-9.,']*",
    );
    pattern(&format!(
        r"(?:(?-u:\b)(?:r|us|nt|hk|a|c))?(?:{sign}) ?{amount}|{amount} ?(?:{sign}|euros?|dollars?|円|元|원)"
    ))
});

/// Compiles a pattern that is part of the program, and that a test compiles too.
#[expect(clippy::expect_used, reason = "never outside input")]
pub fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("a built-in pattern is valid")
}

/// Reads a word list that is part of the program, and that a test reads too.
#[expect(clippy::expect_used, reason = "never outside input")]
pub fn list<T: serde::de::DeserializeOwned>(source: &str) -> T {
    toml_edit::de::from_str(source).expect("a built-in word list is valid")
}

impl Plain {
    pub fn new(label: &str) -> Self {
        let invisible = |character: &char| matches!(character, '\u{300}'..='\u{36f}' | '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}');
        let text: String = label
            .nfkd()
            .filter(|character| !invisible(character))
            .nfc()
            .take(2_000)
            .collect();
        let text = text.to_lowercase().replace('ß', "ss").replace('&', " and ");
        let text = PRICE.replace_all(&text, " ¤ ");
        Self::of_words(
            text.split(|character: char| !character.is_alphanumeric() && character != '¤'),
        )
    }

    fn of_words<'a>(words: impl Iterator<Item = &'a str>) -> Self {
        Self(
            words
                .filter(|word| !word.is_empty())
                .collect::<Vec<_>>()
                .join(" "),
        )
    }

    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.0.split(' ')
    }

    /// The label itself, and what follows each of these words in it.
    pub fn clauses<'a>(&'a self, joins: &'a [String]) -> impl Iterator<Item = Self> {
        let starts = self
            .words()
            .enumerate()
            .filter(|(_, word)| joins.iter().any(|join| join == word));
        [0].into_iter()
            .chain(starts.map(|(place, _)| place + 1))
            .map(|skipped| Self::of_words(self.words().skip(skipped)))
    }
}

impl Phrases {
    pub fn new(spaced: &[String], unspaced: &[String]) -> Self {
        // A plain label holds no "!", so an empty list matches nothing.
        let either = |entries: &[String]| {
            if entries.is_empty() {
                "!".to_owned()
            } else {
                entries.join("|")
            }
        };
        Self {
            spaced: pattern(&format!("(?:^| )(?:{})(?: |$)", either(spaced))),
            unspaced: pattern(&either(unspaced)),
        }
    }

    pub fn are_in(&self, label: &Plain) -> bool {
        self.spaced.is_match(&label.0)
            || (!label.0.is_ascii() && self.unspaced.is_match(&label.0.replace(' ', "")))
    }

    /// The label with a word that means nothing in place of each phrase.
    pub fn blank(&self, label: &Plain) -> Plain {
        let joined = label.0.replace(' ', "");
        let text = if self.unspaced.is_match(&joined) {
            self.unspaced.replace_all(&joined, "_")
        } else {
            label.0.as_str().into()
        };
        Plain::of_words(self.spaced.replace_all(&text, " _ ").split(' '))
    }
}
