//! `browser_open`.

use std::ops::RangeInclusive;
use std::time::Duration;

use schemars::JsonSchema;
use serde::Deserialize;
use url::Url;

use super::show::STILL_EMPTY;
use super::{Browsing, browser_id, payment};
use crate::browser::{self, Display, View};
use crate::guard::address::Endpoint;
use crate::guard::network::Refusal;
use crate::guard::rules::ToolUse;
use crate::guard::secrets::MASK;
use crate::hub::{self, BrowserId, Opening, kinds};
use crate::net::{self, ConnectError};
use crate::store::profiles::Profile;
use crate::tools::arguments::{bad, positive, trimmed};
use crate::tools::{Call, Cost, Failure, Family, Halt, Result, Subject, Tool};

/// A second attempt needs at least this much of the call's time.
const TIME_TO_RETRY: Duration = Duration::from_secs(10);
const SIDES: RangeInclusive<u32> = 200..=4_000;

#[derive(Deserialize, JsonSchema)]
pub struct BrowserOpen {
    /// An address, or words to search for
    url: String,
    #[serde(default)]
    new_tab: bool,
    /// One of the person's profiles, which keeps sign-ins
    profile: Option<String>,
    /// These three last for the browser. A phone's width brings touch
    width: Option<u32>,
    height: Option<u32>,
    dark: Option<bool>,
    /// Sub-agents: a name of your own, in every browser call, gives you a separate browser
    browser: Option<String>,
}

impl Tool for BrowserOpen {
    const NAME: &str = "browser_open";
    const DESCRIPTION: &str = "Open a page in a real browser that the person can watch. \
        Returns its outline: the text, with each control as [number] role \"name\".";
    const DOING: &str = "Opening a page";
    const FAMILY: Family = Family::Browser;
    const COST: Cost = Cost::Read;
    const SUBJECT: Subject = Subject::JudgedByTool;

    async fn run(self, call: &mut Call) -> Result<()> {
        if self.url.contains(MASK) {
            return Err(bad(format!(
                "{MASK} stands for a secret in that address, so click its link instead"
            )));
        }
        self.display(Display::default())?;
        let id = browser_id(call, self.browser.as_deref());
        // A broken settings file is reported before anything else.
        call.hub.settings()?;
        let url = call.hub.address_or_search(&self.url)?;
        let profile = self.find_profile(call, &id)?;
        if call.hub.person_drives(&id) {
            return Err(browser::Error::PersonDrives.into());
        }

        if let Some(profile) = &profile
            && !call.hub.may_use(id.session, profile)
        {
            call.ask(kinds::Profile(profile.clone())).await?;
        }
        call.obey_rules(&ToolUse::of(Self::NAME, Some(&url)))
            .await?;
        check_address(call, &id, &url, profile.as_ref()).await?;
        payment::check_address(call, &url).await?;

        let opening = profile.map_or(Opening::Any, Opening::With);
        match self.attempt(call, &url, opening.clone()).await? {
            Attempt::Broke(_) if call.time_left() >= TIME_TO_RETRY => {}
            attempt => return attempt.into_result(),
        }
        self.attempt(call, &url, opening).await?.into_result()
    }
}

enum Attempt {
    Opened,
    /// The tab or Chromium turned out to be broken, and the next attempt replaces it.
    Broke(Halt),
}

impl Attempt {
    fn into_result(self) -> Result<()> {
        match self {
            Self::Opened => Ok(()),
            Self::Broke(halt) => Err(halt),
        }
    }
}

impl BrowserOpen {
    async fn attempt(&self, call: &mut Call, url: &Url, opening: Opening) -> Result<Attempt> {
        let mut browsing = Browsing::begin(call, self.browser.as_deref(), opening).await?;
        let browser = browsing.access.browser.clone();
        let page_shown = || browser.status().current().map(|tab| tab.page.clone());
        let page_before = page_shown();

        let display = self.display(browsing.access.display())?;
        if display != browsing.access.display() {
            browsing.access.set_display(display);
            browsing.call.reply.line(describe(display));
        }

        let opening = browsing.open(url, self.new_tab);
        let halt = match browser.unless_frozen(opening).await {
            Some(Ok(())) => return Ok(Attempt::Opened),
            Some(Err(halt)) => halt,
            None => return Ok(Attempt::Broke(browser::Error::Ended.into())),
        };
        match halt.failure() {
            // Chromium may tell of the last page's crash only after the next has been asked for.
            Some(Failure::Browser(browser::Error::Crashed)) => Ok(Attempt::Broke(halt)),
            Some(Failure::Browser(browser::Error::Frozen)) if page_shown() == page_before => {
                Ok(Attempt::Broke(halt))
            }
            _ => Err(halt),
        }
    }

