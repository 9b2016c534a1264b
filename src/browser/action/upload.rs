//! Gives files of the session's folder to a page.

use std::path::{Path, PathBuf};
use std::time::Duration;

use tokio::time::Instant;

use super::aim::{self, Purpose};
use super::delivery::{self, Expected};
use super::done::Done;
use super::target::{self, Control, Intent, Target};
use crate::browser::cdp::dom::{NodeReference, SetFileInputFiles};
use crate::browser::cdp::page::SetInterceptFileChooserDialog;
use crate::browser::error::Rejection;
use crate::browser::input::mouse::Click;
use crate::browser::{Button, Error, Mark, Result, Tab};
use crate::guard::files::{self, Refusal};

const CHOOSER_DEADLINE: Duration = Duration::from_secs(2);

pub async fn upload(
    tab: &Tab,
    target: &Target,
    files: &[PathBuf],
    mark: &mut Mark,
) -> Result<Done> {
    let folder = &tab.shared.session.folder;
    let cleared = files.iter().map(|file| clear(file, folder));
    let paths = cleared.collect::<Result<Vec<_>>>()?;

    let control = target::resolve(tab, target, Intent::Upload).await?;
    mark.set_document(&control.element.document);
    if control.facts.role == "file" {
        give_to_field(tab, &control, &paths).await?;
    } else {
        give_through_chooser(tab, &control, &paths).await?;
    }

    let names: Vec<_> = paths
        .iter()
        .filter_map(|path| path.file_name())
        .map(|name| format!("\"{}\"", name.display()))
        .collect();
    let label = &control.facts.label;
    let line = label.in_sentence(|label| format!("Gave {} to {label}", names.join(", ")));
    Ok(Done::new(line).on_control(tab, &control))
}

/// The file's real path, if the guard lets it be uploaded.
fn clear(named: &Path, folder: &Path) -> Result<PathBuf> {
    let missing = || Refusal::Missing(named.into(), folder.into());
    let real_folder = folder.canonicalize().map_err(|_| missing())?;
    let real = folder.join(named).canonicalize().map_err(|_| missing())?;
    if !real.is_file() {
        return Err(missing().into());
    }
    Ok(files::clear_upload(named, real, &real_folder)?)
}

async fn give_to_field(tab: &Tab, control: &Control, paths: &[PathBuf]) -> Result<()> {
    let Control { element, facts } = control;
    if facts.disabled {
        return Err(Rejection::Disabled(facts.label.clone()).into());
    }
    if paths.len() > 1 && !facts.multiple {
        return Err(Rejection::OneFileOnly(facts.label.clone()).into());
    }

    delivery::expect(tab, element, Expected::Nothing).await?;
    let field = NodeReference::ObjectId(tab.object_id(element).await?);
    let giving = element
        .document
        .channel
        .call(SetFileInputFiles::new(paths, field));
    tab.unless_leaving(tab.race(giving)).await?;
    Ok(())
}

/// Clicks the control, and answers the file chooser that it opens.
async fn give_through_chooser(tab: &Tab, control: &Control, paths: &[PathBuf]) -> Result<()> {
    let channel = &control.element.document.channel;
    tab.state.lock().chooser = None;
    // In a shown window the chooser would otherwise open for the person.
    channel.send(SetInterceptFileChooserDialog { enabled: true });

    let aim = aim::at_element(tab, &control.element, Purpose::Press).await?;
    delivery::click(tab, &aim, Click::single(Button::Left)).await?;
    let deadline = Instant::now() + CHOOSER_DEADLINE;
    let chooser = tab.wait_for(deadline, |state| state.chooser.take()).await?;
    channel.send(SetInterceptFileChooserDialog {
        enabled: !tab.shared.chromium.launch.show_window,
    });

    let chooser = chooser.ok_or_else(|| Error::NoChooser(control.facts.label.clone()))?;
    let giving = chooser.channel.call(chooser.command_to_give(paths));
    tab.unless_leaving(tab.race(giving)).await?;
    Ok(())
}
