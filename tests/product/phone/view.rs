//! The phone's page, used by touch in a real browser.

use std::process::Stdio;
use std::time::{Duration, Instant};

use errand::hub::{Actor, BrowserCommand, BrowserId, Command, PairedPhone, PhoneId};
use serde_json::json;

use super::handset::Handset;
use super::{ON, host, pairing, set};
use crate::routines::{FORM, Garden};
use crate::support::{Client, Django, Home, Inside, Model, Site, pause, until, wait_until};

const TALL_PAGE_WITH_A_BUTTON: &str = "<meta name=viewport content='width=device-width'>\
    <body style='margin:0;height:4000px' onscroll=fetch('/scrolled')>\
    <button style=width:100%;height:400px onclick=\"fetch('/' + confirm('Really?'))\">Press</button>";

/// Runs `errand pair` on a terminal, and gives the address that it prints.
pub fn pair_on_a_terminal(home: &Home) -> Option<String> {
    let output = std::process::Command::new("script")
        .args([
            "-qec",
            concat!(env!("CARGO_BIN_EXE_errand"), " pair"),
            "/dev/null",
        ])
        .env("ERRAND_HOME", home.data())
        .stdin(Stdio::null())
        .output()
        .unwrap();
    let printed = String::from_utf8(output.stdout).unwrap();
    let address = printed
        .split_whitespace()
        .find(|word| word.starts_with("https://"))?;
    Some(address.into())
}

fn paired_phone(inside: &Inside) -> PairedPhone {
    inside.hub.snapshot().phone.devices.remove(0)
}

fn take_over(browser: &BrowserId) -> Command {
    Command::Browser(browser.clone(), BrowserCommand::TakeOver(None))
}

#[test]
fn a_phone_pairs_with_a_windowless_hub_logs_in_to_django_and_the_agent_goes_on() {
    let django = Django::start();
    let home = Home::new(ON);
    let agent = home.agent(Client::default());
    let wait_for_person = || agent.call("wait_for_person", json!({}));

    let (_, refusal) = home.run(&["pair"]);
    assert!(refusal.contains("interactive terminal"));
    let mut phone = Handset::open(&until("a code is printed", || pair_on_a_terminal(&home)));
    phone.shows("Test agent");

    agent.open(&django.admin()).says("Waiting for the person:");
    phone.choose("Allow for this session");
    wait_for_person().says("The person allowed");
    agent.open(&django.admin()).says("Password:");

    let handover = json!({"reason": "Please <b>log in</b>."});
    agent
        .call("browser_handover", handover)
        .says("Waiting for the person:");
    phone.shows("“Please <b>log in</b>.”");
    phone.photograph("card");
    phone.choose("Take over");
    phone.shows_an_upright_page();
    agent.look().fails("The person is driving");

    phone.tap("typing");
    phone.write("admin");
    phone.tap("Tab");
    phone.write(Django::PASSWORD);
    pause(500);
    phone.photograph("driving");
    phone.tap("Enter");
    until("the login succeeds", || django.query("last_login"));
    phone.tap("Done");
    wait_for_person()
        .says("The person pressed Done")
        .holds("Site administration");

    let picture = agent.call("browser_screenshot", json!({})).picture();
    assert!(
        picture.width() > picture.height(),
        "the page has its size again"
    );
    agent.click("Users").says("Select user to change");
    phone.tap("Test agent");
    pause(1_000);
    phone.photograph("steps");
    assert_eq!(phone.errors, [""; 0]);

    home.run(&["quit"]);
    assert!(!home.files_holding("Site administration").is_empty());
    assert!(home.files_holding(Django::PASSWORD).is_empty());
    assert!(!agent.heard.lock().unwrap().contains(Django::PASSWORD));
}

