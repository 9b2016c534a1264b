//! What a search, a read or a look for pictures found, kept with its step for faces to draw.

use serde::{Deserialize, Serialize};

use crate::hub::Step;
use crate::markdown::Source;
use crate::search::Hit;
use crate::search::media::Item;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Findings {
    Search {
        filters: Vec<String>,
        provider: String,
        notes: Vec<String>,
        results: Vec<Hit>,
    },

    Read {
        title: String,
        address: String,
        /// The part that was read, or the question that was put.
        asked: String,
    },
    Media {
        items: Vec<Item>,
    },
    /// The files of the person's message, by their paths within the session's folder.
    Message {
        files: Vec<String>,
    },
    /// A reply's sources, and those of its pictures that `web_media` found.
    Reply {
        sources: Vec<Source>,
        pictures: Vec<String>,
    },
}

impl Findings {
    pub fn of(step: &Step) -> Option<Self> {
        Self::deserialize(step.findings.as_ref()?.as_value()).ok()
    }
}
