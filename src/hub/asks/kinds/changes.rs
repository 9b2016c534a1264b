//! Asks whose yes changes something that outlasts the session.

use super::{Asker, Kind, NO_WINDOW};
use crate::hub::Result;
use crate::hub::asks::{Answer, Card, Symbol};
use crate::store::profiles::Profile;
use crate::store::settings_file::Change;
use crate::wording::Words;

const WITHOUT_BROWSER: &str = "chose to go on without the browser.";

#[derive(Debug, Clone, PartialEq)]
pub struct Setting(pub Change);

impl Kind for Setting {
    fn subject(&self) -> String {
        format!("whether {} may be changed", self.0.key)
    }

    fn card(&self) -> Card {
        let Change { key, old, new, .. } = &self.0;
        let detail = "This loosens a protection, sends something to a new address, \
                      or names a program to run.";
        Card::new(Symbol::Shield, format!("Wants to change {key}"), detail)
            .quoting("The change", &format!("From {old}\nTo {new}"))
            .yes_or_no("Change it", "Leave it as it is")
    }

    fn resolve(&self, answer: Answer, asker: &Asker<'_>) -> Result<Option<Words>> {
        let Change {
            key, new, typed, ..
        } = &self.0;
        if answer == Answer::No {
            return Ok(Some(Words::the_person(format!("kept {key} as it was."))));
        }
        // The file may have changed while the card was up, so the change is worked out again.
        asker
            .hub
            .apply_change(&asker.hub.prepare_change(key, typed)?)?;
        Ok(Some(Words::the_person(format!(
            "allowed it: {key} = {new}"
        ))))
    }

    fn remedy(&self) -> String {
        format!(
            "That change needs the person's yes. {NO_WINDOW}, \
             or to run `errand settings set {}` themselves.",
            self.0.key
        )
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct DeleteProfile(pub Profile);

impl Kind for DeleteProfile {
    fn subject(&self) -> String {
        format!("whether the profile \"{}\" may be deleted", self.0.name)
    }

    fn card(&self) -> Card {
        Card::new(
            Symbol::Profile,
            "Wants to delete a profile",
            "Its sign-ins would be gone.",
        )
        .quoting("The profile", &self.0.name)
        .yes_or_no("Delete it", "Keep it")
    }

    fn resolve(&self, answer: Answer, asker: &Asker<'_>) -> Result<Option<Words>> {
        let name = &self.0.name;
        if answer == Answer::No {
            return Ok(Some(Words::the_person(format!(
                "kept the profile \"{name}\"."
            ))));
        }
        let hub = asker.hub.clone();
        let profile = self.0.clone();
        asker.hub.runtime.spawn(async move {
            if let Err(error) = hub.delete_profile(&profile).await {
                hub.notify_of(&error);
            }
        });
        Ok(Some(Words::the_person(format!(
            "allowed it, and the profile \"{name}\" is being deleted."
        ))))
    }

    fn remedy(&self) -> String {
        format!("{NO_WINDOW}.")
    }
}

/// No browser is installed, and Errand offers to download one.
#[derive(Debug, Clone, PartialEq)]
pub struct NoChromium;

impl Kind for NoChromium {
    fn subject(&self) -> String {
        "no Chrome, Edge or Chromium was found, and they were offered a download".into()
    }

    fn card(&self) -> Card {
        let detail = "No Chrome, Edge or Chromium was found. \
                      Errand can keep a copy of Chrome for Testing in its own folder.";
        let mut card = Card::new(Symbol::Browser, "Needs a browser", detail);
        card.link = Some(("Install Chrome myself", "https://www.google.com/chrome/"));
        card.yes_or_no("Download Chrome", "Not now")
    }

    fn resolve(&self, answer: Answer, asker: &Asker<'_>) -> Result<Option<Words>> {
        if answer == Answer::No {
            return Ok(Some(Words::the_person(WITHOUT_BROWSER)));
        }
        asker.hub.download_chrome();
        let news = Words::apart(
            "The person is downloading Chrome.",
            "You are downloading Chrome.",
        );
        Ok(Some(news.advise("Try again in a minute.")))
    }
}

/// The browser is switched off in this conversation.
#[derive(Debug, Clone, PartialEq)]
pub struct BrowserSwitch;

impl Kind for BrowserSwitch {
    fn subject(&self) -> String {
        "the browser is switched off in this conversation, and they were asked to switch it on"
            .into()
    }

    fn card(&self) -> Card {
        Card::new(
            Symbol::Browser,
            "Needs the browser",
            "It is switched off in this conversation.",
        )
        .yes_or_no("Switch it on and continue", "Not now")
    }

    fn resolve(&self, answer: Answer, asker: &Asker<'_>) -> Result<Option<Words>> {
        if answer == Answer::No {
            return Ok(Some(Words::the_person(WITHOUT_BROWSER)));
        }
        asker
            .hub
            .edit_conversation(asker.session()?, |conversation| conversation.browser = true);
        Ok(Some(Words::the_person("switched the browser on.")))
    }
}
