//! A window's tree in the form of a page's outline.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use errand_platform::accessibility::{Node, Tree};
use errand_platform::screen::{Rect, Window};

use super::privacy::name_of;
use crate::guard::fields::Field;
use crate::locator::Locator;
use crate::wording::Words;

const LONGEST_OUTLINE: usize = 7_000;
const LONGEST_NAME: usize = 120;
const LONGEST_VALUE: usize = 1_200;
const NUMBERS_KEPT: usize = 20_000;
/// Two parts of a form are in one row if their middles differ in height by no more than this.
const ROW_TOLERANCE: i32 = 6;
const FORM_ROLES: [&str; 6] = [
    "text",
    "textbox",
    "password",
    "combobox",
    "spinbutton",
    "checkbox",
];

/// An element keeps its number for as long as it has the same role and name.
pub struct Numbers {
    next: Arc<AtomicU32>,
    given: HashMap<Identity, u32>,
}

#[derive(PartialEq, Eq, Hash)]
struct Identity {
    id: u64,
    role: &'static str,
    name: String,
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

    /// Names an element. The agent's name starts with its number, which is given out if it has none.
    pub fn label(&mut self, node: &Node) -> Words {
        if self.given.len() >= NUMBERS_KEPT {
            self.given.clear();
        }
        let number = self
            .given
            .entry(identity(node))
            .or_insert_with(|| self.next.fetch_add(1, Ordering::SeqCst));
        let label = format!("{} \"{}\"", node.role, shorten(&node.name, LONGEST_NAME));
        Words::apart(format!("[{number}] {label}"), label)
    }

    /// Returns the outline's text, and whether it is cut short.
    pub fn outline(&mut self, tree: &Tree, window: Rect) -> (String, bool) {
        let mut text = String::new();
        for node in in_reading_order(&tree.nodes, window) {
            let line = match node.role {
                "text" => text_of(node),
                "heading" => format!("# {}", text_of(node)),
                _ => self.control_line(node),
            };
            if text.len() + line.len() > LONGEST_OUTLINE {
                return (text, true);
            }
            if !line.is_empty() {
                text.push_str(&line);
                text.push('\n');
            }
        }
        (text, tree.is_cut)
    }

    fn control_line(&mut self, node: &Node) -> String {
        let mut parts = vec![self.label(node).agent];
        if !node.value.is_empty() {
            parts.push(if is_secret(node) {
                "(filled)".into()
            } else {
                format!("= \"{}\"", shorten(&node.value, LONGEST_VALUE))
            });
        }
        let states = node.states.iter().filter(|state| **state != "multi-line");
        parts.extend(states.map(|state| state.to_string()));
        parts.join(" ")
    }
}

/// The locator has no context, since a window's tree is flat and names no groups.
pub fn locator_of(node: &Node, window: &Window) -> Locator {
    Locator {
        frames: vec![name_of(Some(window))],
        role: node.role.into(),
        name: shorten(&node.name, LONGEST_NAME),
        context: String::new(),
        ..Locator::default()
    }
}

fn identity(node: &Node) -> Identity {
    Identity {
        id: node.id,
        role: node.role,
        name: node.name.clone(),
    }
}

fn text_of(node: &Node) -> String {
    let text = if node.value.is_empty() {
        &node.name
    } else {
        &node.value
    };
    shorten(text, LONGEST_VALUE)
}

/// Toolkits list a form's parts in the order in which they were made, so a label can be far from
/// its field. This sorts each form into rows.
fn in_reading_order(nodes: &[Node], window: Rect) -> Vec<&Node> {
    let is_form_part = |node: &Node| FORM_ROLES.contains(&node.role);
    let middle = |node: &Node| node.bounds.middle().y;
    let mut nodes: Vec<_> = nodes
        .iter()
        .filter(|node| is_in_view(node, window))
        .collect();
    for form in nodes.chunk_by_mut(|one, next| is_form_part(one) && is_form_part(next)) {
        form.sort_by_key(|node| middle(node));
        for row in form.chunk_by_mut(|one, next| middle(next) - middle(one) <= ROW_TOLERANCE) {
            row.sort_by_key(|node| node.bounds.x);
        }
    }
    nodes
}

/// What is scrolled out of the window is not in view, but an open menu may reach past the window.
fn is_in_view(node: &Node, window: Rect) -> bool {
    let area = node.bounds;
    let overlaps = area.x < window.right()
        && area.right() > window.x
        && area.y < window.bottom()
        && area.bottom() > window.y;
    area.width > 0 && area.height > 0 && (overlaps || node.role.starts_with("menu"))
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

fn shorten(text: &str, most: usize) -> String {
    let one_line = text
        .trim()
        .replace('\n', " ⏎ ")
        .replace('"', "'")
        .replace(char::is_control, " ");
    crate::text::shorten(&one_line, most)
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
        let mut numbers = Numbers::new(Arc::new(1.into()));
        let mut tree = Tree {
            nodes,
            is_cut: false,
        };
        let window = Rect {
            x: 0,
            y: 0,
            width: 300,
            height: 200,
        };
        let (text, _) = numbers.outline(&tree, window);
        assert_eq!(
            text,
            "Name\n\
             [1] textbox \"\" = \"Ada\"\n\
             [2] textbox \"CVC\" (filled)\n\
             [3] button \"OK\" disabled\n"
        );
        assert_eq!(numbers.find(3, &tree).unwrap().id, 5);
        tree.nodes[4].name = "Delete".into();
        assert_eq!(numbers.find(3, &tree), None);
    }

    #[test]
    fn only_the_agent_is_told_an_elements_number() {
        let button = node(1, "button", "[2] Save", "", (0, 0));
        let label = Numbers::new(Arc::new(7.into())).label(&button);
        assert_eq!(label.agent, "[7] button \"[2] Save\"");
        assert_eq!(label.person, "button \"[2] Save\"");

        let window = Window {
            app: "Notes".into(),
            title: "List".into(),
            ..Window::default()
        };
        let locator = locator_of(&button, &window);
        assert_eq!(locator.frames, ["Notes \"List\""]);
        assert_eq!(locator.role, "button");
        assert_eq!(locator.name, "[2] Save");
    }
}
