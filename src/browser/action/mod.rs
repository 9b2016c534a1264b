//! One step of an agent's. Its line says what happened, not what was tried.

pub mod aim;
mod choose;
pub mod scroll;
pub mod target;
pub mod typing;
mod upload;

use std::path::PathBuf;
use std::time::Duration;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tokio::time::Instant;

use self::aim::{Aim, Point, Purpose};
use self::choose::Choice;
use self::typing::ReadBack;
use crate::browser::cdp::input::{DispatchDragEvent, DragEventKind, SetInterceptDrags};
use crate::browser::input::{moved, pressed};
use crate::browser::script::{Element, one_line};
use crate::browser::view::outline::DEEPEST_FRAMES;
use crate::browser::{AgentAccess, Direction, Error, Mark, Result, Tab, Target, Typed};
use crate::guard::fields::Field;
use crate::guard::press::{Permit, Receiver};
use crate::keys::{Key, Shortcut};

const DRAG_MOVES: u8 = 6;
const PAST_THE_MIDDLE: f64 = 3.;
const TEXT_RECHECK: Duration = Duration::from_millis(60);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Button {
    Left,
    Right,
    Middle,
}

pub enum Action {
    Click {
        target: Target,
        button: Button,
        count: i64,
        held: Vec<Key>,
    },
    Hover(Target),
    Drag {
        from: Target,
        to: Target,
    },
    Type {
        target: Option<Target>,
        typed: Typed,
        append: bool,
    },
    Select {
        target: Target,
        option: String,
        append: bool,
    },
    Press {
        target: Option<Target>,
        shortcut: Shortcut,
        times: u32,
    },
    Scroll {
        target: Option<Target>,
        direction: Option<Direction>,
        screens: f64,
    },
    Upload {
        target: Target,
        files: Vec<PathBuf>,
    },
    Wait {
        text: Option<String>,
        seconds: f64,
    },
    Back,
    Forward,
    Reload,
}

/// A step that was taken. Its effect is read once the page has settled.
pub struct Done {
    pub(in crate::browser) line: String,
    pub(in crate::browser) check: Check,
}

/// An `early` reading was taken as the step ended, and holds for as long as the step's mark is calm.
pub(in crate::browser) enum Check {
    Nothing,
    Toggle {
        element: Element,
        was: bool,
        early: Option<bool>,
    },
    Text {
        element: Element,
        text: String,
        before: String,
        early: Option<ReadBack>,
    },
    Choice {
        option: Element,
        early: Option<Choice>,
    },
    Shows(Element),
}

#[derive(Deserialize)]
pub(in crate::browser) struct Focus {
    number: u32,
    label: Option<String>,
    receiver: Option<Receiver>,
    field: Option<Field>,
    #[serde(default)]
    address: String,
}

#[derive(Deserialize)]
struct Outcome {
    arrived: bool,
    missed: Option<String>,
    blocked: Vec<String>,
}

impl Outcome {
    fn check(self, label: &str) -> Result<()> {
        let target = label.to_owned();
        match self {
            Self {
                missed: Some(instead),
                ..
            } => Err(Error::Missed { target, instead }),
            Self { arrived: false, .. } => Err(Error::NotReached(target)),
            Self { blocked, .. } if !blocked.is_empty() => Err(Error::Blocked {
                target,
                complaints: blocked,
            }),
            _ => Ok(()),
        }
    }
}

impl From<String> for Done {
    fn from(line: String) -> Self {
        Self {
            line,
            check: Check::Nothing,
        }
    }
}

impl AgentAccess {
    pub async fn perform(&self, action: &Action, mark: &mut Mark) -> Result<Done> {
        action
            .targets()
            .into_iter()
            .flatten()
            .try_for_each(|target| self.check_number(target))?;
        let tab = self.tab()?;
        let done = match action {
            Action::Back => tab.travel(-1).await.map(|()| "Went back".to_owned().into()),
            Action::Forward => tab
                .travel(1)
                .await
                .map(|()| "Went forward".to_owned().into()),
            Action::Reload => {
                tab.obstacle().map_or(Ok(()), Err)?;
                tab.reload();
                Ok("Reloaded the page".to_owned().into())
            }
            Action::Wait { text, seconds } => {
                self.wait(text.as_deref(), *seconds).await.map(Done::from)
            }
            Action::Click {
                target,
                button,
                count,
                held,
            } => tab.click_on(target, *button, *count, held, mark).await,
            Action::Hover(target) => {
                let aim = tab.aim_at(target, Purpose::Point, mark).await?;
                tab.expect(&aim.element, "any").await?;
                tab.move_pointer(aim.point).await?;
                Ok(format!("Pointed at {}", aim.label).into())
            }
            Action::Drag { from, to } => tab.drag(from, to, mark).await.map(Done::from),
            Action::Type {
                target,
                typed,
                append,
            } => tab.type_into(target.as_ref(), typed, *append, mark).await,
            Action::Select {
                target,
                option,
                append,
            } => self.select(target, option, *append, mark).await,
            Action::Press {
                target,
                shortcut,
                times,
            } => tab
                .press_key(target.as_ref(), shortcut, *times, mark)
                .await
                .map(Done::from),
            Action::Scroll {
                target,
                direction,
                screens,
            } => tab
                .scroll(target.as_ref(), *direction, *screens, mark)
                .await
                .map(Done::from),
            Action::Upload { target, files } => {
                tab.upload(target, files, mark).await.map(Done::from)
            }
        }?;
        mark.is_calm = matches!(
            done.check,
            Check::Toggle { early: Some(_), .. }
                | Check::Text { early: Some(_), .. }
                | Check::Choice { early: Some(_), .. }
        );
        Ok(done)
    }

