//! Text that has two readers: the agent, who needs element numbers and a next move, and the person, who needs neither.
//!
//! Both wordings are made from the same data. No code derives one from the other, or decides anything by either.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reader {
    Agent,
    Person,
}

/// One statement, worded for each reader.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Words {
    pub agent: String,
    pub person: String,
}

/// An error or an event that can be told to both readers.
pub trait Worded {
    fn words(&self) -> Words;
}

impl Reader {
    /// What this reader calls the person.
    pub fn person(self) -> &'static str {
        match self {
            Self::Agent => "the person",
            Self::Person => "you",
        }
    }

    pub fn persons(self) -> &'static str {
        match self {
            Self::Agent => "the person's",
            Self::Person => "your",
        }
    }

    /// What this reader calls a control. The agent knows ARIA's roles, and the person does not.
    pub fn role(self, role: &str) -> &str {
        match (self, role) {
            (Self::Agent, _) => role,
            (_, "textbox" | "searchbox" | "spinbutton") => "field",
            (_, "combobox" | "listbox") => "list",
            (_, "menuitem" | "menuitemcheckbox" | "menuitemradio") => "menu item",
            (_, "clickable" | "treeitem") => "item",
            (_, "radio") => "option",
            (_, "columnheader") => "column",
            (_, "gridcell") => "cell",
            _ => role,
        }
    }

    /// A part of a sentence that only the agent reads.
    pub fn advice(self, advice: &'static str) -> &'static str {
        match self {
            Self::Agent => advice,
            Self::Person => "",
        }
    }

    /// What this reader calls the agent.
    pub fn agent(self) -> &'static str {
        match self {
            Self::Agent => "you",
            Self::Person => "the agent",
        }
    }
}

impl Words {
    /// Both readers get the same text.
    pub fn same(text: impl Into<String>) -> Self {
        let text = text.into();
        Self::apart(text.clone(), text)
    }

    pub fn apart(agent: impl Into<String>, person: impl Into<String>) -> Self {
        Self {
            agent: agent.into(),
            person: person.into(),
        }
    }

    /// Runs `write` once for each reader. It is for a sentence that has other [`Words`] inside it.
    pub fn each(write: impl Fn(Reader) -> String) -> Self {
        Self::apart(write(Reader::Agent), write(Reader::Person))
    }

    /// The agent reads "The person allowed it", and the person reads "You allowed it".
    pub fn the_person(did: impl AsRef<str>) -> Self {
        let did = did.as_ref();
        Self::apart(format!("The person {did}"), format!("You {did}"))
    }

    /// Adds a sentence that only the agent reads, usually its next move.
    pub fn advise(mut self, advice: impl AsRef<str>) -> Self {
        self.agent.push(' ');
        self.agent.push_str(advice.as_ref());
        self
    }

    /// Adds a remedy that both readers can act on.
    pub fn suggest(self, remedy: &str) -> Self {
        Self::each(|reader| format!("{} {remedy}", self.to(reader)))
    }

    pub fn to(&self, reader: Reader) -> &str {
        match reader {
            Reader::Agent => &self.agent,
            Reader::Person => &self.person,
        }
    }
}

impl From<String> for Words {
    fn from(text: String) -> Self {
        Self::same(text)
    }
}

impl From<&str> for Words {
    fn from(text: &str) -> Self {
        Self::same(text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn advice_reaches_only_the_agent() {
        let button = Words::apart("[4] button \"Go. Now\"", "button \"Go. Now\"");
        let words = Words::each(|reader| format!("{} is disabled.", button.to(reader)))
            .advise("Look again.");
        assert_eq!(
            words.agent,
            "[4] button \"Go. Now\" is disabled. Look again."
        );
        assert_eq!(words.person, "button \"Go. Now\" is disabled.");
    }
}
