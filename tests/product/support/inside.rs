use std::sync::Arc;

use errand::hub::{Ask, Hub, SessionId, Step};
use errand::store::conversation::Conversation;
use errand::tools::{self, Caller};
use serde_json::Value;
use tokio::task::JoinHandle;

use super::{Home, OFFLINE, RUNTIME, Reply, until, wait_until};

/// A whole hub in this process, so that the test can stand where a face would.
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
        let (data, _runtime) = (
            errand::store::Home::at(&home.data()).unwrap(),
            RUNTIME.enter(),
        );
        let hub = Hub::open(data.clone(), data.lock().unwrap().unwrap()).unwrap();
        hub.announce_window();
        let (server, quitting) = (
            errand::mcp::Server::bind(hub.clone()).unwrap(),
            hub.quitting.clone(),
        );
        let phones = quitting.run_until_cancelled_owned(errand::phone::serve(hub.clone()));
        let serving = vec![
            tokio::spawn(server.run(false)),
            tokio::spawn(errand::agent::host(
                hub.clone(),
                env!("CARGO_BIN_EXE_errand").into(),
            )),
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
        let caller = Caller {
            hub: self.hub.clone(),
            session,
            elicitations: None,
            cancelled: Default::default(),
            wants_data: false,
        };
        let finished = RUNTIME.block_on(tools::run(caller, tool, arguments));
        Reply {
            text: finished.text.to_string(),
            jpeg: finished.picture,
            is_error: finished.is_error,
        }
    }

    pub fn converse(&self, agent: &str) -> SessionId {
        let conversation = Conversation {
            agent: agent.into(),
            browser: true,
            ..Conversation::default()
        };
        self.hub
            .start_conversation("Agent", Some(&self.home.folder()), conversation)
            .unwrap()
    }

    /// Says it, and gives the last step once the turn is over.
    pub fn turn(&self, session: SessionId, message: &str) -> Step {
        self.hub.say(session, message).unwrap();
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
