//! A parser's process. It does one job after another, until the hub closes its input.

use std::io::{self, Read, Write};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use super::jobs::Job;

/// The hidden command that runs [`serve`].
pub const COMMAND: &str = "parse";
pub const MOST_MEMORY: usize = 2_000_000_000;
/// The exit code that says that the limit on memory ended the process.
pub const OUT_OF_MEMORY: i32 = 12;
/// The hub ends a job long before this. It keeps one from outliving a hub that was killed.
const LONGEST_JOB: Duration = Duration::from_secs(150);
const BETWEEN_CHECKS: Duration = Duration::from_millis(50);
/// Markup is walked by recursion, to the greatest depth that is read.
const STACK_BYTES: usize = 32 << 20;

enum Progress {
    Started,
    Finished,
}

pub fn serve() -> io::Result<()> {
    // Where the system enforces this, it also holds between two checks.
    errand_platform::process::limit_memory(2 * MOST_MEMORY as u64);
    let (progress, watched) = mpsc::channel();
    let work = move || -> io::Result<()> {
        let mut input = io::stdin().lock();
        let mut output = io::stdout().lock();
        while let Ok(job) = read_frame(&mut input) {
            let job: Job = serde_json::from_slice(&job)?;
            let bytes = read_frame(&mut input)?;
            let _ = progress.send(Progress::Started);
            let mut answer = job.run(bytes);
            let _ = progress.send(Progress::Finished);

            let picture = answer
                .as_mut()
                .ok()
                .and_then(|document| document.picture.take());
            write_frame(&mut output, &serde_json::to_vec(&answer)?)?;
            write_frame(&mut output, &picture.unwrap_or_default())?;
            output.flush()?;
        }
        Ok(())
    };
    thread::Builder::new().stack_size(STACK_BYTES).spawn(work)?;

    match watch(&watched, MOST_MEMORY) {
        Some(code) => std::process::exit(code),
        None => Ok(()),
    }
}

/// Returns an exit code as soon as a job passes a limit, and `None` when the work has ended.
fn watch(progress: &Receiver<Progress>, most_memory: usize) -> Option<i32> {
    while let Ok(Progress::Started) = progress.recv() {
        let start = Instant::now();
        while let Err(RecvTimeoutError::Timeout) = progress.recv_timeout(BETWEEN_CHECKS) {
            let memory = memory_stats::memory_stats().map_or(0, |used| used.physical_mem);
            if memory > most_memory {
                return Some(OUT_OF_MEMORY);
            }
            if start.elapsed() > LONGEST_JOB {
                return Some(1);
            }
        }
    }
    None
}

fn read_frame(input: &mut impl Read) -> io::Result<Vec<u8>> {
    let mut length = [0; 4];
    input.read_exact(&mut length)?;
    let mut frame = vec![0; u32::from_be_bytes(length) as usize];
    input.read_exact(&mut frame)?;
    Ok(frame)
}

fn write_frame(output: &mut impl Write, frame: &[u8]) -> io::Result<()> {
    let length = u32::try_from(frame.len()).map_err(io::Error::other)?;
    output.write_all(&length.to_be_bytes())?;
    output.write_all(frame)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_job_is_ended_once_the_process_has_more_memory_than_it_may() {
        let (progress, watched) = mpsc::channel();
        progress.send(Progress::Started).unwrap();
        assert_eq!(watch(&watched, 100_000), Some(OUT_OF_MEMORY));

        progress.send(Progress::Started).unwrap();
        progress.send(Progress::Finished).unwrap();
        drop(progress);
        assert_eq!(watch(&watched, usize::MAX), None);
    }
}
