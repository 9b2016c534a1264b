//! Carries out a batch of actions, and says where each really went.

use std::time::{Duration, Instant};

use errand_platform::input::{Button, Event, Point};
use errand_platform::process::find_app;
use errand_platform::screen::{self, Window, Windows};
use tokio_util::sync::CancellationToken;

use super::input_sender::InputSender;
use super::outline::is_secret;
use super::privacy::{Privacy, name_of};
use super::session::tree_limits;
use super::{Error, LeaseToken, Result, ScreenSession, ScrollDirection, plan};
use crate::keys::{Key, Shortcut};

/// The time between two steps, in which the focus follows a click and a menu opens.
const BETWEEN_STEPS: Duration = Duration::from_millis(60);
/// Apps tell a drag from a click, and find where it is, by time as well.
const DRAG_PACE: Duration = Duration::from_millis(12);
const APP_DEADLINE: Duration = Duration::from_secs(10);

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Place {
    Number(u32),
    Pixel(f64, f64),
}

#[derive(Debug, Clone, PartialEq)]
pub enum Action {
    Click {
        place: Place,
        button: Button,
        count: u8,
        held: Vec<Key>,
    },
    Move(Place),
    Drag {
        from: Place,
        to: Place,
        held: Vec<Key>,
    },
    Scroll {
        place: Option<Place>,
        way: ScrollDirection,
        notches: usize,
    },
    /// With a place, that is clicked first.
    Type {
        place: Option<Place>,
        text: String,
    },
    Press {
        shortcut: Shortcut,
        times: usize,
    },
    OpenApp(String),
    Wait(Duration),
}

/// A line for each action that was done, and why the next one was not.
pub struct Report {
    pub lines: Vec<String>,
    pub failure: Option<Error>,
}

struct Run<'a> {
    desk: &'a mut ScreenSession,
    hands: InputSender,
    system: Windows,
    privacy: Privacy<'a>,
}

impl ScreenSession {
    pub fn act(
        &mut self,
        actions: &[Action],
        never_apps: &[String],
        grant: LeaseToken,
        abandoned: CancellationToken,
        deadline: Instant,
    ) -> Report {
        let mut lines = Vec::new();
        let mut all = || {
            let hands = InputSender::new(grant.clone(), abandoned.clone(), deadline)?;
            let mut run = Run {
                desk: self,
                hands,
                system: Windows::new()?,
                privacy: Privacy { never_apps },
            };
            for action in actions {
                run.hands.wait(if lines.is_empty() {
                    Duration::ZERO
                } else {
                    BETWEEN_STEPS
                })?;
                errand_platform::check_computer_use()?;
                if screen::is_locked() {
                    return Err(Error::Locked);
                }
                lines.push(run.perform(action)?);
            }
            Ok(())
        };
        let failure = all().err();
        Report { lines, failure }
    }
}

