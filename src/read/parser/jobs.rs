//! What a parser's process can be asked to do, and how it does that.

use serde::{Deserialize, Serialize};
use url::Url;

use crate::guard::Secrets;
use crate::guard::secrets::Values;
use crate::picture;
use crate::read::files::{self, Content, File};
use crate::read::{Document, Format, ParseError, Wanted, page};

/// A job and its answer are each sent as two frames: JSON, and then the bytes of a file or a
/// picture. A frame starts with its length, in four bytes with the highest first.
#[derive(Serialize, Deserialize)]
pub enum Job {
    Read {
        file: File,
        url: Url,
        wanted: Wanted,
    },
    Mask {
        page: Box<Document>,
        format: Format,
        secrets: Values,
    },
    Shrink {
        pixels: u32,
    },
}

pub type Answer = Result<Document, ParseError>;

impl Job {
    pub fn run(self, bytes: Vec<u8>) -> Answer {
        match self {
            Self::Read { file, url, wanted } => {
                let document = read(File { bytes, ..file }, &url, wanted)?;
                Ok(redacted(document, &Secrets::default()))
            }
            Self::Mask {
                mut page,
                format,
                secrets,
            } => {
                let secrets = Secrets::from(secrets);
                let markup = page.markup.take();
                if let Some(content) =
                    markup.and_then(|markup| page::masked(&markup, format, &secrets))
                {
                    page.content = content;
                }
                Ok(redacted(*page, &secrets))
            }
            Self::Shrink { pixels } => Ok(Document {
                picture: picture::small_png(&bytes, pixels),
                ..Document::default()
            }),
        }
    }
}

fn read(file: File, url: &Url, wanted: Wanted) -> Answer {
    let name = file.name.clone();
    let is_markdown = file.media_type.ends_with("markdown");
    let opened = files::open(file)?;
    let mut title = opened.title;
    let mut document = match opened.content {
        Content::Page(html) => {
            let page = page::read(&html, url, wanted)?;
            title = Some(page.title.clone());
            page
        }
        Content::Markup(markup) => page::read_markup(&markup, url, wanted.format),
        Content::Text(text) => {
            title = title.or_else(|| markdown_title(&text).filter(|_| is_markdown));
            Document {
                content: text,
                ..Document::default()
            }
        }
        Content::Picture(bytes) => Document {
            picture: Some(picture::for_a_model(bytes).ok_or(ParseError::BadPicture)?),
            ..Document::default()
        },
    };
    document.title = title.unwrap_or(name);
    document.address = url.to_string();
    document.date = document.date.or(opened.date);
    document.remarks = opened.remarks;
    Ok(document)
}

/// The title in the front matter, or the first main heading.
fn markdown_title(markdown: &str) -> Option<String> {
    let mut first_lines = markdown.lines().take(20);
    let title =
        first_lines.find_map(|line| line.strip_prefix("title:").or(line.strip_prefix("# ")))?;
    Some(title.trim().trim_matches(['"', '\'']).into())
}

/// Secrets go before the text is cut into parts, since half of one is no longer recognised.
fn redacted(document: Document, secrets: &Secrets) -> Document {
    Document {
        content: secrets.redact(&document.content).to_string(),
        ..document
    }
}
