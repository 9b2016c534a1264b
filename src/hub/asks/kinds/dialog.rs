//! The ask for a page's pop-up: an alert, a confirm, a prompt or an HTTP sign-in.

use url::Url;

use super::{Asker, Kind, NO_WINDOW, NO_WINDOW_TO_PAY};
use crate::browser::{self, DialogAnswer, DialogKind};
use crate::hub::Result;
use crate::hub::asks::{Answer, Card, Choice, Form, Symbol};
use crate::wording::{Reader, Words};

#[derive(Debug, Clone, PartialEq)]
pub struct Dialog {
    pub browser: String,
    pub dialog: browser::Dialog,
}

impl Dialog {
    fn site(&self) -> String {
        let url = Url::parse(&self.dialog.address).ok();
        url.as_ref()
            .and_then(Url::host_str)
            .unwrap_or("A page")
            .to_owned()
    }

    fn card_with_message(&self, does: &str) -> Card {
        Card::new(Symbol::Message, format!("{} {does}", self.site()), "")
            .quoting("The page says", &self.dialog.message)
    }
}

impl Kind for Dialog {
    fn subject(&self) -> String {
        let pop_up = self.dialog.to(Reader::Agent);
        format!("the page shows {pop_up}, which is theirs to answer")
    }

    fn card(&self) -> Card {
        match self.dialog.kind {
            DialogKind::Alert => self
                .card_with_message("shows a message")
                .button("OK", Choice::Yes),
            DialogKind::Confirm => self
                .card_with_message("asks you to confirm")
                .yes_or_no("OK", "Cancel"),
            DialogKind::Prompt => self
                .card_with_message("asks a question")
                .with_form(Form::Words(self.dialog.suggestion.clone()))
                .yes_or_no("OK", "Cancel"),
            DialogKind::Leave => {
                let title = format!("Leave {}?", self.site());
                Card::new(
                    Symbol::Message,
                    title,
                    "Changes on the page may not be saved.",
                )
                .yes_or_no("Leave", "Stay")
            }
            DialogKind::SignIn { .. } => self
                .card_with_message("asks you to sign in")
                .with_form(Form::SignIn)
                .yes_or_no("Sign in", "Cancel"),
        }
    }

    fn resolve(&self, answer: Answer, asker: &Asker<'_>) -> Result<Option<Words>> {
        let id = asker.browser(&self.browser)?;
        let dialog = &self.dialog;
        let did = dialog.in_sentence(|pop_up| match &answer {
            // The agent learns nothing of the page while the person drives.
            _ if asker.hub.person_drives(&id) => "answered a pop-up.".into(),
            Answer::No => format!("dismissed {pop_up}."),
            Answer::SignIn { .. } => format!("filled in {pop_up}."),
            Answer::Words(words) => format!("answered \"{words}\" to {pop_up}."),
            Answer::Yes | Answer::Always | Answer::HandedBack => format!("accepted {pop_up}."),
        });
        let answer = match answer {
            Answer::No => DialogAnswer::Dismiss,
            Answer::SignIn { user, password } => DialogAnswer::SignIn { user, password },
            Answer::Words(words) => DialogAnswer::Accept(Some(words)),
            Answer::Yes | Answer::Always | Answer::HandedBack => DialogAnswer::Accept(None),
        };
        if let Some(browser) = asker.hub.running(&id) {
            browser.answer(dialog, answer);
        }
        Ok(Some(Words::each(|reader| {
            Words::the_person(did.to(reader)).to(reader).into()
        })))
    }

    fn remedy(&self) -> String {
        let pop_up = self.dialog.to(Reader::Agent);
        let dismissed = format!("The page showed {pop_up}, and it was dismissed.");
        if self.can_be_elicited() {
            format!("{dismissed} {NO_WINDOW}, or to set browser.dialogs to \"agent\".")
        } else if self.dialog.pays() {
            format!("{dismissed} {NO_WINDOW_TO_PAY}")
        } else {
            format!("{dismissed} {NO_WINDOW}.")
        }
    }

    /// Neither a password nor a yes to paying may pass through the agent's client.
    fn can_be_elicited(&self) -> bool {
        !matches!(self.dialog.kind, DialogKind::SignIn { .. }) && !self.dialog.pays()
    }

    fn browser(&self) -> Option<&str> {
        Some(&self.browser)
    }
}
