//! Another process's end of the hub's socket.

use std::io;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use errand_platform::private;
use futures::StreamExt;
use futures::stream::BoxStream;
use tokio::sync::mpsc;
use tokio::time::{sleep, timeout};

use super::launch::Launcher;
use super::wire::{self, Command, FromHub, Shell, ToHub};
use crate::store::Home;

const START_DEADLINE: Duration = Duration::from_secs(20);
const REPLY_DEADLINE: Duration = Duration::from_secs(20);
const RETRY: Duration = Duration::from_millis(2);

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
    #[error(
        "Errand does not answer, so this call may or may not have been carried out. \
         If that happens again, ask the person to end its process; the next call starts it anew."
    )]
    Late,
    #[error("This folder's name is not UTF-8. Rename it, or work in another.")]
    FolderName,
    #[error(
        "Errand's data folder, {0}, was deleted or replaced, and the person's settings with it, so \
         this session has ended. Do not go on. Tell the person; restarting this MCP server starts \
         Errand afresh."
    )]
    FolderGone(PathBuf),
    #[error("{0}")]
    Refused(String),
}

impl Link {
    /// This is `None` if no hub runs.
    pub async fn connect(home: &Home) -> Option<Self> {
        let stream = private::connect(&home.socket()).await.ok()?;
        let (outgoing, incoming) = wire::open(stream);
        Some(Self { outgoing, incoming })
    }

    pub async fn connect_or_start(home: &Home) -> Result<Self, Error> {
        let deadline = Instant::now() + START_DEADLINE;
        let mut launcher = Launcher::default();
        while Instant::now() < deadline {
            if let Some(link) = Self::connect(home).await {
                launcher.detach();
                return Ok(link);
            }
            launcher.start_if_due(home)?;
            sleep(RETRY).await;
        }
        Err(Error::Start(format!(
            "it did not answer on {} in time. Run `errand serve` to see why.",
            home.socket().display()
        )))
    }

    /// Sends a message, and waits for the hub's one reply to it.
    pub async fn request(&mut self, message: ToHub) -> Result<FromHub, Error> {
        let patience = match &message {
            ToHub::Open { folder, .. } | ToHub::OpenShell(Shell { folder, .. })
                if folder.to_str().is_none() =>
            {
                return Err(Error::FolderName);
            }
            // A card takes as long as the person does.
            ToHub::Command(Command::Set { .. }) => Duration::MAX,
            _ => REPLY_DEADLINE,
        };
        self.outgoing.send(message).await.map_err(|_| Error::Lost)?;
        match timeout(patience, self.incoming.next()).await {
            Ok(Some(Ok(FromHub::Refused(cause)))) => Err(Error::Refused(cause)),
            Ok(Some(Ok(reply))) => Ok(reply),
            Ok(_) => Err(Error::Lost),
            Err(_elapsed) => Err(Error::Silent),
        }
    }

    pub async fn command(mut self, command: Command) -> Result<(), Error> {
        self.request(ToHub::Command(command)).await?;
        Ok(())
    }
}
