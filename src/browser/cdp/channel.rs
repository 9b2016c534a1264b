//! The DevTools protocol over Chromium's pipe: JSON messages, each ended by a NUL byte.
//!
//! A command is written when it is made, not when it is awaited, so several can be under way in
//! order. Events are handled on the reading thread, before any answer that follows them.

use std::borrow::Cow;
use std::collections::HashMap;
use std::io::{BufRead, BufReader, PipeReader, PipeWriter, Read, Write};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, TrySendError};
use std::sync::{Arc, LazyLock};
use std::thread;

use parking_lot::Mutex;
use regex::{Captures, Regex};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use tokio::sync::oneshot;

use super::Command;
use crate::browser::{Error, Result};
use crate::guard::words::pattern;

/// A Chromium that leaves this many commands unread counts as frozen.
const MOST_QUEUED: usize = 4_096;
/// A page decides how long some events are. Longer ones are dropped.
const LONGEST_MESSAGE: u64 = 48_000_000;

pub struct Event<'a> {
    pub session: Option<&'a str>,
    pub method: &'a str,
    params: &'a RawValue,
}

/// Sends commands to Chromium as a whole, or to the session of one of its tabs or frames.
#[derive(Clone)]
pub struct Channel {
    connection: Arc<Connection>,
    session: Option<Arc<str>>,
}

struct Connection {
    /// The queue to the writing thread. It is `None` once the pipe is closed.
    outgoing: Mutex<Option<mpsc::SyncSender<String>>>,
    /// The commands whose answers are awaited, by their ids.
    waiting: Mutex<HashMap<u64, Waiter>>,
    last_id: AtomicU64,
}

struct Waiter {
    session: Option<Arc<str>>,
    answer: oneshot::Sender<Result<Box<RawValue>>>,
}

/// Takes a command off the waiting list when nobody waits for it any more.
struct WaitGuard {
    connection: Arc<Connection>,
    id: u64,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Request<'a, C> {
    id: u64,
    method: &'a str,
    params: &'a C,
    #[serde(skip_serializing_if = "Option::is_none")]
    session_id: Option<&'a str>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Message<'a> {
    id: Option<u64>,
    method: Option<&'a str>,
    session_id: Option<&'a str>,
    #[serde(borrow)]
    params: Option<&'a RawValue>,
    result: Option<Box<RawValue>>,
    error: Option<Failure>,
}

#[derive(Deserialize)]
struct Failure {
    message: String,
}

impl Event<'_> {
    pub fn read<T: DeserializeOwned>(&self) -> Option<T> {
        serde_json::from_str(self.params.get()).ok()
    }
}

