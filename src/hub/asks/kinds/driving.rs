//! Asks that the person settles by taking over the browser.

use super::{Asker, Kind, on_site};
use crate::guard::press::Press;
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
fn hand_back(asker: &Asker<'_>, browser: &str, news: Words) -> Result<Option<Words>> {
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

#[derive(Debug, Clone, PartialEq)]
pub struct Payment {
    pub browser: String,
    pub press: Press,
    /// The page that the press was stopped on. The ask is withdrawn when that page is left.
    pub page: (String, u32),
}

impl Kind for Payment {
    fn subject(&self) -> String {
        format!(
            "they were asked to take over and press {} themselves",
            self.press
        )
    }

    fn card(&self) -> Card {
        let title = format!("Stopped before paying{}", on_site(&self.press));
        let detail = "Errand never pays or orders for an agent. \
                      Take over to check it and press the button yourself.";
        with_take_over(
            Card::new(Symbol::Payment, title, detail).quoting("The button", &self.press.name),
        )
    }

    fn resolve(&self, answer: Answer, asker: &Asker<'_>) -> Result<Option<Words>> {
        let press = &self.press;
        let news = if answer == Answer::No {
            Words::the_person(format!("chose Not now for {press}."))
                .advise("Do not try to press it.")
        } else {
            let done = format!("pressed Done after taking over for {press}");
            Words::apart(
                format!("The person {done}; the page shows whether they paid."),
                format!("You {done}."),
            )
        };
        hand_back(asker, &self.browser, news)
    }

    fn browser(&self) -> Option<&str> {
        Some(&self.browser)
    }

    fn is_for_driving(&self) -> bool {
        true
    }
}
