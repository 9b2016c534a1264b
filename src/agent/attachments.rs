//! How the files of a message reach an agent. It gets a picture at once, and reads any other file
//! itself, so that a long one does not flood its context.

use std::path::PathBuf;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use crate::hub::{Hub, Step, Turn};
use crate::outcome::Outcome;
use crate::picture;
use crate::read::parser;

pub struct AttachedFile {
    /// The step of its message.
    pub message: u32,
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

pub async fn load(hub: &Hub, turn: &Turn, message: &Step) -> Vec<AttachedFile> {
    let mut files = Vec::new();
    for name in message.attachments() {
        let path = turn.folder.join(&name);
        let mut picture = None;
        if picture::is_named_as_one(&path) {
            picture = picture_in(path.clone()).await;
            if picture.is_none() {
                let line =
                    format!("{name} cannot be read as a picture, so the agent does not see it.");
                hub.add_notice(turn.session, Outcome::Done, &line);
            }
        }
        files.push(AttachedFile {
            message: message.number,
            name,
            path,
            picture,
        });
    }
    files
}

async fn picture_in(path: PathBuf) -> Option<Picture> {
    let bytes = tokio::task::spawn_blocking(|| std::fs::read(path))
        .await
        .ok()?
        .ok()?;
    Picture::of(&parser::picture_for_a_model(&bytes).await?)
}
