//! The word lists of `resources/words/presses.toml` and `checkouts.toml`, whose heads say what each
//! list is for.

use std::collections::BTreeMap;
use std::sync::{LazyLock, OnceLock};

use serde::Deserialize;

use crate::guard::words::{self, Phrases, Plain};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum List {
    // These are for a control's label.
    And,
    LookAlike,
    Pays,
    Buys,
    Verbs,
    Now,
    Subscribes,
    Harmless,
    Advances,
    Confirms,
    Moves,
    Submits,
    Continues,
    Acquires,
    Sends,

    // These are for the page around it.
    Total,
    OtherTotal,
    Account,
    OnFile,
    Balance,
    MethodLabel,
    Method,
    Charge,
    Renewal,
    Amount,
    OtherAmount,
    Coupon,
    Free,
    NotYet,
    SideTopic,
    PayingPage,
    CheckoutPage,
    BasketPage,
    RecordPage,
    Ledger,
}

#[derive(Deserialize)]
struct Language {
    /// Whether it puts spaces between words. It does unless the file says otherwise.
    spaced: Option<bool>,
    #[serde(flatten)]
    lists: BTreeMap<List, Vec<String>>,
}

/// One list in all languages. It is compiled when it is first needed.
#[derive(Default)]
struct Entries {
    spaced: Vec<String>,
    unspaced: Vec<String>,
    compiled: OnceLock<Phrases>,
}

static LISTS: LazyLock<BTreeMap<List, Entries>> = LazyLock::new(|| {
    let mut all = BTreeMap::<List, Entries>::new();
    for file in [
        include_str!("../../../resources/words/presses.toml"),
        include_str!("../../../resources/words/checkouts.toml"),
    ] {
        for language in words::list::<BTreeMap<String, Language>>(file).into_values() {
            for (list, phrases) in language.lists {
                let entries = all.entry(list).or_default();
                match language.spaced {
                    Some(false) => entries.unspaced.extend(phrases),
                    _ => entries.spaced.extend(phrases),
                }
            }
        }
    }
    all
});

impl List {
    pub fn phrases(self) -> &'static Phrases {
        let entries = &LISTS[&self];
        entries
            .compiled
            .get_or_init(|| Phrases::new(&entries.spaced, &entries.unspaced))
    }

    pub fn is_in(self, text: &Plain) -> bool {
        self.phrases().are_in(text)
    }

    /// The entries themselves, for a list of single words.
    pub fn words(self) -> &'static [String] {
        &LISTS[&self].spaced
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_list_has_entries_that_compile_and_match_no_empty_text() {
        assert_eq!(LISTS.len(), List::Ledger as usize + 1);
        for list in LISTS.keys() {
            assert!(!list.is_in(&Plain::new("")), "{list:?}");
        }
    }
}
