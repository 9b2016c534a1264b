//! Settings → Browser.

use std::sync::Arc;

use iced::widget::{column, row};
use iced::{Center, Element, Task};

use super::{Message as Outer, Page, Rows};
use crate::browser::programs::Origin;
use crate::hub::{ChromiumView, Download, Hub, Snapshot};
use crate::store::settings::Group;
use crate::ui::style::{self, SUCCESS, WARNING};
use crate::ui::widgets::{
    counted, dotted, group, labelled, meter, plain_button, prose, small, tag,
};
use crate::ui::{on_hub, worded};

#[derive(Default)]
pub struct Browser {
    /// `None` until they have been looked for.
    programs: Option<Vec<ChromiumView>>,
    /// Forget has been pressed once.
    confirming: bool,
}

#[derive(Clone)]
pub enum Message {
    Listed(Vec<ChromiumView>),
    CheckAgain,
    Download,
    CloseAll,
    Forget,
}

pub fn load(hub: &Arc<Hub>, afresh: bool) -> Task<Outer> {
    on_hub(hub, |hub| async move {
        Outer::Browser(Message::Listed(hub.chromium_views(afresh).await))
    })
}

impl Browser {
    pub fn update(&mut self, message: Message, hub: &Arc<Hub>) -> Task<Outer> {
        let confirming = std::mem::take(&mut self.confirming);
        match message {
            Message::Listed(programs) => self.programs = Some(programs),
            Message::CheckAgain => {
                self.programs = None;
                return load(hub, true);
            }
            Message::Download => hub.download_chrome(),
            Message::CloseAll => hub.close_browsers("the person closed it", |_, _| true),
            Message::Forget if confirming => {
                return on_hub(hub, |hub| async move {
                    Outer::Finished(worded(hub.forget_browser_data().await))
                });
            }
            Message::Forget => self.confirming = true,
        }
        Task::none()
    }

    pub fn view<'a>(&'a self, rows: &Rows<'a>, snapshot: &'a Snapshot) -> Vec<Element<'a, Outer>> {
        let open: Vec<_> = snapshot
            .sessions
            .iter()
            .flat_map(|session| {
                session
                    .browsers
                    .iter()
                    .filter(|browser| browser.status.is_ok())
                    .map(|_| session.name())
            })
            .collect();
        let forget = plain_button(if self.confirming {
            "Really forget"
        } else {
            "Forget"
        })
        .style(style::danger_button)
        .on_press(Outer::Browser(Message::Forget));
        let mut data = vec![labelled(
            format!("{} open", counted(open.len(), "browser")),
            open.join(", "),
            plain_button("Close all")
                .on_press_maybe((!open.is_empty()).then_some(Outer::Browser(Message::CloseAll))),
        )];
        data.extend(rows.all_in(Group::OpenBrowsers));
        data.extend([
            labelled(
                "Profiles",
                "Sign-ins that last from one session to the next.",
                plain_button("Manage").on_press(Outer::Open(Page::Profiles)),
            ),
            labelled(
                "Forget all browser data",
                "Closes every browser and empties every profile.",
                forget,
            ),
        ]);
        vec![
            rows.group("", Group::Browser),
            self.chromium(rows, snapshot),
            rows.group("Asking", Group::Asking),
            rows.group("Sites", Group::Sites),
            rows.group("Local network", Group::LocalNetwork),
            group("Open browsers and their data", data),
        ]
    }

    fn chromium<'a>(&'a self, rows: &Rows<'a>, snapshot: &'a Snapshot) -> Element<'a, Outer> {
        let programs = self.programs.as_deref().unwrap_or_default();
        let state = match (&self.programs, snapshot.sandboxed) {
            (None, _) => "Looking…",
            _ if programs.is_empty() => {
                "None was found. Download one here, or install Chrome, Edge or Chromium."
            }
            (_, Some(false)) => {
                "It runs without its sandbox, which cannot start for root or on this system."
            }
            (_, Some(true)) => {
                "It runs in its sandbox. If one does not start in 15 seconds, the next is tried."
            }
            (_, None) => "If one does not start in 15 seconds, the next is tried.",
        };
        let state = small(state).width(iced::Fill).style(style::toned(
            if snapshot.sandboxed == Some(false) {
                WARNING
            } else {
                style::MUTED
            },
        ));
        let check = row![
            state,
            plain_button("Check again").on_press(Outer::Browser(Message::CheckAgain))
        ]
        .spacing(16)
        .align_y(Center)
        .into();
        let has_copy = programs
            .iter()
            .any(|view| view.program.origin == Origin::Downloaded);
        let about = match &snapshot.download {
            Download::Failed(cause) => cause,
            Download::Current => "The newest version is in place.",
            _ if has_copy => "Errand looks for a newer one every week.",
            _ => "A copy in Errand's own folder, about 200 MB.",
        };
        let download = plain_button(if has_copy {
            "Check for a newer one"
        } else {
            "Download Chrome"
        })
        .on_press_maybe(
            (!snapshot.download.is_running()).then_some(Outer::Browser(Message::Download)),
        );
        let mut rest = vec![check, labelled("Chrome for Testing", about, download)];
        rest.extend(rows.all_in(Group::Chromium));
        group("Chromium", programs.iter().map(program).chain(rest))
    }
}

fn program(
    ChromiumView {
        program,
        version,
        in_use,
        failed,
    }: &ChromiumView,
) -> Element<'_, Outer> {
    let (path, name) = (
        program.path.display().to_string(),
        version.as_deref().unwrap_or("Unknown version"),
    );
    let origin = match program.origin {
        Origin::Installed => "Installed",
        Origin::Downloaded => "Downloaded",
        Origin::Playwright => "Playwright's",
        Origin::Named => "Named below",
    };
    let facts = dotted([
        if *failed {
            "Did not start".into()
        } else {
            String::new()
        },
        origin.into(),
        path.clone(),
    ]);
    if *in_use {
        labelled(name, facts, tag("In use", SUCCESS))
    } else {
        labelled(
            name,
            facts,
            plain_button("Use").on_press(Outer::Set("browser.executable".into(), path)),
        )
    }
}

pub fn download_progress<'a, Any: Clone + 'a>(
    download: &Download,
    cancel: Any,
) -> Option<Element<'a, Any>> {
    let Download::Running { doing, percent, .. } = download else {
        return None;
    };
    Some(
        row![
            column![
                prose(format!("{doing}…")),
                meter(f32::from(*percent) / 100.)
            ]
            .spacing(4),
            plain_button("Cancel").on_press(cancel)
        ]
        .spacing(16)
        .align_y(Center)
        .into(),
    )
}
