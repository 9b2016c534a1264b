//! The keyboard's actions. Keys go only to the window that the agent means, and no text into a
//! secret field.

use std::time::{Duration, Instant};

use errand_platform::accessibility::{Node, Role, State};
use errand_platform::input::{Button, Event};
use errand_platform::screen::Window;

use super::batch::{BETWEEN_ACTIONS, Batch, without_target};
use super::content::LONGEST_TEXT;
use super::outline::{in_quotes, is_secret};
use super::pointer::Gesture;
use super::privacy::name_of;
use super::session::tree_limits;
use super::{Error, Place, Result, plan, presses};
use crate::keys::{Key, Shortcut};
use crate::locator::Performed;
use crate::wording::Words;

/// An app gets this long to show what was typed.
const TIME_TO_SHOW: Duration = Duration::from_millis(800);
const LONGEST_QUOTED: usize = 200;

/// Where a text is going, while it is being typed.
struct Typing {
    window: Window,
    /// The element that has the focus, if the app tells.
    field: Option<Node>,
    focus_may_have_moved: bool,
    has_changed_field: bool,
}

impl Typing {
    /// Whether Tab and Enter are known to stay in the field.
    fn keeps_keys(&self) -> bool {
        let keeps = |field: &Node| {
            field.is(State::MultiLine) || matches!(field.role, Role::Table | Role::Terminal)
        };
        self.field.as_ref().is_some_and(keeps)
    }
}

