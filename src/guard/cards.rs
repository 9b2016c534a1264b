//! Recognises the numbers of payment cards, alone and in running text.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::secrets::Folded;
use super::words::pattern;

const FEWEST_DIGITS: usize = 13;
const MOST_DIGITS: usize = 19;
const MOST_GROUPS: usize = 5;
/// How many bytes from a number the word "card" may stand.
const REACH: usize = 300;
/// Another number within this many bytes makes groups in cells look like a table of figures.
const NEIGHBOURHOOD: usize = 40;

/// Groups of digits with spaces or punctuation between them. In an address, a space is `%20`.
static RUN_OF_GROUPS: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"[0-9](?:(?:%20|[[:punct:][:space:]·•]{0,8})[0-9]){12,}"));
static GROUP: LazyLock<Regex> = LazyLock::new(|| pattern("%20|[0-9]+"));
/// A gap inside one written number, as opposed to the edge of a cell or a line.
static SMALL_GAP: LazyLock<Regex> = LazyLock::new(|| pattern("^(?: *[-·•] *| +|[.+_]|%20)$"));
static FIGURE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"[0-9]{4}[[:punct:][:space:]·•]{1,8}[0-9]{3}"));
static CARD_WORD: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        "(?i)(?-u:\\b)(?:(?:master)?cards?|visa|amex|carte|tarjeta|carta|cartão)(?-u:\\b)\
         |karte|kaart|カード|卡|카드",
    )
});

/// Returns where the text holds a card number.
pub fn spans(text: &str) -> Vec<Range<usize>> {
    let mut spans = Vec::new();
    for run in RUN_OF_GROUPS.find_iter(text) {
        let groups = groups_in(run);
        // A card number may stand among other numbers, such as its expiry date.
        let few_in_a_row = (1..=MOST_GROUPS).flat_map(|count| groups.windows(count));
        for candidate in few_in_a_row.chain([&groups[..]]) {
            let span = candidate[0].start..candidate[candidate.len() - 1].end;
            if is_a_card(text, candidate, &span) && stands_alone(text, &span) {
                spans.push(span);
            }
        }
    }
    spans
}

fn groups_in(run: regex::Match<'_>) -> Vec<Range<usize>> {
    GROUP
        .find_iter(run.as_str())
        .filter(|found| found.as_str() != "%20")
        .map(|group| run.start() + group.start()..run.start() + group.end())
        .collect()
}

/// One number in ten passes the Luhn check, so the less it is written like a card's, the more the
/// text around it must show.
fn is_a_card(text: &str, groups: &[Range<usize>], span: &Range<usize>) -> bool {
    let length: usize = groups.iter().map(Range::len).sum();
    if !(FEWEST_DIGITS..=MOST_DIGITS).contains(&length) {
        return false;
    }
    let parts: Vec<_> = groups.iter().map(|group| &text[group.clone()]).collect();
    if !are_card_digits(&parts.concat()) {
        return false;
    }

    let before =
        |bytes| &text[text.floor_char_boundary(span.start.saturating_sub(bytes))..span.start];
    let after = |bytes| &text[span.end..text.floor_char_boundary(span.end + bytes)];
    let is_called_a_card =
        || CARD_WORD.is_match(before(REACH)) || CARD_WORD.is_match(after(NEIGHBOURHOOD));
    if !is_grouped_as_a_card(&parts) {
        let is_even = parts.iter().all(|part| part.len() == parts[0].len());
        return is_even && is_called_a_card();
    }

    let is_one_number = groups
        .windows(2)
        .all(|pair| SMALL_GAP.is_match(&text[pair[0].end..pair[1].start]));
    let is_among_figures = FIGURE.is_match(before(NEIGHBOURHOOD))
        || FIGURE.is_match(after(NEIGHBOURHOOD))
        || text[span.clone()].contains(',');
    is_one_number || !is_among_figures || is_called_a_card()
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
    let folded = Folded::new(text);
    let groups = folded.text.split([' ', '-', '.', '+']);
    let groups: Vec<_> = groups.filter(|group| !group.is_empty()).collect();
    is_grouped_as_a_card(&groups) && are_card_digits(&groups.concat())
}

fn is_grouped_as_a_card(groups: &[&str]) -> bool {
    let lengths: Vec<_> = groups.iter().map(|group| group.len()).collect();
    matches!(
        lengths[..],
        [_] | [4, 4, 4, 1..=4] | [4, 4, 4, 4, 3] | [4, 6, 4 | 5]
    )
}

fn are_card_digits(text: &str) -> bool {
    let digits = text.as_bytes();
    digits.iter().all(u8::is_ascii_digit) && has_an_issuer(digits) && passes_luhn_check(digits)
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
