//! What has changed in a window since the agent last saw it.

use std::collections::{HashMap, VecDeque};

use errand_platform::accessibility::Area;

use super::outline::Line;

const WINDOWS_KEPT: usize = 16;
/// Toolbars change with every step, so past this many of their lines only a count is given.
const MOST_OF_BARS: usize = 4;

/// The last outline of each window that the agent has seen, the newest first.
#[derive(Default)]
pub struct Seen(VecDeque<(u64, Vec<Line>)>);

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Changes {
    /// The lines that are new or read differently.
    pub lines: Vec<String>,
    /// How many fewer lines the content has.
    pub gone: usize,
    /// How many lines of menus and toolbars have changed, and are left out.
    pub in_bars: usize,
}

impl Seen {
    /// Keeps the outline, and gives its changes if the window has been seen before.
    pub fn note(&mut self, window: u64, lines: &[Line]) -> Option<Changes> {
        let place = self.0.iter().position(|(id, _)| *id == window);
        let before = place.and_then(|place| self.0.remove(place));
        self.0.push_front((window, lines.into()));
        self.0.truncate(WINDOWS_KEPT);
        before
            .filter(|(_, lines)| !lines.is_empty())
            .map(|(_, before)| Changes::between(&before, lines))
    }
}

impl Changes {
    fn between(before: &[Line], now: &[Line]) -> Self {
        let mut unmatched = HashMap::<&str, usize>::new();
        for line in before {
            *unmatched.entry(&line.text).or_default() += 1;
        }
        let is_new = |line: &&Line| match unmatched.get_mut(line.text.as_str()) {
            Some(count @ 1..) => {
                *count -= 1;
                false
            }
            _ => true,
        };
        let (mut new, in_bars): (Vec<_>, Vec<_>) = now
            .iter()
            .filter(is_new)
            .partition(|line| line.area <= Area::StatusBar);
        let left_out = if in_bars.len() > MOST_OF_BARS {
            in_bars.len()
        } else {
            0
        };
        new.extend(in_bars.into_iter().skip(left_out));
        let content = |lines: &[Line]| {
            lines
                .iter()
                .filter(|line| line.area == Area::Content)
                .count()
        };
        Self {
            lines: new.into_iter().map(|line| line.text.clone()).collect(),
            gone: content(before).saturating_sub(content(now)),
            in_bars: left_out,
        }
    }
}

#[cfg(test)]
#[test]
fn only_what_differs_is_given_and_a_toolbar_only_as_a_count() {
    let lines = |content: &[&str], tools: usize| {
        let content = content.iter().map(|text| Line {
            text: (*text).into(),
            area: Area::Content,
        });
        let tools = (0..tools).map(|number| Line {
            text: format!("Tool {number}"),
            area: Area::Toolbar,
        });
        Vec::from_iter(content.chain(tools))
    };
    let mut seen = Seen::default();
    assert_eq!(seen.note(1, &lines(&["a", "b", "c", "d"], 1)), None);
    assert_eq!(seen.note(2, &lines(&["x"], 0)), None);
    let changes = Changes {
        lines: vec!["a".into()],
        gone: 1,
        in_bars: 5,
    };
    assert_eq!(seen.note(1, &lines(&["a", "a", "b"], 6)), Some(changes));
}
