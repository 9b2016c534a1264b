//! A window's tree in the form of a page's outline.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use errand_platform::accessibility::{Node, Tree};
use errand_platform::screen::Rect;

use crate::guard::fields::Field;

const LONGEST: usize = 7_000;
const LONGEST_NAME: usize = 120;
const LONGEST_VALUE: usize = 1_200;
const NUMBERS_KEPT: usize = 20_000;

/// An element keeps its number for as long as it has the same role and name.
pub struct Numbers {
    next: Arc<AtomicU32>,
    given: HashMap<(u64, &'static str, String), u32>,
}

impl Numbers {
    pub fn new(next: Arc<AtomicU32>) -> Self {
        Self {
            next,
            given: HashMap::new(),
        }
    }

    pub fn find<'a>(&self, number: u32, tree: &'a Tree) -> Option<&'a Node> {
        tree.nodes
            .iter()
            .find(|node| self.given.get(&identity(node)) == Some(&number))
    }

    pub fn label(&mut self, node: &Node) -> String {
        if self.given.len() >= NUMBERS_KEPT {
            self.given.clear();
        }
        let number = self
            .given
            .entry(identity(node))
            .or_insert_with(|| self.next.fetch_add(1, Ordering::SeqCst));
        format!(
            "[{number}] {} \"{}\"",
            node.role,
            shorten(&node.name, LONGEST_NAME)
        )
    }

    /// The outline, and whether it is cut short.
    pub fn outline(&mut self, tree: &Tree, window: Rect) -> (String, bool) {
        let mut text = String::new();
        for node in in_reading_order(&tree.nodes, window) {
            let words = || {
                shorten(
                    if node.value.is_empty() {
                        &node.name
                    } else {
                        &node.value
                    },
                    LONGEST_VALUE,
                )
            };
            let line = match node.role {
                "text" => words(),
                "heading" => format!("# {}", words()),
                _ => [self.label(node)]
                    .into_iter()
                    .chain(state_of(node))
                    .collect::<Vec<_>>()
                    .join(" "),
            };
            if text.len() + line.len() > LONGEST {
                return (text, true);
            }
            if !line.is_empty() {
                text.extend([&line, "\n"]);
            }
        }
        (text, tree.is_cut)
    }
}

fn identity(node: &Node) -> (u64, &'static str, String) {
    (node.id, node.role, node.name.clone())
}

/// Toolkits list a form's parts in the order of their making, so a label can be far from its field. What is scrolled
/// out of the window is left out, while an open menu may reach past it.
fn in_reading_order(nodes: &[Node], window: Rect) -> Vec<&Node> {
    let in_view = |node: &&Node| {
        let Rect {
            x,
            y,
            width,
            height,
        } = node.bounds;
        let overlaps = x < window.x + window.width
            && x + width > window.x
            && y < window.y + window.height
            && y + height > window.y;
        width > 0 && height > 0 && (overlaps || node.role.starts_with("menu"))
    };
    let mut nodes: Vec<_> = nodes.iter().filter(in_view).collect();
    let is_form_part = |node: &Node| {
        [
            "text",
            "textbox",
            "password",
            "combobox",
            "spinbutton",
            "checkbox",
        ]
        .contains(&node.role)
    };
    for form in nodes.chunk_by_mut(|one, next| is_form_part(one) && is_form_part(next)) {
        form.sort_by_key(|node| node.bounds.y + node.bounds.height / 2);
        let middle = |node: &Node| node.bounds.y + node.bounds.height / 2;
        form.chunk_by_mut(|one, next| middle(next) - middle(one) <= 6)
            .for_each(|row| row.sort_by_key(|node| node.bounds.x));
    }
    nodes
}

/// Whether its content is kept from the agent, in the outline and in pictures.
pub fn is_secret(node: &Node) -> bool {
    let field = || Field {
        kind: "text".into(),
        hints: node.name.clone(),
        value: node.value.clone(),
        ..Field::default()
    };
    node.role == "password"
        || (node.role == "textbox" && !node.is("multi-line") && field().is_hidden())
}

fn state_of(node: &Node) -> impl Iterator<Item = String> {
    let value = (!node.value.is_empty()).then(|| {
        if is_secret(node) {
            "(filled)".into()
        } else {
            format!("= \"{}\"", shorten(&node.value, LONGEST_VALUE))
        }
    });
    value.into_iter().chain(
        node.states
            .iter()
            .filter(|state| **state != "multi-line")
            .map(|state| (*state).into()),
    )
}

fn shorten(text: &str, most: usize) -> String {
    crate::text::shorten(
        &text
            .trim()
            .replace('\n', " ⏎ ")
            .replace('"', "'")
            .replace(char::is_control, " "),
        most,
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    fn node(id: u64, role: &'static str, name: &str, value: &str, (x, y): (i32, i32)) -> Node {
        Node {
            id,
            role,
            name: name.into(),
            value: value.into(),
            bounds: Rect {
                x,
                y,
                width: 80,
                height: 20,
            },
            states: Vec::new(),
        }
    }

    #[test]
    fn a_form_reads_as_it_looks_and_keeps_its_secrets() {
        let nodes = vec![
            node(1, "textbox", "CVC", "123", (100, 40)),
            node(2, "textbox", "", "Ada", (100, 2)),
            node(3, "text", "Name", "", (0, 0)),
            node(4, "text", "Scrolled away", "", (0, 900)),
            Node {
                states: vec!["disabled"],
                ..node(5, "button", "OK", "", (0, 80))
            },
        ];
        let (mut numbers, mut tree) = (
            Numbers::new(Arc::new(1.into())),
            Tree {
                nodes,
                is_cut: false,
            },
        );
        let (text, _) = numbers.outline(
            &tree,
            Rect {
                x: 0,
                y: 0,
                width: 300,
                height: 200,
            },
        );
        assert_eq!(
            text,
            "Name\n[1] textbox \"\" = \"Ada\"\n[2] textbox \"CVC\" (filled)\n[3] button \"OK\" disabled\n"
        );
        assert_eq!(numbers.find(3, &tree).unwrap().id, 5);
        tree.nodes[4].name = "Delete".into();
        assert_eq!(numbers.find(3, &tree), None);
    }
}
