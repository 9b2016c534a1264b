//! Adds to the chosen blocks what they cannot do without. The model is right about most words, and
//! these rules hold what must be true of every page: a text has no holes, a list has all its
//! entries, a post has its author and a product its price.

use std::ops::Range;

use super::Hints;
use super::layout::{Block, Element, Layout};
use super::names::{CLUTTER, FRAME, Name, Names};
use super::sums::{Sums, ratio};
use crate::markup::heading_level;

/// A page with fewer words than this is too short to choose from, and only loses its frame.
const SHORT_PAGE: f32 = 200.;
/// A part of the page is a running text where this share of its words is kept.
const RUNNING_TEXT: f32 = 0.6;
/// Only this many of an entry's first blocks can be its author, its date or its title.
const HEAD_OF_AN_ENTRY: usize = 30;
/// An author, a date or a price has no more words than this.
const LONGEST_DETAIL: f32 = 25.;
/// A product's price is among this many blocks after its name.
const PRICE_REACH: usize = 15;

pub fn mend(layout: &Layout<'_>, hints: &Hints, kept: &mut [bool]) {
    keep_a_short_page(layout, kept);
    complete_entries(layout, kept);
    fill_holes(layout, kept);
    keep_headings(layout, kept);
    if hints.is_product {
        keep_the_price(layout, hints, kept);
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

fn complete_entries(layout: &Layout<'_>, kept: &mut [bool]) {
    let words = kept_words(layout, kept);
    let has_content = |element: &Element<'_>| words.over(&element.blocks) > 0.;
    let mut kept_entries = std::collections::HashMap::new();
    for entry in layout
        .elements
        .iter()
        .filter(|element| element.is_an_entry() && has_content(element))
    {
        *kept_entries.entry((entry.parent, entry.path)).or_insert(0) += 1;
    }

    for (index, element) in layout.elements.iter().enumerate() {
        let kept_alike = kept_entries
            .get(&(element.parent, element.path))
            .copied()
            .unwrap_or(0);
        let is_in_a_kept_list = kept_alike * 2 > element.alike;
        let is_a_post = element.names.has_any(&[Name::Post, Name::Comment]) && element.alike > 1;
        if has_content(element) && (is_in_a_kept_list || is_a_post) {
            keep_details(layout, index, kept);
        } else if is_in_a_kept_list && is_uniform(layout, element) {
            kept[element.blocks.clone()].fill(true);
        }
    }
}

/// The sections of a page are also alike by their tags, but they are few and have no class in
/// common with a list's entries.
fn is_uniform(layout: &Layout<'_>, entry: &Element<'_>) -> bool {
    let is_named = entry.names.has_any(&[
        Name::Post,
        Name::Comment,
        Name::Entry,
        Name::Product,
        Name::Article,
    ]);
    let is_clutter = entry.names.has_any(&CLUTTER) && !entry.names.has(Name::Comment);
    let list = &layout.elements[entry.parent];
    let is_of_usual_size = entry.blocks.len() * entry.alike <= list.blocks.len() * 2;
    (is_named || &*entry.tag == "li") && !is_clutter && is_of_usual_size
}

/// Keeps an entry's author, date, price and title, unless it has kept one already.
fn keep_details(layout: &Layout<'_>, entry: usize, kept: &mut [bool]) {
    let blocks = &layout.elements[entry].blocks;
    let head = blocks.start..blocks.end.min(blocks.start + HEAD_OF_AN_ENTRY);
    if head.len() < 2 {
        return;
    }
    let names: Vec<_> = layout.blocks[head.clone()]
        .iter()
        .map(|block| {
            let inside = layout
                .upwards(block.holder)
                .take_while(|index| *index > entry);
            inside.fold(block.inner_names, |names, index| {
                names.with(layout.elements[index].names)
            })
        })
        .collect();
    let mut keep_first = |is_detail: &dyn Fn(&Block<'_>, Names) -> bool| {
        let is_one = |index: &usize| {
            let block = &layout.blocks[*index];
            // An avatar without a picture shows one letter.
            block.text.len() > 1
                && block.words() <= LONGEST_DETAIL
                && is_detail(block, names[index - head.start])
        };
        let first = head.clone().find(is_one);
        first.map(|first| kept[first] = true).is_some()
    };

    let has_an_author = keep_first(&|_, names| names.has(Name::Author));
    let has_a_title = keep_first(&|block, _| heading_level(layout.tag_of(block)).is_some());
    keep_first(&|block, _| block.wording.has_a_price);
    if layout.elements[entry]
        .names
        .has_any(&[Name::Post, Name::Comment])
        || has_an_author
    {
        keep_first(&|block, names| {
            names.has(Name::Date) || (block.wording.has_a_date && !names.has(Name::Profile))
        });
    }
    // Where nothing is named, an entry starts with its author or its title.
    if !has_an_author && !has_a_title {
        keep_first(&|block, names| {
            !names.has_any(&CLUTTER) && !names.has(Name::Control) && block.wording.digit_share < 0.5
        });
    }
}

/// Keeps the paragraphs, lists, tables and code that stand in a running text.
fn fill_holes(layout: &Layout<'_>, kept: &mut [bool]) {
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

    for (index, block) in layout.blocks.iter().enumerate() {
        let host: &Range<usize> = &layout.elements[hosts[block.holder]].blocks;
        let names = names[block.holder];
        let is_amid = words.over(&(host.start..index)) > 0. && words.over(&(index..host.end)) > 0.;
        let in_running_text =
            ratio(words.over(host), all.over(host) - block.words()) >= RUNNING_TEXT;
        let belongs = match layout.tag_of(block) {
            "pre" => is_amid || in_running_text,
            "table" => (is_amid || in_running_text) && block.link_share() < 0.8,
            _ if names.has_any(&[
                Name::Control,
                Name::Form,
                Name::Slider,
                Name::Caption,
                Name::Meta,
                Name::Profile,
                Name::Author,
                Name::Header,
            ]) =>
            {
                false
            }
            _ if layout.elements[block.line].parent == hosts[block.holder]
                && layout.tag_of(block) != "div" =>
            {
                is_amid && in_running_text
            }
            "p" | "li" | "dt" | "dd" | "blockquote" => {
                is_amid
                    && in_running_text
                    && (block.link_share() < 0.5 || block.wording.ends_a_sentence)
            }
            _ => false,
        };
        kept[index] |= belongs && !names.has_any(&CLUTTER);
    }
}

/// Keeps a heading whose text is kept.
fn keep_headings(layout: &Layout<'_>, kept: &mut [bool]) {
    let names = names_outside_content(layout, &kept_words(layout, kept));
    for index in (1..kept.len()).rev() {
        let heading = &layout.blocks[index - 1];
        let tag = layout.tag_of(heading);
        let is_a_heading = heading_level(tag).is_some() || matches!(tag, "summary" | "dt");
        kept[index - 1] |= kept[index] && is_a_heading && !names[heading.holder].has_any(&CLUTTER);
    }
}

fn keep_the_price(layout: &Layout<'_>, hints: &Hints, kept: &mut [bool]) {
    let Some(headline) = layout.headline(&hints.title) else {
        return;
    };
    let near = headline + 1..kept.len().min(headline + PRICE_REACH);
    let is_a_price = |index: &usize| {
        let block = &layout.blocks[*index];
        block.wording.has_a_price && block.words() <= LONGEST_DETAIL
    };
    // A former price and today's stand together.
    for index in near
        .skip_while(|index| !is_a_price(index))
        .take_while(is_a_price)
    {
        kept[index] = true;
    }
    kept[headline] = true;
}
