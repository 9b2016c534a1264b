//! Matches labels against the word lists in `resources/words`.

use std::sync::OnceLock;

use regex::Regex;
use unicode_normalization::UnicodeNormalization;

use super::money::PRICE;

/// What stands for a price in a [`Plain`] label and in the word lists.
pub const PRICE_MARK: &str = "¤";
const LONGEST_LABEL: usize = 2_000;

/// A label without case, accents or punctuation, in which each price is `¤`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Plain(String);

/// Patterns for languages that put spaces between words, and for those that need not.
pub struct Phrases {
    spaced: Regex,
    /// Most sessions meet no such language, so this is compiled when it is first needed.
    unspaced: OnceLock<Regex>,
    unspaced_source: String,
}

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
        let bare = label
            .nfkd()
            .filter(|character| !is_accent_or_invisible(*character));
        let text: String = bare.nfc().take(LONGEST_LABEL).collect();
        let text = text.to_lowercase().replace('ß', "ss").replace('&', " and ");
        let text = PRICE.replace_all(&text, format!(" {PRICE_MARK} "));
        let is_separator =
            |character: char| !character.is_alphanumeric() && !PRICE_MARK.contains(character);
        Self::of_words(text.split(is_separator))
    }

    fn of_words<'a>(words: impl Iterator<Item = &'a str>) -> Self {
        let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
        Self(words.join(" "))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// An empty label has one word, which is empty.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.0.split(' ')
    }

    /// Scripts without spaces take up to four characters for what others say in a word.
    pub fn is_short(&self, most_words: usize) -> bool {
        let unspaced = self.0.chars().filter(|character| is_unspaced(*character));
        self.words().count() <= most_words && unspaced.count() <= 4 * most_words
    }

    /// Returns the label itself, and what follows each of these conjunctions in it.
    pub fn clauses(&self, conjunctions: &[String]) -> Vec<Self> {
        let mut clauses = vec![self.clone()];
        for (index, word) in self.words().enumerate() {
            if conjunctions.iter().any(|conjunction| conjunction == word) {
                clauses.push(Self::of_words(self.words().skip(index + 1)));
            }
        }
        clauses
    }

    fn without_spaces(&self) -> String {
        self.0.replace(' ', "")
    }
}

/// Chinese, Japanese and Korean start here, and no alphabet of the lists comes later.
fn is_unspaced(character: char) -> bool {
    character >= '\u{2e80}'
}

fn is_accent_or_invisible(character: char) -> bool {
    let is_accent = matches!(character, '\u{300}'..='\u{36f}');
    let is_invisible = matches!(
        character,
        '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}'
    );
    is_accent || is_invisible
}

impl Phrases {
    pub fn new(spaced: &[String], unspaced: &[String]) -> Self {
        Self {
            spaced: pattern(&format!("(?:^| )(?:{})(?: |$)", any_of(spaced))),
            unspaced: OnceLock::new(),
            unspaced_source: any_of(unspaced),
        }
    }

    /// The pattern for languages without spaces, unless the label is in none of them.
    fn unspaced_for(&self, label: &Plain) -> Option<&Regex> {
        let compile = || pattern(&self.unspaced_source);
        label
            .0
            .chars()
            .any(is_unspaced)
            .then(|| self.unspaced.get_or_init(compile))
    }

    pub fn are_in(&self, label: &Plain) -> bool {
        self.spaced.is_match(&label.0)
            || self
                .unspaced_for(label)
                .is_some_and(|unspaced| unspaced.is_match(&label.without_spaces()))
    }

    /// Whether the label starts with one of the phrases.
    pub fn start(&self, label: &Plain) -> bool {
        let at_start = |found: regex::Match<'_>| found.start() == 0;
        self.spaced.find(&label.0).is_some_and(at_start)
            || self.unspaced_for(label).is_some_and(|unspaced| {
                unspaced.find(&label.without_spaces()).is_some_and(at_start)
            })
    }

    /// Returns the label with `_`, a word that is in no list, in place of each phrase.
    pub fn blank(&self, label: &Plain) -> Plain {
        let joined = label.without_spaces();
        let text = match self.unspaced_for(label) {
            Some(unspaced) if unspaced.is_match(&joined) => unspaced.replace_all(&joined, "_"),
            _ => label.0.as_str().into(),
        };
        Plain::of_words(self.spaced.replace_all(&text, " _ ").split(' '))
    }
}

fn any_of(entries: &[String]) -> String {
    if entries.is_empty() {
        // A plain label holds no "!", so this matches nothing.
        "!".into()
    } else {
        entries.join("|")
    }
}
