//! How an element is named. The page's script gives the facts, and they are worded here.

use serde::{Deserialize, Serialize};

use super::line::quote;
use crate::wording::{Reader, Words};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Label {
    /// The page as a whole, which takes keys and scrolls when no element does.
    Page,
    Element(Box<ElementLabel>),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ElementLabel {
    pub number: u32,
    pub role: String,
    pub name: String,
    /// The whole text of its row, or the name of its section. It has not been redacted.
    pub context: String,
    /// The name of its row, where other rows have a control of the same name.
    #[serde(default)]
    pub row: String,
    #[serde(default)]
    pub place: Place,
}

/// What tells a control from its namesakes on a later visit. It has not been redacted.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Place {
    pub row: String,
    pub section: String,
    pub link: String,
}

impl Label {
    /// The agent reads `[4] button "Save"`, and the person reads `button "Save"`.
    pub fn to(&self, reader: Reader) -> String {
        let Self::Element(element) = self else {
            return "the page".into();
        };
        let role = reader.role(&element.role);
        let mut role_and_name = format!("{role} {}", quote(&element.name));
        if self.names_row() {
            role_and_name = format!("{role_and_name} in {}", quote(&element.row));
        }
        match reader {
            Reader::Agent => format!("[{}] {role_and_name}", element.number),
            Reader::Person => role_and_name,
        }
    }

    pub fn names_row(&self) -> bool {
        matches!(self, Self::Element(element) if !element.row.is_empty())
    }

    /// Words a sentence around the label, once for each reader.
    pub fn in_sentence(&self, write: impl Fn(String) -> String) -> Words {
        Words::each(|reader| write(self.to(reader)))
    }

    /// Whether both are the same element under the same name. What is around it may differ.
    pub fn is_like(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Element(one), Self::Element(other)) => {
                one.number == other.number && one.role == other.role && one.name == other.name
            }
            _ => self == other,
        }
    }
}
