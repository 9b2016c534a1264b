//! Calls a tool through the hub's socket as an agent would: it waits for the person when told to,
//! and makes the call again until that gives its data.

use serde_json::{Value, json};

use crate::cli::exchange::{Reply, call_once};
use crate::cli::{Error, Result, is_interactive, say_aside};
use crate::hub::{COMMAND_LINE, Choice};
use crate::mcp::{Link, ToHub};
use crate::outcome::Outcome;
use crate::store::Home;
use crate::tools::Waited;

/// This counts the calls that were still running or waited for the person.
const MOST_CALLS: u64 = 30;

#[derive(Debug, Clone, Copy, PartialEq)]
enum Call {
    Tool,
    WaitForPerson,
}

#[derive(Debug, PartialEq)]
enum Next {
    Call(Call),
    Finish(Value),
}

pub async fn run(home: &Home, tool: &str, arguments: Value) -> Result<Value> {
    let mut link = Link::connect_or_start(home).await?;
    let open = ToHub::Open {
        agent: COMMAND_LINE.into(),
        folder: std::env::current_dir()?,
        resumes: None,
        is_interactive: is_interactive(),
    };
    link.request(open).await?;

    let mut call = Call::Tool;
    for id in 0..MOST_CALLS {
        let reply = match call {
            Call::Tool => call_once(&mut link, id, tool, arguments.clone(), true).await?,
            Call::WaitForPerson => {
                say_aside("Waiting for your answer in Errand's window.")?;
                call_once(&mut link, id, "wait_for_person", json!({}), true).await?
            }
        };
        match next_after(call, reply)? {
            Next::Call(next) => call = next,
            Next::Finish(data) => return Ok(data),
        }
    }
    Err(Error::NoAnswerInTime)
}

fn next_after(call: Call, reply: Reply) -> Result<Next> {
    let Reply {
        outcome,
        text,
        data,
        ..
    } = reply;
    match (call, data) {
        (Call::Tool, Some(data)) => Ok(Next::Finish(data)),
        _ if outcome.is_error() => Err(Error::Tool { outcome, text }),
        _ if matches!(outcome, Outcome::Waiting { .. }) => Ok(Next::Call(Call::WaitForPerson)),
        (Call::WaitForPerson, Some(data)) if is_a_no(&data) => Err(Error::Tool {
            outcome: Outcome::Denied,
            text,
        }),
        _ => Ok(Next::Call(Call::Tool)),
    }
}

fn is_a_no(waited: &Value) -> bool {
    serde_json::from_value::<Waited>(waited.clone())
        .is_ok_and(|waited| waited.choice == Some(Choice::No))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Its text would mislead any code that decided by wording.
    fn reply(outcome: Outcome, data: Option<Value>) -> Reply {
        let text = "Waiting for the person: they did not allow it.".into();
        Reply {
            outcome,
            text,
            data,
            picture: None,
        }
    }

    fn waited(choice: Option<Choice>) -> Reply {
        reply(Outcome::Done, Some(json!(Waited { choice })))
    }

    #[test]
    fn the_outcome_alone_decides_what_follows_a_call() {
        let after = |outcome, data| next_after(Call::Tool, reply(outcome, data));
        let waiting = Outcome::Waiting { refused: false };
        assert_eq!(
            after(Outcome::Done, Some(json!(1))).unwrap(),
            Next::Finish(json!(1))
        );
        assert_eq!(
            after(Outcome::StillRunning, None).unwrap(),
            Next::Call(Call::Tool)
        );
        assert_eq!(
            after(waiting, None).unwrap(),
            Next::Call(Call::WaitForPerson)
        );
        assert!(after(Outcome::Stopped, None).is_err());
    }

    #[test]
    fn only_a_no_ends_the_command_after_a_wait() {
        for choice in [None, Some(Choice::Yes), Some(Choice::Always)] {
            let next = next_after(Call::WaitForPerson, waited(choice));
            assert_eq!(next.unwrap(), Next::Call(Call::Tool));
        }
        let refused = next_after(Call::WaitForPerson, waited(Some(Choice::No)));
        assert!(matches!(
            refused,
            Err(Error::Tool {
                outcome: Outcome::Denied,
                ..
            })
        ));
    }
}
