//! What follows from the person's answers. The hub runs in this process, and the test stands where a face would.

use std::time::{Duration, Instant};

use axum::http::StatusCode;
use axum::response::{Html, IntoResponse};
use errand::browser::PersonInput;
use errand::guard::sites::Lists;
use errand::hub::{Answer, Ask, BrowserId, Driver, Question, SessionId};
use errand::keys::Key;
use serde_json::{Value, json};

use crate::support::{Inside, RUNTIME, Reply, Site, until, wait_until};

struct Window {
    inside: Inside,
    site: Site,
}

struct Session<'a>(&'a Window, BrowserId);

impl Window {
    fn new(site: Site, settings: &str) -> Self {
        Self {
            inside: Inside::new(&(site.allowed() + settings)),
            site,
        }
    }

    fn session(&self) -> Session<'_> {
        Session(
            self,
            BrowserId {
                session: self.inside.session("agent"),
                name: String::new(),
            },
        )
    }
}

impl std::ops::Deref for Window {
    type Target = Inside;

    fn deref(&self) -> &Inside {
        &self.inside
    }
}

impl Session<'_> {
    fn id(&self) -> SessionId {
        self.1.session
    }

    fn call(&self, tool: &str, arguments: Value) -> Reply {
        self.0.call(self.id(), tool, arguments)
    }

    fn go(&self, path: &str) -> Reply {
        self.call("browser_open", json!({"url": self.0.site.url(path)}))
    }

    fn click(&self, name: &str) -> Reply {
        self.call(
            "browser_act",
            json!({"steps": [{"action": "click", "name": name}]}),
        )
    }

    fn ask(&self) -> Ask {
        until("an ask is raised", || self.0.hub.open_asks(self.id()).pop())
    }

    /// Answers, and gives what the agent hears of it.
    fn answer(&self, answer: Answer) -> Reply {
        self.0.hub.answer(self.ask().id, answer).unwrap();
        self.call("wait_for_person", json!({}))
    }

    fn press(&self, keys: impl IntoIterator<Item = Key>) {
        for (key, down) in keys.into_iter().flat_map(|key| [(key, true), (key, false)]) {
            self.0.hub.drive(
                &self.1,
                &Driver::Window,
                PersonInput::Key {
                    key,
                    down,
                    modifiers: Vec::new(),
                },
            );
        }
    }

    fn title(&self) -> String {
        self.0
            .hub
            .running(&self.1)
            .and_then(|browser| Some(browser.status().current()?.title.clone()))
            .unwrap_or_default()
    }
}

