//! Goes through a page once, and notes its elements and its blocks of text.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

use dom_query::NodeRef;

use super::layout::{Block, Element, Layout};
use super::names::Names;
use super::wording::Wording;
use crate::markup::{heading_level, is_block, with_text};

/// What text takes from the elements around it.
#[derive(Clone, Copy, Default)]
struct Around {
    element: usize,
    line: usize,
    is_link: bool,
    is_bold: bool,
    /// It is in a table or in code, which is never cut up.
    is_whole: bool,
    is_in_a_sentence: bool,
    is_in_a_heading: bool,
}

struct Cutter<'a> {
    layout: Layout<'a>,
    /// Whether further text goes on with the last block.
    is_in_a_block: bool,
    needs_a_space: bool,
}

pub fn cut(body: NodeRef<'_>) -> Layout<'_> {
    let mut cutter = Cutter {
        layout: Layout::default(),
        is_in_a_block: false,
        needs_a_space: false,
    };
    cutter.add_element(body, Around::default());
    cutter.layout
}

impl<'a> Cutter<'a> {
    fn add_element(&mut self, node: NodeRef<'a>, outer: Around) {
        let Some(index) = self.push_element(node, outer) else {
            return;
        };
        let tag = self.layout.elements[index].tag.clone();
        let is_a_button = &*tag == "button" && !outer.is_in_a_sentence;
        let starts_a_line = (is_block(&tag) || is_a_button) && !outer.is_whole;
        let around = Around {
            element: index,
            line: if starts_a_line { index } else { outer.line },
            is_link: outer.is_link || &*tag == "a",
            is_bold: outer.is_bold || matches!(&*tag, "b" | "strong"),
            is_whole: outer.is_whole || matches!(&*tag, "table" | "pre" | "math"),
            is_in_a_heading: outer.is_in_a_heading || heading_level(&tag).is_some(),
            is_in_a_sentence: matches!(&*tag, "p" | "summary" | "dt")
                || heading_level(&tag).is_some()
                || (outer.is_in_a_sentence && !starts_a_line),
        };

        self.is_in_a_block &= !starts_a_line;
        self.needs_a_space |= is_block(&tag) || matches!(&*tag, "br" | "td" | "th");
        for child in node.children_it(false) {
            if with_text(&child, |text| self.add_text(child, text, around)).is_none() {
                self.add_element(child, around);
            }
        }
        self.is_in_a_block &= !starts_a_line;

        let Layout { elements, blocks } = &mut self.layout;
        if elements[index].blocks.is_empty() {
            elements[index].blocks = blocks.len()..blocks.len();
        }
        if index > 0 {
            let inner = elements[index].blocks.clone();
            elements[outer.element].pictures += elements[index].pictures;
            elements[outer.element].take_in(inner);
        }
    }

    fn push_element(&mut self, node: NodeRef<'a>, outer: Around) -> Option<usize> {
        let parent = outer.element;
        let markup = node.element_ref()?;
        let tag = markup.name.local.clone();
        let elements = &mut self.layout.elements;
        let outer_path = elements.get(parent).map_or(0, |parent| parent.path);
        let shape = shape_of(&tag, &markup.class().unwrap_or_default());
        elements.push(Element {
            node,
            parent,
            // The body's classes describe the whole page, such as `has-sidebar`. An id inside a
            // heading is made from its words, which may be "Share" or "Comments".
            names: if &*tag == "body" || outer.is_in_a_heading && markup.has_attr("id") {
                Names::default()
            } else {
                Names::of(&markup)
            },
            blocks: 0..0,
            pictures: usize::from(&*tag == "img"),
            shape,
            path: hash_of((outer_path, shape)),
            alike: 0,
            tag,
        });
        Some(elements.len() - 1)
    }

    fn add_text(&mut self, node: NodeRef<'a>, text: &str, around: Around) {
        self.needs_a_space |= text.starts_with(char::is_whitespace);
        if text.trim().is_empty() {
            return;
        }
        let Layout { elements, blocks } = &mut self.layout;
        if !self.is_in_a_block {
            blocks.push(Block {
                holder: around.element,
                line: around.line,
                text_nodes: Vec::new(),
                inner_names: Names::default(),
                text: String::new(),
                wording: Wording::default(),
                linked: 0,
                bold: 0,
            });
            self.is_in_a_block = true;
        }
        let index = blocks.len() - 1;
        elements[around.element].take_in(index..index + 1);

        let block = &mut blocks[index];
        let start = block.text.len();
        for word in text.split_whitespace() {
            if self.needs_a_space && !block.text.is_empty() {
                block.text.push(' ');
            }
            block.text.push_str(word);
            self.needs_a_space = true;
        }
        self.needs_a_space = text.ends_with(char::is_whitespace);
        let added = block.text.len() - start;
        block.linked += if around.is_link { added } else { 0 };
        block.bold += if around.is_bold { added } else { 0 };
        block.text_nodes.push(node);

        // A parent comes before its children, so stepping up from the later one finds the element
        // that holds both.
        let mut other = around.element;
        while block.holder != other {
            let later = if block.holder > other {
                &mut block.holder
            } else {
                &mut other
            };
            block.inner_names = block.inner_names.with(elements[*later].names);
            *later = elements[*later].parent;
        }
    }
}

impl Element<'_> {
    fn take_in(&mut self, blocks: Range<usize>) {
        if self.blocks.is_empty() {
            self.blocks = blocks;
        } else if !blocks.is_empty() {
            self.blocks.end = blocks.end;
        }
    }
}

/// Only the first class counts, without its digits, since later ones and numbers tell one entry
/// from the next.
fn shape_of(tag: &str, classes: &str) -> u64 {
    let class = classes.split_ascii_whitespace().next().unwrap_or_default();
    hash_of((tag, class.split(|sign: char| sign.is_ascii_digit()).next()))
}

fn hash_of(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
