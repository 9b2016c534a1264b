//! What the toolkit leaves undone for a menu-bar app. Call these on the main thread.

use objc2_app_kit::{NSWindow, NSWindowCollectionBehavior};

use crate::window::AppEvent;

/// `raw` is the toolkit's id of a window that is open, which is its address.
fn window_of<'a>(raw: u64) -> Option<&'a NSWindow> {
    // SAFETY: winit's window is an NSWindow, and each caller runs inside a call that holds it.
    unsafe { (raw as *const NSWindow).as_ref() }
}

pub fn watch(raw: u64, handle: impl Fn(AppEvent) + 'static) {
    if let Some(window) = window_of(raw) {
        super::app_events::watch(window, Box::new(handle));
    }
}

/// The toolkit's own way to show a window leaves it behind those of the active app.
pub fn raise(raw: u64) {
    let Some(window) = window_of(raw) else { return };
    // The window comes to the Space that the person is in, and does not pull them to its own.
    window.setCollectionBehavior(
        window.collectionBehavior() | NSWindowCollectionBehavior::MoveToActiveSpace,
    );
    if window.isMiniaturized() {
        window.deminiaturize(None);
    }
    window.orderFrontRegardless();
}

pub fn show_inactive(raw: u64) {
    let Some(window) = window_of(raw) else { return };
    window.setCollectionBehavior(
        NSWindowCollectionBehavior::CanJoinAllSpaces
            | NSWindowCollectionBehavior::FullScreenAuxiliary,
    );
    window.setCanHide(false);
    window.orderFrontRegardless();
}

/// The toolkit's menu ends the process at ⌘Q on the spot, with keys perhaps still held.
pub fn remove_app_menu() {
    let empty = tray_icon::menu::Menu::new();
    empty.init_for_nsapp();
    std::mem::forget(empty);
}
