//! The window, the tray and the stop key. They draw the hub's events and send it commands, and decide nothing.

mod app;
mod asks;
mod composer;
mod events;
mod line;
mod markdown;
mod pictures;
mod pill;
mod self_test;
mod session;
mod settings;
mod shell;
mod sidebar;
mod style;
mod theme;
mod tray;
mod view;
mod welcome;
mod widgets;

use std::sync::Arc;

pub use iced::Error;
use iced::Task;
pub use self_test::self_test;

pub use self::app::{App, Message};
pub use self::theme::settings as toolkit_settings;
use crate::hub::Hub;

/// Runs until the hub quits. Call it on the main thread.
pub fn run(hub: Arc<Hub>, hidden: bool) -> Result<(), Error> {
    errand_platform::prepare_main_thread();
    if hidden && errand_platform::SYSTEM == errand_platform::System::MacOs {
        // There the toolkit brings the app to the front as it starts, window or not.
        errand_platform::screen::keep_focus_from(
            |window| window.pid == Some(std::process::id()),
            std::time::Duration::from_secs(2),
        );
    }
    iced::daemon(
        move || App::new(hub.clone(), hidden),
        App::update,
        App::view,
    )
    .settings(theme::settings())
    .title(App::title)
    .theme(App::theme)
    .subscription(App::subscription)
    .run()
}

/// Runs work on the hub's own runtime, where whatever it starts outlives the window.
fn on_hub<T: Send + 'static, Work: Future<Output = T> + Send + 'static>(
    hub: &Arc<Hub>,
    work: impl FnOnce(Arc<Hub>) -> Work,
) -> Task<T> {
    Task::future(hub.runtime().spawn(work(hub.clone())))
        .then(|done| done.map_or_else(|_| Task::none(), Task::done))
}

/// For what may wait on the disk or the keychain.
fn off_thread<T: Send + 'static>(
    hub: &Arc<Hub>,
    work: impl FnOnce(&Hub) -> T + Send + 'static,
) -> Task<T> {
    on_hub(hub, |hub| async {
        tokio::task::spawn_blocking(move || work(&hub)).await
    })
    .then(|done| done.map_or_else(|_| Task::none(), Task::done))
}

/// A failure as the window shows it.
fn worded<T>(outcome: Result<T, impl ToString>) -> Result<T, String> {
    outcome.map_err(|error| error.to_string())
}

/// Hands a web address or a file to the person's own program for it.
fn open_outside(hub: &Hub, target: impl AsRef<std::ffi::OsStr>) {
    open::that_detached(target)
        .unwrap_or_else(|cause| hub.notify(format!("That could not be opened: {cause}.")));
}

/// An address from outside may name any scheme, and only the web's are opened.
fn open_link(hub: &Hub, address: &str) {
    if crate::markdown::is_on_the_web(address) {
        open_outside(hub, address);
    }
}
