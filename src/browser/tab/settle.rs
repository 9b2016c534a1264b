//! Waits for the work that a step started, and for nothing else.

use std::sync::Arc;
use std::time::Duration;

use serde::Deserialize;
use serde_json::json;
use tokio::time::Instant;

use super::dialog::PopUpRun;
use super::state::TabState;
use crate::browser::script::Document;
use crate::browser::{AgentAccess, Result, Tab};

/// How long to wait for the requests and signs of loading that a step brought about.
const STEP_WAIT: Duration = Duration::from_secs(6);
/// A new page gets less time, because most such work there is advertising.
const NEW_PAGE_WAIT: Duration = Duration::from_secs(3);
/// How long a new page that shows nothing yet has to start.
const START_WAIT: Duration = Duration::from_secs(8);
const DOWNLOAD_WAIT: Duration = Duration::from_secs(15);
/// How often a response may lead to further work that is waited for.
const ROUNDS: usize = 4;

/// Where the browser stood before a step. While this lives, new requests count as the step's.
pub struct Mark {
    /// The tab that the step began in, and then each that became the current one.
    tabs: Vec<Arc<Tab>>,
    /// How many pages the first tab had shown.
    pages: u32,
    address: String,
    time: Instant,
    /// The document that the step worked in.
    document: Option<Arc<Document>>,
    /// The page's script saw that the step set nothing off, and no event has shown otherwise.
    pub(in crate::browser) is_calm: bool,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Settled {
    /// Another page or another tab shows now.
    pub elsewhere: bool,
    /// The address has another path, which a page can also give itself.
    pub has_new_path: bool,
    /// The new page shows nothing yet.
    pub is_empty: bool,
    /// The wait ran out with the page still at work.
    pub busy: bool,
    /// The page asked whether to leave, and the answer was no.
    pub stayed: bool,
    /// What was to be the next page became a download.
    pub downloaded: bool,
}

/// How one round of waiting ended.
#[derive(Default)]
struct Round {
    /// Nothing happened that calls for another round.
    is_last: bool,
    /// The time ran out with the page still at work.
    busy: bool,
    is_empty: bool,
}

/// When the wait for one page ends. A new page gets a deadline of its own.
#[derive(Clone, Copy)]
struct PageDeadline {
    page: u32,
    at: Instant,
    /// When the wait ends if the page stays empty.
    if_empty: Instant,
}

#[derive(Deserialize)]
struct ScriptReport {
    busy: bool,
    /// This is set for a new page that was empty at first.
    start: Option<Start>,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Start {
    Late,
    Empty,
}

impl AgentAccess {
    /// Begins a step.
    pub fn mark(&self) -> Result<Mark> {
        let tab = self.tab()?;
        let mut state = tab.state.lock();
        state.in_step = true;
        state.cursor = None;
        state.table = None;
        state.load.stayed = false;
        state.load.became_download = false;
        for request in state.requests.values_mut() {
            request.matters = false;
        }

        Ok(Mark {
            tabs: vec![tab.clone()],
            pages: state.load.pages,
            address: state.address.clone(),
            time: Instant::now(),
            document: None,
            is_calm: false,
        })
    }

    /// Fails with [`crate::browser::Error::Dialog`] when a pop-up opens, and can be called again
    /// once that is answered.
    pub async fn settle(&self, mark: &mut Mark) -> Result<Settled> {
        let mut last_round = Round::default();
        let mut deadline = None;
        for _ in 0..ROUNDS {
            let tab = self.tab()?;
            mark.include(&tab);
            match tab.settle_once(mark, &mut deadline).await {
                Ok(round) => {
                    last_round = round;
                    if last_round.is_last && self.tab()?.id == tab.id {
                        break;
                    }
                }
                Err(error) if error.is_page_gone() => {}
                Err(error) => return Err(error),
            }
            mark.is_calm = false;
        }
        self.finish_downloads().await?;

        let tab = self.tab()?;
        let state = tab.state.lock();
        Ok(Settled {
            elsewhere: mark.is_other_page(&tab, state.load.pages),
            has_new_path: without_query(&state.address) != without_query(&mark.address),
            is_empty: last_round.is_empty,
            busy: last_round.busy,
            stayed: state.load.stayed,
            downloaded: state.load.became_download,
        })
    }

    /// Waits a while for the downloads under way.
    pub async fn finish_downloads(&self) -> Result<()> {
        let browser = &self.browser;
        let tab = self.tab()?;

        let all_ended = || {
            let is_coming = tab.state.lock().awaits_download();
            (!is_coming && browser.downloads.running_names().is_empty()).then_some(())
        };
        let deadline = Instant::now() + DOWNLOAD_WAIT;
        if browser.shared.wait_for(deadline, all_ended).await.is_none() {
            let names = browser.downloads.running_names().join(", ");
            let news = format!("Still downloading: {names}. A later reply says where it is.");
            browser.shared.add_news(news);
        }

        if tab.was_opened_only_to_download() {
            browser.close_tab(&tab);
        }
        Ok(())
    }
}

fn without_query(address: &str) -> &str {
    address.split(['?', '#']).next().unwrap_or_default()
}

impl Mark {
    /// Names the document that the step is about to send input to.
    pub(in crate::browser) fn set_document(&mut self, document: &Arc<Document>) {
        self.document = Some(document.clone());

        let tab = &self.tabs[0];
        let mut state = tab.state.lock();
        state.effects.note_input(&tab.channel);
        state.effects.note_input(&document.channel);
        state.pop_ups = PopUpRun::default();
    }

