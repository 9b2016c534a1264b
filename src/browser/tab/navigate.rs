//! Sends a tab to another page. `settle` then waits for the page to arrive.

use std::sync::Arc;
use std::time::Duration;

use tokio::time::{Instant, timeout};
use url::Url;

use crate::browser::cdp::page;
use crate::browser::{Error, Result, Tab};

const LOAD_DEADLINE: Duration = Duration::from_secs(25);

#[derive(Clone, Copy)]
pub enum HistoryStep {
    Back,
    Forward,
}

impl Tab {
    pub fn go(self: &Arc<Self>, address: &Url) {
        let address = address.as_str();
        self.shared.session.secrets.learn_from_address(address);
        self.shared.download_gate.lock().note_opened_address();
        let mut state = self.state.lock();
        state.load.begin(address);
        state.load.is_unacknowledged = true;
        let pages_before = state.load.pages;
        drop(state);
        let navigation = self.channel.call(page::Navigate {
            url: address.into(),
        });

        // An address that Chromium turns down at once brings no event, only this answer.
        let tab = self.clone();
        tokio::spawn(async move {
            let Ok(Err(refusal @ Error::Protocol(_))) = timeout(LOAD_DEADLINE, navigation).await
            else {
                return;
            };
            let load = &mut tab.state.lock().load;
            if load.pages == pages_before {
                load.is_unacknowledged = false;
                load.end();
                tab.shared.add_news(refusal.to_string());
            }
        });
    }

    /// Whether the page is the answer to a form that the person sent.
    pub(in crate::browser) fn shows_persons_form(&self) -> bool {
        let Ok(mut address) = Url::parse(&self.address()) else {
            return false;
        };
        address.set_fragment(None);
        self.state.lock().persons_forms.contains(&address)
    }

    pub fn reload(&self) {
        self.state.lock().load.requested = Some(Instant::now());
        self.channel.send(page::Reload {});
    }

    pub(in crate::browser) async fn history(&self) -> Result<page::History> {
        let answer = self.channel.call(page::GetNavigationHistory {});
        timeout(LOAD_DEADLINE, answer)
            .await
            .map_err(|_| Error::Frozen)?
    }

    pub(in crate::browser) async fn go_through_history(&self, step: HistoryStep) -> Result<()> {
        let history = self.history().await?;
        let entry = step
            .entry_in(&history)
            .ok_or(Error::NoHistory(step.name()))?;

        self.state.lock().load.requested = Some(Instant::now());
        self.channel
            .send(page::NavigateToHistoryEntry { entry_id: entry.id });
        Ok(())
    }

    /// Waits until no page is on its way, and stops one that takes too long.
    pub(super) async fn wait_for_arrival(&self) -> Result<()> {
        let deadline = Instant::now() + LOAD_DEADLINE;
        let has_arrived = self
            .wait_until(deadline, |state| !state.load.is_leaving())
            .await?;
        if has_arrived {
            return self.catch_up_with_first_page().await;
        }

        self.channel.send(page::StopLoading {});
        let mut state = self.state.lock();
        state.load.is_unacknowledged = false;
        // If the site has responded, then a frozen page is holding up the next one.
        state.frozen = state.load.pending_response.is_some();
        if state.frozen {
            return Err(Error::Frozen);
        }
        Err(Error::SlowLoad {
            address: state.load.pending.take().unwrap_or_default(),
            seconds: LOAD_DEADLINE.as_secs(),
        })
    }
}

impl HistoryStep {
    pub(in crate::browser) fn entry_in(
        self,
        history: &page::History,
    ) -> Option<&page::HistoryEntry> {
        let offset = match self {
            Self::Back => -1,
            Self::Forward => 1,
        };
        let index = usize::try_from(history.current_index + offset).ok()?;
        history
            .entries
            .get(index)
            .filter(|entry| entry.url != "about:blank")
    }

    fn name(self) -> &'static str {
        match self {
            Self::Back => "back",
            Self::Forward => "forward",
        }
    }
}
