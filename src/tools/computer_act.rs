use std::time::{Duration, Instant};

use errand_platform::input::Button;
use schemars::JsonSchema;
use serde::Deserialize;

use super::arguments::{amount, bounded, held_keys, needs, plan};
use super::{Call, Failure, Result, Tool};
use crate::computer::{Action, Error, LookRequest, Place, ScrollDirection};

/// What is left of the call's time for the picture at the end.
const TIME_TO_LOOK: Duration = Duration::from_secs(5);

#[derive(Deserialize, JsonSchema)]
pub struct ComputerAct {
    steps: Vec<Step>,
}

#[derive(Deserialize, JsonSchema)]
struct Step {
    action: Verb,
    /// A number from the outline; or give x and y of the last picture
    r#ref: Option<u32>,
    x: Option<f64>,
    y: Option<f64>,
    to_x: Option<f64>,
    to_y: Option<f64>,
    /// What to type, the key (Enter, Control+s), direction, app, or modifiers to hold in a click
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
    Wait,
}

impl Tool for ComputerAct {
    const NAME: &str = "computer_act";
    const DESCRIPTION: &str = "Use the mouse and keyboard, with up to 25 steps, then see the screen. Leave passwords, codes and payments to the person.";
    const DOING: &str = "Using the computer";

    async fn run(self, call: &mut Call) -> Result<()> {
        let actions = plan(self.steps, Step::plan)?;
        let (count, (grant, desk), settings) =
            (actions.len(), call.computer().await?, call.hub.settings()?);
        let (abandoned, deadline) = (
            call.cancelled.child_token(),
            Instant::now() + call.time_left().saturating_sub(TIME_TO_LOOK),
        );
        let _ends_with_the_call = abandoned.clone().drop_guard();
        let (acting, granted) = (desk.clone(), grant.clone());
        let batch = tokio::task::spawn_blocking(move || {
            let mut desk = acting.lock();
            (
                desk.act(
                    &actions,
                    &settings.computer.never_apps,
                    granted,
                    abandoned,
                    deadline,
                ),
                desk.wants_pictures(),
            )
        });
        let (report, picture) = batch.await.map_err(|_| Failure::Cancelled)?;

        let numbered = |number: usize, line: &str| {
            if count > 1 {
                format!("{number}. {line}")
            } else {
                line.to_owned()
            }
        };
        (1..)
            .zip(&report.lines)
            .for_each(|(number, line)| call.reply.line(numbered(number, line)));
        call.reply.summary = Some(
            report
                .failure
                .as_ref()
                .map_or_else(|| report.lines.join(" "), Error::to_string),
        );
        let look = LookRequest {
            picture,
            settled: true,
            ..LookRequest::default()
        };
        let Some(failure) = report.failure else {
            return call.show_screen(look, &grant, desk).await;
        };
        let failed = report.lines.len() + 1;
        call.reply.line(numbered(failed, &failure.to_string()));
        if failed < count {
            call.reply
                .line(format!("The steps after {failed} were not run."));
        }
        if !report.lines.is_empty() && failure.leaves_the_agent_in_charge() {
            // The failure matters more than whether this works.
            let _ = call.show_screen(look, &grant, desk).await;
        }
        Err(Failure::Told)
    }
}

impl Step {
    fn plan(self) -> Result<Action> {
        let pixel = |x: Option<f64>, y: Option<f64>| x.zip(y).map(|(x, y)| Place::Pixel(x, y));
        let (place, text) = (
            self.r#ref
                .filter(|number| *number > 0)
                .map(Place::Number)
                .or(pixel(self.x, self.y)),
            bounded(self.text)?,
        );
        // Some models fill in every field, and then 0 and 0 is no place.
        let optional_place = place.filter(|place| *place != Place::Pixel(0., 0.));
        let aimed = || needs(place, "ref, or x and y");
        let click = |button, count| {
            Ok::<_, Failure>(Action::Click {
                place: aimed()?,
                button,
                count,
                held: held_keys(text.as_deref()),
            })
        };
        Ok(match self.action {
            Verb::Click => click(Button::Left, 1)?,
            Verb::DoubleClick => click(Button::Left, 2)?,
            Verb::TripleClick => click(Button::Left, 3)?,
            Verb::RightClick => click(Button::Right, 1)?,
            Verb::Move => Action::Move(aimed()?),
            Verb::Drag => Action::Drag {
                from: aimed()?,
                to: needs(pixel(self.to_x, self.to_y), "to_x and to_y")?,
                held: held_keys(text.as_deref()),
            },
            Verb::Scroll => {
                let word = text
                    .as_deref()
                    .map(str::trim)
                    .filter(|word| !word.is_empty())
                    .unwrap_or("down");
                let way = [
                    ScrollDirection::Up,
                    ScrollDirection::Down,
                    ScrollDirection::Left,
                    ScrollDirection::Right,
                ]
                .into_iter()
                .find(|way| format!("{way:?}").eq_ignore_ascii_case(word));
                Action::Scroll {
                    place: optional_place,
                    way: needs(way, "up, down, left or right as text")?,
                    notches: amount(self.amount, 5., 200.)?.ceil() as usize,
                }
            }
            Verb::Type => Action::Type {
                place: optional_place,
                text: needs(text, "text")?,
            },
            Verb::Press => Action::Press {
                shortcut: needs(text, "the key as text")?.parse()?,
                times: amount(self.amount, 1., 200.)?.ceil() as usize,
            },
            Verb::OpenApp => Action::OpenApp(needs(text, "the app's name as text")?),
            Verb::Wait => Action::Wait(Duration::from_secs_f64(amount(self.amount, 1., 30.)?)),
        })
    }
}
