//! Brings a tab's state up to date with each of its events.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use serde::Deserialize;
use serde_json::Value;
use tokio::time::Instant;
use url::Url;

use super::no_sign_in;
use super::state::{Load, Request, TabState};
use crate::browser::cdp::{Event, fetch, runtime};
use crate::browser::script::{self, Document, one_line};
use crate::browser::{Dialog, DialogKind, Error, ListOption, Picker, Tab};
use crate::guard::address::Endpoint;
use crate::guard::fields::Field;
use crate::guard::rules::ToolUse;

const MOST_REQUESTS: usize = 1_000;
const BACKGROUND_KEPT: usize = 64;
const LONGEST_LINE: usize = 1_000;

/// Events are read by field, so that one with a value that is new to us is not lost.
struct Params(Value);

impl Params {
    fn text(&self, pointer: &str) -> &str {
        self.0
            .pointer(pointer)
            .and_then(Value::as_str)
            .unwrap_or_default()
    }

    fn number(&self, pointer: &str) -> i64 {
        self.0
            .pointer(pointer)
            .and_then(Value::as_i64)
            .unwrap_or_default()
    }
}

impl Tab {
    pub(in crate::browser) fn handle_event(&self, session: &str, event: &Event<'_>) {
        if event.method == "Page.screencastFrame" {
            return self.shared.live.receive(self, event);
        }
        if event.method.ends_with("ExtraInfo") {
            return;
        }
        let Some(params) = event.read().map(Params) else {
            return;
        };
        let state = &mut *self.state.lock();
        match event.method.split_once('.').unwrap_or_default() {
            ("Page", name) => self.on_page(state, session, name, &params),
            ("Network", name) => self.on_network(state, name, &params),
            ("Runtime", name) => self.on_runtime(state, session, name, &params),
            ("Fetch", name) => self.on_fetch(state, session, name, &params),
            ("Target", "attachedToTarget") => {
                let channel = self.channel.to(params.text("/sessionId"));
                if params.text("/targetInfo/type") != "iframe" {
                    return channel.send(runtime::RunIfWaitingForDebugger {});
                }
                state
                    .frame_sessions
                    .insert(params.text("/sessionId").into());
                self.set_up(&channel);
            }
            ("Target", "detachedFromTarget") => {
                let ended = params.text("/sessionId");
                state.frame_sessions.remove(ended);
                state
                    .documents
                    .retain(|_, document| !document.channel.is(ended));
                self.channel.abandon(ended);
            }
            ("Inspector", "targetCrashed") if self.channel.is(session) => {
                state.end = Some(Error::Crashed)
            }
            ("Input", "dragIntercepted") => {
                state.dragged = serde_json::from_value(params.0["data"].clone()).ok()
            }
            _ => {}
        }
    }

    fn on_page(&self, state: &mut TabState, session: &str, name: &str, params: &Params) {
        let frame = params.text("/frameId");
        let top = frame == self.id;
        match name {
            "frameRequestedNavigation" if top && params.text("/disposition") == "currentTab" => {
                state.load.asked = Some(Instant::now())
            }
            "frameStartedNavigating"
                if top
                    && !params
                        .text("/navigationType")
                        .to_lowercase()
                        .contains("samedocument") =>
            {
                state.load.begin(params.text("/url"));
            }
            "frameNavigated" if params.text("/frame/id") == self.id => {
                self.on_new_page(state, params)
            }
            "navigatedWithinDocument" if top => {
                (state.load.asked, state.load.pending) = (None, None);
                self.readdress(state, params.text("/url").into());
            }
            "domContentEventFired" if self.channel.is(session) => state.load.parsed = true,
            "frameStoppedLoading" if top => {
                (state.load.pending, state.load.parsed) = (None, true);
            }
            "frameStartedLoading" | "frameRequestedNavigation"
                if !top && state.loading_frames.len() < MOST_REQUESTS =>
            {
                state.loading_frames.insert(frame.into(), Instant::now());
            }
            "frameDetached" if params.text("/reason") == "swap" => {}
            "frameStoppedLoading" | "frameDetached" | "navigatedWithinDocument" => {
                state.loading_frames.remove(frame);
            }
            "javascriptDialogOpening" => {
                let kind = match params.text("/type") {
                    "alert" => DialogKind::Alert,
                    "prompt" => DialogKind::Prompt,
                    "beforeunload" => DialogKind::Leave,
                    _ => DialogKind::Confirm,
                };
                state.dialog = Some(self.new_dialog(kind, params, params.text("/url")));
            }
            "javascriptDialogClosed" => state.dialog = None,
            "fileChooserOpened" => {
                state.chooser = Some((self.channel.to(session), params.number("/backendNodeId")));
                state.picker = self.stands_in().then(|| Picker::Files {
                    multiple: params.text("/mode") == "selectMultiple",
                });
            }
            _ => {}
        }
    }

