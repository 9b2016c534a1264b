//! What the person does in the browser, and what the agent gets of it.

use axum::http::StatusCode;
use axum::response::{Html, IntoResponse};
use errand::browser::{Button, PersonInput, Picker, PickerArea};
use errand::hub::{BrowserCommand, Choice, Command, FormInput, Question, SessionCommand};
use errand::keys::Key;
use serde_json::json;

use super::Scene;
use crate::support::{Site, pause, until, wait_until};

#[test]
fn while_the_person_drives_the_agent_gets_nothing_and_never_what_they_typed() {
    let login = "<form action=/in><input autofocus name=u aria-label=Name>\
        <input name=w aria-label=Word><button>In</button></form>";
    let greeting = "<title>Inside</title><script>document.write('Hello ', \
        new URLSearchParams(location.search).get('u'), ', the admin of the club')</script>";
    let scene = Scene::new(Site::of(&[("/", login), ("/in", greeting)]), "");
    let session = scene.session();
    session.go("/");
    session
        .call("browser_handover", json!({"reason": "Sign in"}))
        .says("Waiting for the person:");

    let steps = json!([{"action": "wait", "amount": 25}, {"action": "click", "name": "In"}]);
    std::thread::scope(|scope| {
        let batch = scope.spawn(|| session.call("browser_act", json!({"steps": steps})));
        pause(500);
        session.take_over();
        batch
            .join()
            .unwrap()
            .fails("The person is driving")
            .lacks("Title");
    });
    for tool in [
        "browser_look",
        "browser_screenshot",
        "browser_tabs",
        "browser_open",
        "browser_handover",
    ] {
        let reply = session.call(tool, json!({"url": scene.site.url("/"), "reason": "x"}));
        let reply = reply.fails("The person is driving").lacks("Title");
        assert!(reply.jpeg.is_none());
    }

    session.type_text("margarethe");
    session.press(Key::Tab);
    session.type_text("admin");
    session.press(Key::Enter);
    wait_until("the form is sent", || {
        !scene.site.requests("/in").is_empty()
    });
    session
        .hand_back()
        .says("The person pressed Done")
        .holds("Hello [hidden], the admin of the club")
        .lacks("margarethe");
}

#[test]
fn http_authentication_can_be_finished_on_a_card() {
    let site = Site::new(|request| {
        if request.header("authorization") == "Basic YWRhOm1vc3MtNTg=" {
            return Html("Members").into_response();
        }
        let challenge = [("www-authenticate", "Basic realm=club")];
        (StatusCode::UNAUTHORIZED, challenge, "No").into_response()
    });
    let scene = Scene::new(site, "");
    let session = scene.session();
    session.go("/").says("asks for a user name and password");

    let sign_in = FormInput {
        words: Some("ada".into()),
        password: "moss-58".into(),
    };
    scene
        .inside
        .fill_in_and_press(&session.ask(), sign_in, Choice::Yes);
    session.wait_for_person().says("Members");
}

#[test]
fn a_login_in_a_pop_up_window_can_be_finished() {
    let opener = "<button autofocus onclick=window.open('/popup')>Link</button>";
    let pop_up = "<title>Popup</title><button autofocus \
        onclick=\"opener.document.body.append('Linked'); window.close()\">Yes</button>";
    let scene = Scene::new(Site::of(&[("/", opener), ("/popup", pop_up)]), "");
    let session = scene.session();
    session.go("/");

    session.take_over();
    session.press(Key::Enter);
    wait_until("the pop-up shows", || {
        session.title().as_deref() == Some("Popup")
    });
    // Its button may not have the focus yet, so the person tries until it has.
    wait_until("the pop-up closes", || {
        pause(300);
        let has_closed = session.status().unwrap().tabs.len() == 1;
        if !has_closed {
            session.press(Key::Enter);
        }
        has_closed
    });
    session.hand_back().says("Linked");
}

#[test]
fn a_pop_up_between_calls_gets_a_card() {
    let page = "<script>setTimeout(() => document.write(confirm('Stay?')), 1500)</script>Here";
    let scene = Scene::new(Site::of(&[("/", page)]), "");
    let session = scene.session();
    session.go("/");

    assert!(matches!(session.ask().question, Question::Dialog(_)));
    session
        .call("browser_look", json!({}))
        .says("Waiting for the person:");
    session.answer(Choice::No).says("dismissed").holds("false");
}

