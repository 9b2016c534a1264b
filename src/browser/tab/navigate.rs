//! Sends a tab to another page. Nothing here waits for it to arrive: `settle` does.

use std::sync::Arc;
use std::time::Duration;

use tokio::time::{Instant, timeout};
use url::Url;

use crate::browser::cdp::page;
use crate::browser::{Error, Result, Tab};

const LOAD_DEADLINE: Duration = Duration::from_secs(25);

impl Tab {
    pub fn go(self: &Arc<Self>, address: &Url) {
        self.shared
            .session
            .secrets
            .learn_from_address(address.as_str());
        self.state.lock().load.begin(address.as_str());
        let (tab, navigation) = (
            self.clone(),
            self.channel.call(page::Navigate {
                url: address.to_string(),
            }),
        );
        let pages = self.state.lock().load.pages;
        // An address that Chromium turns down at once brings no event, only this answer.
        tokio::spawn(async move {
            if let Ok(Err(refused @ Error::Protocol(_))) = timeout(LOAD_DEADLINE, navigation).await
            {
                let load = &mut tab.state.lock().load;
                if load.pages == pages {
                    load.pending = None;
                    tab.shared.add_news(refused.to_string());
                }
            }
        });
    }

    pub fn reload(&self) {
        self.state.lock().load.asked = Some(Instant::now());
        self.channel.send(page::Reload {});
    }

    /// Goes back for -1 and forward for 1.
    pub(in crate::browser) async fn travel(&self, steps: isize) -> Result<()> {
        let history = timeout(
            LOAD_DEADLINE,
            self.channel.call(page::GetNavigationHistory {}),
        );
        let history = history.await.map_err(|_| Error::Frozen)??;
        let id = usize::try_from(history.current_index + steps)
            .ok()
            .and_then(|place| history.entries.get(place))
            .filter(|entry| entry.url != "about:blank")
            .map(|entry| entry.id)
            .ok_or(Error::NoHistory(if steps < 0 { "back" } else { "forward" }))?;
        self.state.lock().load.asked = Some(Instant::now());
        self.channel
            .send(page::NavigateToHistoryEntry { entry_id: id });
        Ok(())
    }

    /// Waits until no page is on its way, and stops one that takes too long.
    pub(in crate::browser) async fn arrival(&self) -> Result<()> {
        if self
            .wait(Instant::now() + LOAD_DEADLINE, |state| {
                (!state.load.is_leaving()).then_some(())
            })
            .await?
            .is_some()
        {
            return Ok(());
        }
        self.channel.send(page::StopLoading {});
        let mut state = self.state.lock();
        // A frozen page holds up the next one of its site.
        state.frozen = state.load.answer.is_some();
        Err(if state.frozen {
            Error::Frozen
        } else {
            Error::SlowLoad(
                state.load.pending.take().unwrap_or_default(),
                LOAD_DEADLINE.as_secs(),
            )
        })
    }
}
