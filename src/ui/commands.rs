//! Sends the hub commands. The hub decides whether each is allowed, and this module decides how a
//! failure reaches the person: as a notice, or as a sentence for the screen that asked.

use std::ffi::OsString;
use std::path::Path;
use std::sync::Arc;

use iced::Task;

use super::tasks;
use crate::hub::{self, Actor, Command, Hub, Response};
use crate::wording::Worded;

/// Gives the hub's response as it is, for a caller that acts on it at once.
pub fn execute(hub: &Arc<Hub>, command: Command) -> hub::Result<Response> {
    hub.execute(&Actor::Window, command)
}

/// A failure becomes a notice.
pub fn send(hub: &Arc<Hub>, command: Command) {
    notify_if_failed(hub, execute(hub, command));
}

/// This is [`send`] for the tray's menu and for notifications.
pub fn send_from_tray(hub: &Arc<Hub>, command: Command) {
    notify_if_failed(hub, hub.execute(&Actor::Tray, command));
}

/// The task gives how the command ended, for the screen to show. It gives nothing for a slip.
pub fn request(hub: &Arc<Hub>, command: Command) -> Task<Result<(), String>> {
    when_finished(execute(hub, command)).map(|ended| ended.map(drop))
}

/// Sends each command once the one before it has succeeded.
pub fn request_in_turn(hub: &Arc<Hub>, commands: Vec<Command>) -> Task<Result<(), String>> {
    tasks::spawn(hub, |hub| async move {
        for command in commands {
            let ended = hub.execute_and_wait(&Actor::Window, command).await;
            ended.map_err(for_person)?;
        }
        Ok(())
    })
}

/// Changes a setting to a value as it was typed.
pub fn set(hub: &Arc<Hub>, key: String, value: String) -> Task<Result<(), String>> {
    let prepared = tasks::spawn_blocking(hub, move |hub| hub.prepare_change(&key, &value));
    let hub = hub.clone();
    prepared.then(move |change| match change {
        Ok(change) => request(&hub, Command::Set(change)),
        Err(error) => Task::done(Err(for_person(error))),
    })
}

/// Hands a file or a folder to the person's own program for it.
pub fn open_path(hub: &Arc<Hub>, path: impl Into<OsString>) {
    send(hub, Command::Open(path.into()));
}

/// An address from outside may name any scheme, and only those of the web are opened.
pub fn open_link(hub: &Arc<Hub>, address: &str) {
    if crate::markdown::is_on_the_web(address) {
        send(hub, Command::Open(address.into()));
    }
}

/// Shows a notice if the command failed, or if it is still running and fails later.
pub fn notify_if_failed(hub: &Arc<Hub>, response: hub::Result<Response>) {
    match response {
        Ok(running @ Response::Running(_)) => {
            let shared = hub.clone();
            hub.runtime().spawn(async move {
                if let Err(error) = running.finished().await {
                    shared.notify_of(&error);
                }
            });
        }
        Err(error) if !error.is_slip() => hub.notify_of(&error),
        Ok(_) | Err(_) => {}
    }
}

/// The task gives the command's last response. It gives nothing for a slip.
pub fn when_finished(response: hub::Result<Response>) -> Task<Result<Response, String>> {
    match response {
        Ok(response) => Task::perform(response.finished(), |ended| ended.map_err(for_person)),
        Err(error) if error.is_slip() => Task::none(),
        Err(error) => Task::done(Err(for_person(error))),
    }
}

pub fn for_person(error: impl Worded) -> String {
    error.words().person
}

/// Opening a file of any other kind could run it, so its folder is opened instead.
const DOCUMENT_EXTENSIONS: [&str; 14] = [
    "pdf", "txt", "csv", "json", "md", "png", "jpg", "jpeg", "gif", "webp", "docx", "xlsx", "pptx",
    "zip",
];

/// Opens a file whose content is from outside.
pub fn open_file(hub: &Arc<Hub>, file: &Path) {
    open_path(hub, safe_to_open(file));
}

pub fn safe_to_open(file: &Path) -> &Path {
    let extension = file.extension().unwrap_or_default();
    let is_document = DOCUMENT_EXTENSIONS
        .iter()
        .any(|known| extension.eq_ignore_ascii_case(known));
    match file.parent() {
        Some(folder) if !is_document => folder,
        _ => file,
    }
}
