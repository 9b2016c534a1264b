//! The first screen: connecting an agent.

use std::collections::HashMap;
use std::sync::Arc;

use iced::widget::{column, container, row};
use iced::{Element, Task, padding};

use super::style::{self, MUTED, SUCCESS};
use super::theme::TITLE;
use super::widgets::{
    Icon, code, group, icon, labelled, plain_button, prose, reading_column, strong,
};
use super::{on_hub, worded};
use crate::agent::catalog::{KNOWN, Known};
use crate::agent::connect;
use crate::hub::Hub;

pub struct Welcome {
    configuration: String,
    /// By agent; `None` while it is under way.
    outcomes: HashMap<&'static str, Option<Result<(), String>>>,
}

#[derive(Clone)]
pub enum Message {
    Connect(&'static Known),
    Connected(&'static Known, Result<(), String>),
    Copy,
}

impl Welcome {
    pub fn new() -> Self {
        Self {
            configuration: connect::configuration()
                .map_or_else(|cause| cause.to_string(), |json| json.to_string()),
            outcomes: HashMap::new(),
        }
    }

    pub fn update(&mut self, message: Message, hub: &Arc<Hub>) -> Task<Message> {
        match message {
            Message::Connect(agent) => {
                self.outcomes.insert(agent.id, None);
                return on_hub(hub, |_| async move {
                    Message::Connected(agent, worded(connect::connect(agent).await))
                });
            }
            Message::Connected(agent, outcome) => {
                drop(self.outcomes.insert(agent.id, Some(outcome)))
            }
            Message::Copy => return iced::clipboard::write(self.configuration.clone()),
        }
        Task::none()
    }

    pub fn view(&self, stop_key: &str) -> Element<'_, Message> {
        let agent = |agent: &'static Known| {
            let button = |label| {
                container(plain_button(label).on_press(Message::Connect(agent))).id(agent.id)
            };
            match self.outcomes.get(agent.id) {
                None => labelled(agent.label, "", button("Connect")),
                Some(None) => labelled(agent.label, "", plain_button("Connecting…")),
                Some(Some(Err(cause))) => labelled(agent.label, cause, button("Try again")),
                Some(Some(Ok(()))) => labelled(
                    agent.label,
                    "It has Errand's tools from its next start.",
                    icon(Icon::CircleCheck).style(style::toned(SUCCESS)),
                ),
            }
        };
        let other = labelled(
            "Any other MCP client",
            "Add this to its configuration.",
            row![plain_button("Copy").on_press(Message::Copy)],
        );
        let promise = format!(
            "Errand gives it web search, a real browser and, if you allow it, this computer. You watch every step here, take over to log in or pay, \
             and stop it all with {stop_key}. To run an agent inside this window, choose New conversation."
        );
        let words = column![
            strong("Connect an agent").size(TITLE),
            prose(promise).style(style::toned(MUTED))
        ]
        .spacing(8);
        let ways = KNOWN
            .iter()
            .map(agent)
            .chain([column![other, code(&self.configuration)].spacing(8).into()]);
        reading_column(
            container(column![words, group("", ways)].spacing(24)).padding(padding::top(24)),
        )
        .into()
    }
}
