//! Work that goes on after its caller has stopped waiting, and whose result is kept for a while.

use std::sync::Arc;
use std::time::{Duration, Instant};

use futures::FutureExt;
use futures::future::{BoxFuture, Shared};
use parking_lot::Mutex;

const FRESH_FOR: Duration = Duration::from_secs(600);
const MOST_ENTRIES: usize = 128;
const MOST_BYTES: usize = 48_000_000;

type Work<Value, Failure> = Shared<BoxFuture<'static, Option<Result<Arc<Value>, Failure>>>>;
type Entry<Key, Value, Failure> = (Key, Instant, Work<Value, Failure>);

pub struct Cache<Key, Value, Failure> {
    /// Newest first.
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

    /// Joins the work for this key, or starts it. `None`: it is still running after `patience`, or it panicked.
    /// A failure is told once and not kept.
    pub async fn get(
        &self,
        key: Key,
        patience: Duration,
        start: impl Future<Output = Result<Value, Failure>> + Send + 'static,
    ) -> Option<Result<Arc<Value>, Failure>> {
        let work = {
            let (mut entries, mut bytes) = (self.entries.lock(), 0);
            entries.retain(|(_, started, work)| {
                bytes += work
                    .peek()
                    .and_then(|done| done.as_ref()?.as_ref().ok())
                    .map_or(0, |value| (self.bytes_of)(value));
                started.elapsed() < FRESH_FOR && bytes <= MOST_BYTES
            });
            let running = entries
                .iter()
                .find(|(other, ..)| *other == key)
                .map(|(.., work)| work.clone());
            running.unwrap_or_else(|| {
                let work = tokio::spawn(start)
                    .map(|done| Some(done.ok()?.map(Arc::new)))
                    .boxed()
                    .shared();
                // Driven to its end even when nobody waits, so that its size is known.
                tokio::spawn(work.clone());
                entries.insert(0, (key, Instant::now(), work.clone()));
                entries.truncate(MOST_ENTRIES);
                work
            })
        };
        let done = tokio::time::timeout(patience, work.clone()).await.ok()?;
        if !matches!(done, Some(Ok(_))) {
            self.entries
                .lock()
                .retain(|(.., other)| !other.ptr_eq(&work));
        }
        done
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn slow_work_is_collected_later_and_a_failure_is_not_kept() {
        let (cache, long) = (Cache::<u8, u8, ()>::new(|_| 1), Duration::from_secs(30));
        let (finish, finished) = tokio::sync::oneshot::channel();
        assert_eq!(
            cache
                .get(1, Duration::ZERO, async { finished.await.map_err(drop) })
                .await,
            None
        );
        finish.send(7).unwrap();
        assert_eq!(
            cache.get(1, long, async { Ok(8) }).await,
            Some(Ok(7.into()))
        );
        assert_eq!(cache.get(2, long, async { Err(()) }).await, Some(Err(())));
        assert_eq!(
            cache.get(2, long, async { Ok(9) }).await,
            Some(Ok(9.into()))
        );
    }
}
