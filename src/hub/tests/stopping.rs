//! Who stays stopped, and what lets a session go on.

use std::path::Path;

use super::*;
use crate::hub::{COMMAND_LINE, SessionCommand, now};

impl TestHub {
    async fn stop(&self) {
        self.send(&Actor::CommandLine, Command::Stop).await.unwrap();
    }

    /// Says whether a session that connects after this many minutes is stopped from the start.
    fn starts_stopped(&self, agent: &str, folder: &str, minutes: i64) -> bool {
        let id = self.connect(agent, folder);
        let later = now() + minutes * 60_000;
        self.hub.state.lock().inherit_stop(id, None, later);
        self.hub.state.lock().stops.remove(id).is_some()
    }

    fn connect(&self, agent: &str, folder: &str) -> SessionId {
        self.hub
            .open_session(agent, Path::new(folder), None)
            .unwrap()
    }
}

fn let_go_on(session: SessionId) -> Command {
    Command::Session(session, SessionCommand::LetGoOn)
}

#[tokio::test]
async fn a_call_that_takes_the_lock_ahead_of_a_stop_gets_no_lease() {
    let test = TestHub::new("");
    let hub = test.hub.clone();
    let session = test.session();
    test.allow(session, kinds::Computer).await;

    let mut state = test.hub.state.lock();
    let earlier = state.grant_computer(session, &hub.lease).unwrap();
    let stopping = std::thread::spawn(move || hub.stop());
    while earlier.token.is_valid() {
        std::thread::yield_now();
    }
    // The lease is revoked now, and the stop waits for the lock to clear the consent.
    assert!(state.active(session).unwrap().grants.computer);
    let granted = state.grant_computer(session, &test.hub.lease);
    assert_eq!(granted.err(), Some(Error::Stopped));
    let slipped_in = test.hub.lease.grant();

    drop(state);
    stopping.join().unwrap();
    assert!(!slipped_in.is_valid() && !earlier.token.is_valid());
    assert!(test.hub.lease.grant().is_valid());
}

#[tokio::test]
async fn only_the_person_lets_a_session_go_on_and_only_that_one() {
    let test = TestHub::new("");
    let faces = [Actor::Window, Actor::Tray, phone()];
    let sessions = [test.session(), test.session(), test.session()];
    test.stop().await;
    tokio::time::sleep(TIME_TO_READ).await;

    for (face, session) in faces.iter().zip(sessions) {
        for actor in [
            Actor::Agent(session),
            Actor::Client(session),
            Actor::CommandLine,
        ] {
            test.denial(&actor, let_go_on(session)).await;
            test.denial(&actor, Command::LetAllGoOn).await;
        }
        assert!(test.hub.is_stopped(session));
        test.send(face, let_go_on(session)).await.unwrap();
        assert!(!test.hub.is_stopped(session));
    }
}

#[tokio::test]
async fn a_yes_does_not_undo_a_later_stop() {
    let test = TestHub::new("");
    let session = test.session();
    test.stop().await;
    let question = test.hub.question_after_stop(session, false).unwrap();
    test.show(session, question.clone()).await;

    test.stop().await;
    assert!(test.hub.open_asks(session).is_empty());
    assert!(!test.hub.accept_going_on(session, &question));
    assert!(test.hub.is_stopped(session));
}

#[tokio::test]
async fn a_stop_reaches_the_same_client_and_its_shell_for_a_while() {
    let test = TestHub::new("");
    let session = test.connect("Heron", "/pond");
    test.stop().await;

    assert!(test.starts_stopped("Heron", "/pond", 60));
    assert!(test.starts_stopped(COMMAND_LINE, "/pond/reeds", 60));
    assert!(!test.starts_stopped("Otter", "/pond", 0));
    assert!(!test.starts_stopped("Heron", "/river", 0));
    assert!(!test.starts_stopped(COMMAND_LINE, "/pondside", 0));

    test.hub.end_session(session);
    assert!(test.starts_stopped("Heron", "/pond", 5));
    assert!(!test.starts_stopped("Heron", "/pond", 11));

    let restarted = test.connect("Heron", "/pond");
    test.hub.inherit_stop(restarted, None);
    test.hub.let_go_on(restarted).unwrap();
    assert!(!test.starts_stopped("Heron", "/pond", 0));
}

#[tokio::test]
async fn a_stopped_conversation_takes_no_turn_until_a_new_message() {
    let test = TestHub::new("");
    let session = test.conversation_without_browser();
    let ask = test.show(session, local_address(8000)).await;
    test.stop().await;
    test.send(&Actor::Window, press(&ask, Choice::Yes))
        .await
        .unwrap();
    assert!(test.hub.begin_turns().is_empty());

    let message = Command::Session(session, SessionCommand::Say("Go on".into()));
    test.send(&Actor::Window, message).await.unwrap();
    assert!(!test.hub.is_stopped(session));
    assert_eq!(test.hub.begin_turns().len(), 1);
}

#[tokio::test]
async fn switching_computer_use_off_takes_only_the_computer() {
    let test = TestHub::new("computer.on = true");
    let session = test.session();
    tokio::join!(
        test.allow(session, kinds::Computer),
        test.allow(session, local_address(8000)),
    );
    let grant = || {
        let mut state = test.hub.state.lock();
        state.grant_computer(session, &test.hub.lease)
    };
    let access = grant().unwrap();

    test.send(&Actor::Window, test.set("computer.on", "off"))
        .await
        .unwrap();
    assert!(!access.token.is_valid() && grant().is_err());
    assert!(!test.hub.is_stopped(session) && test.allows(session, 8000));
}
