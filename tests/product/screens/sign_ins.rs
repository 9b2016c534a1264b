//! Sign-ins that the person already has: in their own Chromium, and in the vault.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use axum::response::{Html, IntoResponse};
use errand::browser::programs;
use errand::guard::one_time_code::Seed;
use errand::guard::vault::Entry;
use errand::hub::{Choice, Command as HubCommand, SessionId};
use serde_json::json;

use super::Window;
use crate::desktop::screen::is_on_own_desktop;
use crate::support::{Django, Process, Site, pause, until, wait_until};

/// It signs in with a cookie, local storage and a database, and shows which of them it finds.
const NOTES: &str = r#"<!doctype html><body><script>
    const opening = indexedDB.open('auth', 3);
    opening.onupgradeneeded = () => opening.result.createObjectStore('users', {keyPath: 'id'});
    opening.onsuccess = () => {
        const users = opening.result.transaction('users', 'readwrite').objectStore('users');
        if (location.search) {
            document.cookie = 'member=wren';
            localStorage.theme = 'moss';
            users.put({id: 1, name: 'heron'});
        }
        users.get(1).onsuccess = ({target}) => {
            document.body.append(`Found: ${document.cookie || 'no cookie'}, ${localStorage.theme}, ${target.result?.name}`);
            document.title = 'Notes';
            if (location.search) setInterval(() => fetch('/alive'), 200);
        };
    };
    </script>"#;

fn xdotool(arguments: &[&str]) -> String {
    let output = Command::new("xdotool").args(arguments).output().unwrap();
    String::from_utf8(output.stdout).unwrap()
}

fn front_window() -> String {
    xdotool(&["getactivewindow", "getwindowname"])
}

