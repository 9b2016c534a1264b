//! The DevTools protocol over Chromium's pipe: JSON messages, each ended by a NUL byte.
//!
//! A command is written when it is made, not when it is awaited, so several can be under way in order. Events are
//! handled on the reading thread, before any answer that follows them.

use std::borrow::Cow;
use std::collections::HashMap;
use std::io::{BufRead, BufReader, PipeReader, PipeWriter, Read, Write};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, LazyLock, mpsc};

use parking_lot::Mutex;
use regex::{Captures, Regex};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use tokio::sync::oneshot;

use super::Command;
use crate::browser::{Error, Result};
use crate::guard::words::pattern;

const QUEUE: usize = 4_096;
/// A page decides how long some events are. Longer ones are dropped.
const LONGEST_MESSAGE: u64 = 48_000_000;

pub struct Event<'a> {
    pub session: Option<&'a str>,
    pub method: &'a str,
    params: &'a RawValue,
}

/// The browser as a whole, or one of its tabs or frames.
#[derive(Clone)]
pub struct Channel {
    connection: Arc<Connection>,
    session: Option<Arc<str>>,
}

struct Connection {
    outgoing: Mutex<Option<mpsc::SyncSender<Vec<u8>>>>,
    waiting: Mutex<HashMap<u64, Waiter>>,
    last_id: AtomicU64,
}

struct Waiter {
    session: Option<Arc<str>>,
    answer: oneshot::Sender<Result<Box<RawValue>>>,
}

/// Takes a command off the waiting list when nobody waits for it any more.
struct Ticket(Arc<Connection>, u64);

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
    /// `listener` hears every event, and `None` once Chromium has gone.
    pub fn open(
        reader: PipeReader,
        mut writer: PipeWriter,
        listener: impl Fn(&Self, Option<Event<'_>>) + Send + 'static,
    ) -> Self {
        let (outgoing, queue) = mpsc::sync_channel::<Vec<u8>>(QUEUE);
        let connection = Connection {
            outgoing: Mutex::new(Some(outgoing)),
            waiting: Mutex::default(),
            last_id: 0.into(),
        };
        let root = Self {
            connection: Arc::new(connection),
            session: None,
        };
        std::thread::spawn(move || {
            queue
                .into_iter()
                .try_for_each(|message| writer.write_all(&message))
        });
        let channel = root.clone();
        std::thread::spawn(move || {
            let mut reader = BufReader::with_capacity(1 << 16, reader);
            loop {
                let mut bytes = Vec::new();
                if !matches!(
                    (&mut reader)
                        .take(LONGEST_MESSAGE)
                        .read_until(0, &mut bytes),
                    Ok(1..)
                ) {
                    break;
                }
                let text = String::from_utf8_lossy(&bytes[..bytes.len() - 1]);
                channel.receive(&without_lone_surrogates(&text), &listener);
            }
            channel.close();
            channel.connection.waiting.lock().clear();
            listener(&channel, None);
        });
        root
    }

    fn receive(&self, text: &str, listener: &impl Fn(&Self, Option<Event<'_>>)) {
        let Ok(message) = serde_json::from_str::<Message<'_>>(text) else {
            return;
        };
        if let (Some(method), Some(params)) = (message.method, message.params) {
            return listener(
                self,
                Some(Event {
                    session: message.session_id,
                    method,
                    params,
                }),
            );
        }
        let Some(waiter) = message
            .id
            .and_then(|id| self.connection.waiting.lock().remove(&id))
        else {
            return;
        };
        let failure = || {
            message
                .error
                .map_or(Error::PageChanged, Failure::into_error)
        };
        let _ = waiter.answer.send(message.result.ok_or_else(failure));
    }

    pub fn to(&self, session: &str) -> Self {
        Self {
            connection: self.connection.clone(),
            session: Some(session.into()),
        }
    }

    pub fn is(&self, session: &str) -> bool {
        self.session.as_deref() == Some(session)
    }

    pub fn call<C: Command>(
        &self,
        command: C,
    ) -> impl Future<Output = Result<C::Response>> + use<C> {
        let (answer, answered) = oneshot::channel();
        let ticket = Ticket(self.connection.clone(), self.next_id());
        self.connection.waiting.lock().insert(
            ticket.1,
            Waiter {
                session: self.session.clone(),
                answer,
            },
        );
        let sent = self.write(ticket.1, &command);
        async move {
            let _ticket = ticket;
            sent?;
            let result = answered.await.map_err(|_| Error::Ended)??;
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
        let mut message =
            serde_json::to_vec(&request).map_err(|cause| Error::Protocol(cause.to_string()))?;
        message.push(0);
        match self
            .connection
            .outgoing
            .lock()
            .as_ref()
            .map(|outgoing| outgoing.try_send(message))
        {
            Some(Ok(())) => Ok(()),
            Some(Err(mpsc::TrySendError::Full(_))) => Err(Error::Frozen),
            _ => Err(Error::Ended),
        }
    }

    /// Chromium never answers what was asked of a session that has ended.
    pub fn abandon(&self, session: &str) {
        for (_, waiter) in self
            .connection
            .waiting
            .lock()
            .extract_if(|_, waiter| waiter.session.as_deref() == Some(session))
        {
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

impl Drop for Ticket {
    fn drop(&mut self) {
        self.0.waiting.lock().remove(&self.1);
    }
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
    static ESCAPES: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"(?i-u)\\\\|\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}|(\\ud[89a-f][0-9a-f]{2})")
    });
    if !json.contains("\\ud") && !json.contains("\\uD") {
        return json.into();
    }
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
