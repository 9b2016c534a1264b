//! Makes the changes to one file take turns, across threads and processes.

use std::fs::{File, TryLockError};
use std::path::Path;
use std::time::{Duration, Instant};
use std::{io, thread};

const DEADLINE: Duration = Duration::from_secs(20);
const RETRY: Duration = Duration::from_millis(3);

/// Hold this from reading a file until its replacement is written. It is released when it is
/// dropped, and by the system after a crash.
pub struct ChangeLock {
    _file: File,
}

impl ChangeLock {
    /// Waits for the lock. That is on a file beside `path`, since a change replaces `path` itself.
    pub fn on(path: &Path) -> io::Result<Self> {
        let file = File::options()
            .create(true)
            .append(true)
            .open(path.with_extension("lock"))?;
        let deadline = Instant::now() + DEADLINE;
        while Instant::now() < deadline {
            match file.try_lock() {
                Ok(()) => return Ok(Self { _file: file }),
                Err(TryLockError::WouldBlock) => thread::sleep(RETRY),
                Err(TryLockError::Error(cause)) => return Err(cause),
            }
        }
        Err(io::Error::new(
            io::ErrorKind::TimedOut,
            "another change to it has not ended",
        ))
    }
}
