//! The hub's log: two files of at most 1 MB each. Libraries cannot write to it, since some of
//! them log what is typed.

use std::io::Write;

use file_rotate::compression::Compression;
use file_rotate::suffix::AppendCount;
use file_rotate::{ContentLimit, FileRotate};
use parking_lot::Mutex;

use super::Home;
use crate::guard::Redacted;

const FILE_BYTES: usize = 1_000_000;
const LINE_BYTES: usize = 2_000;

pub struct Log {
    home: Home,
    file: Mutex<FileRotate<AppendCount>>,
}

impl Log {
    pub fn open(home: &Home) -> Self {
        let older_files = AppendCount::new(1);
        let limit = ContentLimit::Bytes(FILE_BYTES);
        let file = FileRotate::new(home.log(), older_files, limit, Compression::None, None);
        Self {
            home: home.clone(),
            file: Mutex::new(file),
        }
    }

    pub fn write(&self, line: Redacted) {
        // The library would make a deleted folder again, and open to all users.
        if !self.home.path().is_dir() {
            return;
        }
        let text = line.cut(LINE_BYTES, "…").as_str().replace('\n', " | ");
        let line = format!("{:.3} {text}\n", jiff::Timestamp::now());
        // There is nowhere to report a log that cannot be written.
        let _ = self.file.lock().write_all(line.as_bytes());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_log_stays_bounded() {
        let folder = tempfile::tempdir().unwrap();
        let log = Log::open(&Home::at(folder.path()).unwrap());
        for _ in 0..3_000 {
            log.write(Redacted::sessionless(&"x".repeat(5_000)));
        }
        let sizes = std::fs::read_dir(folder.path())
            .unwrap()
            .map(|file| file.unwrap().metadata().unwrap().len());
        let total: u64 = sizes.sum();
        assert!((1_000_000..=2_000_000).contains(&total));
    }
}
