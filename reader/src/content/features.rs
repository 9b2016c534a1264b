//! Describes each block in numbers, for the model: its own text, its neighbours, the parts of the
//! page that it is in, the blocks that the same template made, and the page as a whole.

use std::collections::{HashMap, HashSet};
use std::fmt::Debug;
use std::ops::Range;

use super::Hints;
use super::layout::{Block, Layout};
use super::names::{self, Name};
use super::sums::{Sums, ratio};
use crate::markup::heading_level;

/// A block is described by the smallest part around it that has this many words.
const SURROUNDINGS: [(&str, f32); 3] = [("near", 25.), ("around", 120.), ("wide", 500.)];
/// A block with this many words outside links counts as prose.
const PROSE_WORDS: f32 = 12.;

/// Takes a block's features one by one. The model needs their values, and training their names.
pub trait Row {
    fn add(&mut self, group: &str, name: impl Debug, value: f32);
}

impl Row for Vec<f32> {
    fn add(&mut self, _: &str, _: impl Debug, value: f32) {
        self.push(value);
    }
}

impl Row for Vec<String> {
    fn add(&mut self, group: &str, name: impl Debug, _: f32) {
        self.push(format!("{group}: {name:?}").replace('"', ""));
    }
}

/// The blocks that one template made.
#[derive(Default)]
struct Template<'a> {
    count: f32,
    words: f32,
    linked: f32,
    texts: HashSet<&'a str>,
}

/// What an element knows of the elements around it.
#[derive(Clone, Copy)]
struct Context {
    /// For each name, the share of the page's words outside the nearest element that has it. The
    /// name of a wrapper around everything thus counts for nothing.
    named: [f32; names::ALL.len()],
    /// The nearest element with each size of `SURROUNDINGS`.
    surroundings: [usize; SURROUNDINGS.len()],
    /// The nearest entry of a list that has several blocks.
    entry: Option<usize>,
    /// The nearest element that also holds the headline.
    with_headline: usize,
    depth: f32,
}

pub struct Features<'a> {
    layout: &'a Layout<'a>,
    hints: &'a Hints,
    in_article: &'a [bool],
    words: Sums,
    linked: Sums,
    prose: Sums,
    frame_words: Sums,
    prices: Sums,
    article_words: Sums,
    contexts: Vec<Context>,
    templates: HashMap<u64, Template<'a>>,
    /// For each text, the first block that has it and how many do.
    texts: HashMap<&'a str, (usize, f32)>,
    /// For each block, the last heading at or before it.
    headings: Vec<Option<usize>>,
    headline: usize,
    /// From the article's first block to its last.
    article: Range<usize>,
}

