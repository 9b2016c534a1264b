//! `computer_act`, which runs a batch of steps and then shows the screen.

use std::time::{Duration, Instant};

use errand_platform::input::Button;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{show_screen, take_computer};
use crate::computer::{Action, LookRequest, Place, Report, ScrollDirection};
use crate::guard::press::Refusal;
use crate::hub::{ComputerAccess, Question, kinds};
use crate::locator::Performed;
use crate::tools::arguments::{
    self, amount, check_length, held_keys, needs, positive, step_prefix, trimmed,
};
use crate::tools::{Call, Cost, Family, Halt, Result, Subject, Tool};
use crate::wording::{Worded, Words};

/// This much of the call's time is kept for the picture at the end.
const TIME_TO_LOOK: Duration = Duration::from_secs(5);
const MOST_SECONDS: f64 = 30.;
const MOST_REPEATS: f64 = 200.;

#[derive(Deserialize, JsonSchema)]
pub struct ComputerAct {
    steps: Vec<StepArguments>,
}

#[derive(Deserialize, JsonSchema)]
struct StepArguments {
    action: Verb,
    /// A number from the outline; or give x and y of the last picture
    r#ref: Option<u32>,
    x: Option<f64>,
    y: Option<f64>,
    to_x: Option<f64>,
    to_y: Option<f64>,
    /// What to type, the key (Enter, Control+s), direction, app, window's title, or modifiers to hold in a click
    text: Option<String>,
    /// Notches to scroll, seconds to wait, times to press
    amount: Option<f64>,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Verb {
    Click,
    DoubleClick,
    TripleClick,
    RightClick,
    Move,
    Drag,
    Scroll,
    Type,
    Press,
    OpenApp,
    Switch,
    Wait,
}

impl Tool for ComputerAct {
    const NAME: &str = "computer_act";
    const DESCRIPTION: &str = "Use the mouse and keyboard, with up to 25 steps, then see what \
        changed. Leave passwords, codes and payments to the person.";
    const DOING: &str = "Using the computer";
    const FAMILY: Family = Family::Computer;
    const COST: Cost = Cost::Free;
    const SUBJECT: Subject = Subject::NameAlone;

