//! The message box, with the agent, the folder, the Browser switch and the research budget.

mod research;
mod view;

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use iced::Task;
use iced::widget::text_editor::{self, Content};

use super::{commands, tasks};
use crate::agent::catalog::{self, Agent};
use crate::hub::{Command, Hub, NewConversation, Response, SessionCommand, SessionId, SessionView};
use crate::store::conversation::{Conversation, Research, kind};

pub const EDITOR: &str = "message";
/// The last message is looked for among this many steps.
const LONGEST_TURN: u32 = 500;

pub struct Composer {
    /// Each conversation's unsent message. `None` stands for the one that has not begun.
    drafts: HashMap<Option<SessionId>, Content>,
    agents: Vec<Agent>,
    /// What a new conversation starts with.
    next: Conversation,
    next_folder: Option<PathBuf>,
    /// Why the last message was refused.
    error: Option<String>,
}

#[derive(Clone)]
pub enum Message {
    Edited(text_editor::Action),
    AgentsListed(Vec<Agent>),
    /// This has the agent's label.
    PickAgent(String),
    ShowFolder(PathBuf),
    ChooseFolder,
    FolderChosen(PathBuf),
    SwitchBrowser(bool),
    SetResearch(Option<Research>),
    Send,
    /// Puts the last message into the empty box.
    Recall,
    Recalled(SessionId, String),
    CancelTurn,
}

/// What the app is to do after a message.
pub enum Action {
    None,
    Run(Task<Message>),
    ShowSession(SessionId),
    ShowProviders,
}

impl Composer {
    pub fn new() -> Self {
        Self {
            drafts: HashMap::new(),
            agents: Vec::new(),
            next: Conversation {
                browser: true,
                ..Conversation::default()
            },
            next_folder: None,
            error: None,
        }
    }

    pub fn open(&mut self, hub: &Arc<Hub>, session: Option<SessionId>) -> Task<Message> {
        self.drafts.retain(|_, draft| !draft.is_empty());
        self.drafts.entry(session).or_default();
        self.error = None;

        // An agent may have been installed or set up since they were last listed.
        tasks::spawn_blocking(hub, |hub| catalog::agents(&hub.snapshot().settings))
            .map(Message::AgentsListed)
    }

    /// Offers a first message for a new conversation, unless one has been begun.
    pub fn suggest(&mut self, words: &str) {
        let draft = self.drafts.entry(None).or_default();
        if draft.is_empty() {
            *draft = Content::with_text(words);
        }
    }

    /// Without a session, the message is about the conversation that has not begun.
    pub fn update(
        &mut self,
        message: Message,
        hub: &Arc<Hub>,
        session: Option<&SessionView>,
    ) -> Action {
        let last_step = session.map_or(0, |session| session.record.steps);
        let session = session.map(|session| session.record.id);
        let send = |id, command| commands::send(hub, Command::Session(id, command));
        match message {
            Message::Send => return self.send_draft(hub, session),
            Message::Recall => {
                return session.map_or(Action::None, |id| Action::Run(recall(hub, id, last_step)));
            }
            Message::Recalled(id, words) => {
                let draft = self.drafts.entry(Some(id)).or_default();
                if draft.is_empty() {
                    draft.perform(text_editor::Action::Edit(text_editor::Edit::Paste(
                        words.into(),
                    )));
                }
            }
            Message::ChooseFolder => return Action::Run(choose_folder()),
            Message::Edited(edit) => self.drafts.entry(session).or_default().perform(edit),
            Message::AgentsListed(agents) => self.set_agents(agents),
            Message::PickAgent(label) => self.pick_agent(hub, session, &label),
            Message::ShowFolder(folder) => commands::open_path(hub, folder),
            Message::FolderChosen(folder) => self.next_folder = Some(folder),
            Message::SwitchBrowser(on) => match session {
                Some(id) => send(id, SessionCommand::SwitchBrowser { on }),
                None => self.next.browser = on,
            },
            Message::SetResearch(research) => match session {
                Some(id) => send(id, SessionCommand::SetResearch(research)),
                None => self.next.research = research,
            },
            Message::CancelTurn => {
                if let Some(id) = session {
                    send(id, SessionCommand::CancelTurn);
                }
            }
        }
        Action::None
    }

    /// The first agent becomes the choice for a new conversation, unless the chosen one is ready.
    fn set_agents(&mut self, agents: Vec<Agent>) {
        self.agents = agents;
        let is_ready = self
            .agent_of(&self.next)
            .is_some_and(|agent| agent.missing.is_none());
        if !is_ready && let Some(first) = self.agents.first() {
            self.next.agent = first.id.clone();
        }
    }

    /// A choice that is made in one conversation also holds for the next new one.
    fn pick_agent(&mut self, hub: &Arc<Hub>, session: Option<SessionId>, label: &str) {
        let Some(agent) = self.agents.iter().find(|agent| agent.label == label) else {
            return;
        };
        self.next.agent.clone_from(&agent.id);
        if !agent.can_research {
            self.next.research = None;
        }

        if let Some(id) = session
            && hub
                .conversation(id)
                .is_some_and(|conversation| conversation.agent != agent.id)
        {
            let change = SessionCommand::ChangeAgent {
                agent: agent.id.clone(),
                label: agent.label.clone(),
                can_research: agent.can_research,
            };
            commands::send(hub, Command::Session(id, change));
        }
    }

    /// The draft stays if the hub refuses it.
    fn send_draft(&mut self, hub: &Arc<Hub>, session: Option<SessionId>) -> Action {
        let words = self
            .drafts
            .get(&session)
            .map(Content::text)
            .unwrap_or_default();
        if words.trim().is_empty() {
            return Action::None;
        }
        if words.trim().eq_ignore_ascii_case("/search") {
            self.drafts.insert(session, Content::new());
            return Action::ShowProviders;
        }

        let command = match session {
            Some(id) => Command::Session(id, SessionCommand::Say(words)),
            None => Command::StartConversation(self.new_conversation(words)),
        };
        let sent_to = match commands::execute(hub, command) {
            Ok(Response::Session(started)) => Some(started),
            Ok(_) => session,
            Err(error) if error.is_slip() => return Action::None,
            Err(error) => {
                self.error = Some(commands::for_person(error));
                return Action::None;
            }
        };
        self.error = None;
        self.drafts.insert(session, Content::new());
        sent_to.map_or(Action::None, Action::ShowSession)
    }

    fn new_conversation(&self, first_message: String) -> NewConversation {
        let agent = self.agent_of(&self.next);
        NewConversation {
            agent_label: agent.map(|agent| agent.label.clone()).unwrap_or_default(),
            folder: self.next_folder.clone(),
            conversation: self.next.clone(),
            message: Some(first_message),
        }
    }

    fn agent_of(&self, conversation: &Conversation) -> Option<&Agent> {
        self.agents
            .iter()
            .find(|agent| agent.id == conversation.agent)
    }
}

fn recall(hub: &Arc<Hub>, id: SessionId, last_step: u32) -> Task<Message> {
    tasks::spawn(hub, move |hub| async move {
        let steps = hub
            .steps(id, last_step.saturating_sub(LONGEST_TURN)..=u32::MAX)
            .await;
        let last = steps.iter().rfind(|step| step.tool == kind::PERSON);
        Message::Recalled(
            id,
            last.map(|step| step.details.to_string())
                .unwrap_or_default(),
        )
    })
}

fn choose_folder() -> Task<Message> {
    let dialog = async { rfd::AsyncFileDialog::new().pick_folder().await };
    Task::future(dialog).and_then(|folder| Task::done(Message::FolderChosen(folder.path().into())))
}
