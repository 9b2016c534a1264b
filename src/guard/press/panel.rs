//! What a control's own part of the page shows. A long page hides a bill in a side panel, and puts
//! unrelated sums beside a form.

use std::ops::Range;

use super::region::{Line, Scene};
use super::signs::Signs;
use super::vocabulary::List;
use crate::guard::words::Plain;

/// A larger block is a part of the page's layout, and puts no one matter before the person.
const MOST_CHARACTERS: usize = 700;

/// A block around a control.
pub struct Panel<'a> {
    lines: &'a [Line],
    signs: &'a [Signs],
    /// How many of its lines come before the control's.
    before: usize,
}

impl<'a> Panel<'a> {
    /// The smallest block around the control that shows a price or asks for an amount.
    pub fn with_money(scene: &'a Scene) -> Option<Self> {
        Self::around(scene).find(|panel| {
            let signs = panel.signs();
            signs.price || signs.amount_field
        })
    }

    /// The smallest block around the control that has a heading.
    pub fn with_heading(scene: &'a Scene) -> Option<Self> {
        let is_heading = |line: &Line| matches!(line, Line::Heading { .. });
        Self::around(scene).find(|panel| panel.lines.iter().any(is_heading))
    }

    fn around(scene: &'a Scene) -> impl Iterator<Item = Self> {
        let panel = |block: &Range<usize>| {
            Some(Self {
                lines: scene.region.lines.get(block.clone())?,
                signs: scene.region.signs().get(block.clone())?,
                before: scene.line.checked_sub(block.start)?,
            })
        };
        let panels = scene.blocks.iter().filter_map(panel);
        panels.take_while(Self::is_small)
    }

    fn is_small(&self) -> bool {
        let lengths = self.lines.iter().map(|line| line.text().chars().count());
        lengths.sum::<usize>() <= MOST_CHARACTERS
    }

    pub fn signs(&self) -> Signs {
        self.signs.iter().copied().collect()
    }

    /// Whether the control comes after a total or an amount of money that is entered, with nothing
    /// else to write between the two or after it. This needs no word of the control's label.
    pub fn is_bill(&self) -> bool {
        let (above, below) = self.signs.split_at(self.before.min(self.signs.len()));
        let in_currency = self.signs().price;
        let is_sum =
            |signs: &Signs| signs.total || (signs.amount_field && (in_currency || signs.named_sum));
        let Some(sum) = above.iter().rposition(is_sum) else {
            return false;
        };
        let is_field = |line: &Line| matches!(line, Line::Field { .. });
        let asks_for_words = above[sum].total && self.lines[sum..].iter().any(is_field);
        !asks_for_words && !below.iter().any(|signs| signs.input)
    }

    /// Whether the control comes after several sums that are each named, with nothing to choose.
    /// An overview of accounts looks the same.
    pub fn lists_sums(&self) -> bool {
        let above = self.signs.iter().take(self.before);
        above.filter(|signs| signs.named_sum).count() >= 2 && !self.signs().input
    }

    pub fn says(&self, list: List) -> bool {
        let mut lines = self.lines.iter();
        lines.any(|line| list.is_in(&Plain::new(line.text())))
    }
}
