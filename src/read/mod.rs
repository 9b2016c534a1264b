//! Fetches an address or opens a file, and makes sense of what comes: a page's main content, a
//! document's text, a picture. All parsing happens in another process; see [`parser`].

mod error;
mod fetch;
pub mod parser;
pub mod passages;

use std::path::Path;
use std::sync::Arc;

use errand_reader::File;
pub use errand_reader::{Document, Format, Wanted, parts};
pub use error::{Error, ParseError};
pub use fetch::fetch;
use fetch::{LARGEST_FILE, Visit};
use url::Url;

use crate::guard::Secrets;
use crate::guard::address::is_web;
use crate::guard::network::Rules;

/// Reads what is at an address, after its redirects and refreshes.
pub async fn read_address(url: Url, rules: &Rules, wanted: Wanted) -> Result<Document, Error> {
    // A site's own Markdown is its main content, and serves no other wish.
    let mut visit = Visit::new(rules, wanted == Wanted::default());
    let mut fetched = visit.start(url).await?;
    loop {
        let page = parser::read(fetched.file, &fetched.url, wanted).await?;
        match &page.forwards_to {
            Some(next) if is_web(next) => fetched = visit.go_on(&fetched.url, next.clone()).await?,
            _ => return Ok(page),
        }
    }
}

/// Reads a page that a browser has built.
pub async fn read_html(html: String, url: &Url, wanted: Wanted) -> Result<Document, Error> {
    let file = File {
        media_type: "text/html".into(),
        charset: Some("utf-8".into()),
        bytes: html.into(),
        ..File::default()
    };
    Ok(parser::read(file, url, wanted).await?)
}

/// Reads a PDF that a browser has printed.
pub async fn read_pdf(bytes: Vec<u8>, url: &Url) -> Result<Document, Error> {
    let file = File {
        media_type: "application/pdf".into(),
        bytes,
        ..File::default()
    };
    let whole = Wanted {
        format: Format::Text,
        whole: true,
    };
    Ok(parser::read(file, url, whole).await?)
}

/// Reads a file on this computer. The caller has made sure that the agent may.
pub async fn read_file(path: &Path, url: &Url, wanted: Wanted) -> Result<Document, Error> {
    let owned_path = path.to_owned();
    let load = move || {
        let unreadable = |cause: std::io::Error| Error::Disk(cause.to_string());
        if owned_path.metadata().map_err(unreadable)?.len() > LARGEST_FILE as u64 {
            return Err(Error::FileTooLarge(LARGEST_FILE));
        }
        std::fs::read(owned_path).map_err(unreadable)
    };
    let loaded = tokio::task::spawn_blocking(load).await;
    let file = File {
        name: path
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into(),
        bytes: loaded.map_err(|cause| Error::Disk(cause.to_string()))??,
        ..File::default()
    };
    Ok(parser::read(file, url, wanted).await?)
}

/// Sessions share the pages that were read, and these lack only the secrets that any session would
/// recognise. This masks one session's own.
pub async fn without_secrets(
    page: Arc<Document>,
    format: Format,
    secrets: &Secrets,
) -> Result<Arc<Document>, Error> {
    let values = secrets.values();
    if values.is_empty() {
        return Ok(page);
    }
    let page = Arc::unwrap_or_clone(page);
    Ok(Arc::new(parser::mask(page, format, values).await?))
}
