//! The Custom agent, and the helper model.

use std::net::TcpListener;

use errand::browser::PersonInput;
use errand::hub::{BrowserCommand, BrowserId, Choice, Command, SessionCommand, SessionId, kinds};
use errand::keys::Key;
use errand::markdown::{Block, Document, Inline};
use errand::store::conversation::{Research, kind};
use errand::store::history::Status;
use serde_json::json;

use super::{assert_holds, can_retry, last_step, set};
use crate::support::{Inside, Model, RUNTIME, Site, pause, searxng, until, wait_until};

const ARTICLE: &str = "<title>Otter facts</title><article><p>\
    Sea otters have the densest fur of any animal, and they hold hands while they sleep.</article>";
const LOGIN: &str = "<title>Log in</title><form action=/club method=post>\
    <input type=password name=p aria-label=Password autofocus></form>";
const PASSWORD: &str = "heron-4471";
const CHAT_PATH: &str = "/v1/chat/completions";

/// The person takes over, sends the password, and hands back.
fn log_in(inside: &Inside, session: SessionId, site: &Site) {
    let command = |command| inside.execute(Command::Browser(BrowserId::main(session), command));
    let enter = PersonInput::Key {
        key: Key::Enter,
        down: true,
        modifiers: Vec::new(),
    };
    command(BrowserCommand::TakeOver(None));
    command(BrowserCommand::Input(PersonInput::Text(PASSWORD.into())));
    command(BrowserCommand::Input(enter));
    wait_until("the login is sent", || {
        site.requests("/club")
            .iter()
            .any(|request| request.field("p") == PASSWORD)
    });
    command(BrowserCommand::HandBack);
}

/// The addresses behind each chip in a document of one paragraph.
fn chips(document: &Document) -> Vec<Vec<String>> {
    let [Block::Paragraph { inlines }] = &document.blocks[..] else {
        panic!("{document:?}")
    };
    let mut chips = Vec::new();
    for inline in inlines {
        if let Inline::Chip { sources, .. } = inline {
            chips.push(
                sources
                    .iter()
                    .map(|source| source.address.clone())
                    .collect(),
            );
        }
    }
    chips
}

#[test]
fn the_custom_agent_searches_reads_hands_over_a_login_and_cites() {
    let site = Site::of(&[
        ("/facts", ARTICLE),
        ("/login", LOGIN),
        ("/club", "<title>Club</title>We have 41 members."),
    ]);
    let facts = site.url("/facts");
    let club = site.url("/club");
    let other = site.url("/other");
    let search = searxng(vec![
        ("Otter facts".into(), facts.clone()),
        ("Uncited".into(), other.clone()),
    ]);
    let cited_reply = format!(
        "Their fur is dense [1]. The club has 41 members [1][2], and `list[1]` is code.\n\n\
         Sources:\n[1] Otter facts - {facts}\n[2] Club - {club}\n[3] Uncited - {other}"
    );
    let model = Model::new(json!([
        ["web_search", {"query": "otters"}],
        ["web_read", {"url": facts}],
        ["browser_open", {"url": site.url("/login")}],
        ["browser_handover", {"reason": "Please log in."}],
        "I am waiting for you.",
        ["browser_look", {}],
        cited_reply,
    ]));
    let inside =
        Inside::new(&(site.allowed() + &search.as_provider("searxng") + &model.settings("model")));
    let session = inside.converse("custom");

    let first = inside.turn(session, "Tell me about the otter club");
    assert_eq!(first.details.as_str(), "I am waiting for you.");
    assert_holds(&model.last_heard(), "densest fur");

    log_in(&inside, session, &site);
    let answer = until("the agent goes on", || {
        let step = last_step(&inside, session);
        let is_the_answer = step.details.as_str().contains("is code");
        (is_the_answer && step.status() == Status::Done).then_some(step)
    });
    let heard = model.last_heard();
    assert_holds(&heard, "The person pressed Done");
    assert_holds(&heard, "41 members");
    assert!(!heard.contains(PASSWORD), "{heard}");

    let document = answer.document();
    assert_eq!(chips(&document), [vec![facts.clone()], vec![facts, club]]);
    let titles: Vec<_> = document
        .sources
        .iter()
        .map(|source| &source.title)
        .collect();
    assert_eq!(titles, ["Otter facts", "Club"]);

    let inside = inside.restart();
    let found = RUNTIME.block_on(inside.hub.conversations_with("DENSE members"));
    assert_eq!(found, [session]);
    inside.turn(session, "And in winter?");
    assert_holds(&model.last_heard(), "Their fur is dense");
}

