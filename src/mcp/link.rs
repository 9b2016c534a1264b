//! Another process's end of the hub's socket, and the start of a hub where none runs.

use std::io::{self, Read};
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use errand_platform::{SYSTEM, System, private, process};
use futures::StreamExt;
use futures::stream::BoxStream;
use tokio::sync::mpsc;

use super::wire::{self, Command, FromHub, ToHub};
use crate::store::Home;

const START_DEADLINE: Duration = Duration::from_secs(20);
const ANSWER_DEADLINE: Duration = Duration::from_secs(20);
const RETRY: Duration = Duration::from_millis(2);
/// A hub that was ending may have kept the new one from starting. On macOS the launcher ends at once in any case.
const RESTART_AFTER: Duration = Duration::from_millis(if matches!(SYSTEM, System::MacOs) {
    5_000
} else {
    500
});

pub struct Link {
    pub outgoing: mpsc::Sender<ToHub>,
    pub incoming: BoxStream<'static, io::Result<FromHub>>,
}

#[derive(Debug, Clone, thiserror::Error)]
pub enum Error {
    #[error("Errand did not start: {0}")]
    Start(String),
    #[error("Errand ended before it answered. Calling again starts it anew.")]
    Lost,
    #[error(
        "Errand is running, and does not answer. End its process; the next call starts it anew."
    )]
    Silent,
    #[error("This folder's name is not UTF-8. Rename it, or work in another.")]
    FolderName,
    #[error("{0}")]
    Refused(String),
}

impl Link {
    /// `None` if no hub runs.
    pub async fn connect(home: &Home) -> Option<Self> {
        let (outgoing, incoming) = wire::open(private::connect(&home.socket()).await.ok()?);
        Some(Self { outgoing, incoming })
    }

    pub async fn connect_or_start(home: &Home) -> Result<Self, Error> {
        let (asked, mut started) = (Instant::now(), None::<(Child, Instant)>);
        while asked.elapsed() < START_DEADLINE {
            if let Some(link) = Self::connect(home).await {
                started.map(|(child, _)| std::thread::spawn(move || last_words(child)));
                return Ok(link);
            }
            let ended = started
                .as_mut()
                .map(|(child, since)| (child.try_wait().ok().flatten(), since.elapsed()));
            match ended {
                Some((Some(status), _)) if !status.success() => {
                    return Err(Error::Start(
                        started
                            .map(|(child, _)| last_words(child))
                            .unwrap_or_default(),
                    ));
                }
                Some((None, _)) => {}
                Some((Some(_), age)) if age < RESTART_AFTER => {}
                _ => {
                    started = Some((
                        start_hub(home).map_err(|cause| Error::Start(cause.to_string()))?,
                        Instant::now(),
                    ))
                }
            }
            tokio::time::sleep(RETRY).await;
        }
        Err(Error::Start(format!(
            "it did not answer on {} in time. Run `errand serve` to see why.",
            home.socket().display()
        )))
    }

    pub async fn request(&mut self, message: ToHub) -> Result<FromHub, Error> {
        if matches!(&message, ToHub::Open { folder, .. } if folder.to_str().is_none()) {
            return Err(Error::FolderName);
        }
        // A card takes as long as the person does.
        let patience = if matches!(message, ToHub::Command(Command::Set { .. })) {
            Duration::MAX
        } else {
            ANSWER_DEADLINE
        };
        self.outgoing.send(message).await.map_err(|_| Error::Lost)?;
        match tokio::time::timeout(patience, self.incoming.next())
            .await
            .map_err(|_| Error::Silent)?
        {
            Some(Ok(FromHub::Refused(cause))) => Err(Error::Refused(cause)),
            Some(Ok(answer)) => Ok(answer),
            _ => Err(Error::Lost),
        }
    }

    pub async fn command(mut self, command: Command) -> Result<(), Error> {
        self.request(ToHub::Command(command)).await.map(drop)
    }
}

fn start_hub(home: &Home) -> io::Result<Child> {
    let (program, has_display) = (process::own_program()?, errand_platform::has_display());
    let mut command = if has_display {
        process::app_launcher(&program, &home.environment())
    } else {
        std::process::Command::new(program)
    };
    command.args(if has_display {
        &["--background"][..]
    } else {
        &["serve", "--until-idle"]
    });
    // It outlives this process, and must hold neither its folder nor its client's pipes.
    command
        .current_dir(home.path())
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::piped());
    command.envs(home.environment());
    process::spawn_detached(command)
}

/// Waits for the hub to end.
fn last_words(mut hub: Child) -> String {
    let mut said = String::new();
    if let Some(mut stderr) = hub.stderr.take() {
        let _ = (&mut stderr).take(2_000).read_to_string(&mut said);
        let _ = io::copy(&mut stderr, &mut io::sink());
    }
    let _ = hub.wait();
    said.trim().into()
}
