//! The card of the ask that is on screen.

use std::time::{Duration, Instant};

use iced::widget::{column, container, row, space};
use iced::{Center, Element, Fill};

use super::style::{self, ACCENT};
use super::theme::LARGE;
use super::widgets::{Icon, field, icon, main_button, one_line, plain_button, prose, small, strong};
use crate::hub::{Answer, Ask, AskId, Card, Choice, Form, Question};

/// A press this soon was meant for whatever was there before.
const TIME_TO_READ: Duration = Duration::from_millis(500);
const LONGEST_QUOTE: usize = 400;

pub struct OnScreen {
    pub id: AskId,
    since: Instant,
    /// A prompt's answer, or a user name.
    words: String,
    password: String,
}

#[derive(Clone)]
pub enum Message {
    Chose(Choice),
    WordsEdited(String),
    PasswordEdited(String),
}

pub enum Action {
    Answer(Answer),
    TakeOver,
}

impl OnScreen {
    pub fn new(ask: &Ask) -> Self {
        let words = if let Form::Words(words) = ask.question.card(false).form { words } else { String::new() };
        Self { id: ask.id, since: Instant::now(), words, password: String::new() }
    }

    /// For a window that has only now come into view.
    pub fn restart_clock(&mut self) {
        self.since = Instant::now();
    }

    pub fn update(&mut self, message: Message, card: &Card) -> Option<Action> {
        match message {
            Message::WordsEdited(words) => self.words = words,
            Message::PasswordEdited(password) => self.password = password,
            Message::Chose(_) if self.since.elapsed() < TIME_TO_READ => {}
            Message::Chose(Choice::TakeOver) => return Some(Action::TakeOver),
            Message::Chose(Choice::No) => return Some(Action::Answer(Answer::No)),
            Message::Chose(Choice::Always) => return Some(Action::Answer(Answer::Always)),
            Message::Chose(Choice::Yes) => {
                return Some(Action::Answer(match card.form {
                    Form::None => Answer::Yes,
                    Form::Words(_) => Answer::Words(self.words.clone()),
                    Form::SignIn => Answer::SignIn { user: self.words.clone(), password: self.password.clone() },
                }));
            }
        }
        None
    }

    /// `behind` is how many more asks wait behind this one.
    pub fn view(&self, question: &Question, person_drives: bool, behind: usize) -> Element<'_, Message> {
        let Card { title, detail, quote, form, choices } = question.card(person_drives);
        let quote = quote.map(|(who, words)| {
            let words: String = words.chars().take(LONGEST_QUOTE).collect();
            container(column![small(who), prose(format!("“{words}”"))].spacing(2))
                .padding([8, 12])
                .width(Fill)
                .style(style::inset)
        });
        let submit = Message::Chose(Choice::Yes);
        let words = |hint| field(hint, &self.words).id("card").on_input(Message::WordsEdited).on_submit(submit.clone());
        let form: Option<Element<'_, Message>> = match form {
            Form::None => None,
            Form::Words(_) => Some(words("Your answer").into()),
            Form::SignIn => {
                let password = field("Password", &self.password)
                    .secure(true)
                    .on_input(Message::PasswordEdited)
                    .on_submit(submit.clone());
                Some(row![words("User name"), password].spacing(8).into())
            }
        };
        let shortcut = if errand_platform::SYSTEM == errand_platform::System::MacOs { "⌘↵" } else { "Ctrl+↵" };
        let buttons = choices.into_iter().enumerate().map(|(place, (label, choice))| {
            if place == 0 { main_button(label) } else { plain_button(label) }.on_press(Message::Chose(choice)).into()
        });
        let footer = row(buttons).push((!person_drives).then(|| small(shortcut))).push(space().width(Fill));
        let footer =
            footer.push((behind > 0).then(|| small(format!("{behind} more waiting")))).spacing(8).align_y(Center);
        let heading = column![
            strong(title).size(LARGE),
            (!detail.is_empty()).then(|| prose(detail).style(style::toned(style::MUTED)))
        ]
        .spacing(2);
        let symbol = container(icon(symbol(question)).size(20).style(style::toned(ACCENT))).padding([2, 0]);
        container(row![symbol, column![heading, quote, form, footer].spacing(12)].spacing(12))
            .padding(16)
            .width(Fill)
            .style(style::tinted(ACCENT))
            .into()
    }
}

/// One line for while the person drives, when the page needs the room and the panel has Done.
pub fn reminder<'a>(question: &Question) -> Element<'a, Message> {
    let Card { title, quote, .. } = question.card(true);
    let words = quote.map_or(title, |(who, words)| format!("{who}: “{words}”"));
    let line = row![
        icon(symbol(question)).style(style::toned(ACCENT)),
        one_line(prose(words)),
        plain_button("Not now").on_press(Message::Chose(Choice::No))
    ];
    container(line.spacing(12).align_y(Center))
        .padding(iced::padding::all(4).left(12))
        .style(style::tinted(ACCENT))
        .into()
}

fn symbol(question: &Question) -> Icon {
    match question {
        Question::LocalAddress { .. } => Icon::Network,
        Question::Handover { .. } => Icon::Hand,
        Question::SaveSignIn { .. } => Icon::KeyRound,
        Question::Payment { .. } => Icon::CreditCard,
        Question::Sending(_) => Icon::Send,
        Question::Dialog { .. } => Icon::MessageSquare,
        Question::Profile(_) => Icon::CircleUserRound,
        Question::Computer { .. } => Icon::Monitor,
        Question::Setting(_) | Question::Rule(_) => Icon::ShieldAlert,
    }
}
