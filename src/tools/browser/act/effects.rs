//! Reports what the steps brought about that the page does not show at the end.

use super::Batch;
use crate::browser::{Message, Submission};
use crate::guard::outside::escape_controls;
use crate::tools::arguments::step_prefix;

const MOST_MESSAGES_PER_STEP: usize = 4;
const MOST_MESSAGES: usize = 20;

impl Batch<'_> {
    /// Adds a line with what the current step has set off since this was last called.
    pub(super) fn report_effects(&mut self) {
        let effects = self.watch.take_effects();
        if !effects.failed_requests.is_empty() {
            self.amend_record(|action| action.has_failed_request = true);
        }
        let mut sentences = Vec::new();
        match effects.form {
            Some(Submission::Sent) => sentences.push("That submitted a form.".into()),
            Some(Submission::Kept) => {
                sentences.push("That submitted a form to the page's own script.".into());
            }
            None => {}
        }
        sentences.extend(
            effects
                .failed_requests
                .iter()
                .map(|failed| failed.sentence()),
        );
        if !effects.errors.is_empty() {
            sentences.push("The page threw an error, which is quoted below.".into());
        }
        if sentences.is_empty() {
            return;
        }

        let prefix = self.prefix();
        let errors = effects.errors.iter();
        self.errors
            .extend(errors.map(|error| format!("{prefix}Uncaught: {error}")));
        let line = sentences.join(" ");
        self.reply().line(format!("{prefix}{line}"));
    }

    /// Quotes the messages that the reply lacks so far, and the errors.
    pub(super) fn quote_messages_and_errors(&mut self) {
        let mut messages = self.watch.take_messages();
        messages.retain(|message| message.is_gone || !self.reply().shows(&message.text));

        let mut lines = Vec::new();
        for of_one_step in messages.chunk_by(|one, other| one.step == other.step) {
            let mut own: Vec<_> = of_one_step.iter().map(|each| self.line_of(each)).collect();
            own.dedup();
            // The last messages tell how the step ended.
            lines.extend(own.split_off(own.len().saturating_sub(MOST_MESSAGES_PER_STEP)));
        }
        lines.drain(..lines.len().saturating_sub(MOST_MESSAGES));
        lines.append(&mut self.errors);
        if !lines.is_empty() {
            let text = escape_controls(&lines.join("\n")).into_owned();
            self.reply().page(text);
        }
    }

    fn line_of(&self, message: &Message) -> String {
        let text = &message.text;
        let state = if message.is_gone { ", now gone" } else { "" };
        match message.step {
            Some(step) => format!("{}Message{state}: {text}", step_prefix(step, self.count)),
            None => format!("Message before this call{state}: {text}"),
        }
    }
}
