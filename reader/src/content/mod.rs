//! Finds a page's content among its menus, sidebars and teasers.
//!
//! The page is cut into blocks of text. A small model judges each from its wording, its place and
//! Readability's opinion, and plain rules then mend that choice. Nothing here rewrites text: blocks
//! are only kept or removed, and no rule names a site.

mod article;
mod choice;
mod cutter;
mod entries;
mod features;
mod layout;
mod left_out;
mod mending;
mod model;
mod names;
mod pruning;
mod sums;
mod trimming;
mod wording;

use dom_query::Document as Dom;
use features::Features;
pub use layout::Layout;
use names::{FRAME, Name};
use serde::Serialize;

/// What a page declares of itself.
pub struct Hints {
    pub title: String,
    /// Open Graph calls it an article, as many sites do with every page.
    pub is_article: bool,
    /// Its structured data calls it an article or a blog's post.
    pub is_story: bool,
    pub is_product: bool,
    pub is_thread: bool,
    /// A program that makes manuals or wikis has made it.
    pub is_manual: bool,
}

#[derive(Default)]
pub struct Kept {
    /// A sentence on what was left out, where that is much.
    pub left_out: Option<String>,
    pub is_an_article: bool,
}

/// Removes all but the content from a page that has been tidied.
pub fn keep(page: &Dom, layout: &Layout<'_>, hints: &Hints) -> Kept {
    let in_article = article::find(page, layout);
    let mut kept = choice::choose(layout, hints, &Features::of(layout, hints, &in_article));
    trimming::leave_out_additions(layout, hints, &mut kept);

    let is_an_article = trimming::is_an_article(layout, hints, &kept, &in_article);
    if is_an_article {
        for (is_kept, is_in_article) in kept.iter_mut().zip(in_article) {
            *is_kept &= is_in_article;
        }
    }
    mending::mend(layout, hints, is_an_article, &mut kept);
    if is_an_article {
        trimming::trim(layout, &hints.title, &mut kept);
    }
    if !kept.contains(&true) {
        return Kept::default();
    }

    let left_out = left_out::tell(layout, hints, &kept);
    pruning::prune(layout, &kept);
    Kept {
        left_out,
        is_an_article,
    }
}

/// How many bytes of text the page has besides its menus, header, footer and pop-ups.
pub fn length_inside_frame(layout: &Layout<'_>, hints: &Hints) -> usize {
    let headline = layout.headline(&hints.title);
    let is_framed = layout.inherit(false, |index, outer| {
        let element = &layout.elements[index];
        // A wrapper around the content may have any name, such as `below-header`.
        let is_a_wrapper = headline.is_some_and(|headline| element.blocks.contains(&headline));
        let is_content = element.names.has_any(&[Name::Main, Name::Article]);
        let is_named = element.names.has_any(&FRAME) && !is_a_wrapper;
        matches!(&*element.tag, "nav" | "footer") || is_named || (*outer && !is_content)
    });
    let inside = layout
        .blocks
        .iter()
        .filter(|block| !is_framed[block.holder]);
    inside.map(|block| block.text.len()).sum()
}

/// A page's blocks as the model sees them, for training it.
#[derive(Default, Serialize)]
pub struct Examples {
    pub names: Vec<String>,
    /// Each block's text and features.
    pub blocks: Vec<(String, Vec<f32>)>,
}

pub fn examples(page: &Dom, hints: &Hints) -> Examples {
    let mut examples = Examples::default();
    let layout = Layout::of_page(page);
    let in_article = article::find(page, &layout);
    let features = Features::of(&layout, hints, &in_article);
    for (index, block) in layout.blocks.iter().enumerate() {
        if index == 0 {
            features.describe(index, &mut examples.names);
        }
        let mut row = Vec::new();
        features.describe(index, &mut row);
        examples.blocks.push((block.text.clone(), row));
    }
    examples
}
