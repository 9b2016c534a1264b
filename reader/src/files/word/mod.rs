//! Reads a Word document's paragraphs, tables and notes.

mod lists;
mod runs;
mod styles;

use std::collections::{HashMap, HashSet};

use lists::Lists;
use styles::Styles;

use super::Error;
use super::grid::{Grid, Place};
use super::markup::{self, Blocks, is_blank};
use super::package::{Package, Relations};
use super::report::{Remark, Report};
use super::xml::{self, Element, Node};

struct Reader<'a> {
    styles: Styles<'a>,
    lists: Lists<'a>,
    /// They belong to the part that is being read.
    relations: &'a Relations,
    report: &'a mut Report,
    /// The number of each note that the text refers to, by its kind and its id.
    notes: HashMap<(&'static str, String), usize>,
}

pub fn read(
    document: Node,
    relations: &Relations,
    package: &mut Package,
    report: &mut Report,
) -> Result<String, Error> {
    let styles = package.optional_xml(relations.of_kind("styles"))?;
    let styles = xml::parse(&styles)?;
    let numbering = package.optional_xml(relations.of_kind("numbering"))?;
    let numbering = xml::parse(&numbering)?;
    let mut other_parts = Vec::new();
    for kind in ["footnotes", "endnotes", "header", "footer"] {
        for path in relations.all_of_kind(kind) {
            other_parts.push((package.optional_xml(Some(path))?, package.relations(path)?));
        }
    }

    let mut reader = Reader {
        styles: Styles::new(styles.root_element()),
        lists: Lists::new(numbering.root_element()),
        relations,
        report,
        notes: HashMap::new(),
    };
    let mut blocks = Blocks::default();
    reader.write_blocks(document, &mut blocks)?;

    let mut notes = Vec::new();
    let mut margins = String::new();
    let mut seen = HashSet::new();
    for (text, relations) in &other_parts {
        let part = xml::parse(text)?;
        let part = part.root_element();
        reader.relations = relations;
        if matches!(part.name(), "footnotes" | "endnotes") {
            notes.extend(reader.notes_in(part)?);
            continue;
        }
        // Each section of a document may have its own copy of the same header.
        let html = reader.html(part)?;
        if seen.insert(html.clone()) {
            margins += &html;
        }
    }
    notes.sort();
    let notes: String = notes.into_iter().map(|(_, html)| html).collect();
    blocks.section(2, "Notes", &notes);
    blocks.section(2, "Page headers and footers", &margins);
    Ok(blocks.finish())
}

impl Reader<'_> {
    fn html(&mut self, container: Node) -> Result<String, Error> {
        let mut blocks = Blocks::default();
        self.write_blocks(container, &mut blocks)?;
        Ok(blocks.finish())
    }

    fn write_blocks(&mut self, container: Node, blocks: &mut Blocks) -> Result<(), Error> {
        for node in container.children() {
            match node.name() {
                "p" => self.write_paragraph(node, blocks)?,
                "tbl" => blocks.push(&self.table(node)?),
                "altChunk" => self.report.remark(Remark::Objects),
                "del" | "moveFrom" => self.report.remark(Remark::TrackedChanges),
                "AlternateContent" => {
                    if let Some(form) = node.alternative() {
                        self.write_blocks(form, blocks)?;
                    }
                }
                _ => self.write_blocks(node, blocks)?,
            }
        }
        Ok(())
    }

    fn write_paragraph(&mut self, paragraph: Node, blocks: &mut Blocks) -> Result<(), Error> {
        let properties = paragraph.child("pPr");
        let style = self.styles.of_paragraph(properties);
        let line = self.line(paragraph, style.look)?;

        // A paragraph that was deleted or moved away takes no number.
        let mark = properties.and_then(|properties| properties.child("rPr"));
        let change = mark.and_then(|mark| mark.child("del").or(mark.child("moveFrom")));
        let is_gone = change.is_some() && is_blank(&line.html);
        let item = if is_gone {
            None
        } else {
            self.lists.next(&style)
        };
        match (style.heading(), item) {
            (Some(level), Some((_, marker))) => blocks.heading(level, &marker.before(&line.html)),
            (Some(level), None) => blocks.heading(level, &line.html),
            (None, Some((level, marker))) => blocks.item(level, &marker, &line.html),
            (None, None) => blocks.paragraph(&line.html),
        }
        blocks.push(&line.text_boxes);
        Ok(())
    }

    fn table(&mut self, table: Node) -> Result<String, Error> {
        let mut grid = Grid::default();
        // Each merged cell, as its first and last place, by the column in which it begins.
        let mut merges: HashMap<usize, (Place, Place)> = HashMap::new();
        for (row, row_node) in unwrapped(table, "tr").into_iter().enumerate() {
            let properties = row_node.child("trPr");
            if properties.is_some_and(|found| found.child("del").is_some()) {
                self.report.remark(Remark::TrackedChanges);
                continue;
            }
            let is_heading = properties.and_then(|found| found.switch("tblHeader"));
            if is_heading == Some(true) && grid.heading_rows == row {
                grid.heading_rows += 1;
            }

            let mut column = count(properties, "gridBefore").unwrap_or(0);
            for cell in unwrapped(row_node, "tc") {
                let properties = cell.child("tcPr");
                let width = count(properties, "gridSpan").unwrap_or(1).max(1);
                let last = (row, column + width - 1);
                let merge = cell.at(&["tcPr", "vMerge"]);
                let goes_on = merge.is_some_and(|merge| merge.attr("val") != Some("restart"));
                match merges.get_mut(&column) {
                    Some(merge) if goes_on => merge.1 = last,
                    _ => {
                        if let Some((first, last)) = merges.insert(column, ((row, column), last)) {
                            grid.merge(first, last);
                        }
                    }
                }
                grid.set((row, column), self.html(cell)?);
                column += width;
            }
        }
        for (first, last) in merges.into_values() {
            grid.merge(first, last);
        }
        grid.html(self.report)
    }

    /// Returns the notes that the text refers to, each with its number.
    fn notes_in(&mut self, part: Node) -> Result<Vec<(usize, String)>, Error> {
        let mut notes = Vec::new();
        for kind in ["footnote", "endnote"] {
            for note in part.named(kind) {
                let id = note.attr("id").unwrap_or_default();
                if let Some(&number) = self.notes.get(&(kind, id.into())) {
                    notes.push((number, markup::note(number, &self.html(note)?)));
                }
            }
        }
        Ok(notes)
    }
}

/// Returns the children of that name, also from inside content controls.
fn unwrapped<'a>(parent: Node<'a, 'a>, name: &str) -> Vec<Node<'a, 'a>> {
    let mut found = Vec::new();
    for child in parent.children() {
        match child.name() {
            "sdt" | "sdtContent" | "customXml" => found.extend(unwrapped(child, name)),
            other if other == name => found.push(child),
            _ => {}
        }
    }
    found
}

fn count(properties: Option<Node>, name: &str) -> Option<usize> {
    let count: u16 = properties?.setting(name)?.parse().ok()?;
    Some(count.into())
}
