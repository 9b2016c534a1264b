//! How the files of a message reach an agent. It gets a picture at once, and reads any other file
//! itself, so that a long one does not flood its context.

use std::path::PathBuf;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use crate::hub::{Attachment, Hub, Step, Turn};
use crate::outcome::Outcome;
use crate::picture;
use crate::read::parser;

const EARLIER_PICTURES: usize = 4;

pub struct AttachedFile {
    /// The step of its message.
    pub message: u32,
    /// Its message has had no answer.
    pub is_new: bool,
    pub name: String,
    pub path: PathBuf,
    pub picture: Option<Picture>,
}

pub struct Picture {
    pub media_type: &'static str,
    pub base64: String,
}

impl Picture {
    pub fn of(bytes: &[u8]) -> Option<Self> {
        Some(Self {
            media_type: image::guess_format(bytes).ok()?.to_mime_type(),
            base64: STANDARD.encode(bytes),
        })
    }
}

/// A message's words, and then where its files are.
pub fn words_of(message: &Step) -> String {
    let files = message.attachments();
    if files.is_empty() {
        return message.details.to_string();
    }
    let note = format!(
        "(Errand: The person attached these files, which web_read opens by these paths: {}.)",
        serde_json::json!(files)
    );
    format!("{}\n\n{note}", message.details).trim_start().into()
}

/// Loads the files of the messages that have had no answer. An agent that `is_fresh` also gets the
/// last pictures of earlier ones, since a new message may be about them.
pub async fn load(hub: &Hub, turn: &Turn, messages: &[Step], is_fresh: bool) -> Vec<AttachedFile> {
    let file = |message: u32, name: String| AttachedFile {
        message,
        is_new: message > turn.conversation.answered,
        path: turn.folder.join(&name),
        name,
        picture: None,
    };
    let all = messages.iter().flat_map(|step| {
        step.attachments()
            .into_iter()
            .map(|name| file(step.number, name))
    });
    let (new, mut files): (Vec<_>, Vec<_>) = all.partition(|file| file.is_new);
    files.retain(|file| is_fresh && picture::is_named_as_one(&file.path));
    files.drain(..files.len().saturating_sub(EARLIER_PICTURES));
    files.extend(new);

    for file in files
        .iter_mut()
        .filter(|file| picture::is_named_as_one(&file.path))
    {
        file.picture = picture_in(file.path.clone()).await;
        if file.is_new && file.picture.is_none() {
            let line = format!(
                "{} cannot be read as a picture, so the agent does not see it.",
                file.name
            );
            hub.add_notice(turn.session, Outcome::Done, &line);
        }
    }
    files
}

pub fn has_new_pictures(files: &[AttachedFile]) -> bool {
    files
        .iter()
        .any(|file| file.is_new && file.picture.is_some())
}

async fn picture_in(path: PathBuf) -> Option<Picture> {
    let bytes = Attachment::read(path).await.ok()?;
    Picture::of(&parser::picture_for_a_model(&bytes).await?)
}
