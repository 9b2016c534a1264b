//! What a window holds, as the system's accessibility tree gives it.
//!
//! Each system's [`Reader`] has the same methods:
//!
//! | Method | Does |
//! |---|---|
//! | `tree` | Gives what the window shows |
//! | `focused` | Gives the element that has the keyboard |
//! | `text` | Gives all of an element's text |
//! | `cells` | Gives a block of a table's cells, which ends early where the table does |
//! | `press`, `insert` | Work an element without the pointer or the keyboard |

use std::time::Instant;

use crate::screen::Rect;
pub use crate::system::accessibility::Reader;

/// A read goes no deeper than this, which is deeper than any real window.
pub const DEEPEST: usize = 40;
/// A node's value has no more characters than this.
pub const LONGEST_VALUE: usize = 2_000;

/// When a read gives up.
#[derive(Debug, Clone, Copy)]
pub struct Limits {
    pub nodes: usize,
    pub deadline: Instant,
    /// Whether the cells of a sheet are wanted, which take long to read.
    pub with_sheets: bool,
}

#[derive(Debug, Clone, Default)]
pub struct Tree {
    /// They are in reading order. Nodes that only group others are left out.
    pub nodes: Vec<Node>,
    /// Whether a limit ended the read early.
    pub is_cut: bool,
    /// Whether the app is busy, or left a question unanswered.
    pub is_busy: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Node {
    /// It is the same for one element at every read.
    pub id: u64,
    pub role: Role,
    pub name: String,
    /// It is never read from a password field.
    pub value: String,
    pub bounds: Rect,
    pub states: Vec<State>,
    pub area: Area,
    /// For a cell, its row and its column. A table's cells follow it.
    pub place: Option<(u32, u32)>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Role {
    Button,
    Cell,
    Checkbox,
    ColumnHeader,
    Combobox,
    Document,
    Heading,
    Link,
    Menu,
    MenuItem,
    Option,
    /// A large part of the window of which its app tells nothing.
    Pane,
    Password,
    Radio,
    Slider,
    Spinbutton,
    Tab,
    Table,
    Terminal,
    #[default]
    Text,
    Textbox,
    TreeItem,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum State {
    Checked,
    Selected,
    Expanded,
    Focused,
    Disabled,
    MultiLine,
}

/// The part of the window that an element is in. They are ordered by how much they tell of the work.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Area {
    #[default]
    Content,
    StatusBar,
    MenuBar,
    Toolbar,
}

/// What came of asking an app to work an element.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Worked {
    Done,
    /// It offers no such thing, and nothing has happened.
    NotOffered,
    /// An app gives no answer while a dialog that the element opened is up.
    Unanswered,
}

impl Node {
    pub fn is(&self, state: State) -> bool {
        self.states.contains(&state)
    }
}

impl Role {
    /// Its name in an outline, which is the same as on a page where pages have it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Button => "button",
            Self::Cell => "cell",
            Self::Checkbox => "checkbox",
            Self::ColumnHeader => "columnheader",
            Self::Combobox => "combobox",
            Self::Document => "document",
            Self::Heading => "heading",
            Self::Link => "link",
            Self::Menu => "menu",
            Self::MenuItem => "menuitem",
            Self::Option => "option",
            Self::Pane => "pane",
            Self::Password => "password",
            Self::Radio => "radio",
            Self::Slider => "slider",
            Self::Spinbutton => "spinbutton",
            Self::Tab => "tab",
            Self::Table => "table",
            Self::Terminal => "terminal",
            Self::Text => "text",
            Self::Textbox => "textbox",
            Self::TreeItem => "treeitem",
        }
    }

    /// Whether what is inside such an element is worth reading. A menu's is only while it is open.
    pub fn has_inner_nodes(self, is_open: bool) -> bool {
        match self {
            Self::Combobox
            | Self::Tab
            | Self::Option
            | Self::TreeItem
            | Self::Cell
            | Self::Table
            | Self::Document => true,
            Self::Menu | Self::MenuItem => is_open,
            _ => false,
        }
    }
}

impl State {
    pub fn name(self) -> &'static str {
        match self {
            Self::Checked => "checked",
            Self::Selected => "selected",
            Self::Expanded => "expanded",
            Self::Focused => "focused",
            Self::Disabled => "disabled",
            Self::MultiLine => "multi-line",
        }
    }

    pub(crate) fn those_set(all: impl IntoIterator<Item = (bool, Self)>) -> Vec<Self> {
        all.into_iter()
            .filter_map(|(is_set, state)| is_set.then_some(state))
            .collect()
    }
}