    fn on_new_page(&self, state: &mut TabState, params: &Params) {
        let unreachable = params.text("/frame/unreachableUrl");
        let Load {
            pages,
            answer,
            failure,
            refusal,
            ..
        } = std::mem::take(&mut state.load);
        let (shows_error, challenged) = (
            !unreachable.is_empty(),
            answer.is_some_and(|(_, challenged)| challenged),
        );
        let (status, refusal) = (
            answer.map(|(status, _)| status),
            refusal.filter(|_| shows_error),
        );
        state.load = Load {
            pages: pages + 1,
            status,
            challenged,
            failure,
            shows_error,
            refusal,
            ..Load::default()
        };
        let address = [params.text("/frame/url"), params.text("/frame/urlFragment")].concat();
        self.readdress(
            state,
            if shows_error {
                unreachable.into()
            } else {
                address
            },
        );
        state.picker = None;
        state.title.clear();
        state.console.clear();
        state.requests.retain(|_, request| request.is_page);
        state.loading_frames.clear();
        state.background.clear();
        (
            state.reading,
            state.seen,
            state.projection,
            state.chooser,
            state.frozen,
        ) = (None, None, None, None, false);
    }

    fn readdress(&self, state: &mut TabState, address: String) {
        self.shared.session.secrets.learn_from_address(&address);
        state.address = one_line(&address, 4_000);
    }

    fn new_dialog(&self, kind: DialogKind, params: &Params, address: &str) -> Dialog {
        let (message, suggestion) = (
            one_line(params.text("/message"), 600),
            one_line(params.text("/defaultPrompt"), 600),
        );
        Dialog {
            kind,
            message,
            suggestion,
            address: address.into(),
            tab: self.id.clone(),
            opened: Instant::now(),
        }
    }

    fn on_network(&self, state: &mut TabState, name: &str, params: &Params) {
        let id = params.text("/requestId");
        if name == "requestWillBeSent" {
            return self.on_request(state, id, params);
        }
        let Some(request) = state.requests.get_mut(id) else {
            return;
        };
        let (line, is_page) = (request.line.clone(), request.is_page);
        match name {
            "dataReceived" => request.last_heard = Some(Instant::now()),
            "responseReceived" => {
                request.last_heard = Some(Instant::now());
                request.matters &= params.text("/response/mimeType") != "text/event-stream";
                let status = u16::try_from(params.number("/response/status")).unwrap_or_default();
                if is_page {
                    let headers = params
                        .0
                        .pointer("/response/headers")
                        .and_then(Value::as_object);
                    let challenged = headers.into_iter().flatten().any(|(name, _)| {
                        ["cf-mitigated", "x-amzn-waf-action"].contains(&&*name.to_lowercase())
                    });
                    state.load.answer = Some((status, challenged));
                } else if status >= 400 {
                    state.log(format!("failed: {line} answered {status}"));
                }
            }
            "loadingFinished" | "loadingFailed" => {
                if state
                    .requests
                    .remove(id)
                    .is_some_and(|request| request.matters && !request.is_page)
                {
                    state.last_answer = Some(Instant::now());
                }
                match params.text("/errorText").trim_start_matches("net::") {
                    "" => {}
                    cause if is_page => state.load.failure = Some(cause.into()),
                    "ERR_ABORTED" => {}
                    cause => state.log(format!(
                        "failed: {line} {cause} {}",
                        params.text("/corsErrorStatus/corsError")
                    )),
                }
            }
            _ => {}
        }
    }

