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

use self::draft::{Draft, Stage};
use self::files::{Loaded, Source};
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
    /// This has the conversation that the message has started, if it has.
    Sent(Option<SessionId>, Result<Option<SessionId>, String>),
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
            is_drop_target: false,
        }
    }

    pub fn open(&mut self, hub: &Arc<Hub>, session: Option<SessionId>) -> Task<Message> {
        self.drafts.retain(|_, draft| !draft.is_unused());
        self.drafts.entry(session).or_default();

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
            Message::CancelEdit => draft.cancel_editing(),
            Message::ChooseFiles => return Action::Run(choose_files()),
            Message::Attach(paths) => {
                paths
                    .into_iter()
                    .for_each(|path| draft.enqueue(Source::File(path)));
                return Action::Run(Task::batch([
                    focus(EDITOR),
                    read(hub, session, draft.begin_reading()),
                ]));
            }
            Message::Paste => {
                draft.enqueue(Source::Clipboard);
                return Action::Run(read(hub, session, draft.begin_reading()));
            }
            Message::Loaded(session, loaded) => return self.take_in(hub, session, loaded),
            Message::Sent(session, result) => return self.end_sending(session, result),
            Message::Detach(index) => {
                draft.refusals.clear();
                if index < draft.files.len() {
                    draft.files.remove(index);
                }
            }
            Message::ChooseFolder => return Action::Run(choose_folder()),
            Message::Edited(edit) => draft.perform(edit),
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

    fn take_in(&mut self, hub: &Arc<Hub>, session: Option<SessionId>, loaded: Loaded) -> Action {
        let draft = self.drafts.entry(session).or_default();
        if let Some(next) = draft.take_in(loaded) {
            return Action::Run(read(hub, session, Some(next)));
        }
        let is_to_be_sent = std::mem::take(&mut draft.stage)
            == Stage::Reading {
                sends_afterwards: true,
            };
        if is_to_be_sent && draft.refusals.is_empty() {
            self.send_draft(hub, session)
        } else {
            Action::None
        }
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

    fn send_draft(&mut self, hub: &Arc<Hub>, session: Option<SessionId>) -> Action {
        let draft = self.drafts.entry(session).or_default();
        if let Stage::Reading { sends_afterwards } = &mut draft.stage {
            *sends_afterwards = true;
        }
        if draft.has_nothing_to_send() || draft.stage != Stage::Writing {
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
        match commands::execute(hub, command) {
            Ok(running @ Response::Running(_)) => {
                self.drafts.entry(session).or_default().stage = Stage::Sending;
                let sent = commands::when_finished(Ok(running));
                Action::Run(sent.map(move |ended| Message::Sent(session, ended.map(started_by))))
            }
            Err(error) if error.is_slip() => Action::None,
            ended => self.end_sending(session, ended.map(started_by).map_err(commands::for_person)),
        }
    }

    /// The draft stays if the hub has refused it.
    fn end_sending(
        &mut self,
        session: Option<SessionId>,
        result: Result<Option<SessionId>, String>,
    ) -> Action {
        let draft = self.drafts.entry(session).or_default();
        match result {
            Ok(started) => {
                draft.clear();
                started
                    .or(session)
                    .map_or(Action::None, Action::ShowSession)
            }
            Err(cause) => {
                draft.stage = Stage::Writing;
                draft.refusals = vec![cause];
                Action::None
            }
        }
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

fn started_by(response: Response) -> Option<SessionId> {
    match response {
        Response::Session(started) => Some(started),
        _ => None,
    }
}

fn read(hub: &Arc<Hub>, session: Option<SessionId>, source: Option<Source>) -> Task<Message> {
    let Some(source) = source else {
        return Task::none();
    };
    tasks::spawn(hub, |_| files::load(source)).map(move |loaded| Message::Loaded(session, loaded))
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
