//! Agents that run inside Errand, against a scripted model server.

mod acp;
mod custom;
mod hosted;
mod messages;
mod services;
mod settings;

use errand::hub::{Command, SessionId, Step};

use crate::support::Inside;

#[track_caller]
fn set(inside: &Inside, key: &str, value: &str) {
    let change = inside.hub.prepare_change(key, value).unwrap();
    inside.execute(Command::Set(change));
}

fn can_retry(inside: &Inside, session: SessionId) -> bool {
    inside.hub.snapshot().session(session).unwrap().can_retry()
}

fn last_step(inside: &Inside, session: SessionId) -> Step {
    inside.steps(session).pop().unwrap()
}

#[track_caller]
fn assert_holds(text: &str, words: &str) {
    assert!(text.contains(words), "{words:?} is not in {text:?}");
}
