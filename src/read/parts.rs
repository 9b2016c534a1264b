//! Cuts a text into parts that each fit a reply.

use crate::tokens::room_for;

const WORDS: usize = 3_000;
const TOKENS: usize = 6_000;
const BYTES: usize = 24_000;
/// A longer line may be cut between its words.
const LONGEST_PIECE: usize = 4_000;

/// Together they are the whole text. There is always at least one.
pub fn split(text: &str) -> Vec<&str> {
    let (mut parts, mut start, mut end, mut words, mut tokens) = (Vec::new(), 0, 0, 0, 0);
    for piece in text.split_inclusive('\n').flat_map(pieces) {
        let (more_words, more_tokens) = (piece.split_whitespace().count(), room_for(piece));
        if words + more_words > WORDS
            || tokens + more_tokens > TOKENS
            || end + piece.len() - start > BYTES
        {
            parts.push(&text[start..end]);
            (start, words, tokens) = (end, 0, 0);
        }
        (end, words, tokens) = (end + piece.len(), words + more_words, tokens + more_tokens);
    }
    parts.push(&text[start..]);
    parts
}

pub fn pieces(mut line: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let room = &line[..line.floor_char_boundary(LONGEST_PIECE)];
        let piece;
        (piece, line) = line.split_at(if room.len() == line.len() {
            line.len()
        } else {
            room.rfind([' ', ',']).map_or(room.len(), |space| space + 1)
        });
        (!piece.is_empty()).then_some(piece)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tokens::estimate;

    #[test]
    fn any_text_is_cut_into_parts_that_fit_and_lose_nothing() {
        for text in [
            "word ".repeat(10_000),
            "語".repeat(30_000),
            "{\"a\":1},\n".repeat(9_000),
            String::new(),
        ] {
            let parts = split(&text);
            assert_eq!(parts.concat(), text);
            assert!(
                parts.iter().all(
                    |part| estimate(part) <= TOKENS && part.split_whitespace().count() <= WORDS
                )
            );
        }
    }
}
