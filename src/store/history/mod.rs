//! Sessions and their steps in SQLite. One thread owns the database, so no call waits for the disk.

mod records;
mod rows;

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::mpsc;

pub use records::{ActionRecord, CallRecord, PictureKind, SessionId, SessionRecord, Status, Step};
use rows::Selection;
use rusqlite::config::DbConfig;
use rusqlite::{Connection, ErrorCode, OptionalExtension, params};
use rusqlite_migration::{M, MigrationDefinitionError, Migrations};
use tokio::sync::oneshot;

use super::conversation::kind;

/// A migration that was released is never edited. A change adds the next one.
const MIGRATIONS: &[M<'static>] = &[
    M::up(include_str!("../migrations/001_sessions_and_steps.sql")),
    M::up(include_str!("../migrations/002_outcomes_and_calls.sql")),
    M::up(include_str!("../migrations/003_reasoning.sql")),
];
/// How many steps a session keeps. A conversation's messages are kept beyond this.
pub const STEPS_KEPT: u32 = 5_000;
const PICTURE_DAYS: i64 = 30;
const QUEUE: usize = 1_024;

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

#[derive(Clone)]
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
        let sessions = rows::read_sessions(&database)?;
        let (jobs, queue) = mpsc::sync_channel::<Job>(QUEUE);
        std::thread::spawn(move || {
            for job in queue {
                if let Err(cause) = job(&database) {
                    failed(cause.into());
                }
            }
        });
        Ok((Self(jobs), sessions))
    }

    /// Stores a finished step, and its session with the first one.
    pub fn add(&self, session: SessionRecord, step: Step) {
        self.queue(move |database| {
            let change = database.unchecked_transaction()?;
            rows::write_session(&change, &session)?;
            rows::write_step(&change, &step)?;
            change.commit()
        });
    }

    pub fn save_session(&self, session: SessionRecord) {
        self.queue(move |database| rows::write_session(database, &session));
    }

    /// The step must have been added before.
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
        self.query(move |database| {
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
        self.query(move |database| {
            rows::read_steps(database, session, numbers, Selection::AllSteps)
        })
        .await
    }

    /// A conversation's messages, oldest first.
    pub async fn messages(&self, session: SessionId) -> Result<Vec<Step>, Error> {
        self.query(move |database| {
            rows::read_steps(database, session, 0..=u32::MAX, Selection::OnlyMessages)
        })
        .await
    }

    /// The conversations whose messages hold all these words, in any letter case.
    pub async fn conversations_with(&self, words: &str) -> Result<Vec<SessionId>, Error> {
        let words = words.to_lowercase();
        self.query(move |database| {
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

    /// The bytes are empty if the site was asked and has no icon.
    pub async fn icon(&self, origin: String) -> Result<Option<Vec<u8>>, Error> {
        self.query(move |database| {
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
        self.query(|database| database.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)"))
            .await
    }

    async fn query<T: Send + 'static>(
        &self,
        read: impl FnOnce(&Connection) -> rusqlite::Result<T> + Send + 'static,
    ) -> Result<T, Error> {
        let (sender, answer) = oneshot::channel();
        self.queue(move |database| {
            let _ = sender.send(read(database));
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

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::guard::{Redacted, Secrets};
    use crate::outcome::{FailureKind, Outcome};

    fn add(history: &History, session: i64, number: u32) -> Step {
        let session = SessionId(session);
        let record = SessionRecord {
            id: session,
            agent: "agent".into(),
            title: "Otters".into(),
            folder: "/a b".into(),
            started: 1,
            steps: 0,
            conversation: None,
        };
        let line = Redacted::sessionless("Opened 'a'; --");
        let call = json!({"arguments": {"url": "example.org"}});
        let step = Step {
            session,
            number,
            started: 2,
            ended: 3,
            tool: "browser_open".into(),
            outcome: Some(Outcome::failed(FailureKind::Network)),
            details: line.clone(),
            line,
            call: Some(Secrets::default().redact_data(call)),
            findings: Some(Secrets::default().redact_data(json!(["a"]))),
            reasoning: Some(Secrets::default().redact_data(json!({"model": "m"}))),
            has_picture: false,
        };
        history.add(record, step.clone());
        step
    }

    #[tokio::test]
    async fn format_1_gains_outcomes_and_addresses_and_loses_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("history.db");
        let mut old = Connection::open(&path).unwrap();
        Migrations::from_slice(&MIGRATIONS[..1])
            .to_latest(&mut old)
            .unwrap();
        old.execute(
            "INSERT INTO session VALUES (1, 'agent', '/', 0, '', NULL)",
            [],
        )
        .unwrap();
        let stored = [
            (
                "browser_open",
                "Done",
                "Title: Bücher\nAddress: https://a.example/ü\n<page>\nAddress: b",
            ),
            (
                "browser_open",
                "Failed",
                "Not left.\nTitle: \nAddress: https://b.example/",
            ),
            ("browser_act", "Asked", "Waiting for the person: x."),
            ("web_read", "Done", "Title: c\nAddress: https://c.example/"),
        ];
        for (number, (tool, status, details)) in (1..).zip(stored) {
            let insert = "INSERT INTO step VALUES (1, ?, 5, ?, ?, 'line', ?, 6, '[1]')";
            old.execute(insert, params![number, tool, status, details])
                .unwrap();
        }
        old.execute("INSERT INTO picture VALUES (1, 1, 'Browser', 0, x'07')", [])
            .unwrap();
        drop(old);

        let (history, _) = History::open(&path, |error| panic!("{error}")).unwrap();
        let steps = history.steps(SessionId(1), 0..=u32::MAX).await.unwrap();
        let outcomes: Vec<_> = steps.iter().map(|step| step.outcome.unwrap()).collect();
        let failed = Outcome::failed(FailureKind::Other);
        let waiting = Outcome::Waiting { refused: false };
        assert_eq!(outcomes, [Outcome::Done, failed, waiting, Outcome::Done]);
        let addresses: Vec<_> = steps
            .iter()
            .filter_map(|step| step.call_record()?.address)
            .collect();
        assert_eq!(addresses, ["https://a.example/ü", "https://b.example/"]);
        for (step, (tool, _, details)) in steps.iter().zip(stored) {
            assert_eq!((&*step.tool, step.details.as_str()), (tool, details));
            assert_eq!(
                (step.started, step.ended, step.line.as_str()),
                (5, 6, "line")
            );
            assert_eq!(step.findings.as_ref().unwrap().as_value(), &json!([1]));
        }
        assert_eq!(
            history.picture(SessionId(1), 1, 0).await.unwrap(),
            Some(vec![7])
        );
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
