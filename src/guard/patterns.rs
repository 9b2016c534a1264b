//! Secrets that can be recognised by their shape alone.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::cards;

use super::words::pattern;

// In every pattern of this file, the first group is the secret.
static IN_ADDRESSES: LazyLock<Vec<Regex>> = LazyLock::new(|| {
    let mut patterns = vec![user_and_password(), one_time_link()];
    patterns.extend(parameters());
    patterns
});
static IN_TEXT: LazyLock<Vec<Regex>> = LazyLock::new(|| {
    let mut patterns = vec![json_web_token(), api_key(), named_password()];
    patterns.extend(private_key_blocks());
    patterns
});

/// Matches `https://ada:secret@`.
fn user_and_password() -> Regex {
    pattern(r#"(?i-u:[a-z][a-z0-9+]*)://([^/?#@ \n"'<>]+)@"#)
}

/// Matches a long token after a folder such as `/reset/` or `/verify-email/`. Only whole words
/// count, since "presets" and "tokenizers" name ordinary folders.
fn one_time_link() -> Regex {
    let purpose = "reset|verify|confirm|confirmation|activate|magic|invite|invitation|token";
    let subject = "(?:password|pass|e?mail|account|user|link|login|auth|access)?";
    let folder = format!("(?:[a-z]+[_-])*{subject}(?:{purpose})s?{subject}(?:[_-][a-z]+)*");
    let user_id = "(?:[a-z0-9]{1,8}/)?";
    let token = "[A-Za-z0-9_=.-]{20,}";
    pattern(&format!("(?i-u:/{folder}/{user_id})({token})"))
}

/// Matches parameters such as `?token=…`. The vaguer the name, the longer its value must be.
fn parameters() -> [Regex; 4] {
    // The encoded forms match where one address is wrapped in another.
    let parameter = |name: &str, value: &str| {
        pattern(&format!(
            "(?i-u:(?:[?&#;]|%3F|%26|%23)(?:{name})(?:=|%3D))({value})"
        ))
    };
    let character = r#"[^&# \n"'<>]"#;
    let password = "(?:[a-z0-9_.-]*[_.-])?(?:password|passwd|pwd|pass|otp|cvv|cvc|pin)";
    let token = "[a-z0-9_.-]*(?:token|secret|api_?-?key|access_?key|signature|credential\
                 |session_?id|sessid|assertion|samlresponse|oobcode|verifier)\
                 |auth|authorization|sig|jwt|sid|magic|reset_?key|auth_?code";
    [
        parameter(password, &format!("{character}+")),
        parameter(token, &format!("{character}{{8,}}")),
        parameter("key|session|ticket", &format!("{character}{{12,}}")),
        parameter("code", &format!(r"{character}{{16,}}|[0-9]{{6,8}}(?-u:\b)")),
    ]
}

fn json_web_token() -> Regex {
    pattern(r"(eyJ[A-Za-z0-9_-]{8,}\.eyJ[A-Za-z0-9_-]{8,}\.[A-Za-z0-9_-]*)")
}

/// Matches the keys of services that give theirs a fixed start.
fn api_key() -> Regex {
    let start = "gh[pousr]_|github_pat_|glpat-|xox[abp]-|[sr]k_live_|sk-(?:proj|ant)-";
    let aws_key = "AKIA[A-Z0-9]{16}";
    pattern(&format!(
        r"(?-u:\b)((?:{start})[A-Za-z0-9_-]{{20,}}|{aws_key})"
    ))
}

/// The value must mix digits with other characters, since "Password: required" holds none.
fn named_password() -> Regex {
    let name = r#"(?i-u:password)(?: is:?|:|=| +\||":) {0,3}"?"#;
    let digits_inside = r#"[^ \n"\[/]*[^ \n"\[/0-9][0-9]+[^ \n"]{2,}"#;
    let digits_at_the_end = r#"[^ \n"\[/]{4,}[^ \n"\[/0-9][0-9]+"#;
    pattern(&format!("{name}({digits_inside}|{digits_at_the_end})"))
}

/// Matches the body of a private key in PEM's form, with its end or cut short.
fn private_key_blocks() -> [Regex; 2] {
    let gap = r"(?:[ \t\r\n⏎]|\\[nr])";
    let headers = format!(r"(?:{gap}*(?:Proc-Type|DEK-Info|Version|Comment):[^\n]*)*");
    let start = format!("-----BEGIN [A-Z ]*PRIVATE KEY(?: BLOCK)?-----{headers}{gap}*");
    let long_line = "[A-Za-z0-9+/=]{20,}";
    [
        format!("{start}({long_line}(?:{gap}+[A-Za-z0-9+/=]+)*){gap}*-----END"),
        format!("{start}({long_line}(?:{gap}+{long_line})*)"),
    ]
    .map(|source| pattern(&source))
}

/// Returns where the text holds a card number, a token, a value that it calls a password, or an
/// address's credentials.
pub fn spans(text: &str) -> impl Iterator<Item = Range<usize>> {
    cards::spans(text)
        .into_iter()
        .chain(captured(&IN_TEXT, text))
        .chain(credentials(text))
}

/// Returns where the addresses in the text hold a password, a token or a key.
pub fn credentials(text: &str) -> impl Iterator<Item = Range<usize>> {
    captured(&IN_ADDRESSES, text).filter(move |span| !is_slug(&text[span.clone()]))
}

/// Words joined by hyphens are the name of a page, however long they are together.
fn is_slug(text: &str) -> bool {
    let name = text.trim_end_matches(".html");
    let is_word =
        |word: &str| word.len() < 16 && word.bytes().all(|byte| byte.is_ascii_lowercase());
    name.len() >= 20 && name.contains('-') && name.split('-').all(is_word)
}

fn captured<'a>(patterns: &'a [Regex], text: &'a str) -> impl Iterator<Item = Range<usize>> {
    patterns
        .iter()
        .flat_map(|pattern| pattern.captures_iter(text))
        .filter_map(|found| Some(found.get(1)?.range()))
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
