use std::ops::ControlFlow;
use std::time::Duration;

use schemars::JsonSchema;
use serde::Deserialize;

use super::arguments::{amount, bounded, held_keys, needs, plan};
use super::browsing::Browsing;
use super::flow::{Flow, proceed};
use super::{Call, Failure, Result, Tool};
use crate::browser::{self, Action, Button, DialogAnswer, Direction, Settled, Target, Typed, View};
use crate::guard::press::Refusal;
use crate::hub::{self, Opening, Question};
use crate::keys::Key;
use crate::store::vault;

const LONGEST_WAIT: f64 = 30.;
/// No step starts with less of the call's time left.
const TIME_FOR_A_STEP: Duration = Duration::from_secs(10);

#[derive(Deserialize, JsonSchema)]
pub struct BrowserAct {
    steps: Vec<Step>,
    browser: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
struct Step {
    action: Verb,
    /// The target's number; or give name, or x and y of the last screenshot
    r#ref: Option<u32>,
    name: Option<String>,
    x: Option<f64>,
    y: Option<f64>,
    /// What to type (replacing), the option, key (Enter, Control+a), direction (up, down, left, right, top, bottom), file, text to wait for, or pop-up answer (accept, dismiss)
    text: Option<String>,
    #[serde(default)]
    enter: bool,
    #[serde(default)]
    append: bool,
    /// A vault entry to type
    secret: Option<String>,
    to_ref: Option<u32>,
    to_x: Option<f64>,
    to_y: Option<f64>,
    /// Screens to scroll, times to press, seconds to wait. Under 1, cuts the wait after a click
    amount: Option<f64>,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Verb {
    Click,
    DoubleClick,
    RightClick,
    Hover,
    Drag,
    Type,
    Select,
    Press,
    Scroll,
    Upload,
    Wait,
    Back,
    Forward,
    Reload,
    Dialog,
}

enum Planned {
    Act(Action),
    /// Waits no longer than this for the effect, so that something brief can be seen.
    Hurried(Action, Duration),
    /// The entry is unlocked only when its step comes.
    TypeSecret {
        target: Option<Target>,
        entry: String,
        append: bool,
    },
    Answer(DialogAnswer),
}

/// What the steps so far have done.
#[derive(Default)]
struct Progress {
    lines: Vec<String>,
    last: Settled,
    scrolled: bool,
}

impl Tool for BrowserAct {
    const NAME: &str = "browser_act";
    const DESCRIPTION: &str = "Act on the page with up to 25 steps; fill a whole form in one call. Returns a line per step and what changed. \
        Stops at a failure or a new page. Never pays. Types no password, card or code, except a vault entry.";
    const DOING: &str = "Working in the page";

