//! A page as blocks of text, each of which is kept or left out as a whole: a paragraph, a
//! heading, an item of a list, a whole table or a whole piece of code.

use std::collections::HashMap;
use std::ops::Range;

use dom_query::{Document as Dom, LocalName, NodeRef};

use super::cutter;
use super::names::Names;
use super::wording::{Wording, bare};

/// This many elements of one shape under one parent are the entries of a list.
const FEWEST_ENTRIES: usize = 3;

/// Both lists are in the page's order, and the first element is the body.
#[derive(Default)]
pub struct Layout<'a> {
    pub elements: Vec<Element<'a>>,
    pub blocks: Vec<Block<'a>>,
}

pub struct Element<'a> {
    pub node: NodeRef<'a>,
    pub tag: LocalName,
    /// The body is its own parent.
    pub parent: usize,
    pub names: Names,
    /// The blocks that have text in it. Without any, the range is empty and starts at the next.
    pub blocks: Range<usize>,
    pub pictures: usize,
    /// A hash of its tag and its first class.
    pub shape: u64,
    /// A hash of the shapes on the way down to it. Elements that one template made have the same.
    pub path: u64,
    /// How many elements with text under its parent have its path, itself included.
    pub alike: usize,
}

pub struct Block<'a> {
    /// The innermost element that holds all its text.
    pub holder: usize,
    /// The innermost element around it that starts a line.
    pub line: usize,
    pub text_nodes: Vec<NodeRef<'a>>,
    /// The names of the elements inside it.
    pub inner_names: Names,
    /// Its text on one line.
    pub text: String,
    pub wording: Wording,
    /// How many bytes of its text are in links, and how many are bold.
    pub linked: usize,
    pub bold: usize,
}

impl Block<'_> {
    pub fn words(&self) -> f32 {
        self.wording.words
    }

    pub fn link_share(&self) -> f32 {
        self.linked as f32 / self.text.len() as f32
    }

    pub fn bold_share(&self) -> f32 {
        self.bold as f32 / self.text.len() as f32
    }
}

impl Element<'_> {
    pub fn is_an_entry(&self) -> bool {
        self.alike >= FEWEST_ENTRIES
    }
}

impl<'a> Layout<'a> {
    pub fn of_page(page: &'a Dom) -> Self {
        let mut layout = page.body().map(cutter::cut).unwrap_or_default();
        for block in &mut layout.blocks {
            block.wording = Wording::of(&block.text);
        }
        layout.count_alike();
        layout
    }

    /// The element, then its parent, and so on up to the body.
    pub fn upwards(&self, element: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(element), |index| {
            (*index > 0).then(|| self.elements[*index].parent)
        })
    }

    pub fn tag_of(&self, block: &Block<'_>) -> &str {
        &self.elements[block.line].tag
    }

    /// The heading that the page's title repeats, or else its first main heading.
    pub fn headline(&self, title: &str) -> Option<usize> {
        let title = bare(title);
        let is_in_title = |block: &Block<'_>| {
            let text = bare(&block.text);
            text.len() * 3 > title.len() && title.contains(&text)
        };
        let with_tag = |tags: &'static [&str]| {
            let blocks = self.blocks.iter().enumerate();
            blocks.filter(move |(_, block)| tags.contains(&self.tag_of(block)))
        };
        let found = with_tag(&["h1"]).find(|(_, block)| is_in_title(block));
        let found = found.or_else(|| with_tag(&["h1"]).next());
        let found = found.or_else(|| with_tag(&["h2", "h3"]).find(|(_, block)| is_in_title(block)));
        found.map(|(index, _)| index)
    }

    /// Gives each element a value that is made from its parent's. The body's parent has `start`.
    pub fn inherit<T: Clone>(&self, start: T, mut derive: impl FnMut(usize, &T) -> T) -> Vec<T> {
        let mut values: Vec<T> = Vec::with_capacity(self.elements.len());
        for (index, element) in self.elements.iter().enumerate() {
            let value = derive(index, values.get(element.parent).unwrap_or(&start));
            values.push(value);
        }
        values
    }

    fn count_alike(&mut self) {
        let mut counts = HashMap::new();
        for element in self
            .elements
            .iter()
            .filter(|element| !element.blocks.is_empty())
        {
            *counts.entry((element.parent, element.path)).or_default() += 1;
        }
        for element in self
            .elements
            .iter_mut()
            .filter(|element| !element.blocks.is_empty())
        {
            element.alike = counts[&(element.parent, element.path)];
        }
    }
}
