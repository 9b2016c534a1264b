//! What a call leaves in the history: its outcome, its line for the person, and what it did.

use errand::hub::{SessionId, Step};
use errand::outcome::{FailureKind, Outcome};
use serde_json::{Value, json};

use crate::support::{Inside, Site};

const FORM: &str = "<title>Club</title><input aria-label=Name><input type=password aria-label=Word>\
    <table><tr><td>Otters<td><button>Edit</button><tr><td>Beavers<td><button id=b>Join</button></table>\
    <button disabled>Leave</button><button>Pay now</button>\
    <button onclick=file.click()>Photo</button><input type=file id=file hidden>";

struct Visit {
    inside: Inside,
    site: Site,
    session: SessionId,
}

impl Visit {
    fn new() -> Self {
        let site = Site::of(&[("/", FORM)]);
        let inside = Inside::new(&site.allowed());
        let session = inside.session("Agent");
        inside
            .call(session, "browser_open", json!({"url": site.url("/")}))
            .says("Club");
        Self {
            inside,
            site,
            session,
        }
    }

    /// Runs a batch, and gives its step as it was stored.
    fn act(&self, steps: Value) -> Step {
        self.inside
            .call(self.session, "browser_act", json!({"steps": steps}));
        self.inside.steps(self.session).pop().unwrap()
    }
}

#[test]
fn a_step_keeps_its_actions_with_their_arguments_and_targets_through_a_restart() {
    let visit = Visit::new();
    let step = visit.act(json!([
        {"action": "Type", "name": "Name", "text": "Ada"},
        {"action": "click", "name": "Join"},
    ]));
    assert_eq!(step.outcome, Some(Outcome::Done));

    let call = step.call_record().unwrap();
    assert_eq!(call.address, Some(visit.site.url("/")));
    let [typing, click] = &call.actions[..] else {
        panic!("{call:?}")
    };
    assert_eq!(typing.action, "type");
    assert_eq!(
        json!(typing.arguments),
        json!({"name": "Name", "text": "Ada"})
    );
    let target = click.target.as_ref().unwrap();
    assert_eq!(target.role, "button");
    assert_eq!(target.name, "Join");
    assert!(target.context.starts_with("Beavers"), "{target:?}");

    let stored = visit.inside.restart().steps(visit.session).pop().unwrap();
    assert_eq!(stored.call, step.call);
}

#[test]
fn text_that_was_meant_for_a_password_field_is_stored_nowhere() {
    let visit = Visit::new();
    let step = visit.act(json!([
        {"action": "type", "name": "Word", "text": "moss-58"},
        {"action": "type", "name": "Word again", "text": "moss-58"},
    ]));
    assert_eq!(step.outcome, Some(Outcome::failed(FailureKind::Refused)));
    assert_eq!(step.call_record().unwrap().actions.len(), 2);
    assert!(!format!("{step:?}").contains("moss-58"));
}

#[test]
fn the_persons_line_has_neither_numbers_nor_advice() {
    let visit = Visit::new();
    let clicked = visit.act(json!([{"action": "click", "name": "Join"}]));
    assert!(clicked.details.as_str().starts_with("Clicked ["));
    assert!(clicked.line.as_str().starts_with("Clicked button \"Join\""));

    let typed = visit.act(json!([{"action": "type", "name": "Name", "text": "Kale"}]));
    assert_eq!(typed.line.as_str(), "Typed into field \"Name\".");

    let chosen = visit.act(json!([{"action": "click", "name": "Photo"}]));
    assert!(chosen.details.as_str().contains("so use upload on it"));
    assert_eq!(
        chosen.line.as_str(),
        "Clicked button \"Photo\"; it wants a file."
    );

    let failed = visit.act(json!([{"action": "click", "name": "Leave"}]));
    assert_eq!(failed.outcome, Some(Outcome::failed(FailureKind::Target)));
    assert_eq!(failed.line.as_str(), "button \"Leave\" is disabled.");
    let call = failed.call_record().unwrap();
    assert!(!call.actions[0].is_done);
    assert_eq!(call.address, Some(visit.site.url("/")));
}

#[test]
fn a_stopped_payment_is_a_wait_in_place_of_the_press() {
    let step = Visit::new().act(json!([{"action": "click", "name": "Pay now"}]));
    assert_eq!(step.outcome, Some(Outcome::Waiting { refused: true }));
}

#[test]
fn a_batch_that_fails_still_tells_the_person_what_it_had_done() {
    let site = Site::of(&[("/", "<button onclick=this.after('Added')>Add</button>")]);
    let inside = Inside::new(&site.allowed());
    let session = inside.session("agent");
    inside.call(session, "browser_open", json!({"url": site.url("/")}));
    let steps = ["Add", "Checkout"].map(|name| json!({"action": "click", "name": name}));
    inside.call(session, "browser_act", json!({"steps": steps}));
    assert_eq!(
        inside.steps(session)[1].line.as_str(),
        "Nothing on the page is called \"Checkout\". Before that: Clicked button \"Add\"."
    );
}
