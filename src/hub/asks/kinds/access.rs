//! Asks whose yes adds to a session's grants.

use url::Url;

use super::{Asker, Kind, NO_WINDOW, on_site, refusal};
use crate::guard::address::Endpoint;
use crate::guard::press::{Allowance, Press};
use crate::guard::rules::ToolUse;
use crate::hub::Result;
use crate::hub::asks::{Answer, Card, Choice, Symbol};
use crate::store::profiles;
use crate::wording::Words;

const ALLOW: &str = "Allow for this session";
const DO_NOT_ALLOW: &str = "Don't allow";

fn allowed_for_the_session(what: impl std::fmt::Display) -> Option<Words> {
    Some(Words::the_person(format!(
        "allowed {what} for this session."
    )))
}

#[derive(Debug, Clone, PartialEq)]
pub struct LocalAddress {
    pub endpoint: Endpoint,
    /// The name of the profile that a yes would open the address to.
    pub profile: Option<String>,
}

impl Kind for LocalAddress {
    fn subject(&self) -> String {
        format!("whether you may open the local address {}", self.endpoint)
    }

    fn card(&self) -> Card {
        let mut detail = "This address is on your computer or your local network.".to_owned();
        if let Some(name) = &self.profile {
            detail +=
                &format!(" Allowing it opens it to every session that uses the profile “{name}”.");
        }
        let mut card = Card::new(
            Symbol::Network,
            format!("Wants to open {}", self.endpoint),
            detail,
        )
        .button(ALLOW, Choice::Yes);
        if self.endpoint.is_local_by_name() {
            card.detail += " If you mark it as your own site, agents may always open it, run \
                            scripts, type made-up passwords and pay there.";
            card = card.button("This is my own site", Choice::Always);
        }
        card.button(DO_NOT_ALLOW, Choice::No)
    }

    fn resolve(&self, answer: Answer, asker: &Asker<'_>) -> Result<Option<Words>> {
        if answer == Answer::No {
            return Ok(Some(refusal(format!("did not allow {}", self.endpoint))));
        }
        if answer == Answer::Always {
            let listing = format!("+{}", self.endpoint);
            let change = asker.hub.prepare_change("browser.test_sites", &listing)?;
            asker.hub.apply_change(&change)?;
            let did = format!("listed {} as a test site.", self.endpoint);
            return Ok(Some(Words::the_person(did)));
        }
        asker.grant(|grants| grants.allow_address(self.endpoint.clone()))?;
        Ok(allowed_for_the_session(&self.endpoint))
    }

    fn remedy(&self) -> String {
        let endpoint = &self.endpoint;
        format!("{endpoint} is a local address. {NO_WINDOW}, or to add it to network.allow_local.")
    }

