//! The message box, with the agent, the folder, the Browser switch and the research budget.

mod draft;
mod files;
mod research;
mod view;

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use iced::Task;
use iced::widget::operation::focus;
use iced::widget::text_editor;

use self::draft::Draft;
use self::files::Loaded;
use super::{commands, tasks};
use crate::agent::catalog::{self, Agent};
use crate::hub::{
    Command, Hub, NewConversation, NewMessage, Response, SessionCommand, SessionId, SessionView,
    Step,
};
use crate::store::conversation::{Conversation, Research};

pub const EDITOR: &str = "message";

pub struct Composer {
    /// Each conversation's unsent message. `None` stands for the one that has not begun.
    drafts: HashMap<Option<SessionId>, Draft>,
    agents: Vec<Agent>,
    /// What a new conversation starts with.
    next: Conversation,
    next_folder: Option<PathBuf>,
    /// Why the last message or file was refused.
    error: Option<String>,
    /// Files are being dragged over the window.
    pub is_drop_target: bool,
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
    /// Puts an earlier message into the box, to be sent in its own place.
    Edit(Box<Step>),
    CancelEdit,
    ChooseFiles,
    Attach(Vec<PathBuf>),
    Loaded(Option<SessionId>, Loaded),
    /// Looks for files or a picture on the clipboard.
    Paste,
    Pasted {
        session: Option<SessionId>,
        loaded: Loaded,
        before: String,
    },
    Detach(usize),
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
            is_drop_target: false,
        }
    }

    pub fn open(&mut self, hub: &Arc<Hub>, session: Option<SessionId>) -> Task<Message> {
        self.drafts.retain(|_, draft| !draft.is_unused());
        self.drafts.entry(session).or_default();
        self.error = None;

        // An agent may have been installed or set up since they were last listed.
        tasks::spawn_blocking(hub, |hub| catalog::agents(&hub.snapshot().settings))
            .map(Message::AgentsListed)
    }

    /// Offers a first message for a new conversation, unless one has been begun.
    pub fn suggest(&mut self, words: &str) {
        let draft = self.drafts.entry(None).or_default();
        if draft.is_unused() {
            draft.set_text(words);
        }
    }

    /// Without a session, the message is about the conversation that has not begun.
    pub fn update(
        &mut self,
        message: Message,
        hub: &Arc<Hub>,
        session: Option<&SessionView>,
    ) -> Action {
        let session = session.map(|session| session.record.id);
        let send = |id, command| commands::send(hub, Command::Session(id, command));
        let draft = self.drafts.entry(session).or_default();
        match message {
            Message::Send => return self.send_draft(hub, session),
            Message::Recall => {
                return session.map_or(Action::None, |id| Action::Run(recall(hub, id)));
            }
            Message::Recalled(id, words) => {
                if session == Some(id) && draft.text.is_empty() {
                    draft.set_text(&words);
                }
            }
            Message::Edit(step) => {
                draft.begin_editing(&step);
                return Action::Run(focus(EDITOR));
            }
            Message::CancelEdit => draft.clear(),
            Message::ChooseFiles => return Action::Run(choose_files()),
            Message::Attach(paths) => {
                draft.loading += 1;
                self.error = None;
                let loading = tasks::spawn(hub, |_| files::load(paths));
                return Action::Run(Task::batch([
                    focus(EDITOR),
                    loading.map(move |loaded| Message::Loaded(session, loaded)),
                ]));
            }
            Message::Loaded(session, loaded) => {
                let draft = self.drafts.entry(session).or_default();
                draft.loading = draft.loading.saturating_sub(1);
                self.attach(session, loaded);
            }
            Message::Paste => {
                let before = draft.text.text();
                let looking = tasks::spawn(hub, |_| files::load_clipboard());
                return Action::Run(looking.and_then(move |loaded| {
                    Task::done(Message::Pasted {
                        session,
                        loaded,
                        before: before.clone(),
                    })
                }));
            }
            Message::Pasted {
                session,
                loaded,
                before,
            } => {
                // A file manager also offers the files' names as text, which the editor has pasted.
                if loaded.came_with_text {
                    self.drafts.entry(session).or_default().set_text(&before);
                }
                self.error = None;
                self.attach(session, loaded);
            }
            Message::Detach(index) => {
                self.error = None;
                if index < draft.files.len() {
                    draft.files.remove(index);
                }
            }
            Message::ChooseFolder => return Action::Run(choose_folder()),
            Message::Edited(edit) => draft.text.perform(edit),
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

    fn attach(&mut self, session: Option<SessionId>, loaded: Loaded) {
        let draft = self.drafts.entry(session).or_default();
        let mut refusals = Vec::from_iter(self.error.take());
        refusals.extend(loaded.refusals);
        let attaching = loaded
            .files
            .into_iter()
            .try_for_each(|file| draft.attach(file));
        refusals.extend(attaching.err().map(commands::for_person));
        refusals.dedup();
        self.error = (!refusals.is_empty()).then(|| refusals.join(" "));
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
        let draft = self.drafts.entry(session).or_default();
        if draft.has_nothing_to_send() || draft.loading > 0 {
            return Action::None;
        }
        let message = draft.message();
        if message.words.trim().eq_ignore_ascii_case("/search") {
            draft.set_text("");
            return Action::ShowProviders;
        }

        let command = match session {
            Some(id) => Command::Session(id, SessionCommand::Say(message)),
            None => Command::StartConversation(self.new_conversation(message)),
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
        self.drafts.entry(session).or_default().clear();
        sent_to.map_or(Action::None, Action::ShowSession)
    }

    fn new_conversation(&self, first_message: NewMessage) -> NewConversation {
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

fn recall(hub: &Arc<Hub>, id: SessionId) -> Task<Message> {
    tasks::spawn(hub, move |hub| async move {
        let words = hub
            .last_message(id)
            .await
            .map(|step| step.details.to_string());
        Message::Recalled(id, words.unwrap_or_default())
    })
}

fn choose_files() -> Task<Message> {
    let dialog = async {
        rfd::AsyncFileDialog::new()
            .set_title("Attach files")
            .pick_files()
            .await
    };
    Task::future(dialog).and_then(|files| {
        Task::done(Message::Attach(
            files.iter().map(|file| file.path().into()).collect(),
        ))
    })
}

fn choose_folder() -> Task<Message> {
    let dialog = async { rfd::AsyncFileDialog::new().pick_folder().await };
    Task::future(dialog).and_then(|folder| Task::done(Message::FolderChosen(folder.path().into())))
}
