//! Sessions and their steps in SQLite. One thread owns the database, so no call waits for the disk.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::mpsc;

use rusqlite::config::DbConfig;
use rusqlite::{Connection, ErrorCode, OptionalExtension, Row, params};
use rusqlite_migration::{M, MigrationDefinitionError, Migrations};
use serde::de::{DeserializeOwned, IntoDeserializer};
use serde::{Deserialize, Serialize};
use tokio::sync::oneshot;

use super::conversation::{Conversation, kind};
use crate::guard::{Redacted, RedactedData};

/// Never edit one that was released; add the next.
const MIGRATIONS: &[M<'static>] = &[M::up(include_str!("migrations/001_sessions_and_steps.sql"))];
/// Messages stay.
pub const STEPS_KEPT: u32 = 5_000;
const PICTURE_DAYS: i64 = 30;
const QUEUE: usize = 1_024;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct SessionId(pub i64);

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SessionRecord {
    pub id: SessionId,
    pub agent: String,
    /// Empty until it is given one.
    pub title: String,
    pub folder: PathBuf,
    pub started: i64,
    /// The number of its last step.
    pub steps: u32,
    pub conversation: Option<Conversation>,
}

/// One thing that an agent did.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Step {
    pub session: SessionId,
    pub number: u32,
    pub started: i64,
    /// While it runs, the same as `started`.
    pub ended: i64,
    pub tool: String,
    pub status: Status,
    pub line: Redacted,
    /// The reply that the agent got.
    pub details: Redacted,
    pub findings: Option<RedactedData>,
    pub has_picture: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Status {
    Running,
    Done,
    /// It raised an ask.
    Asked,
    Failed,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PictureKind {
    Browser,
    Computer,
}

impl PictureKind {
    /// For each session.
    pub fn kept(self) -> u32 {
        match self {
            Self::Browser => 400,
            Self::Computer => 200,
        }
    }
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("it is damaged")]
    Damaged,
    #[error(
        "it was written by a newer version of Errand. Install that one; the file is left as it is"
    )]
    TooNew,
    #[error("{0}")]
    Database(rusqlite::Error),
    #[error("{0}")]
    Migration(rusqlite_migration::Error),
    #[error("the history is closed")]
    Closed,
}

impl From<rusqlite::Error> for Error {
    fn from(cause: rusqlite::Error) -> Self {
        match cause.sqlite_error_code() {
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => Self::Damaged,
            _ => Self::Database(cause),
        }
    }
}

impl From<rusqlite_migration::Error> for Error {
    fn from(cause: rusqlite_migration::Error) -> Self {
        match cause {
            rusqlite_migration::Error::MigrationDefinition(
                MigrationDefinitionError::DatabaseTooFarAhead,
            ) => Self::TooNew,
            rusqlite_migration::Error::RusqliteError { err, .. } => err.into(),
            other => Self::Migration(other),
        }
    }
}

type Job = Box<dyn FnOnce(&Connection) -> rusqlite::Result<()> + Send>;

pub struct History(mpsc::SyncSender<Job>);

impl History {
    /// Also returns the stored sessions, oldest first. `failed` hears of each write that did not succeed.
    pub fn open(
        path: &Path,
        failed: impl Fn(Error) + Send + 'static,
    ) -> Result<(Self, Vec<SessionRecord>), Error> {
        let mut database = Connection::open(path)?;
        // Closing would otherwise write to, and remove the journal of, a file that turns out to be damaged.
        database.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
        database.execute_batch(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON",
        )?;
        Migrations::from_slice(MIGRATIONS).to_latest(&mut database)?;
        let sessions = database
            .prepare(
                "SELECT id, agent, folder, started, (SELECT ifnull(max(number), 0) FROM step WHERE session = id), title, conversation
                 FROM session ORDER BY id",
            )?
            .query_map([], |row| {
                let (id, folder) = (SessionId(row.get(0)?), row.get::<_, String>(2)?.into());
                Ok(SessionRecord {
                    id,
                    agent: row.get(1)?,
                    folder,
                    started: row.get(3)?,
                    steps: row.get(4)?,
                    title: row.get(5)?, conversation: json(row, 6)?,
                })
            })?
            .collect::<Result<_, _>>()?;
        let (jobs, queue) = mpsc::sync_channel::<Job>(QUEUE);
        std::thread::spawn(move || {
            queue
                .into_iter()
                .filter_map(|job| job(&database).err())
                .for_each(|e| failed(e.into()))
        });
        Ok((Self(jobs), sessions))
    }

