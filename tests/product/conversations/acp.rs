use std::process::Command;

use errand::hub::{Answer, Question};
use errand::store::conversation::kind;
use errand::store::history::Status;
use serde_json::json;

use crate::support::{Inside, Model, Site, wait_until};

fn add_agent(inside: &Inside, command: &str) -> errand::hub::SessionId {
    inside
        .hub
        .set("agents.commands", &json!([command]).to_string())
        .unwrap();
    inside.converse(command)
}

fn is_running(pattern: &str) -> bool {
    Command::new("pgrep")
        .args(["-f", pattern])
        .output()
        .unwrap()
        .status
        .success()
}

#[test]
fn opencode_does_a_browser_task_asks_permission_is_cancelled_and_resumes() {
    let site = Site::of(&[(
        "/",
        "<title>Club</title><button onclick=\"fetch('/joined');this.after('You are in.')\">Join</button>",
    )]);
    let model = Model::new(json!([
        ["errand_browser_open", {"url": site.url("/")}],
        ["errand_browser_act", {"steps": [{"action": "click", "name": "Join"}]}],
        ["bash", {"command": "echo joined > note.txt", "description": "Write a note"}],
        "You have joined.",
        ["errand_browser_act", {"steps": [{"action": "wait", "text": "Never there", "amount": 30}]}],
    ]));
    let inside = Inside::new(&site.allowed());
    let provider = json!({"npm": "@ai-sdk/openai-compatible", "options": {"baseURL": model.site.url("/v1"), "apiKey": "x"}, "models": {"m": {}}});
    let configuration =
        json!({"model": "mock/m", "provider": {"mock": provider}, "permission": {"bash": "ask"}});
    let (own, nowhere) = (
        inside.home.data().join("opencode").display().to_string(),
        site.url(""),
    );
    let lines = format!(
        "exec env -i PATH=\"$PATH\" HOME={own} HTTPS_PROXY={nowhere} npm_config_registry={nowhere} NO_PROXY=127.0.0.1 OPENCODE_DISABLE_MODELS_FETCH=1 \
         OPENCODE_DISABLE_AUTOUPDATE=1 OPENCODE_CONFIG_CONTENT='{configuration}' opencode \"$@\""
    );
    let session = add_agent(
        &inside,
        &format!("{} acp", inside.home.script("opencode", &lines)),
    );

    inside.hub.say(session, "Join the club").unwrap();
    let ask = inside.ask();
    assert!(
        matches!(&ask.question, Question::Permission { what, .. } if what.contains("echo joined")),
        "{ask:?}"
    );
    assert!(site.requests("/joined").len() == 1 && !inside.home.folder().join("note.txt").exists());
    inside.hub.answer(ask.id, Answer::Yes).unwrap();
    assert_eq!(
        inside.end_of_turn(session).details.as_str(),
        "You have joined."
    );
    assert!(inside.home.folder().join("note.txt").exists());
    let tools: Vec<_> = inside
        .steps(session)
        .into_iter()
        .map(|step| step.tool)
        .collect();
    assert_eq!(
        tools,
        [
            kind::PERSON,
            "browser_open",
            "browser_act",
            kind::OWN_TOOL,
            kind::REPLY
        ]
    );

    inside.hub.say(session, "Now wait").unwrap();
    wait_until("it waits", || {
        inside
            .steps(session)
            .pop()
            .is_some_and(|step| step.tool == "browser_act" && step.status == Status::Running)
    });
    inside.hub.stop();
    assert_eq!(
        inside.end_of_turn(session).details.as_str(),
        "You stopped it."
    );

    let inside = inside.restart();
    model.then(json!(["I remember."]));
    assert_eq!(
        inside.turn(session, "What did you do?").details.as_str(),
        "I remember."
    );
    assert!(
        model.last_heard().contains("You are in."),
        "only its own history has a tool's answer"
    );
}

#[test]
fn an_agent_that_crashes_hangs_or_sends_nonsense_gives_a_line_and_leaves_no_process() {
    let inside = Inside::new("agents.timeout = 2");
    let helper = inside.home.script("helper", "sleep 600");
    let refusal = r#"read line; id=${line#*'"id":'}; echo "{\"jsonrpc\":\"2.0\",\"id\":${id%%,*},\"error\":{\"code\":-32000,\"message\":\"No\"}}"; wait"#;
    for (name, lines, said) in [
        (
            "crashes",
            "echo 'out of memory' >&2; exit 3",
            "ended unexpectedly (exit code 3). out of memory",
        ),
        ("hangs", "wait", "said nothing for 2 seconds"),
        (
            "babbles",
            "yes gibberish",
            "is not ACP, and was ended: gibberish",
        ),
        ("opencode", refusal, "signed out. Run `opencode auth login`"),
    ] {
        let session = add_agent(
            &inside,
            &inside
                .home
                .script(name, &format!("{helper} >/dev/null 2>&1 &\n{lines}")),
        );
        let last = inside.turn(session, "Hello");
        assert!(
            last.status == Status::Failed && last.details.as_str().contains(said),
            "{name}: {}",
            last.details
        );
        assert!(inside.hub.snapshot().session(session).unwrap().can_retry());
        assert_eq!(inside.steps(session)[0].details.as_str(), "Hello");
        wait_until("what it started has ended", || !is_running(&helper));
    }
    assert!(
        inside
            .turn(add_agent(&inside, "no-such-agent --acp"), "Hello")
            .details
            .as_str()
            .contains("There is no program no-such-agent")
    );
}
