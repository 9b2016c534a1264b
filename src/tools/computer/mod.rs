//! The tools that use the computer, and what they share: getting it, and showing its screen.

pub mod act;
pub mod look;

use super::thumbnail::Thumbnail;
use super::{Call, Halt, Result};
use crate::computer::{self, LookRequest, Observation, Picture};
use crate::hub::ComputerAccess;

async fn take_computer(call: &mut Call) -> Result<ComputerAccess> {
    loop {
        match call.hub.take_computer(call.session).await? {
            Ok(access) => return Ok(access),
            Err(question) => call.ask(question).await.map_err(Halt::into_refusal)?,
        }
    }
}

async fn show_screen(call: &mut Call, access: &ComputerAccess, request: LookRequest) -> Result<()> {
    let settings = call.hub.settings()?;
    let screen = access.screen.clone();
    let look = move || screen.lock().look(request, &settings.computer.never_apps);
    let Observation {
        picture,
        front,
        outline,
        apps,
    } = tokio::task::spawn_blocking(look).await??;
    // What was seen after a stop is not passed on.
    if !access.token.is_valid() {
        return Err(computer::Error::Stopped.into());
    }

    if let Some(picture) = picture {
        show_picture(call, picture, &request);
    }
    let apps = apps.join(", ");
    let lines = outline.as_ref().map_or("", |(lines, _)| lines);
    call.reply.screen(format!(
        "Front window: {front}\n{lines}Open windows: {apps}"
    ));
    match outline {
        Ok((_, is_cut)) if is_cut => call.reply.line("The outline is cut short."),
        Ok(_) => {}
        Err(cause) => call.reply.line(format!("There is no outline: {cause}.")),
    }
    Ok(())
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
