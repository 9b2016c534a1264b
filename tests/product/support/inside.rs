//! A whole hub in the test's own process, so that the test can stand where a face would.

use std::sync::Arc;

use errand::hub::{
    self, Actor, Ask, CardPress, Choice, Command, FormInput, Hub, NewConversation, Response,
    SessionCommand, SessionId, Step, TIME_TO_READ,
};
use errand::store::conversation::Conversation;
use errand::tools::{self, Caller};
use serde_json::Value;
use tokio::task::JoinHandle;

use super::{Home, OFFLINE, RUNTIME, Reply, until, wait_until};

pub struct Inside {
    pub hub: Arc<Hub>,
    pub home: Arc<Home>,
    serving: Vec<JoinHandle<()>>,
}

impl Inside {
    pub fn new(settings: &str) -> Self {
        Self::at(Home::new(&format!("{OFFLINE}{settings}")).into())
    }

    pub fn at(home: Arc<Home>) -> Self {
        let _runtime = RUNTIME.enter();
        errand::read::parser::use_program(env!("CARGO_BIN_EXE_errand").into());
        let data = errand::store::Home::at(&home.data()).unwrap();
        let lock = data.lock().unwrap().unwrap();
        let hub = Hub::open(data, lock).unwrap();
        hub.announce_window();

        let socket = errand::mcp::Server::bind(hub.clone()).unwrap();
        let agents = errand::agent::host(hub.clone(), env!("CARGO_BIN_EXE_errand").into());
        let phones = errand::phone::serve(hub.clone());
        let phones = hub.quitting.clone().run_until_cancelled_owned(phones);
        let serving = vec![
            tokio::spawn(async { socket.run(false).await.unwrap_or_default() }),
            tokio::spawn(agents),
            tokio::spawn(tools::routine::host(hub.clone())),
            tokio::spawn(async { phones.await.unwrap_or_default() }),
        ];
        Self { hub, home, serving }
    }

    /// The hub's tasks hold its lock for as long as the runtime lives, so that file goes.
    pub fn end(self) -> Arc<Home> {
        let home = self.home.clone();
        drop(self);
        std::fs::remove_file(home.data().join("hub.lock")).unwrap();
        home
    }

    pub fn restart(self) -> Self {
        Self::at(self.end())
    }

    pub fn session(&self, agent: &str) -> SessionId {
        self.hub
            .open_session(agent, &self.home.folder(), None)
            .unwrap()
    }

    pub fn call(&self, session: SessionId, tool: &str, arguments: Value) -> Reply {
        let caller = Caller::new(self.hub.clone(), session);
        let finished = RUNTIME.block_on(tools::run(caller, tool, arguments));
        Reply {
            text: finished.text.to_string(),
            jpeg: finished.picture,
            is_error: finished.outcome.is_error(),
        }
    }

    pub fn converse(&self, agent: &str) -> SessionId {
        let conversation = Conversation {
            agent: agent.into(),
            browser: true,
            ..Conversation::default()
        };
        let new = NewConversation {
            agent_label: "Agent".into(),
            folder: Some(self.home.folder()),
            conversation,
            message: None,
        };
        match self.execute(Command::StartConversation(new)) {
            Response::Session(session) => session,
            other => panic!("no conversation was started: {other:?}"),
        }
    }

    /// Sends a command as the window, and waits until it is carried out.
    pub fn try_execute(&self, command: Command) -> hub::Result<Response> {
        RUNTIME.block_on(self.hub.execute_and_wait(&Actor::Window, command))
    }

    #[track_caller]
    pub fn execute(&self, command: Command) -> Response {
        self.try_execute(command).unwrap()
    }

    #[track_caller]
    pub fn say(&self, session: SessionId, message: &str) {
        self.execute(Command::Session(
            session,
            SessionCommand::Say(message.into()),
        ));
    }

    /// Presses a card's button in the window, once there has been time to read it.
    #[track_caller]
    pub fn press(&self, ask: &Ask, choice: Choice) {
        self.fill_in_and_press(ask, FormInput::default(), choice);
    }

    #[track_caller]
    pub fn fill_in_and_press(&self, ask: &Ask, input: FormInput, choice: Choice) {
        std::thread::sleep(TIME_TO_READ.saturating_sub(ask.raised.elapsed()));
        let press = CardPress {
            input,
            ..CardPress::plain(ask.id, choice)
        };
        self.execute(Command::Answer(press));
    }

    /// Says it, and gives the last step once the turn is over.
    pub fn turn(&self, session: SessionId, message: &str) -> Step {
        self.say(session, message);
        self.end_of_turn(session)
    }

    pub fn end_of_turn(&self, session: SessionId) -> Step {
        wait_until("the turn ends", || {
            !self.hub.snapshot().session(session).unwrap().is_busy
        });
        self.steps(session).pop().unwrap()
    }

    pub fn steps(&self, session: SessionId) -> Vec<Step> {
        RUNTIME.block_on(self.hub.steps(session, 0..=u32::MAX))
    }

    pub fn ask(&self) -> Ask {
        until("an ask is raised", || self.hub.snapshot().asks.pop())
    }
}

impl Drop for Inside {
    fn drop(&mut self) {
        self.hub.quitting.cancel();
        RUNTIME.block_on(futures::future::join_all(self.serving.drain(..)));
        RUNTIME.block_on(self.hub.close());
    }
}
