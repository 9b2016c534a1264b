//! The events of the `Network` domain: which requests a step must wait for, and which failed.

use std::time::Duration;

use tokio::time::Instant;

use super::{LONGEST_LINE, TabEvent, cause, traffic};
use crate::browser::Tab;
use crate::browser::line::one_line;
use crate::browser::tab::effects::{Effects, FailedRequest};
use crate::browser::tab::state::{BackgroundRequest, Cause, Request, Response, TabState};

const MOST_REQUESTS: usize = 1_000;
const BACKGROUND_KEPT: usize = 64;
/// A path that the page has requested twice by itself within this time counts as polled.
const POLLING_WINDOW: Duration = Duration::from_secs(30);
/// Cloudflare and AWS mark their bot checks with these.
const CHALLENGE_HEADERS: [&str; 2] = ["cf-mitigated", "x-amzn-waf-action"];

pub(super) fn handle(tab: &Tab, event: &TabEvent<'_>) {
    let id = event.text("/requestId");
    let state = &mut *tab.state.lock();
    if let Some(request) = state.requests.get_mut(id) {
        request.is_the_persons |= tab.shared.person_drives();
    }
    traffic::handle(tab, &mut state.traffic, event);
    match event.name {
        "requestWillBeSent" => on_request(tab, state, id, event),
        "responseReceived" => on_response(tab, state, id, event),
        "dataReceived" => {
            if let Some(request) = state.requests.get_mut(id) {
                request.last_data = Some(Instant::now());
            }
        }
        "loadingFinished" | "loadingFailed" => on_end(tab, state, id, event),
        _ => {}
    }
}

fn on_request(tab: &Tab, state: &mut TabState, id: &str, event: &TabEvent<'_>) {
    let address = event.text("/request/url");
    let kind = event.text("/type");
    let is_page = kind == "Document" && event.text("/frameId") == tab.id;
    let has_room = is_page || state.requests.len() < MOST_REQUESTS;
    if !address.starts_with("http") || !has_room {
        return;
    }
    if is_page {
        state.requests.retain(|_, request| !request.is_page);
        state.load.begin(address);
    }

    let path = one_line(address.split('?').next().unwrap_or_default(), LONGEST_LINE);
    let started = Instant::now();
    // Only the worker hears that its script has come, so the page would wait for that in vain.
    let is_workers_script = kind == "Script" && event.text("/loaderId").is_empty();
    let may_change_page =
        matches!(kind, "Fetch" | "XHR" | "Script" | "Stylesheet") && !is_workers_script;
    let is_polled = state.in_step && may_change_page && is_polled(state, &path);
    let matters = state.in_step && may_change_page && !is_polled;
    // A page that fails says so itself.
    let cause = if is_page {
        Cause::Unimportant
    } else {
        cause::of_request(state, event, &path, is_polled)
    };
    if is_page || matches!(cause, Cause::Step(_)) {
        state.effects.note_request();
    }
    if matters || (state.in_step && kind == "Ping") {
        state.last_sent = Some(started);
    }
    if !state.in_step && matches!(kind, "Fetch" | "XHR") {
        let path = path.clone();
        state.background.truncate(BACKGROUND_KEPT);
        state
            .background
            .push_front(BackgroundRequest { path, started });
    }

    let method = event.text("/request/method");
    let request = Request {
        line: format!("{method} {}", one_line(address, LONGEST_LINE)),
        path,
        is_page,
        is_the_persons: tab.shared.person_drives(),
        matters,
        cause,
        started,
        last_data: None,
    };
    state.requests.insert(id.into(), request);
}

/// A page that polls would request the path without the step too, and may never stop.
fn is_polled(state: &TabState, path: &str) -> bool {
    let recent = state
        .background
        .iter()
        .filter(|request| request.path == path && request.started.elapsed() < POLLING_WINDOW);
    // A step's request whose body the page never read stays under way, and is no sign of polling.
    let mut under_way = state
        .requests
        .values()
        .filter(|request| !matches!(request.cause, Cause::Step(_)));
    recent.count() >= 2 || under_way.any(|request| request.path == path && !request.matters)
}

fn on_response(tab: &Tab, state: &mut TabState, id: &str, event: &TabEvent<'_>) {
    let Some(request) = state.requests.get_mut(id) else {
        return;
    };
    request.last_data = Some(Instant::now());
    if event.text("/response/mimeType") == "text/event-stream" {
        request.matters = false;
    }

    let status = u16::try_from(event.number("/response/status")).unwrap_or_default();
    if request.is_page {
        state.load.pending_response = Some(Response {
            status,
            is_challenge: has_challenge_header(event),
            is_cut: false,
        });
    } else if status >= 400 && !request.is_the_persons {
        let line = format!("failed: {} answered {status}", request.line);
        note_failure(tab, &mut state.effects, request, format!("HTTP {status}"));
        state.log(line);
    } else if let Cause::Step(own) = &request.cause {
        state.effects.note_success(&own.method, &own.place);
    }
}

fn note_failure(tab: &Tab, effects: &mut Effects, request: &Request, cause: String) {
    match &request.cause {
        Cause::Step(own) => {
            let failed = FailedRequest {
                method: own.method.clone(),
                place: own.place.clone(),
                cause,
                is_late: false,
            };
            if let Some(late) = effects.note_failure(failed, request.started) {
                tab.shared.add_news(late.sentence());
            }
        }
        Cause::Page { fingerprint } => effects.note_habit(*fingerprint),
        Cause::Unimportant => {}
    }
}

fn has_challenge_header(event: &TabEvent<'_>) -> bool {
    let Some(headers) = event.value("/response/headers").as_object() else {
        return false;
    };
    headers
        .keys()
        .any(|name| CHALLENGE_HEADERS.contains(&name.to_lowercase().as_str()))
}

fn on_end(tab: &Tab, state: &mut TabState, id: &str, event: &TabEvent<'_>) {
    let Some(request) = state.requests.remove(id) else {
        return;
    };
    if request.matters && !request.is_page {
        state.last_response = Some(Instant::now());
    }

    match event.text("/errorText").trim_start_matches("net::") {
        "" => {}
        cause if request.is_page => {
            let load = &mut state.load;
            load.failure = Some(cause.into());
            let had_begun = request.last_data.is_some() && cause != "ERR_ABORTED";
            let response = load.pending_response.as_mut().or(load.response.as_mut());
            if had_begun && let Some(response) = response {
                response.is_cut = true;
            }
        }
        "ERR_ABORTED" => {}
        _ if request.is_the_persons => {}
        cause => {
            let cors_error = event.text("/corsErrorStatus/corsError");
            state.log(format!("failed: {} {cause} {cors_error}", request.line));
            let cause = if cors_error.is_empty() {
                cause
            } else {
                "blocked by CORS"
            };
            note_failure(tab, &mut state.effects, &request, cause.into());
        }
    }
}