    /// The step's line, with what its control holds now.
    pub async fn confirm(&self, Done { line, check }: Done, mark: &Mark) -> Result<String> {
        let tab = self.tab()?;
        let read = async {
            match &check {
                Check::Nothing => Ok(String::new()),
                Check::Toggle {
                    element,
                    was,
                    early,
                } => {
                    let checked = match early {
                        Some(checked) if mark.is_calm => *checked,
                        _ => tab.inspect(element).await?.1.checked,
                    };
                    let when = if checked == *was { "still" } else { "now" };
                    Ok(format!(
                        "; it is {when} {}",
                        if checked { "checked" } else { "unchecked" }
                    ))
                }
                Check::Text {
                    early: Some(read), ..
                } if mark.is_calm => read.remark(),
                Check::Text {
                    element,
                    text,
                    before,
                    ..
                } => tab
                    .evaluate_on::<ReadBack>(
                        element,
                        "readBack",
                        json!({"text": text, "before": before}),
                    )
                    .await?
                    .remark(),
                Check::Choice {
                    early: Some(choice),
                    ..
                } if mark.is_calm => choice.remark(),
                Check::Choice { option, .. } => tab.choice(option).await?.remark(),
                Check::Shows(element) => Ok(format!(
                    "; it shows as {}",
                    tab.evaluate_on::<String>(element, "showControl", json!({}))
                        .await?
                )),
            }
        };
        Ok(format!(
            "{line}{}.",
            tab.unless_leaving(read).await?.unwrap_or_default()
        ))
    }

    async fn wait(&self, text: Option<&str>, seconds: f64) -> Result<String> {
        let deadline = Instant::now() + Duration::from_secs_f64(seconds);
        let Some(text) = text else {
            self.tab()?.wait(deadline, |_| None::<()>).await?;
            return Ok(format!("Waited {seconds} s"));
        };
        loop {
            let (tab, asked) = (self.tab()?, Instant::now());
            match tab.find(text).await {
                Ok((lines, _)) if !lines.is_empty() => {
                    return Ok(format!("\"{}\" is on the page", one_line(text, 100)));
                }
                Err(error) if !error.is_page_gone() => return Err(error),
                _ if Instant::now() >= deadline => {
                    return Err(Error::NeverAppeared(one_line(text, 100), seconds));
                }
                // A large page takes long to search, and needs time for its own work too.
                _ => tokio::time::sleep(TEXT_RECHECK.max(asked.elapsed())).await,
            }
        }
    }
}

impl Action {
    fn targets(&self) -> [Option<&Target>; 2] {
        match self {
            Self::Click { target, .. }
            | Self::Hover(target)
            | Self::Select { target, .. }
            | Self::Upload { target, .. } => [Some(target), None],
            Self::Type { target, .. }
            | Self::Press { target, .. }
            | Self::Scroll { target, .. } => [target.as_ref(), None],
            Self::Drag { from, to } => [Some(from), Some(to)],
            Self::Wait { .. } | Self::Back | Self::Forward | Self::Reload => [None, None],
        }
    }
}

impl Tab {
    async fn aim_at(&self, target: &Target, purpose: Purpose, mark: &mut Mark) -> Result<Aim> {
        let aim = match target {
            Target::Point(x, y) => self.aim_at_pixel(*x, *y).await?,
            _ => {
                self.aim(&self.resolve(target, "").await?.0, purpose)
                    .await?
            }
        };
        mark.document = Some(aim.element.document.clone());
        Ok(aim)
    }

