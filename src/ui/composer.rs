//! The message box, with the agent, the folder, the Browser switch and the research budget.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use iced::keyboard::{Key, key::Named};
use iced::widget::text_editor::{self, Binding, Content, KeyPress};
use iced::widget::{button, column, container, row, text};
use iced::{Center, Element, Fill, Task};

use super::style::{self, DANGER, WARNING};
use super::widgets::{
    Icon, field, icon, icon_button, main_button, meter, picker, plain_button, small, switch, tip,
};
use super::{off_thread, open_outside, worded};
use crate::agent::catalog::{self, Agent};
use crate::hub::{Hub, SessionId, SessionView};
use crate::store::conversation::{Budget, Conversation, Research};

pub const ID: &str = "message";
const LARGEST_BUDGET: u32 = 999;

pub struct Composer {
    /// By conversation; `None` is the one not yet begun.
    drafts: HashMap<Option<SessionId>, Content>,
    agents: Vec<Agent>,
    /// What a new conversation starts with.
    next: Conversation,
    folder: Option<PathBuf>,
    mistake: Option<String>,
}

#[derive(Clone)]
pub enum Message {
    Edited(text_editor::Action),
    Listed(Vec<Agent>),
    PickAgent(String),
    ChooseFolder,
    FolderChosen(Option<PathBuf>),
    Browser(bool),
    Research(Option<Research>),
    Send,
    Cancel,
}

pub enum Action {
    Run(Task<Message>),
    Show(SessionId),
    ShowProviders,
}

/// An agent may have been installed or set up since the last look.
pub fn list_agents(hub: &Arc<Hub>) -> Task<Message> {
    off_thread(hub, |hub| {
        Message::Listed(catalog::agents(&hub.snapshot().settings))
    })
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
            folder: None,
            mistake: None,
        }
    }

    pub fn open(&mut self, session: Option<SessionId>) {
        self.drafts.retain(|_, draft| !draft.is_empty());
        self.drafts.entry(session).or_default();
        self.mistake = None;
    }

    pub fn update(
        &mut self,
        message: Message,
        hub: &Arc<Hub>,
        session: Option<&SessionView>,
    ) -> Option<Action> {
        let id = session.map(|session| session.record.id);
        let mut edit = |edit: &dyn Fn(&mut Conversation)| {
            id.map_or_else(
                || edit(&mut self.next),
                |id| hub.edit_conversation(id, edit),
            )
        };
        match message {
            Message::Browser(on) => edit(&|conversation| conversation.browser = on),
            Message::Research(research) => edit(&|conversation| conversation.research = research),
            Message::Edited(action) => self.drafts.entry(id).or_default().perform(action),
            Message::Listed(agents) => {
                if !agents
                    .iter()
                    .any(|agent| agent.id == self.next.agent && agent.missing.is_none())
                {
                    self.next.agent = agents.first()?.id.clone();
                }
                self.agents = agents;
            }
            Message::PickAgent(label) => {
                let agent = self.agents.iter().find(|agent| agent.label == label)?;
                self.next.agent.clone_from(&agent.id);
                self.next.research.take_if(|_| !agent.can_research);
                id.filter(|id| {
                    hub.conversation(*id)
                        .is_some_and(|old| old.agent != agent.id)
                })
                .inspect(|id| hub.change_agent(*id, &agent.id, &agent.label, agent.can_research));
            }
            Message::ChooseFolder => match session {
                Some(session) => open_outside(hub, &session.record.folder),
                None => {
                    let choosing = async {
                        rfd::AsyncFileDialog::new()
                            .pick_folder()
                            .await
                            .map(|folder| folder.path().into())
                    };
                    return Some(Action::Run(Task::perform(choosing, Message::FolderChosen)));
                }
            },
            Message::FolderChosen(folder) => self.folder = folder.or(self.folder.take()),
            Message::Cancel => hub.cancel_turn(id?),
            Message::Send => return self.send(hub, id),
        }
        None
    }

    fn send(&mut self, hub: &Hub, id: Option<SessionId>) -> Option<Action> {
        let words = Some(self.drafts.get(&id)?.text()).filter(|words| !words.trim().is_empty())?;
        let action = if words.trim().eq_ignore_ascii_case("/search") {
            Action::ShowProviders
        } else {
            let label = self.agent(&self.next).map_or("", |agent| &agent.label);
            let start =
                || hub.start_with_message(label, self.folder.as_deref(), self.next.clone(), &words);
            let said = worded(id.map_or_else(start, |id| hub.say(id, &words).map(|()| id)));
            self.mistake = said.clone().err();
            Action::Show(said.ok()?)
        };
        self.drafts.insert(id, Content::new());
        Some(action)
    }

    fn agent(&self, conversation: &Conversation) -> Option<&Agent> {
        self.agents
            .iter()
            .find(|agent| agent.id == conversation.agent)
    }

    pub fn view<'a>(&'a self, session: Option<&'a SessionView>) -> Option<Element<'a, Message>> {
        let conversation = session.map_or(Some(&self.next), |session| {
            session.record.conversation.as_ref()
        })?;
        let (draft, agent) = (
            self.drafts.get(&session.map(|session| session.record.id))?,
            self.agent(conversation),
        );
        let editor = iced::widget::text_editor(draft)
            .id(ID)
            .placeholder("Ask for something, or /search the web")
            .on_action(Message::Edited);
        let editor = editor
            .key_binding(on_key)
            .padding([6, 4])
            .min_height(40)
            .max_height(160)
            .style(style::editor);

        let labels = self
            .agents
            .iter()
            .map(|agent| agent.label.clone())
            .collect();
        let folder = session
            .map(|session| &session.record.folder)
            .or(self.folder.as_ref());
        let folder = icon_button(
            Icon::Folder,
            folder.map_or(
                "Choose a folder. With none, it gets a new one.".into(),
                |folder| folder.display().to_string(),
            ),
            Message::ChooseFolder,
        );
        let named = self
            .folder
            .as_ref()
            .filter(|_| session.is_none())
            .and_then(|folder| folder.file_name())
            .map(|name| small(name.to_string_lossy()));
        let browser = row![
            container(switch(conversation.browser, Message::Browser)).id("browser switch"),
            text("Browser")
        ]
        .spacing(6)
        .align_y(Center)
        .padding([5, 4]);
        let research = agent.is_some_and(|agent| agent.can_research).then(|| {
            let toggle = button(
                row![icon(Icon::Telescope), text("Deep research")]
                    .spacing(6)
                    .align_y(Center),
            )
            .padding([6, 8]);
            let toggled = Message::Research(
                conversation
                    .research
                    .is_none()
                    .then(|| Research::of(10, 20)),
            );
            tip(
                toggle
                    .style(style::quiet_button(conversation.research.is_some()))
                    .on_press(toggled),
                small("A budget of searches and reads for each message"),
            )
        });
        let options = row![
            picker(
                "Agent",
                labels,
                agent.map(|agent| agent.label.clone()),
                Message::PickAgent
            ),
            folder,
            named,
            browser,
            research
        ];
        let act = match session.is_some_and(|session| session.is_busy) && draft.is_empty() {
            true => plain_button("Cancel").on_press(Message::Cancel),
            false => {
                main_button("Send").on_press_maybe((!draft.is_empty()).then_some(Message::Send))
            }
        };
        let controls = row![
            container(options.spacing(6).align_y(Center).wrap()).width(Fill),
            act
        ]
        .spacing(8)
        .align_y(iced::Bottom);
        let remark = self
            .mistake
            .as_ref()
            .map(|mistake| (mistake, DANGER))
            .or(agent
                .and_then(|agent| agent.missing.as_ref())
                .map(|remedy| (remedy, WARNING)));
        let remark = remark
            .map(|(words, tone)| container(small(words).style(style::toned(tone))).padding(4));
        Some(
            container(
                column![editor, conversation.research.map(budgets), remark, controls].spacing(6),
            )
            .padding(8)
            .style(style::raised)
            .into(),
        )
    }
}

