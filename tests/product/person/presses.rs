//! Presses that pay or send, and what the agent hears of the person's answer.

use errand::hub::Choice;
use errand::keys::Key;
use serde_json::json;

use super::Scene;
use crate::support::{Site, wait_until};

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
