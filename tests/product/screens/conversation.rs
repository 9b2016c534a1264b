//! Conversations, held through the window with a mock model.

use errand::ui::Message;
use iced::keyboard::key::Named;
use iced::window::Event::FileDropped;
use serde_json::json;

use super::Window;
use crate::support::{Model, Site, searxng};

fn start(window: &mut Window, message: &str) {
    window.click("New conversation");
    window.shows("Deep research");
    window.enter("message", message);
}

#[test]
fn a_reply_has_chips_and_sources_and_its_steps_fold() {
    let site = Site::of(&[]);
    let page = site.url("/facts");
    let other_page = site.url("/more");
    let picture = site.url("/leak.png");
    let search = searxng(vec![("Otter facts".into(), page.clone())]);
    let reply = format!(
        "They float [1][2].\n\n\
         | Kind | Weight |\n|---|---|\n| Sea | 45 kg |\n\n\
         ![Leak]({picture})\n\n\
         [1] Otter facts - {page}\n[2] More - {other_page}"
    );
    let model = Model::new(json!([
        ["web_search", {"query": "otters"}],
        ["web_search", {"query": "fur"}],
        reply,
    ]));
    let settings = site.allowed() + &search.as_provider("searxng") + &model.settings("model");
    let mut window = Window::new(&settings);

    start(&mut window, "Do otters float?");
    window.shows_all(&["Worked for*", "45 kg", "127.0.0.1", "+1"]);
    window.click("Sources (2)");
    window.shows(&page);
    window.click("Copy the reply");
    window.until("the raw reply is copied", |window| {
        window.clipboard == reply
    });

    window.until("the icon is asked for", |_| {
        !site.requests("/favicon.ico").is_empty()
    });
    assert_eq!(site.requests("/favicon.ico").len(), 1);
    assert!(site.requests("/leak.png").is_empty());
}

#[test]
fn a_failure_offers_a_retry_and_search_works_without_the_agent() {
    let model = Model::new(json!([null, "Whole."]));
    let search = searxng(vec![("Otter facts".into(), "https://example.org/".into())]);
    let mut window = Window::new(&(search.as_provider("searxng") + &model.settings("model")));
    start(&mut window, "Hello");
    window.shows("The model server cut its answer off.");
    window.click("Retry");
    window.shows("Whole.");

    window.click("Deep research");
    window.write("searches", "5");
    window.shows("0 of 105 searches used");
    window.enter("message", "/search otters");
    window.shows("Otter facts");
    window.shows("1 of 105 searches used");
    assert_eq!(model.site.requests("/v1/chat/completions").len(), 2);

    window.click("browser switch");
    let session = window.inside.hub.snapshot().sessions.remove(0);
    assert!(!session.record.conversation.unwrap().browser);

    window.enter("message", "/search");
    window.shows("Results per search");
}

#[test]
fn a_conversation_is_searched_and_exported_and_its_last_message_recalled() {
    let model = Model::new(json!(["Otters *float*.", "Seals dive.", "Yes."]));
    let mut window = Window::new(&model.settings("model"));
    start(&mut window, "First <b>");
    window.shows("Otters float.");
    window.enter("message", "And seals?");
    window.shows("Seals dive.");
    window.lacks("Stop");

    window.click("Session menu");
    window.click("Find");
    window.write("find in the session", " SEALS");
    window.shows("2 steps");
    window.lacks("Otters float.");
    window.click("Stop finding");
    window.shows("Otters float.");
    window.click("Session menu");
    window.click("Find");
    window.write("find in the session", "otters float");
    window.shows_all(&["1 step", "Otters float."]);
    window.click("Stop finding");

    window.click("Session menu");
    window.click("Copy as Markdown");
    window.until("it is copied", |window| {
        window
            .clipboard
            .contains("\n\nOtters *float*.\n\n\n## You\n\nAnd seals?\n")
    });

    window.click_and("message", |simulator| {
        simulator.tap_key(Named::ArrowUp);
    });
    crate::support::wait_until("the message is sent again", || {
        window.place_of("Yes.").is_some() || {
            window.enter("message", "");
            false
        }
    });
    window.click("Session menu");
    window.click("Copy as Markdown");
    window.until("it is there twice", |window| {
        window.clipboard.matches("And seals?").count() == 2
    });
}

#[test]
fn dropped_files_go_with_the_message_and_a_folder_is_refused() {
    let model = Model::new(json!(["Seen."]));
    let mut window = Window::new(&model.settings("model"));
    let elsewhere = tempfile::tempdir().unwrap();
    let files = ["orders.csv", "spare.txt", "sub"].map(|name| elsewhere.path().join(name));
    std::fs::write(&files[0], "A-1001").unwrap();
    std::fs::write(&files[1], "").unwrap();
    std::fs::create_dir(&files[2]).unwrap();
    for file in files {
        window.send(Message::Window(window.app.window, FileDropped(file)));
    }
    window.shows_all(&[
        "orders.csv",
        "sub was not attached: it is a folder*",
        "Deep research",
    ]);
    window.click("Remove spare.txt");
    window.click("Send");

    window.shows_all(&["Seen.", "orders.csv"]);
    let heard = model.last_heard();
    assert!(
        heard.contains("attachments/orders.csv") && !heard.contains("spare"),
        "{heard}"
    );
}

#[test]
fn a_message_is_edited_and_a_reply_tried_again_and_the_draft_comes_back() {
    let model = Model::new(json!(["Seals dive.", "Seals swim.", "Otters float."]));
    let mut window = Window::new(&model.settings("model"));
    start(&mut window, "Seals");
    window.click("Try again");
    window.shows_all(&["Seals swim.", "Earlier version"]);
    window.lacks("Seals dive.");

    window.write("message", "A draft");
    window.click("Edit and resend");
    window.shows("Cancel editing");
    window.enter("message", " or otters?");
    window.shows_all(&["Seals or otters?", "Otters float."]);
    window.lacks("Cancel editing");
    window.click("Earlier version");
    window.shows_all(&["Seals dive.", "Seals swim."]);

    window.lacks("Working…");
    window.enter("message", "");
    window.shows("Fine.");
    assert!(model.last_heard().ends_with(r#""content":"A draft"}]"#));
}

#[test]
fn escape_stops_a_reply_in_one_row() {
    let site = Site::of(&[("/", "<title>Pond</title>")]);
    let long_wait = json!({"steps": [{"action": "wait", "text": "Never there", "amount": 30}]});
    let model =
        Model::new(json!([["browser_open", {"url": site.url("/")}], ["browser_act", long_wait]]));
    let mut window = Window::new(&(site.allowed() + &model.settings("model")));
    start(&mut window, "Wait");
    window.shows_all(&["Opened Pond", "Worked for*"]);
    window.until("the wait has begun", |window| {
        window.inside.hub.snapshot().sessions[0].record.steps == 3
    });
    window.click_and("message", |simulator| {
        simulator.tap_key(Named::Escape);
    });
    window.shows("Edit and resend");
    assert_eq!(window.count("You stopped it."), 1);
}
