//! Who may use the computer, and who has it now.

use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::{Error, Hub, Question, Result, SessionId, State, kinds};
use crate::computer::{Guards, Lease, LeaseToken, ScreenSession};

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
    /// It holds the key's name. On Wayland the person may have chosen another than the setting's.
    Armed(String),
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
        if self.needs_consent(id)? {
            return Ok(Err(kinds::Computer.into()));
        }
        self.wait_for_stop_key().await?;
        self.change(|state| state.grant_computer(id, &self.lease))
            .map(Ok)
    }

    pub fn computer_guards(&self, id: SessionId) -> Result<Guards> {
        let settings = self.settings()?;
        let context = self.with_session(id, |session| session.context.clone())?;
        let policy = context.policy.lock().clone();
        Ok(Guards {
            never_apps: settings.computer.never_apps.clone(),
            secrets: context.secrets,
            policy,
            own_variables: settings.variables().into_iter().map(String::from).collect(),
        })
    }

    fn needs_consent(&self, id: SessionId) -> Result<bool> {
        let mut state = self.state.lock();
        if state.stops.of(id).is_some() {
            return Err(Error::Stopped);
        }
        state.check_computer_is_free_for(id)?;
        Ok(!state.active(id)?.grants.computer)
    }

    /// Ends computer use and takes back the consents to it. Agents go on with all else.
    pub(super) fn take_computer_back(&self) {
        let _revocation = self.lease.revoke_until_dropped();
        self.change(|state| {
            state.computer_holder = None;
            state.asks.withdraw(|ask| match &ask.question {
                Question::Computer(_) => true,
                Question::GoOn(question) => question.with_computer,
                _ => false,
            });
            for session in state.active_sessions_mut() {
                session.grants.computer = false;
            }
        });
    }

    async fn wait_for_stop_key(&self) -> Result<()> {
        let mut reports = self.stop_key.subscribe();
        let reported = reports.wait_for(|key| *key != StopKey::Idle);
        let report = tokio::time::timeout(ARMING_DEADLINE, reported).await;
        let cause = match report.ok().and_then(|report| report.ok()).as_deref() {
            Some(StopKey::Armed(_)) => return Ok(()),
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
        let mut state = self.state.lock();
        let Some(holder) = state.computer_holder.take_if(is_idle) else {
            return;
        };
        if let Ok(session) = state.active(holder.session) {
            let screen = session.screen.clone();
            self.runtime.spawn_blocking(move || screen.lock().rest());
        }
        drop(state);
        self.events.changed();
    }
}

impl State {
    /// The consent is read and the token is granted under one lock. A stop that is still waiting for
    /// that lock has revoked the lease already.
    pub(super) fn grant_computer(
        &mut self,
        id: SessionId,
        lease: &Arc<Lease>,
    ) -> Result<ComputerAccess> {
        self.check_computer_is_free_for(id)?;
        let is_stopped = self.stops.of(id).is_some();
        let session = self.active(id)?;
        let token = lease.grant();
        if is_stopped || !session.grants.computer || !token.is_valid() {
            return Err(Error::Stopped);
        }
        let screen = session.screen.clone();
        self.computer_holder = Some(Holder {
            session: id,
            used: Instant::now(),
        });
        Ok(ComputerAccess { token, screen })
    }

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