    fn on_request(&self, state: &mut TabState, id: &str, params: &Params) {
        let (address, kind) = (params.text("/request/url"), params.text("/type"));
        let is_page = kind == "Document" && params.text("/frameId") == self.id;
        if !address.starts_with("http") || (state.requests.len() >= MOST_REQUESTS && !is_page) {
            return;
        }
        if is_page {
            state.requests.retain(|_, request| !request.is_page);
            state.load.begin(address);
        }
        let path = one_line(address.split('?').next().unwrap_or_default(), LONGEST_LINE);
        let started = Instant::now();
        let polls = state
            .background
            .iter()
            .filter(|(at, polled)| *polled == path && at.elapsed().as_secs() < 30)
            .count()
            >= 2
            || state
                .requests
                .values()
                .any(|other| other.path == path && !other.matters);
        let matters =
            state.stepping && !polls && matches!(kind, "Fetch" | "XHR" | "Script" | "Stylesheet");
        if !state.stepping && matches!(kind, "Fetch" | "XHR") {
            state.background.truncate(BACKGROUND_KEPT);
            state.background.push_front((started, path.clone()));
        }
        let line = format!(
            "{} {}",
            params.text("/request/method"),
            one_line(address, LONGEST_LINE)
        );
        state.requests.insert(
            id.into(),
            Request {
                line,
                path,
                is_page,
                matters,
                started,
                last_heard: None,
            },
        );
    }

    fn on_runtime(&self, state: &mut TabState, session: &str, name: &str, params: &Params) {
        match name {
            "executionContextCreated" if params.text("/context/name") == script::WORLD => {
                let document = Document::new(
                    self.channel.to(session),
                    params.number("/context/id"),
                    params.text("/context/uniqueId"),
                );
                if self.stands_in() {
                    document.run("errand.standIn(true)".into());
                }
                state.documents.insert(
                    params.text("/context/auxData/frameId").into(),
                    Arc::new(document),
                );
            }
            "executionContextDestroyed" => state.documents.retain(|_, document| {
                document.unique_id != params.text("/executionContextUniqueId")
            }),
            "executionContextsCleared" => state
                .documents
                .retain(|_, document| !document.channel.is(session)),
            "bindingCalled" => self.on_report(state, session, params),
            // What the person does stays theirs, and pages log keys and forms.
            _ if self.shared.person_drives.load(Ordering::SeqCst) => {}
            "consoleAPICalled" => {
                let arguments: Vec<_> = params.0["args"]
                    .as_array()
                    .into_iter()
                    .flatten()
                    .map(show_logged)
                    .collect();
                state.log(format!(
                    "{}: {}",
                    params.text("/type"),
                    one_line(&arguments.join(" "), LONGEST_LINE)
                ));
            }
            "exceptionThrown" => {
                let thrown = params
                    .0
                    .pointer("/exceptionDetails/exception")
                    .map_or_else(|| params.text("/exceptionDetails/text").into(), show_logged);
                state.log(format!("uncaught: {}", one_line(&thrown, LONGEST_LINE)));
            }
            _ => {}
        }
    }

