//! Why a page or a file was not read, and the limits past which none is.

use serde::{Deserialize, Serialize};

const MEGABYTE: usize = 1_000_000;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
pub enum Error {
    #[error("The file is locked with a password or against copying, so it cannot be read.")]
    Locked,
    #[error("The PDF's {0} pages hold no text; it is probably scanned.")]
    Scanned(usize),
    #[error("The PDF's text cannot be decoded: its fonts do not say which letters they draw.")]
    Undecodable,
    #[error("The file is damaged, and could not be read: {0}.")]
    Damaged(String),
    #[error("It was not read: {}.", .0.excess())]
    TooLarge(Limit),
    /// Holds what the file is, such as "a zip archive".
    #[error("That is {0}, which cannot be read as text.")]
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
    /// How deep the elements of a document's XML nest.
    Depth,
    /// How deep the elements of HTML nest. Browsers flatten what is deeper than 512.
    HtmlDepth,
}

impl Limit {
    pub const fn most(self) -> usize {
        match self {
            Self::Text => 40 * MEGABYTE,
            Self::Unpacked => 150 * MEGABYTE,
            Self::Cells => 3_000_000,
            Self::Depth => 200,
            Self::HtmlDepth => 600,
        }
    }

    pub(crate) fn check(self, amount: usize) -> Result<(), Error> {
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
            Self::Depth | Self::HtmlDepth => format!("it nests its elements more than {most} deep"),
        }
    }
}

impl Error {
    pub(crate) fn damaged(cause: impl ToString) -> Self {
        Self::Damaged(cause.to_string())
    }
}
