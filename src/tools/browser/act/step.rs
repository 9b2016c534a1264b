//! Takes one step of a batch: past the guards, to its read-back, and until the page is at rest.

use std::time::Duration;

use super::Batch;
use super::plan::{PlannedStep, TextSource, Typing};
use crate::browser::{Action, Dialog, DialogAnswer, Done, Error, Mark, Settled, Target, Typed};
use crate::guard::press::{Press, Refusal};
use crate::hub::{self, kinds};
use crate::keys::Key;
use crate::locator::Performed;
use crate::store::history::ActionRecord;
use crate::store::vault;
use crate::tools::{Failure, Halt, Result};
use crate::wording::Worded;

const UNHURRIED: Duration = Duration::MAX;

impl Batch<'_> {
    pub(super) async fn take_step(&mut self, step: PlannedStep) -> Result<()> {
        match step {
            PlannedStep::Act(action) => self.act(&action, UNHURRIED).await,
            PlannedStep::HurriedClick(click, patience) => self.act(&click, patience).await,
            PlannedStep::Type(typing) => self.type_text(typing).await,
            PlannedStep::AnswerDialog(answer) => self.answer_dialog(answer).await,
        }
    }

    async fn type_text(&mut self, typing: Typing) -> Result<()> {
        let typed = match typing.source {
            TextSource::Given(typed) => typed,
            TextSource::VaultEntry(name) => {
                let hub = self.browsing.call.hub.clone();
                if !hub.may_type(self.browsing.id.session, &name) {
                    let asked = self
                        .browsing
                        .call
                        .ask(kinds::VaultEntry(name.clone()))
                        .await;
                    asked.map_err(Halt::into_refusal)?;
                }
                let unlocked = tokio::task::spawn_blocking(move || hub.vault.unlock(&name)).await?;
                Typed::Secret(unlocked.map_err(hub::Error::from)?)
            }
        };
        let action = Action::Type {
            target: typing.target,
            typed,
            append: typing.append,
        };
        self.act(&action, UNHURRIED).await?;

        if typing.then_enter && self.settled.elsewhere {
            self.report_done(
                "Enter was not pressed, because the typing led to another page.".into(),
            );
        } else if typing.then_enter {
            let enter = Action::Press {
                target: None,
                shortcut: Key::Enter.into(),
                times: 1,
            };
            self.act(&enter, UNHURRIED).await?;
        }
        Ok(())
    }

    async fn act(&mut self, action: &Action, patience: Duration) -> Result<()> {
        if matches!(action, Action::Back | Action::Forward | Action::Reload) {
            self.browsing.clear_pop_ups().await?;
        } else {
            self.browsing.wait_until_readable().await?;
            if self.browsing.call.wants_page() {
                self.browsing.access.tab()?.note_state().await?;
            }
        }
        let mut mark = self.browsing.access.mark()?;
        self.attempted = self.current;
        self.browsing.access.take_sending_press();
        let done = self.perform(action, &mut mark).await?;
        self.has_scrolled |= matches!(action, Action::Scroll { .. });

        // The action is read back before any pop-up is dealt with, so that its line comes first.
        let access = &self.browsing.access;
        let settling = tokio::time::timeout(patience, access.settle(&mut mark)).await;
        let performed = access.read_back(done, &mark).await?;
        self.record(performed);

        self.settled = match settling {
            Ok(Ok(settled)) => settled,
            Ok(Err(error)) => {
                self.browsing.recover_from(error).await?;
                self.browsing.settle(&mut mark).await?
            }
            Err(_out_of_patience) => Settled {
                busy: true,
                ..Settled::default()
            },
        };
        let address = self.browsing.access.tab().map(|tab| tab.address()).ok();
        self.amend_record(|action| action.address = address);
        // An app that saves a draft as it is typed often gives it an address too.
        let is_edit = matches!(action, Action::Type { .. } | Action::Wait { .. });
        self.has_changed_view |= self.settled.has_new_path && !is_edit;
        Ok(())
    }

    fn record(&mut self, performed: Performed) {
        self.browsing
            .call
            .recorder
            .note_performed(self.current - 1, &performed);
        if let Some(press) = self.browsing.access.take_sending_press() {
            self.amend_record(|action| action.sends = Some(press.name));
        }
        self.report_done(performed.line);
    }

    pub(super) fn amend_record(&mut self, amend: impl FnOnce(&mut ActionRecord)) {
        let index = self.current.saturating_sub(1);
        self.browsing.call.recorder.amend(index, amend);
    }

    async fn perform(&mut self, action: &Action, mark: &mut Mark) -> Result<Done> {
        let wanted = self
            .browsing
            .call
            .replay
            .as_ref()
            .and_then(|replay| replay.checked);
        if let (
            Some(wanted),
            Action::Click {
                target: Target::Number(number),
                ..
            },
        ) = (wanted, action)
            && let Some(done) = self.browsing.access.leave_as_it_is(*number, wanted).await?
        {
            return Ok(done);
        }
        loop {
            match self.browsing.access.perform(action, mark).await {
                Ok(done) => return Ok(done),
                Err(Error::Guarded(Refusal::Sends(press))) => self.ask_to_send(press).await?,
                Err(Error::Guarded(Refusal::Pays(payment))) => {
                    return Err(self.browsing.hand_over(*payment).await);
                }
                Err(Error::SecondClickStopped(Refusal::Pays(payment))) => {
                    self.report_done("Made the first of the two clicks.".into());
                    return Err(self.browsing.hand_over(*payment).await);
                }
                Err(Error::Dialog(dialog)) => return Err(self.cut_short_by(dialog).await),
                Err(refusal @ Error::SecretField { .. }) => {
                    let entries = self.browsing.call.hub.vault.entries();
                    let entries = vault::listing(&entries.map_err(hub::Error::from)?);
                    return Err(Failure::NeedsVault { refusal, entries }.into());
                }
                Err(error) => return Err(error.into()),
            }
        }
    }

    async fn ask_to_send(&mut self, press: Press) -> Result<()> {
        let refusal = Refusal::Sends(press.clone()).words();
        let asked = self.browsing.call.ask(kinds::Sending(press)).await;
        if let Err(Halt::Waiting { .. }) = asked {
            let reply = self.reply();
            reply.summary = Some(refusal.person.clone());
            reply.reserve_ending("");
            reply.line(refusal.advise("Repeat the press once they allow it."));
        }
        asked.map_err(Halt::into_refusal)
    }

    /// A pop-up in the middle of a step leaves it half done, so the step is not tried again.
    async fn cut_short_by(&mut self, dialog: Box<Dialog>) -> Halt {
        let prefix = self.prefix();
        self.reply().reserve_ending(&prefix);
        match self.browsing.recover_from(Error::Dialog(dialog)).await {
            Ok(()) => {}
            Err(pop_up @ Halt::PopUp(_)) => self.reply().line(pop_up.words()),
            Err(halt) => {
                self.reply().fill_ending(Failure::CutShort.words());
                return halt.into_refusal();
            }
        }
        Failure::CutShort.into()
    }

    async fn answer_dialog(&mut self, answer: DialogAnswer) -> Result<()> {
        let access = &self.browsing.access;
        let dialog = access.tab()?.dialog().ok_or(Failure::NoDialog)?;
        let mut mark = access.mark()?;
        self.attempted = self.current;
        self.watch.note_answer();
        // A pop-up that is the person's stays open, and settling puts it to them.
        if self.browsing.call.hub.is_for_agent(&dialog) {
            let verb = match answer {
                DialogAnswer::Dismiss => "Dismissed",
                _ => "Accepted",
            };
            // Nothing shows whether a prompt asks for a password.
            let is_secret = matches!(answer, DialogAnswer::Accept(Some(_)));
            access.browser.answer(&dialog, answer);
            let line = dialog.in_sentence(|pop_up| format!("{verb} {pop_up}."));
            self.record(Performed {
                line,
                is_secret,
                ..Performed::default()
            });
        }
        self.settled = self.browsing.settle(&mut mark).await?;
        Ok(())
    }
}
