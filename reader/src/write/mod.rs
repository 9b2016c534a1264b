//! Writes markup as Markdown or as plain text, and changes no fact on the way: a cell stays under
//! its heading, a power stays a power, and struck-out words stay struck out. Time and memory grow in
//! step with the markup.

mod code;
mod escape;
mod grid;
mod lines;
mod lists;
mod notation;
mod tables;
#[cfg(test)]
mod tests;

use dom_query::NodeRef;
use lines::{Gap, Lines, Mark};
pub use lists::item_numbers;
use notation::Shift;

use super::markup::{heading_level, is_block, with_text};
use crate::text::squeeze;

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    Markdown,
    Text,
}

/// Writes what is inside the element.
pub fn write(parent: &NodeRef<'_>, style: Style) -> String {
    let mut writer = Writer::new(style);
    writer.children(parent);
    writer.lines.finish()
}

struct Writer {
    style: Style,
    lines: Lines,
    is_in_a_cell: bool,
    is_in_a_heading: bool,
}

impl Writer {
    fn new(style: Style) -> Self {
        Self {
            style,
            lines: Lines::default(),
            is_in_a_cell: false,
            is_in_a_heading: false,
        }
    }

    fn children(&mut self, parent: &NodeRef<'_>) {
        for child in parent.children_it(false) {
            self.node(&child);
        }
    }

    fn node(&mut self, node: &NodeRef<'_>) {
        let Some(tag) = node.node_name() else {
            with_text(node, |text| self.text(text));
            return;
        };
        if self.is_in_a_heading && (is_block(&tag) || &*tag == "br") {
            return self.apart(node, Gap::Space);
        }
        if let Some(level) = heading_level(&tag) {
            return self.heading(node, level);
        }
        if let Some(shift) = Shift::of(&tag) {
            return self.shifted(node, shift);
        }
        match &*tag {
            "a" => self.link(node),
            "img" => self.picture(node),
            "br" => self.lines.break_line(),
            "b" | "strong" => self.emphasis(node, "**"),
            "i" | "em" => self.emphasis(node, "*"),
            "del" | "s" | "strike" => self.marked(node, Mark::around("~~")),
            "code" | "kbd" | "samp" | "tt" => self.inline_code(node),
            "pre" => self.code_block(node),
            "math" => self.formula(node),
            "q" => self.quoted(node),
            "rt" => self.in_brackets(node),
            "rp" => {}
            "table" => self.table(node),
            "ul" | "ol" | "menu" => self.list(node),
            "li" => self.item(node, None),
            "blockquote" => self.quote(node),
            "dt" | "dd" | "tr" => self.apart(node, Gap::Line),
            "label" | "button" if node.children_it(false).any(|child| child.has_name("br")) => {
                self.block(node)
            }
            "td" | "th" | "button" | "label" => self.apart(node, Gap::Space),
            _ if is_block(&tag) => self.block(node),
            _ => self.children(node),
        }
    }

    fn text(&mut self, text: &str) {
        for (index, word) in text.split(char::is_whitespace).enumerate() {
            self.space_if(index > 0);
            if self.style == Style::Text || word.is_empty() {
                self.lines.push(word);
            } else {
                let starts_the_line =
                    self.lines.is_at_line_start() && !self.is_in_a_cell && !self.is_in_a_heading;
                self.lines.push(&escape::word(word, starts_the_line));
            }
        }
    }

    fn space_if(&mut self, is_needed: bool) {
        if is_needed {
            self.lines.part(Gap::Space);
        }
    }

    fn block(&mut self, element: &NodeRef<'_>) {
        self.apart(element, Gap::Paragraph);
    }

    fn apart(&mut self, element: &NodeRef<'_>, gap: Gap) {
        self.lines.part(gap);
        self.children(element);
        self.lines.part(gap);
    }

    fn heading(&mut self, heading: &NodeRef<'_>, level: usize) {
        let signs = match self.style {
            Style::Markdown if !self.is_in_a_cell => "#".repeat(level) + " ",
            _ => String::new(),
        };
        self.lines.part(Gap::Paragraph);
        self.lines.indent(signs, String::new());
        self.is_in_a_heading = true;
        self.children(heading);
        self.is_in_a_heading = false;
        self.lines.outdent(Gap::Paragraph);
    }

    fn quote(&mut self, quote: &NodeRef<'_>) {
        // In plain text too, a reply must not seem to say what it only quotes.
        self.lines.part(Gap::Paragraph);
        self.lines.indent("> ".into(), "> ".into());
        self.children(quote);
        self.lines.outdent(Gap::Paragraph);
    }

    fn marked(&mut self, element: &NodeRef<'_>, mark: Mark) {
        let is_started = self.lines.start_mark(mark);
        self.children(element);
        if is_started {
            self.lines.end_mark();
        }
    }

    fn emphasis(&mut self, element: &NodeRef<'_>, signs: &'static str) {
        match self.style {
            Style::Markdown if !self.is_in_a_heading => self.marked(element, Mark::around(signs)),
            _ => self.children(element),
        }
    }

    fn link(&mut self, link: &NodeRef<'_>) {
        match link.attr("href") {
            Some(address) if self.style == Style::Markdown => {
                self.marked(link, Mark::link(&escape::destination(&address)));
            }
            _ => self.children(link),
        }
    }

    fn picture(&mut self, picture: &NodeRef<'_>) {
        let words = squeeze(&picture.attr_or("alt", ""));
        match picture.attr("src") {
            Some(address) if self.style == Style::Markdown => {
                let words = words.replace('[', "\\[").replace(']', "\\]");
                let address = escape::destination(&address);
                self.lines.push(&format!("![{words}]({address})"));
            }
            // In a cell, a picture's words are often the value.
            _ if self.is_in_a_cell => self.text(&format!(" {words} ")),
            _ => {}
        }
    }

    fn shifted(&mut self, element: &NodeRef<'_>, shift: Shift) {
        let words = squeeze(&write(element, Style::Text));
        let spaced = element.text();
        self.space_if(spaced.starts_with(char::is_whitespace));
        // A footnote's mark after a number must not read as a power.
        let is_a_link = |node: Option<NodeRef<'_>>| node.is_some_and(|node| node.has_name("a"));
        let is_a_note = is_a_link(element.first_element_child())
            || (element.prev_sibling().is_none() && is_a_link(element.parent()));
        let written = if is_a_note && words.starts_with(char::is_alphanumeric) {
            format!("[{words}]")
        } else {
            shift.in_text(&words)
        };
        self.space_if(written.starts_with(' '));
        let source = element
            .first_element_child()
            .and_then(|link| link.attr("href"));
        match source.filter(|_| self.style == Style::Markdown) {
            Some(address) => {
                let address = escape::destination(&address);
                self.lines.push(&format!("[{}]({address})", written.trim()));
            }
            None => self.lines.push(written.trim()),
        }
        self.space_if(written.ends_with(' ') || spaced.ends_with(char::is_whitespace));
    }

    fn formula(&mut self, math: &NodeRef<'_>) {
        let stands_alone = math
            .attr("display")
            .is_some_and(|display| &*display == "block");
        let gap = if stands_alone {
            Gap::Paragraph
        } else {
            Gap::None
        };
        self.lines.part(gap);
        self.lines.push(&squeeze(&notation::formula(math)));
        self.lines.part(gap);
    }

    fn quoted(&mut self, element: &NodeRef<'_>) {
        self.lines.push("“");
        self.children(element);
        self.lines.push("”");
    }

    fn in_brackets(&mut self, element: &NodeRef<'_>) {
        self.lines.push("(");
        self.children(element);
        self.lines.push(")");
    }
}
