//! Waits for the work that a step started, and for nothing else.

use std::sync::Arc;
use std::time::Duration;

use serde::Deserialize;
use serde_json::json;
use tokio::time::Instant;

use super::state::TabState;
use crate::browser::script::Document;
use crate::browser::{AgentAccess, Result, Tab};

/// For requests and signs of loading that a step brought about.
const STEP_PATIENCE: Duration = Duration::from_secs(6);
/// Less for a new page, where most such work is advertising.
const LOAD_PATIENCE: Duration = Duration::from_secs(3);
const DOWNLOAD_PATIENCE: Duration = Duration::from_secs(15);
/// How often an answer may lead to further work.
const ROUNDS: usize = 4;

/// Where the browser stood before a step. Requests count as the step's for as long as this lives.
pub struct Mark {
    tabs: Vec<Arc<Tab>>,
    pages: u32,
    address: String,
    time: Instant,
    /// The frame that the step worked in.
    pub(in crate::browser) document: Option<Arc<Document>>,
    /// The step saw that it set nothing off in the page's script, and no event has shown otherwise.
    pub(in crate::browser) is_calm: bool,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Settled {
    /// Another page or another tab shows now.
    pub elsewhere: bool,
    /// The wait ran out with the page still at work.
    pub busy: bool,
    /// The page asked whether to leave, and the answer was no.
    pub stayed: bool,
    /// What was to be the next page became a download.
    pub downloaded: bool,
}

#[derive(Deserialize)]
struct InPage {
    busy: bool,
}

impl AgentAccess {
    pub fn mark(&self) -> Result<Mark> {
        let tab = self.tab()?;
        let mut state = tab.state.lock();
        (
            state.stepping,
            state.reading,
            state.load.stayed,
            state.load.became_download,
        ) = (true, None, false, false);
        state
            .requests
            .values_mut()
            .for_each(|request| request.matters = false);
        Ok(Mark {
            tabs: vec![tab.clone()],
            pages: state.load.pages,
            address: state.address.clone(),
            time: Instant::now(),
            document: None,
            is_calm: false,
        })
    }

    /// Fails with [`crate::browser::Error::Dialog`] when a pop-up opens, and can be called again once that is answered.
    pub async fn settle(&self, mark: &mut Mark) -> Result<Settled> {
        let (mut settled, mut patience) = (Settled::default(), None);
        for _ in 0..ROUNDS {
            let tab = self.tab()?;
            if !mark.tabs.iter().any(|known| known.id == tab.id) {
                tab.state.lock().stepping = true;
                mark.tabs.push(tab.clone());
            }
            let quiet = match tab.settle_once(mark, &mut patience).await {
                Err(error) if error.is_page_gone() => false,
                outcome => {
                    let quiet;
                    (quiet, settled.busy) = outcome?;
                    quiet
                }
            };
            if quiet && self.tab()?.id == tab.id {
                break;
            }
            mark.is_calm = false;
        }
        self.finish_downloads().await?;
        let tab = self.tab()?;
        let state = tab.state.lock();
        let path = |address: &str| address.split(['?', '#']).next().map(str::to_owned);
        settled.elsewhere =
            mark.is_left(&tab, &state) || path(&state.address) != path(&mark.address);
        (settled.stayed, settled.downloaded) = (state.load.stayed, state.load.became_download);
        Ok(settled)
    }

    async fn finish_downloads(&self) -> Result<()> {
        let (browser, tab) = (&self.browser, self.tab()?);
        let ended = || {
            let is_coming = tab.state.lock().awaits_download();
            (!is_coming && browser.downloads.names().is_empty()).then_some(())
        };
        if browser
            .shared
            .until(Instant::now() + DOWNLOAD_PATIENCE, ended)
            .await
            .is_none()
        {
            browser.shared.add_news(format!(
                "Still downloading: {}. A later reply says where it is.",
                browser.downloads.names().join(", ")
            ));
        }
        let opened_only_to_download = {
            let load = &tab.state.lock().load;
            load.became_download && load.pages == 0 && tab.opener.is_some()
        };
        if opened_only_to_download {
            browser.close_tab(&tab);
        }
        Ok(())
    }
}

impl Mark {
    fn is_left(&self, tab: &Tab, state: &TabState) -> bool {
        self.tabs[0].id != tab.id || self.pages != state.load.pages
    }
}

impl Drop for Mark {
    fn drop(&mut self) {
        for tab in &self.tabs {
            let mut state = tab.state.lock();
            state.stepping = false;
            state
                .documents
                .get(&tab.id)
                .into_iter()
                .chain(&self.document)
                .for_each(|document| document.end_step());
        }
    }
}

impl Tab {
    /// Says whether all is quiet, and whether the page was still busy when patience ran out.
    async fn settle_once(
        &self,
        mark: &Mark,
        patience: &mut Option<(u32, Instant)>,
    ) -> Result<(bool, bool)> {
        self.arrival().await?;
        let (pages, loaded) = {
            let state = self.state.lock();
            (state.load.pages, mark.is_left(self, &state))
        };
        if loaded {
            self.parsing().await?;
        }
        let fresh_patience = (
            pages,
            Instant::now() + if loaded { LOAD_PATIENCE } else { STEP_PATIENCE },
        );
        let deadline = patience
            .insert(
                patience
                    .filter(|(page, _)| *page == pages)
                    .unwrap_or(fresh_patience),
            )
            .1;
        if self.state.lock().load.shows_error {
            return Ok((true, false));
        }

        let (top, asked) = (self.top().await?, Instant::now());
        let request = json!({"loaded": loaded, "busyMs": deadline.saturating_duration_since(asked).as_millis() as u64});
        let frame = mark
            .document
            .as_ref()
            .filter(|document| !loaded && !Arc::ptr_eq(document, &top));
        let mut busy = false;
        for document in frame
            .into_iter()
            .chain([&top])
            .filter(|_| loaded || !mark.is_calm)
        {
            busy |= self
                .unless_leaving(self.evaluate::<InPage>(document, "settle", request.clone()))
                .await?
                .is_some_and(|page| page.busy);
        }

        let is_working = |state: &TabState| {
            state
                .requests
                .values()
                .any(|request| request.is_awaited() && request.started >= mark.time)
                || state
                    .loading_frames
                    .values()
                    .any(|started| *started >= mark.time)
        };
        let was_working = is_working(&self.state.lock());
        let in_time = self
            .wait(deadline, |state| {
                (!is_working(state) || state.load.is_leaving()).then_some(())
            })
            .await?
            .is_some();
        let state = self.state.lock();
        let last_look = if mark.is_calm { mark.time } else { asked };
        let answered = was_working || state.last_answer.is_some_and(|answer| answer > last_look);
        let quiet = !state.load.is_leaving()
            && state.load.pages == pages
            && (!answered || Instant::now() >= deadline);
        Ok((quiet, busy || (!in_time && !loaded)))
    }
}
