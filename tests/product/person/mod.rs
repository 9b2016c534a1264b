//! What follows from the person's answers. The test stands where the window would.

mod browsers;
mod driving;
mod presses;

use errand::browser::{PersonInput, Status};
use errand::hub::{Ask, BrowserCommand, BrowserId, Choice, Command, SessionId};
use errand::keys::Key;
use serde_json::{Value, json};

use crate::support::{Inside, Reply, Site, until};

/// A hub, and a site that its sessions may open.
struct Scene {
    inside: Inside,
    site: Site,
}

/// One agent's session, as both the agent and the person act on it.
struct Session<'a> {
    inside: &'a Inside,
    site: &'a Site,
    id: SessionId,
}

impl Scene {
    fn new(site: Site, settings: &str) -> Self {
        Self {
            inside: Inside::new(&(site.allowed() + settings)),
            site,
        }
    }

    fn session(&self) -> Session<'_> {
        Session {
            inside: &self.inside,
            site: &self.site,
            id: self.inside.session("agent"),
        }
    }
}

impl Session<'_> {
    fn call(&self, tool: &str, arguments: Value) -> Reply {
        self.inside.call(self.id, tool, arguments)
    }

    fn go(&self, path: &str) -> Reply {
        self.call("browser_open", json!({"url": self.site.url(path)}))
    }

    fn click(&self, name: &str) -> Reply {
        self.call(
            "browser_act",
            json!({"steps": [{"action": "click", "name": name}]}),
        )
    }

    fn wait_for_person(&self) -> Reply {
        self.call("wait_for_person", json!({}))
    }

    fn ask(&self) -> Ask {
        until("an ask is raised", || {
            self.inside.hub.open_asks(self.id).pop()
        })
    }

    fn has_ask(&self) -> bool {
        !self.inside.hub.open_asks(self.id).is_empty()
    }

    /// Presses a button on the newest card, and gives what the agent hears of it.
    fn answer(&self, choice: Choice) -> Reply {
        self.inside.press(&self.ask(), choice);
        self.wait_for_person()
    }

    fn drive(&self, command: BrowserCommand) {
        self.inside
            .execute(Command::Browser(BrowserId::main(self.id), command));
    }

    fn take_over(&self) {
        self.drive(BrowserCommand::TakeOver(None));
    }

    /// Presses Done, and gives what the agent hears of it.
    fn hand_back(&self) -> Reply {
        self.drive(BrowserCommand::HandBack);
        self.wait_for_person()
    }

    fn press(&self, key: Key) {
        for down in [true, false] {
            let input = PersonInput::Key {
                key,
                down,
                modifiers: Vec::new(),
            };
            self.drive(BrowserCommand::Input(input));
        }
    }

    fn type_text(&self, text: &str) {
        for character in text.chars() {
            self.press(Key::Character(character));
        }
    }

    /// This is `None` while the browser is closed.
    fn status(&self) -> Option<Status> {
        Some(self.inside.hub.running(&BrowserId::main(self.id))?.status())
    }

    fn title(&self) -> Option<String> {
        Some(self.status()?.current()?.title.clone())
    }
}
