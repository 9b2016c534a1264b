//! The cards of the open asks: what has been typed into them, and what a press on them sends.

mod view;

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

pub use self::view::reminder;
use super::commands;
use crate::hub::{
    Ask, AskId, BrowserId, CardPress, Choice, Command, Form, FormInput, Hub, Response,
};

const FIRST_FIELD: &str = "card";

pub struct Cards {
    visible: Vec<AskId>,
    /// When a card last came, went or moved.
    still_since: Instant,
    inputs: HashMap<AskId, FormInput>,
}

#[derive(Clone)]
pub enum Message {
    Press(AskId, Choice),
    WordsEdited(AskId, String),
    PasswordEdited(AskId, String),
    OpenLink(&'static str),
    ShowSession(AskId),
    BringSignIn(BrowserId),
}

/// What the app is to do after a message.
pub enum Action {
    None,
    ShowAsk(AskId),
    BringSignIn(BrowserId),
}

impl Cards {
    pub fn new() -> Self {
        Self {
            visible: Vec::new(),
            still_since: Instant::now(),
            inputs: HashMap::new(),
        }
    }

    /// `visible` names the asks whose cards the person can see now.
    pub fn sync(&mut self, open: &[Ask], visible: Vec<AskId>) {
        self.inputs
            .retain(|id, _| open.iter().any(|ask| ask.id == *id));
        for ask in open {
            self.inputs
                .entry(ask.id)
                .or_insert_with(|| first_input(ask));
        }

        if self.visible != visible {
            self.visible = visible;
            self.still_since = Instant::now();
        }
    }

    pub fn update(&mut self, message: Message, hub: &Arc<Hub>) -> Action {
        match message {
            Message::Press(id, choice) => return self.press(hub, id, choice),
            Message::ShowSession(id) => return Action::ShowAsk(id),
            Message::BringSignIn(browser) => return Action::BringSignIn(browser),
            Message::WordsEdited(id, words) => {
                if let Some(input) = self.inputs.get_mut(&id) {
                    input.words = Some(words);
                }
            }
            Message::PasswordEdited(id, password) => {
                if let Some(input) = self.inputs.get_mut(&id) {
                    input.password = password;
                }
            }
            Message::OpenLink(address) => commands::open_link(hub, address),
        }
        Action::None
    }

    fn press(&self, hub: &Arc<Hub>, ask: AskId, choice: Choice) -> Action {
        let shown_for = if self.visible.contains(&ask) {
            self.still_since.elapsed()
        } else {
            Duration::ZERO
        };
        let press = CardPress {
            ask,
            choice,
            input: self.input(ask),
            shown_for: Some(shown_for),
        };

        let response = commands::execute(hub, Command::Answer(press));
        if let Ok(Response::Driving(_)) = response {
            return Action::ShowAsk(ask);
        }
        commands::notify_if_failed(hub, response);
        Action::None
    }

    fn input(&self, ask: AskId) -> FormInput {
        self.inputs.get(&ask).cloned().unwrap_or_default()
    }
}

/// A prompt's field starts with the words that the page suggests.
fn first_input(ask: &Ask) -> FormInput {
    let words = match ask.question.card().form {
        Form::Words(suggestion) => Some(suggestion),
        Form::None | Form::SignIn => None,
    };
    FormInput {
        words,
        ..FormInput::default()
    }
}
