//! Tells the reader what a page has besides the content that they were given.

use std::collections::HashSet;

use super::Hints;
use super::layout::{Element, Layout};
use super::mending::{kept_words, names_outside_content};
use super::names::{FRAME, Name, Names};

/// What was left out is told from this share of the page's words on, menus aside.
const LARGE_SHARE: f32 = 0.15;
/// Fewer words than this are not worth a mention.
const FEWEST_WORDS: f32 = 15.;
/// A comment has a block of at least this many words, and its author's line does not.
const WORDS_OF_A_COMMENT: f32 = 4.;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Comments,
    Reviews,
    Related,
    Sidebars,
    Other,
    Frame,
}

const KINDS: [Kind; 6] = [
    Kind::Comments,
    Kind::Reviews,
    Kind::Related,
    Kind::Sidebars,
    Kind::Other,
    Kind::Frame,
];

impl Kind {
    fn of(names: Names, hints: &Hints, has_comments: bool) -> Self {
        if names.has(Name::Related) {
            Self::Related
        } else if names.has(Name::Comment) && !has_comments {
            Self::Comments
        } else if names.has_any(&FRAME) {
            Self::Frame
        } else if names.has(Name::Review) && hints.is_product {
            Self::Reviews
        } else if names.has(Name::Sidebar) {
            Self::Sidebars
        } else {
            Self::Other
        }
    }
}

/// A sentence, if a large share of the page's text was left out, or comments, or any text
/// that has no name to show that it does not matter.
pub fn tell(layout: &Layout<'_>, hints: &Hints, kept: &[bool]) -> Option<String> {
    let kept_words = kept_words(layout, kept);
    let names = names_outside_content(layout, &kept_words);
    // Where the comments were kept, what is left of them is their buttons and their form.
    let headline = layout.headline(&hints.title).unwrap_or(0);
    let is_a_kept_comment = |element: &Element<'_>| {
        element.names.has(Name::Comment)
            && !element.blocks.contains(&headline)
            && kept_words.over(&element.blocks) > 0.
    };
    let has_comments = layout.elements.iter().any(is_a_kept_comment);
    let mut words = [0.; KINDS.len()];
    let mut left_out = [const { Vec::new() }; KINDS.len()];
    for (index, block) in layout
        .blocks
        .iter()
        .enumerate()
        .filter(|(index, _)| !kept[*index])
    {
        let kind = Kind::of(names[block.holder], hints, has_comments) as usize;
        words[kind] += block.words();
        left_out[kind].push(index);
    }

    let comments = count_entries(layout, &left_out[Kind::Comments as usize], Name::Comment);
    let all: f32 = words.iter().sum();
    let without_frame = all - words[Kind::Frame as usize];
    let is_large = without_frame >= FEWEST_WORDS
        && without_frame >= (without_frame + kept_words.total()) * LARGE_SHARE;
    let is_most = all >= FEWEST_WORDS && all > kept_words.total();
    if !is_large && !is_most && comments < 2 && words[Kind::Other as usize] < FEWEST_WORDS {
        return None;
    }

    let reviews = count_entries(layout, &left_out[Kind::Reviews as usize], Name::Review);
    let counted = |count, things: &str| {
        if count > 1 {
            format!("{count} {things}")
        } else {
            things.into()
        }
    };
    let is_told = |kind: &Kind| {
        words[*kind as usize] >= FEWEST_WORDS || (*kind == Kind::Comments && comments > 1)
    };
    let parts: Vec<String> = KINDS
        .into_iter()
        .filter(is_told)
        .map(|kind| match kind {
            Kind::Comments => counted(comments, "comments"),
            Kind::Reviews => counted(reviews, "reviews"),
            Kind::Related => "related pages".into(),
            Kind::Sidebars => "sidebars".into(),
            Kind::Other => format!("{:.0} words of other text", words[kind as usize]),
            Kind::Frame => "menus, headers and footers".into(),
        })
        .collect();
    let parts = if parts.is_empty() {
        "small parts".into()
    } else {
        parts.join(", ")
    };
    let share = 100. * all / (all + kept_words.total());
    Some(format!(
        "Left out: {parts} ({share:.0}% of the page's words)."
    ))
}

/// Counts the comments or reviews that these blocks are in. Each is an element that has the class
/// of the first one's outermost entry, so that replies inside replies count too.
fn count_entries(layout: &Layout<'_>, blocks: &[usize], name: Name) -> usize {
    let is_inside = layout.inherit(false, |index, outer| {
        *outer || layout.elements[index].names.has(name)
    });
    let outermost = layout.inherit(None, |index, outer: &Option<usize>| {
        let element = &layout.elements[index];
        let is_one = is_inside[index]
            && element.alike > 1
            && (element.names.has(name) || element.blocks.len() > 1);
        outer.or(is_one.then_some(index))
    });
    let with_text = blocks.iter().map(|index| &layout.blocks[*index]);
    let with_text: Vec<_> = with_text
        .filter(|block| block.words() >= WORDS_OF_A_COMMENT)
        .collect();
    let Some(first) = with_text.iter().find_map(|block| outermost[block.holder]) else {
        return 0;
    };

    let shape = layout.elements[first].shape;
    let nearest = layout.inherit(None, |index, outer| {
        let is_one = is_inside[index] && layout.elements[index].shape == shape;
        if is_one { Some(index) } else { *outer }
    });
    let entries: HashSet<_> = blocks
        .iter()
        .filter_map(|index| nearest[layout.blocks[*index].holder])
        .collect();
    entries.len()
}
