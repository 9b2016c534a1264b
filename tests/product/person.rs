//! What follows from the person's answers. The test stands where the window would.

use std::time::{Duration, Instant};

use axum::http::StatusCode;
use axum::response::{Html, IntoResponse};
use errand::browser::{Button, PersonInput, Picker, PickerArea, Status};
use errand::guard::sites::Lists;
use errand::hub::{
    Ask, BrowserCommand, BrowserId, Choice, Command, FormInput, ProfileCommand, Question,
    SessionCommand, SessionId,
};
use errand::keys::Key;
use serde_json::{Value, json};

use crate::support::{Inside, Reply, Site, pause, until, wait_until};

/// A hub, and a site that its sessions may open.
struct Scene {
    inside: Inside,
    site: Site,
}

/// One agent's session, as both the agent and the person act on it.
struct Session<'a> {
    inside: &'a Inside,
    site: &'a Site,
    id: SessionId,
}

impl Scene {
    fn new(site: Site, settings: &str) -> Self {
        Self {
            inside: Inside::new(&(site.allowed() + settings)),
            site,
        }
    }

    fn session(&self) -> Session<'_> {
        Session {
            inside: &self.inside,
            site: &self.site,
            id: self.inside.session("agent"),
        }
    }
}

impl Session<'_> {
    fn call(&self, tool: &str, arguments: Value) -> Reply {
        self.inside.call(self.id, tool, arguments)
    }

    fn go(&self, path: &str) -> Reply {
        self.call("browser_open", json!({"url": self.site.url(path)}))
    }

    fn click(&self, name: &str) -> Reply {
        self.call(
            "browser_act",
            json!({"steps": [{"action": "click", "name": name}]}),
        )
    }

    fn wait_for_person(&self) -> Reply {
        self.call("wait_for_person", json!({}))
    }

    fn ask(&self) -> Ask {
        until("an ask is raised", || {
            self.inside.hub.open_asks(self.id).pop()
        })
    }

    fn has_ask(&self) -> bool {
        !self.inside.hub.open_asks(self.id).is_empty()
    }

    /// Presses a button on the newest card, and gives what the agent hears of it.
    fn answer(&self, choice: Choice) -> Reply {
        self.inside.press(&self.ask(), choice);
        self.wait_for_person()
    }

    fn drive(&self, command: BrowserCommand) {
        self.inside
            .execute(Command::Browser(BrowserId::main(self.id), command));
    }

    fn take_over(&self) {
        self.drive(BrowserCommand::TakeOver(None));
    }

    /// Presses Done, and gives what the agent hears of it.
    fn hand_back(&self) -> Reply {
        self.drive(BrowserCommand::HandBack);
        self.wait_for_person()
    }

    fn press(&self, key: Key) {
        for down in [true, false] {
            let input = PersonInput::Key {
                key,
                down,
                modifiers: Vec::new(),
            };
            self.drive(BrowserCommand::Input(input));
        }
    }

    fn type_text(&self, text: &str) {
        for character in text.chars() {
            self.press(Key::Character(character));
        }
    }

    /// This is `None` while the browser is closed.
    fn status(&self) -> Option<Status> {
        Some(self.inside.hub.running(&BrowserId::main(self.id))?.status())
    }

    fn title(&self) -> Option<String> {
        Some(self.status()?.current()?.title.clone())
    }
}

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
fn a_payment_is_the_persons_and_the_agent_hears_how_it_ended() {
    let checkout = "<button onclick=fetch('/paid')>Pay now</button>";
    let scene = Scene::new(Site::of(&[("/", checkout), ("/other", "Other")]), "");
    let session = scene.session();
    session.go("/");
    session
        .click("Pay now")
        .fails("Stopped before paying or ordering:")
        .holds("\nWaiting for the person:");

    let card = session.ask().question.card();
    assert_eq!(card.title, "Stopped before paying on 127.0.0.1");
    assert_eq!(card.quote.unwrap().words, "Pay now");
    session
        .answer(Choice::No)
        .says("Not now")
        .lacks("whether they paid");

    session.click("Pay now");
    scene.inside.press(&session.ask(), Choice::TakeOver);
    session
        .answer(Choice::No)
        .says("Not now")
        .holds("whether they paid");

    session.click("Pay now");
    scene.inside.press(&session.ask(), Choice::TakeOver);
    session.hand_back().says("pressed Done");

    session.click("Pay now").fails("Stopped before paying");
    session.go("/other");
    wait_until("the ask is withdrawn", || !session.has_ask());
    assert!(scene.site.requests("/paid").is_empty());
}

#[test]
fn a_doubtful_press_is_let_through_once_or_always_and_done_lets_nothing_through() {
    let page = "<p>Room 4, $30</p><button onclick=fetch('/booked')>Book</button>";
    let scene = Scene::new(Site::of(&[("/", page)]), "");
    let session = scene.session();
    session.go("/");

    session
        .click("Book")
        .fails("Stopped before paying or ordering:");
    let card = session.ask().question.card();
    assert_eq!(
        card.quote.unwrap().words,
        "For: Room 4\nAmount: $30\nButton: Book"
    );
    scene.inside.press(&session.ask(), Choice::TakeOver);
    session.hand_back().says("pressed Done");

    session.click("Book").fails("Stopped before paying");
    session
        .answer(Choice::Yes)
        .says("lets you press \"Book\" on 127.0.0.1 once");
    session.click("Book").says("Clicked");

    session.click("Book").fails("Stopped before paying");
    session.answer(Choice::Always);
    session.click("Book").says("Clicked");
    session.click("Book").says("Clicked");
    assert_eq!(scene.site.requests("/booked").len(), 3);
}

