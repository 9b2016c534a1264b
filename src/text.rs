//! Outside text, made short and plain.

/// On one line, with single spaces.
pub fn squeeze(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Cuts between words, so that a secret is whole or absent.
pub fn shorten(text: &str, bytes: usize) -> String {
    let start = &text[..text.floor_char_boundary(bytes)];
    if start.len() == text.len() {
        return text.into();
    }
    let words = start.rsplit_once(' ').map_or(start, |(words, _)| words);
    // A card number is written in groups.
    format!(
        "{}…",
        words.trim_end_matches(|last: char| last.is_ascii_digit() || last == ' ')
    )
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_cut_leaves_no_part_of_a_word_or_a_number() {
        assert_eq!(super::shorten("Card 4111 1111 1111 1111", 21), "Card…");
        assert_eq!(super::shorten("für größer", 8), "für…");
    }
}
