//! Asks about routines, and those of a job that wants more than it was granted.

use similar::{Algorithm, ChangeTag, utils::diff_slices};

use super::{Asker, Kind, Rule, refusal};
use crate::guard::rules::ToolUse;
use crate::hub::asks::{Answer, Card, Symbol};
use crate::hub::{Draft, Result};
use crate::routine::records::Plan;
use crate::routine::{Routine, inputs};
use crate::wording::Words;

const NOT_GRANTED: &str =
    "This job's schedule was not approved for that. A yes holds for this run.";

/// No client's prompt can put it, so only the person approves a schedule.
#[derive(Debug, Clone, PartialEq)]
pub struct Schedule {
    pub name: String,
    pub plan: Plan,
    /// The routine has a schedule, and has been changed so that it needs more.
    pub is_for_an_edit: bool,
}

impl Kind for Schedule {
    fn subject(&self) -> String {
        format!("whether \"{}\" may run {}", self.name, self.plan.when)
    }

    fn card(&self) -> Card {
        let (name, when) = (&self.name, self.plan.when);
        let (title, no) = match self.is_for_an_edit {
            true => (
                format!("“{name}” has changed, and needs more to run {when}"),
                "Pause it",
            ),
            false => (format!("Run “{name}” {when}?"), "Not now"),
        };
        let detail = "It will use these without asking, until you remove its schedule. \
                      Anything else waits for you, and so does every payment.";
        let mut lines = self.plan.lines();
        if !self.plan.inputs.is_empty() {
            lines.push(format!(
                "Inputs: {}",
                crate::text::squeeze(&inputs::as_pairs(&self.plan.inputs).join(", "))
            ));
        }
        Card::new(Symbol::Clock, title, detail)
            .quoting("It may use", &lines.join("\n"))
            .yes_or_no("Schedule it", no)
    }

    fn resolve(&self, answer: Answer, asker: &Asker<'_>) -> Result<Option<Words>> {
        let (name, when) = (&self.name, self.plan.when);
        if answer == Answer::No {
            if self.is_for_an_edit {
                asker.hub.pause_schedule(name)?;
            }
            return Ok(Some(Words::the_person(format!(
                "did not schedule \"{name}\"."
            ))));
        }
        asker.hub.approve_schedule(name, self.plan.clone())?;
        Ok(Some(Words::the_person(format!(
            "scheduled \"{name}\" {when}."
        ))))
    }

    fn remedy(&self) -> String {
        "Only the person can approve a schedule, in Errand's window (`errand`) or on a paired phone, \
         and neither is there now."
            .into()
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct ChangeRoutine(pub Box<Draft>);

impl Kind for ChangeRoutine {
    fn subject(&self) -> String {
        format!(
            "whether the changed steps of \"{}\" may be kept",
            self.0.name
        )
    }

    fn card(&self) -> Card {
        let old = self
            .0
            .replaces
            .as_ref()
            .map(Routine::lines)
            .unwrap_or_default();
        let new = self.0.routine.lines();
        let mut lines = Vec::new();
        for (change, steps) in diff_slices(Algorithm::Myers, &old, &new) {
            let mark = match change {
                ChangeTag::Equal => continue,
                ChangeTag::Delete => "Removed",
                ChangeTag::Insert => "Added",
            };
            lines.extend(
                steps
                    .iter()
                    .map(|step| format!("{mark}: {}", crate::text::squeeze(step))),
            );
        }
        let detail = match lines.is_empty() {
            true => {
                "Its steps read the same, and only details of how they are found or checked differ."
            }
            false => "The steps that are not listed stay as they are.",
        };
        Card::new(
            Symbol::Clock,
            format!("Wants to change the routine “{}”", self.0.name),
            detail,
        )
        .quoting("The steps", &lines.join("\n"))
        .yes_or_no("Keep the changes", "Discard them")
    }

    fn resolve(&self, answer: Answer, asker: &Asker<'_>) -> Result<Option<Words>> {
        let name = &self.0.name;
        if answer == Answer::No {
            return Ok(Some(Words::the_person(format!(
                "kept \"{name}\" as it was."
            ))));
        }
        asker.hub.keep_routine(&self.0)?;
        Ok(Some(Words::the_person(format!(
            "kept the changes to \"{name}\"."
        ))))
    }

    fn remedy(&self) -> String {
        "That routine is scheduled, so the person must see its changes in Errand's window or on a paired phone. \
         Save it under another name."
            .into()
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct DeleteRoutine(pub String);

impl Kind for DeleteRoutine {
    fn subject(&self) -> String {
        format!("whether the routine \"{}\" may be deleted", self.0)
    }

    fn card(&self) -> Card {
        let title = format!("Wants to delete the routine “{}”", self.0);
        Card::new(Symbol::Clock, title, "Its schedule ends with it.")
            .yes_or_no("Delete it", "Keep it")
    }

    fn resolve(&self, answer: Answer, asker: &Asker<'_>) -> Result<Option<Words>> {
        if answer == Answer::No {
            return Ok(Some(Words::the_person(format!("kept \"{}\".", self.0))));
        }
        asker.hub.delete_routine(&self.0)?;
        Ok(Some(Words::the_person(format!(
            "had \"{}\" deleted.",
            self.0
        ))))
    }

    fn can_be_elicited(&self) -> bool {
        true
    }
}

/// A job wants a site beyond its grants.
#[derive(Debug, Clone, PartialEq)]
pub struct OtherSite(pub ToolUse);

impl Kind for OtherSite {
    fn subject(&self) -> String {
        Rule(self.0.clone()).subject()
    }

    fn card(&self) -> Card {
        let host = self
            .0
            .url
            .as_ref()
            .and_then(|url| url.host_str())
            .unwrap_or_default();
        Card {
            title: format!("Wants to open {host}"),
            detail: NOT_GRANTED.into(),
            ..Rule(self.0.clone()).card()
        }
    }

    fn resolve(&self, answer: Answer, asker: &Asker<'_>) -> Result<Option<Words>> {
        Rule(self.0.clone()).resolve(answer, asker)
    }
}

/// A job wants a vault entry beyond its grants.
#[derive(Debug, Clone, PartialEq)]
pub struct VaultEntry(pub String);

impl Kind for VaultEntry {
    fn subject(&self) -> String {
        format!("whether you may type the vault's \"{}\"", self.0)
    }

    fn card(&self) -> Card {
        Card::new(
            Symbol::Key,
            "Wants to type an entry of your vault",
            NOT_GRANTED,
        )
        .quoting("The entry", &self.0)
        .yes_or_no("Allow", "Don't allow")
    }

    fn resolve(&self, answer: Answer, asker: &Asker<'_>) -> Result<Option<Words>> {
        if answer == Answer::No {
            return Ok(Some(refusal(format!(
                "did not allow the vault's \"{}\"",
                self.0
            ))));
        }
        asker.grant(|grants| {
            if let Some(job) = &mut grants.job {
                job.vault.insert(self.0.clone());
            }
        })?;
        Ok(Some(Words::the_person(format!(
            "allowed the vault's \"{}\".",
            self.0
        ))))
    }
}
