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
    let characters: Vec<_> = text
        .chars()
        .map(|character| (Kind::of(character), character))
        .collect();
    let runs = characters.chunk_by(|(one, _), (next, _)| one == next);
    runs.map(cost_of_run).sum()
}

/// A run is one or more characters of the same kind.
fn cost_of_run(run: &[(Kind, char)]) -> usize {
    let (kind, _) = run[0];
    match kind {
        Kind::Letter => {
            let bytes: usize = run.iter().map(|(_, letter)| letter.len_utf8()).sum();
            bytes.div_ceil(7)
        }
        Kind::Digit => run.len().div_ceil(3),
        Kind::Space => run.len() / 4,
        Kind::Sign => run.len().div_ceil(2),
        Kind::Dense => run.len(),
    }
}

impl Kind {
    fn of(character: char) -> Self {
        match character {
            '0'..='9' => Self::Digit,
            _ if character.is_whitespace() => Self::Space,
            '\u{900}'.. => Self::Dense,
            _ if character.is_alphabetic() => Self::Letter,
            _ => Self::Sign,
        }
    }
}
