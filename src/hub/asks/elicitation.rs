//! A question that an MCP client puts to its user, where there is no window to show a card.

use tokio::sync::oneshot;

pub struct Elicitation {
    pub message: String,
    pub wants_words: bool,
    pub answer: oneshot::Sender<Elicited>,
}

pub struct Elicited {
    pub accepted: bool,
    pub words: Option<String>,
}
