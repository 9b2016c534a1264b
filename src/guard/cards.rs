//! Recognises the numbers of payment cards, alone and in running text.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::words::pattern;

const FEWEST_DIGITS: usize = 13;
const MOST_GROUPS: usize = 5;

/// Groups of digits with one separator between them. In an address, a space is `%20`.
static RUN_OF_GROUPS: LazyLock<Regex> =
    LazyLock::new(|| pattern("[0-9]{3,}(?:(?:[ \u{a0}.+-]|%20)[0-9]{1,})*"));
static GROUP: LazyLock<Regex> = LazyLock::new(|| pattern("(?:%20)?([0-9]+)"));

/// Returns where the text holds a card number.
pub fn spans(text: &str) -> impl Iterator<Item = Range<usize>> {
    let long_runs = RUN_OF_GROUPS
        .find_iter(text)
        .filter(|run| run.len() >= FEWEST_DIGITS);
    long_runs
        .flat_map(candidates)
        .filter(|span| stands_alone(text, span))
        .filter(|span| is_card_number(&text[span.clone()].replace("%20", " ")))
}

/// A card number may stand among other numbers, such as its expiry date. So every few groups in a
/// row are a candidate.
fn candidates(run: regex::Match<'_>) -> Vec<Range<usize>> {
    let groups = GROUP.captures_iter(run.as_str());
    let groups: Vec<_> = groups.filter_map(|found| found.get(1)).collect();

    let mut candidates = Vec::new();
    for (index, first) in groups.iter().enumerate() {
        for last in groups[index..].iter().take(MOST_GROUPS) {
            candidates.push(run.start() + first.start()..run.start() + last.end());
        }
    }
    candidates
}

/// Digits after a decimal point, in a path or inside a word are something else.
fn stands_alone(text: &str, span: &Range<usize>) -> bool {
    let before = &text[..span.start];
    let after = &text[span.end..];
    let is_digit = |character: char| character.is_ascii_digit();
    let is_letter = |character: char| character.is_ascii_alphabetic();

    let is_fraction = before
        .strip_suffix('.')
        .is_some_and(|whole| whole.ends_with(is_digit));
    let is_in_a_path = before.ends_with('/');
    let is_in_a_word = before.ends_with(is_letter) || after.starts_with(is_letter);
    !is_fraction && !is_in_a_path && !is_in_a_word
}

/// Whether the text is grouped as cards are, starts as an issuer's numbers do, and passes the Luhn
/// check.
pub fn is_card_number(text: &str) -> bool {
    let groups: Vec<_> = text.split([' ', '\u{a0}', '-', '.', '+']).collect();
    let lengths: Vec<_> = groups.iter().map(|group| group.len()).collect();
    let is_grouped_as_a_card = matches!(
        lengths[..],
        [_] | [4, 4, 4, 1..=4] | [4, 4, 4, 4, 3] | [4, 6, 4 | 5]
    );

    let digits = groups.concat().into_bytes();
    is_grouped_as_a_card
        && digits.iter().all(u8::is_ascii_digit)
        && has_an_issuer(&digits)
        && passes_luhn_check(&digits)
}

fn has_an_issuer(digits: &[u8]) -> bool {
    let lengths: &[usize] = match digits {
        [b'4', ..] => &[13, 16, 19],
        [b'5' | b'6', ..] => &[16, 19],
        [b'2', b'2'..=b'7', ..] | [b'3', b'5', ..] => &[16],
        [b'3', b'4' | b'7', ..] => &[15],
        [b'3', b'0' | b'6' | b'8', ..] => &[14, 16],
        _ => &[],
    };
    lengths.contains(&digits.len())
}

fn passes_luhn_check(digits: &[u8]) -> bool {
    let mut sum = 0;
    for (index, digit) in digits.iter().rev().enumerate() {
        let weight = if index % 2 == 0 { 1 } else { 2 };
        let value = u32::from(digit - b'0') * weight;
        sum += value / 10 + value % 10;
    }
    sum % 10 == 0
}
