//! Schedules, under a clock that the test passes in.

use std::fs;

use errand::hub::{Actor, Choice, Command, Question, RoutineCommand, RoutineView, SaveRequest};
use errand::outcome::Outcome;
use errand::routine::records::Pause;
use jiff::{SignedDuration, ZonedDateTime};
use serde_json::json;

use super::{FORM, Garden};
use crate::support::{Inside, Model, RUNTIME, Site, until, wait_until};

fn view(inside: &Inside) -> RoutineView {
    inside.hub.routine_views().remove(0)
}

fn pause(inside: &Inside) -> Option<Pause> {
    view(inside).schedule.unwrap().pause
}

fn fire_after(inside: &Inside, days: i64) {
    let later = ZonedDateTime::now().checked_add(SignedDuration::from_hours(24 * days));
    inside.hub.fire_schedules(&later.unwrap());
}

fn end_of_run(inside: &Inside) -> Outcome {
    until("the run ends", || {
        Some(view(inside)).filter(|view| !view.is_running)?.runs[0].outcome
    })
}

fn propose(inside: &Inside) {
    let when = "daily at 9:00".parse().unwrap();
    let proposal = RoutineCommand::ProposeSchedule {
        when,
        inputs: Default::default(),
        tells_changes: true,
    };
    inside.execute(Command::Routine("sow".into(), proposal));
}

/// Only the agent that recorded it may open the garden, and the schedule.
fn scheduled(garden: &Garden, settings: &str) -> Inside {
    let inside = Inside::new(settings);
    let session = inside.session("Agent");
    let [open, ..] = garden.sowing();
    inside.call(session, open.0, open.1).says("Waiting");
    inside.press(&inside.ask(), Choice::Yes);
    for (tool, arguments) in garden.sowing() {
        inside.call(session, tool, arguments).says("");
    }
    propose(&inside);
    inside.press(&inside.ask(), Choice::Yes);
    inside
}

#[test]
fn an_agent_proposes_and_only_the_persons_yes_grants() {
    let garden = Garden::with(FORM);
    let inside = Inside::new(&garden.site.allowed());
    let session = inside.session("Agent");
    for (tool, arguments) in garden.sowing() {
        inside.call(session, tool, arguments).says("");
    }
    let proposal = json!({"action": "schedule", "name": "sow", "when": "every 2 hours", "inputs": ["seed=peas"]});
    inside
        .call(session, "routine", proposal)
        .says("Waiting for the person:");
    let ask = inside.ask();
    assert!(!ask.question.can_be_elicited() && view(&inside).schedule.is_none());
    let expected = format!(
        "Sites: 127.0.0.1\nLocal addresses: 127.0.0.1:{}\nSends with: “Note it”\nFolder: {}\nInputs: seed=peas",
        garden.site.port,
        inside.home.folder().display()
    );
    assert_eq!(ask.question.card().quote.unwrap().words, expected);
    inside.press(&ask, Choice::Yes);

    for command in [
        RoutineCommand::Resume,
        RoutineCommand::Run(Default::default()),
        RoutineCommand::Delete,
    ] {
        assert!(
            inside
                .hub
                .execute(
                    &Actor::Agent(session),
                    Command::Routine("sow".into(), command)
                )
                .is_err()
        );
    }
    inside.call(
        session,
        "browser_open",
        json!({"url": garden.site.url("/")}),
    );
    inside
        .call(session, "routine", json!({"action": "save", "name": "sow"}))
        .says("Waiting for the person:");
    assert!(
        inside
            .ask()
            .question
            .card()
            .quote
            .unwrap()
            .words
            .contains("Removed: Click button “Note it”")
    );
    assert_eq!(view(&inside).routine.unwrap().steps.len(), 4);
}

#[test]
fn missed_runs_are_made_once_with_the_schedules_grants_and_stop_pauses_them() {
    let garden = Garden::with(FORM);
    let inside = scheduled(&garden, "").restart();
    fire_after(&inside, 5);
    fire_after(&inside, 5);
    assert_eq!(
        (end_of_run(&inside), garden.noted().len()),
        (Outcome::Done, 2)
    );
    let steps = inside.steps(view(&inside).runs[0].session);
    assert_eq!(steps.iter().filter(|step| step.has_picture).count(), 4);

    let run = json!({"action": "run", "name": "sow"});
    inside
        .call(inside.session("Another agent"), "routine", run)
        .says("Waiting for the person:");
    inside.execute(Command::Stop);
    assert_eq!(end_of_run(&inside), Outcome::Stopped);
    let inside = inside.restart();
    fire_after(&inside, 9);
    assert_eq!(
        (pause(&inside), view(&inside).runs.len()),
        (Some(Pause::Stop), 2)
    );
    inside.execute(Command::ResumeSchedules);
    fire_after(&inside, 9);
    assert_eq!(
        (end_of_run(&inside), garden.noted().len()),
        (Outcome::Done, 3)
    );
}

