//! Turns what a page only draws into markup that says it: words struck out or raised by a style,
//! a formula drawn twice, and words that only their boxes keep apart.

use std::sync::LazyLock;

use dom_query::{Document as Dom, Element, NodeRef};
use regex::Regex;

use super::styles::Style;
use crate::markup::{attribute, elements_where, is_longer_than, with_text};
use crate::text::pattern;

/// A formula's hidden twin is taken up to this length. A longer one would be a way to hide text.
const LONGEST_FORMULA: usize = 1_000;
const LONGEST_PRICE: usize = 40;

/// The rule behind such a class is usually in a style sheet that is not fetched.
static STRUCK_NAMES: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?i-u)(?:^|[ _-])(?:line-?through|strike-?(?:through|out)|text-strike)(?:$|[ _-])")
});
static FORMER_PRICE_NAMES: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"(?i-u)(?:^|[ _-])(?:(?:old|was|strike|struck)[_-]*price|price[_-]*(?:old|was|strike|struck)",
        r"|strike|struck)(?:$|[ _-])"
    ))
});

/// Puts an element's content in `del`, `sup` or `sub` where its style draws it so.
pub fn mark(element: &NodeRef<'_>, tag: &str, style: &Style) {
    let is_named_struck = element.class().is_some_and(|class| {
        STRUCK_NAMES.is_match(&class)
            || (FORMER_PRICE_NAMES.is_match(&class) && !is_longer_than(element, LONGEST_PRICE))
    });
    let is_struck = is_named_struck
        || style
            .get("text-decoration")
            .is_some_and(|lines| lines.contains("line-through"));
    if is_struck {
        strike(element);
    }
    match style.get("vertical-align") {
        Some("super") if tag == "span" => element.rename("sup"),
        Some("sub") if tag == "span" => element.rename("sub"),
        _ => {}
    }
}

fn strike(element: &NodeRef<'_>) {
    // Rows and items must stay directly in their tables and lists.
    if element.is("table, thead, tbody, tfoot, tr, ul, ol") {
        return element.element_children().iter().for_each(strike);
    }
    if element.is("del, s, strike") {
        return;
    }
    let struck = element.tree.new_element("del");
    for child in element.children() {
        struck.append_child(&child);
    }
    element.append_child(&struck);
}

/// Typesetters draw a formula with boxes or a picture, and hide its MathML beside that. Only the
/// MathML keeps its meaning as text. Others leave its TeX in a script.
pub fn keep_formulas(page: &Dom) {
    for math in &elements_where(page, |tag, _| tag == "math") {
        let is_alone = math
            .prev_element_sibling()
            .or(math.next_element_sibling())
            .is_none();
        let Some(wrapper) = math.parent().filter(|_| is_alone) else {
            continue;
        };
        let neighbours = [
            wrapper.prev_element_sibling(),
            wrapper.next_element_sibling(),
        ];
        let is_drawing = |node: &NodeRef<'_>| {
            node.attr("aria-hidden")
                .is_some_and(|hidden| &*hidden == "true")
        };
        if let Some(drawing) = neighbours.into_iter().flatten().find(is_drawing)
            && !is_longer_than(math, LONGEST_FORMULA)
        {
            drawing.replace_with(math);
        }
    }
    let is_tex = |tag: &str, element: &Element| {
        tag == "script" && attribute(element, "type").starts_with("math/tex")
    };
    for script in &elements_where(page, is_tex) {
        if !is_longer_than(script, LONGEST_FORMULA) {
            script.rename("code");
        }
    }
}

/// `<span>Size</span><span>10</span>` is drawn apart by its style. Outside running text, a space
/// goes where one word cannot be meant.
pub fn part_words(page: &Dom) {
    let is_inline = |tag: &str| {
        matches!(
            tag,
            "a" | "span" | "time" | "small" | "b" | "strong" | "del" | "s"
        )
    };
    for previous in elements_where(page, |tag, _| is_inline(tag)) {
        let Some(element) = &previous.next_sibling().filter(NodeRef::is_element) else {
            continue;
        };
        let (Some(before), Some(after)) = (edge(&previous, true), edge(element, false)) else {
            continue;
        };
        let starts_anew = after.is_uppercase() || after.is_numeric() || "$£€¥".contains(after);
        let are_two_words = (before.is_numeric() && after.is_alphabetic())
            || ((before.is_lowercase() || before.is_numeric() || ":)%".contains(before))
                && starts_anew)
            || (before.is_alphanumeric() && previous.has_name("a") && element.has_name("a"));
        let is_in_text = |outer: NodeRef<'_>| {
            outer
                .node_name()
                .is_some_and(|tag| matches!(&*tag, "p" | "pre" | "code" | "math"))
        };
        let is_shifted = element.has_name("sup") || element.has_name("sub");
        if are_two_words && !is_shifted && !element.ancestors_it(Some(6)).any(is_in_text) {
            element.insert_before(&element.tree.new_text(" "));
        }
    }
}

/// The first or last character in an element.
fn edge(element: &NodeRef<'_>, is_last: bool) -> Option<char> {
    let inner = element.children_it(is_last).next()?;
    let in_text = |text: &str| {
        if is_last {
            text.chars().next_back()
        } else {
            text.chars().next()
        }
    };
    with_text(&inner, in_text).unwrap_or_else(|| edge(&inner, is_last))
}
