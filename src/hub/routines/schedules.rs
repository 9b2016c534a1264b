//! When routines run by themselves, and with which grants.

use jiff::ZonedDateTime;

use crate::hub::{Error, Hub, Question, Result, kinds, now};
use crate::routine::inputs::Inputs;
use crate::routine::library::key_of;
use crate::routine::records::{Pause, Plan, Schedule, Starter};
use crate::routine::{self, When};

impl Hub {
    /// Works out what the person must approve.
    pub fn plan_schedule(
        &self,
        name: &str,
        when: When,
        inputs: Inputs,
        tells_changes: bool,
    ) -> Result<kinds::Schedule> {
        self.plan_for_day(name, when, inputs, tells_changes, &ZonedDateTime::now())
    }

    fn plan_for_day(
        &self,
        name: &str,
        when: When,
        inputs: Inputs,
        tells_changes: bool,
        now: &ZonedDateTime,
    ) -> Result<kinds::Schedule> {
        let (entry, routine) = self.routine(name)?;
        let plan = Plan {
            when,
            uses: routine.filled_in(&inputs, now.date())?.needs(),
            inputs,
            folder: self.folder_of_routine(&entry.key),
            tells_changes,
        };
        Ok(kinds::Schedule {
            name: entry.name,
            plan,
            is_for_an_edit: false,
        })
    }

    pub(in crate::hub) fn approve_schedule(&self, name: &str, plan: Plan) -> Result<()> {
        let key = self.routines.library.named(name)?.key;
        let last_stop = self.last_stop();
        self.change_record(&key, |record| {
            // A run that waited for this yes is still due.
            let waiting = record
                .schedule
                .as_ref()
                .filter(|old| old.plan.when == plan.when && old.pause_after(last_stop).is_none());
            record.schedule = Some(Schedule {
                next: waiting.map_or_else(
                    || next_run(plan.when, &ZonedDateTime::now()),
                    |old| old.next,
                ),
                plan,
                pause: None,
                resumed: now().max(last_stop + 1),
                failures: 0,
                last_reading: None,
            });
        })
    }

    pub(in crate::hub) fn pause_schedule(&self, name: &str) -> Result<()> {
        self.change_schedule(name, |schedule| schedule.pause = Some(Pause::ByPerson))
    }

    /// The runs that were due meanwhile are not made.
    pub(in crate::hub) fn resume_schedule(&self, name: &str) -> Result<()> {
        let resumed = now().max(self.last_stop() + 1);
        self.change_schedule(name, |schedule| {
            (schedule.pause, schedule.resumed, schedule.failures) = (None, resumed, 0);
            schedule.next = next_run(schedule.plan.when, &ZonedDateTime::now());
        })
    }

    /// Resumes those that only Stop has paused.
    pub(in crate::hub) fn resume_stopped_schedules(&self) -> Result<()> {
        for view in self.routine_views() {
            if view
                .schedule
                .is_some_and(|schedule| schedule.pause == Some(Pause::Stop))
            {
                self.resume_schedule(&view.name)?;
            }
        }
        Ok(())
    }

    /// This also takes its grants back.
    pub(in crate::hub) fn revoke_schedule(&self, name: &str) -> Result<()> {
        self.withdraw_schedule_asks(name);
        self.change_record(&key_of(name), |record| record.schedule = None)
    }

    fn change_schedule(&self, name: &str, change: impl FnOnce(&mut Schedule)) -> Result<()> {
        let changed =
            self.change_record(&key_of(name), |record| record.schedule.as_mut().map(change))?;
        changed.ok_or_else(|| routine::Error::NotScheduled(name.into()).into())
    }

    pub(super) fn withdraw_schedule_asks(&self, name: &str) {
        let is_about_it = |question: &Question| matches!(question, Question::Schedule(asked) if key_of(&asked.name) == key_of(name));
        self.change(|state| state.asks.withdraw(|ask| is_about_it(&ask.question)));
    }

    /// Starts each run that is due by `now`. However many were missed, one is made.
    pub fn fire_schedules(&self, now: &ZonedDateTime) {
        if self.reload_routines() {
            self.ask_where_more_is_needed(now);
        }
        for view in self.routines.views(self.last_stop()) {
            let is_due = |schedule: &Schedule| {
                schedule.pause.is_none() && schedule.next <= now.timestamp().as_millisecond()
            };
            let Some(schedule) = view.schedule.filter(is_due) else {
                continue;
            };
            if self.ask_if_more_is_needed(&view.name, &schedule.plan, now) {
                continue;
            }
            // The next time is stored first, so that a run that Errand's end cuts short is not made again.
            let next = next_run(schedule.plan.when, now);
            let stored = self.change_schedule(&view.name, |schedule| schedule.next = next);
            match stored.and_then(|()| {
                self.start_job(&view.name, &schedule.plan.inputs, Starter::Schedule, now)
            }) {
                Ok(_) | Err(Error::Routine(routine::Error::Running(_))) => {}
                Err(error) => self.note_failure_to_start(&view.name, &error),
            }
        }
    }

    pub(super) fn ask_where_more_is_needed(&self, now: &ZonedDateTime) {
        for view in self.routines.views(self.last_stop()) {
            if let Some(schedule) = view.schedule.filter(|schedule| schedule.pause.is_none()) {
                self.ask_if_more_is_needed(&view.name, &schedule.plan, now);
            }
        }
    }

    /// Says whether the routine now needs more than the person has granted.
    fn ask_if_more_is_needed(&self, name: &str, granted: &Plan, now: &ZonedDateTime) -> bool {
        let wanted = self.plan_for_day(
            name,
            granted.when,
            granted.inputs.clone(),
            granted.tells_changes,
            now,
        );
        let Some(wanted) = wanted
            .ok()
            .filter(|wanted| !wanted.plan.uses.is_within(&granted.uses))
        else {
            return false;
        };
        let question = Question::from(kinds::Schedule {
            is_for_an_edit: true,
            ..wanted
        });
        if !self
            .state
            .lock()
            .asks
            .iter()
            .any(|ask| ask.question == question)
        {
            self.withdraw_schedule_asks(name);
            // With too many asks open, this is tried again when the run is due.
            let _ = self.raise(None, question);
        }
        true
    }
}

fn next_run(when: When, now: &ZonedDateTime) -> i64 {
    when.next_after(now).as_millisecond()
}
