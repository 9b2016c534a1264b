//! The app on a real Wayland compositor, with a mock of the desktop's portal on a private bus.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use serde_json::json;
use zbus::blocking::{Connection, MessageIterator};
use zbus::message::{Message, Type};
use zbus::zvariant::{ObjectPath, OwnedObjectPath, OwnedValue, Value};

use super::screen::Screen;
use crate::support::{Client, Site, until, wait_until};

const PATH: &str = "/org/freedesktop/portal/desktop";
const SHORTCUTS: &str = "org.freedesktop.portal.GlobalShortcuts";

type Options = HashMap<String, OwnedValue>;

/// Like xdg-desktop-portal 1.22, it serves only an app that has registered under the name of a
/// desktop entry, and lets a session bind once.
#[derive(Clone)]
struct Portal {
    bus: Connection,
    applications: PathBuf,
    state: Arc<Mutex<State>>,
}

#[derive(Default)]
struct State {
    registered: Vec<String>,
    sessions: Vec<String>,
    bound: Vec<Bound>,
}

#[derive(Clone)]
struct Bound {
    client: String,
    session: OwnedObjectPath,
    id: String,
    trigger: String,
}

fn text(options: &Options, name: &str) -> String {
    options[name].downcast_ref::<String>().unwrap()
}

impl Portal {
    fn start(screen: &Screen) -> Self {
        let address = screen.variable("DBUS_SESSION_BUS_ADDRESS");
        let builder = zbus::blocking::connection::Builder::address(address).unwrap();
        let portal = Self {
            bus: builder.build().unwrap(),
            applications: PathBuf::from(screen.variable("XDG_DATA_HOME")).join("applications"),
            state: Arc::default(),
        };
        let messages = MessageIterator::from(&portal.bus);
        let name = ("org.freedesktop.portal.Desktop", 0_u32);
        let bus = Some("org.freedesktop.DBus");
        portal
            .bus
            .call_method(bus, "/", bus, "RequestName", &name)
            .unwrap();
        let serving = portal.clone();
        std::thread::spawn(move || {
            let calls = messages.map_while(Result::ok);
            for call in calls.filter(|message| message.message_type() == Type::MethodCall) {
                if let Err(cause) = serving.answer(&call) {
                    let name = "org.freedesktop.portal.Error.NotAllowed";
                    let _ = serving.bus.reply_error(&call.header(), name, &cause);
                }
            }
        });
        portal
    }

    fn answer(&self, call: &Message) -> Result<(), &'static str> {
        let header = call.header();
        let client = header.sender().unwrap().to_string();
        let folder = client[1..].replace('.', "_");
        let mut state = self.state.lock().unwrap();
        let (options, results) = match header.member().unwrap().as_str() {
            "Register" => {
                let (id, _): (String, Options) = call.body().deserialize().unwrap();
                if !id.contains('.') || !self.applications.join(id + ".desktop").exists() {
                    return Err("App info not found");
                }
                state.registered.push(client);
                return self.bus.reply(&header, &()).or(Err("gone"));
            }
            "Get" => return self.bus.reply(&header, &Value::from(1_u32)).or(Err("gone")),
            "CreateSession" if !state.registered.contains(&client) => {
                return Err("An app id is required");
            }
            "CreateSession" => {
                let options: Options = call.body().deserialize().unwrap();
                let token = text(&options, "session_handle_token");
                let session = format!("{PATH}/session/{folder}/{token}");
                state.sessions.push(session.clone());
                (options, ("session_handle", Value::from(session)))
            }
            "BindShortcuts" => {
                let (session, shortcuts, _, options): (
                    OwnedObjectPath,
                    Vec<(String, Options)>,
                    String,
                    Options,
                ) = call.body().deserialize().unwrap();
                let unbound = state
                    .sessions
                    .iter()
                    .position(|known| known == session.as_str());
                state.sessions.remove(unbound.ok_or("Invalid session")?);
                let (id, wishes) = &shortcuts[0];
                let described = HashMap::from([
                    ("description", Value::from(text(wishes, "description"))),
                    ("trigger_description", Value::from("Press <Super>F9")),
                ]);
                state.bound.push(Bound {
                    client: client.clone(),
                    session,
                    id: id.clone(),
                    trigger: text(wishes, "preferred_trigger"),
                });
                (
                    options,
                    ("shortcuts", Value::from(vec![(id.clone(), described)])),
                )
            }
            _ => return Err("No such method"),
        };
        let request = format!("{PATH}/request/{folder}/{}", text(&options, "handle_token"));
        let request = ObjectPath::try_from(request).unwrap();
        self.bus.reply(&header, &request).unwrap();
        let response = (0_u32, HashMap::from([results]));
        let interface = "org.freedesktop.portal.Request";
        self.bus
            .emit_signal(Some(client), &request, interface, "Response", &response)
            .or(Err("gone"))
    }

    fn binding(&self, index: usize) -> Bound {
        until("a key is bound", || {
            self.state.lock().unwrap().bound.get(index).cloned()
        })
    }

    fn press(&self, key: Bound) {
        let press = (key.session, key.id, 0_u64, Options::new());
        self.bus
            .emit_signal(Some(key.client), PATH, SHORTCUTS, "Activated", &press)
            .unwrap();
    }

    fn is_connected(&self, key: &Bound) -> bool {
        let bus = Some("org.freedesktop.DBus");
        let reply = self
            .bus
            .call_method(bus, "/", bus, "NameHasOwner", &key.client);
        reply.unwrap().body().deserialize().unwrap()
    }
}

#[test]
fn on_wayland_the_stop_key_comes_through_the_portal() {
    let mut screen = Screen::new("1280x800");
    let folder = PathBuf::from(screen.variable("HOME"));
    screen.set_variable("XDG_DATA_HOME", folder.to_str().unwrap());
    let _compositor = screen.start(
        "weston",
        &[
            "--backend=x11-backend.so",
            "--use-pixman",
            // The usual shell scales a window as it opens, and Weston 10 can crash in that.
            "--shell=kiosk-shell.so",
            "--socket=wayland-9",
        ],
    );
    wait_until("the compositor listens", || {
        folder.join("wayland-9").exists()
    });
    screen.set_variable("WAYLAND_DISPLAY", "wayland-9");
    let portal = Portal::start(&screen);

    let site = Site::of(&[("/", "Otters")]);
    let home = screen.home(&site.allowed());
    home.start(&[]);
    let agent = home.agent(Client::default());
    agent.open(&site.url("/")).says("Otters");
    let first = portal.binding(0);
    assert_eq!(first.trigger, "CTRL+ALT+SHIFT+q");

    home.write_settings(&(site.allowed() + "computer.stop_key = 'Super+Period'"));
    let second = portal.binding(1);
    assert_eq!(second.trigger, "LOGO+period");
    wait_until("the first key is let go", || !portal.is_connected(&first));

    agent.look().says("Otters");
    portal.press(second);
    let refusal = until("the agent is stopped", || {
        Some(agent.call("browser_look", json!({}))).filter(|reply| reply.is_error)
    });
    refusal.fails("stopped you");
}
