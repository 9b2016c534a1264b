//! Turns sessions and steps into rows of the database, and back.

use std::ops::RangeInclusive;

use rusqlite::types::Type;
use rusqlite::{Connection, Error, Result, Row, params};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::{STEPS_KEPT, SessionId, SessionRecord, Step};
use crate::store::conversation::kind;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Selection {
    AllSteps,
    OnlyMessages,
}

/// Gives the oldest session first.
pub fn read_sessions(database: &Connection) -> Result<Vec<SessionRecord>> {
    let query = "SELECT id, agent, title, folder, started, conversation,
                    (SELECT ifnull(max(number), 0) FROM step WHERE session = id) AS steps
                 FROM session ORDER BY id";
    let read = |row: &Row<'_>| {
        Ok(SessionRecord {
            id: SessionId(row.get("id")?),
            agent: row.get("agent")?,
            title: row.get("title")?,
            folder: row.get::<_, String>("folder")?.into(),
            started: row.get("started")?,
            steps: row.get("steps")?,
            conversation: json_column(row, "conversation")?,
        })
    };
    database.prepare(query)?.query_map([], read)?.collect()
}

pub fn write_session(database: &Connection, session: &SessionRecord) -> Result<()> {
    let write = "INSERT INTO session (id, agent, folder, started, title, conversation)
                 VALUES (?1, ?2, ?3, ?4, ?5, ?6)
                 ON CONFLICT DO UPDATE SET agent = ?2, title = ?5, conversation = ?6
                 WHERE title != ?5 OR conversation IS NOT ?6";
    database.prepare_cached(write)?.execute(params![
        session.id.0,
        session.agent,
        session.folder.to_string_lossy(),
        session.started,
        session.title,
        to_json(&session.conversation),
    ])?;
    Ok(())
}

/// Gives the oldest step first.
pub fn read_steps(
    database: &Connection,
    session: SessionId,
    numbers: RangeInclusive<u32>,
    selection: Selection,
) -> Result<Vec<Step>> {
    let query = "SELECT number, started, ended, tool, outcome, line, details, call, findings,
                    reasoning,
                    EXISTS (SELECT 1 FROM picture
                            WHERE picture.session = step.session AND picture.step = number)
                    AS has_picture
                 FROM step
                 WHERE session = ? AND number BETWEEN ? AND ? AND (? OR tool IN (?, ?))
                 ORDER BY number";
    let read = |row: &Row<'_>| {
        Ok(Step {
            session,
            number: row.get("number")?,
            started: row.get("started")?,
            ended: row.get("ended")?,
            tool: row.get("tool")?,
            outcome: json_column(row, "outcome")?,
            line: text_column(row, "line")?,
            details: text_column(row, "details")?,
            call: json_column(row, "call")?,
            findings: json_column(row, "findings")?,
            reasoning: json_column(row, "reasoning")?,
            has_picture: row.get("has_picture")?,
        })
    };
    let values = params![
        session.0,
        numbers.start(),
        numbers.end(),
        selection == Selection::AllSteps,
        kind::PERSON,
        kind::REPLY,
    ];
    database.prepare(query)?.query_map(values, read)?.collect()
}

/// Also deletes the session's oldest steps, apart from its messages, when it has too many.
pub fn write_step(database: &Connection, step: &Step) -> Result<()> {
    let write = "INSERT OR REPLACE INTO step
                    (session, number, started, ended, tool, outcome, line, details, call, findings,
                     reasoning)
                 VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)";
    database.prepare_cached(write)?.execute(params![
        step.session.0,
        step.number,
        step.started,
        step.ended,
        step.tool,
        to_json(&step.outcome),
        step.line.as_str(),
        step.details.as_str(),
        to_json(&step.call),
        to_json(&step.findings),
        to_json(&step.reasoning),
    ])?;
    let prune = "DELETE FROM step WHERE session = ? AND number <= ? AND tool NOT IN (?, ?)";
    database.prepare_cached(prune)?.execute(params![
        step.session.0,
        step.number.saturating_sub(STEPS_KEPT),
        kind::PERSON,
        kind::REPLY,
    ])?;
    Ok(())
}

fn to_json(value: &Option<impl Serialize>) -> Option<String> {
    value.as_ref().map(|value| json!(value).to_string())
}

/// JSON that does not parse counts as absent, so that one bad value does not hide a whole session.
fn json_column<T: DeserializeOwned>(row: &Row<'_>, column: &str) -> Result<Option<T>> {
    let json: Option<String> = row.get(column)?;
    Ok(json.and_then(|json| serde_json::from_str(&json).ok()))
}

fn text_column<T: DeserializeOwned>(row: &Row<'_>, column: &str) -> Result<T> {
    let index = row.as_ref().column_index(column)?;
    T::deserialize(Value::String(row.get(index)?))
        .map_err(|cause| Error::FromSqlConversionFailure(index, Type::Text, cause.into()))
}
