//! The words by which a control shows that it pays or sends, from `resources/words/presses.toml`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use crate::guard::words::{self, Phrases};

pub static VOCABULARY: LazyLock<Vocabulary> = LazyLock::new(Vocabulary::load);

/// The phrases of all languages together.
pub struct Vocabulary {
    /// These start a new clause, as in "Agree and pay".
    pub conjunctions: Vec<String>,
    /// These only look like paying or sending, as "Order status" does.
    pub harmless: Phrases,
    pub pays: Phrases,
    /// These go on to a next step, as "Continue" does, and pay only where the page charges.
    pub onward: Phrases,
    /// These show, in the text around a control, that the page is about to charge.
    pub charges: Phrases,
    pub sends: Phrases,
}

#[derive(Deserialize)]
struct Language {
    /// Whether it puts spaces between words. It does unless the file says otherwise.
    spaced: Option<bool>,
    #[serde(default)]
    and: Vec<String>,
    harmless: Vec<String>,
    pays: Vec<String>,
    onward: Vec<String>,
    charges: Vec<String>,
    sends: Vec<String>,
}

impl Vocabulary {
    fn load() -> Self {
        let by_name: BTreeMap<String, Language> =
            words::list(include_str!("../../../resources/words/presses.toml"));
        let languages: Vec<_> = by_name.into_values().collect();
        let conjunctions = languages.iter().flat_map(|language| language.and.clone());
        Self {
            conjunctions: conjunctions.collect(),
            harmless: phrases(&languages, |language| &language.harmless),
            pays: phrases(&languages, |language| &language.pays),
            onward: phrases(&languages, |language| &language.onward),
            charges: phrases(&languages, |language| &language.charges),
            sends: phrases(&languages, |language| &language.sends),
        }
    }
}

fn phrases(languages: &[Language], list_of: fn(&Language) -> &Vec<String>) -> Phrases {
    let mut spaced = Vec::new();
    let mut unspaced = Vec::new();
    for language in languages {
        if language.spaced.unwrap_or(true) {
            spaced.extend_from_slice(list_of(language));
        } else {
            unspaced.extend_from_slice(list_of(language));
        }
    }
    Phrases::new(&spaced, &unspaced)
}
