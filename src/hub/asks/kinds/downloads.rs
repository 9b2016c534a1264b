//! The ask for a page that goes on starting downloads with no press.

use super::{Asker, Kind, NO_WINDOW, refusal};
use crate::hub::Result;
use crate::hub::asks::{Answer, Card, Symbol};
use crate::wording::Words;

#[derive(Debug, Clone, PartialEq)]
pub struct Downloads {
    pub browser: String,
    pub site: String,
}

impl Kind for Downloads {
    fn subject(&self) -> String {
        format!(
            "whether to keep the further downloads that {} starts by itself",
            self.site
        )
    }

    fn card(&self) -> Card {
        Card::new(
            Symbol::Browser,
            format!("Keep more downloads from {}?", self.site),
            "The page starts them by itself. A yes also lets this session's other pages do so.",
        )
        .yes_or_no("Allow for this session", "Don't allow")
    }

    fn resolve(&self, answer: Answer, asker: &Asker<'_>) -> Result<Option<Words>> {
        let browser = asker.hub.running(&asker.browser(&self.browser)?);
        if answer == Answer::No {
            if let Some(browser) = browser {
                browser.refuse_held_downloads();
            }
            let did = format!("did not allow more downloads from {}", self.site);
            return Ok(Some(refusal(did)));
        }
        asker.grant(|grants| grants.downloads_without_a_press = true)?;
        if let Some(browser) = browser {
            browser.save_held_downloads();
        }
        Ok(Some(Words::the_person(
            "allowed downloads without a press for this session.",
        )))
    }

    fn remedy(&self) -> String {
        format!(
            "Further downloads that {} starts by itself need the person's yes, and are not kept. \
             {NO_WINDOW}, if the task needs them.",
            self.site
        )
    }

    fn can_be_elicited(&self) -> bool {
        true
    }

    fn browser(&self) -> Option<&str> {
        Some(&self.browser)
    }
}
