//! A rough count of the tokens that text costs a model, on the high side.

#[derive(PartialEq, Clone, Copy)]
enum Kind {
    Letter,
    Digit,
    Space,
    Sign,
    /// Scripts that take about a token for each character.
    Dense,
}

/// What a line takes of a reply's room. Parts are cut by the same measure, so that each fits.
pub fn room_for(line: &str) -> usize {
    estimate(line).max(line.len() / 4) + 1
}

pub fn estimate(text: &str) -> usize {
    let kind = |character: char| match character {
        '0'..='9' => Kind::Digit,
        _ if character.is_whitespace() => Kind::Space,
        _ if character >= '\u{900}' => Kind::Dense,
        _ if character.is_alphabetic() => Kind::Letter,
        _ => Kind::Sign,
    };
    let characters: Vec<_> = text
        .chars()
        .map(|character| (kind(character), character.len_utf8()))
        .collect();
    let cost = |run: &[(Kind, usize)]| match run[0].0 {
        Kind::Letter => run
            .iter()
            .map(|(_, bytes)| bytes)
            .sum::<usize>()
            .div_ceil(7),
        Kind::Digit => run.len().div_ceil(3),
        Kind::Space => run.len() / 4,
        Kind::Sign => run.len().div_ceil(2),
        Kind::Dense => run.len(),
    };
    characters
        .chunk_by(|one, next| one.0 == next.0)
        .map(cost)
        .sum()
}
