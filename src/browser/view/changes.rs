//! What a page shows now that it did not show before.

use std::time::{Duration, Instant};

use serde_json::json;
use similar::{Algorithm, DiffTag, capture_diff_slices_deadline};

use super::outline::{Budget, PART_CHARACTERS};
use crate::browser::script::one_line;
use crate::browser::{Result, Tab};

/// A page longer than this is compared only where it is in view.
const LONGEST_COMPARED: usize = 4 * PART_CHARACTERS;
const DIFF_DEADLINE: Duration = Duration::from_millis(200);

#[derive(Clone)]
pub struct Snapshot {
    pub lines: Vec<String>,
    /// Otherwise it holds what was in view.
    pub whole: bool,
    pub scrolled: f64,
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

impl Tab {
    /// Makes sure that there is a state to compare with.
    pub async fn note_state(&self) -> Result<()> {
        if self.state.lock().seen.is_none() {
            let (snapshot, _) = self.snapshot(false, false).await?;
            self.state.lock().seen = Some(snapshot);
        }
        Ok(())
    }

    /// What changed since the agent last saw the page. After scrolling a long page, what is in view instead.
    pub async fn changes(&self, scrolled: bool) -> Result<Changes> {
        let (after, restyled) = self.snapshot(false, true).await?;
        let before = self.state.lock().seen.replace(after.clone());
        let mut budget = Budget::default();
        let fits_one_part = after.whole && after.lines.iter().all(|line| budget.admits(line));
        let changes = match before {
            _ if scrolled && !fits_one_part && after.whole => {
                Changes::of(self.snapshot(true, true).await?.0.lines, false)
            }
            Some(before) if after.whole || (!scrolled && before.scrolled == after.scrolled) => {
                Changes::of(
                    compare(&before.lines, &after.lines, before.whole == after.whole),
                    after.whole,
                )
            }
            _ => Changes::of(after.lines, after.whole),
        };
        Ok(Changes {
            restyled,
            ..changes
        })
    }

    async fn snapshot(&self, in_view: bool, seen: bool) -> Result<(Snapshot, Vec<String>)> {
        let request = json!({"inView": in_view, "seen": seen, "budget": LONGEST_COMPARED});
        let all = self.gather(self.top().await?, "snapshot", &request).await?;
        Ok((
            Snapshot {
                lines: all.lines,
                whole: all.whole,
                scrolled: all.scrolled,
            },
            all.restyled,
        ))
    }
}

impl Changes {
    fn of(mut lines: Vec<String>, whole: bool) -> Self {
        let (count, mut budget) = (lines.len(), Budget::default());
        lines.retain(|line| budget.admits(line));
        Self {
            is_cut: lines.len() < count,
            lines,
            whole,
            restyled: Vec::new(),
        }
    }
}

/// The new lines, and a short word on those that went.
fn compare(before: &[String], after: &[String], tells_what_went: bool) -> Vec<String> {
    let mut lines = Vec::new();
    for change in capture_diff_slices_deadline(
        Algorithm::Patience,
        before,
        after,
        Some(Instant::now() + DIFF_DEADLINE),
    ) {
        let (tag, old, new) = change.as_tag_tuple();
        if tag == DiffTag::Equal {
            continue;
        }
        // An open dialog moves to the top, and what only moved has not gone.
        let gone: Vec<_> = before[old]
            .iter()
            .filter(|line| !after.contains(line))
            .collect();
        if tells_what_went && gone.len() > new.len() {
            let more = if gone.len() > 1 {
                format!(", and {} more lines", gone.len() - 1)
            } else {
                String::new()
            };
            lines.push(format!("(gone: {}{more})", one_line(gone[0], 80)));
        }
        // Alone, a line that only moved would not show the new order.
        let is_once_in = |all: &[String]| {
            all.iter()
                .filter(|line| Some(*line) == after.get(new.start))
                .count()
                == 1
        };
        if !new.is_empty() && is_once_in(before) && is_once_in(after) {
            lines.push(
                after[..new.start]
                    .last()
                    .map_or("(moved to the top:)".into(), |above| {
                        format!("(moved below {}:)", one_line(above, 80))
                    }),
            );
        }
        lines.extend_from_slice(&after[new]);
    }
    lines
}

#[cfg(test)]
mod tests {
    #[test]
    fn new_lines_show_and_lost_ones_are_summed_up() {
        let lines = |text: &str| text.split(',').map(String::from).collect::<Vec<_>>();
        let changed = super::compare(
            &lines("Top,Count 0,Middle,a,b,c,End"),
            &lines("Top,Count 1,Middle,End,New"),
            true,
        );
        assert_eq!(changed, ["Count 1", "(gone: a, and 2 more lines)", "New"]);
        assert_eq!(
            super::compare(&lines("a,b,c,d"), &lines("b,c,a,d"), true),
            ["(moved below c:)", "a"]
        );
    }
}
