//! The files that go with a message.

use std::io::{self, Read};
use std::path::PathBuf;
use std::sync::Arc;

use crate::hub::{Error, Findings, Hub, Result, SessionId, Step};
use crate::store::conversation::kind;

pub const MOST_ATTACHMENTS: usize = 20;
/// This is for all of a message's files together.
pub const MOST_ATTACHED_BYTES: u64 = 100_000_000;

#[derive(Clone)]
pub enum Attachment {
    New {
        name: String,
        bytes: Arc<Vec<u8>>,
    },
    /// A file of an earlier message, by its path within the session's folder.
    Kept(String),
}

#[derive(Debug, thiserror::Error)]
pub enum Unreadable {
    #[error("it is a folder or a device")]
    NotAFile,
    #[error("it is over {} MB", MOST_ATTACHED_BYTES / 1_000_000)]
    TooLarge,
    #[error("{0}")]
    Disk(#[from] io::Error),
}

impl Attachment {
    pub async fn read(path: PathBuf) -> std::result::Result<Vec<u8>, Unreadable> {
        let read = move || {
            let about = path.metadata()?;
            if !about.is_file() {
                return Err(Unreadable::NotAFile);
            }
            if about.len() > MOST_ATTACHED_BYTES {
                return Err(Unreadable::TooLarge);
            }
            let mut bytes = Vec::new();
            std::fs::File::open(path)?
                .take(MOST_ATTACHED_BYTES + 1)
                .read_to_end(&mut bytes)?;
            Ok(bytes)
        };
        tokio::task::spawn_blocking(read)
            .await
            .map_err(io::Error::from)?
    }

    pub fn name(&self) -> &str {
        match self {
            Self::New { name, .. } => name,
            Self::Kept(path) => path.rsplit('/').next().unwrap_or(path),
        }
    }

    pub fn check_all<'a>(files: impl IntoIterator<Item = &'a Self>) -> Result<()> {
        let size = |file: &Self| match file {
            Self::New { bytes, .. } => bytes.len() as u64,
            Self::Kept(_) => 0,
        };
        let sizes: Vec<_> = files.into_iter().map(size).collect();
        if sizes.len() > MOST_ATTACHMENTS || sizes.iter().sum::<u64>() > MOST_ATTACHED_BYTES {
            return Err(Error::TooMuchAttached);
        }
        Ok(())
    }
}

impl Step {
    /// The files of a message, by their paths within the session's folder.
    pub fn attachments(&self) -> Vec<String> {
        match (self.tool == kind::PERSON)
            .then(|| Findings::of(self))
            .flatten()
        {
            Some(Findings::Message { files }) => files,
            _ => Vec::new(),
        }
    }
}

impl Hub {
    pub(super) fn store_files(&self, id: SessionId, files: &[Attachment]) -> Result<Vec<String>> {
        let store = |file: &Attachment| match file {
            Attachment::Kept(path) => Ok(path.clone()),
            // The file itself gets the redacted name, so that the agent can use the path that it is told.
            Attachment::New { name, bytes } => {
                let name = self.redact(id, name);
                let stored = self.saved_files(id)?.lock().attach(name.as_str(), bytes);
                stored.map_err(Error::NotAttached)
            }
        };
        files.iter().map(store).collect()
    }
}