#[test]
fn a_research_budget_runs_out_and_the_agent_is_told_to_write_up() {
    let site = Site::of(&[("/", ARTICLE)]);
    let search = searxng(vec![("Otters".into(), "https://example.org/".into())]);
    let model = Model::new(json!([
        ["web_search", {"query": "a"}],
        ["web_search", {"query": "b"}],
        ["web_read", {"url": site.url("/")}],
        ["web_read", {"url": site.url("/second")}],
    ]));
    let inside =
        Inside::new(&(site.allowed() + &search.as_provider("searxng") + &model.settings("model")));
    let session = inside.converse("custom");
    let budget = SessionCommand::SetResearch(Some(Research::of(1, 1)));
    inside.execute(Command::Session(session, budget));

    inside.turn(session, "Research otters");
    let advice = "is used up. Do not look for another way: write up";
    assert_eq!(model.last_heard().matches(advice).count(), 2);
    for request in search.requests("/search") {
        assert_eq!(request.field("q"), "a");
    }
    assert!(site.requests("/second").is_empty());
    let research = inside.hub.conversation(session).unwrap().research.unwrap();
    assert_eq!(research.searches.used, 1);
    assert_eq!(research.reads.used, 1);
}

#[test]
fn a_model_that_is_cut_off_or_down_gives_a_line_and_a_retry_that_loses_nothing() {
    let model = Model::new(json!([null, "Whole."]));
    let inside = Inside::new(&model.settings("model"));
    let session = inside.converse("custom");
    let retry = || {
        assert!(can_retry(&inside, session));
        inside.execute(Command::Session(session, SessionCommand::Retry));
        inside.end_of_turn(session)
    };

    let notice = inside.turn(session, "First question");
    assert_eq!(
        notice.details.as_str(),
        "The model server cut its answer off."
    );
    assert_eq!(retry().details.as_str(), "Whole.");
    assert!(!can_retry(&inside, session));
    assert_eq!(model.last_heard().matches("First question").count(), 1);

    let closed_port = TcpListener::bind("127.0.0.1:0")
        .unwrap()
        .local_addr()
        .unwrap();
    set(&inside, "model.address", &format!("http://{closed_port}"));
    let notice = inside.turn(session, "Second question");
    assert_holds(notice.details.as_str(), "could not be reached");

    set(&inside, "model.address", &model.site.url(CHAT_PATH));
    assert_eq!(retry().tool, kind::REPLY);
    assert_holds(&model.last_heard(), "Second question");
}

#[test]
fn bad_arguments_go_back_to_the_model_and_a_turn_has_a_bound() {
    let model = Model::new(json!([
        ["web_read", "{broken"],
        ["web_read", {}],
        ["shell", {"command": "ls"}],
        ["wait_for_person", {}],
    ]));
    let inside = Inside::new(&(model.settings("model") + "agents.max_steps = 4"));

    let notice = inside.turn(inside.converse("custom"), "Go");
    assert_holds(notice.details.as_str(), "has had 4 steps");
    for complaint in ["not a JSON object", "url", "no tool"] {
        assert_holds(&model.last_heard(), complaint);
    }
}