#[test]
fn the_stopped_button_is_marked_and_what_the_person_paid_is_not_sent_again() {
    let checkout = "<form method=post action=/paid><button autofocus>Place order</button></form>\
        <script>setInterval(() => document.title = getComputedStyle(document.activeElement).outlineWidth, 50)</script>";
    let scene = Scene::new(Site::of(&[("/", checkout), ("/paid", "Thanks")]), "");
    let session = scene.session();
    session.go("/");
    session.click("Place order").fails("Stopped before paying");
    assert!(!session.ask().question.card().offers(Choice::Yes));
    wait_until("the button is marked", || {
        session.title().as_deref() == Some("3px")
    });

    session.take_over();
    session.press(Key::Enter);
    wait_until("the person has paid", || {
        !scene.site.requests("/paid").is_empty()
    });
    session.hand_back().says("Thanks");
    session
        .call("browser_act", json!({"steps": [{"action": "reload"}]}))
        .fails("a second time");
    assert_eq!(scene.site.requests("/paid").len(), 1);
}

#[test]
fn a_send_is_allowed_once_for_that_name_or_always_on_the_site() {
    let page = "<button id=b onclick=fetch('/sent')>Send</button>\
        <button onclick=\"b.textContent = 'Send to all'\">Widen</button>";
    let scene = Scene::new(Site::of(&[("/", page)]), "browser.ask_before = 'sending'");
    let session = scene.session();
    session.go("/");

    session.click("Send").fails("Waiting for the person:");
    session
        .answer(Choice::Yes)
        .says("allowed pressing \"Send\"");
    session.click("Send").says("Clicked");
    session.click("Send").fails("Waiting for the person:");

    session.answer(Choice::Yes);
    session.click("Widen");
    session.click("Send").fails("\"Send to all\"");
    assert_eq!(scene.site.requests("/sent").len(), 1);

    session.answer(Choice::Always);
    session.click("Send").says("Clicked");
    session.click("Send").says("Clicked");
    let settings = scene.inside.hub.settings().unwrap();
    assert_eq!(
        settings.browser.always_send_on,
        ["127.0.0.1".parse().unwrap()]
    );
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
fn an_idle_browser_closes_and_one_that_waits_for_the_person_gets_longer() {
    let scene = Scene::new(Site::of(&[("/", "Here")]), "");
    let idle = scene.session();
    let waiting = scene.session();
    idle.go("/");
    waiting.go("/");
    waiting.call("browser_handover", json!({"reason": "Look"}));
    let let_pass = |minutes| {
        scene
            .inside
            .hub
            .expire_idle(Instant::now() + Duration::from_mins(minutes))
    };

    let_pass(14);
    assert!(idle.status().is_some());
    let_pass(16);
    assert!(idle.status().is_none());
    assert!(waiting.status().is_some());
    let_pass(121);
    assert!(waiting.status().is_none());
    assert!(!waiting.has_ask());

    idle.go("/").says("not used for a long time").holds("Here");
}

#[test]
fn two_sessions_share_a_profile_with_their_own_tabs_and_site_lists() {
    let page = "<img src=OTHER/picture><a href=/ target=_blank>More</a>\
        <script>document.write('Visit ' + (localStorage.n = +(localStorage.n ?? 0) + 1))</script>";
    let scene = Scene::new(Site::of(&[("/", page)]), "");
    let inside = &scene.inside;
    let profile = inside.hub.profiles.create("Work", 0).unwrap();
    let one = scene.session();
    let two = scene.session();
    let open = |session: &Session<'_>, profile: &str| {
        session.call(
            "browser_open",
            json!({"url": scene.site.url("/"), "profile": profile}),
        )
    };
    open(&one, "Play").fails("There are: \"Work\"");

    let sites = Lists {
        only: Vec::new(),
        never: vec!["localhost".parse().unwrap()],
    };
    inside.execute(Command::Session(two.id, SessionCommand::SetSites(sites)));
    for (session, visit) in [(&one, "Visit 1"), (&two, "Visit 2")] {
        open(session, "work").says("Waiting for the person: whether you may use the profile");
        session.answer(Choice::Yes);
        open(session, "work").says(visit);
    }
    assert_eq!(scene.site.requests("/picture").len(), 1);

    one.click("More").says("Visit 3");
    one.call("browser_tabs", json!({})).says("2 tabs");
    two.call("browser_tabs", json!({})).says("1 tab is");

    two.call("browser_open", json!({"url": Site::of(&[]).url("/")}));
    let detail = two.ask().question.card().detail;
    assert!(detail.contains("every session that uses the profile “Work”"));

    assert!(inside.hub.profile_views()[0].in_use);
    inside.execute(Command::Profile(ProfileCommand::Delete(profile.clone())));
    assert!(!profile.folder.exists());
    one.go("/")
        .says("the person needed its profile")
        .holds("Visit 1");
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
