//! Tells what a file is by its bytes, since servers often give a vague or a wrong type.

use std::io::Cursor;

use infer::MatcherType;

use super::{Error, File, text};

const PICTURES: [&str; 4] = ["image/png", "image/jpeg", "image/gif", "image/webp"];
/// Office used this container until 2007, and still uses it for files with a password.
const COMPOUND_FILE: &[u8] = b"\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1";
/// PDF viewers accept this many stray bytes before the signature.
const PDF_SIGNATURE_WITHIN: usize = 1024;

pub enum Kind {
    Pdf,
    Picture,
    Zip,
    OldExcel,
    /// This includes pages and feeds.
    Text,
}

pub fn of(file: &File) -> Result<Kind, Error> {
    let bytes = file.bytes.as_slice();
    if bytes.starts_with(b"PK\x03\x04") {
        return Ok(Kind::Zip);
    }
    if bytes.starts_with(COMPOUND_FILE) {
        return of_compound_file(bytes);
    }
    if is_pdf(file) {
        return Ok(Kind::Pdf);
    }
    if bytes.starts_with(b"{\\rtf") {
        return Err(Error::Unreadable("an RTF document".into()));
    }
    // Some signatures are ordinary letters, such as "BM" and "GIF", so text is ruled out first.
    let found = infer::get(bytes).filter(|found| found.matcher_type() != MatcherType::Text);
    let found = found.filter(|_| control_characters(file) > 0);
    let what = match found.map(|found| found.mime_type()) {
        Some(media_type) if PICTURES.contains(&media_type) => return Ok(Kind::Picture),
        Some(media_type) => format!("a file of type {media_type}"),
        // Browsers show a page in spite of stray control characters.
        None if file.media_type == "text/html" || looks_like_text(file) => return Ok(Kind::Text),
        None if file.media_type.is_empty() => "a binary file".into(),
        None => format!("a binary file served as {}", file.media_type),
    };
    Err(Error::Unreadable(what))
}

fn is_pdf(file: &File) -> bool {
    const SIGNATURE: &[u8] = b"%PDF-";
    let is_expected = file.media_type.ends_with("pdf") || file.name.ends_with(".pdf");
    let mut starts = file
        .bytes
        .windows(SIGNATURE.len())
        .take(PDF_SIGNATURE_WITHIN);
    file.bytes.trim_ascii_start().starts_with(SIGNATURE)
        || (is_expected && starts.any(|start| start == SIGNATURE))
}

fn of_compound_file(bytes: &[u8]) -> Result<Kind, Error> {
    let streams = cfb::CompoundFile::open(Cursor::new(bytes)).map_err(Error::damaged)?;
    let what = if streams.exists("EncryptedPackage") {
        return Err(Error::Locked);
    } else if streams.exists("Workbook") || streams.exists("Book") {
        return Ok(Kind::OldExcel);
    } else if streams.exists("WordDocument") {
        "a Word document in the old .doc format"
    } else if streams.exists("PowerPoint Document") {
        "a PowerPoint file in the old .ppt format"
    } else {
        "a Microsoft compound file"
    };
    Err(Error::Unreadable(what.into()))
}

/// Text holds next to no control characters.
fn looks_like_text(file: &File) -> bool {
    control_characters(file) <= text::head(&file.bytes).len().div_ceil(100)
}

/// Counts those near the start that text has no use for.
fn control_characters(file: &File) -> usize {
    if text::is_utf_16(file) {
        return 0;
    }
    let is_control = |byte: &&u8| matches!(byte, 0..=6 | 14..=25 | 28..=31);
    text::head(&file.bytes).iter().filter(is_control).count()
}
