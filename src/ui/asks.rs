//! The cards of the asks that are on screen, and the inbox of all.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use iced::widget::{column, container, row, space};
use iced::{Center, Element, Fill, Task};

use super::line::line;
use super::style::{self, ACCENT};
use super::theme::LARGE;
use super::widgets::{
    Icon, empty_state, field, icon, link, main_button, plain_button, prose, reading_column,
    slim_scroller, small, strong,
};
use super::{off_thread, open_link};
use crate::hub::{Answer, Ask, AskId, Card, Choice, Form, Hub, Question, Snapshot};

/// A press this soon was meant for whatever was there before.
const TIME_TO_READ: Duration = Duration::from_millis(500);
const LONGEST_QUOTE: usize = 10_000;
pub const FIRST_FIELD: &str = "card";

pub struct Cards {
    shown: Vec<AskId>,
    /// When a card last came, went or moved.
    since: Instant,
    /// A prompt's answer or a user name, and a password.
    forms: HashMap<AskId, (String, String)>,
}

#[derive(Clone)]
pub enum Message {
    Chose(AskId, Choice),
    WordsEdited(AskId, String),
    PasswordEdited(AskId, String),
    OpenLink(&'static str),
    Show(AskId),
}

pub enum Action {
    Run(Task<()>),
    TakeOver(Box<Ask>),
    Show(AskId),
}

impl Cards {
    pub fn new() -> Self {
        Self {
            shown: Vec::new(),
            since: Instant::now(),
            forms: HashMap::new(),
        }
    }

    pub fn follow(&mut self, all: &[Ask], shown: Vec<AskId>) {
        self.forms
            .retain(|id, _| all.iter().any(|ask| ask.id == *id));
        for ask in all {
            let fresh = || {
                (
                    if let Form::Words(words) = ask.question.card(false).form {
                        words
                    } else {
                        String::new()
                    },
                    String::new(),
                )
            };
            self.forms.entry(ask.id).or_insert_with(fresh);
        }
        if self.shown != shown {
            (self.shown, self.since) = (shown, Instant::now());
        }
    }

    pub fn update(&mut self, message: Message, hub: &Arc<Hub>, all: &[Ask]) -> Option<Action> {
        match message {
            Message::WordsEdited(id, words) => self.forms.get_mut(&id)?.0 = words,
            Message::PasswordEdited(id, password) => self.forms.get_mut(&id)?.1 = password,
            Message::OpenLink(address) => open_link(hub, address),
            Message::Show(id) => return Some(Action::Show(id)),
            Message::Chose(id, _)
                if self.since.elapsed() < TIME_TO_READ || !self.shown.contains(&id) => {}
            Message::Chose(id, choice) => {
                let (ask, (words, password)) = (
                    all.iter().find(|ask| ask.id == id)?,
                    self.forms.get(&id)?.clone(),
                );
                if choice == Choice::TakeOver {
                    return Some(Action::TakeOver(ask.clone().into()));
                }
                let (answer, owned) = (
                    ask.question.card(false).answer(choice, words, password)?,
                    hub.clone(),
                );
                return Some(Action::Run(off_thread(hub, move |_| {
                    give(&owned, id, answer)
                })));
            }
        }
        None
    }

