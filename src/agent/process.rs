//! An agent's program: its lines in and out, its last words, and its end with all that it started.

use std::io;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::time::Duration;

use errand_platform::process;
use futures::{Sink, SinkExt, Stream, StreamExt, future};
use parking_lot::Mutex;
use serde_json::Value;
use tokio::io::AsyncReadExt;
use tokio::process::Child;
use tokio::task::JoinHandle;
use tokio_util::codec::{FramedRead, FramedWrite, LinesCodec};

const LONGEST_LINE: usize = 32_000_000;
/// Some programs print a banner or a log line among their messages.
const MOST_STRAY_LINES: usize = 50;
const LAST_WORDS: usize = 400;

pub struct Process {
    child: Child,
    stderr: JoinHandle<Vec<u8>>,
    /// The last line, if that was no message.
    stray: Arc<Mutex<Option<String>>>,
}

pub fn command(program: &Path) -> Command {
    let mut command = process::without_our_permissions(program);
    command.env("PATH", super::catalog::search_path());
    command
}

impl Process {
    pub fn start(
        mut command: Command,
    ) -> io::Result<(
        Self,
        impl Sink<String, Error = io::Error> + use<>,
        impl Stream<Item = io::Result<String>> + use<>,
    )> {
        process::in_a_group_of_its_own(
            command
                .stdin(Stdio::piped())
                .stdout(Stdio::piped())
                .stderr(Stdio::piped()),
        );
        let mut child = tokio::process::Command::from(command)
            .kill_on_drop(true)
            .spawn()?;
        let ((stdin, stdout), mut stderr) = child
            .stdin
            .take()
            .zip(child.stdout.take())
            .zip(child.stderr.take())
            .ok_or(io::ErrorKind::BrokenPipe)?;
        let stderr = tokio::spawn(async move {
            let mut tail = Vec::with_capacity(8_192);
            while stderr.read_buf(&mut tail).await.is_ok_and(|read| read > 0) {
                tail.drain(..tail.len().saturating_sub(LAST_WORDS));
            }
            tail
        });
        let (stray, mut in_a_row) = (Arc::<Mutex<Option<String>>>::default(), 0);
        let noted = stray.clone();
        let messages = FramedRead::new(stdout, LinesCodec::new_with_max_length(LONGEST_LINE))
            .filter_map(move |line| {
                let is_message = line.as_ref().is_ok_and(|line| {
                    serde_json::from_str::<Value>(line)
                        .is_ok_and(|message| message["jsonrpc"].is_string())
                });
                *noted.lock() = (!is_message).then(|| {
                    line.as_ref()
                        .map_or_else(ToString::to_string, |line| line.chars().take(200).collect())
                });
                in_a_row = if is_message { 0 } else { in_a_row + 1 };
                future::ready(match line {
                    Ok(_) if in_a_row > MOST_STRAY_LINES => {
                        Some(Err(io::ErrorKind::InvalidData.into()))
                    }
                    Ok(line) => is_message.then_some(Ok(line)),
                    Err(cause) => Some(Err(io::Error::other(cause))),
                })
            });
        Ok((
            Self {
                child,
                stderr,
                stray,
            },
            SinkExt::<String>::sink_map_err(
                FramedWrite::new(stdin, LinesCodec::new()),
                io::Error::other,
            ),
            messages,
        ))
    }

    pub fn stray_line(&self) -> Option<String> {
        self.stray.lock().clone()
    }

    /// Ends it. Gives its exit code and last words, as the end of a sentence.
    pub async fn end(&mut self) -> String {
        // It may still be on its way out, with something to say.
        let said = tokio::time::timeout(Duration::from_millis(500), &mut self.stderr)
            .await
            .ok()
            .and_then(Result::ok)
            .unwrap_or_default();
        self.child
            .id()
            .inspect(|leader| process::end_group(*leader));
        let code = self
            .child
            .wait()
            .await
            .ok()
            .and_then(|status| status.code())
            .map(|code| format!(" (exit code {code})"));
        format!(
            "{}. {}",
            code.unwrap_or_default(),
            String::from_utf8_lossy(&said).trim()
        )
        .trim_end()
        .into()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.child
            .id()
            .inspect(|leader| process::end_group(*leader));
    }
}
