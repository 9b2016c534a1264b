//! One-time codes, PINs and the security codes of cards.

use std::sync::LazyLock;

use regex::Regex;

use super::{
    Candidate, REACH, Span, announces, candidates, first_bytes, holds_a_mask, is_direct,
    is_in_one_sentence, is_linking, labels, last_bytes, words,
};
use crate::guard::words::pattern;

/// How many bytes before its label a code may start.
const REACH_BACK: usize = 100;
const LONGEST_CODE: usize = 60;

/// The names of a one-time code.
const NAMES: &str = "\
    (?:verification|verify|security|one.time|single.use|log.?in|sign.?in|authentication\
    |authenticator|authori[sz]ation|2fa|mfa|two.(?:factor|step)|sms|reset)[ _-]?(?:pass)?code\
    |one.time (?:password|pin)|passcode|t?otp\
    |(?:bestätigungs|verifizierungs|sicherheits|anmelde|einmal|verificatie|beveiligings)-?code\
    |einmalpasswort|code de (?:vérification|sécurité|validation|connexion)\
    |código de (?:verifica(?:ción|ção)|seguridad|segurança)|codice di (?:verifica|sicurezza)\
    |код подтверждения|(?:認証|確認)コード|認証番号|ワンタイムパスワード|验证码|驗證碼|인증 ?(?:번호|코드)";

static ONE_TIME_NAME: LazyLock<Regex> = LazyLock::new(|| pattern(&format!("(?i)^(?:{NAMES})$")));
static LABEL: LazyLock<Regex> = LazyLock::new(|| {
    let purpose = "to (?:verify|sign in|log in)";
    pattern(&format!(
        "(?i){NAMES}|cvv2?|cvc2?|pin(?: ?code)?|code|código|codice|{purpose}"
    ))
});
/// Near a bare "code", these show that it is one to sign in with.
static PURPOSE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        "(?i)(?-u:\\b)(?:(?:sign|log)(?:ging|ing)?.?in|verify|authenticate|(?:not|don.t|never) share\
         |(?:expires?|valid) (?:in|for) [0-9a-z]+ min|reset your password|we (?:sent|texted)\
         |confirm your (?:account|e-?mail|identity|phone)|(?:[4-8]|six|four).digit)",
    )
});
/// A number or a "code" after one of these is of another kind.
static OTHER_KIND: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        "^(?:order|invoice|booking|ticket|case|ref|reference|id|no|tracking|item|product|model|sku\
         |call|phone|tel|fax|dial|ext|zip|postal|postcode|post|area|country|promo|discount|coupon\
         |voucher|gift|referral|error|status|exit|source|qr|tax|sort|short|port|rfc|iso|version\
         |build|issue|commit|suite|box|room|total|price|usd|eur|rs|since|until|by|from|to|of|than)$",
    )
});
static UNIT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        "^(?:ms|(?:milli)?seconds|minutes|hours|days|times|users|people|lines|bytes|characters\
         |requests|messages|usd|eur|euros|dollars|円|元|年)$",
    )
});
/// Digits one to a box, digits in groups, or a word with a digit in it.
static SHAPE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"(?-u)\b[0-9](?:[ \t\n|*_-]{1,8}[0-9]\b){3,}",
        r"|\b[0-9]{2,4}(?:(?:[ -]| +[|-] +)[0-9]{2,4}\b)+",
        r"|(?:[A-Z]+-)?[A-Za-z]*[0-9][A-Za-z0-9]*(?:-[A-Z0-9]+)*",
    ))
});

#[derive(Clone, Copy, PartialEq)]
enum Label {
    /// It names a one-time code.
    Certain,
    /// It is the word "code" or a purpose, in a text about signing in.
    Likely,
    /// It is "your code", which may also be a program.
    Yours,
    Pin,
    CardCode,
}

pub fn spans(text: &str) -> Vec<Span> {
    let mut spans = Vec::new();
    for span in labels(&LABEL, text) {
        if let Some(label) = kind_of(&Candidate::new(text, span.clone())) {
            spans.extend(codes_after(text, span.end, label));
            spans.extend(code_before(text, span.start, label));
        }
    }
    spans
}

