//! Reads an Excel workbook, each sheet as a table under its name.
//!
//! `calamine` reads the binary formats. It is not used for xlsx, since it drops the formatting
//! inside a cell's text and would turn 10⁶ into 106.

pub mod binary;
mod numbers;

use std::collections::HashMap;

use numbers::Format;

use super::Error;
use super::grid::{Grid, Place};
use super::markup::{Blocks, Marks, escape};
use super::package::{Package, Relations};
use super::report::{Remark, Report};
use super::xml::{self, Element, Node};

struct Workbook {
    /// The HTML of the strings that cells refer to by number.
    strings: Vec<String>,
    formats: HashMap<u32, Format>,
    styles: Vec<Style>,
    /// Workbooks from old Macs count days from 1904.
    is_1904: bool,
}

#[derive(Clone, Copy, Default)]
struct Style {
    format: u32,
    is_struck: bool,
}

pub fn read(
    root: Node,
    relations: &Relations,
    package: &mut Package,
    report: &mut Report,
) -> Result<String, Error> {
    let workbook = Workbook::new(root, relations, package)?;
    let mut blocks = Blocks::default();
    for entry in items(root, "sheets") {
        let path = relations.target(entry);
        let text = package.optional_xml(path)?;
        let sheet = xml::parse(&text)?;
        let relations = package.relations(path.unwrap_or_default())?;
        if relations.of_kind("comments").is_some() {
            report.remark(Remark::Comments);
        }
        if let Some(path) = relations.of_kind("drawing") {
            note_drawings(&package.optional_xml(Some(path))?, report)?;
        }
        // Old macros are listed as deeply hidden sheets that have no part.
        if entry.attr("state") != Some("veryHidden") && !path.is_some_and(|path| package.has(path))
        {
            return Err(Error::damaged("a sheet is missing"));
        }

        let table = workbook.table(sheet.root_element(), &relations, report)?;
        let is_hidden = matches!(entry.attr("state"), Some("hidden" | "veryHidden"));
        write_sheet(
            entry.attr("name").unwrap_or_default(),
            is_hidden,
            &table,
            &mut blocks,
        );
    }
    Ok(blocks.finish())
}

pub fn write_sheet(name: &str, is_hidden: bool, table: &str, blocks: &mut Blocks) {
    let state = if is_hidden { " (hidden sheet)" } else { "" };
    blocks.heading(2, &(escape(name) + state));
    if table.is_empty() {
        blocks.paragraph("No cell of this sheet holds a value.");
    }
    blocks.push(table);
}

fn note_drawings(drawings: &str, report: &mut Report) -> Result<(), Error> {
    for node in xml::parse(drawings)?.descendants() {
        match node.name() {
            "pic" => report.remark(Remark::Pictures),
            "graphicFrame" | "t" => report.remark(Remark::Objects),
            _ => {}
        }
    }
    Ok(())
}

impl Workbook {
    fn new(root: Node, relations: &Relations, package: &mut Package) -> Result<Self, Error> {
        let strings = package.optional_xml(relations.of_kind("sharedStrings"))?;
        let strings = xml::parse(&strings)?;
        let styles = package.optional_xml(relations.of_kind("styles"))?;
        let styles = xml::parse(&styles)?;
        let styles = styles.root_element();

        let mut formats = numbers::built_in();
        formats.extend(items(styles, "numFmts").filter_map(|node| {
            Some((
                node.number("numFmtId")?,
                Format::parse(node.attr("formatCode")?),
            ))
        }));
        let fonts: Vec<Marks> = items(styles, "fonts").map(marks_of).collect();
        let style = |node: Node| {
            let font = node.number("fontId").and_then(|id: usize| fonts.get(id));
            Style {
                format: node.number("numFmtId").unwrap_or(0),
                is_struck: font.is_some_and(|font| font.struck),
            }
        };
        Ok(Self {
            strings: strings.root_element().named("si").map(rich_text).collect(),
            formats,
            styles: items(styles, "cellXfs").map(style).collect(),
            is_1904: root
                .child("workbookPr")
                .is_some_and(|found| found.is_set("date1904")),
        })
    }

