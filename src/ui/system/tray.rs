//! The icon in the menu bar or tray, and its menu.

use std::path::Path;
use std::sync::Arc;

use errand_platform::{SYSTEM, System};
use tray_icon::menu::{Menu, MenuEvent, MenuItem, PredefinedMenuItem, Submenu};
use tray_icon::{Icon, TrayIcon, TrayIconBuilder};

use super::{APP_ICON, IN_USE, stop_key_name};
use crate::hub::{
    Ask, AskId, CardPress, Choice, Command, Hub, SessionCommand, SessionId, SessionView, Snapshot,
};
use crate::ui::commands;

const ACTIVE_ICON: &[u8] = include_bytes!("../../../resources/icons/active.png");
/// macOS tints a template icon to suit the menu bar.
const TEMPLATE_ICON: &[u8] = include_bytes!("../../../resources/icons/template.png");

const ASKS_SHOWN: usize = 8;
const STOPPED_SHOWN: usize = 8;

/// Its items change in place, since replacing a menu that is open can crash.
pub struct Tray {
    icon: TrayIcon,
    menu: Menu,
    asks: Vec<(AskId, Submenu)>,
    stopped: Vec<(SessionId, Submenu)>,
    status: MenuItem,
    stop: MenuItem,
    is_in_use: bool,
}

/// What a menu item does. A click brings only the item's id, so the id is this value as JSON.
#[derive(Debug, Clone, Copy, serde::Serialize, serde::Deserialize)]
enum MenuAction {
    Show,
    ShowAsk(Option<u64>),
    Answer(u64, Choice),
    Stop,
    LetGoOn(SessionId),
    Quit,
}

impl MenuAction {
    fn item(self, label: &str) -> MenuItem {
        MenuItem::with_id(serde_json::json!(self).to_string(), label, true, None)
    }

    fn command(self) -> Command {
        match self {
            Self::Show => Command::ShowWindow,
            Self::ShowAsk(ask) => Command::ShowAsk(ask.map(AskId)),
            Self::Answer(ask, choice) => Command::Answer(CardPress::plain(AskId(ask), choice)),
            Self::Stop => Command::Stop,
            Self::LetGoOn(id) => Command::Session(id, SessionCommand::LetGoOn),
            Self::Quit => Command::Quit,
        }
    }
}

impl Tray {
    /// Call it once, on the main thread, with the event loop running.
    pub fn new(hub: Arc<Hub>) -> Option<Self> {
        let status = MenuAction::ShowAsk(None).item("");
        let stop = MenuAction::Stop.item("Stop");
        let menu = Menu::with_items(&[
            &status,
            &PredefinedMenuItem::separator(),
            &MenuAction::Show.item("Open Errand"),
            &stop,
            &PredefinedMenuItem::separator(),
            &MenuAction::Quit.item("Quit Errand"),
        ])
        .ok()?;
        MenuEvent::set_event_handler(Some(Arc::new(move |event: MenuEvent| {
            if let Ok(action) = serde_json::from_str::<MenuAction>(&event.id.0) {
                commands::send_from_tray(&hub, action.command());
            }
        })));

        let icon = TrayIconBuilder::new()
            .with_id("errand")
            .with_menu(Box::new(menu.clone()))
            .with_icon(decode(APP_ICON)?)
            .build()
            .ok()?;
        let tray = Self {
            icon,
            menu,
            asks: Vec::new(),
            stopped: Vec::new(),
            status,
            stop,
            is_in_use: false,
        };
        tray.draw_icon();
        Some(tray)
    }

    pub fn sync(&mut self, snapshot: &Snapshot) {
        set_label(&self.status, status_line(snapshot));
        set_label(&self.stop, format!("Stop ({})", stop_key_name(snapshot)));
        let has_asks = !snapshot.asks.is_empty();
        if self.status.is_enabled() != has_asks {
            self.status.set_enabled(has_asks);
        }
        self.list_asks(snapshot);
        self.list_stopped(snapshot);

        let is_in_use = snapshot.has_computer.is_some();
        if self.is_in_use != is_in_use {
            self.is_in_use = is_in_use;
            self.draw_icon();
        }
    }

