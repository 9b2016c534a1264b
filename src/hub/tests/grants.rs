//! What a yes gives a session, and that Stop takes it back.

use std::time::Duration;

use super::*;
use crate::guard::press::Press;
use crate::guard::rules::ToolUse;
use crate::hub::session::Grants;

impl TestHub {
    fn grants(&self, session: SessionId) -> String {
        let grants = self
            .hub
            .with_session(session, |session| session.grants.clone());
        format!("{:?}", grants.unwrap())
    }
}

#[tokio::test]
async fn a_yes_reaches_only_the_session_that_asked() {
    let test = TestHub::new("");
    let asker = test.session();
    let other = test.session();
    test.allow(asker, local_address(8000)).await;

    assert!(test.allows(asker, 8000));
    assert!(!test.allows(asker, 8001));
    assert!(!test.allows(other, 8000));
}

#[tokio::test]
async fn stop_takes_back_every_kind_of_grant_from_the_guards() {
    let test = TestHub::new("[[rule]]\ntool = \"web_read\"\neffect = \"ask\"");
    let hub = &test.hub;
    let session = test.session();
    let profile = hub.profiles.create("Work", 0).unwrap();
    let reading = ToolUse::of("web_read", None);
    let send = Press {
        name: "Send".into(),
        site: None,
    };
    tokio::join!(
        test.allow(session, local_address(8000)),
        test.allow(session, kinds::Profile(profile.clone())),
        test.allow(session, kinds::Rule(reading.clone())),
        test.allow(session, kinds::Sending(send)),
        test.allow(session, kinds::Computer),
    );
    let policy = hub
        .with_session(session, |session| session.context.policy.clone())
        .unwrap();
    let in_force = || {
        [
            test.allows(session, 8000),
            hub.may_use(session, &profile),
            hub.rules(session).unwrap().rule_set.judge(&reading).is_ok(),
            policy.lock().sending.is_some(),
            hub.snapshot().wants_stop_key,
        ]
    };
    assert_eq!(in_force(), [true; 5]);

    test.send(&Actor::CommandLine, Command::Stop).await.unwrap();
    assert_eq!(in_force(), [false; 5]);
    assert_eq!(test.grants(session), format!("{:?}", Grants::default()));
}

#[tokio::test]
async fn stop_waits_for_no_lock_under_which_the_disk_is_used() {
    let test = TestHub::new("");
    let signal = test.hub.stop_signal(test.session()).unwrap();
    let _reading_settings = test.hub.settings_stamp.lock();
    let _writing_stops = test.hub.stops_file.writing.lock();
    let _writing_history = test.hub.storing.lock();

    let (sender, stopped) = std::sync::mpsc::channel();
    let hub = test.hub.clone();
    std::thread::spawn(move || sender.send(hub.execute(&Actor::Window, Command::Stop).is_ok()));
    // The limit is only there so that a deadlock fails the test.
    assert_eq!(stopped.recv_timeout(Duration::from_secs(60)), Ok(true));
    assert!(signal.is_cancelled());
}

#[tokio::test]
async fn the_guards_follow_the_settings_file_and_fail_while_it_is_broken() {
    let test = TestHub::new("");
    let session = test.session();
    let file = test.hub.home.settings();

    std::fs::write(&file, "network.allow_local = [\"127.0.0.1:8000\"]").unwrap();
    test.hub.settings().unwrap();
    assert!(test.allows(session, 8000));

    std::fs::write(&file, "network.allow_local = [").unwrap();
    assert!(matches!(test.hub.settings(), Err(Error::Settings(_))));
}
