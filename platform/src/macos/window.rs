//! What the toolkit leaves undone for a menu-bar app. Call these on the main thread.

use objc2_app_kit::{NSWindow, NSWindowCollectionBehavior};

/// `raw` is the toolkit's id of a window that is open, which is its address.
pub fn show_inactive(raw: u64) {
    // SAFETY: winit's window is an NSWindow, and the caller runs inside a call that holds it.
    let Some(window) = (unsafe { (raw as *const NSWindow).as_ref() }) else {
        return;
    };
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
