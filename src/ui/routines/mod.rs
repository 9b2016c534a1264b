//! The Routines screen: what is saved, when it runs, and how its runs went.

mod saving;
mod view;

use std::path::PathBuf;
use std::sync::Arc;

use iced::Task;

use self::saving::SaveForm;
use super::{commands, tasks};
use crate::agent::catalog::{self, Agent};
use crate::hub::{Command, Hub, Response, RoutineCommand, RoutineView, SessionId, SessionView};
use crate::routine::inputs::Inputs;

#[derive(Default)]
pub struct RoutinesScreen {
    open: Option<Details>,
    /// While there is one, it takes the list's place.
    saving: Option<SaveForm>,
    /// Those that are ready to repair a routine.
    agents: Vec<Agent>,
    /// Which of them is chosen.
    repairer: usize,
    error: Option<String>,
}

/// What has been typed below the one routine that is unfolded.
#[derive(Default)]
struct Details {
    name: String,
    /// Only the values that differ from the defaults.
    inputs: Inputs,
    when: String,
    tells_changes: bool,
    /// Delete has been pressed once, and a second press deletes.
    confirms_delete: bool,
}

#[derive(Clone)]
pub enum Message {
    AgentsListed(Vec<Agent>),
    Toggle(String),
    InputEdited(String, String),
    WhenEdited(String),
    TellChanges(bool),
    Run(String),
    Schedule,
    Pause(String),
    Resume(String),
    ResumeAll,
    Revoke(String),
    /// This has the agent's label.
    PickRepairer(String),
    Repair(String),
    Delete(String),
    OpenFile(PathBuf),
    Finished(Result<(), String>),
    Saving(saving::Message),
    /// The app handles this itself.
    ShowSession(SessionId),
}

impl RoutinesScreen {
    pub fn open(hub: &Arc<Hub>) -> (Self, Task<Message>) {
        let listing = tasks::spawn_blocking(hub, |hub| catalog::agents(&hub.snapshot().settings));
        (Self::default(), listing.map(Message::AgentsListed))
    }

    pub fn begin_saving(&mut self, hub: &Arc<Hub>, session: &SessionView) -> Task<Message> {
        let (form, loading) = SaveForm::open(hub, session);
        self.saving = Some(form);
        loading.map(Message::Saving)
    }

    pub fn update(
        &mut self,
        message: Message,
        hub: &Arc<Hub>,
        routines: &[RoutineView],
    ) -> Task<Message> {
        let named = |name: &str| routines.iter().find(|view| view.name == name);
        let to_routine = |name, command| send(hub, Command::Routine(name, command));
        match (message, &mut self.open) {
            (Message::AgentsListed(agents), _) => {
                self.agents = agents
                    .into_iter()
                    .filter(|agent| agent.missing.is_none())
                    .collect();
            }
            (Message::Toggle(name), Some(open)) if open.name == name => self.open = None,
            (Message::Toggle(name), _) => self.open = named(&name).map(Details::of),
            (Message::InputEdited(name, value), Some(open)) => {
                drop(open.inputs.insert(name, value))
            }
            (Message::WhenEdited(when), Some(open)) => open.when = when,
            (Message::TellChanges(on), Some(open)) => open.tells_changes = on,
            (Message::Run(name), Some(open)) if open.name == name => {
                return to_routine(name, RoutineCommand::Run(open.inputs.clone()));
            }
            (Message::Run(name), _) => {
                let inputs = named(&name)
                    .map(RoutineView::scheduled_inputs)
                    .unwrap_or_default();
                return to_routine(name, RoutineCommand::Run(inputs));
            }
            (Message::Schedule, Some(open)) => match open.when.parse() {
                Ok(when) => {
                    let (inputs, tells_changes) = (open.inputs.clone(), open.tells_changes);
                    return to_routine(
                        open.name.clone(),
                        RoutineCommand::ProposeSchedule {
                            when,
                            inputs,
                            tells_changes,
                        },
                    );
                }
                Err(error) => self.error = Some(commands::for_person(error)),
            },
            (Message::Pause(name), _) => return to_routine(name, RoutineCommand::Pause),
            (Message::Resume(name), _) => return to_routine(name, RoutineCommand::Resume),
            (Message::ResumeAll, _) => return send(hub, Command::ResumeSchedules),
            (Message::Revoke(name), _) => return to_routine(name, RoutineCommand::Revoke),
            (Message::PickRepairer(label), _) => {
                self.repairer = self
                    .agents
                    .iter()
                    .position(|agent| agent.label == label)
                    .unwrap_or(0);
            }
            (Message::Repair(name), _) => {
                if let Some(Agent { id, label, .. }) = self.agents.get(self.repairer).cloned() {
                    return to_routine(name, RoutineCommand::Repair { agent: id, label });
                }
            }
            (Message::Delete(name), Some(open)) if open.confirms_delete => {
                return to_routine(name, RoutineCommand::Delete);
            }
            (Message::Delete(_), Some(open)) => open.confirms_delete = true,
            (Message::OpenFile(path), _) => commands::open_path(hub, path),
            (Message::Finished(result), _) => self.error = result.err(),
            (Message::Saving(saving::Message::Closed(saved)), _) => {
                self.saving = None;
                self.open = saved.map(|name| Details {
                    name,
                    ..Details::default()
                });
            }
            (Message::Saving(message), _) => {
                if let Some(form) = &mut self.saving {
                    return form.update(message, hub).map(Message::Saving);
                }
            }
            (Message::ShowSession(_), _) | (_, None) => {}
        }
        Task::none()
    }
}

impl Details {
    fn of(view: &RoutineView) -> Self {
        let plan = view.schedule.as_ref().map(|schedule| &schedule.plan);
        Self {
            name: view.name.clone(),
            inputs: view.scheduled_inputs(),
            when: plan.map(|plan| plan.when.to_string()).unwrap_or_default(),
            tells_changes: plan.is_some_and(|plan| plan.tells_changes),
            confirms_delete: false,
        }
    }
}

/// A command that starts a session leads there.
fn send(hub: &Arc<Hub>, command: Command) -> Task<Message> {
    commands::when_finished(commands::execute(hub, command)).map(|ended| match ended {
        Ok(Response::Session(session)) => Message::ShowSession(session),
        other => Message::Finished(other.map(drop)),
    })
}
