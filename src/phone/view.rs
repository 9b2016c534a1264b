//! The hub's state and steps as a phone gets them. `resources/phone/types.d.ts` has the same
//! shapes.

use std::ffi::OsStr;
use std::path::Path;

use serde_json::{Value, json};

use crate::agent::catalog::Agent;
use crate::hub::{
    Ask, BrowserView, Driver, Findings, PhoneId, RoutineView, SessionView, Snapshot, Step,
};
use crate::outcome::Outcome;
use crate::routine::inputs;
use crate::search;
use crate::store::conversation::kind;
use crate::store::settings::is_offered_on_phone;
use crate::store::{Settings, described};

/// Past this many, only the sessions that are still connected are listed.
const MOST_SESSIONS: usize = 100;

pub fn state(snapshot: &Snapshot, phone: &PhoneId, agents: &[Agent], profiles: &[String]) -> Value {
    let mut sessions = Vec::new();
    for (place, view) in snapshot.sessions.iter().enumerate() {
        if place < MOST_SESSIONS || view.is_live {
            sessions.push(session(view, snapshot, phone));
        }
    }
    let asks: Vec<_> = snapshot.asks.iter().map(ask).collect();
    json!({
        "type": "state",
        "sessions": sessions,
        "asks": asks,
        "canStop": snapshot.has_computer.is_some() || snapshot.sessions.iter().any(SessionView::may_act),
        "settings": settings(&snapshot.settings),
        "agents": agents,
        "profiles": profiles,
        "routines": Vec::from_iter(snapshot.routines.iter().map(routine)),
    })
}

fn routine(view: &RoutineView) -> Value {
    let runs = view.run_lines().map(|(run, time, line)| {
        let failed = run.outcome.is_some_and(Outcome::is_error);
        json!({"session": run.session, "time": time, "line": line, "failed": failed})
    });
    json!({
        "name": view.name,
        "standing": view.standing(),
        "problem": view.routine.as_ref().err().map(ToString::to_string),
        "steps": view.routine.as_ref().map(|routine| routine.lines()).unwrap_or_default(),
        "inputs": inputs::as_pairs(&view.inputs()),
        "grants": view.schedule.as_ref().map(|schedule| schedule.plan.lines()).unwrap_or_default(),
        "paused": view.schedule.as_ref().map(|schedule| schedule.pause.is_some()),
        "running": view.is_running,
        "runs": Vec::from_iter(runs),
    })
}

fn session(session: &SessionView, snapshot: &Snapshot, phone: &PhoneId) -> Value {
    let browsers: Vec<_> = session
        .browsers
        .iter()
        .map(|view| browser(view, phone))
        .collect();
    json!({
        "id": session.record.id,
        "name": session.name(),
        "agent": session.record.agent,
        "started": session.record.started,
        "folder": session.record.chosen_folder().and_then(Path::file_name).map(OsStr::to_string_lossy),
        "allowed": Vec::from_iter(session.allowed.iter().map(ToString::to_string)),
        "only": Vec::from_iter(session.sites.only.iter().map(ToString::to_string)),
        "never": Vec::from_iter(session.sites.never.iter().map(ToString::to_string)),
        "live": session.is_live,
        "stopped": session.is_stopped,
        "offersGoingOn": snapshot.offers_going_on(session),
        "busy": session.is_busy,
        "conversation": session.record.conversation.is_some(),
        "replaced": session.record.conversation.as_ref().map_or(&[][..], |conversation| &conversation.replaced),
        "canRetry": session.can_retry(),
        "browsers": browsers,
    })
}

fn browser(browser: &BrowserView, phone: &PhoneId) -> Value {
    let status = browser.status.as_ref().ok();
    let page = status.and_then(|status| status.current());
    let is_mine = matches!(&browser.driver, Some(Driver::Phone(driver)) if driver == phone);
    let driver = if is_mine {
        "You are driving".into()
    } else {
        browser.who_drives()
    };
    let picker = status.and_then(|status| status.picker.as_ref());
    let tabs = status.iter().flat_map(|status| &status.tabs);
    let tabs =
        tabs.map(|tab| json!({"title": tab.title, "address": tab.address, "current": tab.current}));
    let downloads = status.iter().flat_map(|status| &status.downloads);
    json!({
        "name": browser.id.name,
        "tabs": Vec::from_iter(tabs),
        "downloads": Vec::from_iter(downloads.filter_map(|file| file.file_name()).map(OsStr::to_string_lossy)),
        "title": page.map_or("", |page| &page.title),
        "address": page.map_or("", |page| &page.address),
        "loading": page.is_some_and(|page| page.is_loading),
        "isAtFirst": status.is_some_and(|status| status.history_ends.is_at_first),
        "isAtLast": status.is_some_and(|status| status.history_ends.is_at_last),
        "driver": driver,
        "mine": is_mine,
        "closed": browser.status.as_ref().err(),
        "picker": picker.filter(|_| is_mine),
    })
}

fn ask(ask: &Ask) -> Value {
    json!({
        "id": ask.id.0,
        "session": ask.session,
        "browser": ask.question.browser(),
        "forDriving": ask.question.is_for_driving(),
        "card": ask.question.card(),
        "reminder": ask.question.card_while_driving(),
    })
}

fn settings(settings: &Settings) -> Vec<Value> {
    let entries = settings.entries().into_iter();
    let offered = entries.filter(|(key, _)| is_offered_on_phone(key));
    offered
        .filter_map(|(key, value)| setting(&key, &value))
        .collect()
}

fn setting(key: &str, value: &Value) -> Option<Value> {
    let description = described::of(key)?;
    // The providers' switches share one description, so each is named after its provider.
    let provider = key
        .split('.')
        .nth(1)
        .and_then(search::provider)
        .map(|provider| provider.facts());
    Some(json!({
        "name": provider.map_or(description.name, |facts| facts.label),
        "provider": provider.map(|facts| facts.name),
        "meaning": description.meaning,
        "choices": description.choices,
        "key": key,
        "value": value,
    }))
}

pub fn steps(steps: &[Step]) -> Value {
    let steps: Vec<_> = steps.iter().map(step).collect();
    json!({"type": "steps", "steps": steps})
}

fn step(step: &Step) -> Value {
    let reply = (step.tool == kind::REPLY).then(|| step.document());
    json!({
        "session": step.session,
        "number": step.number,
        "tool": step.tool,
        "status": step.status(),
        "line": step.line,
        "details": step.details,
        "attachments": step.attachments(),
        "hasPicture": step.has_picture,
        "pictures": found_pictures(step),
        "search": Findings::of(step).filter(|found| matches!(found, Findings::Search { .. })),
        "reply": reply,
    })
}

/// The addresses of the pictures that a search for media found.
fn found_pictures(step: &Step) -> Vec<String> {
    let Some(Findings::Media { items }) = Findings::of(step) else {
        return Vec::new();
    };
    let pictures = items.into_iter().filter_map(|item| item.picture);
    pictures.map(|picture| picture.address).collect()
}
