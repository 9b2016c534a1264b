//! The Custom agent against servers that are as strict, and as busy, as real ones.

use std::convert::Infallible;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use axum::body::Body;
use axum::http::StatusCode;
use axum::response::IntoResponse;
use errand::hub::{Command, SessionCommand};
use errand::model::{Error, Server};
use errand::store::Settings;
use futures::{StreamExt, stream};
use serde_json::{Value, json};

use super::services::{REPLY, Service, signature, thought};
use super::{assert_holds, last_step, set};
use crate::support::{Inside, Model, RUNTIME, Site, json, wait_until};

const CHAT: &str = "/v1/chat/completions";
const RESPONSES: &str = "/v1/responses";

fn settings_for(site: &Site) -> String {
    format!("model.address = '{}'\nmodel.name = 'm'\n", site.url("/v1"))
}

fn server_at(site: &Site) -> Server {
    Server {
        base: site.url("/v1").parse().unwrap(),
        key: Some("sk-otter".into()),
        model: Settings::default().model,
        patience: Duration::from_secs(300),
    }
}

fn last_body(site: &Site, path: &str) -> String {
    site.requests(path).pop().unwrap().body
}

/// Does a task of two calls, and then goes on, both before and after a restart. It gives the last
/// request of the task, and the request after the restart.
fn work_with(service: Service, path: &str) -> (String, String) {
    let pages = Site::of(&[
        ("/0", "<p>Sea otters float on their backs."),
        ("/1", "<p>River otters slide down muddy banks."),
    ]);
    let server = service.start(&pages.url(""));
    let inside = Inside::new(&(pages.allowed() + &settings_for(&server)));
    let session = inside.converse("custom");

    assert_eq!(inside.turn(session, "Compare").details.as_str(), REPLY);
    let in_the_task = last_body(&server, path);
    assert_holds(&in_the_task, "on their backs");
    assert_holds(&in_the_task, "muddy banks");
    assert_eq!(inside.turn(session, "Sure?").details.as_str(), REPLY);

    let inside = inside.restart();
    assert_eq!(inside.turn(session, "Still?").details.as_str(), REPLY);
    let after_the_restart = last_body(&server, path);

    let trial = RUNTIME.block_on(server_at(&server).try_a_tool_call());
    assert_eq!(trial, Ok(()));
    assert_holds(&last_body(&server, path), "Sunny");
    (in_the_task, after_the_restart)
}

