use errand::browser::PersonInput;
use errand::hub::{Answer, BrowserId, Driver, Question};
use errand::keys::Key;
use errand::markdown::{Block, Inline};
use errand::store::conversation::{Research, kind};
use errand::store::history::Status;
use serde_json::json;

use crate::support::{Inside, Model, RUNTIME, Site, searxng, until, wait_until};

const ARTICLE: &str = "<title>Otter facts</title><article><p>Sea otters have the densest fur of any animal, and they hold hands while they sleep.</article>";

#[test]
fn the_custom_agent_searches_reads_hands_over_a_login_and_cites() {
    let login = "<title>Log in</title><form action=/club method=post><input type=password name=p aria-label=Password autofocus></form>";
    let site = Site::of(&[
        ("/facts", ARTICLE),
        ("/login", login),
        ("/club", "<title>Club</title>We have 41 members."),
    ]);
    let [facts, club, other] = ["/facts", "/club", "/other"].map(|path| site.url(path));
    let search = searxng(vec![
        ("Otter facts".into(), facts.clone()),
        ("Uncited".into(), other.clone()),
    ]);
    let model = Model::new(json!([
        ["web_search", {"query": "otters"}],
        ["web_read", {"url": facts}],
        ["browser_open", {"url": site.url("/login")}],
        ["browser_handover", {"reason": "Please log in."}],
        "I am waiting for you.",
        ["browser_look", {}],
        format!("Their fur is dense [1]. The club has 41 members [1][2], and `list[1]` is code.\n\nSources:\n[1] Otter facts - {facts}\n[2] Club - {club}\n[3] Uncited - {other}"),
    ]));
    let inside =
        Inside::new(&(site.allowed() + &search.as_provider("searxng") + &model.settings("model")));
    let session = inside.converse("custom");
    assert_eq!(
        inside
            .turn(session, "Tell me about the otter club")
            .details
            .as_str(),
        "I am waiting for you."
    );
    assert!(model.last_heard().contains("densest fur"));

    let browser = BrowserId {
        session,
        name: String::new(),
    };
    inside.hub.take_over(&browser, Driver::Window, None);
    inside.hub.drive(
        &browser,
        &Driver::Window,
        PersonInput::Text("heron-4471".into()),
    );
    inside.hub.drive(
        &browser,
        &Driver::Window,
        PersonInput::Key {
            key: Key::Enter,
            down: true,
            modifiers: Vec::new(),
        },
    );
    wait_until("the login is sent", || {
        site.requests("/club")
            .iter()
            .any(|request| request.field("p") == "heron-4471")
    });
    inside.hub.hand_back(&browser).unwrap();

    let answer = until("the agent goes on", || {
        inside
            .steps(session)
            .pop()
            .filter(|step| step.status == Status::Done && step.details.as_str().contains("is code"))
    });
    let heard = model.last_heard();
    assert!(
        heard.contains("The person pressed Done")
            && heard.contains("41 members")
            && !heard.contains("heron-4471"),
        "{heard}"
    );
    let document = answer.document();
    let [Block::Paragraph { inlines }] = &document.blocks[..] else {
        panic!("{document:?}")
    };
    let chip = |inline: &Inline| {
        if let Inline::Chip { sources, .. } = inline {
            Some(
                sources
                    .iter()
                    .map(|source| source.address.clone())
                    .collect::<Vec<_>>(),
            )
        } else {
            None
        }
    };
    assert_eq!(
        inlines.iter().filter_map(chip).collect::<Vec<_>>(),
        [vec![facts.clone()], vec![facts, club]]
    );
    assert_eq!(
        document
            .sources
            .iter()
            .map(|source| &*source.title)
            .collect::<Vec<_>>(),
        ["Otter facts", "Club"]
    );

    let inside = inside.restart();
    assert_eq!(
        RUNTIME.block_on(inside.hub.conversations_with("DENSE members")),
        [session]
    );
    inside.turn(session, "And in winter?");
    assert!(model.last_heard().contains("Their fur is dense"));
}

#[test]
fn a_research_budget_runs_out_and_the_agent_is_told_to_write_up() {
    let (site, search) = (
        Site::of(&[("/", ARTICLE)]),
        searxng(vec![("Otters".into(), "https://example.org/".into())]),
    );
    let model = Model::new(
        json!([["web_search", {"query": "a"}], ["web_search", {"query": "b"}], ["web_read", {"url": site.url("/")}], ["web_read", {"url": site.url("/second")}]]),
    );
    let inside =
        Inside::new(&(site.allowed() + &search.as_provider("searxng") + &model.settings("model")));
    let session = inside.converse("custom");
    inside.hub.edit_conversation(session, |conversation| {
        conversation.research = Some(Research::of(1, 1))
    });
    inside.turn(session, "Research otters");
    assert_eq!(
        model
            .last_heard()
            .matches("is used up. Do not look for another way: write up")
            .count(),
        2
    );
    assert!(
        search
            .requests("/search")
            .iter()
            .all(|request| request.field("q") == "a")
            && site.requests("/second").is_empty()
    );
    let Research { searches, reads } = inside.hub.conversation(session).unwrap().research.unwrap();
    assert_eq!((searches.used, reads.used), (1, 1));
}

