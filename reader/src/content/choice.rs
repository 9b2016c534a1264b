//! Chooses the blocks that the model takes for content.

use std::collections::HashMap;

use super::Hints;
use super::features::Features;
use super::layout::Layout;
use super::model::MODEL;
use super::names::{CLUTTER, Name, Names};

/// Above 1, since mending only adds to what is chosen here.
const STRICTNESS: f32 = 1.1;

pub fn choose(layout: &Layout<'_>, hints: &Hints, features: &Features<'_>) -> Vec<bool> {
    let is_small_print = small_print(layout, hints);
    let mut row = Vec::new();
    let mut chances = vec![0.; layout.blocks.len()];
    for (index, block) in layout.blocks.iter().enumerate() {
        if !is_small_print[block.holder] {
            row.clear();
            features.describe(index, &mut row);
            chances[index] = MODEL.chance(&row);
        }
    }
    let chances = by_template(layout, &chances);
    let least = least_chance(layout, &chances) * STRICTNESS;
    chances.iter().map(|chance| *chance > least).collect()
}

/// Says for each element whether it is in the page's footer or its notice about cookies. Either may
/// have more prose than the content, and so would mislead the model.
fn small_print(layout: &Layout<'_>, hints: &Hints) -> Vec<bool> {
    let headline = layout.headline(&hints.title);
    let is_in_content = layout.inherit(false, |index, outer| {
        let element = &layout.elements[index];
        *outer
            || element.is_an_entry() && element.names.has(Name::Post)
            || matches!(&*element.tag, "main" | "article" | "blockquote")
    });
    layout.inherit(false, |index, outer| {
        let element = &layout.elements[index];
        let is_named = &*element.tag == "footer" || element.names.has(Name::Consent);
        // Without a headline, nothing shows that the content is elsewhere.
        let is_apart = headline.is_some_and(|headline| !element.blocks.contains(&headline));
        *outer || (is_named && is_apart && !is_in_content[index])
    })
}

/// Blocks that one template made share one chance. So the paragraphs of a text, the posts of a
/// thread and the prices of a list are kept or left out together, and never one here and there.
fn by_template(layout: &Layout<'_>, chances: &[f32]) -> Vec<f32> {
    // A sidebar may have the same tags as the content, and differ only in its id.
    let names = layout.inherit(Names::default(), |index, outer| {
        outer.with(layout.elements[index].names)
    });
    let path_of = |index: usize| {
        let line = layout.blocks[index].line;
        (
            layout.elements[line].path,
            CLUTTER.map(|name| names[line].has(name)),
        )
    };
    let mut sums: HashMap<_, (f32, f32)> = HashMap::new();
    for (index, (block, chance)) in layout.blocks.iter().zip(chances).enumerate() {
        let (expected, words) = sums.entry(path_of(index)).or_default();
        *expected += chance * block.words();
        *words += block.words();
    }
    let mean = |index| {
        let (expected, words) = sums[&path_of(index)];
        expected / words
    };
    (0..chances.len()).map(mean).collect()
}

/// The threshold that gives the best F1 is half of that F1 (Lipton, Elkan and Naryanaswamy, 2014).
/// A page on which the model is unsure of everything thus keeps more, and not nothing.
fn least_chance(layout: &Layout<'_>, chances: &[f32]) -> f32 {
    let words = layout.blocks.iter().map(|block| block.words());
    let mut blocks: Vec<_> = chances.iter().copied().zip(words).collect();
    blocks.sort_by(|one, other| other.0.total_cmp(&one.0));
    let all_content: f32 = blocks.iter().map(|(chance, words)| chance * words).sum();

    let mut content = 0.;
    let mut kept = 0.;
    let mut best: f32 = 0.;
    for (chance, words) in blocks {
        content += chance * words;
        kept += words;
        best = best.max(content / (kept + all_content));
    }
    best
}
