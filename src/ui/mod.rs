//! The window, the tray and the stop key. They draw the hub's state and send it commands, and
//! decide nothing.
//!
//! - `app` is the window's frame. It holds the current screen and hands each message to its part.
//! - `session`, `settings` and `welcome` are the screens. `asks` and `composer` show below them.
//! - `system` is what lives outside the window: the tray, the pill, the stop key and notifications.
//! - `design` has the colours, styles and widgets that all of these are made of.
//! - `commands` is the one way in which any of them changes the hub.

mod app;
mod asks;
mod commands;
mod composer;
mod design;
mod markdown;
mod pictures;
mod routines;
mod self_test;
mod session;
mod settings;
mod system;
mod tasks;
mod welcome;

use std::sync::Arc;
use std::time::Duration;

use errand_platform::{SYSTEM, System};
pub use iced::Error;

pub use self::app::{App, Message};
pub use self::design::theme::settings as toolkit_settings;
pub use self::self_test::self_test;
use crate::hub::Hub;

/// Runs until the hub quits. Call it on the main thread.
pub fn run(hub: Arc<Hub>, hidden: bool) -> Result<(), Error> {
    errand_platform::prepare_main_thread();
    if hidden && SYSTEM == System::MacOs {
        // On macOS the toolkit brings the app to the front as it starts, even without a window.
        errand_platform::screen::keep_focus_from(
            |window| window.pid == Some(std::process::id()),
            Duration::from_secs(2),
        );
    }

    let start = move || App::new(hub.clone(), hidden);
    iced::daemon(start, App::update, App::view)
        .settings(toolkit_settings())
        .title(App::title)
        .theme(App::theme)
        .scale_factor(App::scale_factor)
        .subscription(App::subscription)
        .run()
}