impl Batch<'_> {
    pub fn type_text(&mut self, place: Option<Place>, text: &str) -> Result<Performed> {
        if let Some(performed) = self.insert_in_background(place, text)? {
            return Ok(performed);
        }
        let target = place.map(|place| self.locate(place)).transpose()?;
        if let Some(target) = &target {
            self.judge_click(target)?;
            let click = plan::click(target.point, Button::Left, 1, &[]);
            self.post_gesture(&click, Gesture::Instant)?;
            self.sender.wait(BETWEEN_ACTIONS)?;
        }
        let window = self.window_for_keys()?;
        let mut typing = Typing {
            field: self.check_focused_field(&window)?,
            window,
            focus_may_have_moved: false,
            has_changed_field: false,
        };
        let field = typing
            .field
            .clone()
            .filter(|field| matches!(field.role, Role::Textbox | Role::Spinbutton | Role::Text));
        let before = field
            .as_ref()
            .and_then(|field| self.text_of(&typing.window, field));

        self.sender.announce_text(text)?;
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
        self.may_have_opened_window = typing.focus_may_have_moved;

        // Enter may send a text and clear its field, and a paragraph is only a part of its document.
        let has_left = typing.has_changed_field || typing.focus_may_have_moved;
        let reading = match field
            .filter(|field| !has_left && (field.role != Role::Text || !text.contains('\n')))
        {
            Some(field) => self.read_back(&typing.window, &field, before.as_deref(), text)?,
            None => "They were not read back.".into(),
        };
        let window = name_of(Some(&typing.window));
        let shown = in_quotes(self.guards.secrets.redact(text).as_str(), LONGEST_QUOTED);
        let line = Words::apart(
            format!("Typed {typed} characters into {window}. {reading}"),
            format!("Typed \"{shown}\" into {window}."),
        );
        Ok(match target {
            Some(target) => target.performed(line),
            None => Performed {
                line,
                ..Performed::default()
            },
        })
    }

    fn type_grapheme(&mut self, events: &[Event], typing: &mut Typing) -> Result<()> {
        if typing.focus_may_have_moved {
            self.sender.wait(BETWEEN_ACTIONS)?;
            typing.field = self.check_focused_field(&typing.window)?;
            typing.has_changed_field = true;
        }
        let key = match events.first() {
            Some(Event::KeyDown(key)) => Some(*key),
            Some(Event::Type(grapheme)) if grapheme == " " => Some(Key::Space),
            _ => None,
        };
        if let (Some(key), Some(field)) = (key, &typing.field) {
            self.judge_key(key, &typing.window, field)?;
        }
        self.post_keys(events, Some(&typing.window))?;
        typing.focus_may_have_moved =
            matches!(key, Some(Key::Tab | Key::Enter)) && !typing.keeps_keys();
        Ok(())
    }

    pub fn text_of(&mut self, window: &Window, field: &Node) -> Option<String> {
        self.session
            .reader()
            .ok()?
            .text(window, field, LONGEST_TEXT)
    }

    /// Says in a sentence what the field holds. It fails if that is unchanged.
    pub fn read_back(
        &mut self,
        window: &Window,
        field: &Node,
        before: Option<&str>,
        typed: &str,
    ) -> Result<String> {
        let typed = typed.replace("\r\n", "\n").replace('\r', "\n");
        let mut changed = Instant::now();
        let mut last = before.map(String::from);
        loop {
            let Some(now) = self.text_of(window, field) else {
                return Ok("The field could not be read back.".into());
            };
            let is_late = changed.elapsed() > TIME_TO_SHOW;
            let is_unchanged = before == Some(&now);
            // A text that replaces itself changes nothing, and only the wait tells that from one not yet shown.
            if now.contains(&typed)
                && (!is_unchanged || (is_late && now == typed) || typed.is_empty())
            {
                return Ok("The field holds them.".into());
            } else if is_late && is_unchanged {
                return Err(Error::NotTaken(self.session.numbers.label(field, window)));
            } else if is_late {
                let now = self.guards.secrets.redact(&now);
                return Ok(format!(
                    "The app changed them: the field holds \"{}\".",
                    in_quotes(now.as_str(), LONGEST_QUOTED)
                ));
            }
            if last.as_ref() != Some(&now) {
                (changed, last) = (Instant::now(), Some(now));
            }
            self.sender.wait(BETWEEN_ACTIONS / 3)?;
        }
    }

    pub fn press(&mut self, shortcut: &Shortcut, times: usize) -> Result<Performed> {
        // The system's own shortcuts still work while no window has the focus.
        let window = match self.window_for_keys() {
            Err(Error::NoFocus) => None,
            window => Some(window?),
        };
        let events = plan::press(shortcut);
        for round in 0..times {
            let acts = matches!(shortcut.key, Key::Enter | Key::Space);
            let edits = matches!(
                shortcut.key,
                Key::Character(_) | Key::Space | Key::Backspace | Key::Delete
            );
            if let Some(window) = window.as_ref().filter(|_| acts || (edits && round == 0)) {
                let field = self.focused_field(window);
                if edits && field.as_ref().is_some_and(is_secret) {
                    return Err(Error::PasswordField);
                }
                field.map_or(Ok(()), |field| self.judge_key(shortcut.key, window, &field))?;
            }
            self.post_keys(&events, window.as_ref())?;
        }
        self.may_have_opened_window = true;
        let receiver = name_of(window.as_ref());
        Ok(without_target(if times > 1 {
            format!("Pressed {shortcut} {times} times in {receiver}.")
        } else {
            format!("Pressed {shortcut} in {receiver}.")
        }))
    }

    /// The focus is checked before each key, since a dialog or the person may take it at any time.
    fn post_keys(&mut self, events: &[Event], meant: Option<&Window>) -> Result<()> {
        let (windows, privacy) = (&self.windows, self.privacy);
        for event in events {
            self.sender.post(event, || match windows.focused()? {
                focused
                    if focused.as_ref().map(|window| window.id)
                        == meant.map(|window| window.id) =>
                {
                    Ok(())
                }
                Some(other) if privacy.hides(&other) => Err(Error::FocusMoved(
                    "a window that agents may not touch".into(),
                )),
                other => Err(Error::FocusMoved(name_of(other.as_ref()))),
            })?;
        }
        Ok(())
    }

    /// Enter and Space press a button as a click does, and Enter sends a field's form.
    fn judge_key(&mut self, key: Key, window: &Window, field: &Node) -> Result<()> {
        let is_button = matches!(field.role, Role::Button | Role::Link | Role::MenuItem);
        let is_one_line = matches!(
            field.role,
            Role::Textbox | Role::Password | Role::Spinbutton
        ) && !field.is(State::MultiLine);
        let presses = match key {
            Key::Enter => is_button || is_one_line,
            Key::Space => is_button,
            _ => false,
        };
        match presses.then(|| self.session.tree_of(window)) {
            Some(Ok(tree)) => {
                presses::judge(&self.guards.policy, &tree, window, field, key == Key::Enter)
            }
            _ => Ok(()),
        }
    }

    fn focused_field(&mut self, window: &Window) -> Option<Node> {
        self.session
            .reader()
            .ok()?
            .focused(window, tree_limits(false))
    }

    /// Fails if a secret field has the focus.
    fn check_focused_field(&mut self, window: &Window) -> Result<Option<Node>> {
        match self.focused_field(window) {
            Some(node) if is_secret(&node) => Err(Error::PasswordField),
            field => Ok(field),
        }
    }
}
