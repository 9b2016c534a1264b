//! Keeps count of what a document's reader has written, and of what it must tell about it.

use std::collections::BTreeSet;

use super::markup::escape;
use super::{Content, Error, Limit, Opened};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Remark {
    Comments,
    TrackedChanges,
    HiddenText,
    HiddenCells,
    Pictures,
    Objects,
    Symbols,
    Formulas,
    NumberFormats,
    MissingChapters,
    Summaries,
    NoText,
}

#[derive(Default)]
pub struct Report {
    bytes: usize,
    cells: usize,
    remarks: BTreeSet<Remark>,
}

impl Remark {
    pub fn sentence(self) -> &'static str {
        match self {
            Self::Comments => "The file's comments were left out.",
            Self::TrackedChanges => {
                "The document has tracked changes, and is given as if all were accepted."
            }
            Self::HiddenText => "Text that the document hides was left out.",
            Self::HiddenCells => "Rows or columns that the file hides are given with the others.",
            Self::Pictures => "Pictures were left out, but for any descriptions that they have.",
            Self::Objects => "Charts, diagrams or embedded files were left out.",
            Self::Symbols => "Some symbols could not be decoded, and [symbol] stands for each.",
            Self::Formulas => "Where the file holds no result for a formula, the formula is given.",
            Self::NumberFormats => {
                "Cells are given without their formats: 25% reads 0.25, currencies are missing, and \
                 raised or struck text reads as plain. Any comments and charts were left out."
            }
            Self::MissingChapters => "Chapters that are missing or are not text were left out.",
            Self::Summaries => "Entries are given by their summaries, without their full text.",
            Self::NoText => "The file holds no text.",
        }
    }
}

impl Report {
    pub fn remark(&mut self, remark: Remark) {
        self.remarks.insert(remark);
    }

    /// A small file can repeat one string very often, so text is counted before it is copied.
    pub fn count_bytes(&mut self, bytes: usize) -> Result<(), Error> {
        self.bytes = self.bytes.saturating_add(bytes);
        Limit::Text.check(self.bytes)
    }

    pub fn count_cells(&mut self, cells: usize) -> Result<(), Error> {
        self.cells = self.cells.saturating_add(cells);
        Limit::Cells.check(self.cells)
    }

    /// Counts text from the file, and returns it as HTML.
    pub fn text(&mut self, text: &str) -> Result<String, Error> {
        let html = escape(text);
        self.count_bytes(html.len())?;
        Ok(html)
    }

    /// A link that leads to another place in the file is left as plain text.
    pub fn link(&mut self, address: Option<&str>, html: String) -> Result<String, Error> {
        match address {
            Some(address) if is_outside(address) && !html.is_empty() => {
                Ok(format!("<a href=\"{}\">{html}</a>", self.text(address)?))
            }
            _ => Ok(html),
        }
    }

    /// Notes a picture, and returns the HTML that stands for it.
    pub fn picture(&mut self, description: Option<&str>) -> Result<String, Error> {
        self.remark(Remark::Pictures);
        match description.unwrap_or_default().trim() {
            "" => Ok(String::new()),
            description => self.text(&format!("[Picture: {description}]")),
        }
    }

    pub fn finish(mut self, html: String) -> Result<Opened, Error> {
        Limit::Text.check(html.len())?;
        if html.is_empty() {
            self.remark(Remark::NoText);
        }
        let sentences = self.remarks.iter().map(|remark| remark.sentence().into());
        Ok(Opened {
            remarks: sentences.collect(),
            ..Opened::new(Content::Markup(html))
        })
    }
}

pub fn is_outside(address: &str) -> bool {
    let schemes = ["http", "https", "ftp", "mailto", "tel"];
    let scheme = address.split_once(':').map(|(scheme, _)| scheme);
    scheme.is_some_and(|scheme| schemes.contains(&scheme.to_lowercase().as_str()))
}