impl Channel {
    /// `listener` gets every event, and then `None` once Chromium has gone.
    pub fn open(
        reader: PipeReader,
        writer: PipeWriter,
        listener: impl Fn(&Self, Option<Event<'_>>) + Send + 'static,
    ) -> Self {
        let (root, queue) = Self::with_queue();
        thread::spawn(move || write_messages(queue, writer));
        let channel = root.clone();
        thread::spawn(move || channel.read_messages(reader, &listener));
        root
    }

    /// The queue has each command that is to be written.
    pub(super) fn with_queue() -> (Self, mpsc::Receiver<String>) {
        let (outgoing, queue) = mpsc::sync_channel(MOST_QUEUED);
        let connection = Connection {
            outgoing: Mutex::new(Some(outgoing)),
            waiting: Mutex::default(),
            last_id: AtomicU64::new(0),
        };
        let root = Self {
            connection: Arc::new(connection),
            session: None,
        };
        (root, queue)
    }

    fn read_messages(&self, reader: PipeReader, listener: &impl Fn(&Self, Option<Event<'_>>)) {
        let mut reader = BufReader::with_capacity(1 << 16, reader);
        while let Some(bytes) = next_message(&mut reader) {
            self.receive(&String::from_utf8_lossy(&bytes), listener);
        }
        self.end();
        listener(self, None);
    }

    /// Ends every call that waits with `Error::Ended`.
    pub(super) fn end(&self) {
        self.close();
        self.connection.waiting.lock().clear();
    }

    pub(super) fn receive(&self, text: &str, listener: &impl Fn(&Self, Option<Event<'_>>)) {
        let text = without_lone_surrogates(text);
        let Ok(message) = serde_json::from_str::<Message<'_>>(&text) else {
            return;
        };
        if let Some(method) = message.method
            && let Some(params) = message.params
        {
            let session = message.session_id;
            listener(
                self,
                Some(Event {
                    session,
                    method,
                    params,
                }),
            );
            return;
        }

        let Some(id) = message.id else { return };
        let Some(waiter) = self.connection.waiting.lock().remove(&id) else {
            return;
        };
        let answer = match (message.result, message.error) {
            (Some(result), _) => Ok(result),
            (None, Some(failure)) => Err(failure.into_error()),
            (None, None) => Err(Error::PageChanged),
        };
        let _ = waiter.answer.send(answer);
    }

    /// The channel to a session of the same Chromium.
    pub fn to(&self, session: &str) -> Self {
        Self {
            connection: self.connection.clone(),
            session: Some(session.into()),
        }
    }

    pub fn is(&self, session: &str) -> bool {
        self.session.as_deref() == Some(session)
    }

    /// Sends a command at once. The future only waits for its answer.
    pub fn call<C: Command>(
        &self,
        command: C,
    ) -> impl Future<Output = Result<C::Response>> + use<C> {
        let id = self.next_id();
        let (sender, receiver) = oneshot::channel();
        let waiter = Waiter {
            session: self.session.clone(),
            answer: sender,
        };
        self.connection.waiting.lock().insert(id, waiter);
        let guard = WaitGuard {
            connection: self.connection.clone(),
            id,
        };
        let sent = self.write(id, &command);

        async move {
            let _guard = guard;
            sent?;
            let result = receiver.await.map_err(|_| Error::Ended)??;
            serde_json::from_str(result.get()).map_err(|cause| Error::Protocol(cause.to_string()))
        }
    }

    /// Sends a command whose answer does not matter.
    pub fn send(&self, command: impl Command) {
        let _ = self.write(self.next_id(), &command);
    }

    fn next_id(&self) -> u64 {
        self.connection.last_id.fetch_add(1, Ordering::Relaxed) + 1
    }

    fn write<C: Command>(&self, id: u64, command: &C) -> Result<()> {
        let request = Request {
            id,
            method: C::METHOD,
            params: command,
            session_id: self.session.as_deref(),
        };
        let message =
            serde_json::to_string(&request).map_err(|cause| Error::Protocol(cause.to_string()))?;

        let outgoing = self.connection.outgoing.lock();
        let queue = outgoing.as_ref().ok_or(Error::Ended)?;
        queue.try_send(message).map_err(|cause| match cause {
            TrySendError::Full(_) => Error::Frozen,
            TrySendError::Disconnected(_) => Error::Ended,
        })
    }

    /// Fails the calls to a session that has ended, because Chromium never answers them.
    pub fn abandon(&self, session: &str) {
        let mut waiting = self.connection.waiting.lock();
        let abandoned = waiting.extract_if(|_, waiter| waiter.session.as_deref() == Some(session));
        for (_, waiter) in abandoned {
            let _ = waiter.answer.send(Err(Error::PageChanged));
        }
    }

    /// Closes the pipe once all is written, which ends Chromium.
    pub fn close(&self) {
        self.connection.outgoing.lock().take();
    }

    pub fn is_open(&self) -> bool {
        self.connection.outgoing.lock().is_some()
    }
}

impl Drop for WaitGuard {
    fn drop(&mut self) {
        self.connection.waiting.lock().remove(&self.id);
    }
}

fn write_messages(queue: mpsc::Receiver<String>, mut writer: PipeWriter) {
    for mut message in queue {
        message.push('\0');
        if writer.write_all(message.as_bytes()).is_err() {
            break;
        }
    }
}

/// The next message without its NUL byte, or `None` once the pipe has closed. A message that is too
/// long comes in pieces, none of which is valid JSON.
fn next_message(reader: &mut impl BufRead) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    reader
        .take(LONGEST_MESSAGE)
        .read_until(0, &mut bytes)
        .ok()?;
    bytes.pop()?;
    Some(bytes)
}

impl Failure {
    /// The protocol has one code for nearly everything, so its wording is all there is to go by.
    fn into_error(self) -> Error {
        const GONE: [&str; 6] = [
            "context",
            "Context",
            "navigated or closed",
            "Session with given id",
            "active page",
            "Target closed",
        ];
        match &*self.message {
            message if GONE.iter().any(|sign| message.contains(sign)) => Error::PageChanged,
            message if message.contains("crashed") => Error::Crashed,
            _ => Error::Protocol(self.message),
        }
    }
}

/// JavaScript's strings may hold half a surrogate pair, and Rust's may not.
fn without_lone_surrogates(json: &str) -> Cow<'_, str> {
    // This matches an escaped backslash, a whole pair, or half a pair. Only the last is captured.
    static ESCAPES: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"(?i-u)\\\\|\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}|(\\ud[89a-f][0-9a-f]{2})")
    });
    ESCAPES.replace_all(json, |found: &Captures<'_>| {
        if found.get(1).is_some() {
            "\u{fffd}".into()
        } else {
            found[0].to_owned()
        }
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_half_pairs_are_replaced() {
        let json = super::without_lone_surrogates(r#""\ud83c\udf31 \ud83c \udf31 \\ud83c""#);
        assert_eq!(
            serde_json::from_str::<String>(&json).unwrap(),
            "🌱 \u{fffd} \u{fffd} \\ud83c"
        );
    }
}
