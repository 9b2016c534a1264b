//! The icon in the menu bar or tray, and its menu.

use errand_platform::{SYSTEM, System};
use tray_icon::menu::{Menu, MenuEvent, MenuItem, PredefinedMenuItem, Submenu};
use tray_icon::{Icon, TrayIcon, TrayIconBuilder};

use super::asks::menu_choices;
use crate::hub::{Ask, AskId, Choice, Snapshot};

pub const IN_USE: &str = if matches!(SYSTEM, System::MacOs) {
    "Agent using your Mac"
} else {
    "Agent using your computer"
};
pub const APP_ICON: &[u8] = include_bytes!("../../resources/icons/app.png");
const ACTIVE_ICON: &[u8] = include_bytes!("../../resources/icons/active.png");
const TEMPLATE_ICON: &[u8] = include_bytes!("../../resources/icons/template.png");

const ASKS_SHOWN: usize = 8;

/// As JSON, it is its menu item's id.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Command {
    Show,
    ShowAsk(Option<u64>),
    Answer(u64, Choice),
    Stop,
    Quit,
}

/// Its items change in place, since replacing a menu that is open can crash.
pub struct Tray {
    icon: TrayIcon,
    menu: Menu,
    asks: Vec<(AskId, Submenu)>,
    status: MenuItem,
    stop: MenuItem,
    in_use: bool,
}

impl Tray {
    /// Call it once, on the main thread, with the event loop running.
    pub fn new(commands: impl Fn(Command) + Send + Sync + 'static) -> Option<Self> {
        let (status, stop) = (
            item(Command::ShowAsk(None), ""),
            item(Command::Stop, "Stop"),
        );
        let (show, quit, line) = (
            item(Command::Show, "Open Errand"),
            item(Command::Quit, "Quit Errand"),
            PredefinedMenuItem::separator,
        );
        let menu = Menu::with_items(&[&status, &line(), &show, &stop, &line(), &quit]).ok()?;
        MenuEvent::set_event_handler(Some(std::sync::Arc::new(move |event: MenuEvent| {
            serde_json::from_str(&event.id.0)
                .into_iter()
                .for_each(&commands);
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
            status,
            stop,
            in_use: false,
        };
        tray.show_use();
        Some(tray)
    }

    pub fn update(&mut self, snapshot: &Snapshot, stop_key: &str) {
        let (in_use, waiting) = (snapshot.has_computer.is_some(), snapshot.asks.len());
        let status = match (
            waiting,
            snapshot
                .sessions
                .iter()
                .filter(|session| session.is_live)
                .count(),
        ) {
            (0, _) if in_use => IN_USE.into(),
            (0, 0) => "No agent is connected".into(),
            (0, 1) => "1 agent is connected".into(),
            (0, agents) => format!("{agents} agents are connected"),
            (1, _) => "An agent is waiting for you…".into(),
            _ => format!("{waiting} asks are waiting for you…"),
        };
        for (item, label) in [
            (&self.status, status),
            (&self.stop, format!("Stop ({stop_key})")),
        ] {
            if item.text() != label {
                item.set_text(label);
            }
        }
        if self.status.is_enabled() != (waiting > 0) {
            self.status.set_enabled(waiting > 0);
        }
        self.list_asks(snapshot);
        if std::mem::replace(&mut self.in_use, in_use) != in_use {
            self.show_use();
        }
    }

    fn list_asks(&mut self, snapshot: &Snapshot) {
        for (_, settled) in self
            .asks
            .extract_if(.., |(id, _)| snapshot.asks.iter().all(|ask| ask.id != *id))
        {
            let _ = self.menu.remove(&settled);
        }
        for ask in snapshot.asks.iter().take(ASKS_SHOWN) {
            if self.asks.iter().all(|(id, _)| *id != ask.id) {
                let entry = submenu(ask, snapshot);
                let _ = self.menu.insert(&entry, 1 + self.asks.len());
                self.asks.push((ask.id, entry));
            }
        }
    }

    /// The pill and the window say the same, so a tray that refuses a change is no failure.
    fn show_use(&self) {
        let is_template = SYSTEM == System::MacOs && !self.in_use;
        let picture = [APP_ICON, ACTIVE_ICON, TEMPLATE_ICON][if is_template {
            2
        } else {
            usize::from(self.in_use)
        }];
        let _ = decode(picture)
            .map(|icon| errand_platform::set_tray_icon(&self.icon, icon, is_template));
        let _ = self
            .icon
            .set_tooltip(Some(if self.in_use { IN_USE } else { "Errand" }));
        self.icon.set_title(Some(match (self.in_use, SYSTEM) {
            (true, _) => IN_USE,
            (false, System::MacOs) => "",
            (false, _) => "Errand",
        }));
    }
}

fn item(command: Command, label: &str) -> MenuItem {
    MenuItem::with_id(serde_json::json!(command).to_string(), label, true, None)
}

fn submenu(ask: &Ask, snapshot: &Snapshot) -> Submenu {
    let (card, agent) = (
        ask.question.card(false),
        ask.session
            .and_then(|id| snapshot.session(id))
            .map_or("A command", |session| &session.record.agent),
    );
    // A single ampersand would mark a shortcut.
    let entry = Submenu::new(format!("{} ({agent})", card.title).replace('&', "&&"), true);
    let answers =
        menu_choices(&card).map(|(label, choice)| item(Command::Answer(ask.id.0, *choice), label));
    let _ = [item(Command::ShowAsk(Some(ask.id.0)), "Show…")]
        .into_iter()
        .chain(answers)
        .try_for_each(|item| entry.append(&item));
    entry
}

fn decode(png: &[u8]) -> Option<Icon> {
    let image = image::load_from_memory(png).ok()?.into_rgba8();
    Icon::from_rgba(image.to_vec(), image.width(), image.height()).ok()
}
