//! Reads an EPUB's chapters in the order of its spine.

use std::collections::{HashMap, HashSet};

use super::package::{Package, resolve};
use super::report::{Remark, Report};
use super::xml::{self, Element};
use super::{Error, Opened, outside_html};

pub const CONTAINER: &str = "META-INF/container.xml";

pub fn read(package: &mut Package) -> Result<Opened, Error> {
    let container = package.text(CONTAINER)?;
    let container = xml::parse(&container)?;
    let book_path = container.root().descendant("rootfile");
    let book_path = book_path.and_then(|file| file.attr("full-path"));
    let book_path = book_path.ok_or_else(|| Error::damaged("it names no book"))?;
    let book = package.text(book_path)?;
    let book = xml::parse(&book)?;
    let all = |name| book.descendants().filter(move |node| node.name() == name);

    let items: HashMap<_, _> = all("item")
        .filter_map(|item| Some((item.attr("id")?, item)))
        .collect();
    let encrypted = encrypted_parts(package)?;
    let mut report = Report::default();
    let mut ids = HashSet::new();
    let mut paths = HashSet::new();
    let mut html = String::new();
    // A chapter that the spine names again is given once.
    for id in all("itemref").filter_map(|entry| entry.attr("idref")) {
        if !ids.insert(id) {
            continue;
        }
        let path = items
            .get(id)
            .filter(|item| item.attr("media-type").is_none_or(is_markup))
            .and_then(|item| Some(resolve(book_path, item.attr("href")?)))
            .filter(|path| package.has(path));
        let Some(path) = path else {
            report.remark(Remark::MissingChapters);
            continue;
        };
        if encrypted.contains(&path) {
            return Err(Error::Locked);
        }
        if paths.insert(path.clone()) {
            let chapter = outside_html::clean(&package.text(&path)?, &mut report)?;
            if !chapter.is_empty() {
                html.extend(["<div>", &chapter, "</div>"]);
            }
        }
    }

    let property = |name| all(name).next().map(Element::all_text);
    let opened = report.finish(html)?;
    Ok(opened.titled(property("title")).dated(property("date")))
}

fn is_markup(media_type: &str) -> bool {
    media_type.ends_with("xml") || media_type.ends_with("html")
}

/// Many books encrypt only their fonts, and those can be read.
fn encrypted_parts(package: &mut Package) -> Result<HashSet<String>, Error> {
    let list = package.optional_xml(Some("META-INF/encryption.xml"))?;
    let list = xml::parse(&list)?;
    let references = list.descendants().filter_map(|node| node.attr("URI"));
    Ok(references.map(|path| resolve("", path)).collect())
}
