//! How an ask is shown on every face, and what the person can answer.

use serde::{Deserialize, Serialize, Serializer};

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Card {
    #[serde(skip)]
    pub symbol: Symbol,
    pub title: String,
    pub detail: String,
    pub quote: Option<Quote>,
    pub form: Form,
    /// The label and the address of a link beside the buttons.
    pub link: Option<(&'static str, &'static str)>,
    /// Each button's label and meaning. The main one comes first.
    pub choices: Vec<(&'static str, Choice)>,
}

/// The icon that a face draws on a card.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Symbol {
    Browser,
    Clock,
    Computer,
    Hand,
    Key,
    Message,
    Network,
    Payment,
    Profile,
    Send,
    Shield,
    Tool,
}

/// Words from outside. A face must set them apart from Errand's own.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Quote {
    /// Such as "The page says".
    pub label: &'static str,
    pub words: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub enum Form {
    None,
    /// One text field, with the words that it starts with.
    Words(String),
    SignIn,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Choice {
    Yes,
    No,
    Always,
    TakeOver,
}

/// What the person typed into a card's form. It has no `Debug`, since it may hold a password.
#[derive(Clone, Default)]
pub struct FormInput {
    /// A prompt's answer, or a user name.
    pub words: Option<String>,
    pub password: String,
}

/// A choice that settles an ask, with what was typed for it.
#[derive(PartialEq, Eq)]
pub enum Answer {
    Yes,
    No,
    Always,
    /// The person took the browser over, and has handed it back.
    HandedBack,
    Words(String),
    SignIn {
        user: String,
        password: String,
    },
}

impl Card {
    pub fn new(symbol: Symbol, title: impl Into<String>, detail: impl Into<String>) -> Self {
        Self {
            symbol,
            title: title.into(),
            detail: detail.into(),
            quote: None,
            form: Form::None,
            link: None,
            choices: Vec::new(),
        }
    }

    /// Empty words are left out.
    pub fn quoting(mut self, label: &'static str, words: &str) -> Self {
        if !words.is_empty() {
            self.quote = Some(Quote {
                label,
                words: words.into(),
            });
        }
        self
    }

    pub fn with_form(self, form: Form) -> Self {
        Self { form, ..self }
    }

    pub fn button(mut self, label: &'static str, choice: Choice) -> Self {
        self.choices.push((label, choice));
        self
    }

    pub fn yes_or_no(self, yes: &'static str, no: &'static str) -> Self {
        self.button(yes, Choice::Yes).button(no, Choice::No)
    }

    pub fn offers(&self, choice: Choice) -> bool {
        self.choices.iter().any(|(_, offered)| *offered == choice)
    }

    /// Whether a menu can stand in for the card, since it has nothing to read or fill in beyond its
    /// title.
    pub fn fits_a_menu(&self) -> bool {
        self.quote.is_none() && self.form == Form::None
    }

    /// This is `None` for Take over, which leaves the ask open.
    pub(in crate::hub) fn answer(&self, choice: Choice, input: FormInput) -> Option<Answer> {
        Some(match (choice, &self.form) {
            (Choice::TakeOver, _) => return None,
            (Choice::No, _) => Answer::No,
            (Choice::Always, _) => Answer::Always,
            (Choice::Yes, Form::None) => Answer::Yes,
            (Choice::Yes, Form::Words(_)) => input.words.map_or(Answer::Yes, Answer::Words),
            (Choice::Yes, Form::SignIn) => Answer::SignIn {
                user: input.words.unwrap_or_default(),
                password: input.password,
            },
        })
    }

    /// The card on one line, for an MCP client's own prompt.
    pub fn as_text(&self) -> String {
        let title = self.title.trim_end_matches(['?', '.']);
        let text = format!("Errand: {title}. {}", self.detail);
        match &self.quote {
            Some(Quote { label, words }) => format!("{text} {label}: \"{words}\""),
            None => text,
        }
    }
}

impl Answer {
    pub fn choice(&self) -> Choice {
        match self {
            Self::No => Choice::No,
            Self::Always => Choice::Always,
            Self::Yes | Self::HandedBack | Self::Words(_) | Self::SignIn { .. } => Choice::Yes,
        }
    }
}

/// A phone gets a quote as a pair.
impl Serialize for Quote {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (self.label, &self.words).serialize(serializer)
    }
}
