//! What a parser's process can be asked to do, and how it does that.

use errand_reader::File;
use serde::{Deserialize, Serialize};
use url::Url;

use crate::guard::Secrets;
use crate::guard::secrets::Values;
use crate::picture;
use crate::read::{Document, Format, ParseError, Wanted};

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
    ForAModel,
}

pub type Answer = Result<Document, ParseError>;

impl Job {
    pub fn run(self, bytes: Vec<u8>) -> Answer {
        match self {
            Self::Read { file, url, wanted } => read(File { bytes, ..file }, &url, wanted),
            Self::Mask {
                mut page,
                format,
                secrets,
            } => {
                let secrets = Secrets::from(secrets);
                let mask = |pieces: &[&str]| secrets.mask_pieces(pieces);
                let markup = page.markup.take();
                if let Some(content) =
                    markup.and_then(|markup| errand_reader::masked(&markup, format, &mask))
                {
                    page.content = content;
                }
                Ok(redacted(*page, &secrets))
            }
            Self::Shrink { pixels } => Ok(Document {
                picture: picture::small_png(&bytes, pixels),
                ..Document::default()
            }),
            Self::ForAModel => Ok(Document {
                picture: picture::for_a_model(bytes),
                ..Document::default()
            }),
        }
    }
}

fn read(file: File, url: &Url, wanted: Wanted) -> Answer {
    let mask = |pieces: &[&str]| Secrets::default().mask_pieces(pieces);
    let mut document = errand_reader::read(file, url, wanted, &mask)?;
    if let Some(bytes) = document.picture.take() {
        document.picture = Some(picture::for_a_model(bytes).ok_or(ParseError::BadPicture)?);
    }
    Ok(redacted(document, &Secrets::default()))
}

/// Secrets go before the text is cut into parts, since half of one is no longer recognised.
fn redacted(document: Document, secrets: &Secrets) -> Document {
    Document {
        content: secrets.redact(&document.content).to_string(),
        ..document
    }
}
