//! The hub's state and steps as a phone gets them. `resources/phone/types.d.ts` has the same shapes.

use serde_json::{Value, json};

use crate::agent::catalog::Agent;
use crate::hub::{Ask, BrowserView, Driver, Findings, SessionView, Snapshot, Step};
use crate::store::conversation::kind;
use crate::store::{Settings, described};

const MOST_SESSIONS: usize = 100;

pub fn state(snapshot: &Snapshot, me: &Driver, agents: &[Agent], profiles: &[String]) -> Value {
    let browser = |browser: &BrowserView| {
        let (status, page) = (
            browser.status.as_ref().ok(),
            browser
                .status
                .as_ref()
                .ok()
                .and_then(|status| status.current()),
        );
        let is_mine = browser.driver.as_ref() == Some(me);
        json!({
            "name": browser.id.name,
            "title": page.map_or("", |page| &page.title),
            "address": page.map_or("", |page| &page.address),
            "driver": if is_mine { "You are driving".into() } else { browser.who_drives() },
            "mine": is_mine,
            "closed": browser.status.as_ref().err(),
            "picker": status.filter(|_| is_mine).and_then(|status| status.picker.as_ref()),
        })
    };
    let session = |session: &SessionView| {
        json!({
            "id": session.record.id,
            "name": session.name(),
            "agent": session.record.agent,
            "live": session.is_live,
            "busy": session.is_busy,
            "conversation": session.record.conversation.is_some(),
            "canRetry": session.can_retry(),
            "browsers": session.browsers.iter().map(browser).collect::<Vec<_>>(),
        })
    };
    let ask = |ask: &Ask| json!({"id": ask.id.0, "session": ask.session, "browser": ask.question.browser(), "forDriving": ask.question.is_for_driving(), "card": ask.question.card(false)});
    let shown = snapshot
        .sessions
        .iter()
        .enumerate()
        .filter(|(place, session)| *place < MOST_SESSIONS || session.is_live);
    json!({
        "type": "state",
        "sessions": shown.map(|(_, view)| session(view)).collect::<Vec<_>>(),
        "asks": snapshot.asks.iter().map(ask).collect::<Vec<_>>(),
        "settings": settings(&snapshot.settings),
        "agents": agents,
        "profiles": profiles,
    })
}

/// Programs, keys and where searches go are set at the computer.
pub fn is_offered(key: &str) -> bool {
    match key.split('.').collect::<Vec<_>>()[..] {
        ["search", "results" | "order"] | ["search", _, "on"] | ["network", _] => true,
        ["browser", name] => !["executable", "download_index"].contains(&name),
        _ => false,
    }
}

fn settings(settings: &Settings) -> Vec<Value> {
    let entry = |(key, value): (String, Value)| {
        let (about, provider) = (
            described::of(&key)?,
            key.split('.').nth(1).and_then(crate::search::provider),
        );
        Some(
            json!({"name": provider.map_or(about.name, |provider| provider.facts().label), "meaning": about.meaning, "choices": about.choices, "key": key, "value": value}),
        )
    };
    settings
        .entries()
        .into_iter()
        .filter(|(key, _)| is_offered(key))
        .filter_map(entry)
        .collect()
}

pub fn steps(steps: &[Step]) -> Value {
    let step = |step: &Step| {
        let pictures = if let Some(Findings::Media { items }) = Findings::of(step) {
            items
                .into_iter()
                .filter_map(|item| item.picture)
                .map(|picture| picture.address)
                .collect()
        } else {
            Vec::new()
        };
        json!({
            "session": step.session,
            "number": step.number,
            "tool": step.tool,
            "status": step.status,
            "line": step.line,
            "details": step.details,
            "hasPicture": step.has_picture,
            "pictures": pictures,
            "reply": (step.tool == kind::REPLY).then(|| step.document()),
        })
    };
    json!({"type": "steps", "steps": steps.iter().map(step).collect::<Vec<_>>()})
}