#[test]
fn an_address_that_the_person_types_is_allowed_until_they_remove_it() {
    let scene = Scene::new(Site::of(&[("/", "Here")]), "");
    let other = Site::of(&[("/", "Beyond")]);
    let session = scene.session();
    session.go("/");

    session.take_over();
    session.drive(BrowserCommand::GoTo(format!(" 127.0.0.1:{} ", other.port)));
    session.hand_back().says("Beyond");

    let allowed = scene.inside.hub.snapshot().sessions[0].allowed[0].clone();
    scene.inside.execute(Command::Session(
        session.id,
        SessionCommand::DisallowAddress(allowed),
    ));
    session
        .call("browser_open", json!({"url": other.url("/")}))
        .says("Waiting for the person:");
}

#[test]
fn requests_that_failed_while_the_person_drove_stay_out_of_the_console() {
    let page = "<title>Form</title><input autofocus aria-label=Word \
        oninput=\"fetch('/typed/' + value).then(() => document.title = 'Failed')\">\
        <button onclick=fetch('/own')>Check</button>";
    let scene = Scene::new(Site::of(&[("/", page)]), "");
    let session = scene.session();
    session.go("/");
    session.take_over();
    session.type_text("q");
    wait_until("the request fails", || {
        session.title().as_deref() == Some("Failed")
    });
    session.hand_back();

    session.click("Check");
    session
        .call("browser_look", json!({"view": "console"}))
        .says("/own answered 404")
        .lacks("/typed");
}

#[test]
fn a_list_in_a_frame_tells_its_place_and_groups_and_a_pages_own_menu_wins() {
    let list = "<body style=margin:0><select style=width:100px;height:40px><option hidden>Pick\
        <optgroup label=Trees><option selected>Oak</optgroup><optgroup label=Shrubs disabled><option>Box</optgroup></select>";
    let page = "<title>Menu</title><body style=margin:0><div style=height:100px oncontextmenu=\"setTimeout(() => document.title = 'Shown', 50);return false\"></div>\
        <iframe src=/list style=border:0;margin-left:200px></iframe>";
    let scene = Scene::new(Site::of(&[("/", page), ("/list", list)]), "");
    let session = scene.session();
    session.go("/").says("Oak");
    session.take_over();
    let click = |x, y, button| {
        for down in [true, false] {
            let input = PersonInput::Button {
                x,
                y,
                button,
                down,
                count: 1,
                modifiers: Vec::new(),
            };
            session.drive(BrowserCommand::Input(input));
        }
    };
    let status = || session.status().unwrap();
    click(50., 50., Button::Right);
    // The page changes its title after Errand's script has had its turn.
    wait_until("the title comes", || {
        session.title().as_deref() == Some("Shown")
    });
    assert_eq!(status().picker, None);

    click(230., 110., Button::Left);
    let Picker::List(options) = until("the list opens", || status().picker) else {
        panic!()
    };
    let options = Vec::from_iter(
        options
            .iter()
            .map(|it| (it.index, &*it.group, it.enabled, it.chosen)),
    );
    assert_eq!(
        options,
        [(1, "Trees", true, true), (2, "Shrubs", false, false)]
    );
    assert_eq!(
        status().picker_area,
        Some(PickerArea {
            x: 200.,
            y: 100.,
            width: 100.,
            height: 40.
        })
    );
}

#[test]
fn loading_and_the_persons_downloads_show() {
    let (release, released) = tokio::sync::watch::channel(false);
    let site = Site::new(move |request| {
        let mut released = released.clone();
        let start = futures::stream::once(async { Ok::<_, std::io::Error>("a".repeat(2_000)) });
        let end = futures::stream::once(async move {
            released
                .wait_for(|it| *it)
                .await
                .map(|_| "b".to_owned())
                .map_err(std::io::Error::other)
        });
        let body = axum::body::Body::from_stream(futures::StreamExt::chain(start, end));
        match request.path.as_str() {
            "/slow" => ([("content-type", "text/html")], body).into_response(),
            "/seeds.zip" => ([("content-type", "application/zip")], body).into_response(),
            _ => Html("<title>Start</title>").into_response(),
        }
    });
    let scene = Scene::new(site, "");
    let session = scene.session();
    session.go("/");
    session.take_over();
    let status = || session.status().unwrap();
    assert!(!status().tabs[0].is_loading);

    session.drive(BrowserCommand::GoTo(scene.site.url("/seeds.zip")));
    wait_until("it is being downloaded", || {
        status()
            .running_downloads
            .iter()
            .any(|it| it.name == "seeds.zip" && it.received_bytes == 2_000)
    });
    wait_until("that is no page", || !status().tabs[0].is_loading);
    session.drive(BrowserCommand::GoTo(scene.site.url("/slow")));
    wait_until("the page loads", || status().tabs[0].is_loading);

    release.send_replace(true);
    wait_until("both have ended", || {
        !status().tabs[0].is_loading && status().running_downloads.is_empty()
    });
    assert!(
        status()
            .last_download
            .unwrap()
            .unwrap()
            .ends_with("seeds.zip")
    );
}
