//! Tells the requests and errors that follow from a step from those that a page has anyway, such as
//! its polling and its analytics.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;
use url::{Position, Url};

use super::TabEvent;
use crate::browser::tab::state::{Cause, OwnRequest, TabState};
use crate::guard::sites::registered_domain;

use crate::guard::words::pattern;

/// The function through which `main-world.js` runs a timer that was repeating before the step.
const ROUTINE_FUNCTION: &str = "runRoutineTimer";
const LONGEST_PLACE: usize = 120;
const LONGEST_METHOD: usize = 10;

/// The hosts and paths at which pages report on their visitors.
static TELEMETRY: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        "(?i-u)[/._-](analytics|telemetry|beacons?|pixel|rum|sentry|heartbeat|vitals)([/._-]|$)\
         |/(collect|track|metrics|ping)/?$",
    )
});

pub(super) fn fingerprint(of: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    of.hash(&mut hasher);
    hasher.finish()
}

/// Whether a `Runtime.StackTrace` starts in a timer that would have run without the step too.
pub(super) fn is_routine(stack: &Value) -> bool {
    let mut frames = stack["callFrames"].as_array().into_iter().flatten();
    frames.any(|frame| frame["functionName"] == ROUTINE_FUNCTION)
}

/// `path` is the request's address without its query.
pub(super) fn of_request(
    state: &TabState,
    event: &TabEvent<'_>,
    path: &str,
    is_polled: bool,
) -> Cause {
    if !matches!(event.text("/type"), "Fetch" | "XHR" | "Script" | "Document") {
        return Cause::Unimportant;
    }
    let method = event.text("/request/method");
    let stack = event.value("/initiator/stack");
    let fingerprint = fingerprint((method, path, stack));
    if !state.effects.follows_input(event.session) {
        return Cause::Page { fingerprint };
    }

    let is_habit = state.effects.is_habit(fingerprint) || (is_polled && method == "GET");
    let only_asks = matches!(method, "HEAD" | "OPTIONS") || method.len() > LONGEST_METHOD;
    if is_habit || only_asks || is_routine(stack) {
        return Cause::Unimportant;
    }
    match place_of(event, &state.address) {
        Some(place) => Cause::Step(OwnRequest {
            method: method.into(),
            place,
        }),
        None => Cause::Unimportant,
    }
}

/// How the request's address is shown. One that does none of the app's work has no place.
fn place_of(event: &TabEvent<'_>, page: &str) -> Option<String> {
    let url = Url::parse(event.text("/request/url")).ok()?;
    let sender = match event.text("/type") {
        "Document" => page,
        _ => event.text("/documentURL"),
    };
    let sender = Url::parse(sender).or_else(|_| Url::parse(page)).ok()?;

    let is_apps_own = registered_domain(&url) == registered_domain(&sender) || calls_an_api(event);
    let start = if url.origin() == sender.origin() {
        Position::BeforePath
    } else {
        Position::BeforeHost
    };
    let place = &url[start..Position::AfterPath];
    (is_apps_own && !TELEMETRY.is_match(place)).then(|| shorten(place))
}

/// Advertising and analytics avoid these methods and headers, which cost a further request.
fn calls_an_api(event: &TabEvent<'_>) -> bool {
    let mut headers = event
        .value("/request/headers")
        .as_object()
        .into_iter()
        .flatten();
    let is_api_header = |(name, value): (&String, &Value)| {
        let is_json = value.as_str().is_some_and(|value| value.contains("json"));
        name.eq_ignore_ascii_case("authorization") || is_json
    };
    !matches!(event.text("/request/method"), "GET" | "POST") || headers.any(is_api_header)
}

/// The cut falls between segments, because half a secret would no longer be recognised.
fn shorten(place: &str) -> String {
    if place.len() <= LONGEST_PLACE {
        return place.into();
    }
    let start = &place[..place.floor_char_boundary(LONGEST_PLACE)];
    let (kept, _) = start.rsplit_once('/').unwrap_or_default();
    format!("{kept}/…")
}