    async fn click_on(
        &self,
        target: &Target,
        button: Button,
        count: i64,
        held: &[Key],
        mark: &mut Mark,
    ) -> Result<Done> {
        let (aim, mut check) = if let Target::Point(..) = target {
            (
                self.aim_at(target, Purpose::Press, mark).await?,
                Check::Nothing,
            )
        } else {
            let (element, control) = self.resolve(target, "").await?;
            mark.document = Some(element.document.clone());
            if let Some(list) = control.list {
                let (list, control) = self.inspect(&element.document.element(list)).await?;
                return self
                    .choose(&list, &control, element, held.contains(&Key::Control))
                    .await;
            }
            let toggles =
                ["checkbox", "radio", "switch", "menuitemcheckbox"].contains(&&*control.role);
            let purpose = if control.field.is_some() || toggles {
                Purpose::Edit
            } else {
                Purpose::Press
            };
            let aim = self.aim(&element, purpose).await?;
            if control.tag == "select" && control.role == "combobox" {
                return Ok(Done {
                    line: "A closed list needs no click: use select".into(),
                    check: Check::Shows(element),
                });
            }
            (
                aim,
                if toggles {
                    Check::Toggle {
                        element,
                        was: control.checked,
                        early: None,
                    }
                } else {
                    Check::Nothing
                },
            )
        };
        self.state.lock().chooser = None;
        let mut click = async |aim: &Aim| match &mut check {
            Check::Toggle { early, .. } => {
                self.press_at(aim, button, count, held).await?;
                self.finish(&aim.element, &aim.label, "finishToggling", json!({}))
                    .await
                    .map(|checked| *early = checked)
            }
            _ => self.click_at(aim, button, count, held).await,
        };
        match click(&aim).await {
            // Moving the pointer may have closed a menu and shifted the page. Nothing was pressed, so it aims once more.
            Err(Error::Missed { .. }) if !matches!(target, Target::Point(..)) => {
                click(&self.aim(&aim.element, Purpose::Press).await?).await?
            }
            outcome => outcome?,
        }
        let verb = match (button, count) {
            (Button::Right, _) => "Right-clicked",
            (_, 2) => "Double-clicked",
            _ => "Clicked",
        };
        let chooser = if self.state.lock().chooser.is_some() {
            "; it wants a file, so use upload on it"
        } else {
            ""
        };
        Ok(Done {
            line: format!("{verb} {}{chooser}", aim.label),
            check,
        })
    }

    pub(in crate::browser) async fn click_at(
        &self,
        aim: &Aim,
        button: Button,
        count: i64,
        held: &[Key],
    ) -> Result<()> {
        self.press_at(aim, button, count, held).await?;
        self.check_arrival(&aim.element, &aim.label).await
    }

    async fn press_at(&self, aim: &Aim, button: Button, count: i64, held: &[Key]) -> Result<()> {
        let permit = self.permit(&aim.receiver)?;
        self.expect(&aim.element, "pointer").await?;
        self.click(&permit, aim.point, button, count, held).await
    }

    /// Tells the page's script what input is coming, so that it can hold back any that goes astray.
    pub(in crate::browser) async fn expect(&self, element: &Element, kind: &str) -> Result<()> {
        self.evaluate_on(element, "expect", json!({"kind": kind}))
            .await
    }

    pub(in crate::browser) async fn check_arrival(
        &self,
        element: &Element,
        label: &str,
    ) -> Result<()> {
        let outcome = self
            .unless_leaving(self.evaluate_on::<Outcome>(element, "outcome", json!({})))
            .await?;
        outcome.map_or(Ok(()), |outcome| outcome.check(label))
    }

    /// Checks the arrival, and in the same call reads the control if the input set nothing off.
    pub(in crate::browser) async fn finish<T: DeserializeOwned>(
        &self,
        element: &Element,
        label: &str,
        call: &str,
        request: Value,
    ) -> Result<Option<T>> {
        match self
            .unless_leaving(self.evaluate_on::<(Outcome, Option<T>)>(element, call, request))
            .await?
        {
            Some((outcome, early)) => outcome.check(label).map(|()| early),
            None => Ok(None),
        }
    }

    /// The element that keys go to, in whichever frame.
    pub(in crate::browser) async fn focused(&self, enter: bool) -> Result<(Element, Focus)> {
        let mut document = self.top().await?;
        for _ in 0..DEEPEST_FRAMES {
            let focus: Focus = self
                .evaluate(&document, "focusAt", json!({"enter": enter}))
                .await?;
            let element = document.element(focus.number);
            if focus.label.is_some() {
                return Ok((element, focus));
            }
            document = self
                .document_in(&element)
                .await?
                .ok_or(Error::PageChanged)?;
        }
        Err(Error::NoFocus("The page".into()))
    }

