//! Carries out a batch of actions, and says where each really went.

use std::sync::Arc;
use std::time::{Duration, Instant};

use errand_platform::process::{App, find_app};
use errand_platform::screen::{self, Window, Windows};
use tokio_util::sync::CancellationToken;

use super::input_sender::InputSender;
use super::privacy::{Privacy, name_of};
use super::{Action, Error, LeaseToken, Report, Result, ScreenSession};
use crate::guard::Secrets;
use crate::guard::press::Policy;
use crate::locator::Performed;
use crate::text::{shorten, squeeze};
use crate::wording::Words;

/// The time between two actions, in which the focus follows a click and a menu opens.
pub const BETWEEN_ACTIONS: Duration = Duration::from_millis(60);
const APP_DEADLINE: Duration = Duration::from_secs(10);
const TIME_TO_RAISE: Duration = Duration::from_secs(2);
const LONGEST_APP_NAME: usize = 80;

/// What the person's settings and grants hold a look or a batch to.
pub struct Guards {
    pub never_apps: Vec<String>,
    pub secrets: Arc<Secrets>,
    pub policy: Policy,
    /// The variables that hold Errand's keys, which no app gets.
    pub own_variables: Vec<String>,
}

/// What the actions of one batch share. `pointer`, `keyboard` and `targets` add their parts to it.
pub struct Batch<'a> {
    pub session: &'a mut ScreenSession,
    pub sender: InputSender,
    pub windows: Windows,
    pub guards: &'a Guards,
    pub privacy: Privacy<'a>,
    /// A click or a key of this batch may have brought up another window of the same app.
    pub may_have_opened_window: bool,
    pub in_background: Option<u64>,
}

impl ScreenSession {
    /// Carries out the actions in order, and stops at the first that fails.
    pub fn act(
        &mut self,
        actions: &[Action],
        guards: &Guards,
        token: LeaseToken,
        abandoned: CancellationToken,
        deadline: Instant,
    ) -> Report {
        let mut report = Report::default();
        let windows = match Windows::new() {
            Ok(windows) => windows,
            Err(cause) => {
                return Report {
                    failure: Some(cause.into()),
                    ..report
                };
            }
        };
        let mut batch = Batch {
            sender: InputSender::new(token, abandoned, deadline, self.last_post),
            session: self,
            windows,
            guards,
            privacy: Privacy {
                never_apps: &guards.never_apps,
            },
            may_have_opened_window: false,
            in_background: None,
        };
        report.failure = batch.run(actions, &mut report.performed).err();
        report.in_background = batch.in_background;
        batch.session.last_post = batch.sender.last_post;
        report
    }
}

impl Batch<'_> {
    fn run(&mut self, actions: &[Action], performed: &mut Vec<Performed>) -> Result<()> {
        let mut pause = Duration::ZERO;
        for action in actions {
            self.sender.wait(pause)?;
            errand_platform::check_computer_use()?;
            if screen::is_locked() {
                return Err(Error::Locked);
            }
            if !matches!(action, Action::Wait(_)) {
                self.in_background = None;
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
            Action::Switch(title) => self.switch(title),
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

    /// The window that keys go to, which must be the one that the agent means.
    pub fn window_for_keys(&mut self) -> Result<Window> {
        self.sender.take_over()?;
        let window = self.focused_window()?;
        let is_meant = |meant: &Window| {
            meant.id == window.id || (self.may_have_opened_window && meant.is_of_same_app(&window))
        };
        if !self.session.front.as_ref().is_some_and(is_meant) {
            return Err(Error::OtherFocus(name_of(Some(&window))));
        }
        self.session.front = Some(window.clone());
        Ok(window)
    }

    /// Gives the window as it is once it has the focus.
    pub fn bring_forward(&mut self, window: &Window) -> Result<Window> {
        self.sender.take_over()?;
        self.sender.check()?;
        self.windows.bring_forward(window)?;
        let started = Instant::now();
        while started.elapsed() < TIME_TO_RAISE {
            // An app puts its open dialog in front of the window that was asked for.
            let has_come = |front: &Window| {
                front.id == window.id
                    || (front.is_of_same_app(window) && started.elapsed() > TIME_TO_RAISE / 2)
            };
            if let Some(front) = self.windows.focused()?.filter(has_come) {
                self.session.front = Some(front.clone());
                self.may_have_opened_window = false;
                return Ok(front);
            }
            self.sender.wait(BETWEEN_ACTIONS / 3)?;
        }
        Err(Error::NotRaised(name_of(Some(window))))
    }

    fn switch(&mut self, title: &str) -> Result<Performed> {
        let plain = |text: &str| squeeze(&text.to_lowercase());
        let wanted = plain(title);
        let mut fitting = self.windows.all()?;
        fitting.retain(|window| {
            window.is_ordinary
                && !self.privacy.hides(window)
                && plain(&format!("{} {}", name_of(Some(window)), window.title)).contains(&wanted)
        });
        let is_exact = |window: &Window| {
            plain(&window.title) == wanted || plain(&name_of(Some(window))) == wanted
        };
        if fitting.iter().any(is_exact) {
            fitting.retain(is_exact);
            // Nothing could tell windows of one title apart, so the frontmost is meant.
            fitting.truncate(1);
        }
        let [window] = &fitting[..] else {
            return Err(Error::NoOneWindow {
                words: shorten(title.trim(), LONGEST_APP_NAME),
                windows: fitting
                    .iter()
                    .take(8)
                    .map(|window| name_of(Some(window)))
                    .collect(),
            });
        };
        let front = self.bring_forward(window)?;
        Ok(without_target(format!(
            "{} is in front.",
            name_of(Some(&front))
        )))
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
        self.sender.take_over()?;
        let pid_before = self.windows.focused()?.and_then(|window| window.pid);
        let started = Instant::now();
        self.sender.check()?;
        app.open(&self.guards.own_variables)?;
        while started.elapsed() < APP_DEADLINE {
            if let Some(window) = self.windows.focused()?
                && window.is_ordinary
                && (belongs_to(&window, &app) || window.pid != pid_before)
            {
                self.privacy.check(&window)?;
                let front = name_of(Some(&window));
                self.session.front = Some(window);
                // Its first window may be a splash screen.
                self.may_have_opened_window = true;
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
