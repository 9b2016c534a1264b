//! The queue of asks.

use super::*;

#[tokio::test]
async fn the_same_question_twice_is_one_ask() {
    let test = TestHub::new("");
    let session = test.session();
    let first = test.hub.raise(Some(session), local_address(8000)).unwrap();
    let again = test.hub.raise(Some(session), local_address(8000)).unwrap();
    let of_another = test
        .hub
        .raise(Some(test.session()), local_address(8000))
        .unwrap();
    assert_eq!(first.id, again.id);
    assert_ne!(first.id, of_another.id);
}

#[tokio::test]
async fn one_session_cannot_fill_the_queue() {
    let test = TestHub::new("");
    let session = test.session();
    let raise = |session, port| test.hub.raise(Some(session), local_address(port)).map(drop);
    for port in 1..=16 {
        raise(session, port).unwrap();
    }
    assert_eq!(raise(session, 17), Err(Error::TooManyAsks));
    assert_eq!(raise(test.session(), 17), Ok(()));
}

#[tokio::test]
async fn an_answer_counts_once_and_is_worded_for_each_reader() {
    let test = TestHub::new("");
    let session = test.session();
    let ask = test.show(session, local_address(8000)).await;

    test.send(&phone(), press(&ask, Choice::No)).await.unwrap();
    assert_eq!(
        test.denial(&Actor::Window, press(&ask, Choice::Yes)).await,
        Denial::AskIsGone
    );
    assert!(!test.allows(session, 8000));
    assert_eq!(ask.ended().await, Some(Choice::No));

    let news = test.hub.take_news(session);
    assert_eq!(news.len(), 1);
    assert!(
        news[0]
            .agent
            .starts_with("The person did not allow 127.0.0.1:8000. Do not look")
    );
    assert_eq!(news[0].person, "You did not allow 127.0.0.1:8000.");
}

#[tokio::test]
async fn an_answer_that_cannot_be_carried_out_leaves_the_ask_open() {
    let test = TestHub::new("");
    let session = test.session();
    let change = test
        .hub
        .prepare_change("network.public_only", "false")
        .unwrap();
    let ask = test.show(session, kinds::Setting(change)).await;

    std::fs::write(test.hub.home.settings(), "[broken").unwrap();
    let failed = test.send(&Actor::Window, press(&ask, Choice::Yes)).await;
    assert!(matches!(failed, Err(Error::Settings(_))));

    std::fs::write(test.hub.home.settings(), "").unwrap();
    test.send(&Actor::Window, press(&ask, Choice::Yes))
        .await
        .unwrap();
    assert!(!test.hub.settings().unwrap().network.public_only);
}

#[tokio::test]
async fn a_session_that_ends_takes_its_asks_with_it() {
    let test = TestHub::new("");
    let session = test.session();
    let ask = test.hub.raise(Some(session), local_address(8000)).unwrap();
    test.hub.end_session(session);
    assert_eq!(ask.ended().await, None);
    assert!(test.hub.snapshot().asks.is_empty());
}

#[tokio::test]
async fn a_new_reason_to_take_over_replaces_the_last() {
    let test = TestHub::new("");
    let session = test.session();
    let handover = |reason: &str| {
        Question::from(kinds::Handover {
            browser: String::new(),
            reason: reason.into(),
        })
    };
    test.hub.raise(Some(session), handover("Sign in")).unwrap();
    test.hub
        .raise(Some(session), handover("Solve the captcha"))
        .unwrap();

    let asks = test.hub.open_asks(session);
    assert_eq!(asks.len(), 1);
    assert_eq!(asks[0].question, handover("Solve the captcha"));
}
