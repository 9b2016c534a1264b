//! Real input events. A button or key is pressed for an agent only with the guard's [`Permit`].

mod us_keyboard;

use errand_platform::screen::{self, Window};
use errand_platform::{SYSTEM, System};

use crate::browser::action::aim::Point;
use crate::browser::cdp::Command;
use crate::browser::cdp::input::{
    DispatchKeyEvent, DispatchMouseEvent, KeyEventKind, MouseButton, MouseEventKind,
};
use crate::browser::{Button, Error, Result, Tab};
use crate::guard::press::{Permit, Receiver};
use crate::keys::{self, Key, Shortcut};

/// Events are sent this many at a time, without waiting for each.
const BURST: usize = 64;

impl Tab {
    pub(in crate::browser) fn permit(&self, receiver: &Receiver) -> Result<Permit> {
        let mut policy = self.shared.session.policy.lock();
        let permit = policy.judge(receiver)?;
        policy
            .allowed_once
            .retain(|allowed| Some(allowed) != permit.spends());
        Ok(permit)
    }

    pub(in crate::browser) async fn move_pointer(&self, to: Point) -> Result<()> {
        self.post([moved(to, None, 0)]).await
    }

    pub(in crate::browser) async fn click(
        &self,
        _: &Permit,
        at: Point,
        button: Button,
        count: i64,
        held: &[Key],
    ) -> Result<()> {
        self.keep_window_focus();
        let modifiers = modifier_bits(held);
        let presses = (1..=count).flat_map(|count| {
            [true, false].map(|down| pressed(at, button, down, count, modifiers))
        });
        self.post([moved(at, None, modifiers)].into_iter().chain(presses))
            .await
    }

    pub(in crate::browser) async fn hold_button(&self, _: &Permit, at: Point) -> Result<()> {
        self.keep_window_focus();
        self.post([moved(at, None, 0), pressed(at, Button::Left, true, 1, 0)])
            .await
    }

    pub(in crate::browser) async fn press(&self, _: &Permit, shortcut: &Shortcut) -> Result<()> {
        self.post(key_events(shortcut)).await
    }

    /// Keys that only edit, for a field or list that has the focus. The script in the page holds them back from
    /// anything else.
    pub(in crate::browser) async fn edit_with(
        &self,
        keys: impl IntoIterator<Item = Shortcut>,
    ) -> Result<()> {
        self.post(
            keys.into_iter()
                .filter(|shortcut| shortcut.key != Key::Enter || shortcut.held == [Key::Shift])
                .flat_map(|shortcut| key_events(&shortcut)),
        )
        .await
    }

    /// Chromium activates its window at every press of a button, and has no switch against that.
    pub(in crate::browser) fn keep_window_focus(&self) {
        if self.shared.chromium.launch.show_window {
            let is_browser = |window: &Window| {
                ["chrom", "edge"]
                    .iter()
                    .any(|name| window.program.to_lowercase().contains(name))
            };
            screen::keep_focus_from(is_browser, std::time::Duration::from_millis(500));
        }
    }

    /// A pop-up that opens, or a tab that closes, in answer to the input shows that it arrived.
    pub(in crate::browser) async fn post<C: Command>(
        &self,
        events: impl IntoIterator<Item = C>,
    ) -> Result<()> {
        let mut events = events
            .into_iter()
            .collect::<Vec<_>>()
            .into_iter()
            .peekable();
        while events.peek().is_some() {
            self.obstacle().map_or(Ok(()), Err)?;
            let sent: Vec<_> = events
                .by_ref()
                .take(BURST)
                .map(|event| self.channel.call(event))
                .collect();
            match self.race(futures::future::try_join_all(sent)).await {
                Err(Error::Dialog(_) | Error::TabClosed | Error::PageChanged)
                    if events.peek().is_none() => {}
                outcome => drop(outcome?),
            }
        }
        Ok(())
    }
}

pub fn moved(to: Point, held: Option<Button>, modifiers: i64) -> DispatchMouseEvent {
    let (button, buttons) = held.map(protocol_button).unzip();
    DispatchMouseEvent {
        kind: MouseEventKind::Moved,
        x: to.x,
        y: to.y,
        modifiers: Some(modifiers),
        button,
        buttons,
        force: held.map(|_| 0.5),
        ..DispatchMouseEvent::default()
    }
}

