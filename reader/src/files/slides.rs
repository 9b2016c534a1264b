//! Reads a PowerPoint file's slides in the order in which they are shown, with their notes.

use super::grid::Grid;
use super::markup::{Blocks, Marker, Marks};
use super::numbering::{Counter, Digits, LEVELS, Level};
use super::package::{Package, Relations};
use super::report::{Remark, Report};
use super::symbols::Font;
use super::xml::{self, Element, Node};
use super::{Error, equation};

struct Reader<'a> {
    relations: &'a Relations,
    report: &'a mut Report,
    title: String,
    blocks: Blocks,
}

pub fn read(
    presentation: Node,
    relations: &Relations,
    package: &mut Package,
    report: &mut Report,
) -> Result<String, Error> {
    let list = presentation.named("sldIdLst");
    let mut blocks = Blocks::default();
    for (index, entry) in list.flat_map(|list| list.named("sldId")).enumerate() {
        let path = relations.target(entry);
        let path = path.ok_or_else(|| Error::damaged("a slide is missing"))?;
        let text = package.text(path)?;
        let slide = xml::parse(&text)?;
        let relations = package.relations(path)?;
        if relations.of_kind("comments").is_some() {
            report.remark(Remark::Comments);
        }

        let (title, html) = read_shapes(slide.root_element(), &relations, report)?;
        let is_hidden = matches!(slide.root_element().attr("show"), Some("0" | "false"));
        blocks.heading(2, &heading(index + 1, is_hidden, &title));
        blocks.push(&html);
        if let Some(path) = relations.of_kind("notesSlide") {
            let text = package.optional_xml(Some(path))?;
            let notes = xml::parse(&text)?;
            let (_, html) = read_shapes(notes.root_element(), &package.relations(path)?, report)?;
            blocks.section(3, "Speaker's notes", &html);
        }
    }
    Ok(blocks.finish())
}

pub fn heading(number: usize, is_hidden: bool, title: &str) -> String {
    let state = if is_hidden { " (hidden)" } else { "" };
    match title.trim() {
        "" => format!("Slide {number}{state}"),
        title => format!("Slide {number}{state}: {title}"),
    }
}

/// Returns the HTML of the title, and that of the rest.
fn read_shapes(
    slide: Node,
    relations: &Relations,
    report: &mut Report,
) -> Result<(String, String), Error> {
    let mut reader = Reader {
        relations,
        report,
        title: String::new(),
        blocks: Blocks::default(),
    };
    if let Some(shapes) = slide.at(&["cSld", "spTree"]) {
        reader.write_shapes(shapes)?;
    }
    Ok((reader.title, reader.blocks.finish()))
}

