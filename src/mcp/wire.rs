//! What goes over the hub's socket: one JSON message a line. Nothing here can answer a card.

use std::io;
use std::path::PathBuf;

use errand_platform::private::Stream;
use futures::stream::BoxStream;
use futures::{SinkExt, StreamExt};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tokio::sync::mpsc;
use tokio_util::codec::{Framed, LinesCodec};

use crate::guard::{Redacted, RedactedData};
use crate::hub::SessionId;

pub const LONGEST_REQUEST: usize = 16_000_000;
const LONGEST_LINE: usize = 2 * LONGEST_REQUEST;
const QUEUE: usize = 64;

#[derive(Serialize, Deserialize)]
pub enum ToHub {
    Open {
        agent: String,
        folder: PathBuf,
        resumes: Option<SessionId>,
    },
    /// For the bridge of an agent that runs inside Errand.
    Join {
        ticket: String,
    },
    Call {
        id: u64,
        tool: String,
        arguments: Value,
        can_elicit: bool,
        wants_data: bool,
    },
    Cancel {
        id: u64,
    },
    /// The client's answer to the question that was put inside this call.
    Elicited {
        id: u64,
        accepted: bool,
        words: Option<String>,
    },
    Command(Command),
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Command {
    /// Show the window, or make way for a hub that has one.
    Show,
    Stop,
    Quit,
    /// A code that pairs a phone.
    Pair,
    /// Asks the person by card.
    Set {
        key: String,
        value: String,
    },
}

#[derive(Serialize, Deserialize)]
pub enum FromHub {
    Opened(SessionId),
    Elicit {
        id: u64,
        message: String,
        wants_words: bool,
    },
    /// The picture is its bytes in base 64, and its media type.
    Finished {
        id: u64,
        text: Redacted,
        picture: Option<(String, String)>,
        data: Option<RedactedData>,
        is_error: bool,
    },
    Pairing {
        address: String,
        fingerprint: String,
    },
    Done,
    Refused(String),
}

/// The connection closes when the sender and the stream are both dropped.
pub fn open<Out: Serialize + Send + 'static, In: DeserializeOwned>(
    stream: Stream,
) -> (mpsc::Sender<Out>, BoxStream<'static, io::Result<In>>) {
    let (mut sink, lines) =
        Framed::new(stream, LinesCodec::new_with_max_length(LONGEST_LINE)).split();
    let (sender, mut queue) = mpsc::channel::<Out>(QUEUE);
    tokio::spawn(async move {
        while let Some(message) = queue.recv().await
            && let Ok(line) = serde_json::to_string(&message)
            && sink.send(line).await.is_ok()
        {}
    });
    (
        sender,
        lines
            .map(|line| Ok(serde_json::from_str(&line.map_err(io::Error::other)?)?))
            .boxed(),
    )
}
