//! Settings → Agents: the programs that conversations can run, and the two model servers.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Instant;

use iced::widget::{column, container, row};
use iced::{Center, Element, Fill, Task};

use super::{Message as ScreenMessage, Rows};
use crate::agent::catalog::{self, Agent, KNOWN};
use crate::hub::{self, Hub};
use crate::model;
use crate::store::settings::Group;
use crate::ui::commands::for_person;
use crate::ui::design::format::counted;
use crate::ui::design::style::{self, SUCCESS};
use crate::ui::design::widgets::{
    Icon, error_text, group, icon_button, labelled, picker, plain_button, small, tag,
};
use crate::ui::tasks::{self, Progress};

/// The tables of the settings file that describe the two servers.
const CUSTOM_MODEL: &str = "model";
const HELPER_MODEL: &str = "helper";

#[derive(Default)]
pub struct AgentsPage {
    agents: Vec<Agent>,
    /// The models that each server offers, by its table.
    models: HashMap<&'static str, Vec<String>>,
    /// The last test of each server, by its table.
    trials: HashMap<&'static str, Progress<String>>,
}

#[derive(Clone)]
pub enum Message {
    Listed(Vec<Agent>),
    ModelsListed(&'static str, Vec<String>),
    Test(&'static str),
    Tested(&'static str, Result<String, String>),
    Copy(String),
}

pub fn load(hub: &Arc<Hub>) -> Task<ScreenMessage> {
    let list_models = |table| {
        tasks::spawn(hub, |hub| async move {
            let models = models_of(&hub, table).await;
            Message::ModelsListed(table, models.unwrap_or_default())
        })
    };
    let list_agents = tasks::spawn_blocking(hub, |hub| {
        Message::Listed(catalog::agents(&hub.snapshot().settings))
    });
    Task::batch([
        list_models(CUSTOM_MODEL),
        list_models(HELPER_MODEL),
        list_agents,
    ])
    .map(ScreenMessage::Agents)
}

async fn server_of(hub: &Hub, table: &'static str) -> hub::Result<model::Server> {
    let settings = hub.settings()?;
    hub.providers.model_server(&settings, table).await
}

async fn models_of(hub: &Hub, table: &'static str) -> Option<Vec<String>> {
    let server = server_of(hub, table).await.ok()?;
    server.models().await.ok()
}

/// Gives a sentence on how it went. A server whose model is not yet chosen is asked for its list.
async fn test(hub: &Hub, table: &'static str) -> Result<String, String> {
    let server = server_of(hub, table).await.map_err(for_person)?;
    let name = &server.model.name;
    if name.is_empty() {
        let models = server.models().await.map_err(|cause| cause.to_string())?;
        let models = counted(models.len(), "model");
        return Ok(format!("The server answers, and has {models}. Choose one."));
    }

    let started = Instant::now();
    // The helper is never given tools, so it need not be able to call them.
    let (result, deed) = if table == HELPER_MODEL {
        let answer = server.answer("Answer in one word.", "Say OK.").await;
        (answer.map(drop), "answered")
    } else {
        (server.try_a_tool_call().await, "called a tool and answered")
    };
    result.map_err(|cause| cause.to_string())?;
    let milliseconds = started.elapsed().as_millis();
    Ok(format!("{name} {deed} in {milliseconds} ms."))
}

impl AgentsPage {
    pub fn update(&mut self, message: Message, hub: &Arc<Hub>) -> Task<ScreenMessage> {
        match message {
            Message::Listed(agents) => {
                self.agents = agents;
                Task::none()
            }
            Message::ModelsListed(table, models) => {
                self.models.insert(table, models);
                Task::none()
            }
            Message::Test(table) => {
                self.trials.insert(table, Progress::Running);
                tasks::spawn(hub, |hub| async move {
                    ScreenMessage::Agents(Message::Tested(table, test(&hub, table).await))
                })
            }
            Message::Tested(table, result) => {
                self.trials.insert(table, result.into());
                load(hub)
            }
            Message::Copy(text) => iced::clipboard::write(text),
        }
    }

    pub fn view<'a>(&'a self, rows: &Rows<'a>) -> Vec<Element<'a, ScreenMessage>> {
        let programs = self
            .agents
            .iter()
            .filter(|agent| agent.id != catalog::CUSTOM);
        let mut conversations: Vec<_> = programs.map(agent_row).collect();
        conversations.extend(rows.all_in(Group::Conversations));

        let about_custom = "Ollama, llama.cpp, LM Studio or a hosted server.";
        let custom = self.server_rows(CUSTOM_MODEL, about_custom, rows);

        let about_helper = "Optional. It answers an agent's question about a long page.";
        let helper = self.server_rows(HELPER_MODEL, about_helper, rows);

        vec![
            group("For conversations", conversations),
            group("The Custom agent's model", custom),
            group("Helper model", helper),
            rows.advanced(Group::AgentsAdvanced),
        ]
    }

    fn server_rows<'a>(
        &'a self,
        table: &'static str,
        about: &'a str,
        rows: &Rows<'a>,
    ) -> Vec<Element<'a, ScreenMessage>> {
        let mut all = vec![self.test_row(table, about).map(ScreenMessage::Agents)];
        for key in Group::ModelServer.keys_for(table) {
            let mut row = rows.of(&key);
            if key == name_key(table) {
                row = column![row, self.model_picker(table, rows)]
                    .spacing(8)
                    .into();
            }
            all.push(row);
        }
        all.push(rows.advanced_in(table, Group::ModelServerAdvanced));
        all
    }

    /// `about` shows until the server has been tested.
    fn test_row<'a>(&'a self, table: &'static str, about: &'a str) -> Element<'a, Message> {
        let words = match self.trials.get(table) {
            None => small(about),
            Some(Progress::Running) => small("Asking…"),
            Some(Progress::Done(words)) => small(words).style(style::toned(SUCCESS)),
            Some(Progress::Failed(cause)) => error_text(cause),
        };
        let test = container(plain_button("Test").on_press(Message::Test(table)))
            .id(format!("Test {table}"));
        row![container(words).width(Fill), test]
            .spacing(16)
            .align_y(Center)
            .into()
    }

    fn model_picker(
        &self,
        table: &'static str,
        rows: &Rows<'_>,
    ) -> Option<Element<'_, ScreenMessage>> {
        let models = self.models.get(table).filter(|models| !models.is_empty())?;
        let hint = format!("The server has {}", counted(models.len(), "model"));
        let choose = move |name| ScreenMessage::set(name_key(table), name);
        let picker = picker(
            &hint,
            models.clone(),
            rows.chosen_among(&name_key(table), models),
            choose,
        );
        Some(container(picker).align_right(Fill).into())
    }
}

fn name_key(table: &str) -> String {
    format!("{table}.name")
}

fn agent_row(agent: &Agent) -> Element<'_, ScreenMessage> {
    let Some(remedy) = &agent.missing else {
        return labelled(&agent.label, "", tag("Found", SUCCESS));
    };
    // Errand knows how to install only its known agents, and not a command that the person added.
    let copy = KNOWN
        .iter()
        .find(|known| known.id == agent.id)
        .map(|known| {
            let copy = Message::Copy(known.install_command());
            icon_button(Icon::Copy, "Copy the command", ScreenMessage::Agents(copy))
        });
    labelled(&agent.label, remedy, copy)
}