    fn list_asks(&mut self, snapshot: &Snapshot) {
        let is_open = |id: AskId| snapshot.asks.iter().any(|ask| ask.id == id);
        for (_, settled) in self.asks.extract_if(.., |(id, _)| !is_open(*id)) {
            let _ = self.menu.remove(&settled);
        }

        for ask in snapshot.asks.iter().take(ASKS_SHOWN) {
            if self.asks.iter().any(|(listed, _)| *listed == ask.id) {
                continue;
            }
            let submenu = ask_submenu(ask, snapshot);
            // The asks follow the status line.
            let _ = self.menu.insert(&submenu, 1 + self.asks.len());
            self.asks.push((ask.id, submenu));
        }
    }

    fn list_stopped(&mut self, snapshot: &Snapshot) {
        let wanted: Vec<_> = snapshot
            .sessions
            .iter()
            .filter(|session| session.is_live && snapshot.offers_going_on(session))
            .take(STOPPED_SHOWN)
            .collect();
        let is_wanted = |id: SessionId| wanted.iter().any(|session| session.record.id == id);
        for (_, outdated) in self.stopped.extract_if(.., |(id, _)| !is_wanted(*id)) {
            let _ = self.menu.remove(&outdated);
        }

        for session in wanted {
            let id = session.record.id;
            if self.stopped.iter().any(|(listed, _)| *listed == id) {
                continue;
            }
            let submenu = stopped_submenu(session);
            // The stopped sessions follow the asks.
            let place = 1 + self.asks.len() + self.stopped.len();
            let _ = self.menu.insert(&submenu, place);
            self.stopped.push((id, submenu));
        }
    }

    /// The pill and the window also say that the computer is in use, so a tray that refuses a
    /// change is no failure.
    fn draw_icon(&self) {
        let is_template = SYSTEM == System::MacOs && !self.is_in_use;
        let png = if self.is_in_use {
            ACTIVE_ICON
        } else if is_template {
            TEMPLATE_ICON
        } else {
            APP_ICON
        };
        if let Some(icon) = decode(png) {
            let _ = errand_platform::set_tray_icon(&self.icon, icon, is_template);
        }

        let name = if self.is_in_use { IN_USE } else { "Errand" };
        let _ = self.icon.set_tooltip(Some(name));
        // macOS writes the title into the menu bar, where an idle app shows only its icon.
        self.icon
            .set_title(Some(if is_template { "" } else { name }));
    }
}

fn set_label(item: &MenuItem, label: String) {
    if item.text() != label {
        item.set_text(label);
    }
}

fn status_line(snapshot: &Snapshot) -> String {
    match snapshot.asks.len() {
        0 => {}
        1 => return "An agent is waiting for you…".into(),
        asks => return format!("{asks} asks are waiting for you…"),
    }
    if snapshot.has_computer.is_some() {
        return IN_USE.into();
    }
    let connected = snapshot.sessions.iter().filter(|session| session.is_live);
    match connected
        .clone()
        .filter(|session| session.is_stopped)
        .count()
    {
        0 => {}
        1 => return "1 agent is stopped".into(),
        agents => return format!("{agents} agents are stopped"),
    }
    match connected.count() {
        0 => "No agent is connected".into(),
        1 => "1 agent is connected".into(),
        agents => format!("{agents} agents are connected"),
    }
}

fn ask_submenu(ask: &Ask, snapshot: &Snapshot) -> Submenu {
    let card = ask.question.card();
    let session = ask.session.and_then(|id| snapshot.session(id));
    let agent = session.map_or("A command", |session| &session.record.agent);
    let submenu = titled_submenu(&format!("{} ({agent})", card.title));
    let _ = submenu.append(&MenuAction::ShowAsk(Some(ask.id.0)).item("Show…"));
    for (label, choice) in &card.choices {
        if card.fits_a_menu() && *choice != Choice::TakeOver {
            let _ = submenu.append(&MenuAction::Answer(ask.id.0, *choice).item(label));
        }
    }
    submenu
}

fn stopped_submenu(session: &SessionView) -> Submenu {
    let record = &session.record;
    let mut title = format!("Stopped: {}", session.name());
    if let Some(folder) = record.chosen_folder().and_then(Path::file_name) {
        title += &format!(" ({})", folder.display());
    }
    let submenu = titled_submenu(&title);
    let _ = submenu.append(&MenuAction::LetGoOn(record.id).item("Let it go on"));
    submenu
}

fn titled_submenu(title: &str) -> Submenu {
    // A single ampersand would mark a shortcut.
    Submenu::new(title.replace('&', "&&"), true)
}

fn decode(png: &[u8]) -> Option<Icon> {
    let image = image::load_from_memory(png).ok()?.into_rgba8();
    Icon::from_rgba(image.to_vec(), image.width(), image.height()).ok()
}