    fn on_report(&self, state: &mut TabState, session: &str, params: &Params) {
        #[derive(Deserialize)]
        #[serde(untagged)]
        enum Report {
            Field { field: Field, typing: bool },
            Title { title: String },
            List { options: Vec<ListOption> },
            Copied { copied: String },
            Download { download: bool },
        }
        let secrets = &self.shared.session.secrets;
        match serde_json::from_str(params.text("/payload")) {
            Ok(Report::Download { download }) => state.download_asked = download.then(Instant::now),
            Ok(Report::Copied { copied }) => state.copied = Some(copied),
            Ok(Report::List { options }) => {
                let sender = state
                    .documents
                    .values()
                    .find(|document| document.is(session, params.number("/executionContextId")));
                (state.list_in, state.picker) = (
                    sender.map(Arc::downgrade).unwrap_or_default(),
                    Some(Picker::List(options.into())),
                );
            }
            Ok(Report::Title { title }) => state.retitle(&title),
            Ok(Report::Field {
                field,
                typing: true,
            }) => secrets.learn_draft(&field.value),
            Ok(Report::Field { field, .. }) if field.is_hidden() => secrets.learn(&field.value),
            _ => {}
        }
    }

    fn on_fetch(&self, state: &mut TabState, session: &str, name: &str, params: &Params) {
        let (channel, id, address) = (
            self.channel.to(session),
            params.text("/requestId").to_owned(),
            params.text("/request/url"),
        );
        let is_page =
            params.text("/resourceType") == "Document" && params.text("/frameId") == self.id;
        if name == "authRequired" {
            // Only the page itself may ask: a picture or a frame that does is more likely to be phishing.
            if !is_page || state.dialog.is_some() {
                return channel.send(no_sign_in(id));
            }
            state.dialog =
                Some(self.new_dialog(DialogKind::SignIn { request: id }, params, address));
            return;
        }
        let rules = self.shared.session.rules.borrow();
        let verdict = Url::parse(address)
            .ok()
            .and_then(|url| Some((Endpoint::of(&url)?, url)))
            .map_or(Ok(()), |(endpoint, url)| {
                if !is_page {
                    return rules.check_name(&endpoint);
                }
                let wanted = ToolUse::of("browser_open", Some(&url));
                let from = state
                    .last_requested
                    .replace(url)
                    .filter(|_| !params.text("/redirectedRequestId").is_empty());
                rules.check_page(&endpoint)?;
                Ok(from.map_or_else(
                    || rules.rule_set.judge(&wanted),
                    |from| rules.rule_set.judge_redirect(&from, &wanted),
                )?)
            });
        match verdict {
            Ok(()) => channel.send(fetch::ContinueRequest { request_id: id }),
            Err(refusal) => {
                channel.send(fetch::FailRequest {
                    request_id: id,
                    error_reason: fetch::ErrorReason::BlockedByClient,
                });
                if is_page {
                    state.load.refusal = Some(refusal);
                }
            }
        }
    }
}

impl Load {
    pub(in crate::browser) fn begin(&mut self, address: &str) {
        self.pending = Some(address.into());
        (self.asked, self.answer, self.became_download, self.stayed) = (None, None, false, false);
    }
}

/// A value as a console shows it.
fn show_logged(object: &Value) -> String {
    let text = |value: &Value| {
        value
            .as_str()
            .map_or_else(|| value.to_string(), str::to_owned)
    };
    match (
        &object["value"],
        object
            .pointer("/preview/properties")
            .and_then(Value::as_array),
    ) {
        (Value::Null, Some(properties)) if object["subtype"] != "error" => {
            let shown: Vec<_> = properties
                .iter()
                .map(|property| {
                    format!("{}: {}", text(&property["name"]), text(&property["value"]))
                })
                .collect();
            format!("{{{}}}", shown.join(", "))
        }
        (Value::Null, _) => text(
            [&object["description"], &object["subtype"], &object["type"]]
                .into_iter()
                .find(|part| !part.is_null())
                .unwrap_or(object),
        ),
        (value, _) => text(value),
    }
}