    /// Stores a finished step, and its session with the first one.
    pub fn add(&self, session: SessionRecord, step: Step) {
        self.queue(move |database| {
            let change = database.unchecked_transaction()?;
            write_session(&change, &session)?;
            change
                .prepare_cached("INSERT OR REPLACE INTO step VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)")?
                .execute(params![
                    session.id.0,
                    step.number,
                    step.started,
                    step.tool,
                    format!("{:?}", step.status),
                    step.line.as_str(),
                    step.details.as_str(),
                    step.ended,
                    step.findings
                        .map(|findings| findings.as_value().to_string())
                ])?;
            change
                .prepare_cached(
                    "DELETE FROM step WHERE session = ? AND number <= ? AND tool NOT IN (?, ?)",
                )?
                .execute(params![
                    session.id.0,
                    step.number.saturating_sub(STEPS_KEPT),
                    kind::PERSON,
                    kind::REPLY
                ])?;
            change.commit()
        });
    }

    pub fn save_session(&self, session: SessionRecord) {
        self.queue(move |database| write_session(database, &session));
    }

    /// For a step that was added before.
    pub fn add_picture(
        &self,
        session: SessionId,
        step: u32,
        kind: PictureKind,
        jpeg: Vec<u8>,
        now: i64,
    ) {
        self.queue(move |database| {
            let name = format!("{kind:?}");
            database.execute(
                "INSERT OR REPLACE INTO picture VALUES (?, ?, ?, ?, ?)",
                params![session.0, step, name, now, jpeg],
            )?;
            let older = "DELETE FROM picture WHERE session = ?1 AND kind = ?2 AND step NOT IN
                         (SELECT step FROM picture WHERE session = ?1 AND kind = ?2 ORDER BY step DESC LIMIT ?3)";
            database.execute(older, params![session.0, name, kind.kept()]).map(drop)
        });
    }

    /// Looking at a picture keeps it for another month.
    pub async fn picture(
        &self,
        session: SessionId,
        step: u32,
        now: i64,
    ) -> Result<Option<Vec<u8>>, Error> {
        let touch = "UPDATE picture SET touched = ? WHERE session = ? AND step = ? RETURNING jpeg";
        self.ask(move |database| {
            database
                .query_row(touch, params![now, session.0, step], |row| row.get(0))
                .optional()
        })
        .await
    }

    pub fn drop_old_pictures(&self, now: i64) {
        let oldest = now - PICTURE_DAYS * 24 * 3_600_000;
        self.queue(move |database| {
            database.execute("DELETE FROM icon WHERE fetched < ?", [oldest])?;
            database
                .execute("DELETE FROM picture WHERE touched < ?", [oldest])
                .map(drop)
        });
    }

    pub fn delete(&self, session: SessionId) {
        self.queue(move |database| {
            database
                .execute("DELETE FROM session WHERE id = ?", [session.0])
                .map(drop)
        });
    }

    /// The steps with these numbers, oldest first.
    pub async fn steps(
        &self,
        session: SessionId,
        numbers: RangeInclusive<u32>,
    ) -> Result<Vec<Step>, Error> {
        self.select(session, numbers, false).await
    }

    /// A conversation's messages, oldest first.
    pub async fn messages(&self, session: SessionId) -> Result<Vec<Step>, Error> {
        self.select(session, 0..=u32::MAX, true).await
    }

