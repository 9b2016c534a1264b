//! What a stopped agent's call meets: a refusal, and the question whether it may go on.

use super::{Call, Family, Halt, Result};
use crate::hub::{Ask, Question};
use crate::wording::Worded;

/// Goes on if the session is not stopped, or if the person lets it go on within this call.
pub async fn obey_stop(call: &mut Call, family: Family) -> Result<()> {
    match ask_if_stopped(call, family).await {
        Standing::Free => Ok(()),
        Standing::Asking(ask) => Err(refuse(call, Halt::waiting_for(&ask.question).words().agent)),
        Standing::Stopped => Err(refuse_without_asking(call)),
    }
}

pub enum Standing {
    Free,
    /// The session is stopped, and this ask is open.
    Asking(Box<Ask>),
    /// The session is stopped, and the person has said no or cannot be asked.
    Stopped,
}

pub async fn ask_if_stopped(call: &mut Call, family: Family) -> Standing {
    if !call.hub.is_stopped(call.session) {
        return Standing::Free;
    }
    // Of several calls at once, only the first puts the question to the client's user.
    let is_being_elicited = !call.hub.can_ask() && open_ask(call).is_some();
    let wants_computer = family == Family::Computer;
    if !is_being_elicited
        && let Some(question) = call.hub.question_after_stop(call.session, wants_computer)
    {
        // However the asking ends, only what the hub says afterwards counts.
        let _ = call.ask(question).await;
    }
    // A yes ends the stop before it closes the ask. In the other order, a yes that came between
    // the two looks would read as a no.
    let ask = open_ask(call);
    if call.hub.is_stopped(call.session) {
        return ask.map_or(Standing::Stopped, |ask| Standing::Asking(ask.into()));
    }
    // A yes that came just before the question was put again has left it open.
    if let Some(ask) = ask {
        call.hub.withdraw(ask.id);
    }
    Standing::Free
}

pub fn refuse_without_asking(call: &mut Call) -> Halt {
    let place = if call.hub.has_window() {
        "in Errand's window"
    } else {
        "with `errand resume` in a terminal"
    };
    let advice = format!(
        "Do not try again or look for another way. Tell them; only they can let you go on, {place}."
    );
    refuse(call, advice)
}

/// The advice follows the halt's own words.
fn refuse(call: &mut Call, advice: String) -> Halt {
    call.reply.reserve_ending("");
    call.reply.line(advice);
    Halt::Stopped
}

fn open_ask(call: &Call) -> Option<Ask> {
    let mut asks = call.hub.open_asks(call.session).into_iter();
    asks.find(|ask| matches!(ask.question, Question::GoOn(_)))
}
