//! Which changes to a setting need the person's approval.

use serde_json::Value;

/// Says which changes *loosen* a setting: they let an agent do more, send data somewhere else, or
/// make an agent harder to stop. An agent needs the person's approval for such a change.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Risk {
    /// No change loosens it.
    Harmless,
    WhenSwitchedOn,
    WhenSwitchedOff,
    WhenRaised,
    WhenEntryAdded,
    WhenEntryRemoved,
    /// The list allows everything while it is empty. So its first entry tightens it, and a further
    /// entry or emptying it loosens it.
    AllowList,
    /// The text names something, such as a program or a server. Naming another one loosens it, and
    /// emptying it does not.
    WhenAnotherIsNamed,
    /// Changing to this one of its choices loosens it.
    WhenChosen(&'static str),
    AnyChange,
}

impl Risk {
    pub fn is_loosened(self, old: &Value, new: &Value) -> bool {
        use Value::{Array, Bool, Number, String};

        if old == new {
            return false;
        }
        match (self, old, new) {
            (Self::Harmless, _, _) => false,
            (Self::AnyChange, _, _) => true,
            (Self::WhenSwitchedOn, _, Bool(is_on)) => *is_on,
            (Self::WhenSwitchedOff, _, Bool(is_on)) => !is_on,
            (Self::WhenRaised, Number(old), Number(new)) => new.as_u64() > old.as_u64(),
            (Self::WhenEntryAdded, Array(old), Array(new)) => !is_subset(new, old),
            (Self::WhenEntryRemoved, Array(old), Array(new)) => !is_subset(old, new),
            (Self::AllowList, Array(old), Array(new)) => {
                !old.is_empty() && (new.is_empty() || !is_subset(new, old))
            }
            (Self::WhenAnotherIsNamed, _, String(new)) => !new.is_empty(),
            (Self::WhenChosen(choice), _, String(new)) => new == choice,
            // A risk that does not fit its setting's type must not leave the setting open.
            _ => true,
        }
    }
}

fn is_subset(part: &[Value], whole: &[Value]) -> bool {
    part.iter().all(|entry| whole.contains(entry))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_risk_of_the_wrong_type_makes_every_change_loosen() {
        assert!(Risk::WhenSwitchedOn.is_loosened(&json!("a"), &json!("")));
        assert!(Risk::WhenEntryAdded.is_loosened(&json!(2), &json!(1)));
    }
}
