//! Text as a person reads it, with one form for every digit, dash and space.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use crate::guard::words::pattern;

/// From a full-width character to the ASCII one that it stands for.
const FULL_WIDTH_DISTANCE: u32 = 0xfee0;

/// Code and tables are aligned with rows of spaces, which must not part a secret from its label.
static FOLDED: LazyLock<Regex> =
    LazyLock::new(|| pattern(r" {2,}|[\d\p{Dash}\p{Zs}\p{Cf}\u{ff01}-\u{ff5e}&&[^\x00-\x7f]]"));
static INVISIBLE: LazyLock<Regex> = LazyLock::new(|| pattern(r"\p{Cf}"));

pub struct Folded<'a> {
    pub text: Cow<'a, str>,
    /// The offset after each folded character, in `text` and in the original.
    shifts: Vec<(usize, usize)>,
}

impl<'a> Folded<'a> {
    pub fn new(original: &'a str) -> Self {
        let mut shifts = Vec::new();
        if original.is_ascii() && !original.contains("  ") {
            let text = original.into();
            return Self { text, shifts };
        }

        let mut text = String::with_capacity(original.len());
        let mut copied = 0;
        for found in FOLDED.find_iter(original) {
            text.push_str(&original[copied..found.start()]);
            if !INVISIBLE.is_match(found.as_str()) {
                text.extend(found.as_str().chars().next().and_then(plain_form));
            }
            copied = found.end();
            shifts.push((text.len(), copied));
        }
        text.push_str(&original[copied..]);
        let text = text.into();
        Self { text, shifts }
    }

    pub fn differs(&self) -> bool {
        !self.shifts.is_empty()
    }

    pub fn to_original(&self, span: Range<usize>) -> Range<usize> {
        self.original_offset(span.start)..self.original_offset(span.end)
    }

    fn original_offset(&self, offset: usize) -> usize {
        let passed = self.shifts.partition_point(|(folded, _)| *folded <= offset);
        match self.shifts[..passed].last() {
            Some((folded, original)) => original + offset - folded,
            None => offset,
        }
    }
}

fn plain_form(character: char) -> Option<char> {
    let code = u32::from(character);
    match character {
        '\u{ff01}'..='\u{ff5e}' => char::from_u32(code - FULL_WIDTH_DISTANCE),
        _ if character.is_whitespace() => Some(' '),
        _ if character.is_numeric() => {
            // Unicode gives every script's digits in a row, from zero to nine.
            let is_digit = |code: &u32| char::from_u32(*code).is_some_and(char::is_numeric);
            let first = (0..=code).rev().take_while(is_digit).last()?;
            char::from_digit((code - first) % 10, 10)
        }
        _ => Some('-'),
    }
}
