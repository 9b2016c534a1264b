//! A local web server that records what reaches it.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use axum::Router;
use axum::extract::DefaultBodyLimit;
use axum::http::{HeaderMap, StatusCode};
use axum::response::{Html, IntoResponse, Response};
use axum::serve::ListenerExt;
use tokio::task::JoinHandle;

use super::RUNTIME;

/// A request to a model can hold pictures.
const LARGEST_BODY: usize = 20_000_000;

/// A web server on loopback. `?delay=N` holds an answer back for N milliseconds.
pub struct Site {
    pub port: u16,
    requests: Arc<Mutex<Vec<Request>>>,
    connections: Arc<Mutex<usize>>,
    server: JoinHandle<()>,
}

#[derive(Clone)]
pub struct Request {
    pub path: String,
    pub query: String,
    pub headers: HeaderMap,
    pub body: String,
}

impl Site {
    pub fn new(answer: impl Fn(&Request) -> Response + Send + Sync + 'static) -> Self {
        let answer = Arc::new(answer);
        let requests = Arc::<Mutex<Vec<Request>>>::default();
        let log = requests.clone();
        let handler = move |uri: axum::http::Uri, headers: HeaderMap, body: String| async move {
            let request = Request {
                path: uri.path().into(),
                query: uri.query().unwrap_or_default().into(),
                headers,
                body,
            };
            log.lock().unwrap().push(request.clone());
            tokio::time::sleep(request.delay()).await;
            answer(&request)
        };

        let listener = RUNTIME
            .block_on(tokio::net::TcpListener::bind("127.0.0.1:0"))
            .unwrap();
        let port = listener.local_addr().unwrap().port();
        let connections = Arc::<Mutex<usize>>::default();
        let count = connections.clone();
        let listener = listener.tap_io(move |_| *count.lock().unwrap() += 1);

        let router = Router::new()
            .fallback(handler)
            .layer(DefaultBodyLimit::max(LARGEST_BODY));
        let server = RUNTIME.spawn(async { axum::serve(listener, router).await.unwrap() });
        Self {
            port,
            requests,
            connections,
            server,
        }
    }

    /// Serves pages by path. `OTHER` in one stands for this server under another name, and so for
    /// another site.
    pub fn of(pages: &[(&str, &str)]) -> Self {
        let pages: Vec<_> = pages
            .iter()
            .map(|(path, page)| (path.to_string(), page.to_string()))
            .collect();
        Self::new(move |request| {
            let Some((_, page)) = pages.iter().find(|(path, _)| *path == request.path) else {
                return (StatusCode::NOT_FOUND, "Nothing here").into_response();
            };
            let page = page.replace("OTHER", &format!("http://localhost:{}", request.port()));
            Html(format!("<!doctype html>{page}")).into_response()
        })
    }

    pub fn url(&self, path: &str) -> String {
        format!("http://127.0.0.1:{}{path}", self.port)
    }

    /// The setting that opens it under both its names.
    pub fn allowed(&self) -> String {
        format!(
            "network.allow_local = [\"127.0.0.1:{0}\", \"localhost:{0}\"]\n",
            self.port
        )
    }

    /// The settings that switch a search provider on, at this server.
    pub fn as_provider(&self, name: &str) -> String {
        format!(
            "search.{name}.on = true\nsearch.{name}.address = '{}'\n",
            self.url("")
        )
    }

    pub fn requests(&self, path: &str) -> Vec<Request> {
        self.requests
            .lock()
            .unwrap()
            .iter()
            .filter(|request| request.path == path)
            .cloned()
            .collect()
    }

    pub fn connections(&self) -> usize {
        *self.connections.lock().unwrap()
    }
}

impl Request {
    pub fn header(&self, name: &str) -> &str {
        self.headers
            .get(name)
            .map_or("", |value| value.to_str().unwrap())
    }

    /// A field of the query, or of a posted form.
    pub fn field(&self, name: &str) -> String {
        let fields =
            [&self.query, &self.body].map(|fields| url::form_urlencoded::parse(fields.as_bytes()));
        fields
            .into_iter()
            .flatten()
            .find(|(given, _)| given == name)
            .map(|(_, value)| value.into())
            .unwrap_or_default()
    }

    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.body).unwrap()
    }

    fn delay(&self) -> Duration {
        match self.query.strip_prefix("delay=") {
            Some(milliseconds) => Duration::from_millis(milliseconds.parse().unwrap()),
            None => Duration::ZERO,
        }
    }

    fn port(&self) -> &str {
        self.header("host").rsplit(':').next().unwrap()
    }
}

impl Drop for Site {
    fn drop(&mut self) {
        self.server.abort();
    }
}

pub fn json(status: u16, body: serde_json::Value) -> Response {
    (
        StatusCode::from_u16(status).unwrap(),
        [("content-type", "application/json")],
        body.to_string(),
    )
        .into_response()
}

/// A SearXNG that has these titles and addresses for every search.
pub fn searxng(results: Vec<(String, String)>) -> Site {
    let row = |(title, url): &(String, String)| {
        let content = format!("About {title}.");
        serde_json::json!({"title": title, "url": url, "content": content})
    };
    let rows: Vec<_> = results.iter().map(row).collect();
    let answer = serde_json::json!({"results": rows});
    Site::new(move |_| json(200, answer.clone()))
}
