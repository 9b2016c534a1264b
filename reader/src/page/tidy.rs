//! Leaves of a page what a person would see of it, in markup that says what it means.

use dom_query::{Document as Dom, NodeRef};

use super::{icons, notation, tables, unseen};
use crate::markup::length_of;

const NOT_TEXT: &str = "script, style, template, svg, canvas, iframe, object, select, datalist, input, \
                        textarea, dialog, link, video, audio, body title, body meta, \
                        .headerlink, .mw-editsection";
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
    icons::put_in_words(page);
    page.select(NOT_TEXT).remove();
    let comments: Vec<_> = page
        .root()
        .descendants_it()
        .filter(NodeRef::is_comment)
        .collect();
    for comment in comments {
        comment.remove_from_parent();
    }
    let source = use_fallbacks(page);
    notation::part_words(page);
    source
}

/// What is in `noscript` is used where it is a large part of the page. Otherwise a person, whose
/// browser runs scripts, would not see it.
fn use_fallbacks(page: &Dom) -> Source {
    let mut source = Source::Markup;
    let all = page.body().map_or(0, |body| length_of(&body));
    for fallback in page.select("noscript").nodes() {
        let length = length_of(fallback);
        if length >= SHORTEST_FALLBACK && length * 3 > all {
            fallback.rename("div");
            source = Source::Fallback;
        } else {
            fallback.remove_from_parent();
        }
    }
    source
}
