//! Leaves of a page what a person would see of it, in markup that says what it means.

use std::cell::LazyCell;

use dom_query::{Document as Dom, NodeRef};

use super::{code, icons, notation, tables, unseen};
use crate::markup::{attribute, elements_where, length_of};

/// The classes of the links that manuals and wikis put beside each heading.
const HEADING_LINKS: [&str; 2] = ["headerlink", "mw-editsection"];
/// A shorter `noscript` only asks for scripts.
const SHORTEST_FALLBACK: usize = 300;

/// Where the page's content comes from.
#[derive(PartialEq)]
pub enum Source {
    Markup,
    /// What it offers to a browser without scripts.
    Fallback,
}

pub fn tidy(page: &Dom) -> Source {
    notation::keep_formulas(page);
    unseen::remove(page);
    tables::sort_out(page);
    code::remove_line_numbers(page);
    icons::put_in_words(page);
    remove_what_is_not_text(page);
    let source = use_fallbacks(page);
    notation::part_words(page);
    source
}

#[rustfmt::skip]
fn is_not_text(tag: &str) -> bool {
    matches!(
        tag,
        "script" | "style" | "template" | "svg" | "canvas" | "iframe" | "object" | "select"
            | "datalist" | "input" | "textarea" | "dialog" | "link" | "video" | "audio" | "title"
            | "meta"
    )
}

fn remove_what_is_not_text(page: &Dom) {
    let Some(body) = page.body() else { return };
    let goes = |node: &NodeRef<'_>| match node.element_ref() {
        Some(element) => {
            let classes = attribute(&element, "class");
            is_not_text(&element.name.local)
                || HEADING_LINKS.iter().any(|name| classes.starts_with(name))
        }
        None => node.is_comment(),
    };
    for node in body.descendants_it().filter(goes).collect::<Vec<_>>() {
        node.remove_from_parent();
    }
    if let Some(head) = page.head() {
        // Readability needs only the title, and would copy the rest.
        for node in head
            .children()
            .iter()
            .filter(|node| !node.has_name("title"))
        {
            node.remove_from_parent();
        }
    }
}

/// What is in `noscript` is used where it is a large part of the page. Otherwise a person, whose
/// browser runs scripts, would not see it.
fn use_fallbacks(page: &Dom) -> Source {
    let mut source = Source::Markup;
    let all = LazyCell::new(|| page.body().map_or(0, |body| length_of(&body)));
    for fallback in elements_where(page, |tag, _| tag == "noscript") {
        let length = length_of(&fallback);
        if length >= SHORTEST_FALLBACK && length * 3 > *all {
            fallback.rename("div");
            source = Source::Fallback;
        } else {
            fallback.remove_from_parent();
        }
    }
    source
}
