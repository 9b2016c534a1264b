//! The tools that use the computer, and what they share: getting it, and showing its screen.

pub mod act;
pub mod look;
mod selection;

use self::selection::Selection;
use super::thumbnail::Thumbnail;
use super::{Call, Halt, Result};
use crate::computer::{
    self, Changes, Guards, LookRequest, Observation, Outline, Picture, ScreenSession,
};
use crate::hub::ComputerAccess;

async fn take_computer(call: &mut Call) -> Result<ComputerAccess> {
    loop {
        match call.hub.take_computer(call.session).await? {
            Ok(access) => return Ok(access),
            Err(question) => call.ask(question).await.map_err(Halt::into_refusal)?,
        }
    }
}

/// Runs work that blocks on the session's screen.
async fn on_screen<T: Send + 'static>(
    call: &Call,
    access: &ComputerAccess,
    work: impl FnOnce(&mut ScreenSession, &Guards) -> computer::Result<T> + Send + 'static,
) -> Result<T> {
    let guards = call.hub.computer_guards(call.session)?;
    let screen = access.screen.clone();
    let seen = tokio::task::spawn_blocking(move || work(&mut screen.lock(), &guards)).await??;
    // What was seen after a stop is not passed on.
    if !access.token.is_valid() {
        return Err(computer::Error::Stopped.into());
    }
    Ok(seen)
}

/// Without a selection, only what has changed is shown.
async fn show_screen(
    call: &mut Call,
    access: &ComputerAccess,
    request: LookRequest,
    selection: Option<Selection<'_>>,
) -> Result<()> {
    let seen = on_screen(call, access, move |screen, guards| {
        screen.look(request, guards)
    })
    .await?;
    let Observation {
        picture,
        front,
        in_background,
        outline,
        apps,
    } = seen;
    if let Some(picture) = picture {
        show_picture(call, picture, &request);
    }

    let mut text = format!("Front window: {front}\n");
    text.extend(in_background.map(|window| format!("Behind it: {window}\n")));
    let mut remarks = Vec::new();
    let mut is_whole = true;
    match outline {
        Err(cause) => remarks.push(format!("There is no outline: {cause}.")),
        Ok(Outline {
            lines,
            changes,
            is_cut,
            is_busy,
        }) => {
            let lines = match changes.filter(|_| selection.is_none()) {
                Some(changes) => {
                    is_whole = false;
                    remarks.push(describe(&changes));
                    changes.lines
                }
                None => lines,
            };
            let (part, remark) = selection.unwrap_or_default().of(&lines.join("\n"))?;
            text += &part;
            remarks.extend(remark);
            remarks.extend(is_cut.then(|| "The outline is cut short.".into()));
            remarks.extend(is_busy.then(|| {
                "The app is busy or not ready, so the outline may lack parts. Look again.".into()
            }));
        }
    }
    if is_whole {
        text += &format!("Open windows: {}", apps.join(", "));
    }
    call.reply.screen(text.trim_end().into());
    call.reply.lines(remarks);
    Ok(())
}

fn describe(changes: &Changes) -> String {
    let mut sentence = match changes.lines.len() + changes.gone + changes.in_bars {
        0 => return "Nothing in the outline changed.".into(),
        _ => "Only what changed is shown".to_owned(),
    };
    if changes.gone > 0 {
        sentence += &format!("; lines gone: {}", changes.gone);
    }
    if changes.in_bars > 0 {
        sentence += &format!(
            "; computer_look has {} changes in menus and toolbars",
            changes.in_bars
        );
    }
    sentence + "."
}

fn show_picture(call: &mut Call, picture: Picture, request: &LookRequest) {
    let Picture {
        jpeg,
        image,
        display,
        displays,
        ..
    } = picture;
    let (width, height) = image.dimensions();
    let remark = match request.zoom {
        Some(_) => "zoomed; x and y still mean the whole picture",
        None => "grey areas are hidden from you",
    };
    call.reply.line(format!(
        "Display {display} of {displays}, {width}×{height} px ({remark})."
    ));
    call.reply.picture = Some(jpeg);
    call.thumbnail = Some(Thumbnail::Screen(image));
}
