//! Finds one known secret in a text, in each spelling that a page may give it.

use std::ops::Range;
use std::sync::OnceLock;

use regex::{Regex, RegexBuilder};

use super::SHORTEST;

/// A value of this many bytes is unlikely to be part of another word or number by chance.
const DISTINCTIVE_LENGTH: usize = 8;
/// A longer value is a sentence, whose pattern would be slow with gaps in it.
const LONGEST_SPLIT: usize = 100;
/// A page may write a number of this length in groups.
const SHORTEST_GROUPED_NUMBER: usize = 6;

pub struct Secret {
    pub value: String,
    /// It is compiled at the first search, so that learning a secret stays cheap.
    pattern: OnceLock<Option<Regex>>,
}

impl Secret {
    pub fn new(value: String) -> Self {
        Self {
            value,
            pattern: OnceLock::new(),
        }
    }

    pub fn spans(&self, text: &str) -> Vec<Range<usize>> {
        let Some(pattern) = self.pattern.get_or_init(|| compile(&self.value)) else {
            return Vec::new();
        };
        pattern
            .find_iter(text)
            .map(|found| found.range())
            .filter(|span| !self.is_inside_a_longer_word(text, span))
            .collect()
    }

    /// A short word or number also occurs by chance, as "mark" does in "market".
    fn is_inside_a_longer_word(&self, text: &str, span: &Range<usize>) -> bool {
        if self.value.len() >= DISTINCTIVE_LENGTH {
            return false;
        }

        let before = &text[..span.start];
        let after = &text[span.end..];
        let is_continued_by = |is_of_kind: fn(char) -> bool| {
            // `%20` ends in a digit, but it is a space.
            let continues_before = before.ends_with(is_of_kind) && !before.ends_with("%20");
            self.value.chars().all(is_of_kind)
                && (continues_before || after.starts_with(is_of_kind))
        };
        is_continued_by(|character| character.is_ascii_alphabetic())
            || is_continued_by(|character| character.is_ascii_digit())
    }
}

/// The pattern matches the value as it stands, in an address, in quotes, or with its digits in
/// groups.
fn compile(value: &str) -> Option<Regex> {
    let source = number_pattern(value).unwrap_or_else(|| text_pattern(value));
    RegexBuilder::new(&source)
        .case_insensitive(true)
        .build()
        .ok()
}

fn number_pattern(value: &str) -> Option<String> {
    let is_digit = |character: char| character.is_ascii_digit();
    let is_number = value
        .chars()
        .all(|character| is_digit(character) || " -".contains(character));
    let digits: Vec<_> = value.matches(is_digit).collect();
    let is_long_enough = value.len() >= SHORTEST_GROUPED_NUMBER && digits.len() >= SHORTEST;
    (is_number && is_long_enough).then(|| digits.join(r"[ \t\n|+-]{0,4}"))
}

/// A distinctive value is also found where the edge of a line, a cell or a box runs through it.
fn text_pattern(value: &str) -> String {
    let may_be_split = (DISTINCTIVE_LENGTH..=LONGEST_SPLIT).contains(&value.len());
    let characters: Vec<_> = value.chars().map(character_pattern).collect();
    characters.join(if may_be_split { r"[ \t\n|]*" } else { "" })
}

fn character_pattern(character: char) -> String {
    let text = character.to_string();
    if character.is_ascii_alphanumeric() {
        return text;
    }

    let plain = match character {
        _ if character.is_whitespace() => r"\s*|\+".to_owned(),
        '"' => r#"\\?"|'"#.to_owned(),
        '\\' => r"\\{1,2}".to_owned(),
        _ => regex::escape(&text),
    };
    // An address inside another one is encoded twice, which turns `%` into `%25`.
    let encoded: Vec<_> = text
        .bytes()
        .map(|byte| format!("%(?:25)?{byte:02X}"))
        .collect();
    format!("(?:{plain}|{})", encoded.concat())
}
