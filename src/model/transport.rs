//! Carries requests to a model server, again if it is busy, and brings its stream of events back.

use std::time::Duration;

use eventsource_stream::Eventsource;
use futures::StreamExt;
use reqwest::{Method, RequestBuilder, Response};
use serde_json::Value;
use tokio::time::{sleep, timeout};
use url::Url;

use super::{Error, Piece, Refusal, Server};
use crate::net::http;

pub const LARGEST_BODY: usize = 8_000_000;
/// Each token comes wrapped in some 200 bytes.
const LARGEST_STREAM: usize = 64_000_000;
const LONGEST_CALL: Duration = Duration::from_secs(3_600);
/// The pause before each retry, for a server that names none.
const PAUSES: [Duration; 3] = [
    Duration::from_secs(1),
    Duration::from_secs(3),
    Duration::from_secs(9),
];
/// The person is told of a longer wait, since the turn would seem to hang.
const LONGEST_PAUSE: Duration = Duration::from_secs(60);

#[derive(PartialEq, Eq)]
pub enum Ending {
    /// The server sent `[DONE]`.
    Marked,
    Closed,
}

impl Server {
    pub(super) async fn post(
        &self,
        path: &str,
        body: Value,
        on_piece: &mut impl FnMut(Piece<'_>),
    ) -> Result<Response, Error> {
        let mut pauses = PAUSES.into_iter();
        loop {
            let request = self.with_key(self.request(Method::POST, path)?);
            let refusal = match self.send(request.json(&body)).await {
                Err(Error::Refused(refusal)) if refusal.is_temporary() => refusal,
                other => return other,
            };
            match pauses.next().map(|usual| refusal.wait.unwrap_or(usual)) {
                Some(pause) if pause <= LONGEST_PAUSE => {
                    on_piece(Piece::Pause(pause));
                    sleep(pause).await;
                }
                _ => return Err(Error::Refused(refusal)),
            }
        }
    }

    /// An event that holds an error ends the stream with that error.
    pub(super) async fn read_events(
        &self,
        response: Response,
        mut on_event: impl FnMut(&Value),
    ) -> Result<Ending, Error> {
        let mut received = 0;
        let bytes = response.bytes_stream().take_while(move |chunk| {
            received += chunk.as_ref().map_or(0, |chunk| chunk.len());
            std::future::ready(received <= LARGEST_STREAM)
        });
        let mut events = bytes.eventsource();
        while let Some(event) = self.in_time(events.next()).await? {
            let data = event.map_err(|_| Error::Cut)?.data;
            if data.trim() == "[DONE]" {
                return Ok(Ending::Marked);
            }
            let event: Value = serde_json::from_str(&data).map_err(|_| Error::Nonsense)?;
            if let Some(refusal) = Refusal::in_event(&event, self.key.as_deref()) {
                return Err(Error::Refused(refusal));
            }
            on_event(&event);
        }
        Ok(Ending::Closed)
    }

    pub(super) fn request(&self, method: Method, path: &str) -> Result<RequestBuilder, Error> {
        let url = self.url(path);
        let client = http::client_for_service(&url, LONGEST_CALL)
            .map_err(|cause| self.unreachable(cause))?;
        Ok(client.request(method, url))
    }

    pub(super) fn with_key(&self, request: RequestBuilder) -> RequestBuilder {
        match &self.key {
            Some(key) => request.bearer_auth(key),
            None => request,
        }
    }

    pub(super) async fn send(&self, request: RequestBuilder) -> Result<Response, Error> {
        let exchange = async {
            let response = request
                .send()
                .await
                .map_err(|cause| self.unreachable(cause.into()))?;
            let status = response.status();
            if status.is_success() {
                return Ok(response);
            }
            let retry_after = http::header(response.headers(), "retry-after").to_owned();
            let body = http::body(response, LARGEST_BODY).await.unwrap_or_default();
            let body = String::from_utf8_lossy(&body);
            let refusal = Refusal::in_response(status, &retry_after, &body, self.key.as_deref());
            Err(Error::Refused(refusal))
        };
        self.in_time(exchange).await?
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

    async fn in_time<T>(&self, work: impl Future<Output = T>) -> Result<T, Error> {
        timeout(self.patience, work)
            .await
            .map_err(|_| Error::Silent)
    }

    fn unreachable(&self, cause: http::Error) -> Error {
        Error::Unreachable(self.base.origin().ascii_serialization(), cause)
    }
}
