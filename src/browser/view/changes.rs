//! What a page shows now that it did not show before.

use std::time::{Duration, Instant};

use serde_json::json;
use similar::{Algorithm, DiffTag, capture_diff_slices_deadline};

use super::lines::{Budget, PART_CHARACTERS, texts_of};
use crate::browser::line::one_line;
use crate::browser::script::field_text;
use crate::browser::{Result, Tab};

/// A page longer than this is compared only where it is in view.
const LONGEST_COMPARED: usize = 4 * PART_CHARACTERS;
const DIFF_DEADLINE: Duration = Duration::from_millis(200);
/// How much of a line is quoted to say what went, or where something moved.
const LONGEST_QUOTE: usize = 80;

/// A page's outline at one moment.
#[derive(Clone)]
pub struct Snapshot {
    lines: Vec<String>,
    /// If this is false, the lines are only those that were in view.
    whole: bool,
    /// How far down the page was scrolled.
    scrolled: f64,
    restyled: Vec<String>,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Changes {
    pub lines: Vec<String>,
    /// Whether the whole page was compared, or only what is in view.
    pub whole: bool,
    pub is_cut: bool,
    /// Controls that gained a CSS class, each with that class, in order.
    pub restyled: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum SnapshotKind {
    /// The agent does not see it. It only serves for a later comparison.
    Baseline,
    Shown,
    ShownInView,
}

impl Tab {
    /// Makes sure that there is a state to compare with.
    pub async fn note_state(&self) -> Result<()> {
        if self.state.lock().seen.is_none() {
            let snapshot = self.snapshot(SnapshotKind::Baseline).await?;
            self.state.lock().seen = Some(snapshot);
        }
        Ok(())
    }

    /// What changed since the agent last saw the page. After the agent has scrolled a long page,
    /// this is what is in view instead.
    pub async fn changes(&self, scrolled: bool) -> Result<Changes> {
        let after = self.snapshot(SnapshotKind::Shown).await?;
        let before = self.state.lock().seen.replace(after.clone());

        let mut whole = after.whole;
        let mut lines = if scrolled && after.whole && !after.fits_one_part() {
            whole = false;
            self.snapshot(SnapshotKind::ShownInView).await?.lines
        } else if let Some(before) = before
            && (after.whole || (!scrolled && before.scrolled == after.scrolled))
        {
            compare(&before, &after)
        } else {
            after.lines
        };

        let count = lines.len();
        let mut budget = Budget::default();
        lines.retain(|line| budget.admits(line));
        Ok(Changes {
            is_cut: lines.len() < count,
            lines,
            whole,
            restyled: after.restyled,
        })
    }

    async fn snapshot(&self, kind: SnapshotKind) -> Result<Snapshot> {
        let request = json!({
            "inView": kind == SnapshotKind::ShownInView,
            "seen": kind != SnapshotKind::Baseline,
            "budget": LONGEST_COMPARED,
        });
        let gathered = self.gather("snapshot", &request).await?;
        Ok(Snapshot {
            lines: texts_of(gathered.lines),
            whole: gathered.whole,
            scrolled: gathered.scrolled,
            restyled: gathered.restyled,
        })
    }
}

impl Snapshot {
    pub(super) fn of_whole_page(lines: Vec<String>) -> Self {
        Self {
            lines,
            whole: true,
            scrolled: 0.,
            restyled: Vec::new(),
        }
    }

    fn fits_one_part(&self) -> bool {
        let mut budget = Budget::default();
        self.lines.iter().all(|line| budget.admits(line))
    }

    fn has_once(&self, line: &str) -> bool {
        self.lines.iter().filter(|other| *other == line).count() == 1
    }
}

/// The new lines, and a short note on those that went or moved.
fn compare(before: &Snapshot, after: &Snapshot) -> Vec<String> {
    let deadline = Some(Instant::now() + DIFF_DEADLINE);
    let diff =
        capture_diff_slices_deadline(Algorithm::Patience, &before.lines, &after.lines, deadline);

    let fields = field_text::blocks_in(&after.lines);
    let mut shown_until = 0;
    let mut lines = Vec::new();
    for change in diff {
        let (tag, old, new) = change.as_tag_tuple();
        if tag == DiffTag::Equal {
            continue;
        }

        // A field's text is shown whole, since lines that were left out would look lost.
        let field_around = |edge| {
            fields
                .iter()
                .find(|field| field.start < edge && edge < field.end)
        };
        let start = field_around(new.start).map_or(new.start, |field| field.start);
        let end = field_around(new.end).map_or(new.end, |field| field.end);
        if (start..end) != new {
            lines.extend_from_slice(&after.lines[start.max(shown_until)..end]);
            shown_until = end;
            continue;
        }

        // A line that only moved, as an open dialog does to the top, has not gone.
        let removed = before.lines[old].iter();
        let gone: Vec<_> = removed.filter(|line| !after.lines.contains(line)).collect();
        if before.whole == after.whole && gone.len() > new.len() {
            lines.push(gone_note(&gone));
        }

        // Without a note, a line that only moved would not show the new order.
        let added = &after.lines[new.clone()];
        if let Some(first) = added.first()
            && before.has_once(first)
            && after.has_once(first)
        {
            lines.push(moved_note(&after.lines[..new.start]));
        }
        lines.extend_from_slice(added);
    }
    lines
}

fn gone_note(gone: &[&String]) -> String {
    let first = one_line(gone[0], LONGEST_QUOTE);
    match gone.len() - 1 {
        0 => format!("(gone: {first})"),
        more => format!("(gone: {first}, and {more} more lines)"),
    }
}

fn moved_note(lines_above: &[String]) -> String {
    match lines_above.last() {
        Some(above) => format!("(moved below {}:)", one_line(above, LONGEST_QUOTE)),
        None => "(moved to the top:)".into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn page(lines: &str) -> Snapshot {
        Snapshot::of_whole_page(lines.split(',').map(String::from).collect())
    }

    #[test]
    fn new_lines_show_and_lost_ones_are_summed_up() {
        let before = page("Top,Count 0,Middle,a,b,c,End");
        let after = page("Top,Count 1,Middle,End,New");
        assert_eq!(
            compare(&before, &after),
            ["Count 1", "(gone: a, and 2 more lines)", "New"]
        );
    }

    #[test]
    fn a_fields_text_shows_whole_and_once() {
        let before = page("Top,(text of [1]:),a,b,c,d,(end of text),End");
        let after = page("Top,(text of [1]:),x,b,d,(end of text),End");
        assert_eq!(compare(&before, &after), after.lines[1..6]);
    }

    #[test]
    fn a_line_that_moved_shows_with_its_new_place() {
        assert_eq!(
            compare(&page("a,b,c,d"), &page("b,c,a,d")),
            ["(moved below c:)", "a"]
        );
    }
}
