use std::time::{Duration, Instant};

use errand::hub::{BrowserId, Driver};
use serde_json::json;

use super::handset::Handset;
use super::{ON, pairing};
use crate::support::{Client, Django, Home, Inside, Model, Site, pause, until, wait_until};

#[test]
fn a_phone_pairs_with_a_windowless_hub_logs_in_to_django_and_the_agent_goes_on() {
    let (django, home) = (Django::start(), Home::new(ON));
    let agent = home.agent(Client::default());
    assert!(home.run(&["pair"]).1.contains("interactive terminal"));
    let on_a_terminal = || {
        let mut script = std::process::Command::new("script");
        script
            .args([
                "-qec",
                concat!(env!("CARGO_BIN_EXE_errand"), " pair"),
                "/dev/null",
            ])
            .env("ERRAND_HOME", home.data());
        let printed = String::from_utf8(
            script
                .stdin(std::process::Stdio::null())
                .output()
                .unwrap()
                .stdout,
        )
        .unwrap();
        printed
            .split_whitespace()
            .find(|word| word.starts_with("https://"))
            .map(String::from)
    };
    let mut phone = Handset::open(&until("a code is printed", on_a_terminal));
    phone.shows("Test agent");

    let choose = |phone: &mut Handset, label: &str| {
        phone.shows(label);
        pause(600);
        phone.tap(label);
    };
    agent.open(&django.admin()).says("Waiting for the person:");
    choose(&mut phone, "Allow for this session");
    agent
        .call("wait_for_person", json!({}))
        .says("The person allowed");
    agent.open(&django.admin()).says("Password:");
    agent
        .call(
            "browser_handover",
            json!({"reason": "Please <b>log in</b>."}),
        )
        .says("Waiting for the person:");
    phone.shows("“Please <b>log in</b>.”");
    phone.photograph("card");
    choose(&mut phone, "Take over");
    wait_until("the page is laid out for the phone", || {
        phone.evaluate("frame.naturalWidth > 0 && frame.naturalWidth < frame.naturalHeight") == true
    });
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
    agent
        .call("wait_for_person", json!({}))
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
    assert!(
        !home.files_holding("Site administration").is_empty()
            && home.files_holding(Django::PASSWORD).is_empty()
    );
    assert!(!agent.heard.lock().unwrap().contains(Django::PASSWORD));
}

#[test]
fn a_phone_converses_drives_by_touch_yields_to_the_window_and_is_never_left_driving() {
    let page = "<meta name=viewport content='width=device-width'><body style='margin:0;height:4000px' onscroll=fetch('/scrolled')>\
        <button style=width:100%;height:400px onclick=\"fetch('/' + confirm('Really?'))\">Press</button>";
    let site = Site::of(&[("/", page)]);
    let reply = format!(
        "Otters float [1].\n\n| Kind | Weight |\n|---|---|\n| Sea | 45 kg |\n\n[1] Otter facts - {}",
        site.url("/")
    );
    let model = Model::new(json!([["browser_open", {"url": site.url("/")}], reply]));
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

    let browser = BrowserId {
        session: inside.hub.snapshot().sessions[0].record.id,
        name: String::new(),
    };
    phone.tap("Watch");
    phone.tap("Take over");
    wait_until("the page is laid out for the phone", || {
        phone.evaluate("frame.naturalWidth > 0 && frame.naturalWidth < frame.naturalHeight") == true
    });
    phone.touch(&[(200., 300.)]);
    phone.shows("“Really?”");
    pause(600);
    phone.tap("OK");
    wait_until("the pop-up is answered", || {
        !site.requests("/true").is_empty()
    });
    phone.touch(&[(200., 700.), (200., 650.), (200., 560.)]);
    wait_until("the page scrolls", || {
        !site.requests("/scrolled").is_empty()
    });

    inside.hub.take_over(&browser, Driver::Window, None);
    phone.shows("You are driving at the computer");
    phone.tap("Take over");
    phone.shows("Done");
    inside
        .hub
        .set(
            "phone.port",
            pairing(&inside).address.split([':', '/']).nth(4).unwrap(),
        )
        .unwrap();
    wait_until("the phone is cut off", || {
        !inside.hub.snapshot().phone.devices[0].1
    });
    wait_until("it comes back by itself", || {
        inside.hub.snapshot().phone.devices[0].1
    });
    phone.tap("Done");
    phone.tap("home");
    phone.tap("Settings");
    phone.shows("Results per search");
    phone.photograph("settings");
    assert_eq!(phone.errors, [""; 0]);

    let device = inside.hub.snapshot().phone.devices.remove(0).0;
    inside.hub.take_over(
        &browser,
        Driver::Phone {
            id: device.token_hash,
            name: device.name,
        },
        None,
    );
    drop(phone);
    wait_until("the browser is given back", || {
        inside
            .hub
            .release_lost_drivers_at(Instant::now() + Duration::from_secs(121));
        !inside.hub.person_drives(&browser)
    });
}
