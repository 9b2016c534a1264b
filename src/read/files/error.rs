//! Why a file was not read, and the limits past which none is.

use serde::{Deserialize, Serialize};

use crate::wording::{Worded, Words};

const MEGABYTE: usize = 1_000_000;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("{}", self.words().agent)]
pub enum Error {
    Locked,
    /// Holds the number of the PDF's pages.
    Scanned(usize),
    /// The PDF's fonts do not say which letters they draw.
    Undecodable,
    Damaged(String),
    TooLarge(Limit),
    /// Holds what the file is, such as "a zip archive".
    Unreadable(String),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Limit {
    /// The bytes of text that come out, with their markup.
    Text,
    /// The bytes that are unpacked from an archive. A part counts each time that it is read.
    Unpacked,
    /// The cells of all tables, with the empty ones among them.
    Cells,
    /// How deep elements nest.
    Depth,
}

impl Limit {
    pub const fn most(self) -> usize {
        match self {
            Self::Text => 40 * MEGABYTE,
            Self::Unpacked => 150 * MEGABYTE,
            Self::Cells => 3_000_000,
            Self::Depth => 200,
        }
    }

    pub(super) fn check(self, amount: usize) -> Result<(), Error> {
        if amount > self.most() {
            return Err(Error::TooLarge(self));
        }
        Ok(())
    }

    fn excess(self) -> String {
        let most = self.most();
        match self {
            Self::Text => format!("it holds over {} MB of text", most / MEGABYTE),
            Self::Unpacked => format!("it unpacks to over {} MB", most / MEGABYTE),
            Self::Cells => format!("its tables have over {most} cells"),
            Self::Depth => format!("it nests its elements too deep, over {most} levels"),
        }
    }
}

impl Error {
    pub(super) fn damaged(cause: impl ToString) -> Self {
        Self::Damaged(cause.to_string())
    }
}

impl Worded for Error {
    fn words(&self) -> Words {
        match self {
            Self::Locked => Words::same(
                "The file is locked with a password or against copying, so it cannot be read.",
            ),
            Self::Scanned(pages) => Words::same(format!(
                "The PDF's {pages} pages hold no text; it is probably scanned."
            ))
            .advise("Errand does not read text in pictures."),
            Self::Undecodable => Words::same(
                "The PDF's text cannot be decoded: its fonts do not say which letters they draw.",
            )
            .advise("Look for another copy of it."),
            Self::Damaged(cause) => Words::same(format!(
                "The file is damaged, and could not be read: {cause}."
            )),
            Self::TooLarge(limit) => {
                Words::same(format!("The file was not read: {}.", limit.excess()))
            }
            Self::Unreadable(what) => {
                Words::same(format!("That is {what}, which cannot be read as text."))
            }
        }
    }
}
