//! Markup as plain text, with a line for each block.

use dom_query::{NodeData, NodeRef, Selection};

pub const BLOCKS: [&str; 24] = [
    "address",
    "article",
    "blockquote",
    "dd",
    "details",
    "div",
    "dl",
    "dt",
    "figure",
    "h1",
    "h2",
    "h3",
    "h4",
    "h5",
    "h6",
    "header",
    "hr",
    "ol",
    "p",
    "pre",
    "section",
    "summary",
    "table",
    "ul",
];

#[derive(Clone, Copy)]
enum Whitespace {
    Collapse,
    Keep,
}

/// Pictures are not part of it, and so neither are their captions.
pub fn of(selection: &Selection<'_>) -> String {
    let mut text = String::new();
    for node in selection.nodes() {
        write(node, &mut text, Whitespace::Collapse);
    }
    text.trim().into()
}

/// How many characters of text it has, white space aside.
pub fn length(selection: &Selection<'_>) -> usize {
    selection.nodes().iter().map(length_of).sum()
}

pub fn length_of(node: &NodeRef<'_>) -> usize {
    node.normalized_char_count()
}

fn write(node: &NodeRef<'_>, text: &mut String, whitespace: Whitespace) {
    if let Some(name) = node.node_name() {
        return write_element(node, &name, text, whitespace);
    }
    node.query(|node| {
        if let NodeData::Text { contents } = &node.data {
            match whitespace {
                Whitespace::Keep => text.push_str(contents),
                Whitespace::Collapse => write_collapsed(contents, text),
            }
        }
    });
}

fn write_element(node: &NodeRef<'_>, name: &str, text: &mut String, outer: Whitespace) {
    let line_break = match name {
        "figcaption" => return,
        "br" | "li" | "tr" => Some("\n"),
        _ if BLOCKS.contains(&name) => Some("\n\n"),
        _ => None,
    };
    let whitespace = if name == "pre" {
        Whitespace::Keep
    } else {
        outer
    };

    if let Some(line_break) = line_break {
        end_line(text, line_break);
    }
    for child in node.children_it(false) {
        write(&child, text, whitespace);
    }
    if let Some(line_break) = line_break {
        end_line(text, line_break);
    } else if matches!(name, "td" | "th") {
        text.push('\t');
    }
}

fn write_collapsed(contents: &str, text: &mut String) {
    for character in contents.chars() {
        if !character.is_whitespace() {
            text.push(character);
        } else if !text.ends_with([' ', '\n', '\t']) {
            text.push(' ');
        }
    }
}

/// Adds only as much of the break as the text does not end with already.
fn end_line(text: &mut String, line_break: &str) {
    text.truncate(text.trim_end_matches([' ', '\t']).len());
    while !text.ends_with(line_break) {
        text.push('\n');
    }
}
