//! Cuts a text into parts that each fit a reply.

use crate::tokens::room_for;

const MOST_WORDS: usize = 3_000;
const MOST_TOKENS: usize = 6_000;
const MOST_BYTES: usize = 24_000;
/// A longer line may be cut between its words.
const LONGEST_PIECE: usize = 4_000;

#[derive(Clone, Copy, Default)]
struct Size {
    words: usize,
    tokens: usize,
    bytes: usize,
}

impl Size {
    fn of(piece: &str) -> Self {
        Self {
            words: piece.split_whitespace().count(),
            tokens: room_for(piece),
            bytes: piece.len(),
        }
    }

    fn plus(self, other: Self) -> Self {
        Self {
            words: self.words + other.words,
            tokens: self.tokens + other.tokens,
            bytes: self.bytes + other.bytes,
        }
    }

    fn fits_a_reply(self) -> bool {
        self.words <= MOST_WORDS && self.tokens <= MOST_TOKENS && self.bytes <= MOST_BYTES
    }
}

/// Together the parts are the whole text. There is always at least one.
pub fn split(text: &str) -> Vec<&str> {
    let mut parts = Vec::new();
    let mut rest = text;
    let mut size = Size::default();
    for piece in text.split_inclusive('\n').flat_map(pieces) {
        let more = Size::of(piece);
        if !size.plus(more).fits_a_reply() {
            let (part, after) = rest.split_at(size.bytes);
            parts.push(part);
            rest = after;
            size = Size::default();
        }
        size = size.plus(more);
    }
    parts.push(rest);
    parts
}

/// Cuts a long line into pieces, after a space or a comma where it has one.
pub fn pieces(mut line: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let (piece, rest) = line.split_at(first_piece_length(line));
        line = rest;
        (!piece.is_empty()).then_some(piece)
    })
}

fn first_piece_length(line: &str) -> usize {
    if line.len() <= LONGEST_PIECE {
        return line.len();
    }
    let start = &line[..line.floor_char_boundary(LONGEST_PIECE)];
    start.rfind([' ', ',']).map_or(start.len(), |gap| gap + 1)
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
            for part in parts {
                assert!(estimate(part) <= MOST_TOKENS);
                assert!(part.split_whitespace().count() <= MOST_WORDS);
            }
        }
    }
}
