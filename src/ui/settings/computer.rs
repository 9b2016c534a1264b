//! Settings → Computer use.

use std::sync::Arc;

use errand_platform::permission::{self, Permission, State};
use iced::{Element, Task};

use super::{Message as ScreenMessage, Rows};
use crate::hub::{Command, Hub, Snapshot, StopKey};
use crate::store::settings::Group;
use crate::ui::design::style::{self, SUCCESS, WARNING};
use crate::ui::design::widgets::{Icon, banner, group, icon, labelled, plain_button, stop_button};
use crate::ui::system::stop_key_name;
use crate::ui::{commands, tasks};

#[derive(Clone, Default)]
pub struct ComputerPage {
    /// Why computer use cannot work here, whatever its switch says.
    obstacle: Option<String>,
    permissions: Vec<(Permission, State)>,
}

#[derive(Clone)]
pub enum Message {
    Loaded(ComputerPage),
    Request(Permission),
    Relaunch,
    Stop,
}

pub fn load(hub: &Arc<Hub>) -> Task<ScreenMessage> {
    tasks::spawn_blocking(hub, |hub| {
        let with_state = |needed: &Permission| (*needed, permission::state(*needed));
        let page = ComputerPage {
            obstacle: hub.computer_obstacle(),
            permissions: permission::NEEDED.iter().map(with_state).collect(),
        };
        ScreenMessage::Computer(Message::Loaded(page))
    })
}

impl ComputerPage {
    pub fn update(&mut self, message: Message, hub: &Arc<Hub>) -> Task<ScreenMessage> {
        match message {
            Message::Loaded(page) => *self = page,
            Message::Stop => commands::send(hub, Command::Stop),
            Message::Request(permission) => permission::request(permission),
            Message::Relaunch => relaunch(hub),
        }
        Task::none()
    }

    pub fn view<'a>(
        &self,
        rows: &Rows<'a>,
        snapshot: &Snapshot,
    ) -> Vec<Element<'a, ScreenMessage>> {
        let mut groups = Vec::new();
        if let Some(cause) = self.obstacle(snapshot) {
            let words = format!("Computer use is not available: {cause}.");
            groups.push(banner(Icon::TriangleAlert, WARNING, words, None));
        }

        let mut controls = rows.all_in(Group::Computer);
        controls.push(stop_row(snapshot).map(ScreenMessage::Computer));
        groups.push(group("", controls));

        if !self.permissions.is_empty() {
            let permissions = self
                .permissions
                .iter()
                .map(|&(permission, state)| permission_row(permission, state));
            groups.push(group("Permissions", permissions).map(ScreenMessage::Computer));
        }
        groups.push(rows.group("Apps", Group::Apps));
        groups
    }

    fn obstacle<'a>(&'a self, snapshot: &'a Snapshot) -> Option<&'a str> {
        match (&self.obstacle, &snapshot.stop_key) {
            (Some(cause), _) | (None, StopKey::Refused(cause)) => Some(cause),
            (None, StopKey::Idle | StopKey::Armed(_)) => None,
        }
    }
}

fn relaunch(hub: &Arc<Hub>) {
    match errand_platform::process::reopen_after_exit(&hub.home.environment()) {
        Ok(()) => commands::send(hub, Command::Quit),
        Err(cause) => hub.notify(format!(
            "Errand could not arrange to reopen: {cause}. Quit it and open it again."
        )),
    }
}

fn stop_row<'a>(snapshot: &Snapshot) -> Element<'a, Message> {
    let holder = match snapshot.has_computer.and_then(|id| snapshot.session(id)) {
        Some(session) => format!("{} has the computer", session.record.agent),
        None => "No agent has the computer".into(),
    };
    let stop_key = stop_key_name(snapshot);
    let meaning = format!(
        "{stop_key} holds every agent until you let it go on, and takes back all that you allowed."
    );
    let stop = snapshot.has_computer.map(|_| stop_button(Message::Stop));
    labelled(holder, meaning, stop)
}

fn permission_row<'a>(permission: Permission, state: State) -> Element<'a, Message> {
    let name = permission.name();
    match state {
        State::Missing => labelled(
            name,
            format!("Missing. Switch Errand on under {}.", permission.pane()),
            plain_button("Allow…").on_press(Message::Request(permission)),
        ),
        State::NeedsRelaunch => labelled(
            name,
            "Granted, and works once Errand has been reopened. Agents stay connected.",
            plain_button("Quit and reopen").on_press(Message::Relaunch),
        ),
        State::Working => labelled(
            name,
            "Working",
            icon(Icon::CircleCheck).style(style::toned(SUCCESS)),
        ),
    }
}
