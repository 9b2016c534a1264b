//! The person's messages: how one is stored, and what an edited one replaces.

use serde_json::json;

use super::{Attachment, short_name};
use crate::guard::Redacted;
use crate::hub::{Error, Findings, Hub, Result, SessionId, Step};
use crate::outcome::Outcome;
use crate::store::conversation::{Research, kind};
use crate::wording::Words;

pub const LONGEST_MESSAGE: usize = 100_000;
const LONGEST_FIRST_TITLE: usize = 80;
const NOT_UNDONE: &str = "The person has gone back to an earlier message. What you had done \
    before they did, on pages, on the computer or in files, is not undone, so look before you repeat it.";

#[derive(Default)]
pub struct NewMessage {
    pub words: String,
    pub files: Vec<Attachment>,
    /// The step of an earlier message. This one takes its place, and that of all that followed it.
    pub replaces: Option<u32>,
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

    /// Whether sending it writes to the disk.
    pub(in crate::hub) fn has_new_files(&self) -> bool {
        self.files
            .iter()
            .any(|file| matches!(file, Attachment::New { .. }))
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

    /// The agent's own session remembers the replaced steps, so it is not resumed.
    fn replace_from(&self, id: SessionId, first: u32) {
        let mut has_acted = false;
        self.edit_record(id, |record| {
            if let Some(conversation) = &mut record.conversation {
                conversation.replaced.retain(|steps| *steps.start() < first);
                conversation.replaced.push(first..=record.steps.max(first));
                conversation.resume.clear();
                // A message and its reply are two steps.
                has_acted = conversation
                    .replaced
                    .iter()
                    .any(|steps| steps.end() - steps.start() > 1);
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
        self.without_replaced(id, self.history.messages(id).await.unwrap_or_default())
    }

    /// Every step that still counts, oldest first.
    pub async fn standing_steps(&self, id: SessionId) -> Vec<Step> {
        self.without_replaced(id, self.steps(id, 0..=u32::MAX).await)
    }

    fn without_replaced(&self, id: SessionId, mut steps: Vec<Step>) -> Vec<Step> {
        let conversation = self.conversation(id).unwrap_or_default();
        steps.retain(|step| !conversation.has_replaced(step.number));
        steps
    }

    pub async fn last_message(&self, id: SessionId) -> Option<Step> {
        let messages = self.messages(id).await;
        messages.into_iter().rfind(|step| step.tool == kind::PERSON)
    }
}