#[test]
fn what_is_beyond_the_grants_waits() {
    let garden = Garden::with(FORM);
    let inside = scheduled(
        &garden,
        &format!("network.allow_local = ['localhost:{}']", garden.site.port),
    );
    let elsewhere = format!("http://localhost:{}/noted", garden.site.port);
    garden.change_to(&FORM.replace("/noted", &elsewhere));
    fire_after(&inside, 2);
    let ask = inside.ask();
    assert_eq!(ask.question.card().title, "Wants to open localhost");
    fire_after(&inside, 4);
    assert_eq!(view(&inside).runs.len(), 1);
    inside.press(&ask, Choice::No);
    assert_eq!(
        (end_of_run(&inside), garden.noted().len()),
        (Outcome::Denied, 1)
    );

    // The file says nothing of what this press sends, and the guard knows.
    garden.change_to(&FORM.replace("Note it", "Erase all"));
    let file = view(&inside).path;
    let text = fs::read_to_string(&file).unwrap();
    fs::write(
        &file,
        text.replace("name = \"Note it\"", "name = \"Erase all\""),
    )
    .unwrap();
    fire_after(&inside, 6);
    let ask = inside.ask();
    assert!(matches!(ask.question, Question::Sending(_)));
    inside.press(&ask, Choice::Yes);
    assert_eq!(
        (end_of_run(&inside), garden.noted().len()),
        (Outcome::Done, 2)
    );

    fs::write(
        &file,
        format!("{text}\n[[step]]\ndo = 'open'\nurl = '{elsewhere}'\n"),
    )
    .unwrap();
    fire_after(&inside, 8);
    let ask = inside.ask();
    assert!(
        ask.question
            .card()
            .title
            .contains("has changed, and needs more")
    );
    inside.press(&ask, Choice::No);
    assert_eq!(
        (pause(&inside), view(&inside).runs.len()),
        (Some(Pause::ByPerson), 2)
    );
}

#[test]
fn the_address_hears_of_asks_changes_and_failures_and_three_failures_pause() {
    let garden = Garden::with(FORM);
    let hook = Site::of(&[("/topic", "")]);
    let inside = scheduled(
        &garden,
        &format!("general.notify_address = '{}'", hook.url("/topic")),
    );
    let heard = || {
        Vec::from_iter(
            hook.requests("/topic")
                .into_iter()
                .map(|request| request.body),
        )
    };
    let extra = FORM.replace(
        "<label>Seed",
        "<input type=hidden name=seed value=moss><label>Seed",
    );
    let broken = FORM.replace(
        "<button>",
        "<button type=button onclick=\"fetch('/broken', {method: 'POST'})\">",
    );
    for (day, page) in (1..).zip([FORM, FORM, &extra, &broken, &broken, &broken]) {
        garden.change_to(page);
        fire_after(&inside, 2 * day);
        end_of_run(&inside);
    }
    assert_eq!(pause(&inside), Some(Pause::Failures));
    wait_until("all messages arrive", || heard().len() == 6);
    let expected = [
        "Agent is waiting for you.",
        "Errand is waiting for you.",
        "The routine “sow” read something different from last time.",
        "The routine “sow” failed.",
        "The routine “sow” failed.",
        "The routine “sow” failed three times in a row, and is paused.",
    ];
    assert_eq!(heard(), expected);
}

#[test]
fn a_killed_hub_keeps_the_routine_and_does_not_send_again() {
    let garden = Garden::with(FORM);
    let home = scheduled(&garden, "").end();
    garden.change_to(&FORM.replace("/noted", "/noted?delay=20000"));
    let records = home.data().join("routines.json");
    let read =
        || serde_json::from_slice::<serde_json::Value>(&fs::read(&records).unwrap()).unwrap();
    let mut overdue = read();
    overdue["sow"]["schedule"]["next"] = 1.into();
    fs::write(&records, overdue.to_string()).unwrap();

    home.start(&["serve"]);
    wait_until("the form is sent", || garden.noted().len() == 2);
    home.kill();
    let inside = Inside::at(home);
    fire_after(&inside, 0);
    let view = view(&inside);
    let lines = Vec::from_iter(view.run_lines().map(|(_, _, line)| line));
    assert_eq!(
        lines,
        ["Errand ended during this run, which was not repeated."]
    );
    assert_eq!(
        (view.routine.unwrap().steps.len(), garden.noted().len()),
        (4, 2)
    );
}

#[test]
fn a_saved_message_goes_to_its_agent_with_what_its_conversation_used() {
    let garden = Garden::with("<p>Frost tonight");
    let errand = json!([["browser_open", {"url": garden.site.url("/")}], "Cover the beans."]);
    let model = Model::new(errand.clone());
    let inside = Inside::new(&(garden.site.allowed() + &model.settings("model")));
    let conversation = inside.converse("custom");
    inside.turn(conversation, "Is there frost?");
    let request = SaveRequest {
        name: "sow".into(),
        as_message: true,
        ..SaveRequest::default()
    };
    let draft = RUNTIME
        .block_on(inside.hub.draft_routine(conversation, request))
        .unwrap();
    inside.execute(Command::KeepRoutine(draft.into()));
    propose(&inside);
    inside.press(&inside.ask(), Choice::Yes);

    inside.home.write_settings(&model.settings("model"));
    model.then(errand);
    fire_after(&inside, 2);
    assert_eq!(
        (end_of_run(&inside), garden.site.requests("/").len()),
        (Outcome::Done, 2)
    );
    assert!(model.last_heard().contains("Is there frost?"));
}
