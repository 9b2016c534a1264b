//! The right to post input. Taking it away is one atomic write, and waits for nothing.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

/// How long after it was posted an event may still be on its way to a window.
const IN_FLIGHT: Duration = Duration::from_millis(500);
const RELEASE_DEADLINE: Duration = Duration::from_secs(2);

#[derive(Default)]
pub struct Lease {
    stops: AtomicU64,
    /// How many [`Revocation`]s are alive.
    revocations: AtomicUsize,
    batches: AtomicUsize,
    last_post: Mutex<Option<Instant>>,
}

/// Proof that the lease was granted. It is valid until the next stop.
#[derive(Clone)]
pub struct LeaseToken {
    lease: Arc<Lease>,
    stops: u64,
}

/// While this lives no token is valid, and one that is granted meanwhile never becomes so.
pub struct Revocation<'a>(&'a Lease);

/// While this lives, a batch is under way and may be holding keys.
pub(super) struct BatchGuard(Arc<Lease>);

impl Lease {
    pub fn grant(self: &Arc<Self>) -> LeaseToken {
        LeaseToken {
            lease: self.clone(),
            stops: self.stops.load(Ordering::SeqCst),
        }
    }

    pub fn revoke(&self) {
        self.stops.fetch_add(1, Ordering::SeqCst);
    }

    /// This covers the time that it takes to clear the consents on which new tokens are granted.
    pub fn revoke_until_dropped(&self) -> Revocation<'_> {
        self.revocations.fetch_add(1, Ordering::SeqCst);
        Revocation(self)
    }

    pub fn is_posting(&self) -> bool {
        self.last_post
            .lock()
            .is_some_and(|posted| posted.elapsed() < IN_FLIGHT)
    }

    /// Waits until every batch has let go of its keys.
    pub async fn released(&self) {
        let asked = Instant::now();
        while self.batches.load(Ordering::SeqCst) > 0 && asked.elapsed() < RELEASE_DEADLINE {
            tokio::time::sleep(Duration::from_millis(5)).await;
        }
    }
}

impl LeaseToken {
    pub fn is_valid(&self) -> bool {
        self.lease.revocations.load(Ordering::SeqCst) == 0
            && self.lease.stops.load(Ordering::SeqCst) == self.stops
    }

    pub(super) fn note_post(&self) {
        *self.lease.last_post.lock() = Some(Instant::now());
    }

    pub(super) fn begin_batch(&self) -> BatchGuard {
        self.lease.batches.fetch_add(1, Ordering::SeqCst);
        BatchGuard(self.lease.clone())
    }
}

impl Drop for Revocation<'_> {
    fn drop(&mut self) {
        self.0.revoke();
        self.0.revocations.fetch_sub(1, Ordering::SeqCst);
    }
}

impl Drop for BatchGuard {
    fn drop(&mut self) {
        self.0.batches.fetch_sub(1, Ordering::SeqCst);
    }
}
