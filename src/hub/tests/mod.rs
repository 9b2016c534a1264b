//! The hub's own rules, tested through its commands.

mod asks;
mod authorize;
mod conversations;
mod grants;
mod stopping;

use super::testing::TestHub;
use super::{
    Actor, Ask, CardPress, Choice, Command, Denial, Error, PhoneId, Question, Response, Result,
    SessionId, TIME_TO_READ, kinds,
};
use crate::guard::address::Endpoint;

fn phone() -> Actor {
    Actor::Phone(PhoneId {
        token_hash: "hash".into(),
        name: "Phone".into(),
    })
}

fn endpoint(port: u16) -> Endpoint {
    Endpoint::at(&format!("http://127.0.0.1:{port}/")).unwrap()
}

fn local_address(port: u16) -> Question {
    kinds::LocalAddress {
        endpoint: endpoint(port),
        profile: None,
    }
    .into()
}

fn press(ask: &Ask, choice: Choice) -> Command {
    Command::Answer(CardPress::plain(ask.id, choice))
}

impl TestHub {
    async fn send(&self, actor: &Actor, command: Command) -> Result<Response> {
        self.hub.execute_and_wait(actor, command).await
    }

    /// Gives the reason for which the command was not carried out.
    async fn denial(&self, actor: &Actor, command: Command) -> Denial {
        match self.send(actor, command).await {
            Err(Error::NotAllowed(denial)) => denial,
            other => panic!("{actor:?} was not denied: {other:?}"),
        }
    }

    /// Raises an ask, and waits until the person can have read it.
    async fn show(&self, session: SessionId, question: impl Into<Question>) -> Ask {
        let ask = self.hub.raise(Some(session), question.into()).unwrap();
        tokio::time::sleep(TIME_TO_READ).await;
        ask
    }

    async fn allow(&self, session: SessionId, question: impl Into<Question>) {
        let ask = self.show(session, question).await;
        self.send(&Actor::Window, press(&ask, Choice::Yes))
            .await
            .unwrap();
    }

    fn allows(&self, session: SessionId, port: u16) -> bool {
        self.hub
            .rules(session)
            .unwrap()
            .allows_local(&endpoint(port))
    }

    fn set(&self, key: &str, value: &str) -> Command {
        Command::Set(self.hub.prepare_change(key, value).unwrap())
    }
}
