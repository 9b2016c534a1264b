//! Keeps a page's text from being read as Markdown. Only what would change its meaning gets a
//! backslash, since each one costs a token and changes what an agent copies.

use std::borrow::Cow;

/// Escapes one word.
pub fn word(word: &str, starts_the_line: bool) -> Cow<'_, str> {
    if starts_the_line && starts_a_block(word) {
        return format!("\\{word}").into();
    }
    let may_be_markup = |byte| matches!(byte, b'*' | b'_' | b'`' | b'\\' | b'<' | b']' | b'~');
    if word.len() == 1 || !word.bytes().any(may_be_markup) {
        return word.into();
    }

    let mut escaped = String::with_capacity(word.len() + 2);
    let mut before = ' ';
    let mut characters = word.chars().peekable();
    while let Some(character) = characters.next() {
        let after = characters.peek().copied().unwrap_or(' ');
        let is_markup = match character {
            '*' | '`' => true,
            '_' => !before.is_alphanumeric() || !after.is_alphanumeric(),
            '\\' => after.is_ascii_punctuation(),
            '<' => after.is_ascii_alphabetic() || after == '/',
            ']' => after == '(',
            '~' => after == '~' || before == '~',
            _ => false,
        };
        if is_markup {
            escaped.push('\\');
        }
        escaped.push(character);
        before = character;
    }
    escaped.into()
}

/// Whether a line that starts with this word would be a heading, a quote, a list or a table.
fn starts_a_block(word: &str) -> bool {
    let is_all = |sign| word.bytes().all(|byte| byte == sign);
    word.starts_with('>') || is_all(b'#') || matches!(word, "-" | "+" | "*" | "|")
}

/// An address as the destination of a link or a picture.
pub fn destination(address: &str) -> String {
    let is_balanced = address.matches('(').count() == address.matches(')').count();
    let address = address.replace(' ', "%20");
    if is_balanced {
        address
    } else {
        address.replace('(', "%28").replace(')', "%29")
    }
}

/// A row of backticks that is longer than any in the code.
pub fn fence(code: &str, shortest: usize) -> String {
    let rows = code.split(|character| character != '`');
    let longest = rows.map(str::len).max().unwrap_or_default();
    "`".repeat(shortest.max(longest + 1))
}
