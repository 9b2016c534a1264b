//! `browser_tabs`.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Browsing, browser_id};
use crate::browser::{TabInfo, View};
use crate::guard::outside::escape_controls;
use crate::hub::{BrowserCommand, Command, Opening};
use crate::tools::arguments::{needs, positive};
use crate::tools::{Call, Cost, Family, Result, Subject, Tool};

#[derive(Deserialize, JsonSchema)]
pub struct BrowserTabs {
    action: Option<Verb>,
    /// From 1
    index: Option<usize>,
    browser: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Verb {
    List,
    Switch,
    Close,
    CloseAll,
}

impl Tool for BrowserTabs {
    const NAME: &str = "browser_tabs";
    const DESCRIPTION: &str = "List, switch or close tabs.";
    const DOING: &str = "Going through the tabs";
    const FAMILY: Family = Family::Browser;
    const COST: Cost = Cost::Free;
    const SUBJECT: Subject = Subject::CurrentPage;

    async fn run(self, call: &mut Call) -> Result<()> {
        let verb = self.action.unwrap_or(Verb::List);
        let id = browser_id(call, self.browser.as_deref());
        if verb != Verb::Switch && call.hub.running(&id).is_none() {
            call.reply.line("No tab is open.");
            return Ok(());
        }

        let mut browsing = Browsing::begin(call, self.browser.as_deref(), Opening::Again).await?;
        match verb {
            Verb::List => {}
            Verb::Switch => {
                browsing.access.switch(needs(self.index, "index")?)?;
                browsing.show_part(View::Outline, 1).await?;
                return browsing.summarise("Switched to");
            }
            Verb::Close => browsing.access.close_tab(positive(self.index))?,
            Verb::CloseAll => {
                let close = Command::Browser(id, BrowserCommand::Close);
                browsing.call.execute(close).await?;
            }
        }

        let tabs = browsing.access.browser.status().tabs;
        let reply = &mut browsing.call.reply;
        let closed = if verb == Verb::Close {
            "Closed the tab. "
        } else {
            ""
        };
        let line = match tabs.len() {
            0 => "Closed the browser.".into(),
            1 => format!("{closed}1 tab is open."),
            count => format!("{closed}{count} tabs are open."),
        };
        reply.line(&*line);
        reply.summary = Some(line);
        if !tabs.is_empty() {
            reply.page(list(&tabs));
        }
        Ok(())
    }
}

fn list(tabs: &[TabInfo]) -> String {
    let mut lines = Vec::new();
    for (number, tab) in (1..).zip(tabs) {
        let current = if tab.current { " (current)" } else { "" };
        let title = escape_controls(&tab.title);
        lines.push(format!("{number}. {title} {}{current}", tab.address));
    }
    lines.join("\n")
}
