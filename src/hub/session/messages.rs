//! The person's messages: their words, their files, and what an edited one replaces.

use std::sync::Arc;

use serde_json::json;

use super::short_name;
use crate::guard::Redacted;
use crate::hub::{Error, Findings, Hub, Result, SessionId, Step};
use crate::outcome::Outcome;
use crate::store::conversation::{Research, kind};
use crate::wording::Words;

pub const LONGEST_MESSAGE: usize = 100_000;
pub const MOST_ATTACHMENTS: usize = 20;
/// This is for all of a message's files together.
pub const MOST_ATTACHED_BYTES: u64 = 100_000_000;
const LONGEST_FIRST_TITLE: usize = 80;
const NOT_UNDONE: &str = "The person has gone back to an earlier message. What you had done \
    since then, on pages, on the computer or in files, is not undone, so look before you repeat it.";

#[derive(Default)]
pub struct NewMessage {
    pub words: String,
    pub files: Vec<Attachment>,
    /// The step of an earlier message. This one takes its place, and that of all that followed it.
    pub replaces: Option<u32>,
}

#[derive(Clone)]
pub enum Attachment {
    New {
        name: String,
        bytes: Arc<Vec<u8>>,
    },
    /// A file of an earlier message, by its path within the session's folder.
    Kept(String),
}

impl<Text: Into<String>> From<Text> for NewMessage {
    fn from(words: Text) -> Self {
        Self {
            words: words.into(),
            ..Self::default()
        }
    }
}

impl NewMessage {
    /// The same words and files, in place of the message that this step holds.
    pub fn in_place_of(step: &Step) -> Self {
        Self {
            words: step.details.to_string(),
            files: step
                .attachments()
                .into_iter()
                .map(Attachment::Kept)
                .collect(),
            replaces: Some(step.number),
        }
    }

    fn check(&self) -> Result<()> {
        let words = self.words.trim();
        if (words.is_empty() && self.files.is_empty()) || words.chars().count() > LONGEST_MESSAGE {
            return Err(Error::MessageLength);
        }
        if words.eq_ignore_ascii_case("/search") {
            return Err(Error::NoSearchWords);
        }
        Attachment::check_all(&self.files)
    }
}

impl Attachment {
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
    /// The message is stored before any agent hears it. One that comes during a turn waits for the
    /// next.
    pub(in crate::hub) fn say(&self, id: SessionId, message: &NewMessage) -> Result<()> {
        message.check()?;
        self.activate_conversation(id)?;
        if message.replaces.is_some() && self.with_session(id, |session| session.turns.is_busy())? {
            return Err(Error::ReplyUnderWay);
        }
        let files = self.store_files(id, &message.files)?;
        if let Some(first) = message.replaces {
            self.replace_from(id, first);
        }

        let text = self.redact(id, message.words.trim());
        let title = match message.files.first() {
            Some(file) if text.as_str().is_empty() => self.redact(id, file.name()),
            _ => text.clone(),
        };
        self.edit_record(id, |record| {
            if record.title.is_empty() {
                record.title = short_name(title.as_str(), LONGEST_FIRST_TITLE)
                    .trim_end()
                    .into();
            }
        });
        let mut step = self.begin_step(id, kind::PERSON, "")?;
        if !files.is_empty() {
            step.findings = Some(
                self.secrets(id)?
                    .redact_data(json!(Findings::Message { files })),
            );
        }
        let step = self.finish_step(step, Outcome::Done, Redacted::default(), text);
        self.edit_conversation(id, |conversation| {
            conversation.asked = step.number;
            // Each message gets the whole budget again.
            if let Some(research) = &mut conversation.research {
                *research = Research::of(research.searches.of, research.reads.of);
            }
        });
        self.with_session(id, |session| session.turns.paid.clear())?;
        self.retry(id)
    }

    /// Has the last message answered anew.
    pub(in crate::hub) async fn try_again(&self, id: SessionId) -> Result<()> {
        match self.last_message(id).await {
            Some(last) => self.say(id, &NewMessage::in_place_of(&last)),
            None => Ok(()),
        }
    }

    fn store_files(&self, id: SessionId, files: &[Attachment]) -> Result<Vec<String>> {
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

    /// The agent's own session remembers the replaced steps, so it is not resumed.
    fn replace_from(&self, id: SessionId, first: u32) {
        let mut has_acted = false;
        self.edit_record(id, |record| {
            if let Some(conversation) = &mut record.conversation {
                conversation.replaced.retain(|steps| *steps.start() < first);
                conversation.replaced.push(first..=record.steps);
                conversation.resume.clear();
                // A message and its reply are two steps.
                has_acted = record.steps > first + 1;
            }
        });
        if has_acted {
            self.add_news(
                id,
                Words::apart(NOT_UNDONE, "You went back to an earlier message."),
            );
        }
    }

    /// The person's messages and the replies that still count, oldest first.
    pub async fn messages(&self, id: SessionId) -> Vec<Step> {
        let mut messages = self.history.messages(id).await.unwrap_or_default();
        let conversation = self.conversation(id).unwrap_or_default();
        messages.retain(|step| !conversation.has_replaced(step.number));
        messages
    }

    pub async fn last_message(&self, id: SessionId) -> Option<Step> {
        let messages = self.messages(id).await;
        messages.into_iter().rfind(|step| step.tool == kind::PERSON)
    }
}
