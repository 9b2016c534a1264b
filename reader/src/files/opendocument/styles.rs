//! What an OpenDocument file's styles say about the meaning of text, and about numbering.

use std::collections::HashMap;

use crate::files::markup::Look;
use crate::files::numbering::{Digits, LEVELS, Level};
use crate::files::symbols::Font;
use crate::files::xml::{Element, Node};

/// Styles can be based on each other in a circle.
const LONGEST_CHAIN: usize = 16;

#[derive(Default)]
pub struct Styles<'a> {
    /// The look that each style sets, and the style that it is based on.
    looks: HashMap<&'a str, (Look, Option<&'a str>)>,
    lists: HashMap<&'a str, [Level; LEVELS]>,
    /// How headings are numbered.
    pub outline: [Level; LEVELS],
}

impl<'a> Styles<'a> {
    /// A style of a later part takes the place of an earlier one with its name.
    pub fn new(parts: impl IntoIterator<Item = Node<'a, 'a>>) -> Self {
        let mut styles = Self::default();
        let groups = parts.into_iter().flat_map(|part| part.children());
        let groups = groups.filter(|group| group.name() != "body");
        let mut fonts = HashMap::new();
        for style in groups.flat_map(|group| group.children()) {
            let name = style.attr("name").unwrap_or_default();
            match style.name() {
                "font-face" => {
                    let family = style.attr("font-family").unwrap_or(name);
                    fonts.insert(name, Font::named(family.trim_matches('\'')));
                }
                "style" => {
                    let parent = style.attr("parent-style-name");
                    styles.looks.insert(name, (look_of(style, &fonts), parent));
                }
                "list-style" => drop(styles.lists.insert(name, levels_of(style))),
                "outline-style" => styles.outline = levels_of(style),
                _ => {}
            }
        }
        styles
    }

    pub fn look(&self, node: Node) -> Look {
        let first = node
            .attr("style-name")
            .and_then(|name| self.looks.get(name));
        let chain = std::iter::successors(first, |(_, parent)| self.looks.get((*parent)?));
        let looks = chain.take(LONGEST_CHAIN).map(|(look, _)| *look);
        looks.fold(Look::default(), Look::or)
    }

    pub fn list(&self, name: &str) -> &[Level] {
        self.lists.get(name).map_or(&[], |levels| levels)
    }
}

fn look_of(style: Node, fonts: &HashMap<&str, Font>) -> Look {
    let property = |group, name| style.child(group)?.attr(name);
    let text = |name| property("text-properties", name);
    let shift = text("text-position").map(|position| {
        match position.split([' ', '%']).next().unwrap_or_default() {
            "super" => 1.0,
            "sub" => -1.0,
            percentage => percentage.parse().unwrap_or(0.0),
        }
    });
    let display = text("display")
        .or(property("table-properties", "display"))
        .or(property("drawing-page-properties", "visibility"));
    Look {
        raised: shift.map(|shift| shift > 0.0),
        lowered: shift.map(|shift| shift < 0.0),
        struck: text("text-line-through-style").map(|line| line != "none"),
        hidden: display.map(|display| matches!(display, "none" | "false" | "hidden")),
        font: text("font-name").map(|name| fonts.get(name).copied().unwrap_or_default()),
    }
}

fn levels_of(style: Node) -> [Level; LEVELS] {
    let mut levels: [Level; LEVELS] = Default::default();
    for node in style.children() {
        let Some(level @ 1..=LEVELS) = node.number("level") else {
            continue;
        };
        let digits = match node.attr("num-format") {
            None => Digits::Bullet,
            Some("") => Digits::Hidden,
            Some("a") => Digits::LowerLetter,
            Some("A") => Digits::UpperLetter,
            Some("i") => Digits::LowerRoman,
            Some("I") => Digits::UpperRoman,
            Some(_) => Digits::Arabic,
        };
        let shown = node.number("display-levels").unwrap_or(1).clamp(1, level);
        let numbers: Vec<_> = (level + 1 - shown..=level)
            .map(|level| format!("%{level}"))
            .collect();
        let prefix = node.attr("num-prefix").unwrap_or_default();
        let suffix = node.attr("num-suffix").unwrap_or_default();
        let template = format!("{prefix}{}{suffix}", numbers.join("."));
        levels[level - 1] = Level::new(digits, node.number("start-value").unwrap_or(1), &template);
    }
    levels
}