    async fn select(
        &self,
        session: SessionId,
        numbers: RangeInclusive<u32>,
        only_messages: bool,
    ) -> Result<Vec<Step>, Error> {
        self.ask(move |database| {
            let chosen = "SELECT number, started, tool, status, line, details,
                            EXISTS (SELECT 1 FROM picture WHERE picture.session = step.session AND picture.step = number), ended, findings FROM step
                        WHERE session = ? AND number BETWEEN ? AND ? AND (NOT ? OR tool IN (?, ?)) ORDER BY number";
            let read = |row: &Row<'_>| {
                let (number, started, tool) = (row.get(0)?, row.get(1)?, row.get(2)?);
                Ok(Step {
                    session,
                    number,
                    started,
                    tool,
                    status: text(row, 3)?,
                    line: text(row, 4)?,
                    details: text(row, 5)?, has_picture: row.get(6)?, ended: row.get(7)?, findings: json(row, 8)?,
                })
            };
            database.prepare(chosen)?.query_map(params![session.0, numbers.start(), numbers.end(), only_messages, kind::PERSON, kind::REPLY], read)?.collect()

        })
        .await
    }

    /// The conversations whose messages hold all these words, in any letter case.
    pub async fn conversations_with(&self, words: &str) -> Result<Vec<SessionId>, Error> {
        let words = words.to_lowercase();
        self.ask(move |database| {
            let mut messages = database.prepare(
                "SELECT session, group_concat(details, ' ') FROM step WHERE tool IN (?, ?) GROUP BY session",
            )?;
            let found = messages.query_map([kind::PERSON, kind::REPLY], |row| {
                let text = row.get::<_, String>(1)?.to_lowercase();
                Ok(words.split_whitespace().all(|word| text.contains(word)).then_some(SessionId(row.get(0)?)))
            })?;
            found.filter_map(Result::transpose).collect()
        })
        .await
    }

    /// Empty if the site was asked and has none.
    pub async fn icon(&self, origin: String) -> Result<Option<Vec<u8>>, Error> {
        self.ask(move |database| {
            database
                .query_row("SELECT png FROM icon WHERE origin = ?", [origin], |row| {
                    row.get(0)
                })
                .optional()
        })
        .await
    }

    pub fn add_icon(&self, origin: String, png: Vec<u8>, now: i64) {
        self.queue(move |database| {
            database
                .execute(
                    "INSERT OR REPLACE INTO icon VALUES (?, ?, ?)",
                    params![origin, now, png],
                )
                .map(drop)
        });
    }

    /// Waits until everything queued is written.
    pub async fn flush(&self) -> Result<(), Error> {
        self.ask(|database| database.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)"))
            .await
    }

    async fn ask<T: Send + 'static>(
        &self,
        question: impl FnOnce(&Connection) -> rusqlite::Result<T> + Send + 'static,
    ) -> Result<T, Error> {
        let (sender, answer) = oneshot::channel();
        self.queue(move |database| {
            let _ = sender.send(question(database));
            Ok(())
        });
        Ok(answer.await.map_err(|_| Error::Closed)??)
    }

    fn queue(&self, job: impl FnOnce(&Connection) -> rusqlite::Result<()> + Send + 'static) {
        // The thread ends only after this sender is gone.
        let _ = self.0.send(Box::new(job));
    }
}

/// Gives a damaged database, and its journal, a name that is not in use.
pub fn set_aside(path: &Path, now: i64) -> std::io::Result<PathBuf> {
    let aside = path.with_extension(format!("damaged-{now}.db"));
    for journal in ["db-wal", "db-shm"]
        .into_iter()
        .filter(|journal| path.with_extension(journal).exists())
    {
        std::fs::rename(path.with_extension(journal), aside.with_extension(journal))?;
    }
    std::fs::rename(path, &aside).map(|()| aside)
}

