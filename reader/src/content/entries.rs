//! Keeps every entry of a list that is content, and of each what tells it from the others: a
//! post's author and date, a product's name and prices.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::Hints;
use super::layout::{Block, Element, Layout};
use super::mending::{kept_words, names_outside_content};
use super::names::{CLUTTER, Name, Names};
use super::sums::Sums;
use crate::markup::heading_level;

/// Only this many of an entry's first blocks can be its author, its date or its title.
const HEAD_OF_AN_ENTRY: usize = 30;
/// An author, a date or a price has no more words than this.
const LONGEST_DETAIL: f32 = 25.;
const LONGEST_DATE: f32 = 12.;
/// A product's price is among this many blocks after its name.
const PRICE_REACH: usize = 15;
/// Fewer things with prices are a few suggestions beside the content.
const FEWEST_OFFERS: usize = 8;
/// A former price, today's and the saving stand within this many blocks.
const PRICES_TOGETHER: usize = 5;

pub fn complete(layout: &Layout<'_>, kept: &mut [bool]) {
    let words = kept_words(layout, kept);
    let has_content = |element: &Element<'_>| words.over(&element.blocks) > 0.;
    let mut kept_entries = HashMap::new();
    for entry in layout
        .elements
        .iter()
        .filter(|element| element.is_an_entry() && has_content(element))
    {
        *kept_entries.entry((entry.parent, entry.path)).or_insert(0) += 1;
    }

    let mut seen_lists = HashSet::new();
    for (index, element) in layout.elements.iter().enumerate() {
        let kept_alike = kept_entries
            .get(&(element.parent, element.path))
            .copied()
            .unwrap_or(0);
        let is_in_a_kept_list = kept_alike * 2 > element.alike;
        let is_a_post = element.names.has(Name::Comment)
            || (element.names.has(Name::Post) && element.alike > 1);
        if has_content(element) && (is_in_a_kept_list || is_a_post) {
            keep_details(layout, index, kept);
            if is_in_a_kept_list && seen_lists.insert((element.parent, element.path)) {
                keep_column_headings(layout, index, kept);
            }
        } else if is_in_a_kept_list && is_uniform(layout, element) {
            kept[element.blocks.clone()].fill(true);
        }
    }
}

/// A list that is drawn as a table has a row of single words before its first entry, without which
/// the entries' numbers mean nothing.
fn keep_column_headings(layout: &Layout<'_>, first: usize, kept: &mut [bool]) {
    let entry = &layout.elements[first].blocks;
    let is_a_number = |block: &Block<'_>| block.wording.digit_share > 0. && block.words() <= 1.;
    if entry.len() > HEAD_OF_AN_ENTRY
        || !entry
            .clone()
            .any(|index| kept[index] && is_a_number(&layout.blocks[index]))
    {
        return;
    }
    let is_a_heading = |index: &usize| {
        let block = &layout.blocks[*index];
        block.words() <= 3. && block.linked == 0 && layout.tag_of(block) != "button"
    };
    let row = (0..entry.start)
        .rev()
        .take(entry.len())
        .take_while(is_a_heading);
    let count = row.count();
    if count > 1 {
        kept[entry.start - count..entry.start].fill(true);
    }
}

/// Keeps the name and the price of each thing that a page offers, where it lists many. The model
/// may pass over such a list for the prose that a shop puts under it.
pub fn keep_offers(layout: &Layout<'_>, kept: &mut [bool]) {
    let names = names_outside_content(layout, &kept_words(layout, kept));
    let prices = Sums::of(
        layout
            .blocks
            .iter()
            .map(|block| block.wording.has_a_price.into()),
    );
    let mut lists: HashMap<u64, Vec<usize>> = HashMap::new();
    for (index, element) in layout.elements.iter().enumerate() {
        let is_an_offer = element.is_an_entry()
            && element.blocks.len() <= HEAD_OF_AN_ENTRY
            && element.pictures > 0
            && prices.over(&element.blocks) > 0.;
        if is_an_offer && !names[index].has_any(&CLUTTER) && !names[index].has(Name::Header) {
            lists.entry(element.path).or_default().push(index);
        }
    }
    for offers in lists
        .into_values()
        .filter(|offers| offers.len() >= FEWEST_OFFERS)
    {
        for offer in offers {
            keep_details(layout, offer, kept);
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

/// Keeps an entry's author, date, price and title.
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
    keep_first(&|block, names| {
        let looks_like_one = block.wording.has_a_date && block.words() <= LONGEST_DATE;
        names.has(Name::Date) || (looks_like_one && !names.has(Name::Profile))
    });
    // Where nothing is named, a product's name is its longest link, and a post starts with its
    // author.
    let blocks = head.clone().map(|index| (index, &layout.blocks[index]));
    let longest_link = blocks
        .max_by_key(|(_, block)| block.linked)
        .filter(|(_, block)| block.linked > 0);
    let has_a_price = layout.blocks[head.clone()]
        .iter()
        .any(|block| block.wording.has_a_price);
    match longest_link {
        _ if has_an_author || has_a_title => {}
        Some((index, _)) if has_a_price => kept[index] = true,
        _ => {
            let is_a_control = |names: Names| names.has_any(&CLUTTER) || names.has(Name::Control);
            keep_first(&|block, names| !is_a_control(names) && block.wording.digit_share < 0.5);
        }
    }
    keep_prices(layout, head, kept);
}

/// Keeps the name and the prices of a page's one product.
pub fn complete_the_product(layout: &Layout<'_>, hints: &Hints, kept: &mut [bool]) {
    if let Some(name) = layout.headline(&hints.title) {
        kept[name] = true;
        keep_prices(layout, name + 1..kept.len().min(name + PRICE_REACH), kept);
    }
}

/// Keeps the first price with those beside it, since it may be the one that no longer holds.
fn keep_prices(layout: &Layout<'_>, among: Range<usize>, kept: &mut [bool]) {
    let is_a_price = |index: &usize| {
        let block = &layout.blocks[*index];
        block.wording.has_a_price && block.words() <= LONGEST_DETAIL
    };
    let from_the_first = among.skip_while(|index| !is_a_price(index));
    for index in from_the_first.take(PRICES_TOGETHER).filter(is_a_price) {
        kept[index] = true;
    }
}
