//! Turns the script's lines into what the agent reads.
//!
//! The script keeps the page's text apart from Errand's own words, such as a control's number and
//! role. Secrets are looked for in the page's text alone, and across lines, so that neither those
//! words nor the end of a part can split one.

use super::lines::Line;
use crate::guard::Secrets;
use crate::guard::outside::escape_controls;

/// A line starts with the page's text, and changes between that and Errand's words at each of these.
pub const EDGE: char = '\u{3}';
/// It stands for the bracket before a real control's number. A page's text cannot hold it.
const OWN_BRACKET: char = '\u{4}';
/// It stands for the bar between two cells of a table. A page's text cannot hold it either.
const OWN_BAR: &str = "\u{5}";
/// How many bytes of text on each side of a line can show that it holds a secret.
const CONTEXT_AFTER: usize = 200;
const CONTEXT_BEFORE: usize = 700;
/// A shorter line counts as this long, so that few lines wait even where they hold no text.
const SHORTEST_LINE: usize = 10;
const MOST_LINES_BEFORE: usize = 200;

/// Takes lines in order, and gives each back once enough of what follows it is known.
#[derive(Default)]
pub struct Redactor {
    /// The last lines that were given back, as context, and then those that wait.
    lines: Vec<Line>,
}

impl Redactor {
    pub fn extend(&mut self, lines: impl IntoIterator<Item = Line>) {
        self.lines.extend(lines);
    }

    /// Gives all the lines that wait. No more may be added.
    pub fn finish(&mut self, secrets: &Secrets) -> Vec<Line> {
        let shown = self.release_up_to(self.lines.len(), secrets);
        self.lines.clear();
        shown
    }

    /// Gives the lines that wait, except for the last few.
    pub fn release(&mut self, secrets: &Secrets) -> Vec<Line> {
        let mut count = self.lines.len();
        let mut held = 0;
        while count > 0 && held < CONTEXT_AFTER {
            count -= 1;
            held += page_text_length(&self.lines[count]).max(SHORTEST_LINE);
        }
        self.release_up_to(count, secrets)
    }

    fn release_up_to(&mut self, count: usize, secrets: &Secrets) -> Vec<Line> {
        let masked = mask(&self.lines, secrets);
        let mut shown = Vec::new();
        for (line, masked) in self.lines.iter_mut().zip(&masked).take(count) {
            if !line.is_context {
                shown.push(Line {
                    text: word(masked.as_ref().unwrap_or(&line.text)),
                    ..*line
                });
            }
            line.is_context = true;
        }

        // Lines with secrets do not count, so that a long key or list stays with its label.
        let mut first_kept = count;
        let mut kept = 0;
        while first_kept > count.saturating_sub(MOST_LINES_BEFORE) && kept < CONTEXT_BEFORE {
            first_kept -= 1;
            if masked[first_kept].is_none() {
                kept += page_text_length(&self.lines[first_kept]);
            }
        }
        self.lines.drain(..first_kept);
        shown
    }
}

fn page_text_length(line: &Line) -> usize {
    line.text.split(EDGE).step_by(2).map(str::len).sum()
}

/// Gives each line that holds a secret with the mask in its place.
fn mask(lines: &[Line], secrets: &Secrets) -> Vec<Option<String>> {
    let mut pieces = Vec::new();
    for line in lines {
        for (index, piece) in line.text.split(EDGE).enumerate() {
            // The guard reads a table by its columns, so it is given the bars.
            let stand_in = if piece == OWN_BAR { "|" } else { " " };
            pieces.push(if is_the_pages(index) { piece } else { stand_in });
        }
        pieces.push("\n");
    }

    let mut masked = secrets.mask_pieces(&pieces).into_iter();
    let mask_line = |line: &Line| {
        let mut text = String::new();
        let mut has_secret = false;
        for (index, piece) in line.text.split(EDGE).enumerate() {
            let replacement = masked.next().flatten().filter(|_| is_the_pages(index));
            has_secret |= replacement.is_some();
            text.push_str(replacement.as_deref().unwrap_or(piece));
        }
        // This is the end of the line.
        masked.next();
        has_secret.then_some(text)
    };
    lines.iter().map(mask_line).collect()
}

fn is_the_pages(piece_index: usize) -> bool {
    piece_index.is_multiple_of(2)
}

fn word(marked: &str) -> String {
    let line = escape_controls(&marked.replace(EDGE, "")).replace(OWN_BRACKET, "[");
    if line.contains(OWN_BAR) {
        line.replace('|', r"\|").replace(OWN_BAR, "|")
    } else {
        line
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_secret_is_hidden_wherever_a_batch_ends() {
        let filler = "The wardens walked the river and counted the holts along both banks.";
        let mut page = vec![filler; 12];
        page.extend([
            "615208",
            "is your login code",
            "Card",
            "5555",
            "5555",
            "5555",
            "4444",
        ]);
        page.extend([filler; 12]);

        for end in 0..page.len() {
            let secrets = Secrets::default();
            let mut redactor = Redactor::default();
            redactor.extend(page[..end].iter().copied().map(Line::plain));
            let mut shown = redactor.release(&secrets);
            redactor.extend(page[end..].iter().copied().map(Line::plain));
            shown.extend(redactor.finish(&secrets));

            assert_eq!(shown.len(), page.len());
            assert!(
                shown
                    .iter()
                    .all(|line| !line.text.contains(char::is_numeric)),
                "{end}"
            );
        }
    }
}
