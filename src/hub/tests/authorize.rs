//! Who may send which command.

use std::time::Duration;

use super::*;
use crate::hub::{BrowserCommand, BrowserId, SessionCommand};

#[tokio::test]
async fn every_actor_may_stop() {
    let test = TestHub::new("");
    let session = test.session();
    let others = [
        Actor::CommandLine,
        Actor::Agent(session),
        Actor::Client(session),
    ];
    for actor in [Actor::Window, Actor::Tray, phone()].iter().chain(&others) {
        let signal = test.hub.stop_signal(session).unwrap();
        assert!(!signal.is_cancelled());
        test.send(actor, Command::Stop).await.unwrap();
        assert!(signal.is_cancelled(), "{actor:?}");
    }
}

#[tokio::test]
async fn neither_an_agent_nor_the_command_line_answers_a_card() {
    let test = TestHub::new("");
    let session = test.session();
    let ask = test.show(session, local_address(8000)).await;

    for actor in [
        Actor::Agent(session),
        Actor::CommandLine,
        Actor::Client(test.session()),
    ] {
        let denial = test.denial(&actor, press(&ask, Choice::Yes)).await;
        assert_eq!(denial, Denial::NotForThisActor);
    }
    assert!(!test.allows(session, 8000));
    assert_eq!(test.hub.open_asks(session).len(), 1);
}

#[tokio::test]
async fn a_client_answers_only_what_its_own_prompt_can_put() {
    let test = TestHub::without_window("");
    let session = test.session();
    let client = Actor::Client(session);

    let computer = test.show(session, kinds::Computer).await;
    assert_eq!(
        test.denial(&client, press(&computer, Choice::Yes)).await,
        Denial::NotForThisActor
    );

    let address = test.hub.raise(Some(session), local_address(8000)).unwrap();
    test.send(&client, press(&address, Choice::Yes))
        .await
        .unwrap();
    assert!(test.allows(session, 8000));
}

#[tokio::test]
async fn a_hasty_press_is_ignored_on_every_face() {
    let test = TestHub::new("");
    let session = test.session();
    let ask = test.show(session, local_address(8000)).await;

    for actor in [Actor::Window, Actor::Tray, phone()] {
        let mut hasty = CardPress::plain(ask.id, Choice::Yes);
        hasty.shown_for = Some(TIME_TO_READ / 2);
        assert_eq!(
            test.denial(&actor, Command::Answer(hasty)).await,
            Denial::TooSoon
        );
    }
    assert!(!test.allows(session, 8000));
}

#[tokio::test]
async fn a_face_cannot_claim_that_a_card_is_older_than_its_ask() {
    let test = TestHub::new("");
    let ask = test
        .hub
        .raise(Some(test.session()), local_address(8000))
        .unwrap();
    let mut press = CardPress::plain(ask.id, Choice::Yes);
    press.shown_for = Some(Duration::from_secs(60));

    let verdict = test.hub.execute(&phone(), Command::Answer(press));
    // On a stalled machine the ask may really have become old enough.
    let is_too_soon = matches!(verdict, Err(Error::NotAllowed(Denial::TooSoon)));
    assert!(is_too_soon || ask.raised.elapsed() >= TIME_TO_READ);
}

#[tokio::test]
async fn a_button_that_the_card_lacks_cannot_be_pressed() {
    let test = TestHub::new("");
    let ask = test.show(test.session(), local_address(8000)).await;
    assert_eq!(
        test.denial(&phone(), press(&ask, Choice::TakeOver)).await,
        Denial::NotOnTheCard
    );
}

#[tokio::test]
async fn the_tray_answers_no_card_that_has_more_to_read_than_its_title() {
    let test = TestHub::new("");
    let change = test
        .hub
        .prepare_change("network.public_only", "false")
        .unwrap();
    let ask = test.show(test.session(), kinds::Setting(change)).await;
    assert_eq!(
        test.denial(&Actor::Tray, press(&ask, Choice::Yes)).await,
        Denial::NotForThisActor
    );
}

#[tokio::test]
async fn an_agent_tightens_a_setting_by_itself_and_must_ask_to_loosen_it() {
    let test = TestHub::new("");
    let agent = Actor::Agent(test.session());

    test.send(&agent, test.set("browser.ask_before", "sending"))
        .await
        .unwrap();
    let denial = test
        .denial(&agent, test.set("browser.ask_before", "paying"))
        .await;
    assert!(matches!(denial, Denial::NeedsConsent(_)));

    let denial = test.denial(&agent, test.set("phone.on", "true")).await;
    assert_eq!(denial, Denial::PersonsSetting("phone.on".into()));
}

#[tokio::test]
async fn a_phone_changes_only_the_settings_that_it_offers() {
    let test = TestHub::new("");
    let run_a_program = test.set("browser.executable", "/bin/sh");
    assert_eq!(
        test.denial(&phone(), run_a_program).await,
        Denial::NotForThisActor
    );
    assert_eq!(test.hub.settings().unwrap().browser.executable, "");
}

#[tokio::test]
async fn an_agent_cannot_have_a_saved_key_sent_to_its_own_address() {
    let test = TestHub::new("");
    let command = Command::TestProvider {
        provider: crate::search::provider("brave").unwrap(),
        address: Some("http://127.0.0.1:9/".into()),
        key: None,
    };
    assert_eq!(
        test.denial(&Actor::Agent(test.session()), command).await,
        Denial::NotForThisActor
    );
}

#[tokio::test]
async fn an_agent_reaches_no_other_session() {
    let test = TestHub::new("");
    let agent = Actor::Agent(test.session());
    let other = test.conversation_without_browser();
    for command in [
        Command::Browser(BrowserId::main(other), BrowserCommand::Close),
        Command::Session(other, SessionCommand::Say("Go on".into())),
        Command::Session(other, SessionCommand::Delete),
    ] {
        assert_eq!(test.denial(&agent, command).await, Denial::NotForThisActor);
    }
}

#[tokio::test]
async fn only_whoever_drives_can_use_the_address_bar() {
    let test = TestHub::new("");
    let session = test.session();
    for actor in [Actor::Window, phone()] {
        let go_to = BrowserCommand::GoTo("127.0.0.1:8000".into());
        let command = Command::Browser(BrowserId::main(session), go_to);
        assert_eq!(test.denial(&actor, command).await, Denial::NotDriving);
    }
    assert!(!test.allows(session, 8000));
}

#[tokio::test]
async fn the_command_line_pairs_no_phone_while_there_is_a_window() {
    let test = TestHub::new("");
    let denial = test
        .denial(&Actor::CommandLine, Command::OfferPairing)
        .await;
    assert_eq!(denial, Denial::PairInTheWindow);
}
