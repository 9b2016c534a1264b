//! Lists of recovery codes, and the phrases that restore a wallet.

use std::sync::LazyLock;

use regex::Regex;

use super::{Candidate, REACH, Span, announces, candidates, is_direct, labels, words};
use crate::guard::words::pattern;

/// Such a list often comes after a paragraph of warnings.
const LIST_REACH: usize = 2 * REACH;
const LONGEST_LIST: usize = 1_500;
const USUAL_PHRASE: usize = 12;
/// Directly after its label, a shorter row of words is a phrase too.
const SHORTEST_PHRASE: usize = 6;
/// Prose cannot go on for long without one of these, and no wallet's word list has them.
const PROSE_WORDS: [&str; 20] = [
    "the", "and", "for", "with", "your", "are", "not", "from", "was", "has", "its", "but", "which",
    "their", "them", "these", "should", "our", "were", "been",
];
/// These stand beside the entries of a list, as its numbers do.
const LIST_WORDS: [&str; 5] = ["word", "code", "copy", "used", "unused"];

static CODES_LABEL: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        "(?i)(?:recovery|back.?up|scratch|emergency)[ _-]?(?:verification )?(?:code|key)s?\
         |wiederherstellungscodes?|codes? de (?:récupération|secours)\
         |códigos? de (?:recupera(?:ción|ção)|respaldo)|codici di recupero\
         |(?:リカバリー?|バックアップ)コード|恢复码|备用码|복구 ?코드",
    )
});
static PHRASE_LABEL: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        "(?i)(?:recovery|seed|secret|back.?up|mnemonic|wallet)[ _-]?(?:phrase|words|seed)\
         |mnemonic|passphrase|(?:12|24|twelve).words?|wiederherstellungsphrase\
         |phrase (?:de récupération|secrète)|frase (?:de recupera(?:ción|ção)|semilla)\
         |(?:リカバリー?|シード)フレーズ|助记词|복구 ?구문",
    )
});
static ENTRY: LazyLock<Regex> = LazyLock::new(|| pattern(r"[\pL0-9]+(?:-[\pL0-9]+)*"));
static DATE_OR_PHONE: LazyLock<Regex> = LazyLock::new(|| {
    pattern("^(?:(?:19|20)[0-9]{2}(?:-[0-9]{2}-[0-9]{2})?|(?:[0-9]{1,3}-){1,3}[0-9]{4})$")
});

pub fn spans(text: &str) -> Vec<Span> {
    let mut spans = Vec::new();
    for label in labels(&CODES_LABEL, text) {
        spans.extend(lists_after(
            text,
            label.end,
            are_alike_codes,
            is_a_list_of_codes,
        ));
    }
    for label in labels(&PHRASE_LABEL, text) {
        spans.extend(lists_after(text, label.end, are_alike_words, is_a_phrase));
    }
    spans
}

/// Groups what follows a label into runs of entries that are alike, and gives the entries of the
/// runs that `is_secret` accepts. That is also given the gap between the label and the run.
fn lists_after(
    text: &str,
    label_end: usize,
    are_alike: fn(&Candidate<'_>, &Candidate<'_>) -> bool,
    is_secret: fn(&[Candidate<'_>], &str) -> bool,
) -> Vec<Span> {
    let part = label_end..label_end + LIST_REACH + LONGEST_LIST;
    let entries: Vec<_> = candidates(&ENTRY, text, part, 0)
        .filter(|entry| !stands_beside_an_entry(entry.value))
        .collect();

    let mut spans: Vec<Span> = Vec::new();
    for run in entries.chunk_by(are_alike) {
        let gap = &text[label_end..run[0].span.start];
        if gap.len() > LIST_REACH {
            break;
        }
        // The number of the first entry belongs to the list.
        let gap = gap.trim_end_matches(['1', '.', ')', ' ']);
        if !is_secret(run, gap) {
            continue;
        }
        for entry in run {
            match spans.last_mut() {
                Some(last) if &text[last.end..entry.span.start] == " " => last.end = entry.span.end,
                _ => spans.push(entry.span.clone()),
            }
        }
    }
    spans
}

fn stands_beside_an_entry(word: &str) -> bool {
    let name = word.trim_end_matches(|last: char| last.is_ascii_digit() || last == '-');
    let is_short = word.len() - name.len() <= 2;
    is_short
        && (name.is_empty()
            || LIST_WORDS
                .iter()
                .any(|each| each.eq_ignore_ascii_case(name)))
}

/// The codes of one list are equally long, and have their dashes in the same places.
fn are_alike_codes(first: &Candidate<'_>, second: &Candidate<'_>) -> bool {
    let lengths = |code| words(code).map(str::len);
    lengths(first.value).eq(lengths(second.value)) && !ends_a_sentence(first)
}

fn is_a_list_of_codes(run: &[Candidate<'_>], gap: &str) -> bool {
    let first = run[0].value;
    let length: usize = words(first).map(str::len).sum();
    let is_code_like = |code: &&Candidate<'_>| {
        let has_digit = code
            .value
            .contains(|character: char| character.is_ascii_digit());
        let is_made_up = has_digit || (run.len() >= 4 && length >= 8);
        is_made_up && code.value.is_ascii() && !DATE_OR_PHONE.is_match(code.value)
    };
    if length < 4 || run.iter().filter(is_code_like).count() * 2 <= run.len() {
        return false;
    }

    let total = length * run.len();
    let is_announced = is_direct(gap) && (announces(gap) || run[0].stands_alone());
    let is_one_long_key = words(first).count() >= 5 && total >= 20;
    (run.len() >= 2 && total >= 16) || (is_announced && total >= 8) || is_one_long_key
}

fn are_alike_words(first: &Candidate<'_>, second: &Candidate<'_>) -> bool {
    let has_capital = |word: &str| word.starts_with(char::is_uppercase);
    is_a_phrase_word(first.value)
        && is_a_phrase_word(second.value)
        && has_capital(first.value) == has_capital(second.value)
        && !ends_a_sentence(first)
}

fn is_a_phrase_word(word: &str) -> bool {
    (3..=9).contains(&word.len())
        && word.bytes().all(|byte| byte.is_ascii_alphabetic())
        && !PROSE_WORDS
            .iter()
            .any(|each| each.eq_ignore_ascii_case(word))
}

fn is_a_phrase(run: &[Candidate<'_>], gap: &str) -> bool {
    let is_announced = is_direct(gap) && (announces(gap) || gap.contains(['\n', '|']));
    // A menu is also a row of single words, but they have capitals and no numbers.
    if run[0].value.starts_with(char::is_uppercase) {
        let is_numbered = run
            .get(1)
            .is_some_and(|second| second.previous_word() == "2");
        return run.len() >= USUAL_PHRASE && (is_announced || is_numbered);
    }
    run.len() >= USUAL_PHRASE || (is_announced && run.len() >= SHORTEST_PHRASE)
}

fn ends_a_sentence(entry: &Candidate<'_>) -> bool {
    entry.after.starts_with(['.', '!', '?', ':', '(', '_', '/'])
}