    fn table(
        &self,
        sheet: Node,
        relations: &Relations,
        report: &mut Report,
    ) -> Result<String, Error> {
        let links: HashMap<Place, &str> = items(sheet, "hyperlinks")
            .filter_map(|link| Some((area(link.attr("ref")?)?.0, relations.target(link)?)))
            .collect();
        if items(sheet, "cols").any(|columns| columns.is_set("hidden")) {
            report.remark(Remark::HiddenCells);
        }

        // A row or a cell that does not give its place follows the one before it.
        let mut grid = Grid::default();
        let mut next_row = 0;
        for row_node in items(sheet, "sheetData") {
            let row = row_node
                .number("r")
                .map_or(next_row, |row: u32| row.saturating_sub(1) as usize);
            next_row = row + 1;
            let mut next = (row, 0);
            if row_node.is_set("hidden") {
                report.remark(Remark::HiddenCells);
            }
            for cell in row_node.named("c") {
                let place = cell.attr("r").and_then(place).unwrap_or(next);
                next = (row, place.1 + 1);
                let html = self.cell(cell, report)?;
                grid.set(place, report.link(links.get(&place).copied(), html)?);
            }
        }
        for (first, last) in items(sheet, "mergeCells").filter_map(|node| area(node.attr("ref")?)) {
            grid.merge(first, last);
        }
        grid.html(report)
    }

    fn cell(&self, cell: Node, report: &mut Report) -> Result<String, Error> {
        let style = cell.number("s").and_then(|id: usize| self.styles.get(id));
        let style = style.copied().unwrap_or_default();
        let value = cell.child("v").and_then(|value| value.text());
        let html = match (cell.attr("t").unwrap_or("n"), value) {
            ("inlineStr", _) => cell.child("is").map(rich_text).unwrap_or_default(),
            ("s", Some(index)) => {
                let string = index
                    .trim()
                    .parse()
                    .ok()
                    .and_then(|id: usize| self.strings.get(id));
                string
                    .ok_or_else(|| Error::damaged("a cell's text is missing"))?
                    .clone()
            }
            ("b", Some("0" | "false")) => "FALSE".into(),
            ("b", Some(_)) => "TRUE".into(),
            ("n", Some(text)) => match (text.trim().parse(), self.formats.get(&style.format)) {
                (Ok(number), Some(format)) => escape(&format.write(number, self.is_1904)),
                (Ok(number), None) => numbers::plain(number),
                (Err(_), _) => escape(text),
            },
            (_, Some(text)) => escape(&unescaped(text)),
            // Programs that write workbooks leave it to Excel to work out their formulas.
            ("n", None) if cell.child("f").is_some() => {
                report.remark(Remark::Formulas);
                format!("={}", escape(&cell.all_text()))
            }
            (_, None) => String::new(),
        };
        report.count_bytes(html.len())?;
        if style.is_struck && !html.is_empty() && !html.contains("<del>") {
            return Ok(format!("<del>{html}</del>"));
        }
        Ok(html)
    }
}

/// Returns the elements inside the child of that name.
fn items<'a>(parent: Node<'a, 'a>, list: &str) -> impl Iterator<Item = Node<'a, 'a>> {
    let lists = parent.child(list).into_iter();
    lists
        .flat_map(|list| list.children())
        .filter(Node::is_element)
}

fn rich_text(string: Node) -> String {
    let mut html = String::new();
    for part in string.children() {
        let text = match part.name() {
            "t" => Some(part),
            "r" => part.child("t"),
            _ => None,
        };
        let text = unescaped(&text.map(Element::all_text).unwrap_or_default());
        let marks = part.child("rPr").map(marks_of).unwrap_or_default();
        marks.write(&escape(&text), &mut html);
    }
    html
}

fn marks_of(font: Node) -> Marks {
    Marks {
        raised: font.setting("vertAlign") == Some("superscript"),
        lowered: font.setting("vertAlign") == Some("subscript"),
        struck: font.switch("strike") == Some(true),
    }
}

/// Excel writes a carriage return, and an underscore that could be taken for such a code, this way.
fn unescaped(text: &str) -> String {
    text.replace("_x000D_", "").replace("_x005F_", "_")
}

/// Reads a reference such as `B2:D3`, or one to a single cell.
fn area(reference: &str) -> Option<(Place, Place)> {
    let (first, last) = reference.split_once(':').unwrap_or((reference, reference));
    Some((place(first)?, place(last)?))
}

fn place(reference: &str) -> Option<Place> {
    let length = reference
        .bytes()
        .take(3)
        .take_while(u8::is_ascii_uppercase)
        .count();
    let (letters, digits) = reference.split_at(length);
    let letters = letters.bytes().map(|letter| usize::from(letter - b'A') + 1);
    let column = letters.fold(0, |column, letter| column * 26 + letter);
    let row: u32 = digits.parse().ok()?;
    Some((row.checked_sub(1)? as usize, column.checked_sub(1)?))
}
