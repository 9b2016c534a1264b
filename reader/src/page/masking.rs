//! Masks the secrets in a page's text while it is still a tree, so that no format can split one.

use dom_query::{Document as Dom, NodeRef};

use crate::markup::is_block;

/// What stands between two cells of a row, in the text that secrets are looked for in.
pub const CELL_EDGE: &str = " | ";

/// Takes a text in pieces, and gives each piece without its secrets, or `None` if it has none.
pub type Mask<'a> = &'a dyn Fn(&[&str]) -> Vec<Option<String>>;

/// A page's text as it reads, with the node that each piece is from.
#[derive(Default)]
struct Reading<'a> {
    pieces: Vec<(String, Option<NodeRef<'a>>)>,
}

/// Says whether it found any.
pub fn apply(page: &Dom, mask: Mask<'_>) -> bool {
    let Some(body) = page.body() else {
        return false;
    };
    let mut reading = Reading::default();
    reading.add(body, false);

    let texts: Vec<_> = reading
        .pieces
        .iter()
        .map(|(text, _)| text.as_str())
        .collect();
    let mut has_found = false;
    for (masked, (_, node)) in mask(&texts).into_iter().zip(&reading.pieces) {
        if let (Some(masked), Some(node)) = (masked, node) {
            node.set_text(masked);
            has_found = true;
        }
    }
    has_found
}

impl<'a> Reading<'a> {
    fn add(&mut self, node: NodeRef<'a>, keeps_whitespace: bool) {
        if node.is_text() {
            return self.add_text(node, keeps_whitespace);
        }
        let Some(name) = node.node_name() else { return };
        let is_block = is_block(&name) || &*name == "br";

        if is_block {
            self.add_edge("\n");
        }
        for child in node.children_it(false) {
            self.add(child, keeps_whitespace || &*name == "pre");
        }
        if is_block {
            self.add_edge("\n");
        } else if matches!(&*name, "td" | "th") {
            self.add_edge(CELL_EDGE);
        }
    }

    fn add_text(&mut self, node: NodeRef<'a>, keeps_whitespace: bool) {
        let text = node.text();
        if keeps_whitespace {
            self.pieces.push((text.to_string(), Some(node)));
        } else if text.trim_ascii().is_empty() {
            self.add_edge(" ");
        } else {
            self.pieces.push((collapsed(&text), Some(node)));
        }
    }

    /// Wrappers and the markup's indentation add edges that nobody sees, so a row of them is one.
    fn add_edge(&mut self, edge: &str) {
        match self.pieces.last_mut() {
            Some((last, None)) if last == " " => *last = edge.into(),
            Some((_, None)) if edge != "\n" => {}
            Some((last, None)) => *last = edge.into(),
            _ => self.pieces.push((edge.into(), None)),
        }
    }
}

fn collapsed(text: &str) -> String {
    let is_space = |character: char| character.is_ascii_whitespace();
    let mut collapsed = String::with_capacity(text.len());
    if text.starts_with(is_space) {
        collapsed.push(' ');
    }
    for word in text.split_ascii_whitespace() {
        collapsed.push_str(word);
        collapsed.push(' ');
    }
    if !text.ends_with(is_space) {
        collapsed.pop();
    }
    collapsed
}
