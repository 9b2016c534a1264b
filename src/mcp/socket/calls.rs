//! The tool calls that one connection has under way, and the questions that they put to its client.

use std::collections::HashMap;
use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use parking_lot::Mutex;
use serde_json::Value;
use tokio::sync::{mpsc, oneshot};
use tokio_util::sync::CancellationToken;

use crate::mcp::wire::FromHub;
use crate::tools::{self, CallQueue, Caller, Elicitation, Elicited, Failure, Finished};

const MOST_CALLS: usize = 64;

#[derive(Clone)]
pub struct Calls {
    running: Arc<Mutex<HashMap<u64, RunningCall>>>,
    queue: CallQueue,
    outgoing: mpsc::Sender<FromHub>,
}

pub struct Request {
    /// The client's own number for the call.
    pub id: u64,
    pub tool: String,
    pub arguments: Value,
    pub can_elicit: bool,
}

struct RunningCall {
    cancelled: CancellationToken,
    /// This is set while the call waits for its client's user.
    answer: Option<oneshot::Sender<Elicited>>,
}

impl Calls {
    pub fn new(outgoing: mpsc::Sender<FromHub>) -> Self {
        Self {
            running: Arc::default(),
            queue: CallQueue::default(),
            outgoing,
        }
    }

    /// Gives a reply only for a call that is refused at once. Any other is sent when the call ends.
    pub fn start(&self, mut caller: Caller, request: Request) -> Option<FromHub> {
        let mut running = self.running.lock();
        if running.len() >= MOST_CALLS {
            let refusal = Finished::before_any_step(Failure::TooManyCalls(MOST_CALLS));
            return Some(reply_for(request.id, refusal));
        }
        let call = RunningCall {
            cancelled: caller.cancelled.clone(),
            answer: None,
        };
        running.insert(request.id, call);
        caller.place = Some(self.queue.join());
        tokio::spawn(self.clone().run(caller, request));
        None
    }

    pub fn cancel(&self, id: u64) {
        if let Some(call) = self.running.lock().get(&id) {
            call.cancelled.cancel();
        }
    }

    pub fn pass_answer(&self, id: u64, elicited: Elicited) {
        if let Some(call) = self.running.lock().get_mut(&id)
            && let Some(answer) = call.answer.take()
        {
            let _ = answer.send(elicited);
        }
    }

    async fn run(self, mut caller: Caller, request: Request) {
        let Request {
            id,
            tool,
            arguments,
            can_elicit,
        } = request;
        let (sender, mut elicitations) = mpsc::channel(1);
        caller.elicitations = can_elicit.then_some(sender);

        // The call has a task of its own, so that the client gets a reply even after a panic.
        let mut call = tokio::spawn(async move { tools::run(caller, &tool, arguments).await });
        let result = loop {
            tokio::select! {
                result = &mut call => break result,
                Some(elicitation) = elicitations.recv() => self.ask_client(id, elicitation).await,
            }
        };

        self.running.lock().remove(&id);
        let finished = result.unwrap_or_else(|_panic| Finished::before_any_step(Failure::Bug));
        let _ = self.outgoing.send(reply_for(id, finished)).await;
    }

    async fn ask_client(&self, id: u64, elicitation: Elicitation) {
        let Elicitation {
            message,
            wants_words,
            answer,
        } = elicitation;
        if let Some(call) = self.running.lock().get_mut(&id) {
            call.answer = Some(answer);
        }
        let _ = self
            .outgoing
            .send(FromHub::Elicit {
                id,
                message,
                wants_words,
            })
            .await;
    }
}

fn reply_for(id: u64, finished: Finished) -> FromHub {
    FromHub::Finished {
        id,
        text: finished.text,
        picture: finished.picture.as_deref().and_then(encode_picture),
        data: finished.data,
        is_error: finished.outcome.is_error(),
        outcome: Some(finished.outcome),
    }
}

/// Gives the bytes in base 64, and their media type.
fn encode_picture(bytes: &[u8]) -> Option<(String, String)> {
    let format = image::guess_format(bytes).ok()?;
    Some((STANDARD.encode(bytes), format.to_mime_type().into()))
}
