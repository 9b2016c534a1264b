//! Posts short messages to the address that the person gave, so that a locked phone hears of them.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use serde_json::json;

use crate::guard::address;
use crate::hub::events::Events;
use crate::net::http;
use crate::store::settings::{General, NotifyFormat};

const DEADLINE: Duration = Duration::from_secs(15);
/// An agent that asks in a loop must not flood a phone.
const MOST_A_MINUTE: usize = 10;

pub struct Messenger {
    sent: Mutex<VecDeque<Instant>>,
    events: Arc<Events>,
}

impl Messenger {
    pub fn new(events: Arc<Events>) -> Self {
        Self {
            sent: Mutex::default(),
            events,
        }
    }

    /// `text` must hold nothing from a page. `link` leads to the phone's view. Call this inside the runtime.
    pub fn send(&self, settings: &General, text: String, link: Option<String>) {
        let Ok(url) = address::parse(&settings.notify_address) else {
            return;
        };
        let mut sent = self.sent.lock();
        sent.retain(|time| time.elapsed() < Duration::from_secs(60));
        if sent.len() >= MOST_A_MINUTE {
            return;
        }
        sent.push_back(Instant::now());

        let (format, events) = (settings.notify_format, self.events.clone());
        tokio::spawn(async move {
            if let Err(cause) = post(url, format, &text, link).await {
                events.notify(format!(
                    "The address for notifications got no message: {cause}."
                ));
            }
        });
    }
}

async fn post(
    url: url::Url,
    format: NotifyFormat,
    text: &str,
    link: Option<String>,
) -> Result<(), http::Error> {
    let request = http::client_for_service(&url, DEADLINE)?.post(url);
    let with_link = Vec::from_iter([Some(text), link.as_deref()].into_iter().flatten()).join("\n");
    let request = match (format, link) {
        // Slack reads `text`, and Discord `content`.
        (NotifyFormat::Json, link) => {
            let body =
                json!({"title": "Errand", "text": with_link, "content": with_link, "url": link});
            request
                .header("content-type", "application/json")
                .body(body.to_string())
        }
        (NotifyFormat::Text, Some(link)) => request
            .header("title", "Errand")
            .header("click", link)
            .body(with_link),
        (NotifyFormat::Text, None) => request.header("title", "Errand").body(with_link),
    };
    // The address is left out of errors, since a topic's name is its password.
    let status = request
        .send()
        .await
        .map_err(reqwest::Error::without_url)?
        .status();
    if !status.is_success() {
        return Err(http::Error::Failed(format!("it answered {status}")));
    }
    Ok(())
}