#[test]
fn a_model_that_is_cut_off_or_down_gives_a_line_and_a_retry_that_loses_nothing() {
    let model = Model::new(json!([null, "Whole."]));
    let inside = Inside::new(&model.settings("model"));
    let session = inside.converse("custom");
    let can_retry = || inside.hub.snapshot().session(session).unwrap().can_retry();
    assert_eq!(
        inside.turn(session, "First question").details.as_str(),
        "The model server cut its answer off."
    );
    assert!(can_retry());
    inside.hub.retry(session).unwrap();
    assert_eq!(inside.end_of_turn(session).details.as_str(), "Whole.");
    assert!(!can_retry() && model.last_heard().matches("First question").count() == 1);

    let closed = std::net::TcpListener::bind("127.0.0.1:0")
        .unwrap()
        .local_addr()
        .unwrap();
    inside
        .hub
        .set("model.address", &format!("http://{closed}"))
        .unwrap();
    assert!(
        inside
            .turn(session, "Second question")
            .details
            .as_str()
            .contains("could not be reached")
            && can_retry()
    );
    inside
        .hub
        .set("model.address", &model.site.url("/v1/chat/completions"))
        .unwrap();
    inside.hub.retry(session).unwrap();
    assert_eq!(inside.end_of_turn(session).tool, kind::REPLY);
    assert!(model.last_heard().contains("Second question"));
}

#[test]
fn bad_arguments_go_back_to_the_model_and_a_turn_has_a_bound() {
    let model = Model::new(
        json!([["web_read", "{broken"], ["web_read", {}], ["shell", {"command": "ls"}], ["wait_for_person", {}]]),
    );
    let inside = Inside::new(&(model.settings("model") + "agents.max_steps = 4"));
    assert!(
        inside
            .turn(inside.converse("custom"), "Go")
            .details
            .as_str()
            .contains("has had 4 steps")
    );
    let heard = model.last_heard();
    assert!(
        ["not a JSON object", "url", "no tool"]
            .iter()
            .all(|words| heard.contains(words)),
        "{heard}"
    );
}

#[test]
fn the_browser_switch_asks_and_only_a_model_that_sees_gets_pictures() {
    let site = Site::of(&[("/", ARTICLE)]);
    let open = json!(["browser_open", {"url": site.url("/")}]);
    let model = Model::new(json!([
        open,
        "I need the browser.",
        open,
        ["browser_screenshot", {}],
        "Seen."
    ]));
    let inside = Inside::new(&(site.allowed() + &model.settings("model")));
    let session = inside.converse("custom");
    inside
        .hub
        .edit_conversation(session, |conversation| conversation.browser = false);
    inside.turn(session, "Look");
    assert!(inside.ask().question == Question::BrowserSwitch && site.requests("/").is_empty());
    inside.hub.answer(inside.ask().id, Answer::Yes).unwrap();
    wait_until("the agent goes on", || {
        inside.steps(session).pop().unwrap().details.as_str() == "Seen."
    });
    assert!(
        model.last_heard().contains("you cannot see images")
            && !model.last_heard().contains("image_url")
    );
    inside.hub.set("model.sees_images", "yes").unwrap();
    model.then(json!([["browser_screenshot", {}]]));
    inside.turn(session, "Again");
    assert!(model.last_heard().contains("data:image/jpeg"));
}

#[test]
fn the_helper_model_answers_from_a_long_page() {
    let page = format!(
        "{}<p>The ferry leaves at 9:40.",
        "<p>Gulls circle over the harbour wall all day long.".repeat(300)
    );
    let (site, helper) = (Site::of(&[("/", &page)]), Model::new(json!([])));
    let inside = Inside::new(&site.allowed());
    let session = inside.session("agent");
    let look = || {
        inside.call(
            session,
            "browser_look",
            json!({"question": "When does the ferry leave?"}),
        )
    };
    inside.call(session, "browser_open", json!({"url": site.url("/")}));
    look().says("9:40").lacks("helper");
    inside
        .home
        .write_settings(&(site.allowed() + &helper.settings("helper")));
    assert_eq!(look().says("A helper model answered").page(), "Fine.");
    assert!(
        helper.site.requests("/v1/chat/completions")[0]
            .body
            .contains("9:40")
    );
}

#[test]
fn read_aloud_sends_only_the_prose() {
    let model = Model::new(json!([
        "# Otters\n\nThey **float** [1].\n\n```\nlet code = 1;\n```\n\n| a |\n|---|\n| b |\n\n[1] Facts - http://127.0.0.1:9/facts"
    ]));
    let inside = Inside::new(&model.settings("model"));
    let spoken = inside.home.folder().join("spoken");
    inside
        .hub
        .set(
            "general.speech_command",
            &format!("tee {}", spoken.display()),
        )
        .unwrap();
    inside
        .hub
        .read_aloud(&inside.turn(inside.converse("custom"), "Speak"))
        .unwrap();
    wait_until("it has spoken", || inside.hub.snapshot().speaking.is_none());
    assert_eq!(
        std::fs::read_to_string(spoken).unwrap(),
        "Otters\nThey float."
    );
}

#[test]
fn dismissing_a_card_does_not_restart_a_stopped_agent_and_an_unseen_site_is_not_asked_for_its_icon()
{
    let site = Site::of(&[]);
    let model = Model::new(
        json!([["web_read", {"url": "http://localhost:9/"}], format!("So it is [1].\n\n[1] Made up - {}", site.url("/"))]),
    );
    let inside = Inside::new(&(site.allowed() + &model.settings("model")));
    let session = inside.converse("custom");
    assert_eq!(inside.turn(session, "Read it").document().sources.len(), 1);
    inside.hub.stop();
    inside.hub.answer(inside.ask().id, Answer::No).unwrap();
    assert!(RUNTIME.block_on(inside.hub.icon(&site.url("/"))).is_none() && site.connections() == 0);
    crate::support::pause(300);
    assert_eq!(model.site.requests("/v1/chat/completions").len(), 2);
}
