//! One call of a tool through the hub's socket.

use futures::StreamExt;
use serde_json::Value;

use super::{Error, Result, confirm, is_interactive, printable};
use crate::mcp::{self, FromHub, Link, ToHub};
use crate::outcome::{FailureKind, Outcome};

pub struct Reply {
    pub outcome: Outcome,
    pub text: String,
    pub data: Option<Value>,
    /// Its bytes in base 64, and its media type.
    pub picture: Option<(String, String)>,
}

/// The hub puts a question during the call only where it has no window and no phone. That is asked
/// on the terminal.
pub async fn call_once(
    link: &mut Link,
    id: u64,
    tool: &str,
    arguments: Value,
    wants_data: bool,
) -> Result<Reply> {
    let mut message = ToHub::Call {
        id,
        tool: tool.into(),
        arguments,
        can_elicit: is_interactive(),
        wants_data,
    };
    loop {
        link.outgoing
            .send(message)
            .await
            .map_err(|_| mcp::Error::Lost)?;
        match link.incoming.next().await {
            Some(Ok(FromHub::Elicit {
                message: question, ..
            })) => {
                let accepted = confirm(&printable(&question))?;
                message = ToHub::Elicited {
                    id,
                    accepted,
                    words: None,
                };
            }
            Some(Ok(FromHub::Finished {
                text,
                data,
                is_error,
                outcome,
                picture,
                ..
            })) => {
                let outcome = match outcome {
                    Some(outcome) => outcome,
                    // A hub of another version gives no outcome, and only these two can be
                    // inferred.
                    None if data.is_some() => Outcome::Done,
                    None if is_error => Outcome::failed(FailureKind::Other),
                    None => return Err(Error::OtherVersion),
                };
                let text = printable(text.as_str());
                let data = data.map(|data| data.as_value().clone());
                return Ok(Reply {
                    outcome,
                    text,
                    data,
                    picture,
                });
            }
            _ => return Err(mcp::Error::Lost.into()),
        }
    }
}