/// Starts the person's own Chromium with its switch for remote debugging on, and these tabs.
fn start_own_chromium(tabs: &[&str]) -> Process {
    let folder = PathBuf::from(std::env::var("HOME").unwrap()).join(".config/chromium");
    fs::create_dir_all(&folder).unwrap();
    let switch = json!({"devtools": {"remote_debugging": {"user-enabled": true}}});
    fs::write(folder.join("Local State"), switch.to_string()).unwrap();
    let chromium = Command::new(&programs::found(&folder)[0].path)
        .arg(format!("--user-data-dir={}", folder.display()))
        .args([
            "--no-sandbox",
            "--no-first-run",
            "--password-store=basic",
            "--disable-gpu",
        ])
        .arg("--host-resolver-rules=MAP *.localhost 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
        .args(tabs)
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn();
    Process(chromium.unwrap())
}

/// Chromium's question has no window of its own, and dims the white page behind it.
fn chromium_is_asking() -> bool {
    let pixel = [
        "-window",
        "root",
        "-crop",
        "1x1+100+700",
        "-depth",
        "8",
        "gray:-",
    ];
    Command::new("import").args(pixel).output().unwrap().stdout[0] < 160
}

/// Cancel has the focus, and Allow is the next button. Chromium ignores a press that comes at once.
fn answer_chromium(window: &mut Window, moves: &[&str], result: &str) {
    wait_until("the last question has gone", || !chromium_is_asking());
    window.click("Connect");
    wait_until("Chromium asks", chromium_is_asking);
    pause(2_000);
    for key in moves {
        xdotool(&["key", key]);
    }
    wait_until("Chromium takes the answer", || {
        xdotool(&["key", "Return", "sleep", "1"]);
        !chromium_is_asking()
    });
    window.shows(result);
}

fn open_in_profile(window: &Window, session: SessionId, address: &str) -> String {
    let inside = &window.inside;
    inside.call(session, "browser_open", json!({"url": address}));
    let wait = json!({"steps": [{"action": "wait", "text": "Found:"}]});
    inside.call(session, "browser_act", wait);
    inside.call(session, "browser_look", json!({})).text
}

#[test]
fn a_sign_in_is_brought_from_the_persons_own_chromium() {
    if !is_on_own_desktop("screens::sign_ins::a_sign_in_is_brought_from_the_persons_own_chromium") {
        return;
    }
    let django = Django::start();
    let site = Site::new(|_| Html(NOTES).into_response());
    let [notes, diary] = ["notes", "diary"].map(|name| format!("{name}.localhost:{}", site.port));
    let login = format!("http://{}login/?next=/admin/", django.admin());
    let _chromium = start_own_chromium(&[
        &login,
        &format!("http://{notes}/?in"),
        &format!("http://{diary}/?in"),
    ]);
    wait_until("the login shows", || front_window().starts_with("Log in"));
    wait_until("both sites have signed in", || {
        let alive = site.requests("/alive");
        [&notes, &diary]
            .iter()
            .all(|host| alive.iter().any(|it| it.header("host") == *host))
    });
    pause(1_000);
    xdotool(&["type", &format!("admin\t{}\n", Django::PASSWORD)]);
    wait_until("the person is logged in", || {
        front_window().starts_with("Site administration")
    });

    let mut window = Window::new(&format!(
        "network.allow_local = ['{}', '{notes}', '{diary}']",
        django.host
    ));
    let session = window.inside.session("Agent");
    window
        .inside
        .call(session, "browser_open", json!({"url": django.admin()}))
        .says("Log in");
    window.inside.call(
        session,
        "browser_handover",
        json!({"reason": "Please log in."}),
    );
    window.click("Bring from Chrome");
    answer_chromium(&mut window, &[], "The connection was declined in Chromium.");
    answer_chromium(&mut window, &["Tab"], "find a site");
    window.shows_all(&["127.0.0.1", "diary.localhost"]);
    window.click("notes.localhost");
    window.click("Bring");
    window.shows_all(&[
        "Errand has disconnected. Switch*",
        "2 cookies",
        "1 cookie · its storage",
    ]);

    // The person's tabs were not loaded again, still run, and are all that the sites heard from.
    assert_eq!(site.requests("/").len(), 2);
    let heard = site.requests("/alive").len();
    wait_until("the tabs still run", || {
        site.requests("/alive").len() > heard
    });
    assert!(front_window().starts_with("Site administration"));

    window.click("Open the page in this profile");
    window.shows("Done");
    wait_until("the profile's page has come", || {
        let browser = window
            .inside
            .hub
            .running(&errand::hub::BrowserId::main(session));
        browser.is_some_and(|it| {
            it.status()
                .current()
                .is_some_and(|tab| tab.title.starts_with("Site admin"))
        })
    });
    window.choose("Done");
    window
        .inside
        .call(session, "wait_for_person", json!({}))
        .says("pressed Done");
    window
        .inside
        .call(session, "browser_look", json!({}))
        .says("Site administration");
    let requests = json!({"view": "network"});
    window
        .inside
        .call(session, "browser_look", requests)
        .says("(nothing)");
    window
        .inside
        .call(session, "browser_open", json!({"url": django.admin()}));
    let network = window
        .inside
        .call(session, "browser_look", json!({"view": "network"}));
    let page = json!({"view": "network", "ref": network.number("GET")});
    window
        .inside
        .call(session, "browser_look", page)
        .says("Request headers")
        .lacks("sessionid");
    assert!(open_in_profile(&window, session, &notes).contains("Found: member=wren, moss, heron"));
    let nothing = "Found: no cookie, undefined, undefined";
    assert!(open_in_profile(&window, session, &diary).contains(nothing));

    let profile = window.inside.hub.profiles.named("My sign-ins").unwrap();
    let removal = errand::hub::ProfileCommand::RemoveSite(profile, "notes.localhost".into());
    window.inside.execute(HubCommand::Profile(removal));
    assert!(open_in_profile(&window, session, &notes).contains(nothing));
    window.click("Settings");
    window.click("Profiles");
    window.shows_all(&["Refresh", "127.0.0.1"]);
    window.lacks("notes.localhost");
}

const KEY: &str = "gezd gnbv gy3t qojq gezd gnbv gy3t qojq";
const PASSWORD: &str = "larch-Ferry-2290";
const ONE_FIELD: &str = "<label>Code <input name=code autocomplete=one-time-code></label>";
/// The boxes pass the focus on by themselves, as most do.
const BOXES: &str = "<input type=hidden name=code><div id=row></div><script>\
    for (let n = 1; n <= 6; n++) row.innerHTML += `<input maxlength=1 size=1 aria-label='Digit ${n}'>`;\
    row.oninput = ({target}) => {\
      document.forms[0].code.value = [...row.children].map(box => box.value).join('');\
      target.nextSibling?.focus() }</script>";

#[test]
fn a_login_with_a_one_time_code_runs_from_the_vault() {
    if !is_on_own_desktop("screens::sign_ins::a_login_with_a_one_time_code_runs_from_the_vault") {
        return;
    }
    let site = Site::new(|request| {
        let fields = match request.path.as_str() {
            "/field" => ONE_FIELD,
            "/boxes" => BOXES,
            _ => return Html(format!("Welcome. You sent {}", request.body)).into_response(),
        };
        let password = "<label>Password <input name=password type=password></label>";
        Html(format!(
            "<form method=post action=/in>{password}{fields}<button>Log in</button>"
        ))
        .into_response()
    });
    let window = Window::new(&site.allowed());
    let inside = &window.inside;
    let address = format!("otpauth://totp/Club:wren?secret={}", KEY.replace(' ', ""));
    for (name, value, is_seed) in [
        ("Password", PASSWORD, false),
        ("Key", KEY, true),
        ("Address", &address, false),
    ] {
        let entry = Entry {
            name: name.into(),
            hosts: vec!["127.0.0.1".parse().unwrap()],
            is_password: name == "Password",
            is_seed,
        };
        inside.execute(HubCommand::SaveVaultEntry {
            replaces: None,
            entry,
            value: value.into(),
        });
    }

    let session = inside.session("Agent");
    let seed: Seed = KEY.parse().unwrap();
    let now = || jiff::Timestamp::now().as_second().unsigned_abs();
    let from_vault =
        |name: &str, entry: &str| json!({"action": "type", "name": name, "secret": entry});
    for (path, field, entry) in [("/field", "Code", "Key"), ("/boxes", "Digit 1", "Address")] {
        inside.call(session, "browser_open", json!({"url": site.url(path)}));
        let started = now();
        let steps =
            json!({"steps": [from_vault("Password", "Password"), from_vault(field, entry)]});
        let typed = inside.call(session, "browser_act", steps).says(entry);
        let filled = inside.call(session, "browser_look", json!({}));
        let press = json!({"steps": [{"action": "click", "name": "Log in"}]});
        let welcome = inside.call(session, "browser_act", press).says("Welcome");

        let sent = until("the form arrives", || site.requests("/in").pop());
        let code = sent.field("code");
        assert_eq!(sent.field("password"), PASSWORD);
        assert!(
            (started..=now()).any(|time| seed.code_at(time) == code),
            "{code}"
        );
        for reply in [typed, filled, welcome] {
            let digits_as_values: Vec<_> =
                code.chars().map(|digit| format!("= \"{digit}\"")).collect();
            assert!(
                !digits_as_values
                    .iter()
                    .any(|value| reply.text.contains(value)),
                "{}",
                reply.text
            );
            reply.lacks(PASSWORD).lacks(&code);
        }
    }

    let elsewhere = format!("http://localhost:{}/field", site.port);
    inside.call(session, "browser_open", json!({"url": elsewhere}));
    inside
        .call(
            session,
            "browser_act",
            json!({"steps": [from_vault("Code", "Key")]}),
        )
        .fails("127.0.0.1");
}

#[test]
fn the_card_for_a_local_address_can_make_it_a_test_site() {
    let site = Site::of(&[("/", "<p>Mine")]);
    let mut window = Window::new("");
    let session = window.inside.session("Agent");
    let open = json!({"url": site.url("/")});
    window
        .inside
        .call(session, "browser_open", open.clone())
        .says("Waiting for the person");
    assert!(window.inside.ask().question.card().offers(Choice::Always));
    window.choose("This is my own site");
    window
        .inside
        .call(session, "wait_for_person", json!({}))
        .says("as a test site");

    let other = window.inside.session("Another agent");
    window.inside.call(other, "browser_open", open).says("Mine");
    window
        .inside
        .call(other, "browser_script", json!({"code": "6 * 7"}))
        .says("42");
}
