//! Asks that the person settles by taking over the browser.

use super::{Asker, Kind};

use crate::guard::sites::Site;
use crate::guard::vault::Entry;
use crate::hub::Result;
use crate::hub::asks::{Answer, Card, Choice, Form, Symbol};
use crate::store::vault::Vault;
use crate::wording::Words;

const AGENT_SAYS: &str = "The agent says";

fn with_take_over(card: Card) -> Card {
    card.button("Take over", Choice::TakeOver)
        .button("Not now", Choice::No)
}

/// Gives the browser back to the agent, and adds to the news which page it shows.
pub(super) fn hand_back(asker: &Asker<'_>, browser: &str, news: Words) -> Result<Option<Words>> {
    Ok(Some(
        asker.hub.return_to_agent(&asker.browser(browser)?, news),
    ))
}

#[derive(Debug, Clone, PartialEq)]
pub struct Handover {
    pub browser: String,
    pub reason: String,
}

impl Kind for Handover {
    fn subject(&self) -> String {
        "they were asked to take over the browser".into()
    }

    fn card(&self) -> Card {
        let detail = "The agent sees nothing while you drive, and nothing that you type.";
        let card = Card::new(Symbol::Hand, "Needs you in the browser", detail);
        with_take_over(card.quoting(AGENT_SAYS, &self.reason))
    }

    fn resolve(&self, answer: Answer, asker: &Asker<'_>) -> Result<Option<Words>> {
        let did = if answer == Answer::No {
            "chose Not now."
        } else {
            "pressed Done."
        };
        hand_back(asker, &self.browser, Words::the_person(did))
    }

    fn browser(&self) -> Option<&str> {
        Some(&self.browser)
    }

    fn is_for_driving(&self) -> bool {
        true
    }
}

/// A hand-over in which the person may instead put a sign-in into the vault.
#[derive(Debug, Clone, PartialEq)]
pub struct SaveSignIn {
    pub handover: Handover,
    pub site: Site,
}

impl SaveSignIn {
    /// Gives the entry's name in quotation marks.
    fn save(&self, vault: &Vault, part: SignInPart, value: &str) -> Result<String> {
        let site = &self.site;
        let name = match part {
            SignInPart::User => format!("{site} user"),
            SignInPart::Password => format!("{site} password"),
        };
        // With an empty value the vault would keep the old one, so that is saved as a new entry,
        // which the vault refuses.
        let exists = vault.entries()?.iter().any(|other| other.name == name);
        let replaced = (exists && !value.is_empty()).then_some(name.as_str());
        let entry = Entry {
            name: name.clone(),
            hosts: vec![site.clone()],
            is_password: part == SignInPart::Password,
            is_seed: false,
        };
        vault.save(replaced, entry, value)?;
        Ok(format!("\"{name}\""))
    }
}

#[derive(Clone, Copy, PartialEq)]
enum SignInPart {
    User,
    Password,
}

impl Kind for SaveSignIn {
    fn subject(&self) -> String {
        format!("they were asked for a sign-in for {}", self.site)
    }

    fn card(&self) -> Card {
        let detail = "It goes into your keychain. \
                      Agents can have it typed on this site, and never see it.";
        Card::new(
            Symbol::Key,
            format!("Wants a sign-in for {}", self.site),
            detail,
        )
        .quoting(AGENT_SAYS, &self.handover.reason)
        .with_form(Form::SignIn)
        .button("Save", Choice::Yes)
        .button("Log in myself", Choice::TakeOver)
        .button("Not now", Choice::No)
    }

    fn card_while_driving(&self) -> Card {
        Card {
            symbol: Symbol::Key,
            ..self.handover.card()
        }
    }

    fn resolve(&self, answer: Answer, asker: &Asker<'_>) -> Result<Option<Words>> {
        let Answer::SignIn { user, password } = answer else {
            return self.handover.resolve(answer, asker);
        };
        let vault = &asker.hub.vault;
        let mut names = self.save(vault, SignInPart::Password, &password)?;
        if !user.trim().is_empty() {
            names = format!(
                "{} and {names}",
                self.save(vault, SignInPart::User, user.trim())?
            );
        }
        let news = Words::the_person(format!("saved a sign-in in the vault as {names}."));
        Ok(Some(
            news.advise("Type each by giving its name as `secret`."),
        ))
    }

    fn browser(&self) -> Option<&str> {
        self.handover.browser()
    }

    fn is_for_driving(&self) -> bool {
        true
    }
}
