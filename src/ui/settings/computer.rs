//! Settings → Computer use.

use std::sync::Arc;

use errand_platform::permission::{self, Permission, State};
use iced::{Element, Task};

use super::{Message as Outer, Rows};
use crate::hub::{Hub, Snapshot, StopKey};
use crate::store::settings::Group;
use crate::ui::off_thread;
use crate::ui::shell::stop_key_name;
use crate::ui::style::{self, SUCCESS, WARNING};
use crate::ui::widgets::{Icon, banner, group, icon, labelled, plain_button, stop_button};

#[derive(Clone, Default)]
pub struct Computer {
    obstacle: Option<String>,
    permissions: Vec<(Permission, State)>,
}

#[derive(Clone)]
pub enum Message {
    Checked(Computer),
    Request(Permission),
    Relaunch,
    Stop,
}

pub fn load(hub: &Arc<Hub>) -> Task<Outer> {
    off_thread(hub, |hub| {
        let permissions = permission::NEEDED
            .iter()
            .map(|needed| (*needed, permission::state(*needed)))
            .collect();
        Outer::Computer(Message::Checked(Computer {
            obstacle: hub.computer_obstacle(),
            permissions,
        }))
    })
}

impl Computer {
    pub fn update(&mut self, message: Message, hub: &Hub) -> Task<Outer> {
        match message {
            Message::Checked(found) => *self = found,
            Message::Stop => hub.stop(),
            Message::Request(permission) => permission::request(permission),
            Message::Relaunch => {
                match errand_platform::process::reopen_after_exit(&hub.home.environment()) {
                    Ok(()) => hub.quitting.cancel(),
                    Err(cause) => hub.notify(format!(
                        "Errand could not arrange to reopen: {cause}. Quit it and open it again."
                    )),
                }
            }
        }
        Task::none()
    }

    pub fn view<'a>(&self, rows: &Rows<'a>, snapshot: &Snapshot) -> Vec<Element<'a, Outer>> {
        let refused_key = if let StopKey::Refused(cause) = &snapshot.stop_key {
            Some(cause)
        } else {
            None
        };
        let obstacle = self.obstacle.as_ref().or(refused_key).map(|cause| {
            banner(
                Icon::TriangleAlert,
                WARNING,
                format!("Computer use is not available: {cause}."),
                None,
            )
        });
        let holder = snapshot.has_computer.and_then(|id| snapshot.session(id));
        let who = holder.map_or_else(
            || "No agent has the computer".into(),
            |session| format!("{} has the computer", session.record.agent),
        );
        let stop = labelled(
            who,
            format!(
                "Stop, or {}, ends every action and takes back all that you allowed.",
                stop_key_name(snapshot)
            ),
            stop_button(Outer::Computer(Message::Stop)),
        );
        let permissions = (!self.permissions.is_empty()).then(|| {
            group(
                "Permissions",
                self.permissions.iter().copied().map(permission),
            )
            .map(Outer::Computer)
        });
        let mut controls = rows.all_in(Group::Computer);
        controls.push(stop);
        obstacle
            .into_iter()
            .chain([group("", controls)])
            .chain(permissions)
            .chain([rows.group("Apps", Group::Apps)])
            .collect()
    }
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
        State::Working => labelled(
            permission.name(),
            "Working",
            icon(Icon::CircleCheck).style(style::toned(SUCCESS)),
        ),
    }
}
