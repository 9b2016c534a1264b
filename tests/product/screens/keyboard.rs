//! The window, used without the mouse.

use errand::hub::{Choice, TIME_TO_READ, kinds};
use iced::keyboard::key::Named::{self, ArrowDown, Enter, Space, Tab};
use iced_test::Simulator;

use super::Window;

fn tap<Message>(simulator: &mut Simulator<'_, Message>, keys: &[Named]) {
    for key in keys {
        simulator.tap_key(*key);
    }
}

#[test]
fn tab_goes_to_the_card_first_and_return_presses_the_button_that_has_the_focus() {
    let mut window = Window::new("");
    let session = window.inside.session("Heron");
    let ask = window
        .inside
        .hub
        .raise(Some(session), kinds::BrowserSwitch.into())
        .unwrap();
    window.shows(&ask.question.card().title);
    std::thread::sleep(TIME_TO_READ);

    window.keys(|keys| tap(keys, &[Enter, Space]));
    assert_eq!(window.inside.hub.open_asks(session).len(), 1);
    window.keys(|keys| tap(keys, &[Tab, Tab, Enter]));
    assert_eq!(
        crate::support::RUNTIME.block_on(ask.ended()),
        Some(Choice::No)
    );
}

#[test]
fn what_is_typed_straight_after_tab_reaches_the_next_field() {
    let mut window = Window::new("");
    for name in ["Settings", "Vault", "Add an entry"] {
        window.click(name);
    }
    window.click_and("entry name", |keys| {
        keys.typewrite("Club");
        keys.tap_key(Tab);
        keys.typewrite("club.example");
        keys.tap_key(Tab);
        keys.typewrite("moss-58");
        tap(keys, &[Tab, Tab, Tab, Space]);
    });
    window.shows("Such as a user name*");
    for typed in ["Club", "club.example"] {
        assert!(window.simulator().find(typed).is_ok(), "{typed}");
    }
}

#[test]
fn a_switch_and_a_picker_take_keys() {
    let mut window = Window::new("");
    window.click("Settings");
    window.click("General");
    window.click_and("general.text_size", |keys| tap(keys, &[Tab, Tab, Space]));
    window.until("notifications are off", |window| {
        !window.inside.hub.settings().unwrap().general.notifications
    });

    window.click("Rules");
    window.click_and("Deny", |keys| {
        // The nine tabs and the three effects come before the tool.
        tap(keys, &[Tab; 13]);
        keys.tap_key(ArrowDown);
    });
    window.click("Add the rule");
    window.until("the rule has a tool", |window| {
        window
            .inside
            .hub
            .settings()
            .unwrap()
            .rule
            .iter()
            .any(|rule| rule.tool.is_some())
    });
}

#[test]
fn a_menu_keeps_the_focus_and_its_items_are_found_by_arrows_and_by_letters() {
    let mut window = Window::new("");
    let session = window.inside.session("Heron");
    window
        .inside
        .call(session, "wait_for_person", serde_json::json!({}));
    window.click("Session menu");
    window.keys(|keys| tap(keys, &[Tab, ArrowDown, Enter]));
    window.click("Stop finding");

    window.click("Session menu");
    window.keys(|keys| {
        keys.typewrite("sites");
        keys.tap_key(Space);
    });
    window.shows("Show the folder");
    window.keys(|keys| {
        keys.typewrite("si");
        keys.tap_key(Enter);
    });
    window.shows("Local addresses that you allowed");
}

#[test]
fn a_return_that_is_held_down_sends_nothing() {
    let mut window = Window::new("");
    window.click("New conversation");
    window.write("message", "Hello");
    let mut held = iced_test::simulator::press_key(Enter, None);
    if let iced::Event::Keyboard(iced::keyboard::Event::KeyPressed { repeat, .. }) = &mut held {
        *repeat = true;
    }
    window.click_and("message", |keys| drop(keys.simulate([held])));
    assert!(window.inside.hub.snapshot().sessions.is_empty());
    window.enter("message", "");
    assert_eq!(window.inside.hub.snapshot().sessions.len(), 1);
}

#[test]
fn a_field_leaves_the_apps_shortcuts_alone_and_return_opens_the_session_that_was_found() {
    let mut window = Window::new("");
    for agent in ["Heron", "Otter"] {
        let session = window.inside.session(agent);
        window
            .inside
            .call(session, "wait_for_person", serde_json::json!({}));
    }
    window.click("Settings");
    let mut stop = iced_test::simulator::press_key(
        iced::keyboard::Key::Character(".".into()),
        Some(".".into()),
    );
    if let iced::Event::Keyboard(iced::keyboard::Event::KeyPressed { modifiers, .. }) = &mut stop {
        *modifiers = iced::keyboard::Modifiers::COMMAND;
    }
    window.click_and("find", |keys| {
        assert_eq!(keys.simulate([stop]), [iced::event::Status::Ignored])
    });

    window.enter("find", "her");
    window.click("Session menu");
    window.click("Rename");
    window.enter("name", "s");
    window.shows("Herons");
}
