//! Removes from the page the blocks that were not kept, with their pictures and wrappers.

use super::layout::Layout;
use super::mending::kept_words;
use crate::write::item_numbers;

pub fn prune(layout: &Layout<'_>, kept: &[bool]) {
    let words = kept_words(layout, kept);
    layout.inherit(false, |index, is_settled| {
        let element = &layout.elements[index];
        if *is_settled {
            return true;
        }
        if element.blocks.is_empty() {
            if !stands_by_content(layout, kept, index) {
                element.node.remove_from_parent();
            }
            return true;
        }
        if words.over(&element.blocks) == 0. {
            element.node.remove_from_parent();
            return true;
        }

        let is_whole = !kept[element.blocks.clone()].contains(&false);
        if !is_whole && &*element.tag == "ol" {
            // The items that stay keep their numbers.
            for (item, number) in item_numbers(&element.node) {
                item.set_attr("value", &number.to_string());
            }
        }
        is_whole
    });

    for (block, _) in layout
        .blocks
        .iter()
        .zip(kept)
        .filter(|(_, is_kept)| !**is_kept)
    {
        for node in &block.text_nodes {
            node.remove_from_parent();
        }
    }
}

/// An element without text, such as a picture, stays if the text beside it does.
fn stands_by_content(layout: &Layout<'_>, kept: &[bool], index: usize) -> bool {
    let element = &layout.elements[index];
    let siblings = &layout.elements[element.parent].blocks;
    let next = element.blocks.start;
    let neighbours = [next.checked_sub(1), Some(next)].into_iter().flatten();
    let mut neighbours = neighbours.filter(|block| siblings.contains(block));
    !element.names.has_any(&super::names::FRAME) && neighbours.any(|block| kept[block])
}
