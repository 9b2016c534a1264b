//! Makes text from a page fit to stand inside a line of Errand's own.

/// Replaces control characters with spaces, and cuts the text to at most `most` characters.
pub fn one_line(text: &str, most: usize) -> String {
    let mut characters = text.trim().chars();
    let mut line: String = characters.by_ref().take(most).map(printable).collect();

    let was_cut = characters.next().is_some();
    if was_cut {
        // Half a secret would no longer be recognised, so the cut goes between words.
        let word_end = line.rfind([' ', '&', '?']).filter(|end| *end > most / 2);
        line.truncate(word_end.unwrap_or(line.len()));
        line.push('…');
    }
    line
}

/// Puts the text in double quotes, as the outline does with names.
pub fn quote(text: &str) -> String {
    format!("\"{}\"", text.replace('"', "'"))
}

fn printable(character: char) -> char {
    if character.is_control() {
        ' '
    } else {
        character
    }
}