fn budgets<'a>(research: Research) -> Element<'a, Message> {
    let one = |unit: &'static str, budget: Budget, with: fn(Research, Budget) -> Research| {
        let edited = move |typed: String| {
            let of = if typed.is_empty() {
                0
            } else {
                typed
                    .trim()
                    .parse()
                    .unwrap_or(budget.of)
                    .min(LARGEST_BUDGET)
            };
            Message::Research(Some(with(research, Budget { of, ..budget })))
        };
        let used = column![
            small(format!("{} of {} {unit} used", budget.used, budget.of)),
            meter(budget.used as f32 / budget.of.max(1) as f32)
        ]
        .spacing(4);
        row![
            field(
                "0",
                &if budget.of == 0 {
                    String::new()
                } else {
                    budget.of.to_string()
                }
            )
            .id(unit)
            .width(52)
            .on_input(edited),
            used
        ]
        .spacing(8)
        .align_y(Center)
    };
    let searches = one("searches", research.searches, |research, searches| {
        Research {
            searches,
            ..research
        }
    });
    row![
        searches,
        one("reads", research.reads, |research, reads| Research {
            reads,
            ..research
        })
    ]
    .spacing(16)
    .into()
}

/// Return sends, and Shift+Return makes a new line.
fn on_key(press: KeyPress) -> Option<Binding<Message>> {
    // The editor would take the app's shortcuts as text. Windows reports AltGr as Control and Alt.
    let is_shortcut = press.modifiers.command() && !press.modifiers.alt();
    let sends = press.key == Key::Named(Named::Enter) && !press.modifiers.shift();
    Binding::from_key_press(press)
        .filter(|usual| !(is_shortcut && matches!(usual, Binding::Insert(_) | Binding::Enter)))
        .map(|usual| {
            if sends {
                Binding::Custom(Message::Send)
            } else {
                usual
            }
        })
}
