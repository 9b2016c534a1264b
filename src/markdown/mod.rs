//! Markdown as blocks that any face can draw. Markup in it stays text, and in a reply only web
//! addresses become links.

mod blocks;
mod citations;
mod colours;
mod formulas;

use serde::{Deserialize, Serialize};
use url::Url;

pub use self::colours::{Token, Tokens};

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
pub struct Document {
    pub blocks: Vec<Block>,
    /// The sources that it cites, in the order of their numbers.
    pub sources: Vec<Source>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Source {
    /// This is 0 for a page that has no number.
    pub number: usize,
    pub title: String,
    pub address: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Block {
    Paragraph {
        inlines: Vec<Inline>,
    },
    Heading {
        level: u8,
        inlines: Vec<Inline>,
    },
    Code {
        /// It is empty if the block names none.
        language: String,
        text: String,
        /// This is empty until [`Document::colour_code`] has been called.
        #[serde(skip)]
        tokens: Tokens,
    },
    Quote {
        blocks: Vec<Block>,
    },
    /// With no `start`, it has bullets.
    List {
        start: Option<u64>,
        items: Vec<Vec<Block>>,
        /// For each item that is a task, whether it is done.
        ticks: Vec<Option<bool>>,
    },
    /// The first row is its head.
    Table {
        rows: Vec<Vec<Vec<Inline>>>,
        columns: Vec<Alignment>,
    },
    Rule,
    Picture {
        address: String,
        label: String,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Alignment {
    Left,
    Center,
    Right,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Inline {
    Text {
        text: String,
        style: Style,
    },
    /// A citation of one or more sources. `site` is that of the first.
    Chip {
        site: String,
        sources: Vec<Source>,
    },
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
pub struct Style {
    pub strong: bool,
    pub emphasis: bool,
    pub struck: bool,
    pub code: bool,
    pub link: Option<String>,
}

impl Document {
    /// `known` gives titles, and the pages of numbers that the reply does not list. Any picture
    /// that is not among `pictures` becomes a link, since loading it would tell its server whatever
    /// the address holds.
    pub fn of_reply(text: &str, known: &[Source], pictures: &[String]) -> Self {
        if let Some((prose, listed)) = citations::split_off_list(text, known) {
            let document = blocks::parse(prose, &listed, pictures, is_on_the_web);
            // A list that nothing cites is part of the answer.
            if !document.sources.is_empty() {
                return document;
            }
        }
        blocks::parse(text, known, pictures, is_on_the_web)
    }

    /// This is for Errand's own text, whose links may lead elsewhere than to the web.
    pub fn with_links(text: &str, is_link: fn(&str) -> bool) -> Self {
        blocks::parse(text, &[], &[], is_link)
    }

    /// Returns the text as it is shown, without its styles and chips.
    pub fn words(&self) -> String {
        shown(&self.blocks)
    }

    /// Returns the text to speak aloud, which has no code, table, chip or address.
    pub fn prose(&self) -> String {
        spoken(&self.blocks).join("\n")
    }
}

fn shown(blocks: &[Block]) -> String {
    let of_block = |block: &Block| match block {
        Block::Paragraph { inlines } | Block::Heading { inlines, .. } => vec![words_of(inlines)],
        Block::Code { text, .. } => vec![text.clone()],
        Block::Quote { blocks } => vec![shown(blocks)],
        Block::List { items, .. } => items.iter().map(|item| shown(item)).collect(),
        Block::Table { rows, .. } => rows.iter().flatten().map(|cell| words_of(cell)).collect(),
        Block::Rule | Block::Picture { .. } => Vec::new(),
    };
    Vec::from_iter(blocks.iter().flat_map(of_block)).join("\n")
}

fn spoken(blocks: &[Block]) -> Vec<String> {
    let mut lines = Vec::new();
    for block in blocks {
        match block {
            Block::Paragraph { inlines } | Block::Heading { inlines, .. } => {
                lines.push(spoken_line(inlines))
            }
            Block::Quote { blocks } => lines.extend(spoken(blocks)),
            Block::List { items, .. } => lines.extend(items.iter().flat_map(|item| spoken(item))),
            Block::Code { .. } | Block::Table { .. } | Block::Rule | Block::Picture { .. } => {}
        }
    }
    lines.retain(|line| !line.is_empty());
    lines
}

fn spoken_line(inlines: &[Inline]) -> String {
    let text = words_of(inlines);
    let words: Vec<_> = text
        .split_whitespace()
        .filter(|word| !word.contains("://"))
        .collect();
    // A chip that is left out leaves a space before the punctuation that followed it.
    words.join(" ").replace(" .", ".").replace(" ,", ",")
}

/// Returns the text without its styles and chips.
pub fn words_of(inlines: &[Inline]) -> String {
    let mut words = String::new();
    for inline in inlines {
        if let Inline::Text { text, .. } = inline {
            words.push_str(text);
        }
    }
    words
}

/// Returns an address's host without `www.`, or an empty text if it has none.
pub fn site_of(address: &str) -> String {
    let url = Url::parse(address).ok();
    let host = url.as_ref().and_then(Url::host_str).unwrap_or_default();
    host.trim_start_matches("www.").into()
}

/// Returns an address's registered domain, such as `wikipedia.org` for `en.wikipedia.org`.
pub fn short_name(address: &str) -> String {
    let site = site_of(address);
    if site.parse::<std::net::IpAddr>().is_ok() {
        return site;
    }
    psl::domain_str(&site).unwrap_or(&site).into()
}

pub fn is_on_the_web(address: &str) -> bool {
    Url::parse(address).is_ok_and(|url| crate::guard::address::is_web(&url))
}

#[cfg(test)]
mod tests;