    async fn run(self, call: &mut Call) -> Result<()> {
        let actions = arguments::plan(self.steps, StepArguments::plan)?;
        let count = actions.len();
        let access = take_computer(call).await?;
        let (report, request) = run_batch(call, &access, actions).await?;

        report_performed(call, &report.performed, count);
        let Some(failure) = report.failure else {
            return show_screen(call, &access, request, None).await;
        };
        let failed = report.performed.len() + 1;
        call.reply.reserve_ending(&step_prefix(failed, count));
        if failed < count {
            call.reply.line(format!(
                "The steps after {failed} were not run, because that one did not finish."
            ));
        }
        let has_news = !report.performed.is_empty() || failure.calls_for_a_look();
        if has_news && failure.leaves_the_agent_in_charge() {
            // A second failure would only hide the first.
            let _ = show_screen(call, &access, request, None).await;
        }
        let question: Question = match failure.refusal().cloned() {
            Some(Refusal::Pays(payment)) => kinds::DesktopPayment(*payment).into(),
            Some(Refusal::Sends(press)) => kinds::Sending(press).into(),
            None => return Err(failure.into()),
        };
        call.reply.summary = Some(failure.words().person);
        call.reply.fill_ending(failure.words());
        call.ask(question).await.map_err(Halt::into_refusal)?;
        Err(failure.into())
    }
}

/// Also gives the look to take afterwards, which has a picture if the agent's last look had one.
async fn run_batch(
    call: &Call,
    access: &ComputerAccess,
    actions: Vec<Action>,
) -> Result<(Report, LookRequest)> {
    let guards = call.hub.computer_guards(call.session)?;
    let deadline = Instant::now() + call.time_left().saturating_sub(TIME_TO_LOOK);
    let ComputerAccess { token, screen } = access.clone();
    // The batch has a thread of its own, which must end when the call is dropped.
    let abandoned = call.cancelled.child_token();
    let _abandon_on_drop = abandoned.clone().drop_guard();

    let batch = move || {
        let mut screen = screen.lock();
        let report = screen.act(&actions, &guards, token, abandoned, deadline);
        let request = LookRequest {
            picture: screen.wants_pictures(),
            settled: true,
            window: report.in_background,
            follows_a_refusal: report.failure.is_some(),
            ..LookRequest::default()
        };
        (report, request)
    };
    Ok(tokio::task::spawn_blocking(batch).await?)
}

fn report_performed(call: &mut Call, all: &[Performed], count: usize) {
    let mut summary = Vec::new();
    for (index, performed) in all.iter().enumerate() {
        let Words { agent, person } = &performed.line;
        let prefix = step_prefix(index + 1, count);
        call.reply
            .line(Words::apart(format!("{prefix}{agent}"), person));
        call.recorder.note_performed(index, performed);
        summary.push(person.as_str());
    }
    call.reply.summary = Some(summary.join(" "));
    call.reply.done_before = (!summary.is_empty()).then(|| summary.join(" "));
}

impl StepArguments {
    fn plan(self) -> Result<Action> {
        check_length(self.text.as_deref())?;
        Ok(match self.action {
            Verb::Click => self.click(Button::Left, 1)?,
            Verb::DoubleClick => self.click(Button::Left, 2)?,
            Verb::TripleClick => self.click(Button::Left, 3)?,
            Verb::RightClick => self.click(Button::Right, 1)?,
            Verb::Move => Action::Move(self.required_place()?),
            Verb::Drag => Action::Drag {
                from: self.required_place()?,
                to: needs(pixel(self.to_x, self.to_y), "to_x and to_y")?,
                held: held_keys(self.text.as_deref()),
            },
            Verb::Scroll => Action::Scroll {
                place: self.optional_place(),
                way: self.direction()?,
                notches: amount(self.amount, 5., MOST_REPEATS)?.ceil() as usize,
            },
            Verb::Type => Action::Type {
                place: self.optional_place(),
                text: needs(self.text, "text")?,
            },
            Verb::Press => Action::Press {
                shortcut: needs(self.text, "the key as text")?.parse()?,
                times: amount(self.amount, 1., MOST_REPEATS)?.ceil() as usize,
            },
            Verb::OpenApp => Action::OpenApp(needs(self.text, "the app's name as text")?),
            Verb::Switch => Action::Switch(
                needs(trimmed(self.text.as_deref()), "the window's title as text")?.into(),
            ),
            Verb::Wait => {
                let seconds = amount(self.amount, 1., MOST_SECONDS)?;
                Action::Wait(Duration::from_secs_f64(seconds))
            }
        })
    }

    fn place(&self) -> Option<Place> {
        match positive(self.r#ref) {
            Some(number) => Some(Place::Number(number)),
            None => pixel(self.x, self.y),
        }
    }

    fn required_place(&self) -> Result<Place> {
        needs(self.place(), "ref, or x and y")
    }

    /// Some models fill in every field, so 0 and 0 counts as no place where none is needed.
    fn optional_place(&self) -> Option<Place> {
        self.place().filter(|place| *place != Place::Pixel(0., 0.))
    }

    fn click(&self, button: Button, count: u8) -> Result<Action> {
        Ok(Action::Click {
            place: self.required_place()?,
            button,
            count,
            held: held_keys(self.text.as_deref()),
        })
    }

    fn direction(&self) -> Result<ScrollDirection> {
        use ScrollDirection::{Down, Left, Right, Up};
        let Some(word) = trimmed(self.text.as_deref()) else {
            return Ok(Down);
        };
        let is_meant = |direction: &ScrollDirection| direction.name().eq_ignore_ascii_case(word);
        let direction = [Up, Down, Left, Right].into_iter().find(is_meant);
        needs(direction, "up, down, left or right as text")
    }
}

fn pixel(x: Option<f64>, y: Option<f64>) -> Option<Place> {
    Some(Place::Pixel(x?, y?))
}
