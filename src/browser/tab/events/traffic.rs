//! Notes each request for the network view, except while the person drives.

use serde_json::Value;

use super::TabEvent;
use crate::browser::Tab;
use crate::browser::line::one_line;
use crate::browser::tab::traffic::{Body, End, Ending, Exchange, Traffic};

const LONGEST_ADDRESS: usize = 2_000;
const LONGEST_HEADERS: usize = 4_000;

pub(super) fn handle(tab: &Tab, traffic: &mut Traffic, event: &TabEvent<'_>) {
    if tab.shared.person_drives() {
        return;
    }
    let id = event.text("/requestId");
    match event.name {
        "requestWillBeSent" => {
            // A redirect keeps the id of the request before it.
            if let response @ Value::Object(_) = event.value("/redirectResponse")
                && let Some(earlier) = traffic.under_way(id)
            {
                note_response(earlier, response);
                end(earlier, event, Ending::Redirected);
            }
            if event.text("/request/url").starts_with("http") {
                traffic.add(new_exchange(tab, event));
            }
        }
        "responseReceived" | "loadingFinished" | "loadingFailed" => {
            if let Some(exchange) = traffic.under_way(id) {
                update(exchange, event);
            }
        }
        _ => {}
    }
}

fn new_exchange(tab: &Tab, event: &TabEvent<'_>) -> Exchange {
    let kind = event.text("/type");
    let body = match event.value("/request/postData").as_str() {
        Some(body) => Body::Known(body.into()),
        None if event.value("/request/hasPostData") == true => Body::Large,
        None => Body::None,
    };
    Exchange {
        id: event.text("/requestId").into(),
        session: event.session.into(),
        method: one_line(event.text("/request/method"), 20),
        address: one_line(event.text("/request/url"), LONGEST_ADDRESS),
        kind: kind.into(),
        is_page: kind == "Document" && event.text("/frameId") == tab.id,
        request_headers: header_lines(event.value("/request/headers")),
        body,
        started: event.value("/timestamp").as_f64().unwrap_or_default(),
        ..Exchange::default()
    }
}

fn update(exchange: &mut Exchange, event: &TabEvent<'_>) {
    match event.name {
        "responseReceived" => note_response(exchange, event.value("/response")),
        "loadingFinished" => end(
            exchange,
            event,
            Ending::Finished(event.number("/encodedDataLength")),
        ),
        _ => {
            let cause = match event.text("/corsErrorStatus/corsError") {
                "" => event.text("/errorText").trim_start_matches("net::").into(),
                cause => format!("CORS {cause}"),
            };
            end(exchange, event, Ending::Failed(cause));
        }
    }
}

fn note_response(exchange: &mut Exchange, response: &Value) {
    exchange.status = response["status"]
        .as_u64()
        .and_then(|status| status.try_into().ok());
    exchange.response_headers = header_lines(&response["headers"]);
}

fn end(exchange: &mut Exchange, event: &TabEvent<'_>, how: Ending) {
    let time = event.value("/timestamp").as_f64().unwrap_or_default();
    let seconds = (time - exchange.started).max(0.);
    exchange.end = Some(End { seconds, how });
}

/// A header that does not fit is left out whole, since half a secret would not be recognised.
fn header_lines(headers: &Value) -> String {
    let mut lines = String::new();
    for (name, value) in headers.as_object().into_iter().flatten() {
        let value = value.as_str().unwrap_or_default();
        if lines.len() + name.len() + value.len() <= LONGEST_HEADERS {
            lines.extend([name, ": ", &value.replace('\n', ", "), "\n"]);
        }
    }
    lines
}
