use schemars::JsonSchema;
use serde::Deserialize;

use super::arguments::needs;
use super::browsing::{Browsing, browser_id};
use super::{Call, Result, Tool};
use crate::browser::View;
use crate::hub::Opening;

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

    async fn run(self, call: &mut Call) -> Result<()> {
        let (verb, hub, id) = (
            self.action.unwrap_or(Verb::List),
            call.hub.clone(),
            browser_id(call, self.browser.as_deref()),
        );
        if verb != Verb::Switch && hub.running(&id).is_none() {
            call.reply.line("No tab is open.");
            return Ok(());
        }
        let mut browsing = Browsing::begin(call, self.browser.as_deref(), Opening::Again).await?;
        match verb {
            Verb::List => {}
            Verb::Switch => {
                browsing.turn.switch(needs(self.index, "index")?)?;
                browsing.show_part(View::Outline, 1).await?;
                return browsing.summarise("Switched to");
            }
            Verb::Close => browsing
                .turn
                .close_tab(self.index.filter(|index| *index > 0))?,
            Verb::CloseAll => hub.close_browsers("you closed it", |other, _| *other == id),
        }
        let tabs = browsing.turn.browser.status().tabs;
        let reply = &mut browsing.call.reply;
        let closed = if verb == Verb::Close {
            "Closed the tab. "
        } else {
            ""
        };
        match tabs.len() {
            0 => reply.line("Closed the browser."),
            1 => reply.line(format!("{closed}1 tab is open.")),
            count => reply.line(format!("{closed}{count} tabs are open.")),
        }
        let lines: Vec<_> = (1..)
            .zip(tabs)
            .map(|(index, tab)| {
                format!(
                    "{index}. {} {}{}",
                    tab.title,
                    tab.address,
                    if tab.current { " (current)" } else { "" }
                )
            })
            .collect();
        if !lines.is_empty() {
            reply.page(lines.join("\n"));
        }
        Ok(())
    }
}
