//! A client for servers that speak OpenAI's chat completions.

mod pieces;

use std::time::Duration;

use eventsource_stream::Eventsource;
use futures::StreamExt;
pub use pieces::{Piece, Reply, ToolCall};
use reqwest::{Method, Response};
use serde_json::{Value, json};
use tokio::time::timeout;
use url::Url;

use crate::net::http;
use crate::store::settings;

const LONGEST_CALL: Duration = Duration::from_secs(3_600);
const LARGEST_BODY: usize = 8_000_000;
/// Each token comes wrapped in some 200 bytes.
const LARGEST_STREAM: usize = 64_000_000;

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
    Refused(String),
    #[error("The model did not answer in time.")]
    Silent,
    #[error("The model server cut its answer off.")]
    Cut,
    #[error(
        "The model ran out of room before it had finished. Give its server a longer context, or start a new conversation."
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
}

impl Server {
    pub async fn models(&self) -> Result<Vec<String>, Error> {
        let listing = async {
            http::body(self.send(Method::GET, "models", None).await?, LARGEST_BODY)
                .await
                .map_err(|_| Error::Cut)
        };
        let listed = timeout(Duration::from_secs(15), listing)
            .await
            .map_err(|_| Error::Silent)??;
        let listed: Value = serde_json::from_slice(&listed).map_err(|_| Error::Nonsense)?;
        Ok(listed["data"]
            .as_array()
            .ok_or(Error::Nonsense)?
            .iter()
            .filter_map(|model| model["id"].as_str().map(String::from))
            .collect())
    }

    pub async fn answer(&self, brief: &str, question: &str) -> Result<String, Error> {
        let messages = [
            json!({"role": "system", "content": brief}),
            json!({"role": "user", "content": question}),
        ];
        Ok(self.chat(&messages, &[], |_| ()).await?.text)
    }

    /// `heard` gets the text as it comes.
    pub async fn chat(
        &self,
        messages: &[Value],
        tools: &[Value],
        mut heard: impl FnMut(Piece<'_>),
    ) -> Result<Reply, Error> {
        let mut request = json!({"model": self.model.name, "messages": messages, "stream": true});
        if !tools.is_empty() {
            request["tools"] = tools.into();
        }
        let mut room = LARGEST_STREAM;
        let bytes = self
            .send(Method::POST, "chat/completions", Some(request))
            .await?
            .bytes_stream()
            .take_while(move |chunk| {
                std::future::ready(
                    room.checked_sub(chunk.as_ref().map_or(0, |chunk| chunk.len()))
                        .map(|left| room = left)
                        .is_some(),
                )
            });
        let (mut events, mut joined) = (bytes.eventsource(), pieces::Joined::default());
        while let Some(event) = timeout(self.patience, events.next())
            .await
            .map_err(|_| Error::Silent)?
        {
            let data = event.map_err(|_| Error::Cut)?.data;
            if data.trim() == "[DONE]" {
                joined.is_whole = true;
                break;
            }
            let chunk: Value = serde_json::from_str(&data).map_err(|_| Error::Nonsense)?;
            if !chunk["error"].is_null() {
                return Err(self.refusal("", &chunk));
            }
            joined.add(&chunk["choices"][0], &mut heard);
        }
        joined.finish()
    }

    async fn send(
        &self,
        method: Method,
        path: &str,
        body: Option<Value>,
    ) -> Result<Response, Error> {
        let (mut url, own) = (
            self.base.clone(),
            self.base
                .path()
                .trim_end_matches('/')
                .trim_end_matches("/chat/completions"),
        );
        url.set_path(&format!(
            "{}/{path}",
            if own.is_empty() { "/v1" } else { own }
        ));
        let unreachable =
            |cause| Error::Unreachable(self.base.origin().ascii_serialization(), cause);
        let mut request = http::client_for_service(&url, LONGEST_CALL)
            .map_err(unreachable)?
            .request(method, url);
        if let Some(key) = &self.key {
            request = request.bearer_auth(key);
        }
        if let Some(body) = body {
            request = request.json(&body);
        }
        let answered = async {
            let response = request
                .send()
                .await
                .map_err(|cause| unreachable(cause.into()))?;
            let status = response.status();
            if status.is_success() {
                return Ok(response);
            }
            let body = http::body(response, LARGEST_BODY).await.unwrap_or_default();
            Err(self.refusal(
                &format!("{status}. "),
                &serde_json::from_slice(&body).unwrap_or_default(),
            ))
        };
        timeout(self.patience, answered)
            .await
            .map_err(|_| Error::Silent)?
    }

    /// Some servers quote the key that they refuse.
    fn refusal(&self, status: &str, body: &Value) -> Error {
        let said = body["error"]["message"]
            .as_str()
            .or(body["error"].as_str())
            .unwrap_or_default();
        let said = self
            .key
            .as_ref()
            .map_or_else(|| said.into(), |key| said.replace(key, "…"));
        Error::Refused(
            format!("{status}{}", &said[..said.floor_char_boundary(400)])
                .trim()
                .into(),
        )
    }
}
