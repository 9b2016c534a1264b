//! What a window holds, as the system's accessibility tree gives it.

use std::time::Instant;

use crate::screen::Rect;
pub use crate::system::accessibility::Reader;

/// A read goes no deeper than this, which is deeper than any real window.
pub const DEEPEST: usize = 40;

/// When a read gives up.
#[derive(Debug, Clone, Copy)]
pub struct Limits {
    pub nodes: usize,
    pub deadline: Instant,
}

#[derive(Debug, Clone, Default)]
pub struct Tree {
    /// They are in reading order. Nodes that only group others are left out.
    pub nodes: Vec<Node>,
    /// Whether a limit ended the read early.
    pub is_cut: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Node {
    /// It is the same for one element at every read.
    pub id: u64,
    /// It is named as in a page's outline, such as "button", "textbox" or "password". What is not a
    /// control is "text" or "heading".
    pub role: &'static str,
    pub name: String,
    /// It is never read from a password field.
    pub value: String,
    pub bounds: Rect,
    /// Each is "checked", "selected", "expanded", "disabled", "focused" or "multi-line".
    pub states: Vec<&'static str>,
}

impl Node {
    pub fn is(&self, state: &str) -> bool {
        self.states.contains(&state)
    }
}
