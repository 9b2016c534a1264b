//! What a window holds, as the system's accessibility tree gives it.

use std::time::Instant;

use crate::screen::Rect;
pub use crate::system::accessibility::Reader;

/// Deeper than any real window.
pub const DEEPEST: usize = 40;

/// When a read gives up.
#[derive(Debug, Clone, Copy)]
pub struct Limits {
    pub nodes: usize,
    pub deadline: Instant,
}

#[derive(Debug, Clone, Default)]
pub struct Tree {
    /// In reading order. Nodes that only group others are left out.
    pub nodes: Vec<Node>,
    pub is_cut: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Node {
    /// The same for one element at every read.
    pub id: u64,
    /// As in a page's outline: "button", "textbox", "password", and "text" or "heading" for what is no control.
    pub role: &'static str,
    pub name: String,
    /// Never read from a password field.
    pub value: String,
    pub bounds: Rect,
    /// "checked", "selected", "expanded", "disabled", "focused" or "multi-line".
    pub states: Vec<&'static str>,
}

impl Node {
    pub fn is(&self, state: &str) -> bool {
        self.states.contains(&state)
    }
}
