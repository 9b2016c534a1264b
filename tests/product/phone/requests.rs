//! What the hub makes of a paired phone's requests.

use errand::hub::TIME_TO_READ;
use serde_json::json;

use super::ON;
use super::socket::Socket;
use crate::support::{Inside, pause, wait_until};

#[test]
fn a_hasty_tap_is_ignored_and_a_page_that_gives_no_time_still_answers() {
    let inside = Inside::new(ON);
    let mut phone = Socket::paired(&inside);
    let change = json!({"action": "set", "key": "network.allow_local", "value": "localhost:1"});
    inside
        .call(inside.session("agent"), "settings", change)
        .says("Waiting for the person:");
    let ask = inside.ask().id.0;
    let refusal =
        json!({"type": "answer", "ask": ask, "choice": "No", "words": "", "password": ""});
    std::thread::sleep(TIME_TO_READ);

    let mut hasty = refusal.clone();
    hasty["choice"] = "Yes".into();
    hasty["shown_ms"] = 100.into();
    phone.send(hasty);
    phone.send(json!({"type": "ping"}));
    phone.next_of_type("pong");
    pause(200);
    assert_eq!(inside.hub.snapshot().asks.len(), 1);

    phone.send(refusal);
    wait_until("the card is answered", || {
        inside.hub.snapshot().asks.is_empty()
    });
    assert!(
        inside
            .hub
            .settings()
            .unwrap()
            .network
            .allow_local
            .is_empty()
    );
}

#[test]
fn a_phone_changes_only_the_settings_that_it_is_offered() {
    let inside = Inside::new(ON);
    let mut phone = Socket::paired(&inside);
    phone.send(json!({"type": "set", "key": "search.results", "value": "17"}));
    phone.send(json!({"type": "set", "key": "agents.commands", "value": "true"}));
    phone.next_of_type("failed");

    let settings = inside.hub.settings().unwrap();
    assert_eq!(settings.search.results, 17);
    assert!(settings.agents.commands.is_empty());
}
