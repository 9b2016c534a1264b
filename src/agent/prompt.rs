//! What an agent is told at the start of a turn.

use crate::hub::{Hub, Step, Turn};
use crate::store::conversation::kind;

pub const BRIEF: &str = "You are running inside Errand, and the person reads your replies there as Markdown. Use Errand's tools for the web. \
    Cite pages as [1], [2] after the claims that they support, and end with one line for each: [1] Title - address.";
const RECAP_BYTES: usize = 24_000;

pub struct Prompt {
    /// The person's messages and the replies, oldest first.
    pub messages: Vec<Step>,
    /// What the person did meanwhile, and the budget.
    pub remarks: String,
    /// The words of each new `/search`.
    pub searches: Vec<String>,
    pub is_for_the_agent: bool,
    answered: u32,
}

impl Prompt {
    pub async fn of(hub: &Hub, turn: &Turn) -> Self {
        let (answered, mut messages) =
            (turn.conversation.answered, hub.messages(turn.session).await);
        messages.retain(|step| step.tool != kind::PERSON || step.number <= turn.conversation.asked);
        let searches: Vec<_> = messages
            .iter()
            .filter(|step| step.number > answered)
            .filter_map(search_in)
            .collect();
        messages.retain(|step| search_in(step).is_none());
        let budget = turn.conversation.research.map(|research| {
            format!(
                "This is deep research, with a budget of {} searches and {} pages. Search widely, read the best pages and compare them. When the budget ends, write up what you have.",
                research.searches.of - research.searches.used.min(research.searches.of),
                research.reads.of - research.reads.used.min(research.reads.of)
            )
        });
        let remarks = turn
            .news
            .iter()
            .map(|news| format!("(Errand: {})", hub.redact(turn.session, news)))
            .chain(budget)
            .collect::<Vec<_>>()
            .join("\n");
        let is_for_the_agent = searches.is_empty()
            || messages
                .iter()
                .any(|step| step.tool == kind::PERSON && step.number > answered);
        Self {
            messages,
            remarks,
            searches,
            is_for_the_agent,
            answered,
        }
    }

    /// For an agent that keeps its own history. One that has none gets the brief and the end of the conversation.
    pub fn text(&self, is_fresh: bool) -> String {
        let (new, earlier): (Vec<_>, Vec<_>) = self
            .messages
            .iter()
            .partition(|step| step.tool == kind::PERSON && step.number > self.answered);
        let recap = earlier
            .iter()
            .map(|step| {
                format!(
                    "{}: {}\n",
                    if step.tool == kind::PERSON {
                        "The person"
                    } else {
                        "You"
                    },
                    step.details
                )
            })
            .collect::<String>();
        let recap = &recap[recap.ceil_char_boundary(recap.len().saturating_sub(RECAP_BYTES))..];
        let opening = [
            format!("({BRIEF})"),
            if recap.is_empty() {
                String::new()
            } else {
                format!("The conversation so far:\n{recap}")
            },
        ];
        let parts = opening
            .into_iter()
            .filter(|_| is_fresh)
            .chain(new.iter().map(|step| step.details.to_string()))
            .chain([self.remarks.clone()]);
        Some(
            parts
                .filter(|part| !part.is_empty())
                .collect::<Vec<_>>()
                .join("\n\n"),
        )
        .filter(|text| !text.is_empty())
        .unwrap_or("Go on.".into())
    }
}

fn search_in(step: &Step) -> Option<String> {
    let (command, words) = step.details.as_str().split_once(char::is_whitespace)?;
    (step.tool == kind::PERSON && command.eq_ignore_ascii_case("/search"))
        .then(|| words.trim().into())
}
