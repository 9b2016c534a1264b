//! Chooses the blocks that the model takes for content.

use std::collections::HashMap;

use super::features::Features;
use super::layout::Layout;
use super::model::MODEL;

/// Above 1, since mending only adds to what is chosen here.
const STRICTNESS: f32 = 1.1;

pub fn choose(layout: &Layout<'_>, features: &Features<'_>) -> Vec<bool> {
    let mut row = Vec::new();
    let chances: Vec<_> = (0..layout.blocks.len())
        .map(|index| {
            row.clear();
            features.describe(index, &mut row);
            MODEL.chance(&row)
        })
        .collect();
    let chances = by_template(layout, &chances);
    let least = least_chance(layout, &chances) * STRICTNESS;
    chances.iter().map(|chance| *chance >= least).collect()
}

/// Blocks that one template made share one chance. So the paragraphs of a text, the posts of a
/// thread and the prices of a list are kept or left out together, and never one here and there.
fn by_template(layout: &Layout<'_>, chances: &[f32]) -> Vec<f32> {
    let path_of = |index: usize| layout.elements[layout.blocks[index].line].path;
    let mut sums: HashMap<u64, (f32, f32)> = HashMap::new();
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
