//! A page or a dialog as lines, and the signs of payment that each line shows. `regions.js` reads it.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use serde::Deserialize;

use super::signs::{self, Signs};
use super::topic::Topic;
use crate::guard::fields::Field;

/// How many lines on each side of a control count as near it.
const NEAR: usize = 12;
/// All of a region with no more characters than this counts as near each of its controls.
const SHORT_REGION: usize = 2_500;
/// A region with no more characters and prices than these puts one matter before the person.
const FOCUSED_REGION: usize = 1_000;
const FOCUSED_PRICES: usize = 6;
/// A longer line is a paragraph, which speaks of things and does not state them.
pub const LONGEST_STATEMENT: usize = 200;

#[derive(Deserialize)]
pub struct Region {
    pub kind: RegionKind,
    pub title: String,
    pub address: String,
    pub lines: Vec<Line>,
    #[serde(skip)]
    analysis: OnceLock<Analysis>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum RegionKind {
    Page,
    Dialog,
    /// It stays in place while the page scrolls.
    Bar,
}

#[derive(Deserialize)]
#[serde(untagged)]
pub enum Line {
    Text(String),
    Heading {
        heading: String,
        level: u8,
    },
    Field {
        field: Field,
    },
    /// The name of a ticked box, or a list's current option.
    Chosen {
        chosen: String,
    },
    /// A frame's title, name and address, and its element's number.
    Frame {
        frame: String,
        number: u32,
    },
}

struct Analysis {
    /// One for each line.
    signs: Vec<Signs>,
    whole: Signs,
    topic: Topic,
    characters: usize,
    characters_in_paragraphs: usize,
}

/// A region, and the line of it at which a control stands.
#[derive(Clone)]
pub struct Scene {
    pub(super) region: Arc<Region>,
    pub(super) line: usize,
    /// The lines of each block around the control, the smallest first.
    pub(super) blocks: Vec<Range<usize>>,
}

impl Line {
    /// What a person reads there. A field's value is left out, since it may be a secret.
    pub fn text(&self) -> &str {
        match self {
            Self::Text(text)
            | Self::Heading { heading: text, .. }
            | Self::Chosen { chosen: text } => text,
            Self::Field { .. } | Self::Frame { .. } => "",
        }
    }
}

impl Region {
    fn analysis(&self) -> &Analysis {
        self.analysis.get_or_init(|| {
            let signs = signs::of_lines(&self.lines);
            let lengths = self.lines.iter().map(|line| line.text().chars().count());
            Analysis {
                whole: signs.iter().copied().collect(),
                signs,
                topic: Topic::of(self),
                characters: lengths.clone().sum(),
                characters_in_paragraphs: lengths
                    .filter(|length| *length > LONGEST_STATEMENT)
                    .sum(),
            }
        })
    }

    /// One for each line.
    pub(super) fn signs(&self) -> &[Signs] {
        &self.analysis().signs
    }
}

impl Scene {
    /// A window on the desktop, in which the control stands at this line.
    pub fn of_window(title: &str, lines: Vec<Line>, line: usize) -> Self {
        let region = Region {
            kind: RegionKind::Page,
            title: title.into(),
            address: String::new(),
            lines,
            analysis: OnceLock::new(),
        };
        Self {
            region: region.into(),
            line,
            blocks: Vec::new(),
        }
    }

    pub(super) fn whole(&self) -> Signs {
        self.region.analysis().whole
    }

    pub(super) fn near(&self) -> Signs {
        if self.region.analysis().characters <= SHORT_REGION {
            return self.whole();
        }
        self.signs_within(NEAR)
    }

    pub(super) fn signs_within(&self, distance: usize) -> Signs {
        self.region.signs()[self.lines_within(distance)]
            .iter()
            .copied()
            .collect()
    }

    /// The signs of the line that lies this many after the control's.
    pub(super) fn signs_after(&self, distance: usize) -> Signs {
        self.region
            .signs()
            .get(self.line + distance)
            .copied()
            .unwrap_or_default()
    }

    pub(super) fn lines_within(&self, distance: usize) -> Range<usize> {
        let count = self.region.lines.len();
        self.line.saturating_sub(distance).min(count)..(self.line + distance + 1).min(count)
    }

    pub(super) fn topic(&self) -> Topic {
        self.region.analysis().topic
    }

    /// Whether it is short, and shows a price or a few.
    pub(super) fn is_focused_on_a_price(&self) -> bool {
        let prices = self
            .region
            .signs()
            .iter()
            .filter(|signs| signs.price)
            .count();
        self.region.analysis().characters <= FOCUSED_REGION
            && (1..=FOCUSED_PRICES).contains(&prices)
    }

    /// Whether most of it is running text, which may well be about paying.
    pub(super) fn is_article(&self) -> bool {
        let analysis = self.region.analysis();
        analysis.characters > SHORT_REGION
            && analysis.characters_in_paragraphs * 2 > analysis.characters
    }

    /// The numbers of the frames that are shown in it.
    pub fn frames(&self) -> impl Iterator<Item = u32> {
        self.region.lines.iter().filter_map(|line| match line {
            Line::Frame { number, .. } => Some(*number),
            _ => None,
        })
    }

    /// Whether it shows a card's fields or an account. An advertisement's frame shows neither.
    pub fn shows_means_of_payment(&self) -> bool {
        let signs = self.whole();
        signs.card_entry || signs.account
    }
}
