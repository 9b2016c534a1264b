//! The only place that posts input. No press goes out without a valid lease, and whatever is held
//! is released however the batch ends.

use std::time::{Duration, Instant};

use errand_platform::input::{Event, Poster};
use tokio_util::sync::CancellationToken;

use super::lease::BatchGuard;
use super::plan::release_of;
use super::{Error, LeaseToken, Result};

const WAIT_SLICE: Duration = Duration::from_millis(5);

pub struct InputSender {
    poster: Poster,
    token: LeaseToken,
    /// It is cancelled when the client no longer wants the call.
    abandoned: CancellationToken,
    deadline: Instant,
    /// The events that would release what is held now, in the order of the presses.
    releases: Vec<Event>,
    _batch: BatchGuard,
}

impl InputSender {
    pub fn new(token: LeaseToken, abandoned: CancellationToken, deadline: Instant) -> Result<Self> {
        Ok(Self {
            _batch: token.begin_batch(),
            poster: Poster::new()?,
            token,
            abandoned,
            deadline,
            releases: Vec::new(),
        })
    }

    /// Tells the system which text the next events will type.
    pub fn announce_text(&mut self, text: &str) {
        self.poster.announce_text(text);
    }

    /// `check_receiver` runs just before the event, and can refuse it. The release of something that
    /// is held is never refused.
    pub fn post(
        &mut self,
        event: &Event,
        check_receiver: impl FnOnce() -> Result<()>,
    ) -> Result<()> {
        self.poster.prepare(event)?;
        if self.releases.last() == Some(event) {
            self.releases.pop();
        } else {
            check_receiver()?;
            self.check()?;
            self.releases.extend(release_of(event));
        }
        self.token.note_post();
        Ok(self.poster.post(event)?)
    }

    pub fn wait(&mut self, time: Duration) -> Result<()> {
        let end = Instant::now() + time;
        while Instant::now() < end {
            self.check()?;
            std::thread::sleep(WAIT_SLICE.min(time));
        }
        self.check()
    }

    /// The lease is read last, so that nothing slow lies between that check and the event.
    pub fn check(&mut self) -> Result<()> {
        let person_acted = self.poster.is_disturbed();
        if !self.token.is_valid() || self.abandoned.is_cancelled() {
            Err(Error::Stopped)
        } else if person_acted {
            Err(Error::PersonActed)
        } else if Instant::now() > self.deadline {
            Err(Error::OutOfTime)
        } else {
            Ok(())
        }
    }
}

impl Drop for InputSender {
    fn drop(&mut self) {
        for release in self.releases.iter().rev() {
            self.token.note_post();
            let _ = self.poster.post(release);
        }
    }
}