    pub(in crate::browser) async fn press_key(
        &self,
        target: Option<&Target>,
        shortcut: &Shortcut,
        times: u32,
        mark: &mut Mark,
    ) -> Result<String> {
        if let Some(target) = target {
            let (element, control) = self.resolve(target, "type").await?;
            self.aim(&element, Purpose::Edit).await?;
            if !self
                .evaluate_on::<bool>(&element, "takeFocus", json!({}))
                .await?
            {
                return Err(Error::NoFocus(control.label));
            }
        }
        let mut first = None;
        for _ in 0..times {
            let (element, focus) = self.focused(shortcut.key == Key::Enter).await?;
            let (label, permit) = (
                focus.label.clone().unwrap_or_default(),
                self.permit_key(shortcut, focus)?,
            );
            mark.document = Some(element.document.clone());
            self.expect(&element, "key").await?;
            self.press(&permit, shortcut).await?;
            self.check_arrival(&element, &label).await?;
            first.get_or_insert(label);
        }
        let (first, often) = (
            first.unwrap_or_default(),
            if times > 1 {
                format!(" {times} times")
            } else {
                String::new()
            },
        );
        let now = self
            .unless_leaving(self.focused(false))
            .await?
            .and_then(|(_, focus)| focus.label)
            .filter(|now| *now != first);
        Ok(format!(
            "Pressed {shortcut}{often} on {first}{}",
            now.map(|now| format!("; the focus is now on {now}"))
                .unwrap_or_default()
        ))
    }

    fn permit_key(&self, shortcut: &Shortcut, focus: Focus) -> Result<Permit> {
        if !matches!(shortcut.key, Key::Enter | Key::Tab | Key::Escape) {
            self.refuse_secret_field(
                focus.field.as_ref(),
                &focus.label.unwrap_or_default(),
                &focus.address,
            )?;
        }
        let activates =
            shortcut.key == Key::Enter || (shortcut.key == Key::Space && focus.field.is_none());
        // Alt with a letter works the control that has it as its access key, wherever the focus is.
        if let (Key::Character(letter), true) = (shortcut.key, shortcut.held.contains(&Key::Alt)) {
            return Err(Error::Refused(format!(
                "Alt+{letter} could press any control unseen, so click the control instead"
            )));
        }
        self.permit(&focus.receiver.filter(|_| activates).unwrap_or_default())
    }

    async fn drag(&self, from: &Target, to: &Target, mark: &mut Mark) -> Result<String> {
        // The end first, so that a bad one is known before the button is down.
        let goal = self.aim_at(to, Purpose::Point, mark).await?;
        self.permit(&goal.receiver)?;
        let start = self.aim_at(from, Purpose::Press, mark).await?;
        let permit = self.permit(&start.receiver)?;
        self.expect(&start.element, "pointer").await?;
        self.state.lock().dragged = None;
        self.channel.send(SetInterceptDrags { enabled: true });
        let mut held = HeldButton {
            tab: self,
            at: start.point,
            dropped: false,
        };
        self.hold_button(&permit, start.point).await?;
        self.check_arrival(&start.element, &start.label).await?;
        self.expect(&start.element, "any").await?;
        let end = match to {
            Target::Point(x, y) => self.aim_at_pixel(*x, *y).await?.point,
            _ => {
                // Sortable lists give way only once the pointer is past an item's middle.
                let middle = self.aim(&goal.element, Purpose::Point).await?.point;
                let past =
                    |from: f64, to: f64| to + (to - from).clamp(-PAST_THE_MIDDLE, PAST_THE_MIDDLE);
                Point {
                    x: past(start.point.x, middle.x),
                    y: past(start.point.y, middle.y),
                }
            }
        };
        // The last move is made twice, since lists sort themselves only on a move over their new place.
        for step in (1..=DRAG_MOVES).chain([DRAG_MOVES]) {
            let along =
                |from: f64, to: f64| from + (to - from) * f64::from(step) / f64::from(DRAG_MOVES);
            held.at = Point {
                x: along(start.point.x, end.x),
                y: along(start.point.y, end.y),
            };
            self.post([moved(held.at, Some(Button::Left), 0)]).await?;
        }
        let native = self.state.lock().dragged.take();
        if let Some(data) = native {
            held.dropped = true;
            for phase in [
                DragEventKind::DragEnter,
                DragEventKind::DragOver,
                DragEventKind::Drop,
            ] {
                self.post([DispatchDragEvent {
                    kind: phase,
                    x: end.x,
                    y: end.y,
                    data: data.clone(),
                }])
                .await?;
            }
        } else {
            held.dropped = true;
            self.post([pressed(end, Button::Left, false, 1, 0)]).await?;
        }
        Ok(format!("Dragged {} to {}", start.label, goal.label))
    }
}

/// Lets go of the button when a drag ends early.
struct HeldButton<'a> {
    tab: &'a Tab,
    at: Point,
    dropped: bool,
}

impl Drop for HeldButton<'_> {
    fn drop(&mut self) {
        self.tab.channel.send(SetInterceptDrags { enabled: false });
        if !self.dropped {
            self.tab
                .channel
                .send(pressed(self.at, Button::Left, false, 0, 0));
        }
    }
}
