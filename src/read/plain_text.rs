//! Markup as plain text, with a line for each block.

use dom_query::{NodeData, NodeRef, Selection};

const BLOCKS: [&str; 24] = [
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

/// Pictures are not part of it, and so neither are their captions.
pub fn of(selection: &Selection<'_>) -> String {
    let mut text = String::new();
    selection
        .nodes()
        .iter()
        .for_each(|node| write(node, &mut text, false));
    text.trim().into()
}

/// How many characters of text it has, white space aside.
pub fn length(selection: &Selection<'_>) -> usize {
    selection.nodes().iter().map(length_of).sum()
}

pub fn length_of(node: &NodeRef<'_>) -> usize {
    node.normalized_char_count()
}

fn write(node: &NodeRef<'_>, text: &mut String, is_preformatted: bool) {
    let end_line = |text: &mut String, ending: &str| {
        text.truncate(text.trim_end_matches([' ', '\t']).len());
        while !text.ends_with(ending) {
            text.push('\n');
        }
    };
    let Some(name) = node.node_name() else {
        node.query(|node| match &node.data {
            NodeData::Text { contents } if is_preformatted => text.push_str(contents),
            NodeData::Text { contents } => {
                contents
                    .chars()
                    .for_each(|character| match character.is_whitespace() {
                        true if text.ends_with([' ', '\n', '\t']) => {}
                        is_space => text.push(if is_space { ' ' } else { character }),
                    })
            }
            _ => {}
        });
        return;
    };
    let ending = match &*name {
        "figcaption" => return,
        "br" | "li" | "tr" => "\n",
        name if BLOCKS.contains(&name) => "\n\n",
        _ => "",
    };
    if !ending.is_empty() {
        end_line(text, ending);
    }
    node.children_it(false)
        .for_each(|child| write(&child, text, is_preformatted || &*name == "pre"));
    match &*name {
        "td" | "th" => text.push('\t'),
        _ if !ending.is_empty() => end_line(text, ending),
        _ => {}
    }
}
