//! The numbers by which an agent names the elements of windows.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use errand_platform::accessibility::{Node, Role, Tree};
use errand_platform::screen::Window;

use super::outline::{name_in_line, on_one_line};
use super::privacy::name_of;
use crate::locator::Locator;
use crate::wording::{Reader, Words};

const NUMBERS_KEPT: usize = 20_000;

/// An element keeps its number for as long as it has the same role and name.
pub struct Numbers {
    next: Arc<AtomicU32>,
    given: HashMap<Identity, u32>,
    /// The id of the window that each number is in.
    windows: HashMap<u32, u64>,
}

#[derive(PartialEq, Eq, Hash)]
struct Identity {
    id: u64,
    role: Role,
    name: String,
}

impl Numbers {
    pub fn new(next: Arc<AtomicU32>) -> Self {
        Self {
            next,
            given: HashMap::new(),
            windows: HashMap::new(),
        }
    }

    pub fn window_of(&self, number: u32) -> Option<u64> {
        self.windows.get(&number).copied()
    }

    pub fn find<'a>(&self, number: u32, tree: &'a Tree) -> Option<&'a Node> {
        let is_meant = |node: &&Node| self.given.get(&identity(node)) == Some(&number);
        tree.nodes.iter().find(is_meant)
    }

    /// Names an element. The agent's name starts with its number, which is given out if it has none.
    pub fn label(&mut self, node: &Node, window: &Window) -> Words {
        if self.given.len() >= NUMBERS_KEPT {
            self.given.clear();
            self.windows.clear();
        }
        let new_number = || self.next.fetch_add(1, Ordering::SeqCst);
        let number = *self.given.entry(identity(node)).or_insert_with(new_number);
        self.windows.insert(number, window.id);
        let role = if node.role == Role::Cell {
            "row"
        } else {
            node.role.name()
        };
        let name = name_in_line(node);
        Words::apart(
            format!("[{number}] {role} \"{name}\""),
            format!("{} \"{name}\"", Reader::Person.role(role)),
        )
    }
}

/// The locator has no context, since a window's tree is flat and names no groups.
pub fn locator_of(node: &Node, window: &Window) -> Locator {
    Locator {
        frames: vec![name_of(Some(window))],
        role: node.role.name().into(),
        name: name_in_line(node),
        ..Locator::default()
    }
}

/// A list's row is known by its words, since its place goes to another when the list changes.
fn identity(node: &Node) -> Identity {
    let words = if node.role == Role::Cell {
        &node.value
    } else {
        &node.name
    };
    Identity {
        id: node.id,
        role: node.role,
        name: on_one_line(words, usize::MAX),
    }
}

#[cfg(test)]
#[test]
fn a_number_goes_with_its_name_and_only_the_agent_is_told_it() {
    let mut tree = Tree::default();
    tree.nodes.push(Node {
        role: Role::Button,
        name: "[2] Save".into(),
        ..Node::default()
    });
    let window = Window {
        id: 4,
        app: "Notes".into(),
        title: "List".into(),
        ..Window::default()
    };
    let mut numbers = Numbers::new(Arc::new(7.into()));
    let label = numbers.label(&tree.nodes[0], &window);
    assert_eq!(label.agent, "[7] button \"[2] Save\"");
    assert_eq!(label.person, "button \"[2] Save\"");
    assert_eq!(
        locator_of(&tree.nodes[0], &window).frames,
        ["Notes \"List\""]
    );

    assert!(numbers.find(7, &tree).is_some() && numbers.window_of(7) == Some(4));
    tree.nodes[0].name = "Delete".into();
    assert_eq!(numbers.find(7, &tree), None);
}
