//! Numbers the paragraphs of a Word document's lists.

use std::collections::HashMap;

use super::styles::Paragraph;
use crate::files::markup::Marker;
use crate::files::numbering::{Counter, Digits, LEVELS, Level};
use crate::files::xml::{Element, Node};

pub struct Lists<'a> {
    lists: HashMap<u32, List<'a>>,
    /// Lists that share a definition go on with each other's numbers.
    counters: HashMap<&'a str, Counter>,
}

#[derive(Clone)]
struct List<'a> {
    definition: &'a str,
    levels: [Level; LEVELS],
    /// The paragraph style that belongs to each level.
    styles: [Option<&'a str>; LEVELS],
    /// The number that the list's first item on each level gets.
    restarts: [Option<u32>; LEVELS],
}

impl<'a> Lists<'a> {
    pub fn new(root: Node<'a, 'a>) -> Self {
        let mut definitions = HashMap::new();
        let mut by_style = HashMap::new();
        for node in root.named("abstractNum") {
            let list = List::defined_by(node);
            if let Some(style) = node.setting("styleLink") {
                by_style.insert(style, list.clone());
            }
            definitions.insert(list.definition, (list, node.setting("numStyleLink")));
        }

        let lists = root.named("num").filter_map(|node| {
            let (list, style) = definitions.get(node.setting("abstractNumId")?)?;
            let linked = style.and_then(|style| by_style.get(style));
            let mut list = linked.unwrap_or(list).clone();
            for change in node.named("lvlOverride") {
                list.change(change);
            }
            Some((node.number("numId")?, list))
        });
        Self {
            lists: lists.collect(),
            counters: HashMap::new(),
        }
    }

    /// Counts the paragraph if it is in a list, and returns its level and its marker.
    pub fn next(&mut self, paragraph: &Paragraph) -> Option<(usize, Marker)> {
        let list = self.lists.get_mut(&paragraph.list?)?;
        let mut styles = list.styles.iter();
        let of_style = styles.position(|style| style.is_some() && *style == paragraph.list_style);
        let depth = paragraph.level.or(of_style).unwrap_or(0);
        let restart = list.restarts.get_mut(depth)?.take();
        let counter = self.counters.entry(list.definition).or_default();
        Some((depth, counter.next(&list.levels, depth, restart)))
    }
}

impl<'a> List<'a> {
    fn defined_by(node: Node<'a, 'a>) -> Self {
        let mut list = Self {
            definition: node.attr("abstractNumId").unwrap_or_default(),
            levels: Default::default(),
            styles: Default::default(),
            restarts: Default::default(),
        };
        for level in node.named("lvl") {
            list.define_level(level);
        }
        list
    }

    fn change(&mut self, change: Node<'a, 'a>) {
        if let Some(level) = change.child("lvl") {
            self.define_level(level);
        }
        let start = change
            .child("startOverride")
            .and_then(|start| start.number("val"));
        if let (Some(depth), Some(start)) = (depth_of(change), start) {
            self.restarts[depth] = Some(start);
            self.levels[depth].start = start;
        }
    }

    fn define_level(&mut self, node: Node<'a, 'a>) {
        let Some(depth) = depth_of(node) else {
            return;
        };
        let format = node
            .descendant("numFmt")
            .and_then(|format| format.attr("val"));
        let digits = match format.unwrap_or_default() {
            "bullet" => Digits::Bullet,
            "none" => Digits::Hidden,
            "decimalZero" => Digits::Padded,
            "lowerLetter" => Digits::LowerLetter,
            "upperLetter" => Digits::UpperLetter,
            "lowerRoman" => Digits::LowerRoman,
            "upperRoman" => Digits::UpperRoman,
            _ => Digits::Arabic,
        };
        let start = node.child("start").and_then(|start| start.number("val"));
        let template = node.setting("lvlText").unwrap_or_default();
        self.styles[depth] = node.setting("pStyle");
        self.levels[depth] = Level::new(digits, start.unwrap_or(0), template);
        self.levels[depth].is_all_arabic = node.switch("isLgl") == Some(true);
    }
}

fn depth_of(node: Node) -> Option<usize> {
    node.number("ilvl").filter(|depth| *depth < LEVELS)
}
