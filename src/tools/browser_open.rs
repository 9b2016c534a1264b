use schemars::JsonSchema;
use serde::Deserialize;

use super::browsing::{Browsing, browser_id};
use super::flow::proceed;
use super::{Call, Failure, Result, Tool};
use crate::browser::{self, View};
use crate::guard::address::Endpoint;
use crate::guard::network::Refusal;
use crate::guard::rules::ToolUse;
use crate::guard::secrets::MASK;
use crate::hub::{self, Opening, Question};
use crate::net::{self, ConnectError};

#[derive(Deserialize, JsonSchema)]
pub struct BrowserOpen {
    /// An address, or words to search for
    url: String,
    #[serde(default)]
    new_tab: bool,
    /// One of the person's profiles, which keeps sign-ins
    profile: Option<String>,
    /// Sub-agents: a name of your own, in every browser call, gives you a separate browser
    browser: Option<String>,
}

impl Tool for BrowserOpen {
    const NAME: &str = "browser_open";
    const DESCRIPTION: &str = "Open a page in a real browser that the person can watch. Returns its outline: the text, with each control as [number] role \"name\".";
    const DOING: &str = "Opening a page";

    async fn run(self, call: &mut Call) -> Result<()> {
        if self.url.contains(MASK) {
            return Err(Failure::Arguments(format!(
                "{MASK} stands for a secret in that address, so click its link instead"
            )));
        }
        let (hub, id) = (call.hub.clone(), browser_id(call, self.browser.as_deref()));
        hub.settings()?;
        let url = hub.address_or_search(&self.url)?;
        let profile = match self
            .profile
            .as_deref()
            .map(str::trim)
            .filter(|name| !name.is_empty())
        {
            Some(_) if !id.name.is_empty() => {
                return Err(Failure::Arguments(
                    "a named browser cannot use a profile".into(),
                ));
            }
            name => name
                .map(|name| hub.profiles.named(name))
                .transpose()
                .map_err(hub::Error::from)?,
        };
        if hub.person_drives(&id) {
            return Err(browser::Error::PersonDrives.into());
        }
        if let Some(profile) = profile
            .as_ref()
            .filter(|profile| !hub.may_use(id.session, profile))
        {
            proceed!(
                call.ask(Question::Profile(profile.clone())).await?.flow(),
                ()
            );
        }
        proceed!(
            call.obey_rules(&ToolUse::of(Self::NAME, Some(&url))).await,
            ()
        );
        // The checkpoint would refuse these too. Judging them now keeps the page that is open.
        if let Some(endpoint) = Endpoint::of(&url) {
            let rules = hub.rules(id.session)?;
            rules
                .check_page(&endpoint)
                .map_err(|refusal| browser::Error::Network(refusal.into()))?;
            match if endpoint.is_local_by_name() {
                net::clear(&endpoint, &rules).await.err()
            } else {
                None
            } {
                Some(ConnectError::Refused(Refusal::Local(endpoint))) => {
                    let profile = profile
                        .clone()
                        .or_else(|| hub.profile_of(&id))
                        .map(|profile| profile.name);
                    proceed!(
                        call.ask(Question::LocalAddress { endpoint, profile })
                            .await?
                            .flow(),
                        ()
                    );
                }
                Some(trouble) => return Err(browser::Error::Network(trouble).into()),
                None => {}
            }
        }

        let mut browsing = Browsing::begin(
            call,
            self.browser.as_deref(),
            profile.map_or(Opening::Any, Opening::With),
        )
        .await?;
        browsing.turn.replace_if_broken().await?;
        if self.new_tab && browsing.turn.tab()?.heading().1 != "about:blank" {
            browsing.turn.new_tab().await?;
        }
        proceed!(browsing.free().await, ());
        let mut mark = browsing.turn.mark()?;
        browsing.turn.tab()?.go(&url);
        let settled = proceed!(browsing.settle(&mut mark).await, ());
        drop(mark);
        browsing.picture_later();
        if settled.stayed || settled.downloaded {
            browsing.call.reply.line(if settled.stayed {
                "The page was not left."
            } else {
                "That address is a file, not a page."
            });
            browsing.heading()?;
            return if settled.stayed {
                Err(Failure::Told)
            } else {
                Ok(())
            };
        }
        if settled.busy {
            browsing
                .call
                .reply
                .line("The page still says that it is loading.");
        }
        browsing.show_part(View::Outline, 1).await?;
        browsing.summarise("Opened")
    }
}
