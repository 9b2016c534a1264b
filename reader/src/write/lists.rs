//! Writes lists with the numbers that a browser would draw, since a text may refer to "step 4".

use dom_query::NodeRef;

use super::lines::Gap;
use super::{Style, Writer};
use crate::files::Digits;

impl Writer {
    pub(super) fn list(&mut self, list: &NodeRef<'_>) {
        let is_nested = list.parent().is_some_and(|parent| parent.has_name("li"));
        let gap = if is_nested { Gap::Line } else { Gap::Paragraph };
        let is_ordered = list.has_name("ol");
        let kind = list.attr("type").unwrap_or_default();

        self.lines.part(gap);
        let mut numbers = item_numbers(list).into_iter();
        for child in list.children_it(false) {
            if child.has_name("li") {
                let number = numbers.next().filter(|_| is_ordered);
                self.item(&child, number.map(|(_, number)| numeral(number, &kind)));
            } else {
                self.node(&child);
            }
        }
        self.lines.part(gap);
    }

    pub(super) fn item(&mut self, item: &NodeRef<'_>, number: Option<String>) {
        let bullet = match number {
            Some(number) => format!("{number}. "),
            None if self.style == Style::Markdown => "- ".into(),
            None => String::new(),
        };
        let indent = " ".repeat(bullet.len());
        self.lines.part(Gap::Line);
        self.lines.indent(bullet, indent);
        self.children(item);
        self.lines.outdent(Gap::Line);
    }
}

/// Each item of a list, with its number.
pub fn item_numbers<'a>(list: &NodeRef<'a>) -> Vec<(NodeRef<'a>, i64)> {
    let number_in = |node: &NodeRef<'_>, name| node.attr(name)?.trim().parse::<i32>().ok();
    let items = list.children_it(false).filter(|child| child.has_name("li"));
    let items: Vec<_> = items.collect();
    let (first, step) = if list.has_attr("reversed") {
        (items.len() as i64, -1)
    } else {
        (1, 1)
    };

    let mut next = number_in(list, "start").map_or(first, i64::from);
    let mut numbered = Vec::with_capacity(items.len());
    for item in items {
        let number = number_in(&item, "value").map_or(next, i64::from);
        numbered.push((item, number));
        next = number + step;
    }
    numbered
}

/// `kind` is the list's `type`.
fn numeral(number: i64, kind: &str) -> String {
    // After "z", browsers and word processors go on in different ways.
    let digits = match kind {
        "a" if number <= 26 => Digits::LowerLetter,
        "A" if number <= 26 => Digits::UpperLetter,
        "i" => Digits::LowerRoman,
        "I" => Digits::UpperRoman,
        _ => return number.to_string(),
    };
    u32::try_from(number).map_or_else(|_| number.to_string(), |number| digits.write(number))
}
