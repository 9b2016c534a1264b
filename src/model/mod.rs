//! A client for model servers that speak OpenAI's chat completions or its Responses API.
//!
//! Callers write messages and tools as chat completions has them, whatever goes over the wire.

mod dialect;
mod pieces;
mod reasoning;
mod refusal;
mod reply;
mod responses;
mod transport;
mod trial;

use std::time::Duration;

pub use dialect::Dialect;
pub use reasoning::{PLAIN_THOUGHTS, Reasoning};
pub use refusal::Refusal;
pub use reply::{Piece, Reply, ToolCall};
use reqwest::{Method, Response, StatusCode};
use serde_json::{Value, json};
use tokio::time::timeout;
use url::Url;

use crate::net::http;
use crate::store::settings;

const LISTING_DEADLINE: Duration = Duration::from_secs(15);
const ANTHROPIC_VERSION: &str = "2023-06-01";

pub struct Server {
    pub base: Url,
    pub key: Option<String>,
    pub model: settings::Model,
    /// How long it may be silent.
    pub patience: Duration,
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("The model server at {0} could not be reached: {1}. Check that it runs.")]
    Unreachable(String, http::Error),
    #[error("The model server refused: {0}")]
    Refused(Refusal),
    #[error("The model did not answer in time.")]
    Silent,
    #[error("The model server cut its answer off.")]
    Cut,
    #[error(
        "The model ran out of room before it had finished. \
         Give its server a longer context, or start a new conversation."
    )]
    RanOut,
    #[error(
        "The model gave an empty answer. The conversation may be longer than its server's context."
    )]
    Empty,
    #[error(
        "The server's answer is not a chat completion. Check the address, which usually ends in /v1."
    )]
    Nonsense,
    #[error(
        "The model answered, but did not call the tool that it was asked to. \
         The Custom agent needs a model that calls tools."
    )]
    NoToolCall,
}

impl Error {
    /// Whether the server may take the request with other messages. Some answer 500 to a picture.
    pub fn may_be_about_the_content(&self) -> bool {
        let Self::Refused(refusal) = self else {
            return false;
        };
        refusal
            .status
            .is_none_or(|status| [400, 413, 415, 422, 500].contains(&status.as_u16()))
    }
}

impl Server {
    /// Tells this model on this server from any other.
    pub fn identity(&self) -> String {
        let origin = self.base.origin().ascii_serialization();
        format!("{} at {origin}", self.model.name)
    }

    /// Returns the names of the models that the server offers.
    pub async fn models(&self) -> Result<Vec<String>, Error> {
        let download = async {
            http::body(self.ask_for_models().await?, transport::LARGEST_BODY)
                .await
                .map_err(|_| Error::Cut)
        };
        let body = timeout(LISTING_DEADLINE, download)
            .await
            .map_err(|_| Error::Silent)??;

        let listing: Value = serde_json::from_slice(&body).map_err(|_| Error::Nonsense)?;
        let models = listing["data"].as_array().ok_or(Error::Nonsense)?;
        let names = models.iter().filter_map(|model| model["id"].as_str());
        Ok(names.map(String::from).collect())
    }

    /// Anthropic takes a bearer token for chat completions, but only its own headers for the list.
    async fn ask_for_models(&self) -> Result<Response, Error> {
        let request = self.with_key(self.request(Method::GET, "models")?);
        let answer = self.send(request).await;
        let may_be_anthropic = matches!(
            &answer,
            Err(Error::Refused(Refusal {
                status: Some(StatusCode::BAD_REQUEST | StatusCode::UNAUTHORIZED),
                ..
            }))
        );
        let Some(key) = self.key.as_ref().filter(|_| may_be_anthropic) else {
            return answer;
        };

        let request = self
            .request(Method::GET, "models")?
            .query(&[("limit", "1000")])
            .header("x-api-key", key)
            .header("anthropic-version", ANTHROPIC_VERSION);
        self.send(request).await.or(answer)
    }

    /// Asks one question, with no tools and no earlier messages.
    pub async fn answer(&self, instructions: &str, question: &str) -> Result<String, Error> {
        let messages = [
            json!({"role": "system", "content": instructions}),
            json!({"role": "user", "content": question}),
        ];
        let mut dialect = Dialect::default();
        Ok(self.chat(&mut dialect, &messages, &[], |_| ()).await?.text)
    }

    /// `on_piece` gets the text as it comes. `dialect` is tried first, and is left as the one that
    /// the server took, so that the caller's next request need not find it again.
    pub async fn chat(
        &self,
        dialect: &mut Dialect,
        messages: &[Value],
        tools: &[Value],
        mut on_piece: impl FnMut(Piece<'_>),
    ) -> Result<Reply, Error> {
        let response = self
            .begin_chat(dialect, messages, tools, &mut on_piece)
            .await?;
        if *dialect == Dialect::Responses {
            let mut reply = responses::PartialReply::default();
            self.read_events(response, |event| reply.add(event, &mut on_piece))
                .await?;
            return reply.finish();
        }

        let mut reply = pieces::PartialReply::default();
        let on_event = |event: &Value| reply.add(&event["choices"][0], &mut on_piece);
        if self.read_events(response, on_event).await? == transport::Ending::Marked {
            reply.mark_ended();
        }
        reply.finish()
    }

    async fn begin_chat(
        &self,
        dialect: &mut Dialect,
        messages: &[Value],
        tools: &[Value],
        on_piece: &mut impl FnMut(Piece<'_>),
    ) -> Result<Response, Error> {
        let body = |dialect: Dialect| dialect.body(&self.model.name, messages, tools);
        let mut cause = match self.post(dialect.path(), body(*dialect), on_piece).await {
            Err(Error::Refused(refusal)) => refusal,
            other => return other,
        };

        for other in dialect.others_to_try(&cause, messages) {
            match self.post(other.path(), body(other), on_piece).await {
                Ok(response) => {
                    *dialect = other;
                    return Ok(response);
                }
                Err(Error::Refused(refusal)) if !refusal.is_temporary() => {
                    // The first refusal only pointed to this API, so this one has the real cause.
                    // Any other guess that fails says nothing about what went wrong.
                    if other == Dialect::Responses && refusal.is_bad_request() {
                        cause = refusal;
                    }
                }
                Err(error) => return Err(error),
            }
        }
        Err(Error::Refused(cause))
    }
}

/// A field that is missing, or is no string, counts as empty.
fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// A field that is missing, or is no list, counts as empty.
fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}
