//! Draws the list of routines, and the details of the one that is unfolded.

use iced::widget::{Column, column, container, row, space};
use iced::{Center, Element, Fill};

use super::{Details, Message, RoutinesScreen};
use crate::hub::{RoutineView, Snapshot};
use crate::outcome::Outcome;
use crate::routine::inputs;
use crate::routine::records::Pause;
use crate::tools::routine::cautions;
use crate::ui::design::style::{self, DANGER, MUTED, SUCCESS, WARNING};
use crate::ui::design::theme::{COLUMN, LARGE};
use crate::ui::design::widgets::{
    Icon, banner, button, danger_button, dot, empty_state, error_text, field, group, icon,
    labelled, line, link, picker, plain_button, prose, reading_column, small, strong, switch,
};

const RUNS_SHOWN: usize = 8;

impl RoutinesScreen {
    pub fn header<'a>(&'a self, snapshot: &Snapshot) -> Element<'a, Message> {
        let title = if self.saving.is_some() {
            "Save as routine"
        } else {
            "Routines"
        };
        let error = self
            .error
            .as_deref()
            .map(|error| banner(Icon::CircleAlert, DANGER, error, None));
        let mut pauses = snapshot
            .routines
            .iter()
            .filter_map(|view| view.schedule.as_ref()?.pause);
        let stopped = pauses.any(|pause| pause == Pause::Stop).then(|| {
            let resume = plain_button("Resume all").on_press(Message::ResumeAll);
            banner(
                Icon::CircleStop,
                WARNING,
                "Stop has paused your schedules.",
                Some(resume.into()),
            )
        });
        let content = column![strong(title).size(LARGE), stopped, error];
        container(content.spacing(12).width(Fill).max_width(COLUMN))
            .center_x(Fill)
            .into()
    }

    pub fn body<'a>(&'a self, snapshot: &'a Snapshot) -> Element<'a, Message> {
        if let Some(form) = &self.saving {
            return reading_column(form.view().map(Message::Saving)).into();
        }
        if snapshot.routines.is_empty() {
            return empty_state(
                Icon::CalendarClock,
                "No routines yet",
                "Have an agent do a job once, and choose Save as routine in its session's menu. \
                 It then runs again without a model, when you like or on a schedule.",
            );
        }
        let routines = snapshot
            .routines
            .iter()
            .map(|view| self.routine(view, snapshot));
        reading_column(column(routines).spacing(12)).into()
    }

    fn routine<'a>(&'a self, view: &'a RoutineView, snapshot: &Snapshot) -> Element<'a, Message> {
        let open = self.open.as_ref().filter(|open| open.name == view.name);
        let mut rows = vec![summary(view, open.is_some())];
        if let Some(open) = open {
            rows.push(steps(view));
            rows.extend(input_fields(view, open));
            rows.push(schedule(view, open));
            rows.extend(self.past_runs(view, snapshot));
            let delete = danger_button(if open.confirms_delete {
                "Really delete"
            } else {
                "Delete"
            });
            let edit = plain_button("Edit the file").on_press(Message::OpenFile(view.path.clone()));
            rows.push(
                row![
                    edit,
                    space().width(Fill),
                    delete.on_press(Message::Delete(view.name.clone()))
                ]
                .into(),
            );
        }
        group("", rows)
    }

    fn past_runs<'a>(
        &self,
        view: &'a RoutineView,
        snapshot: &Snapshot,
    ) -> Option<Element<'a, Message>> {
        let has_failed = matches!(view.runs.first()?.outcome, Some(Outcome::Failed { .. }));
        let runs = view.run_lines().take(RUNS_SHOWN).map(|(run, time, words)| {
            let tone = match run.outcome {
                Some(Outcome::Done) => SUCCESS,
                Some(Outcome::Failed { .. }) => DANGER,
                _ => MUTED,
            };
            let show = snapshot
                .session(run.session)
                .map(|_| link("Show").on_press(Message::ShowSession(run.session)));
            row![
                dot(tone),
                small(time).width(140),
                small(words).width(Fill),
                show
            ]
            .spacing(8)
            .align_y(Center)
            .into()
        });
        let has_steps = view
            .routine
            .as_ref()
            .is_ok_and(|routine| routine.message.is_none());
        let repair = (has_failed && has_steps).then(|| {
            let labels: Vec<_> = self
                .agents
                .iter()
                .map(|agent| agent.label.clone())
                .collect();
            let chosen = labels.get(self.repairer).cloned();
            let meaning = if chosen.is_some() {
                REPAIR
            } else {
                "This needs an agent, from Settings → Agents."
            };
            let repair = plain_button("Repair")
                .on_press_maybe(chosen.is_some().then(|| Message::Repair(view.name.clone())));
            let choice =
                (labels.len() > 1).then(|| picker("Agent", labels, chosen, Message::PickRepairer));
            let control = row![choice, repair].spacing(8);
            column![labelled("The last run failed", meaning, control)].padding([8, 0])
        });
        Some(section("Past runs").push(repair).extend(runs).into())
    }
}

