//! Secrets that only the words around them mark as such: codes, keys and recovery phrases.
//!
//! Each kind has labels and a shape. A value of that shape counts when the sentence or the layout
//! ties it to a label. Between the two, only words matter, so no punctuation can part them.

mod codes;
mod keys;
mod recovery;
#[cfg(test)]
mod tests;

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::words::pattern;

type Span = Range<usize>;

/// How many bytes from its label a value may start.
const REACH: usize = 300;
/// How many words of one sentence may stand between a label and its value.
const MOST_WORDS_BETWEEN: usize = 14;
/// These join a name and its value, as "is" does.
const LINKING_WORDS: [&str; 21] = [
    "is",
    "are",
    "as",
    "ist",
    "lautet",
    "als",
    "est",
    "comme",
    "es",
    "como",
    "é",
    "è",
    "は",
    "が",
    "を",
    "是",
    "为",
    "為",
    "는",
    "은",
    "입니다",
];

static SENTENCE_END: LazyLock<Regex> = LazyLock::new(|| pattern(r"[.!?]\s|[。\n|]"));

/// A possible value, with what stands around it.
struct Candidate<'a> {
    span: Span,
    value: &'a str,
    /// All the text before it.
    before: &'a str,
    /// All the text after it.
    after: &'a str,
}

/// Returns where the text holds such a secret. The spans may overlap.
pub fn spans(text: &str) -> Vec<Span> {
    let mut spans = codes::spans(text);
    spans.extend(keys::spans(text));
    spans.extend(recovery::spans(text));
    spans
}

impl<'a> Candidate<'a> {
    fn new(text: &'a str, span: Span) -> Self {
        Self {
            value: &text[span.clone()],
            before: &text[..span.start],
            after: &text[span.end..],
            span,
        }
    }

    /// Whether it has a line or a cell to itself, but for a button such as "Copy" after it.
    fn stands_alone(&self) -> bool {
        let is_edge = |character: char| matches!(character, '\n' | '|' | '\t');
        let is_filler = |character: char| !character.is_alphanumeric() && !is_edge(character);
        let before = self.before.trim_end_matches(is_filler);
        let after = self.after.trim_start_matches(is_filler);
        (before.is_empty() || before.ends_with(is_edge))
            && (after.is_empty() || after.starts_with(is_edge) || after.starts_with("Copy"))
    }

    fn previous_word(&self) -> String {
        let nearby = last_bytes(self.before, 40);
        words(nearby).next_back().unwrap_or_default().to_lowercase()
    }

    /// The next word on its line, if no punctuation comes first.
    fn next_word(&self) -> String {
        let rest = first_bytes(self.after, 40).trim_start_matches(' ');
        let mut words = rest.split(|character: char| !character.is_alphanumeric());
        words.next().unwrap_or_default().to_lowercase()
    }
}

/// Finds labels that are not part of a longer word. `apiKey` and `MY_API_KEY` hold one.
fn labels<'a>(names: &'a Regex, text: &'a str) -> impl Iterator<Item = Span> {
    let is_letter = |character: char| character.is_ascii_alphabetic();
    let is_small = |character: char| character.is_ascii_lowercase();
    let is_whole = move |found: &regex::Match<'_>| {
        let name = found.as_str();
        let goes_on = name.ends_with(is_letter) && text[found.end()..].starts_with(is_letter);
        let starts_inside =
            name.starts_with(is_small) && text[..found.start()].ends_with(is_letter);
        !goes_on && !starts_inside
    };
    names
        .find_iter(text)
        .filter(is_whole)
        .map(|found| found.range())
}

/// Finds the matches of a shape that start in this part of the text, and end within `longest` bytes
/// after it.
fn candidates<'a>(
    shape: &'a Regex,
    text: &'a str,
    part: Span,
    longest: usize,
) -> impl Iterator<Item = Candidate<'a>> {
    let start = text.floor_char_boundary(part.start);
    let searched = first_bytes(&text[start..], part.len() + longest);
    shape
        .find_iter(searched)
        .map(move |found| Candidate::new(text, start + found.start()..start + found.end()))
        .take_while(move |candidate| candidate.span.start < part.end)
}

fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|character: char| !character.is_alphanumeric())
        .filter(|word| !word.is_empty())
}

fn is_linking(word: &str) -> bool {
    LINKING_WORDS.contains(&word.to_lowercase().as_str())
}

/// Whether nothing but punctuation and a word such as "is" stands in the gap.
fn is_direct(gap: &str) -> bool {
    words(gap).all(is_linking) && !gap.contains(". ")
}

/// Whether the gap ends in a way that announces a value, as with a colon or "is".
fn announces(gap: &str) -> bool {
    let up_to_last_word = gap.trim_end_matches(|character: char| !character.is_alphanumeric());
    gap[up_to_last_word.len()..].contains([':', '='])
        || words(gap).next_back().is_some_and(is_linking)
}

fn is_in_one_sentence(gap: &str) -> bool {
    !SENTENCE_END.is_match(gap.trim_end()) && words(gap).count() <= MOST_WORDS_BETWEEN
}

/// Whether the label's value has been masked already, so that what follows is something else.
fn holds_a_mask(gap: &str) -> bool {
    gap.contains(super::secrets::MASK)
}

fn first_bytes(text: &str, count: usize) -> &str {
    &text[..text.floor_char_boundary(count)]
}

fn last_bytes(text: &str, count: usize) -> &str {
    &text[text.ceil_char_boundary(text.len().saturating_sub(count))..]
}
