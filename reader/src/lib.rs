//! Turns the bytes of a page or a file into text for a model. It exists for Errand alone.
//!
//! Nothing here waits or touches the system. Parsers of outside bytes may still hang, crash or
//! swell, so Errand calls this only in a process that it can end.

mod content;
mod document;
mod error;
mod files;
mod markup;
mod page;
pub mod parts;
pub mod text;
pub mod tokens;
mod write;

pub use document::{Document, Format, Wanted};
pub use error::{Error, Limit};
use files::Content;
pub use files::File;
pub use page::{CELL_EDGE, Mask, examples, masked};
use url::Url;

/// A picture's bytes come back unchanged.
pub fn read(file: File, url: &Url, wanted: Wanted, mask: Mask<'_>) -> Result<Document, Error> {
    let name = file.name.clone();
    let is_markdown = file.media_type.ends_with("markdown");
    let opened = files::open(file)?;
    let mut title = opened.title;
    let mut document = match opened.content {
        Content::Page(html) => {
            let page = page::read(&html, url, wanted, mask)?;
            title = Some(page.title.clone());
            page
        }
        Content::Markup(markup) => page::read_markup(&markup, url, wanted.format, mask),
        Content::Text(text) => {
            title = title.or_else(|| markdown_title(&text).filter(|_| is_markdown));
            Document {
                content: text,
                ..Document::default()
            }
        }
        Content::Picture(bytes) => Document {
            picture: Some(bytes),
            ..Document::default()
        },
    };
    document.title = title.unwrap_or(name);
    document.address = url.to_string();
    document.date = document.date.or(opened.date);
    document.remarks.extend(opened.remarks);
    Ok(document)
}

/// The title in the front matter, or the first main heading.
fn markdown_title(markdown: &str) -> Option<String> {
    let mut first_lines = markdown.lines().take(20);
    let title =
        first_lines.find_map(|line| line.strip_prefix("title:").or(line.strip_prefix("# ")))?;
    Some(title.trim().trim_matches(['"', '\'']).into())
}
