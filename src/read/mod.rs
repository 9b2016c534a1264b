//! Fetches an address and makes sense of what comes: a page's main content, a PDF's text, a
//! picture.

mod article;
mod clutter;
mod fetch;
mod html;
mod masking;
mod nesting;
pub mod parts;
pub mod passages;
pub mod pdf;
mod plain_text;
mod styles;
mod unseen;

use std::sync::Arc;

pub use fetch::{Fetched, fetch};
use reqwest::StatusCode;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use url::Url;

use crate::guard::{Secrets, rules};
use crate::net::{ConnectError, http};
use crate::wording::{Worded, Words};

#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, clap::ValueEnum,
)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    #[default]
    Markdown,
    Text,
    Html,
}

#[derive(Debug, Clone, Default, Serialize)]
pub struct Document {
    pub title: String,
    /// The address after all redirects.
    pub address: String,
    pub date: Option<String>,
    pub content: String,
    /// What the reader should know of how it was read.
    pub remark: Option<String>,
    #[serde(skip)]
    pub picture: Option<Vec<u8>>,
    /// The picture that the page gives for sharing.
    #[serde(skip)]
    pub shared_picture: Option<Url>,
    /// Its content comes only when its scripts run.
    #[serde(skip)]
    pub needs_scripts: bool,
    /// The content before it was formatted, where formatting may split a secret.
    #[serde(skip)]
    pub markup: Option<Arc<str>>,
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{}", self.words().agent)]
pub enum Error {
    Network(#[from] ConnectError),
    Rule(#[from] rules::Refusal),
    Transfer(http::Error),
    Status {
        address: String,
        status: StatusCode,
    },
    /// Holds the most redirects that are followed.
    TooManyRedirects(usize),
    BadRedirect,
    /// Holds the seconds that were allowed.
    Timeout(u64),
    /// Holds the greatest depth that is read.
    TooDeep(usize),
    /// Holds the file's media type.
    Unreadable(String),
    Pdf(#[from] pdf::Error),
}

impl Worded for Error {
    fn words(&self) -> Words {
        let not_retrieved =
            |cause: String| Words::same(format!("The source was not retrieved: {cause}."));
        match self {
            Self::Network(error) => error.words(),
            Self::Rule(refusal) => refusal.words(),
            Self::Transfer(error) => not_retrieved(error.to_string()),
            Self::Status { address, status } => {
                let words = not_retrieved(format!("{address} answered HTTP {status}"))
                    .advise("Do not cite it.");
                if may_be_a_bot_check(*status) {
                    words.advise("browser_open may get further.")
                } else {
                    words
                }
            }
            Self::TooManyRedirects(most) => {
                not_retrieved(format!("it redirects more than {most} times"))
            }
            Self::BadRedirect => {
                not_retrieved("it redirects to something that is not a web address".into())
            }
            Self::Timeout(seconds) => {
                not_retrieved(format!("it took longer than {seconds} seconds"))
                    .advise("A longer timeout may help.")
            }
            Self::TooDeep(deepest) => Words::same(format!(
                "The page nests its elements more than {deepest} deep, and was not read."
            )),
            Self::Unreadable(media_type) => Words::same(format!(
                "That is a file of type {media_type}, which cannot be read as text."
            ))
            .advise("browser_open downloads it."),
            Self::Pdf(error) => error.words(),
        }
    }
}

fn may_be_a_bot_check(status: StatusCode) -> bool {
    matches!(
        status,
        StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN | StatusCode::SERVICE_UNAVAILABLE
    )
}

impl From<http::Error> for Error {
    fn from(error: http::Error) -> Self {
        match error {
            http::Error::ConnectError(error) => Self::Network(error),
            other => Self::Transfer(other),
        }
    }
}

impl Fetched {
    pub async fn read(self, format: Format) -> Result<Document, Error> {
        if self.is_pdf() {
            let file = self.empty_document();
            return Ok(pdf::read(self.body, file).await?);
        }

        let on_panic = self.unreadable();
        let reading = tokio::task::spawn_blocking(move || self.read_blocking(format));
        reading.await.unwrap_or(Err(on_panic))
    }

    fn read_blocking(self, format: Format) -> Result<Document, Error> {
        let file = self.empty_document();
        let unreadable = self.unreadable();
        match self.media_type.as_str() {
            "text/html" | "application/xhtml+xml" | "" => {
                html::read(&self.text(), &self.url, format)
            }
            "image/png" | "image/jpeg" | "image/gif" | "image/webp" => {
                let picture = crate::picture::for_a_model(self.body).ok_or(unreadable)?;
                Ok(Document {
                    picture: Some(picture),
                    ..file
                })
            }
            media_type if is_text(media_type) => Ok(Document {
                content: self.text(),
                ..file
            }),
            _ => Err(unreadable),
        }
    }

    /// A file has no title of its own, so it gets its name from the address.
    fn empty_document(&self) -> Document {
        let name = self
            .url
            .path_segments()
            .and_then(|mut path| path.next_back());
        let title = percent_encoding::percent_decode_str(name.unwrap_or_default());
        Document {
            title: title.decode_utf8_lossy().into(),
            address: self.url.to_string(),
            ..Document::default()
        }
    }

    fn unreadable(&self) -> Error {
        match self.media_type.as_str() {
            "" => Error::Unreadable("unknown".into()),
            media_type => Error::Unreadable(media_type.into()),
        }
    }
}

fn is_text(media_type: &str) -> bool {
    const TEXT_ENDINGS: [&str; 5] = ["json", "xml", "yaml", "javascript", "toml"];
    media_type.starts_with("text/")
        || TEXT_ENDINGS
            .iter()
            .any(|ending| media_type.ends_with(ending))
}

/// Reads a page that a browser has built.
pub async fn read_html(html: String, url: Url, format: Format) -> Result<Document, Error> {
    tokio::task::spawn_blocking(move || html::read(&html, &url, format))
        .await
        .unwrap_or(Err(Error::Unreadable("text/html".into())))
}

/// Sessions share the pages that were read, and these lack only the secrets that any session would
/// recognise. This masks one session's own, and formats the page again if it held any.
pub async fn without_secrets(
    page: Arc<Document>,
    format: Format,
    secrets: Arc<Secrets>,
) -> Result<Arc<Document>, Error> {
    let Some(markup) = page.markup.clone().filter(|_| !secrets.is_empty()) else {
        return Ok(page);
    };
    let masking = tokio::task::spawn_blocking(move || html::masked(&markup, format, &secrets));
    match masking.await {
        Ok(Some(content)) => Ok(Arc::new(Document {
            content,
            ..(*page).clone()
        })),
        Ok(None) => Ok(page),
        Err(_) => Err(Error::Unreadable("text/html".into())),
    }
}
