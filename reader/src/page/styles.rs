//! What a page's own markup says of an element's style.
//!
//! No browser is at hand, so only `style` attributes and plain rules such as `.note { … }` are
//! applied. Where any other rule might set a property, its value counts as unknown.

use std::collections::HashMap;
use std::sync::LazyLock;

use dom_query::{Document as Dom, NodeRef};
use regex::Regex;

use crate::text::pattern;

/// The value of a property that a rule may set in a way that is not followed here.
pub const UNKNOWN: &str = "unknown";

static COMMENT: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?s)/\*.*?\*/"));

/// Values by property, in lower case.
#[derive(Default)]
pub struct Style(Vec<(&'static str, String)>);

#[derive(Default)]
pub struct Sheets {
    /// The style for each `tag`, `.class` and `#id`.
    rules: HashMap<String, Style>,
    /// Whether the page may have more rules than its markup shows.
    pub are_partial: bool,
}

impl Style {
    pub fn get(&self, property: &str) -> Option<&str> {
        let found = self.0.iter().find(|(name, _)| *name == property);
        found.map(|(_, value)| value.as_str())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The length in pixels, roughly. A percentage counts as so many pixels.
    pub fn pixels(&self, property: &str) -> Option<f32> {
        pixels(self.get(property)?)
    }

    fn parse(declarations: &str) -> Self {
        let mut style = Self::default();
        for (name, value) in declarations
            .split(';')
            .filter_map(|each| each.split_once(':'))
        {
            if let Some(property) = followed_property(&name.trim().to_ascii_lowercase()) {
                let value = value.split('!').next().unwrap_or_default();
                style.set(property, value.trim().to_ascii_lowercase());
            }
        }
        style
    }

    fn set(&mut self, property: &'static str, value: String) {
        self.0.retain(|(name, _)| *name != property);
        self.0.push((property, value));
    }

    /// Which of two rules wins is not worked out, so a property on which they differ is unknown.
    fn merge(&mut self, other: &Self, is_certain: bool) {
        for (property, value) in &other.0 {
            let agrees = self.get(property).is_none_or(|own| own == value);
            let value = if is_certain && agrees { value } else { UNKNOWN };
            self.set(property, value.into());
        }
    }

    fn overwrite(&mut self, other: Self) {
        for (property, value) in other.0 {
            self.set(property, value);
        }
    }
}

impl Sheets {
    pub fn of(page: &Dom) -> Self {
        let mut sheets = Self {
            are_partial: page
                .select_single("link[rel*=stylesheet], link[as=style], script[src]")
                .exists(),
            ..Self::default()
        };
        for sheet in page.select("style").nodes() {
            let text = sheet.text();
            let is_conditional = sheet
                .attr("media")
                .is_some_and(|media| !matches!(&*media, "all" | "screen"))
                || sheet.is("noscript *, template *");
            sheets.are_partial |= text.trim().is_empty() || text.contains("@import");
            sheets.add(&COMMENT.replace_all(&text, ""), is_conditional);
        }
        sheets
    }

    pub fn style_of(&self, element: &NodeRef<'_>, tag: &str) -> Style {
        let mut style = Style::default();
        let mut named = Style::default();
        let mut inline = Style::default();
        let apply = |style: &mut Style, key: &str| {
            if let Some(rule) = self.rules.get(key) {
                style.merge(rule, true);
            }
        };
        apply(&mut style, tag);
        apply(&mut style, "*");

        for attribute in element.attrs() {
            let value = &*attribute.value;
            match &*attribute.name.local {
                "style" => inline = Style::parse(value),
                "bgcolor" | "background" => style.set("background", value.to_ascii_lowercase()),
                "color" | "text" => style.set("color", value.to_ascii_lowercase()),
                _ if self.rules.is_empty() => {}
                "id" => apply(&mut named, &format!("#{value}")),
                "class" => {
                    for class in value.split_ascii_whitespace() {
                        apply(&mut named, &format!(".{class}"));
                    }
                }
                _ => {}
            }
        }
        style.overwrite(named);
        style.overwrite(inline);
        style
    }

    fn add(&mut self, sheet: &str, is_conditional: bool) {
        // Each open block's selectors, or its condition such as `@media print`.
        let mut open = Vec::new();
        for piece in sheet.split_inclusive(['{', '}']) {
            if let Some(head) = piece.strip_suffix('{') {
                open.push(head.rsplit(';').next().unwrap_or_default());
            } else if let Some(declarations) = piece.strip_suffix('}')
                && let Some(selectors) = open.pop()
            {
                let style = Style::parse(declarations);
                for selector in selectors.split(',').filter(|_| !style.is_empty()) {
                    self.add_rule(selector.trim(), &style, open.is_empty() && !is_conditional);
                }
            }
        }
    }

    fn add_rule(&mut self, selector: &str, style: &Style, always_applies: bool) {
        let subject = selector
            .rsplit([' ', '\n', '>', '+', '~'])
            .next()
            .unwrap_or_default();
        let key = key_of(subject);
        let is_certain = always_applies && key == selector;
        self.rules.entry(key).or_default().merge(style, is_certain);
    }
}

/// The last class or id that a selector such as `p.note:hover` names, or else its tag.
fn key_of(subject: &str) -> String {
    let mut key = String::new();
    let mut characters = subject.chars();
    while let Some(character) = characters.next() {
        match character {
            '\\' => key.extend(characters.next()),
            ':' | '[' => break,
            '.' | '#' => key = character.into(),
            _ => key.push(character),
        }
    }
    key
}

/// The name under which a property that can hide text or change its meaning is kept.
fn followed_property(name: &str) -> Option<&'static str> {
    const PROPERTIES: [&str; 18] = [
        "display",
        "visibility",
        "opacity",
        "color",
        "font-size",
        "position",
        "left",
        "right",
        "top",
        "text-indent",
        "margin-left",
        "margin-top",
        "clip",
        "clip-path",
        "transform",
        "text-shadow",
        "background-image",
        "vertical-align",
    ];
    match name {
        "background" | "background-color" => Some("background"),
        "background-clip" | "-webkit-background-clip" => Some("background-clip"),
        "-webkit-text-fill-color" => Some("color"),
        "-webkit-text-stroke" => Some("text-shadow"),
        "text-decoration" | "text-decoration-line" => Some("text-decoration"),
        "font" => Some("font-size"),
        "width" | "max-width" => Some("width"),
        "height" | "max-height" => Some("height"),
        "padding" | "padding-top" | "padding-bottom" | "min-height" => Some("padding"),
        "overflow" | "overflow-y" => Some("overflow"),
        "transition" | "animation" | "animation-name" | "will-change" => Some("animation"),
        _ => PROPERTIES.into_iter().find(|property| *property == name),
    }
}

pub fn pixels(length: &str) -> Option<f32> {
    let number = length.trim_end_matches(|last: char| last.is_ascii_alphabetic() || last == '%');
    let pixels_per_unit = match &length[number.len()..] {
        "" | "px" | "%" => 1.,
        "pt" => 4. / 3.,
        "em" | "rem" => 16.,
        "vw" | "vh" => 10.,
        _ => return None,
    };
    Some(number.parse::<f32>().ok()? * pixels_per_unit)
}