#[test]
fn while_the_person_drives_the_agent_gets_nothing_and_never_what_they_typed() {
    let login = "<form action=/in><input autofocus name=u aria-label=Name><input name=w aria-label=Word><button>In</button></form>";
    let inside = "<title>Inside</title><script>document.write('Hello ', new URLSearchParams(location.search).get('u'), ', the admin of the club')</script>";
    let window = Window::new(Site::of(&[("/", login), ("/in", inside)]), "");
    let session = window.session();
    session.go("/");
    session
        .call("browser_handover", json!({"reason": "Sign in"}))
        .says("Waiting for the person:");
    std::thread::scope(|scope| {
        let batch = scope.spawn(|| {
            session.call(
                "browser_act",
                json!({"steps": [{"action": "wait", "amount": 25}, {"action": "click", "name": "In"}]}),
            )
        });
        crate::support::pause(500);
        window.hub.take_over(&session.1, Driver::Window, None);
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
        assert!(
            session
                .call(tool, json!({"url": window.site.url("/"), "reason": "x"}))
                .fails("The person is driving")
                .lacks("Title")
                .jpeg
                .is_none()
        );
    }
    session.press(
        "margarethe"
            .chars()
            .map(Key::Character)
            .chain([Key::Tab])
            .chain("admin".chars().map(Key::Character))
            .chain([Key::Enter]),
    );
    wait_until("the form is sent", || {
        !window.site.requests("/in").is_empty()
    });
    window.hub.hand_back(&session.1).unwrap();
    session
        .call("wait_for_person", json!({}))
        .says("The person pressed Done")
        .holds("Hello [hidden], the admin of the club")
        .lacks("margarethe");
}

#[test]
fn a_login_in_a_pop_up_window_and_http_authentication_can_be_finished() {
    let site = Site::new(|request| {
        match (&*request.path, request.header("authorization")) {
        ("/basic", "Basic YWRhOm1vc3MtNTg=") => Html("Members").into_response(),
        ("/basic", _) => (StatusCode::UNAUTHORIZED, [("www-authenticate", "Basic realm=club")], "No").into_response(),
        ("/popup", _) => Html("<title>Popup</title><button autofocus onclick=\"opener.document.body.append('Linked'); window.close()\">Yes</button>").into_response(),
        _ => Html("<button autofocus onclick=window.open('/popup')>Link</button>").into_response(),
    }
    });
    let window = Window::new(site, "");
    let session = window.session();
    session
        .go("/basic")
        .says("asks for a user name and password");
    session
        .answer(Answer::SignIn {
            user: "ada".into(),
            password: "moss-58".into(),
        })
        .says("Members");

    session.go("/");
    window.hub.take_over(&session.1, Driver::Window, None);
    let tabs = || window.hub.running(&session.1).unwrap().status().tabs.len();
    session.press([Key::Enter]);
    wait_until("the pop-up shows", || session.title() == "Popup");
    wait_until("the pop-up closes", || {
        crate::support::pause(300);
        tabs() == 1 || (session.press([Key::Enter]), false).1
    });
    window.hub.hand_back(&session.1).unwrap();
    session.call("wait_for_person", json!({})).says("Linked");
}

#[test]
fn a_payment_is_the_persons_and_the_agent_hears_how_it_ended() {
    let window = Window::new(
        Site::of(&[
            ("/", "<button onclick=fetch('/paid')>Pay now</button>"),
            ("/other", "Other"),
        ]),
        "",
    );
    let session = window.session();
    session.go("/");
    session
        .click("Pay now")
        .fails("Stopped before paying or ordering:")
        .holds("\nWaiting for the person:");
    let card = session.ask().question.card(false);
    assert_eq!(
        (&*card.title, &*card.quote.unwrap().1),
        ("Stopped before paying on 127.0.0.1", "Pay now")
    );
    session.answer(Answer::No).says("Not now");
    session.click("Pay now");
    session.answer(Answer::Yes).says("pressed Done");
    session.click("Pay now").fails("Stopped before paying");
    session.go("/other");
    wait_until("the ask is withdrawn", || {
        window.hub.open_asks(session.id()).is_empty()
    });
    assert!(window.site.requests("/paid").is_empty());
}

#[test]
fn a_send_is_allowed_once_for_that_name_or_always_on_the_site() {
    let page = "<button id=b onclick=fetch('/sent')>Send</button><button onclick=\"b.textContent = 'Send to all'\">Widen</button>";
    let window = Window::new(Site::of(&[("/", page)]), "browser.ask_before = 'sending'");
    let session = window.session();
    session.go("/");
    session.click("Send").fails("Waiting for the person:");
    session
        .answer(Answer::Yes)
        .says("allowed pressing \"Send\"");
    session.click("Send").says("Clicked");
    session.click("Send").fails("Waiting for the person:");
    session.answer(Answer::Yes);
    session.click("Widen");
    session.click("Send").fails("\"Send to all\"");
    assert_eq!(window.site.requests("/sent").len(), 1);
    session.answer(Answer::Always);
    (0..2).for_each(|_| drop(session.click("Send").says("Clicked")));
    assert_eq!(
        window
            .home
            .run(&["settings", "get", "browser.always_send_on"])
            .1,
        "[\"127.0.0.1\"]\n"
    );
}

#[test]
fn a_pop_up_between_calls_gets_a_card_and_an_address_that_the_person_types_is_allowed() {
    let (window, other) = (
        Window::new(
            Site::of(&[(
                "/",
                "<script>setTimeout(() => document.write(confirm('Stay?')), 1500)</script>Here",
            )]),
            "",
        ),
        Site::of(&[("/", "Beyond")]),
    );
    let session = window.session();
    session.go("/");
    assert!(matches!(session.ask().question, Question::Dialog { .. }));
    session
        .call("browser_look", json!({}))
        .says("Waiting for the person:");
    session.answer(Answer::No).says("dismissed").holds("false");

    window.hub.take_over(&session.1, Driver::Window, None);
    RUNTIME
        .block_on(window.hub.drive_to(
            &session.1,
            &Driver::Window,
            &format!(" 127.0.0.1:{} ", other.port),
        ))
        .unwrap();
    window.hub.hand_back(&session.1).unwrap();
    session.call("wait_for_person", json!({})).says("Beyond");
    let allowed = window.hub.snapshot().sessions[0].allowed.clone();
    window.hub.remove_allowance(session.id(), &allowed[0]);
    session
        .call("browser_open", json!({"url": other.url("/")}))
        .says("Waiting for the person:");
}

#[test]
fn an_idle_browser_closes_and_one_that_waits_for_the_person_gets_longer() {
    let window = Window::new(Site::of(&[("/", "Here")]), "");
    let (idle, waiting) = (window.session(), window.session());
    [&idle, &waiting]
        .iter()
        .for_each(|session| drop(session.go("/")));
    waiting.call("browser_handover", json!({"reason": "Look"}));
    let open_after = |minutes: u64| {
        window
            .hub
            .close_browsers_idle_at(Instant::now() + Duration::from_secs(60 * minutes));
        [&idle, &waiting].map(|session| window.hub.running(&session.1).is_some())
    };
    assert_eq!(
        [14, 16, 121].map(open_after),
        [[true, true], [false, true], [false, false]]
    );
    assert!(window.hub.open_asks(waiting.id()).is_empty());
    idle.go("/").says("not used for a long time").holds("Here");
}

#[test]
fn two_sessions_share_a_profile_with_their_own_tabs_and_site_lists() {
    let page = "<img src=OTHER/picture><a href=/ target=_blank>More</a><script>document.write('Visit ' + (localStorage.n = +(localStorage.n ?? 0) + 1))</script>";
    let window = Window::new(Site::of(&[("/", page)]), "");
    let profile = window.hub.profiles.create("Work", 0).unwrap();
    let (one, two) = (window.session(), window.session());
    let open = |session: &Session<'_>, name: &str| {
        session.call(
            "browser_open",
            json!({"url": window.site.url("/"), "profile": name}),
        )
    };
    open(&one, "Play").fails("There are: \"Work\"");
    window.hub.set_sites(
        two.id(),
        Lists {
            only: Vec::new(),
            never: vec!["localhost".parse().unwrap()],
        },
    );
    for (session, visit) in [(&one, "Visit 1"), (&two, "Visit 2")] {
        open(session, "work").says("Waiting for the person: whether you may use the profile");
        session.answer(Answer::Yes);
        open(session, "work").says(visit);
    }
    assert_eq!(window.site.requests("/picture").len(), 1);
    one.click("More").says("Visit 3");
    one.call("browser_tabs", json!({})).says("2 tabs");
    two.call("browser_tabs", json!({})).says("1 tab is");
    two.call("browser_open", json!({"url": Site::of(&[]).url("/")}));
    assert!(
        two.ask()
            .question
            .card(false)
            .detail
            .contains("every session that uses the profile “Work”")
    );

    assert!(window.hub.profile_views()[0].in_use);
    RUNTIME
        .block_on(window.hub.delete_profile(&profile))
        .unwrap();
    assert!(!profile.folder.exists());
    one.go("/")
        .says("the person needed its profile")
        .holds("Visit 1");
}
