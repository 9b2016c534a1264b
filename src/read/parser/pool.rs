//! The hub's side: it starts parsers as they are needed, and keeps them for a while, since a new
//! one has to compile its patterns again.

use std::io;
use std::path::PathBuf;
use std::process::Stdio;
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use errand_platform::process;
use parking_lot::Mutex;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio::process::{Child, Command};
use tokio::sync::Semaphore;

use super::jobs::{Answer, Job};
use super::worker::{COMMAND, OUT_OF_MEMORY};
use crate::read::ParseError;

const LONGEST_IDLE: Duration = Duration::from_secs(60);
/// A parser that took longer has had a large job, and may hold on to its memory.
const LONGEST_BEFORE_REUSE: Duration = Duration::from_secs(1);
/// An answer is never near this, since a file gives at most 40 MB of text.
const LARGEST_FRAME: usize = 400_000_000;

static AT_ONCE: Semaphore = Semaphore::const_new(4);
/// Each with the time at which its last job ended.
static IDLE: Mutex<Vec<(Child, Instant)>> = Mutex::new(Vec::new());
static PROGRAM: OnceLock<PathBuf> = OnceLock::new();

/// Names Errand's program, for a hub that runs inside another one, such as a test.
pub fn use_program(program: PathBuf) {
    PROGRAM.get_or_init(|| program);
}

/// Dropping the future kills the parser.
pub async fn run(job: &Job, bytes: &[u8]) -> Answer {
    let _permit = AT_ONCE.acquire().await;
    let mut parser = match take_idle() {
        Some(parser) => parser,
        None => start().map_err(|cause| ParseError::NoParser(cause.to_string()))?,
    };

    let start = Instant::now();
    let Ok(answer) = exchange(&mut parser, job, bytes).await else {
        return Err(cause_of_end(parser).await);
    };
    if start.elapsed() < LONGEST_BEFORE_REUSE {
        keep(parser);
    }
    answer
}

fn take_idle() -> Option<Child> {
    let mut idle = IDLE.lock();
    idle.retain_mut(|(parser, _)| matches!(parser.try_wait(), Ok(None)));
    idle.pop().map(|(parser, _)| parser)
}

fn keep(parser: Child) {
    IDLE.lock().push((parser, Instant::now()));
    tokio::spawn(async {
        tokio::time::sleep(LONGEST_IDLE).await;
        IDLE.lock()
            .retain(|(_, since)| since.elapsed() < LONGEST_IDLE);
    });
}

fn start() -> io::Result<Child> {
    let program = PROGRAM
        .get()
        .cloned()
        .map_or_else(process::own_program, Ok)?;
    let mut command = Command::new(program);
    // On Windows it would otherwise open a console.
    process::in_a_group_of_its_own(command.as_std_mut());
    command
        .arg(COMMAND)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .kill_on_drop(true)
        .spawn()
}

async fn exchange(parser: &mut Child, job: &Job, bytes: &[u8]) -> io::Result<Answer> {
    let input = parser.stdin.as_mut().ok_or(io::ErrorKind::BrokenPipe)?;
    write_frame(input, &serde_json::to_vec(job)?).await?;
    write_frame(input, bytes).await?;
    input.flush().await?;

    let output = parser.stdout.as_mut().ok_or(io::ErrorKind::BrokenPipe)?;
    let mut answer: Answer = serde_json::from_slice(&read_frame(output).await?)?;
    let picture = read_frame(output).await?;
    if let Ok(document) = &mut answer {
        document.picture = (!picture.is_empty()).then_some(picture);
    }
    Ok(answer)
}

async fn cause_of_end(mut parser: Child) -> ParseError {
    // Waiting closes its input, on which one that still runs ends.
    match parser.wait().await.map(|status| status.code()) {
        Ok(Some(OUT_OF_MEMORY)) => ParseError::OutOfMemory,
        _ => ParseError::Crashed,
    }
}

async fn write_frame(output: &mut (impl AsyncWrite + Unpin), frame: &[u8]) -> io::Result<()> {
    let length = u32::try_from(frame.len()).map_err(io::Error::other)?;
    output.write_u32(length).await?;
    output.write_all(frame).await
}

async fn read_frame(input: &mut (impl AsyncRead + Unpin)) -> io::Result<Vec<u8>> {
    let length = input.read_u32().await? as usize;
    if length > LARGEST_FRAME {
        return Err(io::ErrorKind::InvalidData.into());
    }
    let mut frame = vec![0; length];
    input.read_exact(&mut frame).await?;
    Ok(frame)
}
