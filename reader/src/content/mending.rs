//! Adds to the chosen blocks what they cannot do without. The model is right about most words, and
//! these rules hold what must be true of every page: a text has no holes, a list has all its
//! entries, a post has its author and a product its price.

use super::layout::{Block, Layout};
use super::names::{CLUTTER, FRAME, Name, Names};
use super::sums::{Sums, ratio};
use super::{Hints, entries};
use crate::markup::heading_level;

/// A page with fewer words than this is too short to choose from, and only loses its frame.
const SHORT_PAGE: f32 = 200.;
/// A part of the page is a running text where this share of its words is kept.
const RUNNING_TEXT: f32 = 0.6;
const NEARLY_ALL: f32 = 0.95;
const LONGEST_LABEL: f32 = 5.;
/// What stands in a text and is no part of what it says.
const ABOUT_A_TEXT: [Name; 9] = [
    Name::Control,
    Name::Form,
    Name::Slider,
    Name::Caption,
    Name::Meta,
    Name::Profile,
    Name::Author,
    Name::Header,
    Name::Hidden,
];

pub fn mend(layout: &Layout<'_>, hints: &Hints, is_an_article: bool, kept: &mut [bool]) {
    keep_a_short_page(layout, kept);
    if hints.is_manual {
        keep_the_main_part(layout, kept);
    }
    if !hints.is_product && !hints.is_story && !hints.is_thread {
        entries::keep_offers(layout, kept);
    }
    entries::complete(layout, kept);
    fill_holes(layout, is_an_article, kept);
    keep_headings(layout, kept);
    if hints.is_product {
        entries::complete_the_product(layout, hints, kept);
    }
}

pub fn kept_words(layout: &Layout<'_>, kept: &[bool]) -> Sums {
    let blocks = layout.blocks.iter().zip(kept);
    Sums::of(blocks.map(|(block, is_kept)| block.words() * f32::from(*is_kept)))
}

/// For each element, its names and those of the elements around it, up to the nearest that holds
/// something kept. What is further out also holds content, so its names say nothing.
pub fn names_outside_content(layout: &Layout<'_>, kept: &Sums) -> Vec<Names> {
    layout.inherit(Names::default(), |index, outer| {
        let element = &layout.elements[index];
        if kept.over(&element.blocks) > 0. {
            Names::default()
        } else {
            outer.with(element.names)
        }
    })
}

fn keep_a_short_page(layout: &Layout<'_>, kept: &mut [bool]) {
    let names = names_outside_content(layout, &kept_words(layout, kept));
    let is_inside = |block: &Block<'_>| {
        !names[block.holder].has_any(&FRAME) && !names[block.holder].has_any(&CLUTTER)
    };
    if layout.blocks.iter().map(Block::words).sum::<f32>() < SHORT_PAGE {
        for (block, is_kept) in layout.blocks.iter().zip(kept) {
            *is_kept |= is_inside(block);
        }
    }
}

/// A reference has lists of links and lines that repeat, and all of them count. Its main part is
/// the smallest element that holds nearly all that was chosen.
fn keep_the_main_part(layout: &Layout<'_>, kept: &mut [bool]) {
    let words = kept_words(layout, kept);
    let names = names_outside_content(layout, &words);
    let mut elements = layout.elements.iter();
    let Some(main) = elements.rfind(|element| words.share(&element.blocks) > NEARLY_ALL) else {
        return;
    };
    for index in main.blocks.clone() {
        let names = names[layout.blocks[index].holder];
        kept[index] |= !names.has_any(&CLUTTER) && !names.has_any(&[Name::Control, Name::Hidden]);
    }
}

/// Keeps what stands in a running text. An article is interrupted by teasers, so there only
/// paragraphs, lists, tables and code are.
fn fill_holes(layout: &Layout<'_>, is_an_article: bool, kept: &mut [bool]) {
    let all = Sums::of(layout.blocks.iter().map(Block::words));
    let words = kept_words(layout, kept);
    let names = names_outside_content(layout, &words);
    let hosts = layout.inherit(0, |index, outer| {
        if words.over(&layout.elements[index].blocks) > 0. {
            index
        } else {
            *outer
        }
    });

    // These hold kept text directly, as the body of a post does.
    let mut holds_text = vec![false; layout.elements.len()];
    for (block, _) in layout
        .blocks
        .iter()
        .zip(&*kept)
        .filter(|(_, is_kept)| **is_kept)
    {
        let line = &layout.elements[block.line];
        holds_text[if &*line.tag == "p" {
            line.parent
        } else {
            block.line
        }] |= block.link_share() < 0.5;
    }
    let is_in_a_post = layout.inherit(false, |index, outer| {
        let element = &layout.elements[index];
        *outer || (element.is_an_entry() && element.names.has_any(&[Name::Post, Name::Comment]))
    });

    for (index, block) in layout.blocks.iter().enumerate() {
        let host = hosts[block.holder];
        let around = &layout.elements[host].blocks;
        let names = names[block.holder];
        let tag = layout.tag_of(block);
        let is_amid =
            words.over(&(around.start..index)) > 0. && words.over(&(index..around.end)) > 0.;
        let in_running_text =
            ratio(words.over(around), all.over(around) - block.words()) >= RUNNING_TEXT;
        let is_a_sibling = layout.elements[block.line].parent == host && tag != "div";
        let is_text = matches!(tag, "p" | "li" | "dt" | "dd" | "blockquote")
            && (block.link_share() < 0.5 || block.wording.ends_a_sentence);

        let belongs = match tag {
            "pre" => is_amid || in_running_text,
            "table" => (is_amid || in_running_text) && block.link_share() < 0.8,
            _ if names.has_any(&ABOUT_A_TEXT) => false,
            _ if is_in_a_post[host] && holds_text[host] => true,
            _ => is_amid && in_running_text && (is_a_sibling || is_text || !is_an_article),
        };
        kept[index] |= belongs && !names.has_any(&CLUTTER);
    }
}

/// Keeps a heading whose text is kept.
fn keep_headings(layout: &Layout<'_>, kept: &mut [bool]) {
    let names = names_outside_content(layout, &kept_words(layout, kept));
    for index in (1..kept.len()).rev() {
        let heading = &layout.blocks[index - 1];
        let is_clutter = names[heading.holder].has_any(&CLUTTER);
        if kept[index] && !kept[index - 1] && !is_clutter {
            kept[index - 1] = heads(layout, index - 1);
        }
    }
}

/// Whether a block is the heading of the next: by its tag, as the button that opens a fold, or as a
/// few words that start the box of a text, as a writer's name does.
fn heads(layout: &Layout<'_>, index: usize) -> bool {
    let (block, text) = (&layout.blocks[index], &layout.blocks[index + 1]);
    let line = &layout.elements[block.line];
    let starts_the_box = || {
        let is_its_box =
            line.parent == text.line || line.parent == layout.elements[text.line].parent;
        is_its_box && layout.elements[line.parent].blocks.start == index
    };
    match &*line.tag {
        "summary" | "dt" => true,
        "button" => line.node.has_attr("aria-controls") && line.node.has_attr("aria-expanded"),
        tag if heading_level(tag).is_some() => true,
        _ => block.words() <= LONGEST_LABEL && text.wording.ends_a_sentence && starts_the_box(),
    }
}
