//! Works out what a paragraph or a run is, from its own properties and the styles behind them.

use std::collections::HashMap;

use crate::files::markup::Look;
use crate::files::symbols::Font;
use crate::files::xml::{Element, Node};

/// Styles can be based on each other in a circle.
const LONGEST_CHAIN: usize = 16;

pub struct Styles<'a>(HashMap<&'a str, Style<'a>>);

struct Style<'a> {
    parent: Option<&'a str>,
    own: Paragraph<'a>,
}

/// What is `None` is left to the style behind it.
#[derive(Clone, Copy, Default)]
pub struct Paragraph<'a> {
    /// It counts from 0, and 9 stands for body text.
    outline_level: Option<usize>,
    pub list: Option<u32>,
    pub level: Option<usize>,
    pub look: Look,
    /// The style that put the paragraph in its list.
    pub list_style: Option<&'a str>,
}

impl<'a> Styles<'a> {
    pub fn new(root: Node<'a, 'a>) -> Self {
        let styles = root.named("style").filter_map(|node| {
            let id = node.attr("styleId")?;
            let mut own = Paragraph::new(node.child("pPr"));
            own.look = look_of(node.child("rPr"));
            own.list_style = own.list.map(|_| id);
            own.outline_level = own.outline_level.or_else(|| level_by_name(node));
            let parent = node.setting("basedOn");
            Some((id, Style { parent, own }))
        });
        Self(styles.collect())
    }

    pub fn of_paragraph(&self, properties: Option<Node>) -> Paragraph<'a> {
        let id = properties.and_then(|found| found.setting("pStyle"));
        self.chain(id)
            .fold(Paragraph::new(properties), Paragraph::or)
    }

    pub fn of_run(&self, properties: Option<Node>, paragraph: Look) -> Look {
        let id = properties.and_then(|found| found.setting("rStyle"));
        let styles = self.chain(id).map(|style| style.look);
        styles.fold(look_of(properties), Look::or).or(paragraph)
    }

    fn chain(&self, id: Option<&str>) -> impl Iterator<Item = Paragraph<'a>> {
        let first = id.and_then(|id| self.0.get(id));
        let styles = std::iter::successors(first, |style| self.0.get(style.parent?));
        styles.take(LONGEST_CHAIN).map(|style| style.own)
    }
}

/// The built-in styles have English names in every language of Word.
fn level_by_name(style: Node) -> Option<usize> {
    match style.setting("name")?.to_lowercase().as_str() {
        "title" => Some(0),
        name => name
            .strip_prefix("heading ")?
            .parse::<usize>()
            .ok()?
            .checked_sub(1),
    }
}

impl Paragraph<'_> {
    fn new(properties: Option<Node>) -> Self {
        let setting = |path: &[&str]| properties?.at(path);
        Self {
            outline_level: setting(&["outlineLvl"]).and_then(|node| node.number("val")),
            list: setting(&["numPr", "numId"]).and_then(|node| node.number("val")),
            level: setting(&["numPr", "ilvl"]).and_then(|node| node.number("val")),
            ..Self::default()
        }
    }

    fn or(self, behind: Self) -> Self {
        Self {
            outline_level: self.outline_level.or(behind.outline_level),
            list: self.list.or(behind.list),
            level: self.level.or(behind.level),
            look: self.look.or(behind.look),
            list_style: self.list_style.or(behind.list_style),
        }
    }

    pub fn heading(&self) -> Option<usize> {
        self.outline_level
            .filter(|level| *level < 9)
            .map(|level| level + 1)
    }
}

fn look_of(properties: Option<Node>) -> Look {
    let Some(properties) = properties else {
        return Look::default();
    };
    let position = properties.setting("vertAlign");
    let font = properties
        .child("rFonts")
        .and_then(|fonts| fonts.attr("ascii"));
    Look {
        raised: position.map(|position| position == "superscript"),
        lowered: position.map(|position| position == "subscript"),
        struck: properties
            .switch("strike")
            .max(properties.switch("dstrike")),
        hidden: properties.switch("vanish"),
        font: font.map(Font::named),
    }
}
