//! Writes code with its lines and its indentation.

use dom_query::NodeRef;

use super::lines::Gap;
use super::notation::Shift;
use super::{Style, Writer, escape};
use crate::markup::{is_block, with_text};
use crate::text::squeeze;

impl Writer {
    pub(super) fn code_block(&mut self, block: &NodeRef<'_>) {
        let code = code_in(block);
        let code = code.trim_end().trim_start_matches('\n');
        if code.is_empty() {
            return;
        }

        let is_fenced = self.style == Style::Markdown && !self.is_in_a_cell;
        let fence = escape::fence(code, 3);
        self.lines.part(Gap::Paragraph);
        if is_fenced {
            let language = language_of(block).unwrap_or_default();
            self.lines.push_line(&format!("{fence}{language}"));
        }
        for line in code.lines() {
            self.lines.push_line(line);
        }
        if is_fenced {
            self.lines.push_line(&fence);
        }
        self.lines.part(Gap::Paragraph);
    }

    pub(super) fn inline_code(&mut self, element: &NodeRef<'_>) {
        let breaks_a_line = |inner: NodeRef<'_>| {
            inner
                .node_name()
                .is_some_and(|tag| &*tag == "br" || is_block(&tag))
        };
        if element.descendants_it().any(breaks_a_line) {
            return self.code_block(element);
        }

        let spaced = code_in(element);
        let code = squeeze(&spaced);
        self.space_if(spaced.starts_with(char::is_whitespace));
        if self.style == Style::Text || code.is_empty() {
            self.lines.push(&code);
        } else {
            let fence = escape::fence(&code, 1);
            let padding = if fence.len() > 1 { " " } else { "" };
            self.lines
                .push(&format!("{fence}{padding}{code}{padding}{fence}"));
        }
        self.space_if(spaced.ends_with(char::is_whitespace));
    }
}

fn code_in(element: &NodeRef<'_>) -> String {
    let mut code = String::new();
    add_code(element, &mut code);
    code.replace('\u{a0}', " ")
}

/// Highlighters often make each line an element, with no line end between them.
fn add_code(parent: &NodeRef<'_>, code: &mut String) {
    let end_line = |code: &mut String| {
        if !code.is_empty() && !code.ends_with('\n') {
            code.push('\n');
        }
    };
    for child in parent.children_it(false) {
        let Some(tag) = child.node_name() else {
            with_text(&child, |text| code.push_str(text));
            continue;
        };
        if let Some(shift) = Shift::of(&tag) {
            code.push_str(&shift.in_text(child.text().trim()));
        } else if &*tag == "br" {
            code.push('\n');
        } else if &*tag == "del" || &*tag == "s" {
            code.push_str(&format!("~~{}~~", code_in(&child)));
        } else if is_block(&tag) {
            end_line(code);
            add_code(&child, code);
            if !is_followed_by_a_line_end(&child) {
                end_line(code);
            }
        } else if &*tag != "button" {
            if child.has_class("line") {
                end_line(code);
            }
            add_code(&child, code);
        }
    }
}

fn is_followed_by_a_line_end(node: &NodeRef<'_>) -> bool {
    let next = node.next_sibling();
    next.and_then(|next| with_text(&next, |text| text.starts_with('\n'))) == Some(true)
}

/// Highlighters name the language in a class such as `language-rust`.
fn language_of(block: &NodeRef<'_>) -> Option<String> {
    let named_in = |node: NodeRef<'_>| {
        let classes = node.class()?;
        let mut classes = classes.split_ascii_whitespace();
        let name = classes.find_map(|class| {
            class
                .strip_prefix("language-")
                .or(class.strip_prefix("lang-"))
        })?;
        let is_plain = name
            .chars()
            .all(|sign| sign.is_ascii_alphanumeric() || "+#-".contains(sign));
        is_plain.then(|| name.to_owned())
    };
    block
        .first_element_child()
        .and_then(named_in)
        .or_else(|| named_in(*block))
}
