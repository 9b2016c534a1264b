//! What an action was done to, in terms that outlast the element's number.

use serde::{Deserialize, Serialize};

use crate::wording::Words;

/// Describes a control well enough to find it again after a redraw, or on a later visit.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Locator {
    /// The names of the frames that hold the control, outermost first. On the desktop this is its window.
    pub frames: Vec<String>,
    pub role: String,
    pub name: String,
    /// The start of the row's text, or the name of the section around the control. It is empty if there is neither.
    pub context: String,
    /// The name of the row that the control acts on, if it is in one.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub row: String,
    /// The name of the nearest section that has one.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub section: String,
    /// For a link, the path that it leads to.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub link: String,
    /// A routine's input gave it a number, so none of its numbers may be taken for a count that varies.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_exact: bool,
}

impl Locator {
    /// The role of a table, a grid or a list of cards as a whole. Its name is made of its headings.
    pub const TABLE: &str = "table";
}

impl std::fmt::Display for Locator {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{} “{}”", self.role, self.name)?;
        if !self.row.is_empty() {
            write!(out, " in “{}”", self.row)?;
        }
        Ok(())
    }
}

/// One action that was carried out, in the browser or on the desktop.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Performed {
    /// What happened, as a whole sentence.
    pub line: Words,
    /// The control that received the action. It is `None` for one such as waiting, and for a bare point on the desktop.
    pub target: Option<Locator>,
    /// Where a drag ended.
    pub destination: Option<Locator>,
    /// The target is a field for a password, a card or a code, so the text that went into it must not be stored.
    pub is_secret: bool,
    /// The state in which a click left a checkbox, a switch or a radio button.
    pub checked: Option<bool>,
}
