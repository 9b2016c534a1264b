//! Secrets that can be recognised by their shape alone.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::words::pattern;

static DIGIT_GROUPS: LazyLock<Regex> =
    LazyLock::new(|| pattern("[0-9]{3,}(?:(?:[ \u{a0}.+-]|%20)[0-9]{1,})*"));
static DIGITS: LazyLock<Regex> = LazyLock::new(|| pattern("(?:%20)?([0-9]+)"));
static IN_ADDRESSES: LazyLock<[Regex; 6]> = LazyLock::new(|| {
    // Also where one address is wrapped in another.
    let (start, equals, value) = ("(?:[?&#;]|%3F|%26|%23)", "(?:=|%3D)", r#"[^&# \n"'<>]"#);
    let always = "(?:[a-z0-9_.-]*[_.-])?(?:password|passwd|pwd|pass|otp|cvv|cvc|pin)";
    let when_long = "[a-z0-9_.-]*(?:token|secret|api_?-?key|access_?key|signature|credential|session_?id|sessid|assertion|samlresponse|oobcode|verifier)\
                     |auth|authorization|sig|jwt|sid|magic|reset_?key|auth_?code";
    // Whole words only, since "presets" and "tokenizers" name ordinary folders.
    let one_time = "reset|verify|confirm|confirmation|activate|magic|invite|invitation|token";
    let glued = "(?:password|pass|e?mail|account|user|link|login|auth|access)?";
    [
        r#"(?i-u:[a-z][a-z0-9+]*)://([^/?#@ \n"'<>]+)@"#.to_owned(),
        format!("(?i-u:{start}{always}{equals})({value}+)"),
        format!("(?i-u:{start}(?:{when_long}){equals})({value}{{8,}})"),
        format!("(?i-u:{start}(?:key|session|ticket){equals})({value}{{12,}})"),
        format!("(?i-u:{start}code{equals})({value}{{16,}}|[0-9]{{6,8}}(?-u:\\b))"),
        format!("(?i-u:/(?:[a-z]+[_-])*{glued}(?:{one_time})s?{glued}(?:[_-][a-z]+)*/(?:[a-z0-9]{{1,8}}/)?)([A-Za-z0-9_=.-]{{20,}})"),
    ]
    .map(|source| pattern(&source))
});
static IN_TEXT: LazyLock<[Regex; 6]> = LazyLock::new(|| {
    let code = "(?:verification|security|one.time|log.?in|sign.in|authentication|2fa|your) (?:pass)?code|one.time password|otp\
                |(?:bestätigungs|sicherheits|einmal|verificatie)code|code de (?:vérification|sécurité)|código de verifica(?:ción|ção)\
                |codice di verifica|(?:認証|確認)コード|验证码|驗證碼|인증 ?번호";
    // What may stand between a name and its value in a sentence, a table, a heading below it, or JSON.
    let is = r#"(?: ?(?:is|lautet|est|es|é|è|は|是|为|為|는))?[ :：=|\n#"]{0,6}"#;
    [
        r"(eyJ[A-Za-z0-9_-]{8,}\.eyJ[A-Za-z0-9_-]{8,}\.[A-Za-z0-9_-]*)".to_owned(),
        r"(?-u:\b)((?:gh[pousr]_|github_pat_|glpat-|xox[abp]-|[sr]k_live_|sk-(?:proj|ant)-)[A-Za-z0-9_-]{20,}|AKIA[A-Z0-9]{16})".to_owned(),
        format!(r"(?-u:\b)(?i-u:cvv2?|cvc2?|security code){is}([0-9]{{3,4}})(?-u:\b)"),
        format!(r"(?i:{code}){is}([0-9]{{3}}[ -][0-9]{{3}}|[0-9]{{4,8}})(?-u:\b)"),
        format!(r"(?-u:\b)([0-9]{{4,8}}) is your (?:[A-Za-z]+ )?(?i:{code})"),
        // Only what mixes digits into other characters, since "Password: required" is no password.
        r#"(?i-u:password)(?: is:?|:|=| \||":) ?"?([^ \n"\[/]*[^ \n"\[/0-9][0-9]+[^ \n"]{2,}|[^ \n"\[/]{4,}[^ \n"\[/0-9][0-9]+)"#.to_owned(),
    ]
    .map(|source| pattern(&source))
});

/// Where the text holds a card number, a code that it calls one, or an address's credentials.
pub fn spans(text: &str) -> impl Iterator<Item = Range<usize>> {
    card_numbers(text)
        .chain(captured(&*IN_TEXT, text))
        .chain(credentials(text))
}

pub fn credentials(text: &str) -> impl Iterator<Item = Range<usize>> {
    // Words joined by hyphens are a page's name, however long.
    let is_slug = |found: &str| {
        found.len() >= 20
            && found.contains('-')
            && found
                .split('-')
                .all(|word| word.len() < 16 && word.bytes().all(|byte| byte.is_ascii_lowercase()))
    };
    captured(&*IN_ADDRESSES, text)
        .filter(move |span| !is_slug(text[span.clone()].trim_end_matches(".html")))
}

fn captured<'a>(patterns: &'a [Regex], text: &'a str) -> impl Iterator<Item = Range<usize>> {
    patterns
        .iter()
        .flat_map(|pattern| pattern.captures_iter(text))
        .filter_map(|found| Some(found.get(1)?.range()))
}

