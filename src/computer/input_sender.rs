//! The only place that posts input. No press goes out without a valid lease, and whatever is held
//! is released however the batch ends.

use std::time::{Duration, Instant};

use errand_platform::input::{Event, Poster, time_since_last_input};
use tokio_util::sync::CancellationToken;

use super::lease::BatchGuard;
use super::plan::release_of;
use super::{Error, LeaseToken, Result};

const WAIT_SLICE: Duration = Duration::from_millis(5);
/// The person counts as busy for this long after a key or a move, which is longer than a typist's pauses.
const QUIET: Duration = Duration::from_millis(500);
const PATIENCE: Duration = Duration::from_secs(3);
/// The system notes Errand's own input up to this much later than it was posted.
const OWN_INPUT_LAG: Duration = Duration::from_millis(50);

pub struct InputSender {
    /// There is none until real input is needed, so that work in the background leaves the person alone.
    poster: Option<Poster>,
    /// When this session last posted anything.
    pub last_post: Option<Instant>,
    token: LeaseToken,
    /// It is cancelled when the client no longer wants the call.
    abandoned: CancellationToken,
    deadline: Instant,
    /// The events that would release what is held now, in the order of the presses.
    releases: Vec<Event>,
    _batch: BatchGuard,
}

impl InputSender {
    pub fn new(
        token: LeaseToken,
        abandoned: CancellationToken,
        deadline: Instant,
        last_post: Option<Instant>,
    ) -> Self {
        Self {
            _batch: token.begin_batch(),
            poster: None,
            last_post,
            token,
            abandoned,
            deadline,
            releases: Vec::new(),
        }
    }

    /// Waits until the person has let go of the mouse and keyboard. From then on, their input ends the batch.
    pub fn take_over(&mut self) -> Result<()> {
        let started = Instant::now();
        while self.poster.is_none() {
            if !self.is_person_busy() {
                self.poster = Some(Poster::new()?);
            } else if started.elapsed() > PATIENCE {
                return Err(Error::PersonBusy);
            } else {
                self.wait(QUIET / 10)?;
            }
        }
        Ok(())
    }

    fn is_person_busy(&self) -> bool {
        let is_own = |idle| {
            self.last_post
                .is_some_and(|own| own.elapsed() <= idle + OWN_INPUT_LAG)
        };
        time_since_last_input().is_some_and(|idle| idle < QUIET && !is_own(idle))
    }

    fn poster(&mut self) -> Result<&mut Poster> {
        self.take_over()?;
        self.poster.as_mut().ok_or(Error::PersonBusy)
    }

    /// Tells the system which text the next events will type.
    pub fn announce_text(&mut self, text: &str) -> Result<()> {
        self.poster()?.announce_text(text);
        Ok(())
    }

    /// `check_receiver` runs just before the event, and can refuse it. The release of something that
    /// is held is never refused.
    pub fn post(
        &mut self,
        event: &Event,
        check_receiver: impl FnOnce() -> Result<()>,
    ) -> Result<()> {
        self.poster()?.prepare(event)?;
        if self.releases.last() == Some(event) {
            self.releases.pop();
        } else {
            check_receiver()?;
            self.check()?;
            self.releases.extend(release_of(event));
        }
        self.token.note_post();
        self.poster()?.post(event)?;
        self.last_post = Some(Instant::now());
        Ok(())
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
        let person_acted = self.poster.as_mut().is_some_and(Poster::is_disturbed);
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
        let Some(poster) = &mut self.poster else {
            return;
        };
        for release in self.releases.iter().rev() {
            self.token.note_post();
            let _ = poster.post(release);
        }
    }
}
