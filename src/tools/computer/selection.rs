//! `part` and `find`, which choose what a reply shows of a long text.

use crate::read::parts;
use crate::tools::Result;
use crate::tools::arguments::bad;

const PART_BYTES: usize = 7_000;

#[derive(Clone, Copy, Default)]
pub struct Selection<'a> {
    /// It counts from 1.
    pub part: Option<usize>,
    pub find: Option<&'a str>,
    /// Whether a line that is found comes with its number.
    pub numbers_lines: bool,
}

impl Selection<'_> {
    /// Gives whole lines of a text that has been redacted, and a remark on what else there is.
    pub fn of(self, text: &str) -> Result<(String, Option<String>)> {
        let wanted = self.find.map(str::to_lowercase);
        let mut parts = vec![String::new()];
        for (number, line) in (1..).zip(text.lines()) {
            let line = match &wanted {
                Some(words) if !line.to_lowercase().contains(words) => continue,
                Some(_) if self.numbers_lines => format!("Line {number}: {line}"),
                _ => line.into(),
            };
            let pieces = if line.len() < PART_BYTES {
                vec![line.as_str()]
            } else {
                Vec::from_iter(parts::pieces(&line))
            };
            for piece in pieces {
                match parts.last_mut() {
                    Some(last) if last.len() + piece.len() < PART_BYTES => {
                        last.extend([piece, "\n"])
                    }
                    _ => parts.push(format!("{piece}\n")),
                }
            }
        }
        let (part, last) = (self.part.unwrap_or(1), parts.len());
        if part > last {
            return Err(bad(format!("there is no part {part}; the last is {last}")));
        }
        let shown = parts.swap_remove(part - 1);
        let remark = match wanted {
            Some(_) if shown.is_empty() && self.numbers_lines => Some("No line has those words.".into()),
            Some(_) if shown.is_empty() => Some("No line of the outline has those words. It holds only what is in view: give a ref to search a whole text or table.".into()),
            _ => (last > 1).then(|| format!("Part {part} of {last}.")),
        };
        Ok((shown, remark))
    }
}
