//! Reads the paragraphs, lists and frames of an OpenDocument file.

use std::sync::LazyLock;

use super::Reader;
use crate::files::Error;
use crate::files::markup::{self, Blocks, Look, Marker};
use crate::files::numbering::Counter;
use crate::files::report::Remark;
use crate::files::xml::{Element, Node};
use crate::text::pattern;
use regex::Regex;

const MOST_SPACES: usize = 100;

static SPACES: LazyLock<Regex> = LazyLock::new(|| pattern(r"[ \t\r\n]+"));

const DRAWING: &str = "urn:oasis:names:tc:opendocument:xmlns:drawing:1.0";

#[derive(Default)]
pub struct Line {
    pub html: String,
    /// They float beside the paragraph, and are given after it.
    frames: Blocks,
}

/// Where in a list the reader is.
#[derive(Clone, Copy)]
struct List<'a> {
    style: &'a str,
    counter: usize,
    depth: usize,
}

impl<'a> Reader<'a, '_> {
    pub(super) fn html(&mut self, container: Node<'a, 'a>) -> Result<String, Error> {
        let mut blocks = Blocks::default();
        self.write_blocks(container, &mut blocks)?;
        Ok(blocks.finish())
    }

    pub(super) fn write_blocks(
        &mut self,
        container: Node<'a, 'a>,
        blocks: &mut Blocks,
    ) -> Result<(), Error> {
        let mut nodes = container.children();
        nodes.try_for_each(|node| self.write_block(node, blocks))
    }

    pub(super) fn write_block(
        &mut self,
        node: Node<'a, 'a>,
        blocks: &mut Blocks,
    ) -> Result<(), Error> {
        match node.name() {
            "p" | "h" => self.write_paragraph(node, None, blocks)?,
            "list" => {
                let list = self.begin_list(node);
                self.write_list(node, list, blocks)?;
            }
            "table" => blocks.push(&self.table(node)?),
            "frame" => {
                let html = self.frame(node, blocks)?;
                blocks.paragraph(&html);
            }
            "annotation" => self.report.remark(Remark::Comments),
            "tracked-changes" if node.first_element_child().is_some() => {
                self.report.remark(Remark::TrackedChanges);
            }
            "section" if node.attr("display") == Some("none") => {
                self.report.remark(Remark::HiddenText);
            }
            _ => self.write_blocks(node, blocks)?,
        }
        Ok(())
    }

    fn write_paragraph(
        &mut self,
        node: Node<'a, 'a>,
        item: Option<(usize, Marker)>,
        blocks: &mut Blocks,
    ) -> Result<(), Error> {
        let line = self.line(node)?;
        if node.name() == "h" {
            let level = node.number("outline-level").unwrap_or(1).max(1);
            let marker = match item {
                Some((_, marker)) => marker,
                None if node.is_set("is-list-header") => Marker::Bullet,
                None => self.headings.next(&self.styles.outline, level - 1, None),
            };
            blocks.heading(level, &marker.before(&line.html));
        } else if let Some((depth, marker)) = item {
            blocks.item(depth, &marker, &line.html);
        } else {
            blocks.paragraph(&line.html);
        }
        blocks.push(&line.frames.finish());
        Ok(())
    }

    fn begin_list(&mut self, node: Node<'a, 'a>) -> List<'a> {
        let style = node.attr("style-name").unwrap_or_default();
        let earlier = match node.attr("continue-list") {
            Some(id) => self.lists_by_id.get(id),
            None if node.is_set("continue-numbering") => self.lists_by_style.get(style),
            None => None,
        };
        let counter = earlier.copied().unwrap_or_else(|| {
            self.counters.push(Counter::default());
            self.counters.len() - 1
        });
        self.lists_by_style.insert(style, counter);
        self.lists_by_id
            .extend(node.attr("id").map(|id| (id, counter)));
        List {
            style,
            counter,
            depth: 0,
        }
    }

    fn write_list(
        &mut self,
        node: Node<'a, 'a>,
        list: List<'a>,
        blocks: &mut Blocks,
    ) -> Result<(), Error> {
        for item in node.children() {
            // Only an item's first paragraph has a marker, and a list's header has none.
            let mut needs_marker = item.name() == "list-item";
            for child in item.children().filter(Node::is_element) {
                match child.name() {
                    "list" => {
                        let inner = List {
                            style: child.attr("style-name").unwrap_or(list.style),
                            depth: list.depth + 1,
                            ..list
                        };
                        self.write_list(child, inner, blocks)?;
                    }
                    "p" | "h" if needs_marker => {
                        needs_marker = false;
                        let levels = self.styles.list(list.style);
                        let restart = item.number("start-value");
                        let marker = self.counters[list.counter].next(levels, list.depth, restart);
                        self.write_paragraph(child, Some((list.depth, marker)), blocks)?;
                    }
                    _ => self.write_block(child, blocks)?,
                }
            }
        }
        Ok(())
    }

    pub(super) fn line(&mut self, paragraph: Node<'a, 'a>) -> Result<Line, Error> {
        let mut line = Line::default();
        self.write_inline(paragraph, Look::default(), &mut line)?;
        Ok(line)
    }

    fn write_inline(
        &mut self,
        parent: Node<'a, 'a>,
        outer: Look,
        line: &mut Line,
    ) -> Result<(), Error> {
        let look = self.styles.look(parent).or(outer);
        for node in parent.children() {
            match node.name() {
                _ if node.is_text() && look.is_hidden() => self.report.remark(Remark::HiddenText),
                _ if node.is_text() => {
                    // Spaces that count are elements, and a run of others is one.
                    let text = SPACES.replace_all(node.text().unwrap_or_default(), " ");
                    let html = look
                        .font
                        .unwrap_or_default()
                        .html(&text, &mut self.report)?;
                    look.marks().write(&html, &mut line.html);
                }
                "s" => {
                    let count = node.attr("c").and_then(|count| count.parse().ok());
                    line.html += &" ".repeat(count.unwrap_or(1).min(MOST_SPACES));
                }
                "tab" => line.html.push('\t'),
                "line-break" => line.html.push_str("<br>"),
                "ruby-text" | "number" => {}
                "annotation" => self.report.remark(Remark::Comments),
                "note" => line.html += &self.note(node)?,
                "frame" => line.html += &self.frame(node, &mut line.frames)?,
                _ if node.tag_name().namespace() == Some(DRAWING) => {
                    self.write_blocks(node, &mut line.frames)?;
                }
                "a" => {
                    let before = std::mem::take(&mut line.html);
                    self.write_inline(node, look, line)?;
                    let inside = std::mem::replace(&mut line.html, before);
                    line.html += &self.report.link(node.attr("href"), inside)?;
                }
                _ => self.write_inline(node, look, line)?,
            }
        }
        Ok(())
    }

    /// Keeps a note for the end, and returns its mark.
    fn note(&mut self, note: Node<'a, 'a>) -> Result<String, Error> {
        let html = self.html(note)?;
        let number = self.notes.len() + 1;
        self.notes.push(markup::note(number, &html));
        Ok(markup::note_mark(number))
    }

    /// Writes the frame's blocks, and returns what stands in the line for it.
    fn frame(&mut self, frame: Node<'a, 'a>, blocks: &mut Blocks) -> Result<String, Error> {
        // The children after the first are other forms of it, such as a picture of a table.
        let Some(content) = frame.first_element_child() else {
            return Ok(String::new());
        };
        match content.name() {
            _ if frame.attr("class") == Some("page-number") => {}
            "text-box" | "table" => self.write_block(content, blocks)?,
            "image" => {
                let description = frame.child("desc").or(frame.child("title"));
                return self
                    .report
                    .picture(description.and_then(|found| found.text()));
            }
            _ => match self.formula(content)? {
                Some(html) => return Ok(html),
                None => self.report.remark(Remark::Objects),
            },
        }
        Ok(String::new())
    }
}
