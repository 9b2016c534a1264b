//! Outside text, made short and plain.

use regex::Regex;

/// Returns the text on one line, with single spaces.
pub fn squeeze(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Cuts the text between words, so that a secret is either whole, and can be redacted, or absent.
pub fn shorten(text: &str, bytes: usize) -> String {
    if text.len() <= bytes {
        return text.into();
    }

    let start = &text[..text.floor_char_boundary(bytes)];
    let whole_words = start.rsplit_once(' ').map_or(start, |(words, _)| words);
    // A card number is written in groups, so digits at the end may be the start of one.
    let kept = whole_words.trim_end_matches(|last: char| last.is_ascii_digit() || last == ' ');
    format!("{kept}…")
}

/// Returns the day at the start of a timestamp as `YYYY-MM-DD`.
pub(crate) fn day_of(timestamp: &str) -> Option<String> {
    let start = timestamp.trim().get(..10)?;
    let day: jiff::civil::Date = start.replace('/', "-").parse().ok()?;
    Some(day.to_string())
}

/// Compiles a pattern that is part of the program.
#[expect(clippy::expect_used, reason = "never outside input")]
pub(crate) fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("a built-in pattern is valid")
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_cut_leaves_no_part_of_a_word_or_a_number() {
        assert_eq!(super::shorten("Card 4111 1111 1111 1111", 21), "Card…");
        assert_eq!(super::shorten("für größer", 8), "für…");
    }
}
