//! Asks Readability which blocks are a page's article. It only chooses: what is written comes from
//! the page as it was, since Readability also rewrites and drops what is inside an article.

use std::collections::HashSet;
use std::sync::LazyLock;

use dom_query::{Document as Dom, NodeId};
use dom_smoothie::{Config, Readability};
use regex::Regex;

use super::layout::{Block, Element, Layout};
use super::sums::Sums;
use crate::markup::heading_level;
use crate::text::pattern;

/// Readability goes over a page many times, and a page with this many elements is a reference or a
/// list anyway.
const MOST_ELEMENTS: usize = 12_000;
const ARTICLE: &str = "#readability-page-1";

/// These words in a class or an id mark what stands around an article.
static ASIDE_NAMES: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"(?i-u)related|newsletter|subscri|signup|promo|social|sharing|share|breadcrumb|",
        r"byline|author|disclaimer|copyright|comment|recommend|read-?(?:more|next|also)|",
        r"more-?(?:stories|from|link)|advert|sponsor|outbrain|taboola|popular|trending|",
        r"gallery|slideshow|(?:^|[ _-])(?:ads?|tags?|meta|date|dateline|timestamp|bio|cta|",
        r"credits?|toolbar|footer)(?:$|[ _-])",
    ))
});

/// Says for each block whether it is part of the article.
pub fn find(page: &Dom, layout: &Layout<'_>) -> Vec<bool> {
    let in_article = text_nodes_in_article(page, layout).unwrap_or_default();
    let is_in = |block: &Block<'_>| {
        block
            .text_nodes
            .iter()
            .any(|node| in_article.contains(&node.id))
    };
    layout.blocks.iter().map(is_in).collect()
}

fn text_nodes_in_article(page: &Dom, layout: &Layout<'_>) -> Option<HashSet<NodeId>> {
    if layout.elements.len() > MOST_ELEMENTS {
        return None;
    }
    // A node has the same id in the copy.
    let copy = page.clone();
    for aside in asides(layout) {
        copy.tree.remove_from_parent(&aside);
    }
    let config = Config {
        disable_json_ld: true,
        ..Config::default()
    };
    let mut readability = Readability::with_document(copy, None, Some(config)).ok()?;
    readability.parse().ok()?;
    let article = readability.doc.select_single(ARTICLE);
    let nodes = article.nodes().first()?.descendants_it();
    Some(
        nodes
            .filter(|node| node.is_text())
            .map(|node| node.id)
            .collect(),
    )
}

/// The elements whose names put them outside an article. A wrapper may have any name, so one that
/// holds more than a third of the page's text or paragraphs is not among them.
fn asides(layout: &Layout<'_>) -> Vec<NodeId> {
    let words = Sums::of(layout.blocks.iter().map(Block::words));
    let in_paragraph = |block: &Block<'_>| block.words() * f32::from(layout.tag_of(block) == "p");
    let paragraphs = Sums::of(layout.blocks.iter().map(in_paragraph));
    let is_small = |element: &Element<'_>| {
        words
            .share(&element.blocks)
            .max(paragraphs.share(&element.blocks))
            <= 1. / 3.
    };
    let is_named = |element: &Element<'_>| {
        let has_the_name = |name| {
            element
                .node
                .attr(name)
                .is_some_and(|value| ASIDE_NAMES.is_match(&value))
        };
        // A section's id is made from its heading, which may be about comments or authors.
        let has_a_chosen_id = &*element.tag != "section" && heading_level(&element.tag).is_none();
        has_the_name("class") || (has_a_chosen_id && has_the_name("id"))
    };

    let mut asides = Vec::new();
    layout.inherit(false, |index, is_settled| {
        let element = &layout.elements[index];
        if *is_settled || element.blocks.is_empty() {
            return true;
        }
        let is_aside =
            matches!(&*element.tag, "nav" | "button") || (is_small(element) && is_named(element));
        if is_aside {
            asides.push(element.node.id);
        }
        is_aside || matches!(&*element.tag, "p" | "pre" | "table")
    });
    asides
}
