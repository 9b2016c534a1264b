//! Draws the message box.

use iced::keyboard::Key;
use iced::keyboard::key::Named;
use iced::widget::text_editor::{Binding, KeyPress, Motion};
use iced::widget::{Text, column, container, image, row, text, text_editor};
use iced::{Bottom, Center, Element, Fill, padding};

use super::draft::{Draft, Stage};
use super::files::Attached;
use super::{Composer, EDITOR, Message, research};
use crate::hub::SessionView;
use crate::store::conversation::Conversation;
use crate::ui::design::style::{self, ACCENT, MUTED, WARNING};
use crate::ui::design::theme::SMALL;
use crate::ui::design::widgets::{
    Icon, error_text, icon, icon_button, line, link, main_button, picker, plain_button, small,
    switch,
};

const REFUSALS_SHOWN: usize = 4;

impl Composer {
    /// An outside agent's session has no message box.
    pub fn view<'a>(&'a self, session: Option<&'a SessionView>) -> Option<Element<'a, Message>> {
        let conversation = match session {
            Some(session) => session.record.conversation.as_ref()?,
            None => &self.next,
        };
        let draft = self.drafts.get(&session.map(|session| session.record.id))?;

        let is_busy = session.is_some_and(|session| session.is_busy);
        let button = if is_busy && draft.has_nothing_to_send() {
            plain_button("Cancel").on_press(Message::CancelTurn)
        } else {
            let is_ready = !draft.has_nothing_to_send() && draft.stage != Stage::Sending;
            main_button("Send").on_press_maybe(is_ready.then_some(Message::Send))
        };
        let options = container(self.options(conversation, session)).width(Fill);
        let content = column![
            // This keeps its place while it is empty, so that the editor keeps its focus.
            column![draft.is_an_edit().then(editing_row), files_row(draft)].spacing(6),
            editor(draft, is_busy, self.is_drop_target),
            conversation.research.map(research::budgets),
            self.problem(conversation, draft)
                .map(|words| container(words).padding(4)),
            row![options, button].spacing(8).align_y(Bottom),
        ];
        let content = container(content.spacing(6)).padding(padding::all(8).top(4));
        Some(if self.is_drop_target {
            content.style(style::tinted(ACCENT)).into()
        } else {
            content.style(style::raised).into()
        })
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
            icon_button(Icon::Paperclip, "Attach files", Message::ChooseFiles),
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
    fn problem(&self, conversation: &Conversation, draft: &Draft) -> Option<Text<'_>> {
        if !draft.refusals.is_empty() {
            let shown = &draft.refusals[draft.refusals.len().saturating_sub(REFUSALS_SHOWN)..];
            return Some(error_text(shown.join("\n")));
        }
        let remedy = self.agent_of(conversation)?.missing.as_ref()?;
        Some(small(remedy).style(style::toned(WARNING)))
    }
}

fn editing_row<'a>() -> Element<'a, Message> {
    let words =
        small("This replaces your message and all that follows it. What the agent did stays done.");
    row![
        icon(Icon::Pencil).size(SMALL).style(style::toned(MUTED)),
        words.width(Fill),
        link("Cancel editing").on_press(Message::CancelEdit)
    ]
    .spacing(8)
    .padding([2, 4])
    .align_y(Center)
    .into()
}

fn files_row(draft: &Draft) -> Option<Element<'_, Message>> {
    if draft.files.is_empty() {
        return None;
    }
    let files = row(draft.files.iter().enumerate().map(file_chip));
    let files = files.push((draft.stage != Stage::Writing).then(|| small("One moment…")));
    Some(files.spacing(6).align_y(Center).wrap().into())
}

fn file_chip((index, attached): (usize, &Attached)) -> Element<'_, Message> {
    let name = attached.file.name();
    let symbol: Element<'_, Message> = match &attached.preview {
        Some(preview) => image(preview).into(),
        None => icon(Icon::FileText).style(style::toned(MUTED)).into(),
    };
    let content = row![
        container(symbol).center(30),
        line(name).size(SMALL),
        icon_button(Icon::X, format!("Remove {name}"), Message::Detach(index))
    ];
    container(content.spacing(6).align_y(Center))
        .padding(4)
        .width(196)
        .style(style::inset)
        .into()
}

fn editor(draft: &Draft, is_busy: bool, is_drop_target: bool) -> Element<'_, Message> {
    let hint = if is_drop_target {
        "Drop the files to attach them"
    } else {
        "Ask for something, or /search the web"
    };
    text_editor(&draft.text)
        .id(EDITOR)
        .placeholder(hint)
        .on_action(Message::Edited)
        .key_binding(move |press| on_key(press, draft, is_busy))
        .padding([6, 4])
        .min_height(40)
        .max_height(160)
        .style(style::editor)
        .into()
}

/// Return sends, and Shift+Return makes a new line.
fn on_key(press: KeyPress, draft: &Draft, is_busy: bool) -> Option<Binding<Message>> {
    // Windows reports AltGr as Control and Alt, and that types a character.
    let is_shortcut = press.modifiers.command() && !press.modifiers.alt();
    let sends = press.key == Key::Named(Named::Enter) && !press.modifiers.shift();
    match Binding::from_key_press(press)? {
        // This is the shortcut for a card's main button.
        Binding::Enter if is_shortcut => None,
        // These scroll the conversation.
        Binding::Move(Motion::PageUp | Motion::PageDown) => None,
        Binding::Unfocus if is_busy => Some(Binding::Custom(Message::CancelTurn)),
        Binding::Unfocus if draft.is_an_edit() => Some(Binding::Custom(Message::CancelEdit)),
        Binding::Move(Motion::Up) if draft.text.is_empty() => {
            Some(Binding::Custom(Message::Recall))
        }
        Binding::Paste => Some(Binding::Sequence(vec![
            Binding::Custom(Message::Paste),
            Binding::Paste,
        ])),
        _ if sends => Some(Binding::Custom(Message::Send)),
        usual => Some(usual),
    }
}
