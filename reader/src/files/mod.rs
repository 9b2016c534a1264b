//! Tells what kind of file some bytes are, and turns a document into markup or text. Time and
//! memory grow in step with the input, up to the limits in [`Limit`].

mod epub;
mod equation;
mod excel;
mod feed;
mod grid;
mod kind;
mod markup;
mod numbering;
mod opendocument;
mod outside_html;
mod package;
mod pdf;
mod report;
mod slides;
mod symbols;
#[cfg(test)]
mod tests;
mod text;
mod word;
mod xml;

use kind::Kind;
pub use numbering::Digits;
use package::Package;
use report::Report;
use serde::{Deserialize, Serialize};

use crate::text::day_of;
use crate::{Error, Limit};

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct File {
    /// The last part of the path, decoded.
    pub name: String,
    /// It is in lower case and has no parameters. It may be empty, vague or wrong.
    pub media_type: String,
    /// The encoding's label from the header.
    pub charset: Option<String>,
    /// Its top-level domain helps to guess an encoding.
    pub host: Option<String>,
    pub bytes: Vec<u8>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Opened {
    pub title: Option<String>,
    /// It has the form `YYYY-MM-DD`.
    pub date: Option<String>,
    /// Full sentences that say what was left out or could not be decoded.
    pub remarks: Vec<String>,
    pub content: Content,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Content {
    /// The HTML of a web page, whose main content is still to be found.
    Page(String),
    /// HTML without scripts or styles, all of which is content.
    Markup(String),
    Text(String),
    /// The file's bytes, unchanged.
    Picture(Vec<u8>),
}

impl Opened {
    fn new(content: Content) -> Self {
        Self {
            title: None,
            date: None,
            remarks: Vec::new(),
            content,
        }
    }

    fn titled(self, title: Option<String>) -> Self {
        let title = title.as_deref().map(str::trim);
        Self {
            title: title.filter(|title| !title.is_empty()).map(str::to_owned),
            ..self
        }
    }

    /// Keeps the day of a timestamp such as `2030-01-31T09:00:00Z`.
    fn dated(self, timestamp: Option<String>) -> Self {
        Self {
            date: timestamp.as_deref().and_then(day_of),
            ..self
        }
    }
}

pub fn open(file: File) -> Result<Opened, Error> {
    match kind::of(&file)? {
        Kind::Pdf => pdf::read(file.bytes),
        Kind::Picture => Ok(Opened::new(Content::Picture(file.bytes))),
        Kind::Zip => open_zip(&file.bytes),
        Kind::OldExcel => excel::binary::read_xls(&file.bytes),
        Kind::Text => text::read(&file),
    }
}

/// Most kinds of document are zip archives, which only their parts tell apart.
fn open_zip(bytes: &[u8]) -> Result<Opened, Error> {
    let mut package = Package::open(bytes)?;
    if package.has(epub::CONTAINER) {
        return epub::read(&mut package);
    }
    if opendocument::is_in(&package) {
        return opendocument::read(&mut package);
    }

    let parts = package.relations("")?;
    let main = parts
        .of_kind("officeDocument")
        .ok_or_else(|| Error::Unreadable("a zip archive".into()))?;
    let mut report = Report::default();
    let html = if main.ends_with(".bin") {
        package.check_unpacked_size()?;
        excel::binary::read_xlsb(bytes, &mut report)?
    } else {
        let text = package.text(main)?;
        let tree = xml::parse(&text)?;
        let root = tree.root_element();
        let relations = package.relations(main)?;
        match root.tag_name().name() {
            "document" => word::read(root, &relations, &mut package, &mut report)?,
            "workbook" => excel::read(root, &relations, &mut package, &mut report)?,
            "presentation" => slides::read(root, &relations, &mut package, &mut report)?,
            _ => return Err(Error::Unreadable("an Office file of another kind".into())),
        }
    };

    // A document whose properties are damaged is still worth reading.
    let properties = parts.of_kind("core-properties");
    let properties = properties.and_then(|path| package.text(path).ok());
    let property = |name| xml::first_text(properties.as_deref()?, name);
    let opened = report.finish(html)?;
    Ok(opened.titled(property("title")).dated(property("created")))
}
