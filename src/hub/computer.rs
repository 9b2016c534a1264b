//! Who may use the computer, and who has it now.

use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::{Error, Hub, Question, Result, SessionId, State, kinds};
use crate::computer::{LeaseToken, ScreenSession};

/// Another session can have the computer after it has been left alone for this long.
const HOLD: Duration = Duration::from_secs(120);
const ARMING_DEADLINE: Duration = Duration::from_secs(3);
const NO_WINDOW: &str = "Errand runs without its window, so nobody could stop it; \
                         the person can open Errand with `errand`";

pub struct Holder {
    pub session: SessionId,
    used: Instant,
}

/// Only the window's thread can register the stop key, and it reports how that went.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum StopKey {
    Idle,
    Armed,
    Refused(String),
}

#[derive(Clone)]
pub struct ComputerAccess {
    pub token: LeaseToken,
    pub screen: Arc<Mutex<ScreenSession>>,
}

impl Hub {
    /// Why computer use cannot work here, whatever its switch says.
    pub fn computer_obstacle(&self) -> Option<String> {
        match errand_platform::check_computer_use() {
            Err(cause) => Some(cause.to_string()),
            Ok(()) if !self.has_window() => Some(NO_WINDOW.into()),
            Ok(()) => None,
        }
    }

    /// Gives the session the computer. The inner error is what the person must agree to first.
    pub async fn take_computer(
        &self,
        id: SessionId,
    ) -> Result<std::result::Result<ComputerAccess, Question>> {
        if !self.settings()?.computer.on {
            return Err(Error::ComputerOff);
        }
        if let Some(cause) = self.computer_obstacle() {
            return Err(Error::ComputerUnavailable(cause));
        }
        // The token is taken before the consent is read, so that a stop from here on voids it.
        let token = self.lease.grant();
        if let Some(question) = self.missing_consent(id)? {
            return Ok(Err(question));
        }
        self.wait_for_stop_key().await?;
        self.change(|state| {
            state.check_computer_is_free_for(id)?;
            let holder = Holder {
                session: id,
                used: Instant::now(),
            };
            state.computer_holder = token.is_valid().then_some(holder);
            let screen = state.active(id)?.screen.clone();
            Ok(Ok(ComputerAccess { token, screen }))
        })
    }

    fn missing_consent(&self, id: SessionId) -> Result<Option<Question>> {
        let mut state = self.state.lock();
        state.check_computer_is_free_for(id)?;
        let session = state.active(id)?;
        let question = kinds::Computer {
            after_stop: session.lost_computer_at_stop,
        };
        Ok((!session.grants.computer).then(|| question.into()))
    }

    async fn wait_for_stop_key(&self) -> Result<()> {
        let mut reports = self.stop_key.subscribe();
        let reported = reports.wait_for(|key| *key != StopKey::Idle);
        let report = tokio::time::timeout(ARMING_DEADLINE, reported).await;
        let cause = match report.ok().and_then(|report| report.ok()).as_deref() {
            Some(StopKey::Armed) => return Ok(()),
            Some(StopKey::Refused(cause)) => cause.clone(),
            _ => "the stop key is not ready; try again".into(),
        };
        Err(Error::ComputerUnavailable(cause))
    }

    pub fn report_stop_key(&self, report: StopKey) {
        self.stop_key.send_replace(report);
        self.events.changed();
    }

    pub(super) fn release_idle_computer(&self, now: Instant) {
        let is_idle = |holder: &mut Holder| now.saturating_duration_since(holder.used) > HOLD;
        if self.state.lock().computer_holder.take_if(is_idle).is_some() {
            self.events.changed();
        }
    }
}

impl State {
    /// Other programs use the same keys, so the stop key is held only while there is something to
    /// stop.
    pub(super) fn wants_stop_key(&self) -> bool {
        self.active_sessions()
            .any(|(_, session)| session.grants.computer || session.is_at_work())
    }

    fn check_computer_is_free_for(&self, id: SessionId) -> Result<()> {
        let holder = self
            .computer_holder
            .as_ref()
            .filter(|holder| holder.session != id);
        match holder.and_then(|holder| self.sessions.get(&holder.session)) {
            None => Ok(()),
            Some(other) => Err(Error::ComputerTaken {
                agent: other.record.agent.clone(),
                folder: other.record.folder.clone(),
            }),
        }
    }
}
