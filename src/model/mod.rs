//! A client for servers that speak OpenAI's chat completions.

mod pieces;

use std::time::Duration;

use eventsource_stream::Eventsource;
use futures::StreamExt;
pub use pieces::{Piece, Reply, ToolCall};
use reqwest::{Method, RequestBuilder, Response, StatusCode};
use serde_json::{Value, json};
use tokio::time::timeout;
use url::Url;

use crate::net::http;
use crate::store::settings;

const LONGEST_CALL: Duration = Duration::from_secs(3_600);
const LISTING_DEADLINE: Duration = Duration::from_secs(15);
const LONGEST_REFUSAL: usize = 400;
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
}

impl Server {
    /// Returns the names of the models that the server offers.
    pub async fn models(&self) -> Result<Vec<String>, Error> {
        let download = async {
            let response = self.send(self.request(Method::GET, "models")?).await?;
            http::body(response, LARGEST_BODY)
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

    /// Asks one question, with no tools and no earlier messages.
    pub async fn answer(&self, instructions: &str, question: &str) -> Result<String, Error> {
        let messages = [
            json!({"role": "system", "content": instructions}),
            json!({"role": "user", "content": question}),
        ];
        Ok(self.chat(&messages, &[], |_| ()).await?.text)
    }

    /// `on_piece` gets the text as it comes.
    pub async fn chat(
        &self,
        messages: &[Value],
        tools: &[Value],
        mut on_piece: impl FnMut(Piece<'_>),
    ) -> Result<Reply, Error> {
        let mut body = json!({"model": self.model.name, "messages": messages, "stream": true});
        if !tools.is_empty() {
            body["tools"] = tools.into();
        }
        let request = self.request(Method::POST, "chat/completions")?;
        let response = self.send(request.json(&body)).await?;

        let mut received = 0;
        let bytes = response.bytes_stream().take_while(move |chunk| {
            received += chunk.as_ref().map_or(0, |chunk| chunk.len());
            std::future::ready(received <= LARGEST_STREAM)
        });
        let mut events = bytes.eventsource();
        let mut reply = pieces::PartialReply::default();
        while let Some(event) = self.in_time(events.next()).await? {
            let data = event.map_err(|_| Error::Cut)?.data;
            if data.trim() == "[DONE]" {
                reply.mark_ended();
                break;
            }
            let chunk: Value = serde_json::from_str(&data).map_err(|_| Error::Nonsense)?;
            if !chunk["error"].is_null() {
                return Err(self.refusal(None, &chunk));
            }
            reply.add(&chunk["choices"][0], &mut on_piece);
        }
        reply.finish()
    }

    fn request(&self, method: Method, path: &str) -> Result<RequestBuilder, Error> {
        let url = self.url(path);
        let client = http::client_for_service(&url, LONGEST_CALL)
            .map_err(|cause| self.unreachable(cause))?;
        let request = client.request(method, url);
        Ok(match &self.key {
            Some(key) => request.bearer_auth(key),
            None => request,
        })
    }

    /// The person may have given only the host, or the whole address of the chat endpoint.
    fn url(&self, path: &str) -> Url {
        let base_path = self.base.path().trim_end_matches('/');
        let base_path = match base_path.trim_end_matches("/chat/completions") {
            "" => "/v1",
            given => given,
        };
        let mut url = self.base.clone();
        url.set_path(&format!("{base_path}/{path}"));
        url
    }

    async fn send(&self, request: RequestBuilder) -> Result<Response, Error> {
        let exchange = async {
            let response = request
                .send()
                .await
                .map_err(|cause| self.unreachable(cause.into()))?;
            let status = response.status();
            if status.is_success() {
                return Ok(response);
            }
            let body = http::body(response, LARGEST_BODY).await.unwrap_or_default();
            let body = serde_json::from_slice(&body).unwrap_or_default();
            Err(self.refusal(Some(status), &body))
        };
        self.in_time(exchange).await?
    }

    async fn in_time<T>(&self, work: impl Future<Output = T>) -> Result<T, Error> {
        timeout(self.patience, work)
            .await
            .map_err(|_| Error::Silent)
    }

    fn unreachable(&self, cause: http::Error) -> Error {
        Error::Unreachable(self.base.origin().ascii_serialization(), cause)
    }

    /// An error in the middle of a stream has no status of its own.
    fn refusal(&self, status: Option<StatusCode>, body: &Value) -> Error {
        let error = &body["error"];
        let message = error["message"].as_str().or(error.as_str());
        let mut message = message.unwrap_or_default().to_owned();
        // Some servers quote the key that they refuse.
        if let Some(key) = &self.key {
            message = message.replace(key, "…");
        }
        message.truncate(message.floor_char_boundary(LONGEST_REFUSAL));

        if let Some(status) = status {
            message = format!("{status}. {message}");
        }
        Error::Refused(message.trim().into())
    }
}