#[test]
fn open_ai_is_asked_through_the_responses_api() {
    for service in [Service::OpenAi, Service::OpenAiPro] {
        let (in_the_task, after_the_restart) = work_with(service, RESPONSES);
        assert_holds(&in_the_task, &signature("call_first"));
        assert_holds(&in_the_task, r#""store":false"#);
        assert_holds(&after_the_restart, &signature("reply"));
    }
}

#[test]
fn open_ai_without_the_responses_api_is_asked_not_to_reason() {
    work_with(Service::OpenAiGateway, CHAT);
}

#[test]
fn gemini_gets_its_signatures_back() {
    work_with(Service::Gemini, CHAT);
}

#[test]
fn deep_seek_gets_its_thoughts_back() {
    let (_, after_the_restart) = work_with(Service::DeepSeek, CHAT);
    assert_holds(&after_the_restart, &thought("reply"));
}

#[test]
fn open_router_gets_whole_signed_blocks_back() {
    let (_, after_the_restart) = work_with(Service::OpenRouter, CHAT);
    assert_holds(&after_the_restart, &signature("reply"));
}

#[test]
fn a_busy_ollama_is_asked_again_and_gets_its_thoughts_back() {
    let (in_the_task, _) = work_with(Service::Ollama, CHAT);
    assert_holds(&in_the_task, &thought("call_first"));
}

#[test]
fn a_conversation_moves_between_services_without_their_reasoning() {
    let services = [
        Service::OpenRouter,
        Service::DeepSeek,
        Service::OpenAi,
        Service::Gemini,
    ];
    let servers = services.map(|service| service.start(""));
    let inside = Inside::new(&settings_for(&servers[0]));
    let session = inside.converse("custom");
    for server in &servers {
        set(&inside, "model.address", &server.url("/v1"));
        assert_eq!(inside.turn(session, "Hello").details.as_str(), REPLY);
    }
    assert_eq!(last_body(&servers[3], CHAT).matches(REPLY).count(), 3);
}

#[test]
fn only_a_refusal_that_may_soon_pass_is_retried() {
    let cases = [
        (
            429,
            "0",
            "rate_limit_exceeded",
            4,
            "429 Too Many Requests. Why",
        ),
        (529, "0", "", 4, "529. Why"),
        (429, "3600", "", 1, "wait 3600 seconds"),
        (429, "0", "insufficient_quota", 1, "Why"),
        (401, "0", "", 1, "401 Unauthorized. Why"),
    ];
    for (status, wait, code, tries, words) in cases {
        let site = Site::new(move |_| {
            let body = json!([{"error": {"message": "Why", "code": code}}]);
            ([("retry-after", wait)], json(status, body)).into_response()
        });
        let answer = RUNTIME.block_on(server_at(&site).answer("", "Hello"));
        assert_holds(&answer.unwrap_err().to_string(), words);
        assert_eq!(site.requests(CHAT).len(), tries, "{status} {wait} {code}");
    }
}

#[test]
fn the_refusal_that_is_shown_is_the_one_with_the_cause() {
    let cause_shown = |status_of_responses: u16| {
        let site = Site::new(move |request| match request.path.as_str() {
            CHAT => json(404, json!({"error": {"message": "Chat", "param": "model"}})),
            _ => json(status_of_responses, json!({"error": "Responses"})),
        });
        match RUNTIME.block_on(server_at(&site).answer("", "Hello")) {
            Err(Error::Refused(refusal)) => refusal.message,
            other => panic!("{other:?}"),
        }
    };
    assert_eq!(cause_shown(404), "Chat");
    assert_eq!(cause_shown(400), "Responses");
}

#[test]
fn a_stopped_turn_stays_in_the_history_with_its_partial_reply() {
    let requests = AtomicUsize::new(0);
    let site = Site::new(move |_| {
        let event = |text| {
            format!(
                "data: {}\n\n",
                json!({"choices": [{"delta": {"content": text}}]})
            )
        };
        match requests.fetch_add(1, Ordering::SeqCst) {
            0 => {
                let start = stream::iter([Ok::<_, Infallible>(event("Once upon"))]);
                Body::from_stream(start.chain(stream::pending())).into_response()
            }
            // The second turn is stopped while it waits to try again.
            1 => (StatusCode::TOO_MANY_REQUESTS, [("retry-after", "60")]).into_response(),
            _ => (event("Fine.") + "data: [DONE]\n\n").into_response(),
        }
    });
    let inside = Inside::new(&settings_for(&site));
    let session = inside.converse("custom");
    let stop = || {
        inside.execute(Command::Session(session, SessionCommand::CancelTurn));
        inside.end_of_turn(session);
    };
    let history = || -> Vec<Value> {
        let request = site.requests(CHAT).pop().unwrap().json();
        request["messages"].as_array().unwrap()[1..].to_vec()
    };

    inside.say(session, "Tell a story");
    wait_until("the reply begins", || {
        last_step(&inside, session).details.as_str() == "Once upon"
    });
    stop();
    inside.say(session, "Sing");
    wait_until("it is refused", || site.requests(CHAT).len() == 2);
    stop();
    inside.turn(session, "Count");

    let stopped =
        "(Errand: The person stopped you here. Leave that request unless they ask for it again.)";
    let expected = [
        json!({"role": "user", "content": "Tell a story"}),
        json!({"role": "assistant", "content": "Once upon"}),
        json!({"role": "user", "content": format!("{stopped}\n\nSing\n\n{stopped}\n\nCount")}),
    ];
    assert_eq!(history(), expected);

    let inside = inside.restart();
    inside.turn(session, "Thanks");
    assert_eq!(history()[..3], expected);
    assert_eq!(history()[4]["content"], "Thanks");
}

#[test]
fn anthropic_lists_its_models_for_its_own_headers() {
    let site = Site::new(|request| {
        let is_right = request.header("x-api-key") == "sk-otter"
            && request.header("anthropic-version") == "2023-06-01"
            && request.header("authorization").is_empty();
        if is_right {
            return json(200, json!({"data": [{"id": "claude"}], "has_more": false}));
        }
        let error = json!({"type": "authentication_error", "message": "Invalid bearer token"});
        json(401, json!({"type": "error", "error": error}))
    });
    let models = RUNTIME.block_on(server_at(&site).models());
    assert_eq!(models.unwrap(), ["claude"]);
}

#[test]
fn a_model_that_calls_no_tool_fails_its_trial() {
    let model = Model::new(json!([]));
    let trial = RUNTIME.block_on(server_at(&model.site).try_a_tool_call());
    assert_eq!(trial, Err(Error::NoToolCall));
}
