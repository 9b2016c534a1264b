//! An agent's program: its lines in and out, and its end together with all that it started.

use std::io;
use std::pin::Pin;
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::time::Duration;

use errand_platform::process;
use futures::stream::BoxStream;
use futures::{Sink, SinkExt, StreamExt, future};
use parking_lot::Mutex;
use serde_json::Value;
use tokio::io::AsyncReadExt;
use tokio::process::{Child, ChildStderr};
use tokio::task::JoinHandle;
use tokio::time::timeout;
use tokio_util::codec::{FramedRead, FramedWrite, LinesCodec, LinesCodecError};

use crate::agent::error::Exit;

const LONGEST_LINE: usize = 32_000_000;
/// Some programs print a banner or a log line among their messages, so this many in a row may pass.
const MOST_STRAY_LINES: usize = 50;
const STRAY_CHARACTERS_KEPT: usize = 200;
const STDERR_BYTES_KEPT: usize = 400;
/// A program that closed its output may still be writing its reason to stderr.
const TIME_TO_COMPLAIN: Duration = Duration::from_millis(500);

pub struct Process {
    child: Child,
    stderr_tail: JoinHandle<Vec<u8>>,
    stray_line: Arc<Mutex<Option<String>>>,
}

/// Each item is one message, on a line of its own.
pub struct Pipes {
    pub to_agent: Pin<Box<dyn Sink<String, Error = io::Error> + Send>>,
    pub from_agent: BoxStream<'static, io::Result<String>>,
}

/// Keeps the lines that are no messages away from the protocol.
struct MessageFilter {
    stray_line: Arc<Mutex<Option<String>>>,
    strays_in_a_row: usize,
}

impl Process {
    pub fn start(mut command: Command) -> io::Result<(Self, Pipes)> {
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        process::in_a_group_of_its_own(&mut command);
        let mut child = tokio::process::Command::from(command)
            .kill_on_drop(true)
            .spawn()?;
        let stdin = child.stdin.take().ok_or(io::ErrorKind::BrokenPipe)?;
        let stdout = child.stdout.take().ok_or(io::ErrorKind::BrokenPipe)?;
        let stderr = child.stderr.take().ok_or(io::ErrorKind::BrokenPipe)?;

        let process = Self {
            child,
            stderr_tail: tokio::spawn(read_tail(stderr)),
            stray_line: Arc::default(),
        };
        let mut filter = MessageFilter {
            stray_line: process.stray_line.clone(),
            strays_in_a_row: 0,
        };
        let writer = FramedWrite::new(stdin, LinesCodec::new());
        let reader = FramedRead::new(stdout, LinesCodec::new_with_max_length(LONGEST_LINE));
        let pipes = Pipes {
            to_agent: Box::pin(SinkExt::<String>::sink_map_err(writer, io::Error::other)),
            from_agent: reader
                .filter_map(move |line| future::ready(filter.pass(line)))
                .boxed(),
        };
        Ok((process, pipes))
    }

    /// The last line of its output, if that was no message.
    pub fn stray_line(&self) -> Option<String> {
        self.stray_line.lock().clone()
    }

    pub async fn end(&mut self) -> Exit {
        let stderr = match timeout(TIME_TO_COMPLAIN, &mut self.stderr_tail).await {
            Ok(Ok(tail)) => String::from_utf8_lossy(&tail).into_owned(),
            _ => String::new(),
        };
        self.end_group();
        let code = self
            .child
            .wait()
            .await
            .ok()
            .and_then(|status| status.code());
        Exit { code, stderr }
    }

    fn end_group(&self) {
        if let Some(leader) = self.child.id() {
            process::end_group(leader);
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.end_group();
    }
}

impl MessageFilter {
    fn pass(&mut self, line: Result<String, LinesCodecError>) -> Option<io::Result<String>> {
        let line = match line {
            Ok(line) => line,
            Err(cause) => {
                self.note_stray(cause.to_string());
                return Some(Err(io::Error::other(cause)));
            }
        };
        if is_message(&line) {
            *self.stray_line.lock() = None;
            self.strays_in_a_row = 0;
            return Some(Ok(line));
        }
        self.note_stray(line.chars().take(STRAY_CHARACTERS_KEPT).collect());
        if self.strays_in_a_row > MOST_STRAY_LINES {
            return Some(Err(io::ErrorKind::InvalidData.into()));
        }
        None
    }

    fn note_stray(&mut self, line: String) {
        *self.stray_line.lock() = Some(line);
        self.strays_in_a_row += 1;
    }
}

fn is_message(line: &str) -> bool {
    serde_json::from_str::<Value>(line).is_ok_and(|message| message["jsonrpc"].is_string())
}

/// Reads to the end, so that the program never blocks on a full pipe.
async fn read_tail(mut stderr: ChildStderr) -> Vec<u8> {
    let mut tail = Vec::with_capacity(8_192);
    while stderr.read_buf(&mut tail).await.is_ok_and(|read| read > 0) {
        tail.drain(..tail.len().saturating_sub(STDERR_BYTES_KEPT));
    }
    tail
}
