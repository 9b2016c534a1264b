//! Markdown as blocks that any face can draw. Markup in it stays text, and only web addresses become links.

mod blocks;
mod citations;

use serde::{Deserialize, Serialize};
use url::Url;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
pub struct Document {
    pub blocks: Vec<Block>,
    /// Those that it cites, by number.
    pub sources: Vec<Source>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Source {
    /// 0 for a page that has none.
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
        text: String,
    },
    Quote {
        blocks: Vec<Block>,
    },
    /// With no `start`, it has bullets.
    List {
        start: Option<u64>,
        items: Vec<Vec<Block>>,
    },
    /// The first row is its head.
    Table {
        rows: Vec<Vec<Vec<Inline>>>,
    },
    Rule,
    Picture {
        address: String,
        label: String,
    },
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Inline {
    Text {
        text: String,
        style: Style,
    },
    /// Never empty. `site` is the first one's.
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
    /// `known` gives titles, and the pages of numbers that the reply does not list. Any picture that is not among
    /// `pictures` becomes a link, since loading it would tell its server whatever the address holds.
    pub fn of_reply(text: &str, known: &[Source], pictures: &[String]) -> Self {
        let (prose, listed) = citations::split_off_list(text, known);
        let document = blocks::parse(prose, &listed, pictures);
        // A list that nothing cites is part of the answer.
        if document.sources.is_empty() {
            blocks::parse(text, known, pictures)
        } else {
            document
        }
    }

    pub fn plain(text: &str) -> Self {
        blocks::parse(text, &[], &[])
    }

    /// What there is to speak: no code, table, chip or address.
    pub fn prose(&self) -> String {
        spoken(&self.blocks).join("\n")
    }
}

fn spoken(blocks: &[Block]) -> Vec<String> {
    let lines = |block: &Block| match block {
        Block::Paragraph { inlines } | Block::Heading { inlines, .. } => {
            let words: Vec<_> = words_of(inlines)
                .split_whitespace()
                .filter(|word| !word.contains("://"))
                .map(String::from)
                .collect();
            vec![words.join(" ").replace(" .", ".").replace(" ,", ",")]
        }
        Block::Quote { blocks } => spoken(blocks),
        Block::List { items, .. } => items.iter().flat_map(|item| spoken(item)).collect(),
        _ => Vec::new(),
    };
    blocks
        .iter()
        .flat_map(lines)
        .filter(|line| !line.is_empty())
        .collect()
}

pub fn words_of(inlines: &[Inline]) -> String {
    inlines
        .iter()
        .map(|inline| {
            if let Inline::Text { text, .. } = inline {
                text
            } else {
                ""
            }
        })
        .collect()
}

/// An address's host, without `www.`.
pub fn site_of(address: &str) -> String {
    Url::parse(address)
        .ok()
        .and_then(|url| Some(url.host_str()?.trim_start_matches("www.").into()))
        .unwrap_or_default()
}

/// `en.wikipedia.org` is `wikipedia.org`.
pub fn short_name(address: &str) -> String {
    let site = site_of(address);
    psl::domain_str(&site)
        .filter(|_| site.parse::<std::net::IpAddr>().is_err())
        .unwrap_or(&site)
        .into()
}

pub fn is_on_the_web(address: &str) -> bool {
    Url::parse(address).is_ok_and(|url| crate::guard::address::is_web(&url))
}

#[cfg(test)]
mod tests;