fn kind_of(label: &Candidate<'_>) -> Option<Label> {
    let name = label.value.to_lowercase();
    let nearby = [last_bytes(label.before, 80), first_bytes(label.after, 120)];
    let has_purpose = || nearby.iter().any(|text| PURPOSE.is_match(text));
    let mut words_before = words(nearby[0]).rev().take(2);
    match name.as_str() {
        _ if ONE_TIME_NAME.is_match(&name) => Some(Label::Certain),
        _ if name.starts_with("cv") => Some(Label::CardCode),
        _ if name.starts_with("pin") => Some(Label::Pin),
        _ if name.starts_with("to ") => words(nearby[0])
            .rev()
            .take(6)
            .any(|word| ["enter", "use", "type"].contains(&word.to_lowercase().as_str()))
            .then_some(Label::Likely),
        _ if label.before.ends_with(' ') && OTHER_KIND.is_match(&label.previous_word()) => None,
        _ if has_purpose() => Some(Label::Likely),
        _ => words_before
            .any(|word| ["your", "ihr", "dein", "votre", "tu"].contains(&&*word.to_lowercase()))
            .then_some(Label::Yours),
    }
}

fn codes_after(text: &str, label_end: usize, label: Label) -> Vec<Span> {
    let mut spans = Vec::new();
    for code in candidates(&SHAPE, text, label_end..label_end + REACH, LONGEST_CODE) {
        let gap = &text[label_end..code.span.start];
        if holds_a_mask(gap) {
            break;
        }
        if is_direct(gap) && follows_directly(&code, gap, label) {
            return vec![code.span];
        }
        if !matches!(label, Label::Certain | Label::Likely) || !is_plausible(&code) {
            continue;
        }

        let is_announced = announces(gap) || (label == Label::Certain && digits(code.value) == 6);
        if is_in_one_sentence(gap) && is_announced {
            return vec![code.span];
        }
        let is_handed_over = ["is", "enter", "use", "type"].contains(&&*code.previous_word());
        if digits(code.value) >= 6 && is_handed_over {
            return vec![code.span];
        }
        let is_next_line = gap.trim().lines().count() <= 1;
        if code.stands_alone() && (is_next_line || digits(code.value) >= 6) {
            spans.push(code.span);
        }
    }
    spans
}

fn follows_directly(code: &Candidate<'_>, gap: &str, label: Label) -> bool {
    let is_number = code.value.bytes().all(|byte| byte.is_ascii_digit());
    if is_year(code.value) {
        let is_named = !matches!(label, Label::Yours | Label::Likely);
        let is_stated = words(gap).any(is_linking) || (is_named && gap.contains(':'));
        return is_stated && code.next_word().is_empty() && !is_part_of_more(code);
    }
    match label {
        Label::CardCode => is_number && matches!(code.value.len(), 3 | 4),
        // "Security code" also names the three digits on a card.
        Label::Certain if is_number && code.value.len() == 3 => {
            last_bytes(code.before, gap.len() + 14)
                .to_lowercase()
                .contains("security")
        }
        // In India, a PIN of six digits is a postal code.
        Label::Pin => is_number && code.value.len() == 4 && announces(gap) && is_plausible(code),
        Label::Yours => {
            let is_introduced = announces(gap) || code.stands_alone() || digits(code.value) == 6;
            is_introduced && !code.value.contains(char::is_alphabetic) && is_plausible(code)
        }
        Label::Certain | Label::Likely => is_plausible(code),
    }
}

