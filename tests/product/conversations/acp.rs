//! Agents that speak ACP: a real one, and scripts that misbehave.

use errand::hub::{Choice, Command, Question, SessionCommand, SessionId};
use errand::store::conversation::kind;
use errand::store::history::Status;
use serde_json::json;

use super::messages::{file, picture, send};
use super::{assert_holds, can_retry, last_step, set};
use crate::support::{Inside, Model, Site, wait_until};

const CLUB: &str = "<title>Club</title>\
    <button onclick=\"fetch('/joined');this.after('You are in.')\">Join</button>";

/// A script that answers the first request with the error for being signed out.
const REFUSES: &str = r#"read line
id=${line#*'"id":'}
echo "{\"jsonrpc\":\"2.0\",\"id\":${id%%,*},\"error\":{\"code\":-32000,\"message\":\"No\"}}"
wait"#;

fn converse_with(inside: &Inside, command: &str) -> SessionId {
    set(inside, "agents.commands", &json!([command]).to_string());
    inside.converse(command)
}

fn is_running(pattern: &str) -> bool {
    let found = std::process::Command::new("pgrep")
        .args(["-f", pattern])
        .output();
    found.unwrap().status.success()
}

/// The command for an OpenCode that uses the scripted model, and whose other traffic ends at
/// `site`.
fn opencode(inside: &Inside, model: &Model, site: &Site) -> String {
    let provider = json!({
        "npm": "@ai-sdk/openai-compatible",
        "options": {"baseURL": model.site.url("/v1"), "apiKey": "x"},
        "models": {"m": {"modalities": {"input": ["text", "image"], "output": ["text"]}}},
    });
    let configuration =
        json!({"model": "mock/m", "provider": {"mock": provider}, "permission": {"bash": "ask"}});
    let home = inside.home.data().join("opencode").display().to_string();
    let dead_end = site.url("");
    let script = format!(
        "exec env -i PATH=\"$PATH\" HOME={home} \
         HTTPS_PROXY={dead_end} npm_config_registry={dead_end} NO_PROXY=127.0.0.1 \
         OPENCODE_DISABLE_MODELS_FETCH=1 OPENCODE_DISABLE_AUTOUPDATE=1 \
         OPENCODE_CONFIG_CONTENT='{configuration}' opencode \"$@\""
    );
    format!("{} acp", inside.home.script("opencode", &script))
}

#[test]
fn opencode_does_a_browser_task_asks_permission_is_cancelled_and_resumes() {
    let site = Site::of(&[("/", CLUB)]);
    let long_wait = json!({"action": "wait", "text": "Never there", "amount": 30});
    let model = Model::new(json!([
        ["errand_browser_open", {"url": site.url("/")}],
        ["errand_browser_act", {"steps": [{"action": "click", "name": "Join"}]}],
        ["bash", {"command": "echo joined > note.txt", "description": "Write a note"}],
        "You have joined.",
        ["errand_browser_act", {"steps": [long_wait]}],
    ]));
    let inside = Inside::new(&site.allowed());
    let session = converse_with(&inside, &opencode(&inside, &model, &site));
    let note = inside.home.folder().join("note.txt");

    inside.say(session, "Join the club");
    let ask = inside.ask();
    let Question::Permission(permission) = &ask.question else {
        panic!("{ask:?}")
    };
    assert_holds(&permission.what, "echo joined");
    assert_eq!(site.requests("/joined").len(), 1);
    assert!(!note.exists());

    inside.press(&ask, Choice::Yes);
    assert_eq!(
        inside.end_of_turn(session).details.as_str(),
        "You have joined."
    );
    assert!(note.exists());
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

    inside.say(session, "Now wait");
    wait_until("it waits", || {
        let step = last_step(&inside, session);
        step.tool == "browser_act" && step.status() == Status::Running
    });
    inside.execute(Command::Stop);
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
    // A recap has no tool's reply, so this can only be from the agent's own history.
    assert_holds(&model.last_heard(), "You are in.");
}

#[test]
fn an_agent_that_crashes_hangs_or_sends_nonsense_gives_a_line_and_leaves_no_process() {
    let inside = Inside::new("agents.timeout = 2");
    let helper = inside.home.script("helper", "sleep 600");
    for (name, script, notice) in [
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
        ("opencode", REFUSES, "signed out. Run `opencode auth login`"),
    ] {
        let program = inside
            .home
            .script(name, &format!("{helper} >/dev/null 2>&1 &\n{script}"));
        let session = converse_with(&inside, &program);

        let last = inside.turn(session, "Hello");
        assert_holds(last.details.as_str(), notice);
        assert_eq!(last.status(), Status::Failed);
        assert!(can_retry(&inside, session));
        assert_eq!(inside.steps(session)[0].details.as_str(), "Hello");
        wait_until("what it started has ended", || !is_running(&helper));
    }

    let last = inside.turn(converse_with(&inside, "no-such-agent --acp"), "Hello");
    assert_holds(last.details.as_str(), "There is no program no-such-agent");
}

#[test]
fn opencode_gets_attachments_and_forgets_a_reply_that_is_tried_again() {
    let (site, model) = (
        Site::of(&[]),
        Model::new(json!(["Kept.", "Forgotten.", "Anew."])),
    );
    let inside = Inside::new("");
    let session = converse_with(&inside, &opencode(&inside, &model, &site));
    inside.turn(session, "Hello");
    send(
        &inside,
        session,
        "Look",
        vec![picture("a b.png", 40), file("notes ä.txt", "Sow in May")],
    );
    assert_holds(&model.last_heard(), "data:image/png");
    assert_holds(&model.last_heard(), "Sow in May");

    inside.execute(Command::Session(session, SessionCommand::TryAgain));
    assert_eq!(inside.end_of_turn(session).details.as_str(), "Anew.");
    let heard = model.last_heard();
    assert_holds(&heard, "Kept.");
    assert_holds(&heard, "data:image/png");
    assert!(!heard.contains("Forgotten."), "{heard}");
}