impl Reader<'_> {
    fn write_shapes(&mut self, group: Node) -> Result<(), Error> {
        for shape in group.children() {
            match shape.name() {
                "sp" => self.write_shape(shape)?,
                "grpSp" => self.write_shapes(shape)?,
                "pic" => {
                    let properties = shape.descendant("cNvPr");
                    let html = self
                        .report
                        .picture(properties.and_then(|found| found.attr("descr")))?;
                    self.blocks.paragraph(&html);
                }
                "graphicFrame" => match shape.descendant("tbl") {
                    Some(table) => self.write_table(table)?,
                    None => self.report.remark(Remark::Objects),
                },
                "AlternateContent" => {
                    if let Some(form) = shape.alternative() {
                        self.write_shapes(form)?;
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn write_shape(&mut self, shape: Node) -> Result<(), Error> {
        let Some(body) = shape.child("txBody") else {
            return Ok(());
        };
        let placeholder = shape.at(&["nvSpPr", "nvPr", "ph"]);
        match placeholder.map(|found| found.attr("type").unwrap_or("obj")) {
            Some("sldNum") => {}
            Some("title" | "ctrTitle") => {
                for paragraph in body.named("p") {
                    let line = self.line(paragraph)?;
                    self.title.extend([&line.replace("<br>", " "), " "]);
                }
            }
            role => {
                // The placeholder for content gets its bullets from the slide's layout.
                let html = self.paragraphs(body, role == Some("obj"))?;
                self.blocks.push(&html);
            }
        }
        Ok(())
    }

    fn write_table(&mut self, table: Node) -> Result<(), Error> {
        let mut grid = Grid::default();
        let has_headings = table
            .child("tblPr")
            .is_some_and(|found| found.is_set("firstRow"));
        grid.heading_rows = has_headings.into();
        for (row, row_node) in table.named("tr").enumerate() {
            for (column, cell) in row_node.named("tc").enumerate() {
                if let Some(body) = cell.child("txBody") {
                    grid.set((row, column), self.paragraphs(body, false)?);
                }
                grid.span(
                    (row, column),
                    cell.number("rowSpan"),
                    cell.number("gridSpan"),
                );
            }
        }
        self.blocks.push(&grid.html(self.report)?);
        Ok(())
    }

    fn paragraphs(&mut self, body: Node, has_bullets: bool) -> Result<String, Error> {
        let mut blocks = Blocks::default();
        let mut levels: [Level; LEVELS] = Default::default();
        let mut counter = Counter::default();
        for paragraph in body.named("p") {
            let line = self.line(paragraph)?;
            if line.is_empty() {
                continue;
            }
            let setting = |name| paragraph.at(&["pPr", name]);
            let depth = paragraph.child("pPr").and_then(|found| found.number("lvl"));
            let depth = depth.unwrap_or(0).min(LEVELS - 1);

            // The count begins anew whenever the way of numbering changes.
            let level = setting("buAutoNum").map(|scheme| numbered(scheme, depth));
            let level = level.unwrap_or_default();
            let restart = (level != levels[depth]).then_some(level.start);
            levels[depth] = level;
            let marker = counter.next(&levels, depth, restart);

            let has_bullet = setting("buChar").is_some() || has_bullets || depth > 0;
            match marker {
                Marker::Bullet if !has_bullet || setting("buNone").is_some() => {
                    blocks.paragraph(&line);
                }
                marker => blocks.item(depth, &marker, &line),
            }
        }
        Ok(blocks.finish())
    }

    fn line(&mut self, paragraph: Node) -> Result<String, Error> {
        let mut line = String::new();
        for node in paragraph.children() {
            match node.name() {
                "r" | "fld" => self.write_run(node, &mut line)?,
                "br" => line.push_str("<br>"),
                "m" => {
                    let equation: String = node.children().map(equation::text).collect();
                    line += &self.report.text(&equation)?;
                }
                _ => {}
            }
        }
        Ok(line)
    }

    fn write_run(&mut self, run: Node, line: &mut String) -> Result<(), Error> {
        let text = run.child("t").map(Element::all_text).unwrap_or_default();
        let properties = run.child("rPr").unwrap_or(run);
        // The font for symbols applies only to characters for private use.
        let is_symbol = text
            .chars()
            .all(|character| ('\u{F020}'..='\u{F0FF}').contains(&character));
        let font = properties.child(if is_symbol { "sym" } else { "latin" });
        let font = Font::named(
            font.and_then(|font| font.attr("typeface"))
                .unwrap_or_default(),
        );
        let html = font.html(&text, self.report)?;

        let link = properties.child("hlinkClick");
        let html = self
            .report
            .link(link.and_then(|link| self.relations.target(link)), html)?;
        let shift = properties.attr("baseline").unwrap_or_default();
        let shift: f64 = shift.trim_end_matches('%').parse().unwrap_or(0.0);
        let marks = Marks {
            raised: shift > 0.0,
            lowered: shift < 0.0,
            struck: matches!(properties.attr("strike"), Some("sngStrike" | "dblStrike")),
        };
        marks.write(&html, line);
        Ok(())
    }
}

/// Reads a scheme such as `alphaLcParenR`, which gives "a)".
fn numbered(scheme: Node, depth: usize) -> Level {
    let name = scheme.attr("type").unwrap_or_default();
    let digits = match name.get(..7) {
        Some("alphaLc") => Digits::LowerLetter,
        Some("alphaUc") => Digits::UpperLetter,
        Some("romanLc") => Digits::LowerRoman,
        Some("romanUc") => Digits::UpperRoman,
        _ => Digits::Arabic,
    };
    let number = format!("%{}", depth + 1);
    let template = if name.ends_with("ParenBoth") {
        format!("({number})")
    } else if name.ends_with("ParenR") {
        format!("{number})")
    } else {
        format!("{number}.")
    };
    Level::new(digits, scheme.number("startAt").unwrap_or(1), &template)
}
