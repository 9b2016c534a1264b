//! The keyboard's actions. No key goes to a private window, and no text into a secret field.

use errand_platform::input::{Button, Event};
use errand_platform::screen::{Window, Windows};

use super::batch::{BETWEEN_ACTIONS, Batch, without_target};
use super::outline::is_secret;
use super::pointer::Gesture;
use super::privacy::{Privacy, name_of};
use super::session::tree_limits;
use super::{Error, Place, Result, plan};
use crate::keys::{Key, Shortcut};
use crate::locator::Performed;
use crate::wording::Words;

/// The kind of element that has the focus.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Field {
    /// Tab and Enter are known to stay in it.
    MultiLine,
    Other,
}

/// Where a text is going, while it is being typed.
struct Typing {
    /// The window in which it began. Typing ends if the focus leaves that window's app.
    first_window: Window,
    /// The window and the field that were last checked.
    window: Window,
    field: Field,
    focus_may_have_moved: bool,
}

impl Batch<'_> {
    pub fn type_text(&mut self, place: Option<Place>, text: &str) -> Result<Performed> {
        let target = place.map(|place| self.locate(place)).transpose()?;
        if let Some(target) = &target {
            let click = plan::click(target.point, Button::Left, 1, &[]);
            self.post_gesture(&click, Gesture::Instant)?;
            self.sender.wait(BETWEEN_ACTIONS)?;
        }
        let window = self.focused_window()?;
        let mut typing = Typing {
            field: self.check_focused_field(&window)?,
            first_window: window.clone(),
            window,
            focus_may_have_moved: false,
        };
        self.sender.announce_text(text);
        let mut typed = 0;
        for (events, characters) in plan::typing(text) {
            if let Err(cause) = self.type_grapheme(&events, &mut typing) {
                return Err(Error::TypedInPart {
                    characters: typed,
                    cause: Box::new(cause),
                });
            }
            typed += characters;
        }
        let receiver = name_of(Some(&typing.first_window));
        let line = format!("Typed {typed} characters into {receiver}.");
        Ok(match target {
            Some(target) => target.into_performed(Words::same(line)),
            None => without_target(line),
        })
    }

    fn type_grapheme(&mut self, events: &[Event], typing: &mut Typing) -> Result<()> {
        if typing.focus_may_have_moved {
            self.sender.wait(BETWEEN_ACTIONS)?;
            typing.window = self.focused_window()?;
            typing.field = self.check_focused_field(&typing.window)?;
        }
        let mut window_changed = false;
        for event in events {
            self.sender.post(event, || {
                let focused = focused_in_app(&typing.first_window, &self.windows, self.privacy)?;
                window_changed = focused.bounds != typing.window.bounds;
                Ok(())
            })?;
        }
        let is_tab_or_enter = matches!(events.first(), Some(Event::KeyDown(_)));
        typing.focus_may_have_moved =
            window_changed || (is_tab_or_enter && typing.field != Field::MultiLine);
        Ok(())
    }

    pub fn press(&mut self, shortcut: &Shortcut, times: usize) -> Result<Performed> {
        let window = check_focus(&self.windows, self.privacy)?;
        let edits_text = matches!(
            shortcut.key,
            Key::Character(_) | Key::Space | Key::Backspace | Key::Delete
        );
        if edits_text && let Some(window) = &window {
            self.check_focused_field(window)?;
        }
        let events = plan::press(shortcut);
        for _ in 0..times {
            for event in &events {
                self.sender.post(event, || {
                    check_focus(&self.windows, self.privacy)?;
                    Ok(())
                })?;
            }
        }
        let receiver = name_of(window.as_ref());
        Ok(without_target(if times > 1 {
            format!("Pressed {shortcut} {times} times in {receiver}.")
        } else {
            format!("Pressed {shortcut} in {receiver}.")
        }))
    }

    /// Fails if a secret field has the focus.
    fn check_focused_field(&mut self, window: &Window) -> Result<Field> {
        let Ok(reader) = self.session.reader() else {
            return Ok(Field::Other);
        };
        match reader.focused(window, tree_limits()) {
            Some(node) if is_secret(&node) => Err(Error::PasswordField),
            Some(node) if node.is("multi-line") => Ok(Field::MultiLine),
            _ => Ok(Field::Other),
        }
    }
}

/// Fails if a private window has the focus. It is no failure if none has it, since the system's own
/// shortcuts still work then.
fn check_focus(windows: &Windows, privacy: Privacy<'_>) -> Result<Option<Window>> {
    let focused = windows.focused()?;
    if let Some(window) = &focused {
        privacy.check(window)?;
    }
    Ok(focused)
}

/// The window that has the focus, which must belong to the same app as `first`.
fn focused_in_app(first: &Window, windows: &Windows, privacy: Privacy<'_>) -> Result<Window> {
    match windows.focused()? {
        Some(window) if window.is_of_same_app(first) => Ok(window),
        Some(window) if privacy.hides(&window) => {
            Err(Error::FocusMoved("a window that you may not touch".into()))
        }
        other => Err(Error::FocusMoved(name_of(other.as_ref()))),
    }
}
