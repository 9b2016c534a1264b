//! Work that goes on after its caller has stopped waiting, and whose result is kept for a while.

use std::sync::Arc;
use std::time::{Duration, Instant};

use futures::FutureExt;
use futures::future::{BoxFuture, Shared};
use parking_lot::Mutex;
use tokio::task::AbortHandle;

const FRESH_FOR: Duration = Duration::from_secs(600);
const MOST_ENTRIES: usize = 128;
const MOST_BYTES: usize = 48_000_000;

/// It ends in `None` if its task panicked or was cancelled.
type Work<Value, Failure> = Shared<BoxFuture<'static, Option<Result<Arc<Value>, Failure>>>>;

struct Entry<Key, Value, Failure> {
    key: Key,
    started: Instant,
    work: Work<Value, Failure>,
    task: AbortHandle,
}

pub struct Cache<Key, Value, Failure> {
    /// The newest entry comes first.
    entries: Mutex<Vec<Entry<Key, Value, Failure>>>,
    bytes_of: fn(&Value) -> usize,
}

impl<Key: PartialEq, Value: Send + Sync + 'static, Failure: Clone + Send + Sync + 'static>
    Cache<Key, Value, Failure>
{
    pub fn new(bytes_of: fn(&Value) -> usize) -> Self {
        Self {
            entries: Mutex::default(),
            bytes_of,
        }
    }

    /// Joins the work for this key, or starts it. Returns `None` if it is still running after
    /// `patience`, or if it panicked. A failure is returned once and not kept.
    pub async fn get(
        &self,
        key: Key,
        patience: Duration,
        start: impl Future<Output = Result<Value, Failure>> + Send + 'static,
    ) -> Option<Result<Arc<Value>, Failure>> {
        let work = self.join_or_start(key, start);
        let outcome = tokio::time::timeout(patience, work.clone()).await.ok()?;
        let succeeded = matches!(outcome, Some(Ok(_)));
        if !succeeded {
            let mut entries = self.entries.lock();
            entries.retain(|entry| !entry.work.ptr_eq(&work));
        }
        outcome
    }

    /// Ends the work that is still running, and keeps the results that are there.
    pub fn cancel_running(&self) {
        let mut entries = self.entries.lock();
        for entry in entries.extract_if(.., |entry| !entry.task.is_finished()) {
            entry.task.abort();
        }
    }

    fn join_or_start(
        &self,
        key: Key,
        start: impl Future<Output = Result<Value, Failure>> + Send + 'static,
    ) -> Work<Value, Failure> {
        let mut entries = self.entries.lock();
        self.evict(&mut entries);
        if let Some(entry) = entries.iter().find(|entry| entry.key == key) {
            return entry.work.clone();
        }

        let running = tokio::spawn(start);
        let task = running.abort_handle();
        let work = running
            .map(|outcome| Some(outcome.ok()?.map(Arc::new)))
            .boxed()
            .shared();
        // The result is collected even when nobody waits for it, so that its size is known.
        tokio::spawn(work.clone());
        entries.insert(
            0,
            Entry {
                key,
                started: Instant::now(),
                work: work.clone(),
                task,
            },
        );
        entries.truncate(MOST_ENTRIES);
        work
    }

    /// Drops the entries that are stale, and the oldest ones that do not fit.
    fn evict(&self, entries: &mut Vec<Entry<Key, Value, Failure>>) {
        let mut bytes = 0;
        entries.retain(|entry| {
            if let Some(Some(Ok(value))) = entry.work.peek() {
                bytes += (self.bytes_of)(value);
            }
            entry.started.elapsed() < FRESH_FOR && bytes <= MOST_BYTES
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const LONG: Duration = Duration::from_secs(30);

    fn cache() -> Cache<&'static str, u8, ()> {
        Cache::new(|_| 1)
    }

    #[tokio::test]
    async fn slow_work_is_collected_later() {
        let cache = cache();
        let (finish, finished) = tokio::sync::oneshot::channel();
        let slow = async { finished.await.map_err(drop) };
        assert_eq!(cache.get("key", Duration::ZERO, slow).await, None);

        finish.send(7).unwrap();
        let collected = cache.get("key", LONG, async { Ok(8) }).await;
        assert_eq!(collected, Some(Ok(7.into())));
    }

    #[tokio::test]
    async fn a_failure_is_not_kept() {
        let cache = cache();
        let failed = cache.get("key", LONG, async { Err(()) }).await;
        assert_eq!(failed, Some(Err(())));

        let retried = cache.get("key", LONG, async { Ok(9) }).await;
        assert_eq!(retried, Some(Ok(9.into())));
    }
}
