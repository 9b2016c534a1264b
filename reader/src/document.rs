//! What is asked of a page or a file, and what comes of it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use url::Url;

#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, clap::ValueEnum,
)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    #[default]
    Markdown,
    Text,
    Html,
    Links,
    Images,
}

/// What to give of a page.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Wanted {
    pub format: Format,
    /// All its text, and not only its main content.
    pub whole: bool,
}

impl From<Format> for Wanted {
    fn from(format: Format) -> Self {
        Self {
            format,
            whole: false,
        }
    }
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Document {
    pub title: String,
    /// The address after all redirects.
    pub address: String,
    pub date: Option<String>,
    pub content: String,
    /// Sentences on how it was read, and on what could not be.
    pub remarks: Vec<String>,
    /// A sentence on what a page has besides its main content, where that is much.
    pub left_out: Option<String>,
    #[serde(skip)]
    pub picture: Option<Vec<u8>>,
    /// The picture that the page gives for sharing.
    pub shared_picture: Option<Url>,
    /// Where the page moves on to by itself, if it has next to nothing of its own.
    pub forwards_to: Option<Url>,
    /// Its content comes only when its scripts run.
    pub needs_scripts: bool,
    /// The content before it was formatted, where formatting may split a secret.
    pub markup: Option<String>,
}