    fn can_be_elicited(&self) -> bool {
        true
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Profile(pub profiles::Profile);

impl Kind for Profile {
    fn subject(&self) -> String {
        format!("whether you may use the profile \"{}\"", self.0.name)
    }

    fn card(&self) -> Card {
        let brought = Vec::from_iter(self.0.brought.iter().map(|brought| brought.site.as_str()));
        let among = if brought.is_empty() {
            String::new()
        } else {
            format!(
                ", such as on {}",
                crate::text::shorten(&brought.join(", "), 200)
            )
        };
        let detail = format!("It will be signed in wherever this profile is{among}.");
        // The name is quoted, since an agent may have chosen it.
        Card::new(Symbol::Profile, "Wants to use a profile", detail)
            .quoting("The profile", &self.0.name)
            .yes_or_no(ALLOW, DO_NOT_ALLOW)
    }

    fn resolve(&self, answer: Answer, asker: &Asker<'_>) -> Result<Option<Words>> {
        let profile = format!("the profile \"{}\"", self.0.name);
        if answer == Answer::No {
            return Ok(Some(refusal(format!("did not allow {profile}"))));
        }
        asker.grant(|grants| grants.allow_profile(self.0.folder.clone()))?;
        Ok(allowed_for_the_session(profile))
    }

    fn can_be_elicited(&self) -> bool {
        true
    }
}

/// One of the person's rules says to ask.
#[derive(Debug, Clone, PartialEq)]
pub struct Rule(pub ToolUse);

impl Kind for Rule {
    fn subject(&self) -> String {
        format!("whether you may use {}", self.0)
    }

    fn card(&self) -> Card {
        let without_address = ToolUse {
            url: None,
            ..self.0.clone()
        };
        Card::new(
            Symbol::Shield,
            format!("Wants to use {without_address}"),
            "One of your rules says to ask.",
        )
        .quoting("The address", self.0.url.as_ref().map_or("", Url::as_str))
        .yes_or_no(ALLOW, DO_NOT_ALLOW)
    }

    fn resolve(&self, answer: Answer, asker: &Asker<'_>) -> Result<Option<Words>> {
        let wanted = &self.0;
        if answer != Answer::No {
            asker.grant(|grants| grants.approve(wanted.clone()))?;
            return Ok(allowed_for_the_session(wanted));
        }
        let Some(provider) = wanted.provider else {
            return Ok(Some(refusal(format!("did not allow {wanted}"))));
        };
        asker.hub.change_session(asker.session()?, |session| {
            if !session.declined_providers.contains(&provider) {
                session.declined_providers.push(provider);
            }
        })?;
        Ok(Some(Words::the_person(format!(
            "did not allow {wanted}. Further searches leave that provider out."
        ))))
    }

    fn remedy(&self) -> String {
        let wanted = &self.0;
        format!("A rule wants the person's yes for {wanted}. {NO_WINDOW}, or to change that rule.")
    }

    fn can_be_elicited(&self) -> bool {
        true
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Computer;

impl Kind for Computer {
    fn subject(&self) -> String {
        "whether you may use the computer".into()
    }

    fn card(&self) -> Card {
        Card::new(
            Symbol::Computer,
            "Wants to use your computer",
            "It will see your screen and use the mouse and keyboard.",
        )
        .yes_or_no(ALLOW, "Not now")
    }

    fn resolve(&self, answer: Answer, asker: &Asker<'_>) -> Result<Option<Words>> {
        if answer == Answer::No {
            return Ok(Some(refusal("did not allow computer use now".into())));
        }
        asker.grant(|grants| grants.computer = true)?;
        Ok(allowed_for_the_session("computer use"))
    }
}

/// A press that may send, post, publish or delete.
#[derive(Debug, Clone, PartialEq)]
pub struct Sending(pub Press);

impl Kind for Sending {
    fn subject(&self) -> String {
        format!("whether you may press {}", self.0)
    }

    fn card(&self) -> Card {
        let title = format!("Wants to send something{}", on_site(&self.0));
        let mut card = Card::new(
            Symbol::Send,
            title,
            "This may send, post, publish or delete.",
        )
        .quoting("The button", &self.0.name)
        .button("Allow once", Choice::Yes);
        if self.0.site.is_some() {
            card = card.button("Always on this site", Choice::Always);
        }
        card.button("Deny", Choice::No)
    }

    fn resolve(&self, answer: Answer, asker: &Asker<'_>) -> Result<Option<Words>> {
        let press = &self.0;
        match (answer, &press.site) {
            (Answer::No, _) => return Ok(Some(refusal(format!("denied pressing {press}")))),
            (Answer::Always, Some(site)) => {
                let change = asker
                    .hub
                    .prepare_change("browser.always_send_on", &format!("+{site}"))?;
                asker.hub.apply_change(&change)?;
            }
            _ => asker.grant(|grants| grants.sending = Some(Allowance::once(press.clone())))?,
        }
        Ok(Some(Words::the_person(format!(
            "allowed pressing {press}."
        ))))
    }

    fn remedy(&self) -> String {
        format!("{NO_WINDOW}, or to set browser.ask_before to \"paying\".")
    }

    fn can_be_elicited(&self) -> bool {
        true
    }
}
