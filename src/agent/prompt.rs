//! What an agent is told at the start of a turn.

use super::attachments::words_of;
use crate::hub::{Hub, Step, Turn};
use crate::store::conversation::{Research, kind};

pub const BRIEF: &str = "You are running inside Errand, and the person reads your replies there \
    as Markdown. Use Errand's tools for the web. \
    Cite pages as [1], [2] after the claims that they support, \
    and end with one line for each: [1] Title - address.";
/// An agent is told this in a turn that has nothing new, as after a Retry.
pub const GO_ON: &str = "Go on.";
const RECAP_BYTES: usize = 24_000;

pub struct Prompt {
    /// The person's messages and the replies, oldest first, without the `/search` commands.
    pub messages: Vec<Step>,
    /// What the person did meanwhile, and the budget.
    pub remarks: String,
    /// The words of each new `/search`.
    pub searches: Vec<String>,
    /// The number of the last message that has had its answer.
    answered: u32,
}

impl Prompt {
    pub async fn of(hub: &Hub, turn: &Turn) -> Self {
        let answered = turn.conversation.answered;
        let mut messages = Vec::new();
        let mut searches = Vec::new();
        for step in hub.messages(turn.session).await {
            // A message that came after this turn began waits for the next.
            if is_from_person(&step) && step.number > turn.conversation.asked {
                continue;
            }
            match search_in(&step) {
                Some(words) if step.number > answered => searches.push(words),
                Some(_) => {}
                None => messages.push(step),
            }
        }
        Self {
            messages,
            remarks: remarks(hub, turn),
            searches,
            answered,
        }
    }

    /// A turn with nothing but `/search` commands is not.
    pub fn is_for_the_agent(&self) -> bool {
        self.searches.is_empty() || self.messages.iter().any(|step| self.is_unanswered(step))
    }

    /// The text for an agent that keeps its own history. One whose history is still empty also gets
    /// the brief and the end of the conversation.
    pub fn text(&self, is_fresh: bool) -> String {
        let mut parts = Vec::new();
        if is_fresh {
            parts.push(format!("({BRIEF})"));
            parts.extend(self.recap());
        }
        for step in &self.messages {
            if self.is_unanswered(step) {
                parts.push(words_of(step));
            }
        }
        parts.push(self.remarks.clone());

        parts.retain(|part| !part.is_empty());
        if parts.is_empty() {
            return GO_ON.into();
        }
        parts.join("\n\n")
    }

    fn recap(&self) -> Option<String> {
        let mut recap = String::new();
        for step in self
            .messages
            .iter()
            .filter(|step| !self.is_unanswered(step))
        {
            let speaker = if is_from_person(step) {
                "The person"
            } else {
                "You"
            };
            recap += &format!("{speaker}: {}\n", words_of(step));
        }
        if recap.is_empty() {
            return None;
        }
        let start = recap.ceil_char_boundary(recap.len().saturating_sub(RECAP_BYTES));
        Some(format!("The conversation so far:\n{}", &recap[start..]))
    }

    fn is_unanswered(&self, step: &Step) -> bool {
        is_from_person(step) && step.number > self.answered
    }
}

pub fn is_from_person(step: &Step) -> bool {
    step.tool == kind::PERSON
}

fn remarks(hub: &Hub, turn: &Turn) -> String {
    let mut lines = Vec::new();
    for news in &turn.news {
        lines.push(format!(
            "(Errand: {})",
            hub.redact(turn.session, &news.agent)
        ));
    }
    if let Some(research) = turn.conversation.research {
        lines.push(budget_remark(research));
    }
    lines.join("\n")
}

fn budget_remark(research: Research) -> String {
    let searches = research.searches.of.saturating_sub(research.searches.used);
    let pages = research.reads.of.saturating_sub(research.reads.used);
    format!(
        "This is deep research, with a budget of {searches} searches and {pages} pages. \
         Search widely, read the best pages and compare them. \
         When the budget ends, write up what you have."
    )
}

/// The words of the person's `/search` command, if the step is one.
fn search_in(step: &Step) -> Option<String> {
    let (command, words) = step.details.as_str().split_once(char::is_whitespace)?;
    let is_search = is_from_person(step) && command.eq_ignore_ascii_case("/search");
    is_search.then(|| words.trim().into())
}
