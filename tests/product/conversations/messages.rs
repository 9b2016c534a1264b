//! Attached files, and messages that replace earlier ones.

use errand::hub::{Attachment, Command, Error, NewMessage, SessionCommand, SessionId};
use serde_json::{Value, json};

use super::{assert_holds, set};
use crate::support::{Inside, Model, RUNTIME, Site};

pub fn file(name: &str, bytes: impl Into<Vec<u8>>) -> Attachment {
    Attachment::New {
        name: name.into(),
        bytes: bytes.into().into(),
    }
}

pub fn picture(name: &str, width: u32) -> Attachment {
    file(
        name,
        errand::picture::encode_png(&image::RgbImage::new(width, 40)).unwrap(),
    )
}

pub fn send(inside: &Inside, session: SessionId, words: &str, files: Vec<Attachment>) {
    let message = NewMessage {
        files,
        ..words.into()
    };
    inside.execute(Command::Session(session, SessionCommand::Say(message)));
    inside.end_of_turn(session);
}

fn pictures_heard(model: &Model) -> usize {
    model.last_heard().matches("data:image/").count()
}

#[test]
fn a_model_sees_attached_pictures_and_reads_attached_files() {
    let model = Model::new(json!([["web_read", {"url": "attachments/orders (2).csv"}]]));
    let inside = Inside::new(&(model.settings("model") + "model.sees_images = true"));
    let session = inside.converse("custom");
    let files = vec![
        file("orders.csv", "order\nA-1"),
        file("orders.csv", "order\nA-2"),
        file("../.env", "x"),
        file("broken.jpg", "no picture"),
        picture("Wide.PNG", 4_000),
    ];
    send(&inside, session, "", files);

    let steps = inside.steps(session);
    let names = [
        "orders.csv",
        "orders (2).csv",
        "_.env",
        "broken.jpg",
        "Wide.PNG",
    ];
    assert_eq!(
        steps[0].attachments(),
        names.map(|name| format!("attachments/{name}"))
    );
    assert_holds(
        steps[1].details.as_str(),
        "broken.jpg cannot be read as a picture",
    );
    assert_holds(&model.last_heard(), "A-2");
    assert_holds(&model.last_heard(), "data:image/jpeg");
    inside.turn(session, "And its colour?");
    assert_eq!(pictures_heard(&model), 1);

    set(&inside, "model.sees_images", "false");
    send(&inside, session, "This one?", vec![picture("b.png", 40)]);
    assert_eq!(pictures_heard(&model), 0);
    assert_holds(&model.last_heard(), "This one?");
    assert!(
        inside
            .steps(session)
            .iter()
            .any(|step| step.details.as_str().contains("did not get the pictures"))
    );
}

#[test]
fn too_many_files_are_refused_and_none_is_stored() {
    let inside = Inside::new("");
    let session = inside.converse("custom");
    let message = NewMessage {
        files: vec![file("a.txt", "a"); 21],
        ..NewMessage::default()
    };
    let refused = inside.try_execute(Command::Session(session, SessionCommand::Say(message)));
    assert_eq!(refused.unwrap_err(), Error::TooMuchAttached);
    assert!(!inside.home.folder().join("attachments").exists());
}

#[test]
fn what_was_replaced_stays_in_the_history_and_reaches_no_model_also_after_a_restart() {
    let model = Model::new(json!([
        "One.",
        ["wait_for_person", {}],
        "Two.",
        "Three.",
        "Two again.",
        "Once more."
    ]));
    let inside = Inside::new(&(model.settings("model") + "model.sees_images = true"));
    let session = inside.converse("custom");
    inside.turn(session, "First");
    send(&inside, session, "Secnod", vec![picture("a.png", 40)]);
    inside.turn(session, "Third");

    let edited = NewMessage {
        words: "Second".into(),
        ..NewMessage::in_place_of(&inside.steps(session)[2])
    };
    inside.execute(Command::Session(session, SessionCommand::Say(edited)));
    assert_eq!(inside.end_of_turn(session).details.as_str(), "Two again.");
    assert_holds(&model.last_heard(), "is not undone");

    let inside = inside.restart();
    inside.execute(Command::Session(session, SessionCommand::TryAgain));
    assert_eq!(inside.end_of_turn(session).details.as_str(), "Once more.");
    let heard: Vec<Value> = serde_json::from_str(&model.last_heard()).unwrap();
    assert_eq!(
        (heard.len(), &heard[1]["content"], &heard[2]["content"]),
        (4, &json!("First"), &json!("One."))
    );
    assert!(
        heard[3]["content"][0]["text"]
            .as_str()
            .unwrap()
            .starts_with("Second\n")
    );
    assert_holds(&model.last_heard(), "is not undone");
    assert_eq!(pictures_heard(&model), 1);
    assert_eq!(inside.steps(session).len(), 11);

    let inside = inside.restart();
    inside.turn(session, "And its colour?");
    assert_eq!(pictures_heard(&model), 1);
}

#[test]
fn a_refused_picture_does_not_block_the_conversation() {
    let server = Site::new(|request| {
        if request.body.contains("data:image/") {
            return crate::support::json(400, json!({"error": {"message": "Invalid image"}}));
        }
        Model::stream(&json!("Fine."), 0)
    });
    let inside = Inside::new(&format!(
        "model.address = '{}'\nmodel.name = 'm'\nmodel.sees_images = true",
        server.url("/v1")
    ));
    let session = inside.converse("custom");
    send(&inside, session, "Look", vec![picture("a.png", 40)]);
    assert_holds(
        inside.steps(session)[1].details.as_str(),
        "may have refused your pictures",
    );
    assert_eq!(inside.turn(session, "Go on").details.as_str(), "Fine.");
}

#[test]
fn a_routine_leaves_out_the_steps_that_were_tried_again() {
    let site = Site::of(&[("/first", "One"), ("/second", "Two")]);
    let open = |path| json!(["browser_open", {"url": site.url(path)}]);
    let model = Model::new(json!([open("/first"), "Done.", open("/second"), "Done."]));
    let inside = Inside::new(&(site.allowed() + &model.settings("model")));
    let session = inside.converse("custom");
    inside.turn(session, "Open it");
    inside.execute(Command::Session(session, SessionCommand::TryAgain));
    inside.end_of_turn(session);

    let steps = RUNTIME
        .block_on(inside.hub.recording(session, Some(0)))
        .unwrap()
        .steps;
    assert_eq!(steps.len(), 1);
    assert_holds(&steps[0].1.to_string(), "/second");
}