    async fn run(self, call: &mut Call) -> Result<()> {
        let steps = plan(self.steps, Step::plan)?;
        let (count, mut browsing) = (
            steps.len(),
            Browsing::begin(call, self.browser.as_deref(), Opening::Again).await?,
        );
        let (mut progress, mut outcome, mut done) =
            (Progress::default(), Ok(ControlFlow::Continue(())), 0);
        for (number, actions) in (1..).zip(steps) {
            if done > 0
                && browsing.call.time_left()
                    < TIME_FOR_A_STEP + actions.iter().map(Planned::pause).sum::<Duration>()
            {
                browsing.call.reply.line("The call's time is nearly up.");
                break;
            }
            let prefix = if count > 1 {
                format!("{number}. ")
            } else {
                String::new()
            };
            outcome = browsing.take_step(actions, &prefix, &mut progress).await;
            done = number;
            if !matches!(outcome, Ok(ControlFlow::Continue(()))) || progress.last.elsewhere {
                break;
            }
        }
        browsing.picture_later();
        if !progress.lines.is_empty() {
            browsing.call.reply.summary = Some(progress.lines.join(" "));
        }
        let (goes_on, failed) = (
            matches!(outcome, Ok(ControlFlow::Continue(()))),
            outcome.is_err(),
        );
        match outcome {
            Err(failure @ Failure::Browser(browser::Error::PersonDrives)) => return Err(failure),
            Err(Failure::Told) | Ok(_) => {}
            Err(failure) => {
                browsing.call.reply.summary = Some(failure.to_string());
                browsing.call.reply.line(if count > 1 {
                    format!("{done}. Failed: {failure}")
                } else {
                    failure.to_string()
                });
            }
        }
        match count - done {
            0 => {}
            1 => browsing
                .call
                .reply
                .line(format!("Step {count} was not run.")),
            _ => browsing
                .call
                .reply
                .line(format!("Steps {} to {count} were not run.", done + 1)),
        }
        if goes_on {
            return browsing.show_effect(&progress).await;
        }
        if !progress.lines.is_empty() && browsing.turn.tab().is_ok_and(|tab| tab.can_be_read()) {
            // The failure matters more than whether this works.
            let _ = browsing.show_effect(&progress).await;
        }
        if failed { Err(Failure::Told) } else { Ok(()) }
    }
}

impl Planned {
    /// How long it waits whatever happens.
    fn pause(&self) -> Duration {
        match self {
            Self::Act(Action::Wait {
                text: None,
                seconds,
            }) => Duration::from_secs_f64(*seconds),
            _ => Duration::ZERO,
        }
    }
}

impl Step {
    fn plan(self) -> Result<Vec<Planned>> {
        let pick = |number: Option<u32>, name: Option<&String>, x: Option<f64>, y: Option<f64>| {
            let named = name
                .map(|name| name.trim())
                .filter(|name| !name.is_empty())
                .map(|name| Target::Name(name.chars().take(300).collect()));
            number
                .filter(|number| *number > 0)
                .map(Target::Number)
                .or(named)
                .or(x
                    .zip(y)
                    .filter(|at| *at != (0., 0.))
                    .map(|(x, y)| Target::Point(x, y)))
        };
        let (target, text, append) = (
            pick(self.r#ref, self.name.as_ref(), self.x, self.y),
            bounded(self.text)?,
            self.append,
        );
        let words = text
            .as_deref()
            .map(str::trim)
            .filter(|words| !words.is_empty());
        let aimed = || needs(target.clone(), "ref, name, or x and y");
        let click = |button, count| {
            Ok::<_, Failure>(Action::Click {
                target: aimed()?,
                button,
                count,
                held: held_keys(words),
            })
        };
        let enter = self.enter.then(|| {
            Planned::Act(Action::Press {
                target: None,
                shortcut: Key::Enter.into(),
                times: 1,
            })
        });
        let action = match self.action {
            Verb::Type => {
                let typing = match self.secret {
                    Some(entry) => Planned::TypeSecret {
                        target,
                        entry,
                        append,
                    },
                    None => Planned::Act(Action::Type {
                        target,
                        typed: Typed::Text(needs(text, "text, or secret")?),
                        append,
                    }),
                };
                return Ok([typing].into_iter().chain(enter).collect());
            }
            Verb::Dialog => {
                let answer = match needs(words, "text: accept, dismiss, or the words for a prompt")?
                    .to_lowercase()
                    .as_str()
                {
                    "accept" => DialogAnswer::Accept(None),
                    "dismiss" => DialogAnswer::Dismiss,
                    _ => DialogAnswer::Accept(text),
                };
                return Ok(vec![Planned::Answer(answer)]);
            }
            Verb::Click => click(Button::Left, 1)?,
            Verb::DoubleClick => click(Button::Left, 2)?,
            Verb::RightClick => click(Button::Right, 1)?,
            Verb::Hover => Action::Hover(aimed()?),
            Verb::Drag => Action::Drag {
                from: aimed()?,
                to: needs(
                    pick(self.to_ref, text.as_ref(), self.to_x, self.to_y),
                    "to_ref, or to_x and to_y",
                )?,
            },
            Verb::Select => Action::Select {
                target: aimed()?,
                option: needs(text, "the option as text")?,
                append,
            },
            Verb::Press => Action::Press {
                target,
                shortcut: needs(text, "the key as text")?.parse()?,
                times: amount(self.amount, 1., 200.)?.ceil() as u32,
            },
            Verb::Scroll => Action::Scroll {
                target,
                direction: words.map(direction).transpose()?,
                screens: amount(self.amount, 1., 1_000.)?,
            },
            Verb::Upload => Action::Upload {
                target: aimed()?,
                files: needs(words, "the file as text")?
                    .lines()
                    .map(|file| file.trim().trim_matches('"').into())
                    .collect(),
            },
            Verb::Wait => {
                let text = words.map(String::from).or(self.name);
                Action::Wait {
                    seconds: amount(
                        self.amount,
                        if text.is_some() { 10. } else { 1. },
                        LONGEST_WAIT,
                    )?,
                    text,
                }
            }
            Verb::Back => Action::Back,
            Verb::Forward => Action::Forward,
            Verb::Reload => Action::Reload,
        };
        Ok(vec![match (
            &action,
            self.amount.filter(|seconds| *seconds > 0. && *seconds < 1.),
        ) {
            (Action::Click { .. }, Some(seconds)) => {
                Planned::Hurried(action, Duration::from_secs_f64(seconds))
            }
            _ => Planned::Act(action),
        }])
    }
}

fn direction(word: &str) -> Result<Direction> {
    use Direction::{Bottom, Down, Left, Right, Top, Up};
    let named = [Up, Down, Left, Right, Top, Bottom]
        .into_iter()
        .find(|way| format!("{way:?}").eq_ignore_ascii_case(word));
    needs(named, "up, down, left, right, top or bottom as text")
}

impl Browsing<'_> {
    async fn take_step(
        &mut self,
        actions: Vec<Planned>,
        prefix: &str,
        progress: &mut Progress,
    ) -> Flow {
        for planned in actions {
            let patience = if let Planned::Hurried(_, patience) = planned {
                patience
            } else {
                Duration::MAX
            };
            let action = match planned {
                Planned::Act(action) | Planned::Hurried(action, _) => action,
                Planned::TypeSecret {
                    target,
                    entry,
                    append,
                } => {
                    let hub = self.call.hub.clone();
                    let unlocked = tokio::task::spawn_blocking(move || hub.vault.unlock(&entry))
                        .await
                        .map_err(|_| Failure::Cancelled)?;
                    Action::Type {
                        target,
                        typed: Typed::Secret(unlocked.map_err(hub::Error::from)?),
                        append,
                    }
                }
                Planned::Answer(answer) => {
                    return self.answer_dialog(answer, prefix, progress).await;
                }
            };
            proceed!(
                self.act(&action, patience, prefix, progress).await,
                ControlFlow::Break(())
            );
            if progress.last.elsewhere {
                break;
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    async fn act(
        &mut self,
        action: &Action,
        patience: Duration,
        prefix: &str,
        progress: &mut Progress,
    ) -> Flow {
        let leaves = matches!(action, Action::Back | Action::Forward | Action::Reload);
        proceed!(
            if leaves {
                self.free().await
            } else {
                self.ready().await
            },
            ControlFlow::Break(())
        );
        if !leaves {
            self.turn.tab()?.note_state().await?;
        }
        let mut mark = self.turn.mark()?;
        let done = loop {
            match self.turn.perform(action, &mut mark).await {
                Ok(done) => break done,
                Err(browser::Error::Guarded(stop)) => {
                    proceed!(self.meet_guard(stop).await, ControlFlow::Break(()))
                }
                Err(error @ browser::Error::SecretField { .. }) => {
                    return Err(Failure::NeedsVault(
                        error,
                        vault::listing(&self.call.hub.vault.entries().map_err(hub::Error::from)?),
                    ));
                }
                // A pop-up in the middle of a step leaves it half done, so it is not tried again.
                Err(browser::Error::Dialog(dialog)) => {
                    self.call
                        .reply
                        .line(format!("{prefix}A pop-up cut the step short."));
                    let _ = self.meet(browser::Error::Dialog(dialog)).await?;
                    return Err(Failure::Told);
                }
                Err(error) => return Err(error.into()),
            }
        };
        progress.scrolled |= matches!(action, Action::Scroll { .. });
        // The line comes before what the person is asked, so a pop-up's step is confirmed as far as it can be.
        let hurried = Ok(Settled {
            busy: true,
            ..Settled::default()
        });
        let mut settled = tokio::time::timeout(patience, self.turn.settle(&mut mark))
            .await
            .unwrap_or(hurried);
        let line = self.turn.confirm(done, &mark).await?;
        self.call.reply.line(format!("{prefix}{line}"));
        progress.lines.push(line);
        while let Err(error) = settled {
            proceed!(self.meet(error).await, ControlFlow::Break(()));
            settled = self.turn.settle(&mut mark).await;
        }
        progress.last = settled?;
        Ok(ControlFlow::Continue(()))
    }

    /// Continues if the press may now be made.
    async fn meet_guard(&mut self, stop: Refusal) -> Flow {
        self.call.reply.summary = Some(stop.to_string());
        match stop.clone() {
            Refusal::Pays(press) => {
                self.call.reply.line(stop.to_string());
                let page = self
                    .turn
                    .browser
                    .status()
                    .current()
                    .map(|tab| tab.page.clone())
                    .unwrap_or_default();
                self.call
                    .ask(Question::Payment {
                        browser: self.id.name.clone(),
                        press,
                        page,
                    })
                    .await?;
            }
            Refusal::Sends(press) => {
                if self
                    .call
                    .ask(Question::Sending(press))
                    .await?
                    .flow()?
                    .is_continue()
                {
                    return Ok(ControlFlow::Continue(()));
                }
                self.call
                    .reply
                    .line(format!("{stop} Repeat the press once they allow it."));
            }
        }
        Err(Failure::Told)
    }

    async fn answer_dialog(
        &mut self,
        answer: DialogAnswer,
        prefix: &str,
        progress: &mut Progress,
    ) -> Flow {
        let dialog = self.turn.tab()?.dialog().ok_or(Failure::NoDialog)?;
        let mut mark = self.turn.mark()?;
        if self.call.hub.is_for_agent(&dialog) {
            let verb = if matches!(answer, DialogAnswer::Dismiss) {
                "Dismissed"
            } else {
                "Accepted"
            };
            self.turn.browser.answer(&dialog, answer);
            self.call.reply.line(format!("{prefix}{verb} {dialog}."));
            progress.lines.push(format!("{verb} {dialog}."));
        }
        progress.last = proceed!(self.settle(&mut mark).await, ControlFlow::Break(()));
        Ok(ControlFlow::Continue(()))
    }

    async fn show_effect(&mut self, progress: &Progress) -> Result<()> {
        if progress.last.busy {
            self.call
                .reply
                .line("The page is still at work; wait for what you expect.");
        }
        if progress.last.elsewhere {
            return self.show_part(View::Outline, 1).await;
        }
        let changes = loop {
            match self.turn.tab()?.changes(progress.scrolled).await {
                Ok(changes) => break changes,
                Err(browser::Error::PageChanged) => return self.show_part(View::Outline, 1).await,
                Err(error) => proceed!(self.meet(error).await, ()),
            }
        };
        self.heading()?;
        let reply = &mut self.call.reply;
        match (changes.lines.is_empty(), changes.whole) {
            (true, true) => reply.line("Nothing in the outline changed."),
            (true, false) => reply.line("Nothing in view changed."),
            (false, whole) => {
                reply.line(if whole { "Changed:" } else { "New in view:" });
                reply.page(changes.lines.join("\n"));
            }
        }
        if !changes.restyled.is_empty() {
            reply.line("Controls that gained a CSS class, in order:");
            reply.page(changes.restyled.join(", "));
        }
        if changes.is_cut {
            reply.line("More changed; browser_look shows it.");
        }
        Ok(())
    }
}