    /// `remark` stands at the end of its last line.
    pub fn card<'a>(&'a self, ask: &Ask, remark: Element<'a, Message>) -> Element<'a, Message> {
        let (
            id,
            Card {
                title,
                detail,
                quote,
                form,
                link: offer,
                choices,
            },
        ) = (ask.id, ask.question.card(false));
        let quote = quote.map(|(who, words)| {
            let hidden = words.chars().count().saturating_sub(LONGEST_QUOTE);
            let who = if hidden > 0 {
                format!("{who} ({hidden} more characters are not shown)")
            } else {
                who
            };
            let words = prose(format!(
                "“{}”",
                words.chars().take(LONGEST_QUOTE).collect::<String>()
            ))
            .width(Fill);
            container(column![small(who), slim_scroller(words).height(iced::Shrink)].spacing(2))
                .padding([8, 12])
                .width(Fill)
                .max_height(140)
                .style(style::inset)
        });
        let ((words, password), submit) = (
            self.forms.get(&id).cloned().unwrap_or_default(),
            Message::Chose(id, Choice::Yes),
        );
        let words = |hint| {
            field(hint, &words)
                .id(FIRST_FIELD)
                .on_input(move |words| Message::WordsEdited(id, words))
                .on_submit(submit.clone())
        };
        let form: Option<Element<'_, Message>> = match form {
            Form::None => None,
            Form::Words(_) => Some(words("Your answer").into()),
            Form::SignIn => {
                let password = field("Password", &password)
                    .secure(true)
                    .on_input(move |password| Message::PasswordEdited(id, password));
                Some(
                    row![words("User name"), password.on_submit(submit.clone())]
                        .spacing(8)
                        .into(),
                )
            }
        };
        let buttons = choices
            .into_iter()
            .enumerate()
            .map(|(place, (label, choice))| {
                if place == 0 {
                    main_button(label)
                } else {
                    plain_button(label)
                }
                .on_press(Message::Chose(id, choice))
                .into()
            });
        let footer = row(buttons)
            .push(offer.map(|(label, address)| link(label).on_press(Message::OpenLink(address))));
        let footer = footer
            .push(space().width(Fill))
            .push(remark)
            .spacing(8)
            .align_y(Center);
        let heading = column![
            strong(title).size(LARGE),
            (!detail.is_empty()).then(|| prose(detail).style(style::toned(style::MUTED)))
        ]
        .spacing(2);
        let symbol = container(
            icon(symbol(&ask.question))
                .size(20)
                .style(style::toned(ACCENT)),
        )
        .padding([2, 0]);
        container(row![symbol, column![heading, quote, form, footer].spacing(12)].spacing(12))
            .padding(16)
            .width(Fill)
            .style(style::tinted(ACCENT))
            .into()
    }

    pub fn inbox<'a>(&'a self, snapshot: &'a Snapshot) -> Element<'a, Message> {
        if snapshot.asks.is_empty() {
            return empty_state(
                Icon::Inbox,
                "Nothing is waiting",
                "Requests for a yes, a login or a payment show here.",
            );
        }
        let entry = |ask: &'a Ask| {
            let session = ask.session.and_then(|id| snapshot.session(id));
            let show = session.map(|_| link("Show session").on_press(Message::Show(ask.id)));
            column![
                line(session.map_or("A command", |session| session.name())).small(),
                self.card(ask, show.into())
            ]
            .spacing(4)
            .into()
        };
        reading_column(column(snapshot.asks.iter().map(entry)).spacing(16)).into()
    }
}

/// One line for while the person drives, when the page needs the room and the panel has Done.
pub fn reminder<'a>(ask: &Ask) -> Element<'a, Message> {
    let Card { title, quote, .. } = ask.question.card(true);
    let words = quote.map_or(title, |(who, words)| format!("{who}: “{words}”"));
    let parts = row![
        icon(symbol(&ask.question)).style(style::toned(ACCENT)),
        line(words),
        plain_button("Not now").on_press(Message::Chose(ask.id, Choice::No))
    ];
    container(parts.spacing(12).align_y(Center))
        .padding(iced::padding::all(4).left(12))
        .style(style::tinted(ACCENT))
        .into()
}

/// A menu can answer a card that has nothing to read or fill in beyond its title.
pub fn menu_choices(card: &Card) -> impl Iterator<Item = &(&'static str, Choice)> {
    card.choices.iter().filter(|(_, choice)| {
        *choice != Choice::TakeOver && card.quote.is_none() && card.form == Form::None
    })
}

pub fn answer_from_menu(hub: &Arc<Hub>, id: AskId, choice: Choice) {
    let ask = hub
        .snapshot()
        .asks
        .into_iter()
        .find(|ask| ask.id == id && ask.raised.elapsed() > TIME_TO_READ);
    ask.and_then(|ask| {
        ask.question
            .card(false)
            .answer(choice, String::new(), String::new())
    })
    .into_iter()
    .for_each(|answer| give(hub, id, answer));
}

fn give(hub: &Arc<Hub>, id: AskId, answer: Answer) {
    hub.answer(id, answer)
        .unwrap_or_else(|cause| hub.notify(cause.to_string()));
}

fn symbol(question: &Question) -> Icon {
    match question {
        Question::LocalAddress { .. } => Icon::Network,
        Question::Handover { .. } => Icon::Hand,
        Question::SaveSignIn { .. } => Icon::KeyRound,
        Question::Payment { .. } => Icon::CreditCard,
        Question::Sending(_) => Icon::Send,
        Question::Dialog { .. } => Icon::MessageSquare,
        Question::Profile(_) | Question::DeleteProfile(_) => Icon::CircleUserRound,
        Question::Computer { .. } => Icon::Monitor,
        Question::Setting(_) | Question::Rule(_) => Icon::ShieldAlert,
        Question::Permission { .. } => Icon::Wrench,
        Question::BrowserSwitch | Question::NoChromium => Icon::Globe,
    }
}
