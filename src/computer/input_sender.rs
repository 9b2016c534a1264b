//! The only place that posts input. Every event waits for a valid grant, and what is held is let go however it ends.

use std::time::{Duration, Instant};

use errand_platform::input::{Event, Poster};
use tokio_util::sync::CancellationToken;

use super::lease::Batch;
use super::plan::release_of;
use super::{Error, LeaseToken, Result};

const WAIT_SLICE: Duration = Duration::from_millis(5);

pub struct InputSender {
    poster: Poster,
    grant: LeaseToken,
    /// The client no longer wants the call.
    abandoned: CancellationToken,
    deadline: Instant,
    releases: Vec<Event>,
    _batch: Batch,
}

impl InputSender {
    pub fn new(grant: LeaseToken, abandoned: CancellationToken, deadline: Instant) -> Result<Self> {
        Ok(Self {
            _batch: grant.begin_batch(),
            poster: Poster::new()?,
            grant,
            abandoned,
            deadline,
            releases: Vec::new(),
        })
    }

    pub fn expect(&mut self, text: &str) {
        self.poster.expect(text);
    }

    /// `may_go` is asked just before an event that presses something.
    pub fn post(&mut self, event: &Event, may_go: impl FnOnce() -> Result<()>) -> Result<()> {
        self.poster.prepare(event)?;
        if self.releases.last() == Some(event) {
            self.releases.pop();
        } else {
            may_go()?;
            self.check()?;
            self.releases.extend(release_of(event));
        }
        self.grant.note_post();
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

    /// The grant comes last, so that nothing slow lies between it and the event.
    pub fn check(&mut self) -> Result<()> {
        let disturbed = self.poster.is_disturbed();
        if !self.grant.is_valid() || self.abandoned.is_cancelled() {
            Err(Error::Stopped)
        } else if disturbed {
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
            self.grant.note_post();
            let _ = self.poster.post(release);
        }
    }
}
