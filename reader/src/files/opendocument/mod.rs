//! Reads OpenDocument texts, spreadsheets and presentations, which share one vocabulary.

mod styles;
mod tables;
mod text;

use std::collections::{HashMap, HashSet};

use styles::Styles;

use super::markup::Blocks;
use super::numbering::Counter;
use super::package::{Package, resolve};
use super::report::{Remark, Report};
use super::xml::{self, Element, Node};
use super::{Error, Opened, excel, outside_html, slides};

const CONTENT: &str = "content.xml";
const MANIFEST: &str = "META-INF/manifest.xml";

struct Reader<'a, 'bytes> {
    package: &'a mut Package<'bytes>,
    styles: Styles<'a>,
    report: Report,
    /// The counter of each list so far.
    counters: Vec<Counter>,
    /// Which counter a list has, by the list's id. A later list may go on with it.
    lists_by_id: HashMap<&'a str, usize>,
    /// Which counter the latest list of each style has.
    lists_by_style: HashMap<&'a str, usize>,
    headings: Counter,
    notes: Vec<String>,
}

/// Returns whether the package is an OpenDocument file. One with a password may have no content.
pub fn is_in(package: &Package) -> bool {
    package.has(MANIFEST) && (package.has(CONTENT) || package.has("encrypted-package"))
}

pub fn read(package: &mut Package) -> Result<Opened, Error> {
    // The manifest is searched as text, since that of older files is not sound XML.
    if package.text(MANIFEST)?.contains(":encryption-data") {
        return Err(Error::Locked);
    }
    let properties = package.text("meta.xml").ok();
    let shared = package.optional_xml(Some("styles.xml"))?;
    let shared = xml::parse(&shared)?;
    let content = package.text(CONTENT)?;
    let content = xml::parse(&content)?;
    let body = content.root_element().child("body");
    let body = body.and_then(|body| body.first_element_child());
    let body =
        body.ok_or_else(|| Error::Unreadable("an OpenDocument file of another kind".into()))?;

    let mut reader = Reader {
        package,
        styles: Styles::new([shared.root_element(), content.root_element()]),
        report: Report::default(),
        counters: Vec::new(),
        lists_by_id: HashMap::new(),
        lists_by_style: HashMap::new(),
        headings: Counter::default(),
        notes: Vec::new(),
    };
    let mut blocks = Blocks::default();
    match body.name() {
        "spreadsheet" => reader.write_sheets(body, &mut blocks)?,
        "presentation" | "drawing" => reader.write_slides(body, &mut blocks)?,
        _ => {
            reader.write_blocks(body, &mut blocks)?;
            blocks.section(2, "Notes", &reader.notes.concat());
            reader.styles = Styles::new([shared.root_element()]);
            let margins = reader.margins(shared.root_element())?;
            blocks.section(2, "Page headers and footers", &margins);
        }
    }

    let property = |name| xml::first_text(properties.as_deref()?, name);
    let opened = reader.report.finish(blocks.finish())?;
    Ok(opened
        .titled(property("title"))
        .dated(property("creation-date")))
}

impl<'a> Reader<'a, '_> {
    fn write_sheets(&mut self, body: Node<'a, 'a>, blocks: &mut Blocks) -> Result<(), Error> {
        for sheet in body.named("table") {
            if sheet.child("shapes").is_some() {
                self.report.remark(Remark::Objects);
            }
            let is_hidden = self.styles.look(sheet).is_hidden();
            let name = sheet.attr("name").unwrap_or_default();
            excel::write_sheet(name, is_hidden, &self.table(sheet)?, blocks);
        }
        Ok(())
    }

    fn write_slides(&mut self, body: Node<'a, 'a>, blocks: &mut Blocks) -> Result<(), Error> {
        for (index, slide) in body.named("page").enumerate() {
            let mut title = String::new();
            let mut content = Blocks::default();
            let mut notes = Blocks::default();
            for shape in slide.children() {
                match (shape.name(), shape.attr("class")) {
                    ("notes", _) => self.write_blocks(shape, &mut notes)?,
                    (_, Some("title")) => {
                        for paragraph in shape.descendants().filter(|node| node.name() == "p") {
                            let line = self.line(paragraph)?.html;
                            title.extend([&line.replace("<br>", " "), " "]);
                        }
                    }
                    _ => self.write_block(shape, &mut content)?,
                }
            }
            let is_hidden = self.styles.look(slide).is_hidden();
            blocks.heading(2, &slides::heading(index + 1, is_hidden, &title));
            blocks.push(&content.finish());
            blocks.section(3, "Speaker's notes", &notes.finish());
        }
        Ok(())
    }

    /// Several styles of page may have the same header, which is given once.
    fn margins(&mut self, styles: Node<'a, 'a>) -> Result<String, Error> {
        let pages = styles.named("master-styles").flat_map(|all| all.children());
        let mut seen = HashSet::new();
        let mut margins = String::new();
        for margin in pages.flat_map(|page| page.children()) {
            let html = self.html(margin)?;
            if margin.attr("display") != Some("false") && seen.insert(html.clone()) {
                margins += &html;
            }
        }
        Ok(margins)
    }

    /// Returns the MathML of an embedded formula, or `None` for an object of another kind.
    fn formula(&mut self, object: Node) -> Result<Option<String>, Error> {
        let folder = object.attr("href").unwrap_or_default();
        let path = resolve("", &format!("{folder}/{CONTENT}"));
        let text = self
            .package
            .optional_xml(Some(path.as_str()).filter(|path| *path != CONTENT))?;
        let tree = xml::parse(&text)?;
        let math = &tree.input_text()[tree.root_element().range()];
        if !math.starts_with("<math") || math.starts_with("<math:") {
            return Ok(None);
        }
        outside_html::clean(math, &mut self.report).map(Some)
    }
}
