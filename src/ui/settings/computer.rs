//! Settings → Computer use.

use errand_platform::permission::{Permission, State};
use iced::Element;

use super::{Facts, Message, Rows};
use crate::hub::{Snapshot, StopKey};
use crate::ui::shell::stop_key_name;
use crate::ui::style::{self, SUCCESS, WARNING};
use crate::ui::widgets::{Icon, banner, group, icon, labelled, plain_button, stop_button};

pub fn view<'a>(rows: &Rows<'a>, facts: &Facts, snapshot: &Snapshot) -> Vec<Element<'a, Message>> {
    let refused_key = if let StopKey::Refused(cause) = &snapshot.stop_key { Some(cause) } else { None };
    let obstacle =
        facts.computer_obstacle.as_ref().or(refused_key).map(|cause| {
            banner(Icon::TriangleAlert, WARNING, format!("Computer use is not available: {cause}."), None)
        });
    let holder = snapshot.has_computer.and_then(|id| snapshot.session(id));
    let who = holder.map_or_else(
        || "No agent has the computer".into(),
        |session| format!("{} has the computer", session.record.agent),
    );
    let controls = [
        rows.switch(
            "computer.on",
            "Let agents ask to use this computer",
            "Each session still needs your yes. Turning this off stops them.",
        ),
        rows.text(
            "computer.stop_key",
            "Stop key",
            "Works in any app while an agent has a browser or the computer.",
            &stop_key_name(snapshot),
        ),
        labelled(who, "Stop ends every action and takes back all that you allowed.", stop_button(Message::Stop)),
    ];
    let permissions = (!facts.permissions.is_empty())
        .then(|| group("Permissions", facts.permissions.iter().copied().map(permission)));
    let never = rows.list(
        "computer.never_apps",
        "Never seen or touched",
        "Their windows are painted over, and input to them is refused.",
        "An app's name",
    );
    obstacle.into_iter().chain([group("", controls)]).chain(permissions).chain([group("Apps", [never])]).collect()
}

fn permission<'a>((permission, state): (Permission, State)) -> Element<'a, Message> {
    match state {
        State::Missing => labelled(
            permission.name(),
            format!("Missing. Switch Errand on under {}.", permission.pane()),
            plain_button("Allow…").on_press(Message::Request(permission)),
        ),
        State::NeedsRelaunch => labelled(
            permission.name(),
            "Granted, and works once Errand has been reopened. Agents stay connected.",
            plain_button("Quit and reopen").on_press(Message::Relaunch),
        ),
        State::Working => labelled(permission.name(), "Working", icon(Icon::CircleCheck).style(style::toned(SUCCESS))),
    }
}
