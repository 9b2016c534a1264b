//! The first screen, on which the person connects an agent.

use std::collections::HashMap;
use std::sync::Arc;

use iced::widget::{column, container, row};
use iced::{Element, Task, padding};

use super::design::style::{self, MUTED, SUCCESS};
use super::design::theme::TITLE;
use super::design::widgets::{
    Icon, code, group, icon, labelled, plain_button, prose, reading_column, strong,
};
use super::tasks::{self, Progress};
use crate::agent::catalog::{KNOWN, Known};
use crate::agent::connect;
use crate::hub::Hub;

pub struct Welcome {
    /// What any other MCP client needs in its configuration.
    configuration: String,
    /// By the agent's id.
    connections: HashMap<&'static str, Progress<()>>,
}

#[derive(Clone)]
pub enum Message {
    Connect(&'static Known),
    Connected(&'static Known, Result<(), String>),
    Copy,
}

impl Welcome {
    pub fn new() -> Self {
        let configuration = match connect::configuration() {
            Ok(json) => json.to_string(),
            Err(cause) => connect::Error::from(cause).to_string(),
        };
        Self {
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
            Message::Copy => iced::clipboard::write(self.configuration.clone()),
        }
    }

    pub fn view(&self, stop_key: &str) -> Element<'_, Message> {
        let about = format!(
            "Errand gives it web search, a real browser and, if you allow it, this computer. \
             You watch every step here, take over to log in or pay, and stop it all with \
             {stop_key}. To run an agent inside this window, choose New conversation."
        );
        let heading = column![
            strong("Connect an agent").size(TITLE),
            prose(about).style(style::toned(MUTED))
        ];

        let mut rows: Vec<_> = KNOWN.iter().map(|agent| self.agent_row(agent)).collect();
        rows.push(self.other_client_row());

        let content = column![heading.spacing(8), group("", rows)].spacing(24);
        reading_column(container(content).padding(padding::top(24))).into()
    }

    fn agent_row(&self, agent: &'static Known) -> Element<'_, Message> {
        let connect =
            |label| container(plain_button(label).on_press(Message::Connect(agent))).id(agent.id);
        match self.connections.get(agent.id) {
            None => labelled(agent.label, "", connect("Connect")),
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
        let copy = row![plain_button("Copy").on_press(Message::Copy)];
        let label = labelled(
            "Any other MCP client",
            "Add this to its configuration.",
            copy,
        );
        column![label, code(&self.configuration)].spacing(8).into()
    }
}
