//! The icon in the menu bar or tray, and its menu.

use errand_platform::{SYSTEM, System};
use tray_icon::menu::{Menu, MenuEvent, MenuItem, PredefinedMenuItem};
use tray_icon::{Icon, TrayIcon, TrayIconBuilder};

use crate::hub::Snapshot;

pub const IN_USE: &str =
    if matches!(SYSTEM, System::MacOs) { "Agent using your Mac" } else { "Agent using your computer" };
pub const APP_ICON: &[u8] = include_bytes!("../../resources/icons/app.png");
const ACTIVE_ICON: &[u8] = include_bytes!("../../resources/icons/active.png");
const TEMPLATE_ICON: &[u8] = include_bytes!("../../resources/icons/template.png");

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Command {
    Show,
    ShowAsk,
    Stop,
    Quit,
}

/// Its items change in place, since replacing a menu that is open can crash.
pub struct Tray {
    icon: TrayIcon,
    status: MenuItem,
    stop: MenuItem,
    in_use: bool,
}

impl Tray {
    /// Call it once, on the main thread, with the event loop running.
    pub fn new(commands: impl Fn(Command) + Send + Sync + 'static) -> Option<Self> {
        let item = |command: Command, label: &str| MenuItem::with_id(format!("{command:?}"), label, true, None);
        let (status, stop) = (item(Command::ShowAsk, ""), item(Command::Stop, "Stop"));
        let (show, quit, line) =
            (item(Command::Show, "Open Errand"), item(Command::Quit, "Quit Errand"), PredefinedMenuItem::separator);
        let menu = Menu::with_items(&[&status, &line(), &show, &stop, &line(), &quit]).ok()?;
        MenuEvent::set_event_handler(Some(std::sync::Arc::new(move |event: MenuEvent| {
            let all = [Command::Show, Command::ShowAsk, Command::Stop, Command::Quit];
            all.into_iter().filter(|command| event.id == format!("{command:?}")).for_each(&commands);
        })));
        let icon = TrayIconBuilder::new()
            .with_id("errand")
            .with_menu(Box::new(menu))
            .with_icon(decode(APP_ICON)?)
            .build()
            .ok()?;
        let tray = Self { icon, status, stop, in_use: false };
        tray.show_use();
        Some(tray)
    }

    pub fn update(&mut self, snapshot: &Snapshot, stop_key: &str) {
        let (in_use, waiting) = (snapshot.has_computer.is_some(), snapshot.asks.len());
        let status = match (waiting, snapshot.sessions.iter().filter(|session| session.is_live).count()) {
            (0, _) if in_use => IN_USE.into(),
            (0, 0) => "No agent is connected".into(),
            (0, 1) => "1 agent is connected".into(),
            (0, agents) => format!("{agents} agents are connected"),
            (1, _) => "An agent is waiting for you…".into(),
            _ => format!("{waiting} asks are waiting for you…"),
        };
        for (item, label) in [(&self.status, status), (&self.stop, format!("Stop ({stop_key})"))] {
            if item.text() != label {
                item.set_text(label);
            }
        }
        if self.status.is_enabled() != (waiting > 0) {
            self.status.set_enabled(waiting > 0);
        }
        if std::mem::replace(&mut self.in_use, in_use) != in_use {
            self.show_use();
        }
    }

    /// The pill and the window say the same, so a tray that refuses a change is no failure.
    fn show_use(&self) {
        let is_template = SYSTEM == System::MacOs && !self.in_use;
        let picture = [APP_ICON, ACTIVE_ICON, TEMPLATE_ICON][if is_template { 2 } else { usize::from(self.in_use) }];
        let _ = decode(picture).map(|icon| errand_platform::set_tray_icon(&self.icon, icon, is_template));
        let _ = self.icon.set_tooltip(Some(if self.in_use { IN_USE } else { "Errand" }));
        self.icon.set_title(Some(match (self.in_use, SYSTEM) {
            (true, _) => IN_USE,
            (false, System::MacOs) => "",
            (false, _) => "Errand",
        }));
    }
}

fn decode(png: &[u8]) -> Option<Icon> {
    let image = image::load_from_memory(png).ok()?.into_rgba8();
    Icon::from_rgba(image.to_vec(), image.width(), image.height()).ok()
}