    /// What is not given stays as it was.
    fn display(&self, before: Display) -> Result<Display> {
        let side = |given: Option<u32>, before: u16| match positive(given) {
            None => Ok(before),
            Some(pixels) if SIDES.contains(&pixels) => Ok(pixels as u16),
            Some(_) => Err(bad(format!(
                "width and height take {} to {} pixels",
                SIDES.start(),
                SIDES.end()
            ))),
        };
        // Some models fill in every field, and light is what a browser starts with.
        let is_dark = self.dark.filter(|dark| *dark || before.is_dark.is_some());
        Ok(Display {
            width: side(self.width, before.width)?,
            height: side(self.height, before.height)?,
            is_dark: is_dark.or(before.is_dark),
        })
    }

    fn find_profile(&self, call: &Call, id: &BrowserId) -> Result<Option<Profile>> {
        let Some(name) = trimmed(self.profile.as_deref()) else {
            return Ok(None);
        };
        if !id.name.is_empty() {
            return Err(bad("a named browser cannot use a profile"));
        }
        let profile = call.hub.profiles.named(name).map_err(hub::Error::from)?;
        Ok(Some(profile))
    }
}

fn describe(display: Display) -> String {
    let Display { width, height, .. } = display;
    let touch = if display.is_a_phones() {
        ", with touch"
    } else {
        ""
    };
    let scheme = if display.is_dark == Some(true) {
        "dark"
    } else {
        "light"
    };
    format!("The viewport is now {width}×{height}{touch}, and {scheme}.")
}

/// The checkpoint would refuse the same addresses. Judging them now keeps the page that is open.
async fn check_address(
    call: &mut Call,
    id: &BrowserId,
    url: &Url,
    profile: Option<&Profile>,
) -> Result<()> {
    let Some(endpoint) = Endpoint::of(url) else {
        return Ok(());
    };
    let rules = call.hub.rules(id.session)?;
    if let Err(refusal) = rules.check_page(&endpoint) {
        return Err(browser::Error::Network(refusal.into()).into());
    }
    if !endpoint.is_local_by_name() {
        return Ok(());
    }
    match net::clear(&endpoint, &rules).await {
        Ok(_) => Ok(()),
        Err(ConnectError::Refused(Refusal::Local(endpoint))) => {
            let profile = profile.cloned().or_else(|| call.hub.profile_of(id));
            let profile = profile.map(|profile| profile.name);
            call.ask(kinds::LocalAddress { endpoint, profile }).await
        }
        Err(error) => Err(browser::Error::Network(error).into()),
    }
}

impl Browsing<'_> {
    async fn open(&mut self, url: &Url, in_new_tab: bool) -> Result<()> {
        self.access.replace_if_broken().await?;
        if in_new_tab && self.access.tab()?.address() != "about:blank" {
            self.access.new_tab().await?;
        }
        self.make_way().await?;

        let mut mark = self.access.mark()?;
        self.access.tab()?.go(url);
        let settled = self.settle(&mut mark).await?;
        drop(mark);
        self.add_thumbnail();

        if settled.stayed {
            self.call.reply.reserve_ending("");
            self.show_heading()?;
            return Err(Failure::PageNotLeft.into());
        }
        // A page that starts a download as it loads is still a page.
        if settled.downloaded && !settled.elsewhere {
            self.call.reply.line("That address is a file, not a page.");
            return self.show_heading();
        }
        if settled.is_empty {
            self.call.reply.line(STILL_EMPTY);
        } else if settled.busy {
            self.call
                .reply
                .line("The page still says that it is loading.");
        }
        if self.call.wants_page() {
            self.show_part(View::Outline, 1).await?;
        } else {
            self.wait_until_readable().await?;
            self.show_heading()?;
        }
        self.summarise("Opened")
    }
}
