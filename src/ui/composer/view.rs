//! Draws the message box.

use iced::keyboard::Key;
use iced::keyboard::key::Named;
use iced::widget::text_editor::{Binding, Content, KeyPress, Motion};
use iced::widget::{Text, column, container, row, text, text_editor};
use iced::{Bottom, Center, Element, Fill};

use super::{Composer, EDITOR, Message, research};
use crate::hub::SessionView;
use crate::store::conversation::Conversation;
use crate::ui::design::style::{self, WARNING};
use crate::ui::design::widgets::{
    Icon, error_text, icon_button, main_button, picker, plain_button, small, switch,
};

impl Composer {
    /// An outside agent's session has no message box.
    pub fn view<'a>(&'a self, session: Option<&'a SessionView>) -> Option<Element<'a, Message>> {
        let conversation = match session {
            Some(session) => session.record.conversation.as_ref()?,
            None => &self.next,
        };
        let draft = self.drafts.get(&session.map(|session| session.record.id))?;

        let is_busy = session.is_some_and(|session| session.is_busy);
        let button = if is_busy && draft.is_empty() {
            plain_button("Cancel").on_press(Message::CancelTurn)
        } else {
            main_button("Send").on_press_maybe((!draft.is_empty()).then_some(Message::Send))
        };
        let options = container(self.options(conversation, session)).width(Fill);
        let content = column![
            editor(draft, is_busy),
            conversation.research.map(research::budgets),
            self.problem(conversation)
                .map(|words| container(words).padding(4)),
            row![options, button].spacing(8).align_y(Bottom),
        ];
        Some(
            container(content.spacing(6))
                .padding(8)
                .style(style::raised)
                .into(),
        )
    }

    fn options<'a>(
        &'a self,
        conversation: &Conversation,
        session: Option<&SessionView>,
    ) -> Element<'a, Message> {
        let agent = self.agent_of(conversation);
        let labels = self.agents.iter().map(|agent| agent.label.clone());
        let chosen = agent.map(|agent| agent.label.clone());
        let agent_picker = picker("Agent", labels.collect(), chosen, Message::PickAgent);

        let folder_name = match (session, &self.next_folder) {
            (None, Some(folder)) => folder.file_name().map(|name| small(name.to_string_lossy())),
            _ => None,
        };
        let browser_switch =
            container(switch(conversation.browser, Message::SwitchBrowser)).id("browser switch");
        let browser = row![browser_switch, text("Browser")]
            .spacing(6)
            .align_y(Center)
            .padding([5, 4]);
        let can_research = agent.is_some_and(|agent| agent.can_research);
        let research = can_research.then(|| research::toggle(conversation.research.is_some()));

        row![
            agent_picker,
            self.folder_button(session),
            folder_name,
            browser,
            research
        ]
        .spacing(6)
        .align_y(Center)
        .wrap()
        .into()
    }

    /// A conversation's folder can be chosen only before it begins.
    fn folder_button<'a>(&self, session: Option<&SessionView>) -> Element<'a, Message> {
        if let Some(session) = session {
            let folder = &session.record.folder;
            let show = Message::ShowFolder(folder.clone());
            return icon_button(Icon::Folder, folder.display().to_string(), show);
        }
        let meaning = match &self.next_folder {
            Some(folder) => folder.display().to_string(),
            None => "Choose a folder. With none, it gets a new one.".into(),
        };
        icon_button(Icon::Folder, meaning, Message::ChooseFolder)
    }

    /// Says why the last message was refused, or else why the agent cannot run.
    fn problem(&self, conversation: &Conversation) -> Option<Text<'_>> {
        if let Some(error) = &self.error {
            return Some(error_text(error));
        }
        let remedy = self.agent_of(conversation)?.missing.as_ref()?;
        Some(small(remedy).style(style::toned(WARNING)))
    }
}

fn editor(draft: &Content, is_busy: bool) -> Element<'_, Message> {
    text_editor(draft)
        .id(EDITOR)
        .placeholder("Ask for something, or /search the web")
        .on_action(Message::Edited)
        .key_binding(move |press| on_key(press, draft.is_empty(), is_busy))
        .padding([6, 4])
        .min_height(40)
        .max_height(160)
        .style(style::editor)
        .into()
}

/// Return sends, and Shift+Return makes a new line.
fn on_key(press: KeyPress, is_empty: bool, is_busy: bool) -> Option<Binding<Message>> {
    // Windows reports AltGr as Control and Alt, and that types a character.
    let is_shortcut = press.modifiers.command() && !press.modifiers.alt();
    let sends = press.key == Key::Named(Named::Enter) && !press.modifiers.shift();
    match Binding::from_key_press(press)? {
        // The editor would take the app's shortcuts as text.
        Binding::Insert(_) | Binding::Enter if is_shortcut => None,
        Binding::Unfocus if is_busy => Some(Binding::Custom(Message::CancelTurn)),
        Binding::Move(Motion::Up) if is_empty => Some(Binding::Custom(Message::Recall)),
        _ if sends => Some(Binding::Custom(Message::Send)),
        usual => Some(usual),
    }
}
