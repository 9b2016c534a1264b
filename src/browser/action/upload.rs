//! Gives files of the session's folder to a page: through a field, a chooser or a drop.

use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::Deserialize;
use serde_json::json;
use tokio::time::Instant;

use super::aim::{self, Purpose};
use super::delivery::{self, Expected};
use super::done::Done;
use super::judging;
use super::target::{self, Control, Intent, Target};
use crate::browser::cdp::dom::{NodeReference, SetFileInputFiles};
use crate::browser::cdp::input::{DispatchDragEvent, DragData, DragEventKind};
use crate::browser::cdp::page::SetInterceptFileChooserDialog;
use crate::browser::error::Rejection;
use crate::browser::input::mouse::Click;
use crate::browser::line::quote;
use crate::browser::script::Document;
use crate::browser::tab::state::FileChooser;
use crate::browser::{AgentAccess, Button, Error, Mark, Result, Tab};
use crate::guard::files::{self, Refusal};
use crate::guard::press::Gesture;
use crate::wording::Words;

const CHOOSER_DEADLINE: Duration = Duration::from_secs(2);
/// A file from outside the browser can be copied, linked or moved.
const FILE_DRAG_OPERATIONS: i64 = 1 | 2 | 16;

/// An upload under way. Until this is dropped, the page's script watches the files, and file
/// choosers come to Errand.
struct Watch<'a> {
    tab: &'a Tab,
    document: &'a Document,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Route {
    Field,
    Drop,
}

/// What the script saw become of the files.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Fate {
    /// The files that are not in the field, were not read or sent, and are not listed on the page.
    left: Vec<String>,
    /// A sentence on the page names one of those.
    is_mentioned: bool,
    /// The field that got the files could be seen.
    has_field: bool,
    /// Some uploaders keep the field that has the files, and put a new one in its place.
    is_field_replaced: bool,
    /// The page asked what was dropped.
    is_drop_opened: bool,
    says: String,
}

pub async fn upload(
    access: &AgentAccess,
    target: &Target,
    files: &[PathBuf],
    mark: &mut Mark,
) -> Result<Done> {
    let tab = &access.tab()?;
    let folder = &tab.shared.session.folder;
    let cleared = files.iter().map(|file| clear(file, folder));
    let paths = cleared.collect::<Result<Vec<_>>>()?;
    let names: Vec<_> = paths
        .iter()
        .filter_map(|path| path.file_name())
        .map(|name| name.to_string_lossy().into_owned())
        .collect();

    let control = target::resolve(tab, target, Intent::Upload).await?;
    let document = &control.element.document;
    mark.set_document(document);
    let _watch = Watch::begin(tab, document);
    tab.evaluate_on::<()>(&control.element, "watchUpload", json!({"names": names}))
        .await?;
    let route = give(access, &control, &paths, mark).await?;

    let reading = async {
        access.settle(mark).await?;
        tab.evaluate::<Fate>(document, "readUpload", json!({}))
            .await
    };
    let doubt = match tab.unless_leaving(reading).await? {
        Some(fate) => fate.doubt(route, &control)?,
        None => tab
            .dialog()
            .map(|_| Words::same("the page answered with a pop-up")),
    };
    Ok(Done::new(line(&control, &names, doubt.as_ref())).on_control(tab, &control))
}

fn line(control: &Control, names: &[String], doubt: Option<&Words>) -> Words {
    let names = listed(names);
    Words::each(|reader| {
        let label = control.facts.label.to(reader);
        match doubt {
            None => format!("Gave {names} to {label}"),
            Some(doubt) => format!("Offered {names} to {label}; {}", doubt.to(reader)),
        }
    })
}

fn to_be_checked(doubt: String) -> Words {
    Words::apart(format!("{doubt}, so check whether it took it"), doubt)
}

fn listed(names: &[String]) -> String {
    let quoted: Vec<_> = names.iter().map(|name| quote(name)).collect();
    quoted.join(", ")
}

impl Fate {
    /// Why the page may not have taken the files, if there is a reason. Fails if it did not.
    fn doubt(self, route: Route, control: &Control) -> Result<Option<Words>> {
        // A field that is on no page was made by a script, which has just asked for the files.
        let is_unseen_field = route == Route::Field && !self.has_field;
        if self.left.is_empty() || (is_unseen_field && self.says.is_empty()) {
            return Ok(None);
        }
        if self.is_mentioned {
            let says = quote(&self.says);
            return Ok(Some(to_be_checked(format!("the page says {says}"))));
        }
        if self.is_drop_opened || self.is_field_replaced || is_unseen_field {
            let left = listed(&self.left);
            return Ok(Some(to_be_checked(format!(
                "the page has not read or listed {left}"
            ))));
        }
        let rejection = Rejection::FilesNotTaken {
            target: control.facts.label.clone(),
            names: self.left,
            says: self.says,
        };
        Err(rejection.into())
    }
}

