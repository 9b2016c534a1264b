//! The network view: a tab's requests, and one of them with its headers and bodies.

use std::fmt::Write;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use crate::browser::cdp::network::{GetRequestPostData, GetResponseBody};
use crate::browser::tab::traffic::{Body, End, Ending, Exchange};
use crate::browser::{Error, Result, Tab};
use crate::guard::outside::escape_controls;
use crate::guard::traffic::{shown_value, without_secret_fields};

const NOT_TEXT: &str = "(it is not text)";
const NOT_KEPT: &str = "(Chromium no longer has it: it was over 1 MB, or its page has been left)";
/// These say the same in every request.
const DULL_HEADERS: [&str; 3] = ["sec-ch-ua", "user-agent", "upgrade-insecure-requests"];

impl Tab {
    pub(super) fn request_lines(&self) -> Vec<String> {
        let state = self.state.lock();
        let dropped = state.traffic.dropped;
        let exchanges = state.traffic.exchanges.clone();
        drop(state);

        let note =
            (dropped > 0).then(|| format!("({dropped} earlier requests are no longer kept)"));
        note.into_iter()
            .chain(exchanges.iter().map(line_of))
            .collect()
    }

    /// Secret fields are hidden. The text has yet to be redacted.
    pub async fn describe_request(&self, number: u32) -> Result<String> {
        let found = {
            let state = self.state.lock();
            let mut exchanges = state.traffic.exchanges.iter();
            exchanges
                .find(|exchange| exchange.number == number)
                .cloned()
        };
        let exchange = found.ok_or(Error::NoSuchRequest(number))?;

        let mut text = line_of(&exchange) + "\n";
        add_headers(&mut text, "Request", &exchange.request_headers);
        if let Some(body) = self.request_body(&exchange).await? {
            let _ = writeln!(
                text,
                "Request body:\n{}",
                escape_controls(&without_secret_fields(&body))
            );
        }
        add_headers(&mut text, "Response", &exchange.response_headers);
        if let Some(body) = self.response_body(&exchange).await? {
            let _ = writeln!(
                text,
                "Response body:\n{}",
                escape_controls(&without_secret_fields(&body))
            );
        }
        Ok(text)
    }

    async fn request_body(&self, exchange: &Exchange) -> Result<Option<String>> {
        match &exchange.body {
            Body::None => Ok(None),
            Body::Known(body) => Ok(Some(body.clone())),
            Body::Large => {
                let request_id = exchange.id.clone();
                let asking = self
                    .channel
                    .to(&exchange.session)
                    .call(GetRequestPostData { request_id });
                let sent = self.in_frame(self.race(asking)).await?;
                Ok(Some(text_of(
                    sent.map(|sent| (sent.post_data, sent.base64_encoded)),
                )))
            }
        }
    }

    async fn response_body(&self, exchange: &Exchange) -> Result<Option<String>> {
        if exchange.status.is_none()
            || matches!(
                exchange.end,
                Some(End {
                    how: Ending::Redirected,
                    ..
                })
            )
        {
            return Ok(None);
        }
        let request_id = exchange.id.clone();
        let asking = self
            .channel
            .to(&exchange.session)
            .call(GetResponseBody { request_id });
        let received = self.in_frame(self.race(asking)).await?;
        Ok(Some(text_of(
            received.map(|received| (received.body, received.base64_encoded)),
        )))
    }
}

/// A body comes with whether it is in base 64, which Chromium uses unless its type is one of text.
fn text_of(body: Option<(String, bool)>) -> String {
    match body {
        Some((text, false)) => text,
        Some((encoded, true)) => {
            let text = STANDARD
                .decode(encoded)
                .ok()
                .and_then(|bytes| String::from_utf8(bytes).ok());
            text.filter(|text| !text.contains('\0'))
                .unwrap_or_else(|| NOT_TEXT.into())
        }
        None => NOT_KEPT.into(),
    }
}

fn line_of(exchange: &Exchange) -> String {
    let Exchange { number, method, .. } = exchange;
    let address = without_secret_fields(&exchange.address);
    let mut facts = Vec::from_iter(exchange.status.map(|status| status.to_string()));
    facts.push(exchange.kind.to_lowercase());
    match &exchange.end {
        None => facts.push("under way".into()),
        Some(End { seconds, how }) => {
            facts.push(match how {
                Ending::Finished(0) => "from the cache".into(),
                Ending::Finished(bytes @ ..10_000) => format!("{bytes} B"),
                Ending::Finished(bytes) => format!("{} kB", bytes / 1_000),
                Ending::Redirected => "redirected".into(),
                Ending::Failed(cause) => format!("failed ({cause})"),
            });
            facts.push(format!("{:.0} ms", seconds * 1_000.));
        }
    }
    format!("[{number}] {method} {address} → {}", facts.join(", "))
}

fn add_headers(text: &mut String, whose: &str, headers: &str) {
    if headers.is_empty() {
        return;
    }
    let _ = writeln!(text, "{whose} headers, without cookies:");
    for (name, value) in headers.lines().filter_map(|line| line.split_once(": ")) {
        if !DULL_HEADERS
            .iter()
            .any(|dull| name.to_lowercase().starts_with(dull))
        {
            let _ = writeln!(
                text,
                "  {name}: {}",
                escape_controls(&shown_value(name, value))
            );
        }
    }
}