const REPAIR: &str = "An agent runs it again from its first step, and finishes by hand. You see the changes before they are kept.";

fn section<'a>(heading: &'a str) -> Column<'a, Message> {
    column![strong(heading)].spacing(8)
}

fn summary<'a>(view: &'a RoutineView, is_open: bool) -> Element<'a, Message> {
    let name = || view.name.clone();
    let last_failed = view
        .runs
        .first()
        .is_some_and(|run| matches!(run.outcome, Some(Outcome::Failed { .. })));
    let standing = match &view.routine {
        Err(_) => line("Its file cannot be read").small().toned(DANGER),
        Ok(_) if view.is_running => line("Running").small().toned(SUCCESS),
        Ok(_) if last_failed => line(format!("The last run failed · {}", view.standing()))
            .small()
            .toned(DANGER),
        Ok(_) => line(view.standing()).small(),
    };
    let arrow = icon(if is_open {
        Icon::ChevronDown
    } else {
        Icon::ChevronRight
    })
    .style(style::toned(MUTED));
    let label = row![arrow, column![line(&view.name), standing].spacing(2)]
        .spacing(8)
        .align_y(Center);
    let toggle = button(label)
        .padding(4)
        .width(Fill)
        .style(style::quiet_button(false));
    let pause = view.schedule.as_ref().map(|schedule| match schedule.pause {
        Some(_) => plain_button("Resume").on_press(Message::Resume(name())),
        None => plain_button("Pause").on_press(Message::Pause(name())),
    });
    let can_run = view.routine.is_ok() && !view.is_running;
    let run = plain_button("Run").on_press_maybe(can_run.then(|| Message::Run(name())));
    row![toggle.on_press(Message::Toggle(name())), pause, run]
        .spacing(8)
        .align_y(Center)
        .into()
}

fn steps<'a>(view: &RoutineView) -> Element<'a, Message> {
    let routine = match &view.routine {
        Ok(routine) => routine,
        Err(error) => return error_text(error.to_string()).into(),
    };
    let lines = (1..).zip(routine.lines()).map(|(number, words): (u32, _)| {
        row![
            prose(format!("{number}."))
                .style(style::toned(MUTED))
                .width(28),
            prose(words)
        ]
        .into()
    });
    let cautions = cautions(routine)
        .into_iter()
        .map(|caution| small(caution).style(style::toned(WARNING)).into());
    section("Steps")
        .push(column(lines).spacing(4))
        .extend(cautions)
        .into()
}

fn input_fields<'a>(view: &RoutineView, open: &Details) -> Option<Element<'a, Message>> {
    let defaults = &view.routine.as_ref().ok()?.inputs;
    let fields = defaults.iter().map(|(name, default)| {
        let own = name.clone();
        let value = field("", inputs::find(&open.inputs, name).unwrap_or(default))
            .id(format!("input {name}"))
            .width(320)
            .on_input(move |value| Message::InputEdited(own.clone(), value));
        labelled(name.clone(), "", value)
    });
    (!defaults.is_empty()).then(|| section("Inputs").extend(fields).into())
}

fn schedule<'a>(view: &RoutineView, open: &Details) -> Element<'a, Message> {
    let when = field("daily at 9:00", &open.when)
        .id("when")
        .width(220)
        .on_input(Message::WhenEdited)
        .on_submit(Message::Schedule);
    let label = if view.schedule.is_some() {
        "Change…"
    } else {
        "Schedule…"
    };
    let propose = plain_button(label)
        .on_press_maybe((!open.when.trim().is_empty()).then_some(Message::Schedule));
    let examples = "Such as “every 2 hours”, “mon, thu at 8:30” or “monthly on 1 at 9:00”.";
    let grants = view.schedule.as_ref().map(|schedule| {
        let revoke =
            plain_button("Remove the schedule").on_press(Message::Revoke(view.name.clone()));
        labelled(
            "It may use, without asking",
            schedule.plan.lines().join("\n"),
            revoke,
        )
    });
    section("Schedule")
        .push(labelled("When", examples, row![when, propose].spacing(8)))
        .push(labelled(
            "Tell me when it reads something different",
            "",
            switch(open.tells_changes, Message::TellChanges),
        ))
        .push(grants)
        .into()
}