/// A card number may stand among other numbers, such as its expiry date.
fn card_numbers(text: &str) -> impl Iterator<Item = Range<usize>> {
    DIGIT_GROUPS
        .find_iter(text)
        .filter(|run| run.len() >= 13)
        .flat_map(move |run| {
            let groups = DIGITS
                .captures_iter(run.as_str())
                .filter_map(|group| group.get(1));
            let groups: Vec<_> = groups
                .map(|group| run.start() + group.start()..run.start() + group.end())
                .collect();
            let spans = (0..groups.len()).flat_map(|first| {
                groups[first..]
                    .iter()
                    .take(5)
                    .map(move |last| (first, last.end))
                    .collect::<Vec<_>>()
            });
            let stands_alone = |span: &Range<usize>| {
                let (before, after) = (&text[..span.start], &text[span.end..]);
                let in_fraction = before
                    .strip_suffix('.')
                    .is_some_and(|whole| whole.ends_with(|digit: char| digit.is_ascii_digit()));
                let glued = |next: char| next.is_ascii_alphabetic() || next == '/';
                !in_fraction
                    && !before.ends_with(glued)
                    && !after.starts_with(|next: char| next.is_ascii_alphabetic())
            };
            let spans = spans.map(|(first, end)| groups[first].start..end);
            spans
                .filter(|span| {
                    stands_alone(span) && is_card_number(&text[span.clone()].replace("%20", " "))
                })
                .collect::<Vec<_>>()
        })
}

/// Whether it is grouped as cards are, starts as an issuer's numbers do, and passes the Luhn check.
pub fn is_card_number(text: &str) -> bool {
    let groups: Vec<_> = text.split([' ', '\u{a0}', '-', '.', '+']).collect();
    let lengths: Vec<_> = groups.iter().map(|group| group.len()).collect();
    let grouped = matches!(
        lengths[..],
        [_] | [4, 4, 4, 1..=4] | [4, 4, 4, 4, 3] | [4, 6, 4 | 5]
    );
    let digits = groups.concat();
    if !grouped || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return false;
    }
    let issued = matches!(
        (digits.as_bytes(), digits.len()),
        ([b'4', ..], 13 | 16 | 19)
            | ([b'5' | b'6', ..], 16 | 19)
            | ([b'2', b'2'..=b'7', ..] | [b'3', b'5', ..], 16)
            | ([b'3', b'4' | b'7', ..], 15)
            | ([b'3', b'0' | b'6' | b'8', ..], 14 | 16)
    );
    let weighted = |(place, digit): (usize, u8)| {
        let value = u32::from(digit - b'0') << (place % 2);
        value / 10 + value % 10
    };
    issued && digits.bytes().rev().enumerate().map(weighted).sum::<u32>() % 10 == 0
}

#[cfg(test)]
mod tests {
    use crate::guard::Redacted;

    #[test]
    fn secrets_are_known_by_their_shape() {
        for (text, shown) in [
            ("Card 4111 1111 1111 1111 12 30", "Card [hidden] 12 30"),
            ("2030 3782-822463-10005.", "2030 [hidden]."),
            (
                "/pay?number=5555555555554444&a=1",
                "/pay?number=[hidden]&a=1",
            ),
            (
                "https://ada:pa%40ss@example.org/a@b",
                "https://[hidden]@example.org/a@b",
            ),
            (
                "/a?q=1&Api_Key=k3Jd8s0aQ#id_token=abcdefgh12",
                "/a?q=1&Api_Key=[hidden]#id_token=[hidden]",
            ),
            (
                "/in?next=%2Fa%3Ftoken%3Dk3Jd8s0aQ",
                "/in?next=%2Fa%3Ftoken%3D[hidden]",
            ),
            (
                "/cb?code=4f9A0c7d1e2b3a4c5d6e&state=1",
                "/cb?code=[hidden]&state=1",
            ),
            (
                "/reset/MQ/cx1a2b-0f9e8d7c6b5a43210f9e/",
                "/reset/MQ/[hidden]/",
            ),
            (
                "Your verification code is 481 516.",
                "Your verification code is [hidden].",
            ),
            ("7,4111111111111111,12/30", "7,[hidden],12/30"),
            (
                "/ResetPassword/0f9e8d7c6b5a43210f9e",
                "/ResetPassword/[hidden]",
            ),
            ("CVC: 123", "CVC: [hidden]"),
            ("Your code is:\n## 845120", "Your code is:\n## [hidden]"),
            (
                "Ihr Bestätigungscode lautet 118273",
                "Ihr Bestätigungscode lautet [hidden]",
            ),
            ("| Password | Hj7!kkPq21 |", "| Password | [hidden] |"),
            (
                r#"{"password":"Other$ecret55","cvv":"321"}"#,
                r#"{"password":"[hidden]","cvv":"[hidden]"}"#,
            ),
        ] {
            assert_eq!(Redacted::sessionless(text).as_str(), shown);
        }
    }

    #[test]
    fn look_alikes_show() {
        for text in [
            "Parcel 4111 1111 1111 1112",
            "ISBN 978-3-16-148410-0, at 1703527200000, 0.4111111111111111",
            "/status/4111111111111111",
            "/list?key=name&code=SPRING10&page=2&monkey=abcdefghijk&bypass=1",
            "/help/reset/how-to-reset-your-router-at-home",
            "Write to ada@example.org about https://example.org",
            "Discount code 123456",
            "/jsonwebtoken/struct.DecodingKey.html /tokenizers/api/PreTrainedTokenizerFast",
            "Password: required, 8 characters. [12] password \"Password:\" [13] link /browse?key=PROJ-1234",
        ] {
            assert_eq!(Redacted::sessionless(text).as_str(), text);
        }
    }
}
