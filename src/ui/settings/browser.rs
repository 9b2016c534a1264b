//! Settings → Browser.

use std::sync::Arc;

use iced::widget::row;
use iced::{Center, Element, Fill, Task};

use super::{Message as ScreenMessage, Page, Rows};
use crate::browser::programs::{DISTURBANCE, Origin};
use crate::hub::{ChromiumView, Command, Download, Hub, Snapshot};
use crate::store::settings::Group;
use crate::ui::design::format::{counted, dotted};
use crate::ui::design::style::{self, MUTED, SUCCESS, WARNING};
use crate::ui::design::widgets::{danger_button, group, labelled, plain_button, small, tag};
use crate::ui::{commands, tasks};

#[derive(Default)]
pub struct BrowserPage {
    /// This is `None` while they are being looked for.
    programs: Option<Vec<ChromiumView>>,
    /// Forget has been pressed once, and a second press forgets.
    confirms_forget: bool,
}

#[derive(Clone)]
pub enum Message {
    Listed(Vec<ChromiumView>),
    CheckAgain,
    Download,
    CloseAll,
    Forget,
}

pub fn load(hub: &Arc<Hub>) -> Task<ScreenMessage> {
    tasks::spawn(hub, |hub| async move {
        ScreenMessage::Browser(Message::Listed(hub.chromium_views().await))
    })
}

impl BrowserPage {
    pub fn update(&mut self, message: Message, hub: &Arc<Hub>) -> Task<ScreenMessage> {
        let is_confirmed = std::mem::take(&mut self.confirms_forget);
        match message {
            Message::Listed(programs) => self.programs = Some(programs),
            Message::CheckAgain => {
                self.programs = None;
                commands::send(hub, Command::RetryChromiums);
                return load(hub);
            }
            Message::Download => commands::send(hub, Command::DownloadChrome),
            Message::CloseAll => commands::send(hub, Command::CloseAllBrowsers),
            Message::Forget if is_confirmed => {
                return commands::request(hub, Command::ForgetBrowserData)
                    .map(ScreenMessage::Finished);
            }
            Message::Forget => self.confirms_forget = true,
        }
        Task::none()
    }

    pub fn view<'a>(
        &'a self,
        rows: &Rows<'a>,
        snapshot: &'a Snapshot,
    ) -> Vec<Element<'a, ScreenMessage>> {
        vec![
            rows.group("", Group::Browser),
            rows.group("Asking", Group::Asking),
            rows.group("Sites", Group::Sites),
            rows.group("Local network", Group::LocalNetwork),
            self.data_group(snapshot),
            self.chromium_group(snapshot),
            rows.advanced(Group::BrowserAdvanced),
        ]
    }

    fn chromium_group<'a>(&'a self, snapshot: &Snapshot) -> Element<'a, ScreenMessage> {
        let programs = self.programs.as_deref().unwrap_or_default();
        let has_copy = programs
            .iter()
            .any(|found| found.program.origin == Origin::Downloaded);

        let mut all: Vec<_> = programs.iter().map(program_row).collect();
        all.push(
            self.state_row(snapshot.sandboxed)
                .map(ScreenMessage::Browser),
        );
        all.push(download_row(&snapshot.download, has_copy).map(ScreenMessage::Browser));
        group("Chromium", all)
    }

    /// `sandboxed` is `None` until a Chromium has started.
    fn state_row(&self, sandboxed: Option<bool>) -> Element<'_, Message> {
        let state = match (self.programs.as_deref(), sandboxed) {
            (None, _) => "Looking…",
            (Some([]), _) => {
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
        let tone = if sandboxed == Some(false) {
            WARNING
        } else {
            MUTED
        };
        let state = small(state).width(Fill).style(style::toned(tone));
        let check = plain_button("Check again").on_press(Message::CheckAgain);
        row![state, check].spacing(16).align_y(Center).into()
    }

    fn data_group<'a>(&self, snapshot: &Snapshot) -> Element<'a, ScreenMessage> {
        let manage = plain_button("Manage").on_press(ScreenMessage::Open(Page::Profiles));
        let forget = if self.confirms_forget {
            "Really forget"
        } else {
            "Forget"
        };
        let forget = danger_button(forget).on_press(ScreenMessage::Browser(Message::Forget));

        let all = [
            open_browsers_row(snapshot).map(ScreenMessage::Browser),
            labelled(
                "Profiles",
                "Sign-ins that last from one session to the next.",
                manage,
            ),
            labelled(
                "Forget all browser data",
                "Closes every browser and empties every profile.",
                forget,
            ),
        ];
        group("Open browsers and their data", all)
    }
}

fn program_row(found: &ChromiumView) -> Element<'_, ScreenMessage> {
    let path = found.program.path.display().to_string();
    let origin = match found.program.origin {
        Origin::Installed => "Installed",
        Origin::Downloaded => "Downloaded",
        Origin::Playwright => "Playwright's",
        Origin::Named => "Named by you",
    };
    let failure = if found.failed { "Did not start" } else { "" };
    let mut facts = dotted([failure.into(), origin.into(), path.clone()]);
    if found.program.disturbs_the_person(errand_platform::SYSTEM) {
        facts = format!("{facts}\n{DISTURBANCE}");
    }

    let name = found.version.as_deref().unwrap_or("Unknown version");
    if found.in_use {
        return labelled(name, facts, tag("In use", SUCCESS));
    }
    let choose = ScreenMessage::set("browser.executable", path);
    labelled(name, facts, plain_button("Use").on_press(choose))
}

/// `has_copy` says whether a downloaded Chrome is there already.
fn download_row<'a>(download: &Download, has_copy: bool) -> Element<'a, Message> {
    let about = match download {
        Download::Failed(cause) => cause,
        Download::Current => "The newest version is in place.",
        _ if has_copy => "Errand looks for a newer one every week.",
        _ => "A copy in Errand's own folder, about 200 MB.",
    };
    let label = if has_copy {
        "Check for a newer one"
    } else {
        "Download Chrome"
    };
    let start = (!download.is_running()).then_some(Message::Download);
    labelled(
        "Chrome for Testing",
        about,
        plain_button(label).on_press_maybe(start),
    )
}

/// Each open browser is named by its session.
fn open_browsers_row<'a>(snapshot: &Snapshot) -> Element<'a, Message> {
    let mut names = Vec::new();
    for session in &snapshot.sessions {
        let open = session
            .browsers
            .iter()
            .filter(|browser| browser.status.is_ok());
        names.extend(open.map(|_| session.name()));
    }
    let close_all = (!names.is_empty()).then_some(Message::CloseAll);
    labelled(
        format!("{} open", counted(names.len(), "browser")),
        names.join(", "),
        plain_button("Close all").on_press_maybe(close_all),
    )
}
