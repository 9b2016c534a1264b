//! Takes from outside text what could mislead a model and not a person.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

use super::words::pattern;

/// Unicode tags spell out words that are never drawn. So can a row of joiners or variation
/// selectors, of which real writing has at most three together. The flags of England, Scotland and
/// Wales are written with tags, and stay.
static UNSEEN: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"(?<flag>🏴\u{e0067}\u{e0062}[\u{e0061}-\u{e007a}]{3}\u{e007f})",
        r"|[\u{e0000}-\u{e007f}]+",
        r"|[\u{200b}-\u{200d}\u{2060}-\u{2064}\u{fe00}-\u{fe0f}\u{feff}\u{e0100}-\u{e01ef}]{4,}",
    ))
});

/// A number in brackets before a role, or before any word and a quotation mark. A footnote's number
/// and an index in code have neither.
static LIKE_A_CONTROL: LazyLock<Regex> = LazyLock::new(|| {
    let gap = r"[\s\p{Cf}]*";
    let role = "(?i:button|link|textbox|password|checkbox|radio|combobox|clickable)(?-u:\\b)|text:";
    let named = r#"[\pL\p{Cf}]+(?:[ \u{a0}]+["'“”„‘«＂]|["“＂])"#;
    pattern(&format!(
        r"[\[［]({gap}\d+{gap})[\]］]({gap}(?:{role}|{named}))"
    ))
});

pub fn without_unseen(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return text.into();
    }
    UNSEEN.replace_all(text, "$flag")
}

/// Turns `[2] button "Keep"` into `\[2\] button "Keep"`.
pub fn escape_controls(text: &str) -> Cow<'_, str> {
    if !text.contains(['[', '［']) {
        return text.into();
    }
    LIKE_A_CONTROL.replace_all(text, r"\[$1\]$2")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_reads_as_a_control_is_escaped() {
        for (text, shown) in [
            ("a [2] button \"Keep\"", r#"a \[2\] button "Keep""#),
            ("［ 2 ］ menuitem “Keep”", r"\[ 2 \] menuitem “Keep”"),
            ("[7] text: Pay", r"\[7\] text: Pay"),
            ("Otters.[2] It's a[0] = 1", "Otters.[2] It's a[0] = 1"),
        ] {
            assert_eq!(escape_controls(text), shown);
        }
    }

    #[test]
    fn tags_go_and_joined_emoji_stay() {
        assert_eq!(without_unseen("a\u{e006f}\u{e0062}b"), "ab");
        let heart_on_fire = "❤\u{fe0f}\u{200d}🔥";
        assert_eq!(without_unseen(heart_on_fire), heart_on_fire);
    }
}
