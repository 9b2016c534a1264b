//! What is declared about each setting besides its type and default. The window, the phone and the
//! manual all take their words from here.

use std::sync::LazyLock;

use super::{DESCRIPTIONS, Group, Risk};

#[derive(Debug, Clone, Copy)]
pub struct Description {
    /// The dotted key. A `*` stands for a provider, or for `model` and `helper`.
    pub key: &'static str,
    pub name: &'static str,
    pub risk: Risk,
    pub group: Group,
    pub meaning: &'static str,
    /// What an empty field shows.
    pub hint: &'static str,
    /// The labels and values of a setting that takes one of a few.
    pub choices: &'static [(&'static str, &'static str)],
    pub access: Access,
    pub list_format: ListFormat,
    /// Settings that state a position come first in their group. The others follow in the order in
    /// which they are declared.
    pub position: u8,
    pub shown_for: ShownFor,
}

/// Who may change a setting. The person at the computer always may.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Access {
    /// An agent may not even ask to change it, and a phone does not see it.
    PersonOnly,
    /// An agent may change it, with the person's approval where the [`Risk`] calls for that.
    PersonAndAgents,
    /// Agents may change it in the same way, and so may a paired phone. Programs, keys and the
    /// addresses that searches go to are set at the computer, and never get this.
    AlsoOnPhone,
}

/// How the entries of a list are told apart when it is typed. A JSON array always works.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ListFormat {
    /// A space, a comma or a line break ends an entry.
    Words,
    /// A comma or a line break ends an entry, so it may hold spaces.
    Phrases,
    /// Only a line break ends an entry.
    Lines,
    /// The list holds rules, which can be typed only as JSON.
    RulesInJson,
}

/// Says in which tables, such as `search.openai`, the window shows a setting whose key has a `*`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ShownFor {
    All,
    Only(&'static str),
    AllBut(&'static str),
}

/// Holds every setting, in the order in which they are declared.
pub static ALL: LazyLock<Vec<Description>> = LazyLock::new(|| DESCRIPTIONS.concat());

/// An exact key wins over one with a `*`, so `phone.address` is not taken for `*.address`.
pub fn of(key: &str) -> Option<&'static Description> {
    let exact = ALL.iter().find(|setting| setting.key == key);
    exact.or_else(|| ALL.iter().find(|setting| setting.matches_wildcard(key)))
}

impl Description {
    /// Takes what every setting must state, and fills in the rest.
    pub(super) const fn new(
        key: &'static str,
        name: &'static str,
        risk: Risk,
        group: Group,
    ) -> Self {
        Self {
            key,
            name,
            risk,
            group,
            meaning: "",
            hint: "",
            choices: &[],
            access: Access::PersonAndAgents,
            list_format: ListFormat::Words,
            position: u8::MAX,
            shown_for: ShownFor::All,
        }
    }

    fn matches_wildcard(&self, key: &str) -> bool {
        let Some((start, end)) = self.key.split_once('*') else {
            return false;
        };
        key.strip_prefix(start)
            .and_then(|rest| rest.strip_suffix(end))
            .is_some_and(|table| !table.contains('.'))
    }
}

impl ShownFor {
    pub(super) fn includes(self, table: &str) -> bool {
        match self {
            Self::All => true,
            Self::Only(only) => table == only,
            Self::AllBut(excluded) => table != excluded,
        }
    }
}