impl Run<'_> {
    fn perform(&mut self, action: &Action) -> Result<String> {
        Ok(match action {
            Action::Click {
                place,
                button,
                count,
                held,
            } => {
                let (point, what) = self.locate(*place)?;
                let receiver =
                    self.point(&plan::click(point, *button, *count, held), Duration::ZERO)?;
                let verbs = ["Clicked", "Double-clicked", "Triple-clicked"];
                format!(
                    "{} {what} in {receiver}.",
                    if *button == Button::Right {
                        "Right-clicked"
                    } else {
                        verbs[usize::from(*count - 1).min(2)]
                    }
                )
            }
            Action::Move(place) => {
                let (point, what) = self.locate(*place)?;
                format!(
                    "Moved the pointer to {what}, over {}.",
                    self.point(&[Event::Move(point)], Duration::ZERO)?
                )
            }
            Action::Drag { from, to, held } => {
                let ((start, what), (end, goal)) = (self.locate(*from)?, self.locate(*to)?);
                let last = self.receiver_at(end)?;
                format!(
                    "Dragged from {what} in {} to {goal} in {last}.",
                    self.point(&plan::drag(start, end, held), DRAG_PACE)?
                )
            }
            Action::Scroll {
                place,
                way,
                notches,
            } => {
                let point = match place {
                    Some(place) => self.locate(*place)?.0,
                    None => middle(self.keyboard_window()?.bounds),
                };
                format!(
                    "Scrolled {} in {}.",
                    format!("{way:?}").to_lowercase(),
                    self.point(&plan::scroll(point, *way, *notches), Duration::ZERO)?
                )
            }
            Action::Type { place, text } => self.type_text(*place, text)?,
            Action::Press { shortcut, times } => self.press(shortcut, *times)?,
            Action::OpenApp(name) => self.open_app(name)?,
            Action::Wait(time) => self
                .hands
                .wait(*time)
                .map(|()| format!("Waited {} s.", time.as_secs_f64()))?,
        })
    }

    /// A number is looked up afresh, since its window may have moved or changed.
    fn locate(&mut self, place: Place) -> Result<(Point, String)> {
        let number = match place {
            Place::Pixel(x, y) => {
                return Ok((
                    self.desk
                        .projection
                        .ok_or(Error::NoPicture)?
                        .to_desktop(x, y)?,
                    format!("({x}, {y})"),
                ));
            }
            Place::Number(number) => number,
        };
        let front = self.keyboard_window()?;
        let tree = self
            .desk
            .reader()?
            .tree(&front, tree_limits())
            .map_err(|_| Error::StaleNumber(number))?;
        let node = self
            .desk
            .numbers
            .find(number, &tree)
            .ok_or(Error::StaleNumber(number))?;
        let (point, label, windows) = (
            middle(node.bounds),
            self.desk.numbers.label(node),
            self.system.on_screen()?,
        );
        match self.privacy.receiver(&windows, point)? {
            _ if node.is("disabled") => Err(Error::Disabled(label)),
            Some(window) if window.pid == front.pid => Ok((point, label)),
            // Where the system lists no menus, one that lies outside its window seems to be under another.
            _ if node.role == "menuitem"
                || (node.role == "menu" && !front.bounds.contains(point)) =>
            {
                Ok((point, label))
            }
            other => Err(Error::Covered(label, name_of(other))),
        }
    }

    fn receiver_at(&self, point: Point) -> Result<String> {
        Ok(name_of(
            self.privacy.receiver(&self.system.on_screen()?, point)?,
        ))
    }

    /// Posts pointer events, and names the window under the first press.
    fn point(&mut self, events: &[Event], pace: Duration) -> Result<String> {
        let (mut at, mut receiver, mut is_dragging) = (Point::default(), String::new(), false);
        for event in events {
            if let Event::Move(to) = event {
                at = *to;
            }
            let (system, privacy) = (&self.system, self.privacy);
            self.hands.post(event, || {
                if !is_dragging {
                    receiver = name_of(privacy.receiver(&system.on_screen()?, at)?);
                }
                Ok(())
            })?;
            is_dragging |= !pace.is_zero() && matches!(event, Event::ButtonDown(..));
            std::thread::sleep(pace);
        }
        Ok(receiver)
    }

    fn keyboard_window(&self) -> Result<Window> {
        let window = self.system.focused()?.ok_or(Error::NoFocus)?;
        self.privacy.check(&window).map(|()| window)
    }

    /// Fails in a secret field. Otherwise says whether Tab and Enter are known to stay in the element that has the focus.
    fn check_field(&mut self, window: &Window) -> Result<bool> {
        match self
            .desk
            .reader()
            .ok()
            .and_then(|reader| reader.focused(window, tree_limits()))
        {
            Some(node) if is_secret(&node) => Err(Error::PasswordField),
            node => Ok(node.is_some_and(|node| node.is("multi-line"))),
        }
    }

    fn type_text(&mut self, place: Option<Place>, text: &str) -> Result<String> {
        if let Some(place) = place {
            let (point, _) = self.locate(place)?;
            self.point(&plan::click(point, Button::Left, 1, &[]), Duration::ZERO)?;
            self.hands.wait(BETWEEN_STEPS)?;
        }
        let (window, mut typed) = (self.keyboard_window()?, 0);
        let mut is_editor = self.check_field(&window)?;
        let (mut current, mut may_have_moved) = (window.clone(), false);
        self.hands.expect(text);
        let all = plan::typing(text).try_for_each(|(events, characters)| {
            if may_have_moved {
                self.hands.wait(BETWEEN_STEPS)?;
                current = self.keyboard_window()?;
                is_editor = self.check_field(&current)?;
            }
            let (system, mut has_changed) = (&self.system, false);
            let same_app = |has_changed: &mut bool| match system.focused()? {
                Some(now) if (now.pid, &now.app) == (window.pid, &window.app) => {
                    *has_changed = now.bounds != current.bounds;
                    Ok(())
                }
                Some(now) if self.privacy.hides(&now) => {
                    Err(Error::FocusMoved("a window that you may not touch".into()))
                }
                now => Err(Error::FocusMoved(name_of(now.as_ref()))),
            };
            events
                .iter()
                .try_for_each(|event| self.hands.post(event, || same_app(&mut has_changed)))?;
            typed += characters;
            may_have_moved =
                has_changed || (!is_editor && matches!(events.first(), Some(Event::KeyDown(_))));
            Ok(())
        });
        all.map_err(|cause| Error::TypedInPart(typed, Box::new(cause)))?;
        Ok(format!(
            "Typed {typed} characters into {}.",
            name_of(Some(&window))
        ))
    }

    fn press(&mut self, shortcut: &Shortcut, times: usize) -> Result<String> {
        // With no window in front, the system's own shortcuts still work.
        let (system, privacy) = (&self.system, self.privacy);
        let allowed = || {
            system
                .focused()?
                .map(|window| privacy.check(&window).map(|()| window))
                .transpose()
        };
        let window = allowed()?;
        let edits = matches!(
            shortcut.key,
            Key::Character(_) | Key::Space | Key::Backspace | Key::Delete
        );
        if let Some(window) = window.as_ref().filter(|_| edits) {
            self.check_field(window)?;
        }
        let (system, events) = (&self.system, plan::press(shortcut));
        for event in events.iter().cycle().take(events.len() * times) {
            self.hands.post(event, || {
                system
                    .focused()?
                    .map_or(Ok(()), |window| privacy.check(&window))
            })?;
        }
        Ok(format!(
            "Pressed {shortcut}{} in {}.",
            if times > 1 {
                format!(" {times} times")
            } else {
                String::new()
            },
            name_of(window.as_ref())
        ))
    }

    fn open_app(&mut self, name: &str) -> Result<String> {
        self.privacy.check_name(name.trim())?;
        let app = find_app(name)
            .ok_or_else(|| Error::NoSuchApp(name.trim().chars().take(80).collect()))?;
        app.names
            .iter()
            .try_for_each(|name| self.privacy.check_name(name))?;
        let (before, started) = (
            self.system.focused()?.and_then(|window| window.pid),
            Instant::now(),
        );
        self.hands.check()?;
        app.open()?;
        while started.elapsed() < APP_DEADLINE {
            let is_it = |window: &Window| {
                app.names.iter().any(|name| {
                    name.eq_ignore_ascii_case(&window.app)
                        || name.eq_ignore_ascii_case(&window.program)
                })
            };
            if let Some(window) = self
                .system
                .focused()?
                .filter(|window| window.is_ordinary && (is_it(window) || window.pid != before))
            {
                self.privacy.check(&window)?;
                return Ok(format!(
                    "Opened {}; {} is in front.",
                    app.names[0],
                    name_of(Some(&window))
                ));
            }
            self.hands.wait(BETWEEN_STEPS)?;
        }
        Err(Error::NoWindow(app.names[0].clone()))
    }
}

fn middle(area: screen::Rect) -> Point {
    Point {
        x: area.x + area.width / 2,
        y: area.y + area.height / 2,
    }
}