#[test]
fn the_browser_switch_asks_and_only_a_model_that_sees_gets_pictures() {
    let site = Site::of(&[("/", ARTICLE)]);
    let open = json!(["browser_open", {"url": site.url("/")}]);
    let screenshot = json!(["browser_screenshot", {}]);
    let model = Model::new(json!([
        open,
        "I need the browser.",
        open,
        screenshot,
        "Seen."
    ]));
    let inside = Inside::new(&(site.allowed() + &model.settings("model")));
    let session = inside.converse("custom");
    inside.execute(Command::Session(
        session,
        SessionCommand::SwitchBrowser { on: false },
    ));

    inside.turn(session, "Look");
    let ask = inside.ask();
    assert_eq!(ask.question, kinds::BrowserSwitch.into());
    assert!(site.requests("/").is_empty());

    inside.press(&ask, Choice::Yes);
    wait_until("the agent goes on", || {
        last_step(&inside, session).details.as_str() == "Seen."
    });
    assert_holds(&model.last_heard(), "you cannot see images");
    assert!(!model.last_heard().contains("image_url"));

    set(&inside, "model.sees_images", "yes");
    model.then(json!([screenshot]));
    inside.turn(session, "Again");
    assert_holds(&model.last_heard(), "data:image/jpeg");
}

#[test]
fn the_helper_model_answers_from_a_long_page() {
    let filler = "<p>Gulls circle over the harbour wall all day long.".repeat(300);
    let site = Site::of(&[("/", &format!("{filler}<p>The ferry leaves at 9:40."))]);
    let helper = Model::new(json!([]));
    let inside = Inside::new(&site.allowed());
    let session = inside.session("agent");
    let question = json!({"question": "When does the ferry leave?"});
    let look = || inside.call(session, "browser_look", question.clone());

    inside.call(session, "browser_open", json!({"url": site.url("/")}));
    look().says("9:40").lacks("helper");

    inside
        .home
        .write_settings(&(site.allowed() + &helper.settings("helper")));
    assert_eq!(look().says("A helper model answered").page(), "Fine.");
    assert_holds(&helper.site.requests(CHAT_PATH)[0].body, "9:40");
}

#[test]
fn read_aloud_sends_only_the_prose() {
    let reply = "# Otters\n\nThey **float** [1].\n\n```\nlet code = 1;\n```\n\n\
                 | a |\n|---|\n| b |\n\n[1] Facts - http://127.0.0.1:9/facts";
    let model = Model::new(json!([reply]));
    let inside = Inside::new(&model.settings("model"));
    let spoken = inside.home.folder().join("spoken");
    set(
        &inside,
        "general.speech_command",
        &format!("tee {}", spoken.display()),
    );

    let step = inside.turn(inside.converse("custom"), "Speak");
    inside.execute(Command::ReadAloud(step));
    wait_until("it has spoken", || inside.hub.snapshot().speaking.is_none());
    assert_eq!(
        std::fs::read_to_string(spoken).unwrap(),
        "Otters\nThey float."
    );
}

#[test]
fn a_no_does_not_restart_a_stopped_agent_and_an_unseen_site_is_not_asked_for_its_icon() {
    let unseen = Site::of(&[]);
    let not_allowed = Site::of(&[]);
    let model = Model::new(json!([
        ["web_read", {"url": not_allowed.url("/")}],
        format!("So it is [1].\n\n[1] Made up - {}", unseen.url("/")),
    ]));
    let inside = Inside::new(&(unseen.allowed() + &model.settings("model")));
    let session = inside.converse("custom");
    assert_eq!(inside.turn(session, "Read it").document().sources.len(), 1);

    inside.execute(Command::Stop);
    inside.press(&inside.ask(), Choice::No);
    assert!(
        RUNTIME
            .block_on(inside.hub.icon(&unseen.url("/")))
            .is_none()
    );
    assert_eq!(unseen.connections(), 0);
    pause(300);
    assert_eq!(model.site.requests(CHAT_PATH).len(), 2);
}