pub fn pressed(
    at: Point,
    button: Button,
    down: bool,
    count: i64,
    modifiers: i64,
) -> DispatchMouseEvent {
    let mut event = moved(at, Some(button), modifiers);
    event.kind = if down {
        MouseEventKind::Pressed
    } else {
        MouseEventKind::Released
    };
    if !down {
        (event.buttons, event.force) = (Some(0), None);
    }
    event.click_count = Some(count);
    event
}

pub fn wheel(at: Point, right: f64, down: f64) -> DispatchMouseEvent {
    DispatchMouseEvent {
        kind: MouseEventKind::Wheel,
        x: at.x,
        y: at.y,
        delta_x: Some(right),
        delta_y: Some(down),
        ..DispatchMouseEvent::default()
    }
}

fn protocol_button(button: Button) -> (MouseButton, i64) {
    match button {
        Button::Left => (MouseButton::Left, 1),
        Button::Right => (MouseButton::Right, 2),
        Button::Middle => (MouseButton::Middle, 4),
    }
}

pub fn modifier_bits(held: &[Key]) -> i64 {
    let bits = [
        (Key::Alt, 1),
        (Key::Control, 2),
        (Key::Meta, 4),
        (Key::Shift, 8),
    ];
    bits.into_iter()
        .filter(|(key, _)| held.contains(key))
        .map(|(_, bit)| bit)
        .sum()
}

fn key_events(Shortcut { held, key }: &Shortcut) -> Vec<DispatchKeyEvent> {
    let downs = (0..held.len()).map(|place| key_event(held[place], true, &held[..=place]));
    let ups = (0..held.len())
        .rev()
        .map(|place| key_event(held[place], false, &held[..place]));
    downs
        .chain([key_event(*key, true, held), key_event(*key, false, held)])
        .chain(ups)
        .collect()
}

pub fn key_event(key: Key, down: bool, held: &[Key]) -> DispatchKeyEvent {
    let key = match key {
        Key::Character(letter) if held.contains(&Key::Shift) => {
            Key::Character(letter.to_ascii_uppercase())
        }
        Key::Space => Key::Character(' '),
        other => other,
    };
    let name = keys::name(key);
    let physical = us_keyboard::physical_key(key);
    let is_command = held.contains(&Key::Control) || held.contains(&Key::Meta);
    let text = match key {
        _ if !down || is_command || held.contains(&Key::Alt) => None,
        Key::Character(_) => Some(name.clone()),
        Key::Enter => Some("\r".into()),
        _ => None,
    };
    let kind = match (down, &text) {
        (false, _) => KeyEventKind::KeyUp,
        (true, Some(_)) => KeyEventKind::KeyDown,
        (true, None) => KeyEventKind::RawKeyDown,
    };
    let mut modifiers = modifier_bits(held);
    if matches!(key, Key::Character(character) if us_keyboard::needs_shift(character)) {
        modifiers |= modifier_bits(&[Key::Shift]);
    }
    let command = editing_command(&name)
        .filter(|_| down && is_command && (SYSTEM == System::MacOs || held.contains(&Key::Meta)));
    DispatchKeyEvent {
        kind,
        modifiers,
        unmodified_text: text.clone(),
        text,
        windows_virtual_key_code: physical.as_ref().map(|physical| physical.key_code),
        code: physical.map(|physical| physical.code),
        key: name,
        commands: Vec::from_iter(command),
    }
}

/// On macOS these come from the menu bar, which a driven browser lacks. Elsewhere this makes Meta work as Control.
fn editing_command(key: &str) -> Option<&'static str> {
    let commands = [
        ("a", "selectAll"),
        ("c", "copy"),
        ("x", "cut"),
        ("v", "paste"),
        ("z", "undo"),
        ("Z", "redo"),
    ];
    commands
        .into_iter()
        .find(|(letter, _)| *letter == key)
        .map(|(_, command)| command)
}
