//! Settings → Agents: the programs that conversations can run, and the two model servers.

use std::collections::HashMap;
use std::sync::Arc;

use iced::widget::{column, container, row};
use iced::{Center, Element, Fill, Task};

use super::{Message as Outer, Rows, failure};
use crate::agent::catalog::{self, Agent};
use crate::hub::Hub;
use crate::store::settings::Group;
use crate::ui::style::{self, SUCCESS};
use crate::ui::widgets::{
    Icon, counted, group, icon_button, labelled, picker, plain_button, small, tag,
};
use crate::ui::{off_thread, on_hub, worded};

#[derive(Default)]
pub struct Agents {
    all: Vec<Agent>,
    /// By table: what its server offers.
    models: HashMap<&'static str, Vec<String>>,
    /// By table; `None` while one runs.
    trials: HashMap<&'static str, Option<Result<String, String>>>,
}

#[derive(Clone)]
pub enum Message {
    Listed(Vec<Agent>),
    ModelsListed(&'static str, Vec<String>),
    Test(&'static str),
    Tested(&'static str, Result<String, String>),
    Copy(String),
}

pub fn load(hub: &Arc<Hub>) -> Task<Outer> {
    let models = ["model", "helper"].map(|table| {
        on_hub(hub, |hub| async move {
            Message::ModelsListed(table, models_of(&hub, table).await.unwrap_or_default())
        })
    });
    Task::batch(models.into_iter().chain([off_thread(hub, |hub| {
        Message::Listed(catalog::agents(&hub.snapshot().settings))
    })]))
    .map(Outer::Agents)
}

async fn models_of(hub: &Arc<Hub>, table: &'static str) -> Result<Vec<String>, String> {
    worded(worded(hub.model_server(table).await)?.models().await)
}

async fn test(hub: &Arc<Hub>, table: &'static str) -> Result<String, String> {
    let (server, started) = (
        worded(hub.model_server(table).await)?,
        std::time::Instant::now(),
    );
    if server.model.name.is_empty() {
        return Ok(format!(
            "The server answers, and has {}. Choose one.",
            counted(worded(server.models().await)?.len(), "model")
        ));
    }
    worded(server.answer("Answer in one word.", "Say OK.").await)?;
    Ok(format!(
        "{} answered in {} ms.",
        server.model.name,
        started.elapsed().as_millis()
    ))
}

impl Agents {
    pub fn update(&mut self, message: Message, hub: &Arc<Hub>) -> Task<Outer> {
        match message {
            Message::Listed(all) => self.all = all,
            Message::ModelsListed(table, models) => drop(self.models.insert(table, models)),
            Message::Test(table) => {
                self.trials.insert(table, None);
                return on_hub(hub, |hub| async move {
                    Outer::Agents(Message::Tested(table, test(&hub, table).await))
                });
            }
            Message::Tested(table, outcome) => {
                self.trials.insert(table, Some(outcome));
                return load(hub);
            }
            Message::Copy(text) => return iced::clipboard::write(text),
        }
        Task::none()
    }

    pub fn view<'a>(&'a self, rows: &Rows<'a>) -> Vec<Element<'a, Outer>> {
        let agent = |agent: &'a Agent| match &agent.missing {
            None => labelled(&agent.label, "", tag("Found", SUCCESS)),
            Some(remedy) => labelled(
                &agent.label,
                remedy,
                remedy.split_once("Run: ").map(|(_, command)| {
                    icon_button(
                        Icon::Copy,
                        "Copy the command",
                        Outer::Agents(Message::Copy(command.into())),
                    )
                }),
            ),
        };
        let programs = self
            .all
            .iter()
            .filter(|agent| agent.id != catalog::CUSTOM)
            .map(agent);
        vec![
            group(
                "For conversations",
                programs.chain(rows.all_in(Group::Conversations)),
            ),
            self.server(
                "The Custom agent's model",
                "model",
                "Ollama, llama.cpp, LM Studio or a hosted server.",
                rows,
            ),
            self.server(
                "Helper model",
                "helper",
                "Optional. It answers an agent's question about a long page.",
                rows,
            ),
        ]
    }

    fn server<'a>(
        &'a self,
        heading: &'a str,
        table: &'static str,
        about: &'a str,
        rows: &Rows<'a>,
    ) -> Element<'a, Outer> {
        let mut listed = self
            .models
            .get(table)
            .filter(|models| !models.is_empty())
            .map(|models| {
                container(picker(
                    &format!(
                        "Choose among the server's {}",
                        counted(models.len(), "model")
                    ),
                    models.clone(),
                    None,
                    move |name| Outer::Set(format!("{table}.name"), name),
                ))
                .align_right(Fill)
            });
        let outcome = match self.trials.get(table) {
            None => small(about).into(),
            Some(None) => small("Asking…").into(),
            Some(Some(Ok(words))) => small(words).style(style::toned(SUCCESS)).into(),
            Some(Some(Err(cause))) => failure(cause),
        };
        let test = container(plain_button("Test").on_press(Outer::Agents(Message::Test(table))))
            .id(format!("Test {table}"));
        let test = row![container::<Outer, _, _>(outcome).width(Fill), test]
            .spacing(16)
            .align_y(Center)
            .into();
        let mut fields = vec![test];
        for key in Group::ModelServer.keys_for(table) {
            if key == format!("{table}.name") {
                fields.push(column![rows.of(&key), listed.take()].spacing(8).into());
            } else {
                fields.push(rows.of(&key));
            }
        }
        if table == "model" {
            fields.extend(rows.all_in(Group::CustomAgent));
        }
        group(heading, fields)
    }
}
