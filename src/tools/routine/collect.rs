//! A run in the caller's own session. It goes on past the call, and the same call collects it.

use std::sync::Arc;

use serde_json::json;
use tokio::sync::{mpsc, watch};
use tokio::time::{Instant, sleep_until};

use super::numbered;
use super::run::take_steps;
use crate::hub::{Collection, Report};
use crate::outcome::Outcome;
use crate::routine::inputs::Inputs;
use crate::routine::library::key_of;
use crate::routine::{self, Routine};
use crate::tools::{Call, Failure, Halt, Result};

/// The reads share this many bytes of a reply.
const ROOM_FOR_READS: usize = 14_000;

pub async fn run(call: &mut Call, name: &str, inputs: Inputs) -> Result<()> {
    let is_same =
        |earlier: &Arc<Collection>| earlier.key == key_of(name) && earlier.inputs == inputs;
    let collection = match call.hub.collection(call.session).filter(is_same) {
        Some(collection) => collection,
        None => start(call, name, inputs)?,
    };
    let report = wait(call, &collection).await?;
    call.hub.set_collection(call.session, None);
    show(call, &collection.routine, report)
}

fn start(call: &mut Call, name: &str, inputs: Inputs) -> Result<Arc<Collection>> {
    if let Some(other) = call.hub.routine_running_in(call.session) {
        return Err(routine::Error::Running(other).into());
    }
    let run = call.hub.begin_run_in(call.session, name, &inputs)?;
    let (ended, report) = watch::channel(None);
    let (asking, questions) = mpsc::channel(1);
    let collection = Arc::new(Collection {
        key: key_of(name),
        inputs,
        routine: run.routine.clone(),
        report,
        questions: questions.into(),
    });
    call.hub
        .set_collection(call.session, Some(collection.clone()));

    let (hub, asking) = (call.hub.clone(), call.can_elicit().then_some(asking));
    tokio::spawn(async move {
        let report = take_steps(&hub, &run, asking).await;
        tokio::task::spawn_blocking(move || {
            hub.end_run(run, &report);
            ended.send_replace(Some(report));
        });
    });
    Ok(collection)
}

async fn wait(call: &mut Call, collection: &Collection) -> Result<Report> {
    let mut events = call.hub.events();
    let mut report = collection.report.clone();
    let mut questions = collection.questions.lock().await;
    loop {
        if let Some(report) = report.borrow_and_update().clone() {
            return Ok(report);
        }
        if let Some(ask) = call
            .hub
            .open_asks(call.session)
            .last()
            .filter(|_| call.hub.can_ask())
        {
            call.reply.reserve_ending("");
            call.reply.line("The run goes on by itself after their answer. Then make this call again to collect it.");
            return Err(Halt::waiting_for(&ask.question));
        }
        tokio::select! {
            changed = report.changed() => changed.map_err(|_| Failure::Bug)?,
            Some(question) = questions.recv() => {
                if let Some(answer) = call.prompt(question.message, question.wants_words).await {
                    let _ = question.answer.send(answer);
                }
            }
            _ = events.recv() => {}
            () = sleep_until(Instant::now() + call.patience()) => return Err(Halt::StillRunning("routine")),
        }
    }
}

fn show(call: &mut Call, routine: &Routine, report: Report) -> Result<()> {
    let reads = report
        .reads
        .iter()
        .map(|(step, text)| json!({"step": step, "text": text}));
    let files = Vec::from_iter(report.files.iter().map(|file| file.to_string_lossy()));
    call.set_data(&json!({
        "stopped_at": report.stopped_at,
        "reads": Vec::from_iter(reads),
        "files": files,
        "page": report.page,
    }));

    let reply = &mut call.reply;
    match report.outcome {
        Outcome::Done => reply.line(report.words.clone()),
        _ => reply.reserve_ending(""),
    }
    reply.lines(files.iter().map(|file| format!("Saved {file}")));
    let room = ROOM_FOR_READS / report.reads.len().max(1);
    for (step, text) in &report.reads {
        reply.page(format!(
            "{step}:\n{}",
            text.clone().cut(room, "… (cut short)")
        ));
    }
    if let Some(number) = report
        .stopped_at
        .filter(|_| report.outcome != Outcome::Stopped)
    {
        reply.line("Nothing was guessed or repeated. You can do the rest by hand, and then save under the same name. From the step that stopped:");
        reply.page(numbered((1..).zip(routine.lines()).skip(number - 1)));
    }
    if let Some((title, address)) = &report.heading {
        reply.heading(title, address);
    }
    if !report.page.as_str().is_empty() {
        reply.page(report.page.to_string());
    }
    match report.outcome {
        Outcome::Done => Ok(()),
        outcome => Err(Failure::Run(outcome, report.words).into()),
    }
}
