//! `computer_look`.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Selection, on_screen, show_screen, take_computer};
use crate::computer::{EMPTY_ROWS, End, LookRequest};
use crate::guard::outside::escape_controls;
use crate::hub::ComputerAccess;
use crate::tools::arguments::{bad, positive, trimmed};
use crate::tools::{Call, Cost, Family, Result, Subject, Tool};
use crate::wording::Words;

#[derive(Deserialize, JsonSchema)]
pub struct ComputerLook {
    /// From 1
    display: Option<usize>,
    /// [x0, y0, x1, y1] of the last picture, at full detail
    zoom: Option<Vec<f64>>,
    /// false: only the outline
    picture: Option<bool>,
    /// Read this document, table or field in full
    r#ref: Option<u32>,
    find: Option<String>,
    part: Option<usize>,
}

impl Tool for ComputerLook {
    const NAME: &str = "computer_look";
    const DESCRIPTION: &str = "See the person's screen: a picture, an outline of the front window \
        and the open apps. Look before you act. Prefer the browser for anything on the web.";
    const DOING: &str = "Looking at the screen";
    const FAMILY: Family = Family::Computer;
    const COST: Cost = Cost::Free;
    const SUBJECT: Subject = Subject::NameAlone;
    const ONLY_READS: bool = true;

    async fn run(self, call: &mut Call) -> Result<()> {
        let zoom = match self.zoom.unwrap_or_default()[..] {
            [] => None,
            [x0, y0, x1, y1] => Some([x0, y0, x1, y1]),
            _ => return Err(bad("zoom takes [x0, y0, x1, y1]")),
        };
        let request = LookRequest {
            display: positive(self.display),
            zoom,
            picture: self.picture.unwrap_or(true),
            ..LookRequest::default()
        };
        let selection = Selection {
            part: positive(self.part),
            find: trimmed(self.find.as_deref()),
            numbers_lines: false,
        };

        let access = take_computer(call).await?;
        if let Some(number) = positive(self.r#ref) {
            return read(
                call,
                &access,
                number,
                Selection {
                    numbers_lines: true,
                    ..selection
                },
            )
            .await;
        }
        let summary = match zoom {
            Some(_) => "Zoomed in on the screen",
            None => "Looked at the screen",
        };
        call.reply.summary = Some(summary.into());
        show_screen(call, &access, request, Some(selection)).await
    }
}

async fn read(
    call: &mut Call,
    access: &ComputerAccess,
    number: u32,
    selection: Selection<'_>,
) -> Result<()> {
    let (label, text, end) = on_screen(call, access, move |screen, guards| {
        let (label, content) = screen.read(number, guards)?;
        Ok((label, guards.secrets.redact(&content.text), content.end))
    })
    .await?;
    let (part, remark) = selection.of(text.as_str())?;
    let lines = text.as_str().lines().count();
    call.reply.line(Words::apart(
        format!(
            "{} has {lines} line{}.",
            label.agent,
            if lines == 1 { "" } else { "s" }
        ),
        format!("Read {}.", label.person),
    ));
    call.reply
        .screen(escape_controls(part.trim_end_matches('\n')).into());
    call.reply.lines(remark);
    call.reply.lines(match end {
        End::Whole => None,
        End::AtEmptyRows => Some(format!(
            "The first line is row 1. At least {EMPTY_ROWS} empty rows follow the last."
        )),
        End::AsFarAsTold => {
            Some("An app may tell only of the part near its view, so scroll for the rest.".into())
        }
        End::Cut => Some("It is longer than Errand reads at once.".into()),
    });
    Ok(())
}
