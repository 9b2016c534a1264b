//! What the app shows outside its window: the tray, the pill, the stop key and notifications.
//!
//! The stop key and the tray's Stop reach the hub without passing through the window's event loop,
//! so they work while that is busy.

mod notifications;
pub mod pill;
mod stop_key;
mod tray;

use std::sync::Arc;

use errand_platform::{SYSTEM, System};
use iced::Task;

use self::notifications::Notifications;
use self::pill::Pill;
use self::stop_key::StopKeyHolder;
pub use self::stop_key::stop_key_name;
use self::tray::Tray;
use crate::hub::{Hub, Snapshot};

pub const APP_ICON: &[u8] = include_bytes!("../../../resources/icons/app.png");
/// What the tray, the pill and the window say while an agent has the computer.
pub const IN_USE: &str = match SYSTEM {
    System::MacOs => "Agent using your Mac",
    _ => "Agent using your computer",
};

pub struct SystemUi {
    /// This is `None` on a desktop that has no tray.
    tray: Option<Tray>,
    stop_key: StopKeyHolder,
    pill: Pill,
    notifications: Notifications,
    made_trial_capture: bool,
}

impl SystemUi {
    /// Call it once, on the main thread, with the event loop running.
    pub fn start(hub: &Arc<Hub>) -> Self {
        errand_platform::window::become_an_app();
        Self {
            stop_key: StopKeyHolder::new(hub.clone()),
            tray: Tray::new(hub.clone()),
            pill: Pill::default(),
            notifications: Notifications::default(),
            made_trial_capture: false,
        }
    }

    pub fn tell(&mut self, hub: &Arc<Hub>, snapshot: &Snapshot, news: &str) {
        if snapshot.settings.general.notifications {
            self.notifications.tell(hub, news);
        }
    }

    /// Brings each part in line with the hub's state.
    pub fn sync<Message: Send + 'static>(
        &mut self,
        hub: &Arc<Hub>,
        snapshot: &Snapshot,
        person_drives: bool,
    ) -> Task<Message> {
        self.notifications.sync(hub, snapshot, person_drives);
        self.stop_key.sync(hub, snapshot);
        if let Some(tray) = &mut self.tray {
            tray.sync(snapshot);
        }

        if snapshot.settings.computer.on && !self.made_trial_capture {
            self.made_trial_capture = errand_platform::permission::make_trial_capture();
        }

        let is_in_use = snapshot.has_computer.is_some();
        if is_in_use {
            // The person may have switched keyboard layouts since the last call.
            errand_platform::prepare_main_thread();
        }
        self.pill.set_shown(is_in_use)
    }
}
