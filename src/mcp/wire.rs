//! What goes over the hub's socket: one JSON message a line. Nothing here can answer a card.
//!
//! A bridge may outlive an upgrade of the hub, and the reverse, so a new field must be optional.

use std::io;
use std::path::PathBuf;

use errand_platform::private::Stream;
use futures::stream::BoxStream;
use futures::{SinkExt, StreamExt};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;
use tokio::sync::mpsc;
use tokio_util::codec::{Framed, LinesCodec};

use crate::guard::{Redacted, RedactedData};
use crate::hub::SessionId;
use crate::outcome::Outcome;

pub const OTHER_VERSION: &str =
    "Another version of Errand is running. Run `errand quit`, then try again.";
pub const LONGEST_REQUEST: usize = 16_000_000;
const LONGEST_LINE: usize = 2 * LONGEST_REQUEST;
const QUEUE: usize = 64;

#[derive(Serialize, Deserialize)]
pub enum ToHub {
    Open {
        agent: String,
        folder: PathBuf,
        resumes: Option<SessionId>,
        /// The person typed this command at a terminal, so an earlier stop does not hold for it.
        #[serde(default)]
        is_interactive: bool,
    },
    /// The bridge of an agent that runs inside Errand sends this in place of `Open`.
    Join {
        ticket: String,
    },
    /// `errand call` sends this in place of `Open`, for a session that outlasts the connection.
    OpenShell(Shell),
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

/// Names a session of `errand call`.
#[derive(Clone, Serialize, Deserialize)]
pub struct Shell {
    /// Without one, the folder tells the session.
    pub name: Option<String>,
    pub folder: PathBuf,
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Command {
    /// This is refused unless the window or a phone can show a card.
    CanAsk,
    EndShell(Shell),
    /// Show the window, or make way for a hub that has one.
    Show,
    Stop,
    /// Let every stopped session go on.
    Resume,
    Quit,
    /// Give a code that pairs a phone.
    Pair,
    /// Ask the person, by card, to change a setting.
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
        /// Version 0.1 sends none.
        #[serde(default, deserialize_with = "known_outcome")]
        outcome: Option<Outcome>,
    },
    Pairing {
        address: String,
        fingerprint: String,
    },
    Done,
    Refused(String),
}

/// An outcome that a later version added is left out, so that the rest of the reply still arrives.
fn known_outcome<'de, D: Deserializer<'de>>(source: D) -> Result<Option<Outcome>, D::Error> {
    Ok(serde_json::from_value(Value::deserialize(source)?).ok())
}

/// The connection closes when the sender and the stream are both dropped.
pub fn open<Out: Serialize + Send + 'static, In: DeserializeOwned>(
    stream: Stream,
) -> (mpsc::Sender<Out>, BoxStream<'static, io::Result<In>>) {
    let codec = LinesCodec::new_with_max_length(LONGEST_LINE);
    let (mut sink, lines) = Framed::new(stream, codec).split();

    let (outgoing, mut queue) = mpsc::channel::<Out>(QUEUE);
    tokio::spawn(async move {
        while let Some(message) = queue.recv().await {
            let Ok(line) = serde_json::to_string(&message) else {
                break;
            };
            if sink.send(line).await.is_err() {
                break;
            }
        }
    });

    let incoming = lines.map(|line| {
        let line = line.map_err(io::Error::other)?;
        Ok(serde_json::from_str(&line)?)
    });
    (outgoing, incoming.boxed())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn outcome_in(finished: &Value) -> Option<Outcome> {
        match serde_json::from_value(json!({"Finished": finished})).unwrap() {
            FromHub::Finished { outcome, .. } => outcome,
            _ => panic!("it is another message"),
        }
    }

    #[test]
    fn a_reply_from_an_earlier_or_a_later_hub_still_arrives() {
        let mut finished =
            json!({"id": 1, "text": "No.", "picture": null, "data": null, "is_error": true});
        assert_eq!(outcome_in(&finished), None);

        finished["outcome"] = json!(Outcome::Denied);
        assert_eq!(outcome_in(&finished), Some(Outcome::Denied));

        finished["outcome"] = json!({"outcome": "not_invented_yet"});
        assert_eq!(outcome_in(&finished), None);
    }
}
