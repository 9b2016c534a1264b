//! Sessions and their steps in SQLite. One thread owns the database, so no call waits for the disk.

use std::path::{Path, PathBuf};
use std::sync::mpsc;

use rusqlite::{Connection, OptionalExtension, Row, params};
use rusqlite_migration::{M, Migrations};
use serde::de::{DeserializeOwned, IntoDeserializer};
use serde::{Deserialize, Serialize};
use tokio::sync::oneshot;

use crate::guard::Redacted;

/// Never edit one that was released; add the next.
const MIGRATIONS: &[M<'static>] = &[M::up(include_str!("migrations/001_sessions_and_steps.sql"))];
pub const SESSIONS_KEPT: u32 = 500;
pub const STEPS_KEPT: u32 = 5_000;
const PICTURE_DAYS: i64 = 30;
const QUEUE: usize = 1_024;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct SessionId(pub i64);

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SessionRecord {
    pub id: SessionId,
    pub agent: String,
    pub folder: PathBuf,
    pub started: i64,
    /// The number of its last step.
    pub steps: u32,
}

/// One thing that an agent did.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Step {
    pub session: SessionId,
    pub number: u32,
    pub started: i64,
    pub tool: String,
    pub status: Status,
    pub line: Redacted,
    /// The reply that the agent got.
    pub details: Redacted,
    pub has_picture: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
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
    #[error("{0}")]
    Database(#[from] rusqlite::Error),
    #[error("{0}")]
    Migration(#[from] rusqlite_migration::Error),
    #[error("the history is closed")]
    Closed,
}

type Job = Box<dyn FnOnce(&Connection) -> rusqlite::Result<()> + Send>;

pub struct History(mpsc::SyncSender<Job>);

impl History {
    /// Also returns the stored sessions, oldest first. `failed` hears of each write that did not succeed.
    pub fn open(path: &Path, failed: impl Fn(Error) + Send + 'static) -> Result<(Self, Vec<SessionRecord>), Error> {
        let mut database = Connection::open(path)?;
        database.execute_batch("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON")?;
        Migrations::from_slice(MIGRATIONS).to_latest(&mut database)?;
        let sessions = database
            .prepare(
                "SELECT id, agent, folder, started, (SELECT ifnull(max(number), 0) FROM step WHERE session = id)
                 FROM session ORDER BY id",
            )?
            .query_map([], |row| {
                let (id, folder) = (SessionId(row.get(0)?), row.get::<_, String>(2)?.into());
                Ok(SessionRecord { id, agent: row.get(1)?, folder, started: row.get(3)?, steps: row.get(4)? })
            })?
            .collect::<Result<_, _>>()?;
        let (jobs, queue) = mpsc::sync_channel::<Job>(QUEUE);
        std::thread::spawn(move || {
            queue.into_iter().filter_map(|job| job(&database).err()).for_each(|e| failed(e.into()))
        });
        Ok((Self(jobs), sessions))
    }

    /// Stores a finished step, and its session with the first one.
    pub fn add(&self, session: SessionRecord, step: Step) {
        self.queue(move |database| {
            let change = database.unchecked_transaction()?;
            let new = change.prepare_cached("INSERT OR IGNORE INTO session VALUES (?, ?, ?, ?)")?.execute(params![
                session.id.0,
                session.agent,
                session.folder.to_string_lossy(),
                session.started
            ])?;
            if new > 0 {
                let older = "DELETE FROM session WHERE id NOT IN (SELECT id FROM session ORDER BY id DESC LIMIT ?)";
                change.execute(older, [SESSIONS_KEPT])?;
            }
            change.prepare_cached("INSERT OR REPLACE INTO step VALUES (?, ?, ?, ?, ?, ?, ?)")?.execute(params![
                session.id.0,
                step.number,
                step.started,
                step.tool,
                format!("{:?}", step.status),
                step.line.as_str(),
                step.details.as_str()
            ])?;
            change
                .prepare_cached("DELETE FROM step WHERE session = ? AND number <= ?")?
                .execute(params![session.id.0, step.number.saturating_sub(STEPS_KEPT)])?;
            change.commit()
        });
    }

    /// For a step that was added before.
    pub fn add_picture(&self, session: SessionId, step: u32, kind: PictureKind, jpeg: Vec<u8>, now: i64) {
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
    pub async fn picture(&self, session: SessionId, step: u32, now: i64) -> Result<Option<Vec<u8>>, Error> {
        let touch = "UPDATE picture SET touched = ? WHERE session = ? AND step = ? RETURNING jpeg";
        self.ask(move |database| database.query_row(touch, params![now, session.0, step], |row| row.get(0)).optional())
            .await
    }

    pub fn drop_old_pictures(&self, now: i64) {
        let oldest = now - PICTURE_DAYS * 24 * 3_600_000;
        self.queue(move |database| database.execute("DELETE FROM picture WHERE touched < ?", [oldest]).map(drop));
    }

    pub fn delete(&self, session: SessionId) {
        self.queue(move |database| database.execute("DELETE FROM session WHERE id = ?", [session.0]).map(drop));
    }

    /// A session's last `count` steps, oldest first.
    pub async fn steps(&self, session: SessionId, count: u32) -> Result<Vec<Step>, Error> {
        self.ask(move |database| {
            let last = "SELECT number, started, tool, status, line, details,
                            EXISTS (SELECT 1 FROM picture WHERE picture.session = step.session AND picture.step = number) FROM step
                        WHERE session = ? ORDER BY number DESC LIMIT ?";
            let read = |row: &Row<'_>| {
                let (number, started, tool) = (row.get(0)?, row.get(1)?, row.get(2)?);
                Ok(Step {
                    session,
                    number,
                    started,
                    tool,
                    status: text(row, 3)?,
                    line: text(row, 4)?,
                    details: text(row, 5)?, has_picture: row.get(6)?,
                })
            };
            let mut steps =
                database.prepare(last)?.query_map(params![session.0, count], read)?.collect::<Result<Vec<_>, _>>()?;
            steps.reverse();
            Ok(steps)
        })
        .await
    }

    /// Waits until everything queued is written.
    pub async fn flush(&self) -> Result<(), Error> {
        self.ask(|_| Ok(())).await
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

fn text<T: DeserializeOwned>(row: &Row<'_>, column: usize) -> rusqlite::Result<T> {
    T::deserialize(row.get::<_, String>(column)?.into_deserializer()).map_err(|cause: serde::de::value::Error| {
        rusqlite::Error::FromSqlConversionFailure(column, rusqlite::types::Type::Text, cause.into())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn add(history: &History, session: i64, number: u32) -> Step {
        let (session, line) = (SessionId(session), Redacted::sessionless("Opened 'a'; --"));
        let record = SessionRecord { id: session, agent: "agent".into(), folder: "/a b".into(), started: 1, steps: 0 };
        let (tool, details) = ("browser_open".into(), line.clone());
        let step = Step { session, number, started: 2, tool, status: Status::Done, line, details, has_picture: false };
        history.add(record, step.clone());
        step
    }

    #[tokio::test]
    async fn steps_come_back_after_a_restart() {
        let folder = tempfile::tempdir().unwrap();
        let open = || History::open(&folder.path().join("history.db"), |error| panic!("{error}")).unwrap();
        let (history, _) = open();
        let steps = [add(&history, 7, 1), add(&history, 7, 2)];
        history.flush().await.unwrap();
        let (history, sessions) = open();
        assert_eq!((sessions.len(), sessions[0].steps), (1, 2));
        assert_eq!(history.steps(SessionId(7), 10).await.unwrap(), steps);
    }

    #[tokio::test]
    async fn the_oldest_sessions_and_steps_go() {
        let (history, _) = History::open(":memory:".as_ref(), |error| panic!("{error}")).unwrap();
        (1..=i64::from(SESSIONS_KEPT) + 1).for_each(|session| drop(add(&history, session, 1)));
        let newest = add(&history, 2, STEPS_KEPT + 1);
        assert_eq!(history.steps(SessionId(1), 10).await.unwrap(), []);
        assert_eq!(history.steps(SessionId(2), 10).await.unwrap(), [newest]);
    }

    #[tokio::test]
    async fn pictures_go_by_count_and_after_a_month_untouched() {
        const DAY: i64 = 24 * 3_600_000;
        let (history, _) = History::open(":memory:".as_ref(), |error| panic!("{error}")).unwrap();
        for number in 1..=PictureKind::Computer.kept() + 1 {
            history.add_picture(add(&history, 1, number).session, number, PictureKind::Computer, vec![7], 0);
        }
        assert_eq!(history.picture(SessionId(1), 1, 0).await.unwrap(), None);
        assert_eq!(history.picture(SessionId(1), 2, 20 * DAY).await.unwrap(), Some(vec![7]));
        history.drop_old_pictures(31 * DAY);
        let steps = history.steps(SessionId(1), 500).await.unwrap();
        assert_eq!(steps.iter().filter(|step| step.has_picture).map(|step| step.number).collect::<Vec<_>>(), [2]);
    }
}