/// Finds the code of "482001 is your code", or one on a line of its own just above the label.
fn code_before(text: &str, label_start: usize, label: Label) -> Option<Span> {
    if matches!(label, Label::Pin | Label::CardCode) {
        return None;
    }
    let part = label_start.saturating_sub(REACH_BACK)..label_start;
    let code = candidates(&SHAPE, text, part, 0)
        .filter(is_plausible)
        .last()?;
    let gap = text.get(code.span.end..label_start)?;
    let is_linked =
        words(gap).next().is_some_and(is_linking) || gap.starts_with(['は', 'を', '是']);
    let is_long = digits(code.value) >= 6;
    let is_handed_over = ["enter", "use", "type"].contains(&&*code.previous_word());

    let is_tied = if label == Label::Yours {
        is_linked && words(gap).count() <= 3 && !code.value.contains(char::is_alphabetic)
    } else {
        let is_set_apart = code.stands_alone() || gap.starts_with(':') || gap.starts_with(" - ");
        let is_near = words(gap).count() <= 5;
        (is_in_one_sentence(gap) && (is_linked || is_handed_over))
            || (is_long && is_set_apart && is_near)
    };
    (is_tied && !holds_a_mask(gap)).then_some(code.span)
}

/// Whether it has a code's shape, and nothing says that it is a year, a price or another number.
fn is_plausible(code: &Candidate<'_>) -> bool {
    has_the_shape(code.value)
        && !is_year(code.value)
        && !is_part_of_more(code)
        && !names_another_number(code)
        && !UNIT.is_match(&code.next_word())
}

/// Recognises "order 123456", "order number: 123456" and "postal code is 123456".
fn names_another_number(code: &Candidate<'_>) -> bool {
    let mut earlier = words(last_bytes(code.before, 60))
        .rev()
        .map(str::to_lowercase);
    let mut name = earlier.next();
    // In "the code for your order is 123456", the number is still the code.
    if name.as_deref() == Some("is") {
        name = earlier.next().filter(|word| is_a_noun_for_numbers(word));
    }
    if name.as_deref().is_some_and(is_a_noun_for_numbers) {
        name = earlier.next();
    }
    name.is_some_and(|name| OTHER_KIND.is_match(&name))
}

fn is_a_noun_for_numbers(word: &str) -> bool {
    matches!(word, "number" | "code")
}

fn has_the_shape(value: &str) -> bool {
    let lengths: Vec<_> = words(value).map(str::len).collect();
    let length: usize = lengths.iter().sum();
    if digits(value) == length {
        let is_even = lengths.iter().all(|each| *each == lengths[0]);
        let is_a_range_of_years = words(value).count() == 2 && words(value).all(is_year);
        return is_even && (4..=8).contains(&length) && !is_a_range_of_years;
    }
    // A name such as SHA256 or SPRING10 has its few digits at the end.
    let is_a_name = digits(value) <= 4
        && digits(value.trim_end_matches(|last: char| last.is_ascii_digit())) == 0;
    (5..=10).contains(&length) && !value.contains(char::is_lowercase) && !is_a_name
}

/// Whether it belongs to a price, a date, a phone number, an address or a control's number.
fn is_part_of_more(code: &Candidate<'_>) -> bool {
    let is_digit = |character: char| character.is_ascii_digit();
    let joins = ['.', ',', ':', '/', '-'];
    let before = code.before.trim_end_matches(' ');
    let after = code.after.trim_start_matches(' ');
    let currencies = ['$', '€', '£', '¥', '₹'];

    let follows_digits = code
        .before
        .strip_suffix(joins)
        .is_some_and(|rest| rest.ends_with(is_digit));
    let precedes_digits = code
        .after
        .strip_prefix(joins)
        .is_some_and(|rest| rest.starts_with(is_digit));
    follows_digits
        || precedes_digits
        || before.ends_with(currencies)
        || after.starts_with(currencies)
        || after.starts_with('%')
        || code.before.ends_with(['#', '+', '/'])
        || (code.before.ends_with('[') && code.after.starts_with("] "))
}

fn is_year(value: &str) -> bool {
    value.len() == 4 && digits(value) == 4 && (value.starts_with("19") || value.starts_with("20"))
}

fn digits(value: &str) -> usize {
    value.bytes().filter(u8::is_ascii_digit).count()
}
