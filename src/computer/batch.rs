//! Carries out a batch of actions, and says where each really went.

use std::time::{Duration, Instant};

use errand_platform::process::{App, find_app};
use errand_platform::screen::{self, Window, Windows};
use tokio_util::sync::CancellationToken;

use super::input_sender::InputSender;
use super::privacy::{Privacy, name_of};
use super::{Action, Error, LeaseToken, Report, Result, ScreenSession};
use crate::locator::Performed;
use crate::wording::Words;

/// The time between two actions, in which the focus follows a click and a menu opens.
pub const BETWEEN_ACTIONS: Duration = Duration::from_millis(60);
const APP_DEADLINE: Duration = Duration::from_secs(10);
const LONGEST_APP_NAME: usize = 80;

/// What the actions of one batch share. `pointer` and `keyboard` add their actions to it.
pub struct Batch<'a> {
    pub session: &'a mut ScreenSession,
    pub sender: InputSender,
    pub windows: Windows,
    pub privacy: Privacy<'a>,
}

impl ScreenSession {
    /// Carries out the actions in order, and stops at the first that fails.
    pub fn act(
        &mut self,
        actions: &[Action],
        never_apps: &[String],
        token: LeaseToken,
        abandoned: CancellationToken,
        deadline: Instant,
    ) -> Report {
        let mut performed = Vec::new();
        let outcome = InputSender::new(token, abandoned, deadline)
            .and_then(|sender| Batch::new(self, sender, never_apps))
            .and_then(|batch| batch.run(actions, &mut performed));
        Report {
            performed,
            failure: outcome.err(),
        }
    }
}

impl<'a> Batch<'a> {
    fn new(
        session: &'a mut ScreenSession,
        sender: InputSender,
        never_apps: &'a [String],
    ) -> Result<Self> {
        Ok(Self {
            session,
            sender,
            windows: Windows::new()?,
            privacy: Privacy { never_apps },
        })
    }

    fn run(mut self, actions: &[Action], performed: &mut Vec<Performed>) -> Result<()> {
        let mut pause = Duration::ZERO;
        for action in actions {
            self.sender.wait(pause)?;
            errand_platform::check_computer_use()?;
            if screen::is_locked() {
                return Err(Error::Locked);
            }
            performed.push(self.perform(action)?);
            pause = BETWEEN_ACTIONS;
        }
        Ok(())
    }

    fn perform(&mut self, action: &Action) -> Result<Performed> {
        match action {
            Action::Click {
                place,
                button,
                count,
                held,
            } => self.click(*place, *button, *count, held),
            Action::Move(place) => self.move_pointer(*place),
            Action::Drag { from, to, held } => self.drag(*from, *to, held),
            Action::Scroll {
                place,
                way,
                notches,
            } => self.scroll(*place, *way, *notches),
            Action::Type { place, text } => self.type_text(*place, text),
            Action::Press { shortcut, times } => self.press(shortcut, *times),
            Action::OpenApp(name) => self.open_app(name),
            Action::Wait(time) => {
                self.sender.wait(*time)?;
                Ok(without_target(format!("Waited {} s.", time.as_secs_f64())))
            }
        }
    }

    /// The window that has the keyboard. It fails if there is none, or if that one is private.
    pub fn focused_window(&self) -> Result<Window> {
        let window = self.windows.focused()?.ok_or(Error::NoFocus)?;
        self.privacy.check(&window)?;
        Ok(window)
    }

    fn open_app(&mut self, name: &str) -> Result<Performed> {
        self.privacy.check_name(name.trim())?;
        let Some(app) = find_app(name) else {
            let name = name.trim().chars().take(LONGEST_APP_NAME).collect();
            return Err(Error::NoSuchApp(name));
        };
        for name in &app.names {
            self.privacy.check_name(name)?;
        }
        let pid_before = self.windows.focused()?.and_then(|window| window.pid);
        let started = Instant::now();
        self.sender.check()?;
        app.open()?;
        while started.elapsed() < APP_DEADLINE {
            if let Some(window) = self.windows.focused()?
                && window.is_ordinary
                && (belongs_to(&window, &app) || window.pid != pid_before)
            {
                self.privacy.check(&window)?;
                let front = name_of(Some(&window));
                let line = format!("Opened {}; {front} is in front.", app.names[0]);
                return Ok(without_target(line));
            }
            self.sender.wait(BETWEEN_ACTIONS)?;
        }
        Err(Error::NoWindow(app.names[0].clone()))
    }
}

/// Records an action that was aimed at no element, so that both readers get the same line.
pub fn without_target(line: String) -> Performed {
    Performed {
        line: Words::same(line),
        ..Performed::default()
    }
}

fn belongs_to(window: &Window, app: &App) -> bool {
    app.names.iter().any(|name| {
        name.eq_ignore_ascii_case(&window.app) || name.eq_ignore_ascii_case(&window.program)
    })
}
