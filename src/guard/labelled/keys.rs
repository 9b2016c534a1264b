//! Private keys, API keys and tokens.

use std::sync::LazyLock;

use regex::Regex;

use super::{
    Candidate, REACH, Span, announces, candidates, holds_a_mask, is_direct, is_in_one_sentence,
    labels,
};
use crate::guard::words::pattern;

const SHORTEST_KEY: usize = 16;
const LONGEST_KEY: usize = 4_000;
/// The length of a commit's hash, which often stands alone under a line about keys.
const COMMIT_HASH: usize = 40;

static LABEL: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        "(?i)(?:secret|private|api|access|account|app|application|auth|authentication|signing\
         |encryption|master|setup|subscription|consumer|stream|recovery)[ _-]?keys?\
         |tokens?|secrets?|bearer|api-schlüssel|privater schlüssel|clé (?:d.api|api|privée|secrète)\
         |(?:clave|chave|chiave) (?:de api|api|privada|privata|secreta|segreta)\
         |api ?キー|秘密鍵|密钥|私钥|密鑰|api ?키",
    )
});
/// A value after one of these, or after a label that goes on with one, is not a secret.
static OTHER_KIND: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        "^(?:id|name|label|prefix|commit|sha[0-9]*|md5|hash|checksum|digest|fingerprint|order\
         |reference|request|address|contract|transaction|version|revision|tracking|number)$",
    )
});
static PUBLIC_KEY: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i-u)(?:public|publishable|site)[ _-]?key|ssh-(?:rsa|ed25519)"));
static CHUNK: LazyLock<Regex> =
    LazyLock::new(|| pattern("[A-Za-z0-9][A-Za-z0-9+/_.~-]{2,}[A-Za-z0-9_]=*"));

pub fn spans(text: &str) -> Vec<Span> {
    let mut spans = Vec::new();
    for label in labels(&LABEL, text) {
        if !OTHER_KIND.is_match(&Candidate::new(text, label.clone()).next_word()) {
            spans.extend(keys_after(text, label.end));
        }
    }
    spans
}

fn keys_after(text: &str, label_end: usize) -> Vec<Span> {
    let mut spans: Vec<Span> = Vec::new();
    // A list of keys has one label, so each key that is found extends the reach.
    let mut from = label_end;
    while let Some(key) = next_key(text, label_end, from) {
        let is_in_a_list = key.stands_alone();
        from = key.span.end;
        spans.push(key.span);
        if !is_in_a_list || from - label_end > LONGEST_KEY {
            break;
        }
    }
    spans
}

fn next_key(text: &str, label_end: usize, from: usize) -> Option<Candidate<'_>> {
    candidates(&CHUNK, text, from..from + REACH, LONGEST_KEY)
        .filter(|chunk| is_a_chunk_of_a_key(chunk.value))
        .map(|first| with_further_chunks(text, first))
        .find(|key| is_tied(key, &text[label_end..key.span.start]))
}

/// A key may be written in groups, or run over several lines or cells.
fn with_further_chunks<'a>(text: &'a str, first: Candidate<'a>) -> Candidate<'a> {
    let mut span = first.span;
    for chunk in candidates(&CHUNK, text, span.end..span.end + LONGEST_KEY, 0) {
        let is_adjacent = text[span.end..chunk.span.start]
            .trim_matches([' ', '\t', '\n', '|'])
            .is_empty();
        if !is_adjacent || !is_a_chunk_of_a_key(chunk.value) {
            break;
        }
        span.end = chunk.span.end;
    }
    Candidate::new(text, span)
}

fn is_tied(key: &Candidate<'_>, gap: &str) -> bool {
    let is_in_an_address =
        key.before.ends_with(['/', '@', '%', '#']) || key.after.starts_with(['@', '(']);
    let length = key.value.bytes().filter(u8::is_ascii_alphanumeric).count();
    if length < SHORTEST_KEY || is_in_an_address || OTHER_KIND.is_match(&key.previous_word()) {
        return false;
    }
    if is_direct(gap) {
        return irregularity(key.value) >= 3;
    }

    let is_random = irregularity(key.value) * 4 >= length;
    let is_a_commit =
        length == COMMIT_HASH && key.value.bytes().all(|byte| byte.is_ascii_hexdigit());
    let is_announced = is_in_one_sentence(gap) && announces(gap) && !holds_a_mask(gap);
    is_random && !PUBLIC_KEY.is_match(gap) && (is_announced || (key.stands_alone() && !is_a_commit))
}

/// Names in code and placeholders such as `YOUR_API_KEY` are made of words, and a key is not.
fn is_a_chunk_of_a_key(chunk: &str) -> bool {
    let has_digit = chunk.contains(|character: char| character.is_ascii_digit());
    let is_a_group = chunk.len() == 4 && chunk.bytes().all(|byte| byte.is_ascii_uppercase());
    let characters_per_change = if has_digit { 7 } else { 4 };
    let is_irregular = irregularity(chunk) * characters_per_change >= chunk.len();
    is_a_group || (is_irregular && (has_digit || !is_in_camel_case(chunk)))
}

fn is_in_camel_case(chunk: &str) -> bool {
    let mut pairs = chunk.as_bytes().windows(2);
    !pairs.any(|pair| pair.iter().all(u8::is_ascii_uppercase))
}

/// How often a digit meets a letter, or a capital follows a small letter.
fn irregularity(text: &str) -> usize {
    let changes = |pair: &&[u8]| match pair {
        [b'0'..=b'9', other] | [other, b'0'..=b'9'] => other.is_ascii_alphabetic(),
        [first, second] => first.is_ascii_lowercase() && second.is_ascii_uppercase(),
        _ => false,
    };
    text.as_bytes().windows(2).filter(changes).count()
}