    fn include(&mut self, tab: &Arc<Tab>) {
        if !self.tabs.iter().any(|known| known.id == tab.id) {
            tab.state.lock().in_step = true;
            self.tabs.push(tab.clone());
        }
    }

    /// `pages` is how many pages that tab has shown by now.
    fn is_other_page(&self, tab: &Tab, pages: u32) -> bool {
        self.tabs[0].id != tab.id || self.pages != pages
    }

    /// Whether a request or a frame that began during the step is still loading.
    fn has_work_in(&self, state: &TabState) -> bool {
        let mut requests = state.requests.values();
        let mut frames = state.loading_frames.values();
        requests.any(|request| request.is_awaited() && request.started >= self.time)
            || frames.any(|started| *started >= self.time)
    }
}

impl PageDeadline {
    fn from_now(page: u32, is_new_page: bool) -> Self {
        let now = Instant::now();
        Self {
            page,
            at: now
                + if is_new_page {
                    NEW_PAGE_WAIT
                } else {
                    STEP_WAIT
                },
            if_empty: now + START_WAIT,
        }
    }
}

impl Drop for Mark {
    fn drop(&mut self) {
        for tab in &self.tabs {
            let mut state = tab.state.lock();
            state.in_step = false;
            if let Some(top) = state.documents.get(&tab.id) {
                top.end_step();
            }
        }
        if let Some(document) = &self.document {
            document.end_step();
        }
    }
}

impl Tab {
    /// Waits for a navigation, then for the page's script, and then for the network.
    async fn settle_once(&self, mark: &Mark, kept: &mut Option<PageDeadline>) -> Result<Round> {
        self.wait_for_arrival().await?;
        let page = self.state.lock().load.pages;
        let is_new_page = mark.is_other_page(self, page);
        if is_new_page {
            self.wait_for_parsing().await?;
        }

        let deadline = match *kept {
            Some(deadline) if deadline.page == page => deadline,
            _ => PageDeadline::from_now(page, is_new_page),
        };
        let kept = kept.insert(deadline);
        if self.state.lock().load.shows_error {
            return Ok(Round {
                is_last: true,
                ..Round::default()
            });
        }

        let top = self.top_document().await?;
        let script_called = Instant::now();
        let millis_to =
            |end: Instant| end.saturating_duration_since(script_called).as_millis() as u64;
        let mut busy = false;
        let mut start = None;
        for document in documents_to_settle(mark, top, is_new_page) {
            let request = json!({
                "loaded": is_new_page,
                "busyMs": millis_to(kept.at),
                "startMs": millis_to(kept.if_empty),
            });
            let settling = self.evaluate::<ScriptReport>(&document, "settle", request);
            if let Some(report) = self.unless_leaving(settling).await? {
                busy |= report.busy;
                start = report.start;
            }
        }

        // A page that has only just started gets the usual time for what it then loads.
        if start == Some(Start::Late) {
            kept.at = Instant::now() + NEW_PAGE_WAIT;
        }
        let is_empty = start == Some(Start::Empty);
        let deadline = if is_empty { kept.if_empty } else { kept.at };

        let had_work = mark.has_work_in(&self.state.lock());
        let is_over = |state: &TabState| !mark.has_work_in(state) || state.load.is_leaving();
        let ended_in_time = self.wait_until(deadline, is_over).await?;

        // A response that came after the script last looked may have set off more work.
        let state = self.state.lock();
        let last_look = if mark.is_calm {
            mark.time
        } else {
            script_called
        };
        let got_response = had_work || state.last_response.is_some_and(|time| time > last_look);
        let is_same_page = !state.load.is_leaving() && state.load.pages == page;
        Ok(Round {
            is_last: is_same_page && (!got_response || Instant::now() >= deadline),
            busy: busy || (!ended_in_time && !is_new_page),
            is_empty,
        })
    }

    fn was_opened_only_to_download(&self) -> bool {
        let load = &self.state.lock().load;
        load.became_download && load.pages == 0 && self.opener.is_some()
    }
}

/// The documents whose scripts may have work to wait for.
fn documents_to_settle(mark: &Mark, top: Arc<Document>, is_new_page: bool) -> Vec<Arc<Document>> {
    match &mark.document {
        _ if is_new_page => vec![top],
        _ if mark.is_calm => Vec::new(),
        Some(frame) if !Arc::ptr_eq(frame, &top) => vec![frame.clone(), top],
        _ => vec![top],
    }
}