impl<'a> Features<'a> {
    pub fn of(layout: &'a Layout<'a>, hints: &'a Hints, in_article: &'a [bool]) -> Self {
        let sums = |value: fn(&Block<'_>) -> f32| Sums::of(layout.blocks.iter().map(value));
        let marked = layout.blocks.iter().zip(in_article);
        let mut features = Self {
            layout,
            hints,
            in_article,
            words: sums(|block| block.words()),
            linked: sums(|block| block.words() * block.link_share()),
            prose: sums(prose_in),
            frame_words: sums(|block| block.wording.frame_words),
            prices: sums(|block| block.wording.has_a_price.into()),
            article_words: Sums::of(marked.map(|(block, is_in)| block.words() * f32::from(*is_in))),
            contexts: Vec::new(),
            templates: HashMap::new(),
            texts: HashMap::new(),
            headings: Vec::new(),
            headline: layout.headline(&hints.title).unwrap_or(0),
            article: span_of(in_article),
        };
        features.contexts = features.contexts();

        let mut heading = None;
        for (index, block) in layout.blocks.iter().enumerate() {
            let path = layout.elements[block.line].path;
            let template = features.templates.entry(path).or_default();
            template.count += 1.;
            template.words += block.words();
            template.linked += block.words() * block.link_share();
            template.texts.insert(&block.text);
            features.texts.entry(&block.text).or_insert((index, 0.)).1 += 1.;
            heading = heading_level(layout.tag_of(block))
                .map(|_| index)
                .or(heading);
            features.headings.push(heading);
        }
        features
    }

    fn contexts(&self) -> Vec<Context> {
        let start = Context {
            named: [0.; names::ALL.len()],
            surroundings: [0; SURROUNDINGS.len()],
            entry: None,
            with_headline: 0,
            depth: 0.,
        };
        self.layout.inherit(start, |index, outer| {
            let element = &self.layout.elements[index];
            let mut context = *outer;
            if element.blocks.is_empty() {
                return context;
            }
            let words = self.words.over(&element.blocks);
            let share = ratio(words, self.words.total());
            for name in names::ALL
                .into_iter()
                .filter(|name| element.names.has(*name))
            {
                context.named[name as usize] = 1. - share;
            }
            for (nearest, (_, size)) in context.surroundings.iter_mut().zip(SURROUNDINGS) {
                if words >= size && element.blocks.len() > 1 {
                    *nearest = index;
                }
            }
            if element.is_an_entry() && element.blocks.len() > 1 {
                context.entry = Some(index);
            }
            if element.blocks.contains(&self.headline) {
                context.with_headline = index;
            }
            context.depth += 1.;
            context
        })
    }

    pub fn describe(&self, index: usize, row: &mut impl Row) {
        let block = &self.layout.blocks[index];
        let context = &self.contexts[block.holder];
        self.describe_text(index, row);
        self.describe_place(index, context, row);
        self.describe_template(block, context, row);
        self.describe_page(row);

        for (group, blocks) in [
            ("previous", index.saturating_sub(1)..index),
            ("next", index + 1..index + 2),
            ("before", index.saturating_sub(6)..index),
            ("after", index + 1..index + 7),
        ] {
            self.describe_run(group, &blocks, row);
        }
        for (element, (group, _)) in context.surroundings.into_iter().zip(SURROUNDINGS) {
            self.describe_part(group, element, index, row);
        }
        for name in names::ALL {
            let is_inside = block.inner_names.has(name)
                && matches!(name, Name::Author | Name::Date | Name::Price);
            let share = if is_inside {
                1.
            } else {
                context.named[name as usize]
            };
            row.add("named", name, share);
        }
    }

    fn describe_text(&self, index: usize, row: &mut impl Row) {
        let block = &self.layout.blocks[index];
        let wording = block.wording;
        let tag = self.layout.tag_of(block);
        let (first, copies) = self.texts[block.text.as_str()];
        let mut add = |name: &str, value| row.add("own", name, value);
        add("words", wording.words);
        add("links", block.link_share());
        add("bold", block.bold_share());
        add("frame words", wording.frame_words / wording.words);
        add("marks", wording.sentence_marks / wording.words);
        add("sentence", wording.ends_a_sentence.into());
        add("digits", wording.digit_share);
        add("capitals", wording.capital_share);
        add("price", wording.has_a_price.into());
        add("date", wording.has_a_date.into());
        add("heading", heading_level(tag).unwrap_or(7) as f32);
        add("paragraph", (tag == "p").into());
        add("item", matches!(tag, "li" | "dt" | "dd").into());
        add("table or code", matches!(tag, "table" | "pre").into());
        add("copies", copies);
        add("repeat", (first != index).into());
        add("in article", self.in_article[index].into());
    }

    fn describe_place(&self, index: usize, context: &Context, row: &mut impl Row) {
        let heading = self.headings[index].map(|heading| &self.layout.blocks[heading]);
        let since_heading = self.headings[index].unwrap_or(0)..index;
        let with_headline = &self.layout.elements[context.with_headline].blocks;
        let before_headline = self.words.share(&(0..self.headline));
        let mut add = |name: &str, value| row.add("place", name, value);
        add("words before", self.words.share(&(0..index)));
        add("prose before", self.prose.share(&(0..index)));
        add("prose after", self.prose.over(&(index + 1..usize::MAX)));
        add("blocks from headline", index as f32 - self.headline as f32);
        add(
            "words from headline",
            self.words.share(&(0..index)) - before_headline,
        );
        add(
            "prose from headline",
            self.prose.over(&(self.headline.min(index)..index)),
        );
        add("part with headline", self.words.share(with_headline));
        add("depth", context.depth);
        add("before article", (index < self.article.start).into());
        add("after article", (index >= self.article.end).into());
        add("words since heading", self.words.over(&since_heading));
        add(
            "frame words in heading",
            heading.map_or(-1., |heading| heading.wording.frame_words / heading.words()),
        );
    }

    fn describe_template(&self, block: &Block<'_>, context: &Context, row: &mut impl Row) {
        let template = &self.templates[&self.layout.elements[block.line].path];
        let mut add = |name: &str, value| row.add("template", name, value);
        add("count", template.count);
        add("words", template.words / template.count);
        add("links", template.linked / template.words);
        add("variety", template.texts.len() as f32 / template.count);
        add("share", template.words / self.words.total());

        let entry = context.entry.map(|entry| &self.layout.elements[entry]);
        let blocks = entry.map_or(0..0, |entry| entry.blocks.clone());
        let list = entry.map_or(0..0, |entry| {
            self.layout.elements[entry.parent].blocks.clone()
        });
        let mut add = |name: &str, value| row.add("entry", name, value);
        add("count", entry.map_or(0., |entry| entry.alike as f32));
        add("pictures", entry.map_or(-1., |entry| entry.pictures as f32));
        add("words", self.words.over(&blocks));
        add("prices", self.prices.over(&blocks));
        add("own share", ratio(block.words(), self.words.over(&blocks)));
        add("list's share", self.words.share(&list));
    }

    fn describe_page(&self, row: &mut impl Row) {
        let mut add = |name: &str, value| row.add("page", name, value);
        add("prose", self.prose.total());
        add(
            "prose in article",
            ratio(self.article_words.total(), self.prose.total()),
        );
        add("article's words", self.article_words.total());
        add(
            "article's density",
            ratio(self.article_words.total(), self.words.over(&self.article)),
        );
        add(
            "article's prose",
            ratio(
                self.prose.over(&self.article),
                self.words.over(&self.article),
            ),
        );
        add("article", self.hints.is_article.into());
        add("story", self.hints.is_story.into());
        add("product", self.hints.is_product.into());
        add("thread", self.hints.is_thread.into());
    }

    fn describe_run(&self, group: &str, blocks: &Range<usize>, row: &mut impl Row) {
        let words = self.words.over(blocks);
        row.add(group, "words", words);
        row.add(group, "links", ratio(self.linked.over(blocks), words));
        row.add(
            group,
            "frame words",
            ratio(self.frame_words.over(blocks), words),
        );
        row.add(
            group,
            "in article",
            ratio(self.article_words.over(blocks), words),
        );
    }

    fn describe_part(&self, group: &str, element: usize, index: usize, row: &mut impl Row) {
        let element = &self.layout.elements[element];
        let blocks = &element.blocks;
        let count = blocks.len() as f32;
        let words = self.words.over(blocks);
        self.describe_run(group, blocks, row);
        row.add(group, "words in a block", words / count);
        row.add(group, "prose", self.prose.over(blocks) / words);
        row.add(group, "share of prose", self.prose.share(blocks));
        row.add(group, "pictures", element.pictures as f32 / count);
        row.add(group, "prices", self.prices.over(blocks) / count);
        row.add(group, "place", (index - blocks.start) as f32 / count);
    }
}

/// From the first block that is marked to the last.
pub fn span_of(marks: &[bool]) -> Range<usize> {
    let first = marks.iter().position(|is_marked| *is_marked);
    let last = marks.iter().rposition(|is_marked| *is_marked);
    first
        .zip(last)
        .map_or(0..0, |(first, last)| first..last + 1)
}

fn prose_in(block: &Block<'_>) -> f32 {
    let unlinked = block.words() * (1. - block.link_share());
    if unlinked >= PROSE_WORDS {
        unlinked
    } else {
        0.
    }
}
