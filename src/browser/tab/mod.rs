//! One tab. Whatever is asked of it for an agent goes through [`Tab::race`], and so ends as soon as
//! it cannot be answered.

mod condition;
pub mod dialog;
pub mod effects;
mod events;
pub mod navigate;
mod parsing;
pub mod settle;
mod setup;
pub mod state;
pub mod traffic;

use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::time::Instant;

use self::state::TabState;
use super::cdp::Channel;
use super::context::Shared;
use super::script::Document;
use super::{Error, Result};

/// A tab that takes longer than this over one command counts as frozen.
const ANSWER_DEADLINE: Duration = Duration::from_secs(12);

pub struct Tab {
    /// This is also the id of its top frame.
    pub(super) id: String,
    /// The id of the tab whose page opened this one.
    pub(super) opener: Option<String>,
    pub(super) channel: Channel,
    pub(super) shared: Arc<Shared>,
    pub(super) state: Mutex<TabState>,
}

impl Tab {
    /// It is empty if the page has none.
    pub fn title(&self) -> String {
        self.state.lock().title.clone()
    }

    pub fn address(&self) -> String {
        self.state.lock().address.clone()
    }

    pub fn can_be_read(&self) -> bool {
        self.check_loaded().is_ok() && !self.state.lock().frozen
    }

    /// Whether this DevTools session is the tab's own, or that of one of its frames.
    pub(super) fn owns_session(&self, session: &str) -> bool {
        self.channel.is(session) || self.state.lock().frame_sessions.contains(session)
    }

    pub(super) fn has_frame(&self, frame: &str) -> bool {
        let state = self.state.lock();
        self.id == frame
            || state.documents.contains_key(frame)
            || state.loading_frames.contains_key(frame)
    }

    /// Fails if nothing can be asked of the tab now.
    pub(super) fn check_available(&self) -> Result<()> {
        if self.shared.person_drives() {
            return Err(Error::PersonDrives);
        }
        if self.shared.is_closed() {
            return Err(Error::Ended);
        }

        let state = self.state.lock();
        if let Some(end) = &state.end {
            return Err(end.clone());
        }
        match &state.dialog {
            Some(dialog) => Err(Error::Dialog(dialog.clone().into())),
            None => Ok(()),
        }
    }

    /// Awaits the work until the tab is no longer available, or has been silent for too long.
    pub(super) async fn race<T>(&self, work: impl Future<Output = Result<T>>) -> Result<T> {
        let deadline = Instant::now() + ANSWER_DEADLINE;
        let obstacle = self
            .shared
            .wait_for(deadline, || self.check_available().err());
        let outcome = tokio::select! {
            biased;
            done = work => Some(done),
            obstacle = obstacle => obstacle.map(Err),
        };
        self.state.lock().frozen = outcome.is_none();

        // An answer that came as the person took over must not reach the agent.
        if self.shared.person_drives() {
            return Err(Error::PersonDrives);
        }
        outcome.unwrap_or(Err(Error::Frozen))
    }

    /// Gives `None` as soon as the page is leaving, has left or shows a pop-up. Chromium holds
    /// commands back while a tab navigates, so the work would wait for the next page.
    pub(super) async fn unless_leaving<T>(
        &self,
        work: impl Future<Output = Result<T>>,
    ) -> Result<Option<T>> {
        let deadline = Instant::now() + 2 * ANSWER_DEADLINE;
        let next_page = self
            .shared
            .wait_for(deadline, || self.state.lock().load.pending.clone());
        tokio::select! {
            biased;
            done = work => match done {
                Ok(value) => Ok(Some(value)),
                Err(Error::Dialog(_)) => Ok(None),
                Err(error) if error.is_page_gone() => Ok(None),
                Err(error) => Err(error),
            },
            _ = next_page => Ok(None),
        }
    }

    /// Waits for something that events bring about. Gives `None` if it did not come in time.
    pub(super) async fn wait_for<T>(
        &self,
        deadline: Instant,
        mut find: impl FnMut(&mut TabState) -> Option<T>,
    ) -> Result<Option<T>> {
        let check = || match self.check_available() {
            Ok(()) => find(&mut self.state.lock()).map(Ok),
            Err(obstacle) => Some(Err(obstacle)),
        };
        self.shared.wait_for(deadline, check).await.transpose()
    }

    /// Waits for a condition, and says whether it came true in time.
    pub(super) async fn wait_until(
        &self,
        deadline: Instant,
        holds: impl Fn(&TabState) -> bool,
    ) -> Result<bool> {
        let found = self
            .wait_for(deadline, |state| holds(state).then_some(()))
            .await?;
        Ok(found.is_some())
    }

    /// The top frame's document, once no other page is on its way.
    pub(super) async fn top_document(&self) -> Result<Arc<Document>> {
        self.wait_for_arrival().await?;

        let deadline = Instant::now() + ANSWER_DEADLINE;
        let found = self.wait_for(deadline, |state| state.documents.get(&self.id).cloned());
        let Some(document) = found.await? else {
            self.state.lock().frozen = true;
            return Err(Error::Frozen);
        };
        Ok(document)
    }
}