/// The file's real path, if the guard lets it be uploaded.
fn clear(named: &Path, folder: &Path) -> Result<PathBuf> {
    let missing = || Refusal::Missing(named.into(), folder.into());
    let real_folder = dunce::canonicalize(folder).map_err(|_| missing())?;
    let real = dunce::canonicalize(folder.join(named)).map_err(|_| missing())?;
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

async fn give(
    access: &AgentAccess,
    control: &Control,
    paths: &[PathBuf],
    mark: &mut Mark,
) -> Result<Route> {
    let tab = &access.tab()?;
    if control.facts.role == "file" {
        give_to_field(tab, control, paths).await?;
        return Ok(Route::Field);
    }

    // A click on an editor or a canvas would only move the caret or draw.
    let prefers_drop = control.facts.field.is_some() || control.facts.role == "canvas";
    if prefers_drop && drop_on(tab, control, paths).await? {
        return Ok(Route::Drop);
    }

    let aim = aim::at_element(tab, &control.element, Purpose::Press).await?;
    delivery::click(tab, &aim, Click::single(Button::Left)).await?;
    let deadline = Instant::now() + CHOOSER_DEADLINE;
    let mut chooser = wait_for_chooser(tab, Instant::now()).await?;
    if chooser.is_none() {
        access.settle(mark).await?;
        chooser = wait_for_chooser(tab, Instant::now()).await?;
    }
    if chooser.is_none() {
        match drop_on(tab, control, paths).await {
            Ok(true) => return Ok(Route::Drop),
            // The click may have opened something over the control.
            Ok(false) | Err(Error::Page(_)) => chooser = wait_for_chooser(tab, deadline).await?,
            Err(error) => return Err(error),
        }
    }

    let label = &control.facts.label;
    let chooser = chooser.ok_or_else(|| Error::NoChooser(label.clone()))?;
    if paths.len() > 1 && !chooser.takes_several {
        return Err(Rejection::OneFileOnly(label.clone()).into());
    }
    let giving = chooser.channel.call(chooser.command_to_give(paths));
    tab.unless_leaving(tab.race(giving)).await?;
    Ok(Route::Field)
}

/// A chooser for a folder, or for saving, has no field and cannot be answered.
async fn wait_for_chooser(tab: &Tab, deadline: Instant) -> Result<Option<FileChooser>> {
    tab.wait_for(deadline, |state| {
        state.chooser.take().filter(|chooser| chooser.field > 0)
    })
    .await
}

/// Drags the files over the control, and drops them if it wants them. Says whether it did.
async fn drop_on(tab: &Tab, control: &Control, paths: &[PathBuf]) -> Result<bool> {
    let element = &control.element;
    let aim = aim::at_element(tab, element, Purpose::Press).await?;
    judging::permit(tab, element, &aim.receiver, Gesture::Drag).await?;
    delivery::expect(tab, element, Expected::Drop).await?;

    let files = paths.iter().map(|path| path.to_string_lossy().into_owned());
    let data = DragData {
        items: Vec::new(),
        files: Some(files.collect()),
        drag_operations_mask: FILE_DRAG_OPERATIONS,
    };
    let send = |kind| {
        let event = DispatchDragEvent {
            kind,
            x: aim.point.x,
            y: aim.point.y,
            data: data.clone(),
        };
        tab.post(vec![event])
    };

    send(DragEventKind::DragEnter).await?;
    // Many pages lay their real drop area over the control only once a file is dragged in.
    let mut is_accepted = false;
    for _ in 0..2 {
        send(DragEventKind::DragOver).await?;
        is_accepted = tab
            .evaluate(&element.document, "acceptsDrop", json!({}))
            .await?;
    }
    let ending = if is_accepted {
        DragEventKind::Drop
    } else {
        DragEventKind::DragCancel
    };
    send(ending).await?;
    Ok(is_accepted)
}

impl<'a> Watch<'a> {
    fn begin(tab: &'a Tab, document: &'a Document) -> Self {
        tab.state.lock().chooser = None;
        // In a shown window the chooser would otherwise open for the person.
        document
            .channel
            .send(SetInterceptFileChooserDialog { enabled: true });
        Self { tab, document }
    }
}

impl Drop for Watch<'_> {
    fn drop(&mut self) {
        self.document.run("errand.stopWatchingUpload()".into());
        self.document.channel.send(SetInterceptFileChooserDialog {
            enabled: !self.tab.shared.chromium.launch.show_window,
        });
    }
}