fn write_session(database: &Connection, session: &SessionRecord) -> rusqlite::Result<()> {
    let SessionRecord {
        id,
        agent,
        title,
        folder,
        started,
        conversation,
        ..
    } = session;
    let conversation = conversation
        .as_ref()
        .map(|conversation| serde_json::json!(conversation).to_string());
    let write = "INSERT INTO session VALUES (?1, ?2, ?3, ?4, ?5, ?6) ON CONFLICT DO UPDATE SET agent = ?2, title = ?5, conversation = ?6
                 WHERE title != ?5 OR conversation IS NOT ?6";
    let values = params![
        id.0,
        agent,
        folder.to_string_lossy(),
        started,
        title,
        conversation
    ];
    database.prepare_cached(write)?.execute(values).map(drop)
}

fn json<T: DeserializeOwned>(row: &Row<'_>, column: usize) -> rusqlite::Result<Option<T>> {
    Ok(row
        .get::<_, Option<String>>(column)?
        .and_then(|json| serde_json::from_str(&json).ok()))
}

fn text<T: DeserializeOwned>(row: &Row<'_>, column: usize) -> rusqlite::Result<T> {
    T::deserialize(row.get::<_, String>(column)?.into_deserializer()).map_err(
        |cause: serde::de::value::Error| {
            rusqlite::Error::FromSqlConversionFailure(
                column,
                rusqlite::types::Type::Text,
                cause.into(),
            )
        },
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    fn add(history: &History, session: i64, number: u32) -> Step {
        let (session, line) = (SessionId(session), Redacted::sessionless("Opened 'a'; --"));
        let record = SessionRecord {
            id: session,
            agent: "agent".into(),
            title: "Otters".into(),
            folder: "/a b".into(),
            started: 1,
            steps: 0,
            conversation: None,
        };
        let (tool, details) = ("browser_open".into(), line.clone());
        let step = Step {
            session,
            number,
            started: 2,
            ended: 3,
            findings: Some(crate::guard::Secrets::default().redact_data(serde_json::json!(["a"]))),
            tool,
            status: Status::Done,
            line,
            details,
            has_picture: false,
        };
        history.add(record, step.clone());
        step
    }

    #[tokio::test]
    async fn steps_come_back_after_a_restart() {
        let folder = tempfile::tempdir().unwrap();
        let open =
            || History::open(&folder.path().join("history.db"), |error| panic!("{error}")).unwrap();
        let (history, _) = open();
        let steps = [add(&history, 7, 1), add(&history, 7, 2)];
        history.flush().await.unwrap();
        let (history, sessions) = open();
        assert_eq!((sessions.len(), sessions[0].steps), (1, 2));
        assert_eq!(
            history.steps(SessionId(7), 0..=u32::MAX).await.unwrap(),
            steps
        );
    }

    #[tokio::test]
    async fn the_oldest_steps_go() {
        let (history, _) = History::open(":memory:".as_ref(), |error| panic!("{error}")).unwrap();
        add(&history, 2, 1);
        let newest = add(&history, 2, STEPS_KEPT + 1);
        assert_eq!(
            history.steps(SessionId(2), 0..=u32::MAX).await.unwrap(),
            [newest]
        );
    }

    #[tokio::test]
    async fn pictures_go_by_count_and_after_a_month_untouched() {
        const DAY: i64 = 24 * 3_600_000;
        let (history, _) = History::open(":memory:".as_ref(), |error| panic!("{error}")).unwrap();
        for number in 1..=PictureKind::Computer.kept() + 1 {
            history.add_picture(
                add(&history, 1, number).session,
                number,
                PictureKind::Computer,
                vec![7],
                0,
            );
        }
        assert_eq!(history.picture(SessionId(1), 1, 0).await.unwrap(), None);
        assert_eq!(
            history.picture(SessionId(1), 2, 20 * DAY).await.unwrap(),
            Some(vec![7])
        );
        history.drop_old_pictures(31 * DAY);
        let steps = history.steps(SessionId(1), 0..=u32::MAX).await.unwrap();
        assert_eq!(
            steps
                .iter()
                .filter(|step| step.has_picture)
                .map(|step| step.number)
                .collect::<Vec<_>>(),
            [2]
        );
    }
}
