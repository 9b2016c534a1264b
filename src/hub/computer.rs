//! Who may use the computer, and who has it now.

use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::{Error, Hub, Question, Result, SessionId, State};
use crate::computer::{LeaseToken, ScreenSession};

/// Another session can have the computer after it has been left alone for this long.
const HOLD: Duration = Duration::from_secs(120);
const ARMING_DEADLINE: Duration = Duration::from_secs(3);

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Consent {
    #[default]
    NotGiven,
    Given,
    Stopped,
}

pub struct Holder {
    pub session: SessionId,
    used: Instant,
}

/// Only the window's thread can register the key, and it reports here.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum StopKey {
    Idle,
    Armed,
    Refused(String),
}

pub enum Access {
    Granted {
        grant: LeaseToken,
        desk: Arc<Mutex<ScreenSession>>,
    },
    Needs(Question),
}

impl State {
    /// Other programs use the same keys, so it is held only while there is something to stop.
    pub(super) fn wants_stop_key(&self) -> bool {
        self.all_live().any(|(_, live)| {
            live.consent == Consent::Given
                || live.talk.is_busy()
                || live.browsers.values().any(|slot| slot.open.is_some())
        })
    }
}

impl Hub {
    /// Why computer use cannot work here, whatever the switch says.
    pub fn computer_obstacle(&self) -> Option<String> {
        let windowless = || {
            (!self.has_window()).then(|| {
                "Errand runs without its window, so nobody could stop it; the person can open Errand with `errand`"
                    .into()
            })
        };
        errand_platform::check_computer_use()
            .err()
            .map(|cause| cause.to_string())
            .or_else(windowless)
    }

    pub async fn computer(&self, session: SessionId) -> Result<Access> {
        if !self.settings()?.computer.on {
            return Err(Error::ComputerOff);
        }
        self.computer_obstacle()
            .map_or(Ok(()), |cause| Err(Error::ComputerUnavailable(cause)))?;
        // Taken first, so that a stop from here on voids it.
        let grant = self.lease.grant();
        let consent = {
            let mut state = self.state.lock();
            state.check_free_for(session)?;
            state.live(session)?.consent
        };
        if consent != Consent::Given {
            return Ok(Access::Needs(Question::Computer {
                after_stop: consent == Consent::Stopped,
            }));
        }
        self.armed().await.map_err(Error::ComputerUnavailable)?;
        self.change(|state| {
            state.check_free_for(session)?;
            state.holder = grant.is_valid().then(|| Holder {
                session,
                used: Instant::now(),
            });
            Ok(Access::Granted {
                grant,
                desk: state.live(session)?.desk.clone(),
            })
        })
    }

    async fn armed(&self) -> std::result::Result<(), String> {
        let mut reports = self.stop_key.subscribe();
        let report = tokio::time::timeout(
            ARMING_DEADLINE,
            reports.wait_for(|key| *key != StopKey::Idle),
        )
        .await;
        match report.ok().and_then(|report| report.ok()).as_deref() {
            Some(StopKey::Armed) => Ok(()),
            Some(StopKey::Refused(cause)) => Err(cause.clone()),
            _ => Err("the stop key is not ready; try again".into()),
        }
    }

    pub fn report_stop_key(&self, report: StopKey) {
        self.stop_key.send_replace(report);
        self.change(|_| ());
    }

    /// Whether input that reaches the window now could be an agent's. A face takes no answer then.
    pub fn agent_is_posting(&self) -> bool {
        self.lease.is_posting()
    }

    pub(super) fn release_idle_computer(&self) {
        self.release_computer_idle_at(Instant::now());
    }

    pub fn release_computer_idle_at(&self, now: Instant) {
        let is_idle = |holder: &Holder| now.saturating_duration_since(holder.used) > HOLD;
        if self.state.lock().holder.as_ref().is_some_and(is_idle) {
            self.change(|state| state.holder.take_if(|holder| is_idle(holder)));
        }
    }
}

impl State {
    fn check_free_for(&self, session: SessionId) -> Result<()> {
        let other = self
            .holder
            .as_ref()
            .filter(|holder| holder.session != session)
            .and_then(|holder| self.sessions.get(&holder.session));
        other.map_or(Ok(()), |other| {
            Err(Error::ComputerTaken(format!(
                "Another session ({}, in {})",
                other.record.agent,
                other.record.folder.display()
            )))
        })
    }
}