#[test]
fn a_phone_converses_drives_by_touch_yields_to_the_window_and_is_never_left_driving() {
    let site = Site::of(&[("/", TALL_PAGE_WITH_A_BUTTON)]);
    let page = site.url("/");
    let table = "| Kind | Weight |\n|---|---|\n| Sea | 45 kg |";
    let reply = format!("Otters float [1].\n\n{table}\n\n[1] Otter facts - {page}");
    let model = Model::new(json!([["browser_open", {"url": page}], reply]));
    let inside = Inside::new(&format!(
        "{ON}{}{}",
        site.allowed(),
        model.settings("model")
    ));

    let mut phone = Handset::open(&pairing(&inside).address);
    phone.tap("message");
    phone.write("Do otters float?");
    phone.tap("Send");
    phone.shows("45 kg");
    pause(500);
    phone.photograph("reply");

    phone.tap("Watch");
    phone.tap("Take over");
    phone.shows_an_upright_page();
    phone.touch(&[(200., 300.)]);
    phone.shows("“Really?”");
    phone.choose("OK");
    wait_until("the pop-up is answered", || {
        !site.requests("/true").is_empty()
    });
    // The page hears the answer before the phone has put the pop-up away.
    phone.holds("!over.children.length");
    pause(500);
    phone.touch(&[(200., 700.), (200., 650.), (200., 560.)]);
    wait_until("the page scrolls", || {
        !site.requests("/scrolled").is_empty()
    });

    let browser = BrowserId::main(inside.hub.snapshot().sessions[0].record.id);
    inside.execute(take_over(&browser));
    phone.shows("You are driving at the computer");
    phone.tap("Take over");
    phone.shows("Done");

    // Naming the port that is in use makes the hub listen anew at the same address.
    let host = host(&inside);
    let (_, port) = host.split_once(':').unwrap();
    set(&inside, "phone.port", port);
    wait_until("the phone is cut off", || {
        !paired_phone(&inside).is_connected
    });
    wait_until("it comes back by itself", || {
        paired_phone(&inside).is_connected
    });
    phone.tap("Done");
    phone.tap("home");
    phone.tap("Settings");
    phone.shows("Results per search");
    phone.photograph("settings");
    assert_eq!(phone.errors, [""; 0]);

    let device = paired_phone(&inside).device;
    let actor = Actor::Phone(PhoneId {
        token_hash: device.token_hash,
        name: device.name,
    });
    inside.hub.execute(&actor, take_over(&browser)).unwrap();
    assert!(inside.hub.person_drives(&browser));
    drop(phone);
    wait_until("the browser is given back", || {
        inside
            .hub
            .expire_idle(Instant::now() + Duration::from_secs(121));
        !inside.hub.person_drives(&browser)
    });
    assert!(inside.hub.running(&browser).is_some());
}

#[test]
fn a_phone_stops_an_agent_shows_that_and_lets_it_go_on() {
    let home = Home::new(ON);
    let agent = home.agent(Client::default());
    let mut phone = Handset::open(&until("a code is printed", || pair_on_a_terminal(&home)));
    phone.shows("Test agent");
    phone.tap("Stop");
    phone.shows("Stopped");
    phone.holds("!document.querySelector('.stop').checkVisibility()");
    phone.photograph("stopped-list");

    agent.look().fails("The person stopped you");
    phone.choose("Keep it stopped");
    agent.call("wait_for_person", json!({})).fails("stopped");
    phone.tap("Test agent");
    phone.shows("You stopped this agent.");
    phone.photograph("stopped");
    phone.choose("Let it go on");
    wait_until("the agent may go on", || {
        !agent.call("wait_for_person", json!({})).is_error
    });
    phone.holds("document.querySelector('.stop').checkVisibility()");
}

#[test]
fn a_routine_is_run_paused_and_deleted_from_the_phone() {
    use errand::hub::{Choice, RoutineCommand};

    let garden = Garden::with(FORM);
    let hook = Site::of(&[("/topic", "")]);
    let notify = format!(
        "general.notify_address = '{}'\ngeneral.notify_format = 'json'\n",
        hook.url("/topic")
    );
    let inside = Inside::new(&format!("{ON}{notify}{}", garden.site.allowed()));
    let session = inside.session("Agent");
    for (tool, arguments) in garden.sowing() {
        inside.call(session, tool, arguments).says("");
    }
    let mut phone = Handset::open(&pairing(&inside).address);
    phone.tap("Routines");
    let when = "daily at 9:00".parse().unwrap();
    let proposal = RoutineCommand::ProposeSchedule {
        when,
        inputs: Default::default(),
        tells_changes: false,
    };
    inside.execute(Command::Routine("sow".into(), proposal));
    inside.press(&inside.ask(), Choice::Yes);
    let message = until("the address hears", || hook.requests("/topic").pop()).json();
    assert_eq!(message["url"], format!("https://{}/", host(&inside)));

    phone.tap("sow");
    phone.shows("Sends with: “Note it”");
    phone.tap("Pause");
    phone.shows("Resume");
    phone.photograph("routines");
    phone.tap("Run");
    phone.shows("The routine “sow” is done.");
    assert_eq!(garden.noted().len(), 2);

    phone.tap("home");
    phone.tap("Routines");
    phone.tap("Delete");
    phone.tap("Really delete");
    wait_until("it is gone", || inside.hub.routine_views().is_empty());
}
