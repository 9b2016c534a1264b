//! The first screen, on which the person connects an agent.

use std::collections::HashMap;
use std::sync::Arc;

use iced::widget::{column, container, row};
use iced::{Element, Task, padding};

use super::design::style::{self, MUTED, SUCCESS};
use super::design::theme::TITLE;
use super::design::widgets::{
    Icon, code, group, icon, labelled, plain_button, prose, reading_column, selectable, strong,
};
use super::tasks::{self, Progress};
use crate::agent::catalog::{KNOWN, Known};
use crate::agent::connect;
use crate::hub::Hub;

pub const FIRST_ERRAND: &str = "Find out when the next total solar eclipse is and where it can be seen, and give your sources.";

pub struct Welcome {
    /// The ids of the agents that are installed. This is `None` while they are being looked for.
    installed: Option<Vec<&'static str>>,
    shows_configuration: bool,
    /// What any other MCP client needs in its configuration.
    configuration: String,
    /// By the agent's id.
    connections: HashMap<&'static str, Progress<()>>,
}

#[derive(Clone)]
pub enum Message {
    Connect(&'static Known),
    Connected(&'static Known, Result<(), String>),
    Found(Vec<&'static str>),
    ShowConfiguration(bool),
    Copy,
    CopyErrand,
    /// The app handles this and the next itself.
    SetUpModel,
    TryErrand,
}

pub fn load(hub: &Arc<Hub>) -> Task<Message> {
    tasks::spawn_blocking(hub, |_| {
        let installed = KNOWN.iter().filter(|agent| agent.is_installed());
        Message::Found(installed.map(|agent| agent.id).collect())
    })
}

impl Welcome {
    pub fn new() -> Self {
        let configuration = match connect::configuration() {
            Ok(json) => json.to_string(),
            Err(cause) => connect::Error::from(cause).to_string(),
        };
        Self {
            installed: None,
            shows_configuration: false,
            configuration,
            connections: HashMap::new(),
        }
    }

    pub fn update(&mut self, message: Message, hub: &Arc<Hub>) -> Task<Message> {
        match message {
            Message::Connect(agent) => {
                self.connections.insert(agent.id, Progress::Running);
                tasks::spawn(hub, |_| async move {
                    let connected = connect::connect(agent).await;
                    Message::Connected(agent, connected.map_err(|cause| cause.to_string()))
                })
            }
            Message::Connected(agent, result) => {
                self.connections.insert(agent.id, result.into());
                Task::none()
            }
            Message::Found(installed) => {
                self.installed = Some(installed);
                Task::none()
            }
            Message::ShowConfiguration(shows) => {
                self.shows_configuration = shows;
                Task::none()
            }
            Message::SetUpModel | Message::TryErrand => Task::none(),
            Message::CopyErrand => iced::clipboard::write(FIRST_ERRAND.into()),
            Message::Copy => iced::clipboard::write(self.configuration.clone()),
        }
    }

    pub fn view(&self, stop_key: &str) -> Element<'_, Message> {
        let about = format!(
            "Errand gives it web search, a real browser and, if you allow it, this computer. \
             You watch every step here, take over to log in or pay, and stop it all with \
             {stop_key}."
        );
        let heading = column![
            strong("Connect an agent").size(TITLE),
            prose(about).style(style::toned(MUTED))
        ];

        let mut rows: Vec<_> = KNOWN.iter().map(|agent| self.agent_row(agent)).collect();
        rows.push(labelled(
            "A local model",
            "Ollama, LM Studio or any server like OpenAI's. It runs in this window.",
            plain_button("Set up").on_press(Message::SetUpModel),
        ));
        rows.push(self.other_client_row());
        let buttons = row![
            plain_button("Copy for your agent").on_press(Message::CopyErrand),
            plain_button("Try it here").on_press(Message::TryErrand),
        ];
        let errand = group(
            "A first errand",
            [labelled(FIRST_ERRAND, "", buttons.spacing(8))],
        );

        let content = column![heading.spacing(8), group("", rows), errand].spacing(24);
        reading_column(container(content).padding(padding::top(24))).into()
    }

    fn agent_row(&self, agent: &'static Known) -> Element<'_, Message> {
        let connect =
            |label| container(plain_button(label).on_press(Message::Connect(agent))).id(agent.id);
        match self.connections.get(agent.id) {
            None => {
                let standing = match self.installed.as_ref().map(|ids| ids.contains(&agent.id)) {
                    None => "Looking…",
                    Some(true) => "Installed",
                    Some(false) => "Not found on this computer",
                };
                labelled(agent.label, standing, connect("Connect"))
            }
            Some(Progress::Running) => labelled(agent.label, "", plain_button("Connecting…")),
            Some(Progress::Failed(cause)) => labelled(agent.label, cause, connect("Try again")),
            Some(Progress::Done(())) => labelled(
                agent.label,
                "It has Errand's tools from its next start.",
                icon(Icon::CircleCheck).style(style::toned(SUCCESS)),
            ),
        }
    }

    fn other_client_row(&self) -> Element<'_, Message> {
        let show = plain_button(if self.shows_configuration {
            "Hide"
        } else {
            "Show"
        })
        .on_press(Message::ShowConfiguration(!self.shows_configuration));
        let copy = row![show, plain_button("Copy").on_press(Message::Copy)].spacing(8);
        let label = labelled(
            "Any other MCP client",
            "Add a few lines to its configuration.",
            copy,
        );
        let lines = self
            .shows_configuration
            .then(|| selectable(code(&self.configuration)));
        column![label, lines].spacing(8).into()
    }
}
