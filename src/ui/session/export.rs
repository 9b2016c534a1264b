//! A session as a Markdown document.

use std::sync::Arc;

use iced::Task;

use crate::hub::{Hub, SessionView, Step};
use crate::store::conversation::kind;
use crate::text::squeeze;
use crate::ui::tasks;

pub fn copy<T: Send + 'static>(hub: &Arc<Hub>, session: &SessionView) -> Task<T> {
    markdown(hub, session).then(iced::clipboard::write)
}

pub fn save<T: Send + 'static>(hub: &Arc<Hub>, session: &SessionView) -> Task<T> {
    let name = session
        .name()
        .replace(|each: char| !each.is_alphanumeric(), " ");
    let (hub, name, document) = (
        hub.clone(),
        format!("{}.md", squeeze(&name)),
        markdown(hub, session),
    );
    document.then(move |text| {
        let (hub, dialog) = (
            hub.clone(),
            rfd::AsyncFileDialog::new().set_file_name(&name),
        );
        let saving = async move {
            if let Some(file) = dialog.save_file().await
                && let Err(cause) = file.write(text.as_bytes()).await
            {
                hub.notify(format!("{} could not be saved: {cause}.", file.file_name()));
            }
        };
        Task::future(saving).discard()
    })
}

fn markdown(hub: &Arc<Hub>, session: &SessionView) -> Task<String> {
    let (id, title, agent) = (
        session.record.id,
        as_text(session.name()),
        as_text(&session.record.agent),
    );
    tasks::spawn(hub, move |hub| async move {
        let steps = hub.standing_steps(id).await;
        let parts = steps.iter().map(|step| part_of(step, &agent));
        format!("# {title}\n\n{}", String::from_iter(parts))
    })
}

fn part_of(step: &Step, agent: &str) -> String {
    let details = step.details.as_str();
    match step.tool.as_str() {
        kind::PERSON => {
            let files = step.attachments().into_iter();
            let files =
                String::from_iter(files.map(|file| format!("Attached: {}\n\n", as_text(&file))));
            format!("\n## You\n\n{details}\n\n{files}")
        }
        kind::REPLY => format!("\n## {agent}\n\n{details}\n\n"),
        kind::NOTICE => format!("- {}\n", as_text(details)),
        _ => format!("- {}\n", as_text(step.line.as_str())),
    }
}

/// A step's line may quote a page, which must not become a picture or a link in the document.
fn as_text(words: &str) -> String {
    let mut text = String::new();
    for character in squeeze(words).chars() {
        text.extend("\\`*_[]<>".contains(character).then_some('\\'));
        text.push(character);
    }
    text
}
