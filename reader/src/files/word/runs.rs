//! Reads what is inside a paragraph of a Word document.

use super::Reader;
use crate::files::markup::{Look, note_mark};
use crate::files::report::Remark;
use crate::files::symbols::Font;
use crate::files::xml::{Element, Node};
use crate::files::{Error, Limit, equation};

pub struct Line {
    pub html: String,
    /// They float beside the paragraph, and are given after it.
    pub text_boxes: String,
    look: Look,
    /// The fields that have begun and not ended, the outermost first.
    fields: Vec<Field>,
}

/// Word stores a field as an instruction, such as `HYPERLINK "…"`, followed by its result.
struct Field {
    instruction: String,
    /// The line's HTML up to the field.
    before: String,
    /// Until the result begins, any text belongs to the instruction.
    has_result: bool,
}

impl Line {
    fn new(look: Look) -> Self {
        Self {
            html: String::new(),
            text_boxes: String::new(),
            look,
            fields: Vec::new(),
        }
    }
}

impl Reader<'_> {
    pub(super) fn line(&mut self, paragraph: Node, look: Look) -> Result<Line, Error> {
        let mut line = Line::new(look);
        self.write_runs(paragraph, &mut line)?;
        // A field such as the table of contents goes on past its first paragraph.
        while let Some(field) = line.fields.pop() {
            line.html.insert_str(0, &field.before);
        }
        Ok(line)
    }

    fn write_runs(&mut self, parent: Node, line: &mut Line) -> Result<(), Error> {
        for node in parent.children() {
            match node.name() {
                "pPr" | "sdtPr" => {}
                "r" => {
                    let look = self.styles.of_run(node.child("rPr"), line.look);
                    self.write_run(node, look, line)?;
                }
                "del" | "moveFrom" => self.report.remark(Remark::TrackedChanges),
                "ins" | "moveTo" => {
                    self.report.remark(Remark::TrackedChanges);
                    self.write_runs(node, line)?;
                }
                "hyperlink" | "fldSimple" => self.write_link(node, line)?,
                "oMath" | "oMathPara" => line.html += &self.report.text(&equation::text(node))?,
                "AlternateContent" => {
                    if let Some(form) = node.alternative() {
                        self.write_runs(form, line)?;
                    }
                }
                _ => self.write_runs(node, line)?,
            }
        }
        Ok(())
    }

    fn write_link(&mut self, link: Node, line: &mut Line) -> Result<(), Error> {
        let inner = self.line(link, line.look)?;
        let address = match (self.relations.target(link), link.attr("anchor")) {
            (Some(address), Some(anchor)) => Some(format!("{address}#{anchor}")),
            (Some(address), None) => Some(address.into()),
            (None, _) => link.attr("instr").and_then(address_in).map(String::from),
        };
        line.html += &self.report.link(address.as_deref(), inner.html)?;
        line.text_boxes += &inner.text_boxes;
        Ok(())
    }

    fn write_run(&mut self, run: Node, look: Look, line: &mut Line) -> Result<(), Error> {
        for node in run.children() {
            let html = match node.name() {
                "t" if look.is_hidden() => {
                    self.report.remark(Remark::HiddenText);
                    continue;
                }
                "t" => look
                    .font
                    .unwrap_or_default()
                    .html(&node.all_text(), self.report)?,
                "sym" => self.symbol(node)?,
                "tab" | "ptab" => " ".into(),
                "br" | "cr" => "<br>".into(),
                "noBreakHyphen" => "-".into(),
                _ => {
                    self.write_other(node, look, line)?;
                    continue;
                }
            };
            if line.fields.last().is_none_or(|field| field.has_result) {
                look.marks().write(&html, &mut line.html);
            }
        }
        Ok(())
    }

    /// Writes a part of a run that is not text.
    fn write_other(&mut self, node: Node, look: Look, line: &mut Line) -> Result<(), Error> {
        match node.name() {
            "footnoteReference" => line.html += &self.refer_to("footnote", node),
            "endnoteReference" => line.html += &self.refer_to("endnote", node),
            "commentReference" => self.report.remark(Remark::Comments),
            "fldChar" => self.write_field_mark(node, line)?,
            "instrText" => {
                if let Some(field) = line.fields.last_mut() {
                    field.instruction += &node.all_text();
                }
            }
            "object" => self.report.remark(Remark::Objects),
            "drawing" | "pict" => self.write_drawing(node, line)?,
            "ruby" => {
                if let Some(base) = node.child("rubyBase") {
                    self.write_runs(base, line)?;
                }
            }
            "AlternateContent" => {
                if let Some(form) = node.alternative() {
                    self.write_run(form, look, line)?;
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn write_field_mark(&mut self, mark: Node, line: &mut Line) -> Result<(), Error> {
        match mark.attr("fldCharType") {
            Some("begin") => {
                if let Some(answer) = mark.child("ffData").and_then(form_answer) {
                    line.html += &self.report.text(answer)?;
                }
                line.fields.push(Field {
                    instruction: String::new(),
                    before: std::mem::take(&mut line.html),
                    has_result: false,
                });
                Limit::Depth.check(line.fields.len())?;
            }
            Some("separate") => {
                // A field inside another's instruction shows nothing.
                let mut fields = line.fields.iter_mut().rev();
                if let Some(field) = fields.next() {
                    field.has_result = fields.next().is_none_or(|outer| outer.has_result);
                }
            }
            _ => {
                if let Some(field) = line.fields.pop() {
                    let result = std::mem::replace(&mut line.html, field.before);
                    line.html += &self.report.link(address_in(&field.instruction), result)?;
                }
            }
        }
        Ok(())
    }

    fn write_drawing(&mut self, drawing: Node, line: &mut Line) -> Result<(), Error> {
        for node in drawing.children() {
            match node.name() {
                "txbxContent" => line.text_boxes += &self.html(node)?,
                "chart" | "relIds" => self.report.remark(Remark::Objects),
                "imagedata" => self.report.remark(Remark::Pictures),
                "pic" => {
                    // The frame holds the graphic, whose data holds the picture.
                    let frame = node
                        .ancestors()
                        .nth(3)
                        .and_then(|frame| frame.child("docPr"));
                    line.html += &self
                        .report
                        .picture(frame.and_then(|found| found.attr("descr")))?;
                }
                _ => self.write_drawing(node, line)?,
            }
        }
        Ok(())
    }

    fn symbol(&mut self, node: Node) -> Result<String, Error> {
        let code = u32::from_str_radix(node.attr("char").unwrap_or_default(), 16);
        let text: String = code.ok().and_then(char::from_u32).into_iter().collect();
        Font::named(node.attr("font").unwrap_or_default()).html(&text, self.report)
    }

    fn refer_to(&mut self, kind: &'static str, reference: Node) -> String {
        let id = reference.attr("id").unwrap_or_default();
        let next = self.notes.len() + 1;
        note_mark(*self.notes.entry((kind, id.into())).or_insert(next))
    }
}

fn address_in(instruction: &str) -> Option<&str> {
    let arguments = instruction.trim().strip_prefix("HYPERLINK")?;
    arguments.split('"').nth(1)
}

/// The check boxes and choices of older forms keep their answers outside the text.
fn form_answer<'a>(field: Node<'a, 'a>) -> Option<&'a str> {
    if let Some(check_box) = field.child("checkBox") {
        let is_checked = check_box.switch("checked").or(check_box.switch("default"));
        return Some(if is_checked == Some(true) {
            "☒"
        } else {
            "☐"
        });
    }
    let choices = field.child("ddList")?;
    let chosen = choices.setting("result").or(choices.setting("default"));
    let chosen = chosen.unwrap_or("0").parse().ok()?;
    choices.named("listEntry").nth(chosen)?.attr("val")
}
